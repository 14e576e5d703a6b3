"""Measure every named kernel on every target, and rewrite data/measured/."""

from collections.abc import Iterator

from tqdm import tqdm

from ringlab import Kernel, Ring
from ringlab.kernels import catalogue, stored
from ringlab.strategies.named import NAMED


def kernels() -> Iterator[Kernel]:
    """For each ring that has a kernel of its own: all its kernels, the general one included."""
    for ring in dict.fromkeys(Ring(name) for named in NAMED for name in named.rings or ()):
        for named in catalogue.serving(ring):
            # Only the general strategy changes with the promise of a ternary operand.
            for small in [named.small] if named.rings else [False, True]:
                for target in catalogue.TARGETS:
                    yield Kernel.named(ring, named.name, target, small)


if __name__ == "__main__":
    stored.write([kernel.measure() for kernel in tqdm(list(kernels()), unit="kernel")])
    print("Rewrote data/measured/kernels.csv")
