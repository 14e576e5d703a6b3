"""Time one product for each form of operand, beside Sage's own product of the same elements.

The forms take turns in one process, and the clock is processor time. Nothing is stored.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from operator import mul
from typing import Any

import numpy as np

from ringlab import Kernel, Ring
from ringlab.kernels.baseline import BATCH, Clock, in_turns
from ringlab.report import Table
from ringlab.targets.host import processor

KINDS = "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"


def clock(work: Callable[[], Any], products: int, repeats: int) -> Clock:
    """Microseconds of processor time for each product, with warm caches."""

    def read() -> float:
        work()
        start = time.thread_time_ns()
        for _ in range(repeats):
            work()
        return (time.thread_time_ns() - start) / 1000 / repeats / products

    return read


def compared(clocks: dict[str, Clock], base: str) -> Table:
    times = in_turns(clocks, turns=101)
    rows = [
        {
            "operands": name,
            "microseconds": round(float(np.median(readings)), 1),
            f"over {base}": round(float(np.median(readings / times[base])), 2),
        }
        for name, readings in times.items()
    ]
    return Table(rows, f"Timed on {processor()}; medians of 101 turns")


def batches(kernel: Kernel) -> Table:
    """Random residues in 0..q − 1, as far as the type holds them."""
    random, clocks = np.random.default_rng(0), {}
    for kind in KINDS:
        limit = min(kernel.ring.q, np.iinfo(kind).max + 1)
        a, b = random.integers(0, limit, (2, BATCH, kernel.ring.n)).astype(kind)
        clocks[kind] = clock(partial(kernel, a, b), products=BATCH, repeats=1)
    return compared(clocks, "int32")


def elements(kernel: Kernel) -> Table:
    lists = np.random.default_rng(0).integers(0, kernel.ring.q, (2, kernel.ring.n)).tolist()
    a, b = map(kernel.ring.sage(), lists)
    if kernel(a, b) != a * b:
        raise SystemExit("The kernel's product is not Sage's, so it is not timed.")
    ways = {
        "Sage's own": partial(mul, a, b),
        "Sage elements": partial(kernel, a, b),
        "a Sage element and a list": partial(kernel, a, lists[1]),
        "lists": partial(kernel, *lists),
    }
    clocks = {name: clock(work, products=1, repeats=5) for name, work in ways.items()}
    return compared(clocks, "Sage's own")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ring", nargs="?", default="sntrup761")
    kernel = Kernel.named(Ring(parser.parse_args().ring))
    print(batches(kernel), elements(kernel), sep="\n\n")


if __name__ == "__main__":
    main()
