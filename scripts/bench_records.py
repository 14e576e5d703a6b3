"""Measure and prove our code for all work that has a record; rewrite data/measured/records.csv.

Code whose sources are those of its stored row is left alone, unless `--all` is given.
"""

import argparse
from dataclasses import replace

from tqdm import tqdm

from ringlab import Kernel, Transform
from ringlab.kernels import catalogue, stored
from ringlab.papers import standards
from ringlab.papers.standards import WORKS, Benchmark
from ringlab.targets.measurement import Measurement


def sources(code: Kernel | Transform) -> str:
    return stored.digest(code.files, catalogue.TARGETS[code.target].flags)


def measured(work: Benchmark, code: Kernel | Transform) -> tuple[Measurement, str]:
    """With the status of its proof."""
    if isinstance(code, Kernel):
        return code.measure(), code.prove(time_limit=600).status
    assert work.function
    statuses = {proof.status for proof in code.prove(work.function).values()}
    return code.measurement(work.function), min(statuses, key=["refuted", "open", "proved"].index)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", action="store_true", help="measure the unchanged code too")
    known, lines = {} if parser.parse_args().all else standards.ours(), []
    for name, target in tqdm(standards.pairs(), "records", mininterval=2):
        code = WORKS[name].code(target)
        found, proof = known.get((name, target), (None, ""))
        if not (found and found.sources == sources(code) and proof == "proved"):
            found, proof = measured(WORKS[name], code)
        lines.append(({"work": name, "proof": proof}, replace(found, sources=sources(code))))
    stored.write_lines(lines, standards.OURS, ["work", "proof"])


if __name__ == "__main__":
    main()
