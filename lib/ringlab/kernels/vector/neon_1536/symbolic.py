"""Schönhage's butterflies on polynomials modulo x³² + 1 that lie in vectors.

A root of unity is a power of x. A product by it only renames whole vectors, and takes the
instruction `ext` to move by the lanes that are left over.
Signs and zeros are followed while the code is written, and cost nothing where a sum absorbs them.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from ringlab.compiler.ir.values import Vector
from ringlab.compiler.machines.neon import Neon

DEGREE = 32


class Signed(NamedTuple):
    """sign·vector. With sign 0, the vector is a constant zero."""

    vector: Vector
    sign: int = 1

    def times(self, sign: int) -> "Signed":
        return Signed(self.vector, self.sign * sign)

    def plus(self, other: "Signed") -> "Signed":
        if not (self.sign and other.sign):
            return self if self.sign else other
        if self.sign == other.sign:
            return Signed(self.vector + other.vector, self.sign)
        positive, negative = (self, other) if self.sign > 0 else (other, self)
        return Signed(positive.vector - negative.vector)

    def value(self) -> Vector:
        return -self.vector if self.sign < 0 else self.vector


type Block = Sequence[Signed]
"""A polynomial modulo x³² + 1, vector by vector."""


def _times_power(f: Neon, part: Callable[[int, int], Signed], lanes: int, e: int) -> Block:
    """x^e times the polynomial whose vector i, times a sign, is part(i, sign)."""
    count = DEGREE // lanes
    whole, rest = divmod(e, lanes)

    @cache
    def at(i: int) -> Signed:
        return part(i % count, -1 if i // count % 2 else 1)

    def joined(low: Signed, high: Signed) -> Signed:
        if not (low.sign or high.sign):
            return low
        sign = high.sign or low.sign
        return Signed(f.window(low.times(sign).value(), high.vector, lanes - rest), sign)

    return [joined(at(i - 1), at(i)) if rest else at(i) for i in range(-whole, count - whole)]


def butterfly(f: Neon, u: Block, v: Block, e: int) -> tuple[Block, Block]:
    """u ± x^e·v."""
    t = _times_power(f, lambda i, sign: v[i].times(sign), DEGREE // len(v), e)
    pairs = [(x.plus(y), x.plus(y.times(-1))) for x, y in zip(u, t, strict=True)]
    low, high = zip(*pairs, strict=True)
    return low, high


def inverse_butterfly(f: Neon, u: Block, v: Block, e: int) -> tuple[Block, Block]:
    """u + v, and x^−e·(u − v). Each difference is taken in the order that its sign asks for."""
    lanes = DEGREE // len(v)
    high = _times_power(f, lambda i, sign: u[i].times(sign).plus(v[i].times(-sign)), lanes, -e)
    return [x.plus(y) for x, y in zip(u, v, strict=True)], high
