"""Exercises of the chapter on Good's trick."""

from collections.abc import Callable, Sequence
from math import gcd, lcm
from random import Random

from ringlab.course.checker import Exercise


def _exponent(j: int, k: int, r: int, s: int) -> int:
    """An exponent that is j modulo r and k modulo s. It is not reduced modulo rs."""
    return s * pow(s, -1, r) * j + r * pow(r, -1, s) * k


def position(random: Random) -> Exercise:
    lengths = [(3, 4), (random.choice([5, 7, 9]), random.choice([8, 16, 32])), (3, 512), (7, 256)]
    return Exercise(
        "Undo Good's permutation. Write `position(j, k, r, s)`, which returns the exponent $e$ in "
        "$0..rs - 1$ that goes to row $j$ and column $k$. The table has $r$ rows and $s$ columns, "
        "and $r$ and $s$ are coprime. Use a formula, and no search.",
        solution=lambda j, k, r, s: _exponent(j, k, r, s) % (r * s),
        cases=[
            (0, 1, 3, 4),
            (2, 3, 3, 4),
            *((random.randrange(r), random.randrange(s), r, s) for r, s in lengths),
        ],
        mistakes={
            "That has the right residues. Now reduce it modulo rs.": _exponent,
            "That reads the table row by row. Good's permutation walks along diagonals.": (
                lambda j, k, r, s: s * j + k
            ),
            "That reads the table column by column. Good's permutation walks along diagonals.": (
                lambda j, k, r, s: r * k + j
            ),
            "s·j + r·k is r·k modulo s, and should be k. Each term needs an inverse.": (
                lambda j, k, r, s: (s * j + r * k) % (r * s)
            ),
        },
    )


def filled_cells(random: Random) -> Exercise:
    common = random.choice([2, 3, 4, 6])
    r, s = (common * part for part in sorted(random.sample([2, 3, 5, 7, 11], 2)))
    return Exercise(
        f"A table has ${r}$ rows and ${s}$ columns. Each exponent $e$ from $0$ to ${r * s - 1}$ "
        f"goes to row $e \\bmod {r}$ and column $e \\bmod {s}$. How many cells are filled?",
        given={"r": r, "s": s},
        solution=lcm(r, s),
        mistakes={
            "That is all of them, but these lengths are not coprime.": r * s,
            "That many exponents share each cell that is filled.": gcd(r, s),
            "After that many steps the walk is in column 0 again, but not in row 0.": s,
        },
    )


def permute(random: Random) -> Exercise:
    def by(source: Callable[[int, int, int, int], int]) -> Callable[..., list[list[int]]]:
        def table(a: Sequence[int], r: int, s: int) -> list[list[int]]:
            return [[a[source(j, k, r, s) % (r * s)] for k in range(s)] for j in range(r)]

        return table

    lengths = [(3, 4), (random.choice([3, 5, 7]), 8)]
    return Exercise(
        "Write `permute(coefficients, r, s)`, which takes a list of $rs$ coefficients and returns "
        "Good's table, as a list of $r$ rows of $s$ entries each.",
        solution=by(_exponent),
        cases=[(random.sample(range(1, 100), r * s), r, s) for r, s in lengths],
        mistakes={
            "That fills the table row by row. Coefficient e goes to (e mod r, e mod s).": by(
                lambda j, k, r, s: s * j + k
            ),
            "The rows have the right entries, but in the wrong order. The column is e mod s.": by(
                lambda j, k, r, s: r * k + j
            ),
        },
    )
