"""Compile, check, measure and prove 100 seeded chains, and rewrite data/measured/chains.csv.

A row is stored as soon as it is done. Unless `--all` is given, one whose sources have not changed
is left alone, so an interrupted run takes up where it stopped.
"""

import argparse
import csv
import os
import time
from concurrent.futures import ProcessPoolExecutor, as_completed
from typing import Any

import numpy as np
from tqdm import tqdm

from ringlab import Kernel
from ringlab.kernels import baseline, catalogue, stored
from ringlab.resources import DATA
from ringlab.rings.samples import extreme_operands, random_operands
from ringlab.targets import process
from seeded_chains import seeded

FILE = DATA / "measured" / "chains.csv"
TARGETS = "cortex-m4", "cortex-a72", "host"
_TURNS = 41

type Row = dict[str, Any]


def _is_right(kernel: Kernel) -> bool:
    ring, small = kernel.ring, kernel.small
    both = random_operands(ring, small, 2), extreme_operands(ring, small)
    a, b = (np.vstack([random, extreme[:4]]) for random, extreme in zip(*both, strict=True))
    return np.array_equal(kernel(a, b), list(map(ring.multiply, a, b)))


def _cycles(kernel: Kernel, portable: Kernel) -> list[int]:
    """Modelled on the Arm cores, and timed in turns on the host."""
    if kernel.target != "host":
        return [round(one.measure().cycles) for one in (kernel, portable)]
    times = baseline.in_turns({0: baseline.in_c(kernel), 1: baseline.in_c(portable)}, _TURNS)
    return [round(float(np.median(one))) for one in times.values()]


def measured(seed: int, target: str, earlier: Row | None, prove: bool) -> Row:
    strategy = seeded(seed)
    kernel, start = Kernel(strategy, target), sum(os.times()[:4])
    digest = stored.digest(kernel.files, catalogue.TARGETS[target].flags)
    if earlier and earlier["sources"] == digest:
        row = earlier
    else:
        kernel._library  # noqa: B018
        seconds, portable = sum(os.times()[:4]) - start, strategy.schedule(design="portable")
        cycles, in_c = _cycles(kernel, Kernel(portable, target))
        row = {"seed": seed, "target": target, "ring": strategy.ring.text, "small": strategy.small}
        row |= {"tuned": kernel.tuned, "right": _is_right(kernel), "cycles": cycles}
        row |= {"portable_cycles": in_c, "ratio": round(cycles / in_c, 3)}
        row |= {"build_seconds": round(seconds, 1), "proof": "", "proof_seconds": ""}
        row |= {"sources": digest, "chain": strategy.chain}
    if prove and row["proof"] != "proved":
        start = time.process_time()
        row["proof"] = kernel.prove(time_limit=600).status
        row["proof_seconds"] = round(time.process_time() - start, 1)
    return row


def read() -> dict[tuple[int, str], Row]:
    rows = csv.DictReader(FILE.read_text("utf-8").splitlines() if FILE.exists() else [])
    return {(int(row["seed"]), row["target"]): row for row in rows}


def write(rows: dict[tuple[int, str], Row]) -> None:
    ordered = [rows[key] for key in sorted(rows)]
    with FILE.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, list(ordered[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(ordered)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", default=TARGETS)
    parser.add_argument("--all", action="store_true", help="measure the unchanged chains too")
    parser.add_argument("--no-proofs", action="store_true", help="leave them to a later run")
    parser.add_argument("--workers", type=int, default=min(8, os.cpu_count() or 1))
    options, rows = parser.parse_args(), read()
    known = {} if options.all else dict(rows)
    keys = [(seed, target) for seed in range(100) for target in options.targets]
    with ProcessPoolExecutor(options.workers, initializer=process.become_worker) as pool:
        running = {
            pool.submit(measured, *key, known.get(key), not options.no_proofs): key for key in keys
        }
        for done in tqdm(as_completed(running), "chains", len(keys), mininterval=2):
            rows[running[done]] = done.result()
            write(rows)


if __name__ == "__main__":
    main()
