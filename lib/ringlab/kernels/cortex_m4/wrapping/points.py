"""Toom's evaluation and interpolation, and their transposes, on one word of each block.

Interpolation's column for the point p is Lagrange's polynomial ∏(y − p′) / ∏(p − p′). Its factors
are applied one by one, so that points and overlapping blocks share their work. The odd part of its
denominator goes to the vector, which is half as long, and the even part waits for the last shift.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from math import prod
from operator import add

from ringlab.kernels.cortex_m4.wrapping.block import PackedWord
from ringlab.transforms.bilinear_algorithms import default_points

type Factor = tuple[int, int]
"""(gap, root) stands for y^gap − root."""


def _minus(x: PackedWord, k: int, y: PackedWord) -> PackedWord:
    """x − k·y, with a positive factor, which takes fewer instructions."""
    return x - y * k if k > 0 else x + y * -k


def _horner(blocks: Sequence[PackedWord], p: int) -> PackedWord:
    return reduce(lambda total, x: _minus(x, -p, total), reversed(blocks))


def _expand(
    terms: Sequence[tuple[list[Factor], list[PackedWord]]], length: int
) -> list[PackedWord]:
    """The sum of some polynomials, each times its factors. A common factor is applied once."""
    zero = terms[0][1][0].block.zero
    parts = [[*x, *[zero] * (length - len(x))] for factors, x in terms if not factors]
    for gap, root in dict.fromkeys(factors[0] for factors, _ in terms if factors):
        x = _expand([(f[1:], x) for f, x in terms if f[:1] == [(gap, root)]], length)
        parts.append([_minus(up, root, y) for up, y in zip([zero] * gap + x, x, strict=False)])
    return [reduce(add, column) for column in zip(*parts, strict=True)]


@dataclass(frozen=True)
class Points:
    """The integer points of `Strategy.toom(ways)`, then infinity. Results are 2^shift too large."""

    ways: int
    shift: int

    @cached_property
    def finite(self) -> list[int]:
        return default_points(self.ways)[:-1]

    @cached_property
    def _denominators(self) -> list[int]:
        return [*(prod(p - r for r in self.finite if r != p) for p in self.finite), 1]

    @cached_property
    def units(self) -> list[int]:
        """For each point, the inverse of its denominator's odd part, modulo 2¹⁶."""
        return [pow(d // (d & -d), -1, 2**16) for d in self._denominators]

    @cached_property
    def _columns(self) -> list[tuple[list[Factor], int]]:
        """For each point, its factors and the power of two that is left of 2^shift."""
        found = []
        for p, d in zip([*self.finite, None], self._denominators, strict=True):
            others = [r for r in self.finite if r != p]
            factors = [(1, r) for r in others if -r not in self.finite]
            factors += [(2, r * r) for r in others if r > 0 and -r in others]
            factors += [(1, r) for r in others if r == 0 or -r == p]
            found.append((factors, (1 << self.shift) // (d & -d)))
        return found

    def evaluate(self, blocks: Sequence[PackedWord]) -> list[PackedWord]:
        def value(p: int) -> PackedWord:
            if p == 0 or -p not in self.finite:
                return _horner(blocks, p)
            return _minus(_horner(blocks[::2], p * p), -p, _horner(blocks[1::2], p * p))

        return [*map(value, self.finite), blocks[-1]]

    def evaluate_and_divide(self, blocks: Sequence[PackedWord]) -> list[PackedWord]:
        return [x * unit for x, unit in zip(self.evaluate(blocks), self.units, strict=True)]

    def interpolate(self, halves: list[PackedWord]) -> list[PackedWord]:
        """From the low and high half of each product to the 2·ways blocks of the whole."""
        terms = [
            (factors, [x * twos for x in halves[2 * k : 2 * k + 2]])
            for k, (factors, twos) in enumerate(self._columns)
        ]
        return _expand(terms, 2 * self.ways)

    def split_matrix(self, blocks: list[PackedWord]) -> list[PackedWord]:
        """The transpose of `interpolate`."""
        halves = []
        for factors, twos in self._columns:
            x = blocks
            for gap, root in factors:
                x = [_minus(up, root, y) for up, y in zip(x[gap:], x, strict=False)]
            halves += [x[0] * twos, x[1] * twos]
        return halves

    def split_vector(self, blocks: list[PackedWord]) -> list[PackedWord]:
        """The vectors of the smaller Toeplitz products."""
        return self.evaluate_and_divide(blocks[::-1])

    def join(self, products: list[PackedWord]) -> list[PackedWord]:
        """The transpose of `evaluate`."""
        at = dict(zip(self.finite, products, strict=False))

        def term(p: int, i: int) -> PackedWord:
            x = at[p] if p == 0 or -p not in at else _minus(at[p], 1 if i % 2 else -1, at[-p])
            return reduce(lambda x, _: x * p, range(i), x)

        rows = [reduce(add, (term(p, i) for p in at if p >= 0)) for i in range(self.ways)]
        return [*rows[:-1], rows[-1] + products[-1]]
