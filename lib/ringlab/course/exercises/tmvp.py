"""Exercises of the chapter on Toeplitz matrix–vector products."""

from random import Random

import numpy as np

from ringlab.course.checker import Exercise
from ringlab.transforms.bilinear_algorithms import karatsuba

type _Poly = list[int]
type _Matrix = list[list[int]]


def diagonals(random: Random) -> Exercise:
    n = random.choice([4, 5])
    zeta = random.choice([-3, -2, 2, 3, 5])
    a = random.sample(range(1, 10), n)
    folded = [zeta * c for c in a[1:]]
    return Exercise(
        f"Let $a$ have the coefficients ${', '.join(map(str, a))}$, lowest first. List the "
        f"diagonals of its matrix modulo $x^{n} {-zeta:+}$, from the top right corner to the "
        "bottom left.",
        given={"a": a, "zeta": zeta},
        solution=folded + a,
        mistakes={
            f"The fold has the wrong sign: here xⁿ is {zeta}.": [-c for c in folded] + a,
            "That starts from the bottom left corner.": (folded + a)[::-1],
            "That is the cyclic matrix. What wraps around is multiplied by xⁿ.": a[1:] + a,
        },
    )


def three_products(random: Random) -> Exercise:
    t = random.sample(range(1, 10), 7)
    b = random.sample(range(1, 6), 4)

    def products(t: _Poly, b: _Poly, sign: int = 1) -> _Matrix:
        a0, a1, a2 = (np.array([[t[d + 1], t[d]], [t[d + 2], t[d + 1]]]) for d in (0, 2, 4))
        b0, b1 = np.array(b[:2]), np.array(b[2:])
        found = a1 @ (b0 + b1), (a0 - a1) @ b1, sign * (a2 - a1) @ b0
        return [[int(entry) for entry in product] for product in found]

    return Exercise(
        f"A Toeplitz matrix has the diagonals ${tuple(t)}$, and $b = {tuple(b)}$. Find the three "
        "products $S$, $U$ and $V$ of one layer of TMVP-2. Answer with a list of three pairs.",
        given={"t": t, "b": b},
        solution=products(t, b),
        mistakes={
            "That reads the diagonals from the bottom left corner.": products(t[::-1], b),
            "The halves of b are swapped. U corrects the top half, so it needs B₁.": (
                products(t, b[2:] + b[:2])
            ),
            "V has the wrong sign. It is added to S, so its matrix is A₂ − A₁.": products(t, b, -1),
        },
    )


def transpose(random: Random) -> Exercise:
    def solution(e: _Matrix, w: _Matrix, t: _Poly, b: _Poly) -> _Poly:
        return list(np.dot(np.dot(t, w) * np.dot(e, b[::-1]), e))

    def drawn(k: int) -> tuple[_Matrix, _Matrix, _Poly, _Poly]:
        pair = karatsuba(k)
        e, w = ([list(map(int, row)) for row in m] for m in (pair.evaluation, pair.interpolation))
        return e, w, random.sample(range(1, 30), 2 * k - 1), random.sample(range(1, 30), k)

    return Exercise(
        "Write `toeplitz_product(E, W, t, b)`. It takes the two matrices of a bilinear algorithm "
        "as lists of rows, the $2k - 1$ diagonals of a Toeplitz matrix, and $k$ numbers. It "
        "returns the Toeplitz product, by the transposition principle.",
        solution=solution,
        cases=[drawn(2), drawn(3), drawn(4)],
        mistakes={
            "That gives the sums of t[i + j]·b[j]. For a Toeplitz matrix, reverse b first.": (
                lambda e, w, t, b: solution(e, w, t, b[::-1])
            ),
            "That reverses the result in place of b, which suits the opposite order of the "
            "diagonals.": lambda e, w, t, b: solution(e, w, t, b[::-1])[::-1],
            "The result is upside down. Only b is reversed.": (
                lambda e, w, t, b: solution(e, w, t, b)[::-1]
            ),
        },
    )
