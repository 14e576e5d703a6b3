"""Measure the planner, and rewrite data/measured/plans.csv.

papers: with the named kernels hidden, its winner against the best of them.
flint: its winner against FLINT, on rings from outside the papers.
large: a ring of ten times the degree of sntrup761.

Each plan runs in a process of its own with an empty cache, so that its time and memory are those
of a first use. That takes too long for `make bench`. The column `speed_up` is the rival's cycles
over the winner's, and `seconds` and `megabytes` are those of planning, compilers included.
"""

import argparse
import csv
import multiprocessing
import os
import random
import resource
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from typing import Any, NamedTuple

import numpy as np

from ringlab import Kernel, Ring, plan
from ringlab.kernels import catalogue
from ringlab.kernels.baseline import against_flint, in_c, in_turns
from ringlab.planner import Plan
from ringlab.resources import DATA
from ringlab.targets import flint, process

FILE = DATA / "measured" / "plans.csv"
_KEY = "suite", "ring", "target", "small"
_CHOSEN = "7879, x^1277-x-1", "8192, x^256+1", "12289, x^1024+1", "8380417, x^256+1"
_IN_THE_PAPERS = {
    "sntrup653": [True],
    "sntrup761": [True],
    "sntrup857": [True],
    "ntruhps2048509": [False, True],
    "ntruhps2048677": [True],
    "ntruhrss701": [True],
    "ntruhps4096821": [True],
}
"""The rings whose Cortex-M4 kernels may differ for a ternary b, with the cases to measure."""


class Case(NamedTuple):
    suite: str
    ring: str
    target: str = "host"
    small: bool = False


def seeded_rings(count: int = 20) -> Iterator[str]:
    """Binomials and trinomials in turn, with any q < 2¹⁴ and a degree from 256 to 2,048."""
    draw = random.Random(2048)
    for i in range(count):
        q, n = draw.randrange(3, 2**14), round(256 * 8 ** draw.random())
        middle = f"{draw.randrange(1, q):+}x^{draw.randrange(1, n)}" * (i % 2)
        yield Ring(q, f"x^{n}{middle}{draw.randrange(1, q):+}").text


def cases() -> Iterator[Case]:
    for ring in dict.fromkeys(Ring(name).key for name in Ring.names()):
        yield Case("papers", ring)
        for small in _IN_THE_PAPERS.get(ring, [False]):
            yield Case("papers", ring, "cortex-m4", small)
    yield from (Case("flint", ring) for ring in [*_CHOSEN, *seeded_rings()])
    yield Case("large", "4591, x^7610-x-1")


def _rival(case: Case, found: Plan) -> tuple[str, float, float]:
    """What the winner is held against, its cycles, and how many times as fast the winner is."""
    if case.suite != "papers":
        [ratio] = against_flint({0: found.kernel}).values()
        return flint.version(), ratio.flint, ratio.ratio
    name = catalogue.fastest(Ring(case.ring), case.target, case.small).name
    named = Kernel.named(case.ring, name, case.target, case.small)
    if case.target != "host":
        cycles = named.measure().cycles
        return name, cycles, cycles / found.trials[0].measurement.cycles
    theirs, ours = in_turns({0: in_c(named), 1: in_c(found.kernel)}, 501).values()
    return name, float(np.median(theirs)), float(np.median(theirs / ours))


def measured(case: Case) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as os.environ["RINGLAB_CACHE"]:
        start = time.perf_counter()
        found = plan(case.ring, case.target, case.small, named=False, progress=False)
        seconds = time.perf_counter() - start
        used = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
        rival, cycles, speed_up = _rival(case, found)
    about = found.as_dict()
    best, unit = about["strategies"][0], 2**20 if sys.platform == "darwin" else 2**10
    return case._asdict() | {
        "winner": best["name"],
        "tuned": best["tuned"],
        "cycles": round(cycles / speed_up),
        "rival": rival,
        "rival_cycles": round(cycles),
        "speed_up": round(speed_up, 3),
        "seconds": round(seconds, 1),
        "cpu_seconds": round(sum(one.ru_utime + one.ru_stime for one in used), 1),
        "megabytes": sum(one.ru_maxrss for one in used) // unit,
        "basis": best["basis"],
        **{key: about[key] for key in ("machine", "compiler", "flags")},
        "chain": best["chain"],
    }


def store(row: dict[str, Any]) -> None:
    earlier = csv.DictReader(FILE.read_text("utf-8").splitlines() if FILE.exists() else [])
    rows = {tuple(str(one[key]) for key in _KEY): one for one in [*earlier, row]}
    wanted = (tuple(map(str, case)) for case in cases())
    with FILE.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, list(row), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows[key] for key in wanted if key in rows)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument(
        "words", nargs="*", help="only the rows that have all of these; others stay"
    )
    words = parser.parse_args().words
    wanted = [case for case in cases() if all(word in " ".join(case[:3]) for word in words)]
    with ProcessPoolExecutor(
        1, multiprocessing.get_context("spawn"), process.become_worker, max_tasks_per_child=1
    ) as pool:
        for row in pool.map(measured, wanted):
            store(row)
            print(*list(row.values())[:13], sep="  ", flush=True)


if __name__ == "__main__":
    main()
