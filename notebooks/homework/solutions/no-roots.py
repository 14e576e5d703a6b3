"""The solvers of the assignment no-roots, and its typical mistakes, for the teacher alone.

Each has the name of its question. For a function, the solution is the list of its results.
"""

from fractions import Fraction
from itertools import combinations
from math import prod

from ringlab.course import Exercise
from ringlab.course.homework import Question
from ringlab.course.numbers import two_adic_valuation


def _with_roots(roots: list[int]) -> list[int]:
    """The coefficients of the monic polynomial that has these roots."""
    found = [1]
    for root in roots:
        found = [low - root * high for low, high in zip([0, *found], [*found, 0], strict=True)]
    return found


def symbolic_butterfly(ex: Question) -> Exercise:
    def undone(direction: int, wrap: int, scale: int) -> list[list[list[int]]]:
        results = []
        for s, t, k in ex.cases:
            v = [0] * len(s)
            for i in range(len(s)):
                wraps, place = divmod(i + direction * k, len(s))
                v[place] = scale * (s[i] - t[i]) * wrap ** (wraps % 2)
            results.append([[scale * (a + b) for a, b in zip(s, t, strict=True)], v])
        return results

    half = pow(2, -1, ex.q)
    return Exercise(
        ex.prompt,
        solution=undone(-1, -1, half),
        modulus=ex.q,
        mistakes={
            "That multiplies by xᵏ once more, and does not divide by it.": undone(1, -1, half),
            "A coefficient that wraps around changes its sign.": undone(-1, 1, half),
            "That is twice u and twice v.": undone(-1, -1, 1),
        },
    )


def nussbaumer_count(ex: Question) -> Exercise:
    def exponent(k: int, doubling: int) -> int:
        if 2**k <= ex.least:
            return 2 * k
        return doubling + k // 2 + exponent(k - k // 2, doubling)

    return Exercise(
        ex.prompt,
        solution=exponent(ex.k, 1),
        mistakes={
            "That counts r products at each level, and there are 2r.": exponent(ex.k, 0),
            "That is the schoolbook method for the whole product.": 2 * ex.k,
        },
    )


def toom_row(ex: Question) -> Exercise:
    def row(k: int) -> list[Fraction]:
        """The weights for coefficient k, by Lagrange's formula.

        The value at infinity multiplies the monic polynomial that vanishes at all finite points.
        """
        weights = []
        for point in ex.points:
            others = [other for other in ex.points if other != point]
            weights.append(Fraction(_with_roots(others)[k], prod(point - one for one in others)))
        return [*weights, Fraction(_with_roots(ex.points)[k])]

    return Exercise(
        ex.prompt,
        solution=row(ex.k),
        mistakes={
            "That is the row before. Rows count from c₀.": row(ex.k - 1),
            "That is the next row. Rows count from c₀.": row(ex.k + 1),
        },
    )


def lost_bits(ex: Question) -> Exercise:
    # Lagrange's polynomials are monic but for these denominators, so one row has them all.
    worst = max(sum(two_adic_valuation(s - t) for t in ex.points if t != s) for s in ex.points)
    determinant = sum(two_adic_valuation(s - t) for s, t in combinations(ex.points, 2))
    return Exercise(
        ex.prompt,
        solution=64 - ex.layers * worst,
        mistakes={
            "That counts one layer. Each layer loses bits of its own.": 64 - worst,
            "That divides by the determinant. No row needs all of it.": (
                64 - ex.layers * determinant
            ),
        },
    )


def diagonals(ex: Question) -> Exercise:
    def listed(c: int) -> list[list[int]]:
        return [[c * value for value in a[1:]] + a for (a,) in ex.cases]

    return Exercise(
        ex.prompt,
        solution=listed(ex.c),
        modulus=ex.q,
        mistakes={
            "That runs from the bottom left corner.": [one[::-1] for one in listed(ex.c)],
            "That is the matrix modulo xⁿ + c.": listed(-ex.c),
            "That is the cyclic matrix. What wraps around is multiplied by c.": listed(1),
        },
    )


def transposed(ex: Question) -> Exercise:
    def weights(t0: int, t1: int, t2: int, s: int) -> list[int]:
        middle = t1 * pow(s, -1, ex.q)
        return [t2 - middle, middle, t0 - s * t1]

    return Exercise(
        ex.prompt,
        solution=[weights(t0, t1, t2, ex.s) for t0, t1, t2 in ex.cases],
        modulus=ex.q,
        mistakes={
            "Those are the weights for the point 1.": [weights(*case, 1) for case in ex.cases],
            "That swaps t₀ and t₂.": [weights(t2, t1, t0, ex.s) for t0, t1, t2 in ex.cases],
        },
    )
