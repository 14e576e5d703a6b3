"""Where a polynomial lies while a routine works on it."""

from typing import Any, NamedTuple

from ringlab.compiler.ir.values import Buffer, Vector
from ringlab.compiler.machines.avx2 import Avx2

LANES = Avx2.lanes()


class Place(NamedTuple):
    """A buffer, and the entry at which the polynomial starts in it."""

    buffer: Buffer
    start: int = 0

    def moved(self, by: int) -> "Place":
        return Place(self.buffer, self.start + by)

    def load(self, f: Avx2, at: Any) -> Vector:
        return f.load(self.buffer, self.start + at)

    def store(self, f: Avx2, at: Any, x: Vector) -> None:
        f.store(self.buffer, self.start + at, x)


def whole_vectors(size: int) -> int:
    """A number of coefficients, rounded up to fill whole vectors."""
    return size + -size % LANES


def guarded_scratch(f: Avx2, size: int) -> Place:
    """Working space with a zero vector at each end, so that a load may hang over the edge."""
    place = Place(f.scratch(whole_vectors(size) + 2 * LANES), LANES)
    for at in -LANES, whole_vectors(size):
        place.store(f, at, f.constant(0))
    return place
