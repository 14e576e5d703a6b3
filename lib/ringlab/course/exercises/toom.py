"""Exercises of the chapter on Toom–Cook."""

from collections.abc import Sequence
from math import gcd, prod
from random import Random

from ringlab.course.checker import Exercise
from ringlab.course.numbers import two_adic_valuation

type _Point = tuple[int, int]
"""The fraction u/v as (u, v). Infinity is (1, 0)."""

_ALWAYS = [(0, 1), (1, 1), (-1, 1), (1, 0)]


def _losses(points: Sequence[_Point]) -> list[int]:
    """The 2-adic valuation of each column's denominator, by Lagrange's formula."""
    columns = [prod(u * t - s * v for s, t in points if (s, t) != (u, v)) for u, v in points]
    return [two_adic_valuation(denominator) for denominator in columns]


def _as_tex(u: int, v: int) -> str:
    if v == 0:
        return r"\infty"
    return str(u) if v == 1 else f"{u}/{v}"


def _listed(points: Sequence[_Point]) -> str:
    return ", ".join(_as_tex(u, v) for u, v in points)


def fraction(random: Random) -> Exercise:
    k = random.choice([3, 4, 5])
    v = random.choice([2, 3, 4])
    u = random.choice([u for u in (-3, -2, -1, 1, 2, 3) if gcd(u, v) == 1])
    a = random.sample(range(1, 10), k)

    def value(u: int, v: int) -> int:
        return sum(int(c * u**i * v ** (k - 1 - i)) for i, c in enumerate(a))

    return Exercise(
        f"An operand has the parts ${', '.join(map(str, a))}$, lowest first. Which integer does "
        f"Toom-{k} take as its value at the point ${u}/{v}$?",
        given={"a": a, "u": u, "v": v},
        solution=value(u, v),
        mistakes={
            "That is the value at the reciprocal. The lowest part gets the highest power of the "
            "denominator.": value(v, u),
            "That has one factor of the denominator too many: k parts have degree k − 1.": (
                v * value(u, v)
            ),
            "That leaves out the denominator. Part i is multiplied by uⁱ·vᵏ⁻¹⁻ⁱ.": value(u, 1),
        },
    )


def budget(random: Random) -> Exercise:
    others = [(2, 1), (-2, 1), (3, 1), (-3, 1), (4, 1), (5, 1), (1, 2), (-1, 2), (1, 3), (1, 4)]
    points = _ALWAYS + random.sample(others, 3)
    layers = random.choice([2, 3])
    lost = max(_losses(points))
    return Exercise(
        f"A multiplier has one layer of Toom-4 at the points ${_listed(points)}$. Then come "
        f"{layers} layers of Toom-3 at $0, 1, -1, 2, \\infty$, and one of Karatsuba. Words have 16 "
        f"bits. What is the largest $e$ for which it is right modulo $2^e$?",
        given={"pairs": points, "layers": layers},
        solution=16 - lost - layers,
        mistakes={
            "That many bits are lost. The question asks how many are left.": lost + layers,
            "Each layer of Toom-3 loses a bit of its own.": 16 - lost - 1,
            "That leaves out Toom-3, which divides by 6.": 16 - lost,
            "Karatsuba divides by nothing, so it loses no bit.": 15 - lost - layers,
        },
    )


def last_point(random: Random) -> Exercise:
    even = random.choice([2, -2, 6, -6])
    points = [*_ALWAYS, (even, 1), random.choice([(-even, 1), (3, 1), (5, 1), (-3, 1)])]

    def judge(t: int) -> str | None:
        if (t, 1) in points:
            return f"{t} is one of the points already"
        lost = max(_losses([*points, (t, 1)]))
        return f"with {t}, the interpolation loses {lost} bits" if lost > 3 else None

    return Exercise(
        f"Toom-4 modulo $2^{{13}}$ may lose 3 bits. Six of its points are ${_listed(points)}$. "
        f"Find an integer for the seventh. Any right one will do.",
        given={"pairs": points},
        solution=next(t for t in range(2, 20) if not judge(t)),
        judge=judge,
        candidates=lambda: range(-20, 21),
        mistakes={
            "Its difference from 0 alone costs 3 bits, and there is another even point.": 8,
            "The points must all be different, or the matrix has no inverse.": 1,
        },
    )
