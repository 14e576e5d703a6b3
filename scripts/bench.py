"""Measure the named kernels, and rewrite their rows of data/measured/kernels.csv."""

import argparse
import os
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from tqdm import tqdm

from ringlab import Kernel, Ring
from ringlab.kernels import catalogue, stored
from ringlab.kernels.race import race
from ringlab.strategies.named import NAMED
from ringlab.targets.measurement import Measurement

type Case = tuple[str, str, str, bool]


def cases() -> Iterator[Case]:
    """For each ring that has a kernel of its own: all its kernels, the general one included."""
    for ring in dict.fromkeys(Ring(name) for named in NAMED for name in named.rings or ()):
        for named in catalogue.serving(ring):
            for target in catalogue.TARGETS:
                tuned = {catalogue.is_tuned(named.name, ring, target, s) for s in (False, True)}
                # The promise of a ternary operand gets a row where it changes the code.
                both = named.rings is None or len(tuned) > 1
                for small in [True] if named.small else [False, True] if both else [False]:
                    yield named.name, ring.name, target, small


def meter_speed(products: int = 1000) -> float:
    """Instructions a second of processor time, ours and the emulator's. Every call is metered."""
    kernel = Kernel.named("sntrup761", "good-1536", "cortex-m4", small=True)
    instructions, rows = kernel.measure().instructions or 0, np.ones((products, 761), int)
    start = sum(os.times()[:4])
    kernel(rows, rows)
    return products * instructions / (sum(os.times()[:4]) - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only rows with all these kernels, rings, targets")
    words = set(parser.parse_args().words)
    rivals: dict[tuple[str, str], dict[Case, Kernel]] = defaultdict(dict)
    for case in cases():
        name, ring, target, small = case
        if words <= set(case):
            rivals[ring, target][case] = Kernel.named(ring, name, target, small)
    fresh: dict[Case, Measurement] = {}
    for kernels in tqdm(rivals.values(), unit="race"):
        fresh |= race(kernels, turns=15)
    stored.read.cache_clear()
    rows = {(m.kernel, m.ring, m.target, m.small): m for m in stored.read()} | fresh
    stored.write(rows[case] for case in cases() if case in rows)
    print(f"Measured {len(fresh)} rows of data/measured/kernels.csv")
    print(f"The meter runs {meter_speed() / 1e6:.0f} million instructions a processor second")


if __name__ == "__main__":
    main()
