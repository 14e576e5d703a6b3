"""Exercises of the chapter on Good–Thomas on blocks."""

from collections.abc import Sequence
from itertools import product
from math import prod
from random import Random

from ringlab.arithmetic.modular import root_of_unity
from ringlab.course.checker import Exercise
from ringlab.course.numbers import random_prime

type _Rows = Sequence[Sequence[Sequence[int]]]

_SHAPES = [(5, 3, 2), (7, 3, 2), (7, 5, 2), (11, 3, 2), (5, 4, 3)]


def constant(random: Random) -> Exercise:
    lengths = p, r, s = random.choice(_SHAPES)
    q = random_prime(random, 100, 2000, step=prod(lengths))
    e = random.randrange(p, prod(lengths))
    roots = [root_of_unity(length, q) % q for length in lengths]

    def of(*cell: int) -> int:
        return prod(pow(root, index, q) for root, index in zip(roots, cell, strict=True)) % q

    right = of(e % p, e % r, e % s)
    return Exercise(
        f"Modulo ${q}$, a table has axes of lengths {p}, {r} and {s}, with the roots "
        f"${roots[0]}$, ${roots[1]}$ and ${roots[2]}$. After the forward transform, the cell that "
        f"received block ${e}$ holds a remainder modulo $x^m - c$. Find $c$.",
        given={"q": q, "e": e, "lengths": list(lengths), "roots": roots},
        solution=right,
        modulus=q,
        mistakes={
            "That fills the table in reading order. Reduce the block's number modulo each "
            "length.": of(e // (r * s), e // s % r, e % s),
            "That uses the inverse roots, which belong to the inverse transform.": (
                pow(right, -1, q)
            ),
            "That is the constant term of the modulus, which is −c.": -right,
        },
    )


def place(random: Random) -> Exercise:
    lengths = p, r, s = random.choice(_SHAPES)
    m = random.choice([8, 16, 32])
    cells = prod(lengths)
    exponent = random.randrange(p * m, cells * m)
    e, inside = divmod(exponent, m)
    return Exercise(
        f"A polynomial modulo $x^{{{cells * m}}} - 1$ is cut into blocks of ${m}$, which go into a "
        f"table with axes of lengths {p}, {r} and {s}. Where is the coefficient of "
        f"$x^{{{exponent}}}$? Give a list of four numbers: the three indices of its cell, and its "
        f"position in the block.",
        given={"lengths": list(lengths), "m": m, "exponent": exponent},
        solution=[e % p, e % r, e % s, inside],
        mistakes={
            "That reduces the exponent modulo the lengths. The number of the block decides the "
            "cell.": [exponent % p, exponent % r, exponent % s, inside],
            "That fills the table in reading order. Reduce the block's number modulo each "
            "length.": [e // (r * s), e // s % r, e % s, inside],
        },
    )


def inverse(random: Random) -> Exercise:
    q = random_prime(random, 20, 200, step=6)
    omega = root_of_unity(3, q) % q
    diagonal = [(e % 3, e % 2) for e in range(6)]
    reading = list(product(range(3), range(2)))

    def undo(rows: _Rows, root: int, scale: int, order: Sequence[tuple[int, int]]) -> list[int]:
        return [
            sum(root ** (j * row) * (-1) ** (k * column) * rows[j][k][i] for j, k in reading)
            * pow(scale, -1, q)
            % q
            for row, column in order
            for i in range(len(rows[0][0]))
        ]

    def drawn(m: int) -> _Rows:
        return [[random.sample(range(q), m) for _ in range(2)] for _ in range(3)]

    return Exercise(
        f"Modulo ${q}$, a polynomial was transformed in a table of 3 rows and 2 columns, with "
        f"$\\omega_3 = {omega}$ and $\\omega_2 = -1$. Write `coefficients_of(rows)`, which returns "
        f"the list of its coefficients. The block in the cell $(j, k)$ is the list `rows[j][k]`, "
        f"and the blocks may have any width.",
        given={"q": q, "omega": omega},
        solution=lambda rows: undo(rows, omega**2, 6, diagonal),
        cases=[(drawn(2),), (drawn(4),)],
        modulus=q,
        mistakes={
            "Everything is 6 times too large. Divide by the number of cells.": (
                lambda rows: undo(rows, omega**2, 1, diagonal)
            ),
            "That divides by the number of coefficients. The scale is the number of cells.": (
                lambda rows: undo(rows, omega**2, 6 * len(rows[0][0]), diagonal)
            ),
            "The inverse transform needs 1/ω along the axis of length 3.": (
                lambda rows: undo(rows, omega, 6, diagonal)
            ),
            "That reads the table row by row. Block e is in the cell (e mod 3, e mod 2).": (
                lambda rows: undo(rows, omega**2, 6, reading)
            ),
        },
    )
