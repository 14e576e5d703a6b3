"""Bilinear algorithms for two polynomials with k coefficients: Toom–Cook's and Karatsuba's."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, count, islice
from math import inf, lcm
from typing import Any

from ringlab.arithmetic.modular import integer
from ringlab.errors import InputError, NotApplicable
from ringlab.report import excerpt

type Rows = tuple[tuple[Fraction, ...], ...]

WAYS_LIMIT = 16


def _rational(value: Any, what: str) -> Fraction:
    text = str(value)
    if not re.fullmatch(r"[+-]?[0-9]{1,30}(/0*[1-9][0-9]{0,29}|\.[0-9]{1,17})?", text):
        raise InputError(f"{what} must be a rational number, not {excerpt(text)}")
    return Fraction(text)


def _rows(matrix: Iterable[Iterable[Any]]) -> Rows:
    return tuple(tuple(_rational(x, "an entry of a matrix") for x in row) for row in matrix)


@dataclass(frozen=True)
class Scheme:
    """A bilinear algorithm, such as Karatsuba's, for two polynomials with k coefficients each.

    It is not a cryptographic scheme. It evaluates both operands, multiplies the values pointwise,
    and interpolates: the coefficients of a·b are interpolation · ((evaluation · a) ∘ (evaluation ·
    b)). `Scheme.of` makes one from its two matrices, and `Strategy.scheme` applies it.

    >>> evaluation = [[1, 0], [1, 1], [0, 1]]
    >>> interpolation = [[1, 0, 0], [-1, 1, -1], [0, 0, 1]]
    >>> karatsuba = Scheme.of("Karatsuba", evaluation, interpolation)
    >>> karatsuba.ways, karatsuba.products
    (2, 3)
    """

    name: str
    evaluation: Rows
    """Integers: a row of k for each product."""
    interpolation: Rows
    """Rationals: 2k − 1 rows, with a column for each product."""

    def __post_init__(self) -> None:
        ways = len(self.evaluation[0]) if self.evaluation else 0
        shapes = [
            (len(rows), {len(row) for row in rows})
            for rows in (self.evaluation, self.interpolation)
        ]
        if ways < 2 or shapes != [(self.products, {ways}), (2 * ways - 1, {self.products})]:
            raise InputError(
                "a bilinear algorithm has an r × k and a (2k − 1) × r matrix, with k ≥ 2"
            )
        if any(x.denominator > 1 for row in self.evaluation for x in row):
            raise InputError("the evaluation matrix must have integers; scale its rows")

    @classmethod
    def of(cls, name: str, evaluation: Any, interpolation: Any) -> "Scheme":
        """The algorithm with these two matrices, which are Sage's or lists of rows.

        For k parts and r products, `evaluation` is an r × k matrix of integers, and `interpolation`
        a (2k − 1) × r matrix of rationals. Whether they give the product depends on the coefficient
        modulus, so it is `Strategy.scheme` that proves them.
        """
        return cls(str(name), _rows(evaluation), _rows(interpolation))

    @property
    def ways(self) -> int:
        """Into how many parts it cuts each operand."""
        return len(self.evaluation[0])

    @property
    def products(self) -> int:
        """How many smaller products it takes."""
        return len(self.evaluation)

    @property
    def denominator(self) -> int:
        """What interpolation divides by."""
        return lcm(*(x.denominator for row in self.interpolation for x in row))

    @property
    def bits_lost(self) -> int:
        """The factors 2 in the denominator. Modulo a power of two, each costs one bit."""
        return (self.denominator & -self.denominator).bit_length() - 1


def _checked_ways(ways: Any) -> int:
    k = integer(ways, "the number of parts", least=2)
    if k > WAYS_LIMIT:
        raise NotApplicable(f"a bilinear algorithm has at most {WAYS_LIMIT} parts, not {k}")
    return k


def _point(value: Any) -> tuple[int, int]:
    """A point as its numerator and denominator. Infinity is (1, 0)."""
    if str(value).lower().lstrip("+") in ("inf", "infinity", "oo", "∞"):
        return 1, 0
    return _rational(value, "a point").as_integer_ratio()


def default_points(ways: int) -> list[Any]:
    """Points that lose few bits: up to five parts, those of KPC22 and CCHLY23."""
    first = [0, 1, -1, 2, -2, 3, Fraction(1, 2), Fraction(-1, 2), -3]
    more = (sign * n for n in count(4) for sign in (1, -1))
    return [*[*first, *islice(more, 2 * ways)][: 2 * ways - 2], inf]


def toom(ways: int, points: Sequence[Any] | None = None) -> Scheme:
    """Evaluate at 2k − 1 rational points, of which one may be infinity."""
    from sympy import Matrix  # Slow to import.

    k = _checked_ways(ways)
    at = [_point(point) for point in (default_points(k) if points is None else points)]
    if len(at) != 2 * k - 1 or len(set(at)) < len(at):
        raise NotApplicable(
            f"a product of {k} parts by {k} has {2 * k - 1} coefficients, so it needs "
            f"{2 * k - 1} different points, and these are {len(set(at))} of {len(at)}"
        )

    def values(terms: int) -> list[list[int]]:
        return [[u**i * v ** (terms - 1 - i) for i in range(terms)] for u, v in at]

    inverse = Matrix(values(2 * k - 1)).inv().tolist()
    interpolation = tuple(tuple(Fraction(int(x.p), int(x.q)) for x in row) for row in inverse)
    return Scheme(f"Toom-{k}", tuple(tuple(map(Fraction, row)) for row in values(k)), interpolation)


def karatsuba(ways: int = 2) -> Scheme:
    """Multiply the parts, and the sums of every two: k(k + 1)/2 products and no division."""
    k = _checked_ways(ways)
    groups = [*combinations(range(k), 1), *combinations(range(k), 2)]
    interpolation = [[0] * len(groups) for _ in range(2 * k - 1)]
    for column, group in enumerate(groups):
        degree = group[0] + group[-1]
        interpolation[degree][column] += 1
        if len(group) == 2:
            for single in group:
                interpolation[degree][single] -= 1
    name = "Karatsuba" if k == 2 else f"{k}-way Karatsuba"
    return Scheme.of(name, [[int(i in group) for i in range(k)] for group in groups], interpolation)
