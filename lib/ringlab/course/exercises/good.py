"""Exercises of the chapter on Good's trick."""

from itertools import count
from random import Random

from ringlab.arithmetic.modular import is_prime
from ringlab.course.checker import Exercise

_RINGS = [(653, 4621), (761, 4591), (857, 5167), (953, 6343), (1013, 7177), (1277, 7879)]


def _prime_above(floor: int, order: int) -> int:
    return next(filter(is_prime, count(floor + 1 + -floor % order, order)))


def position(random: Random) -> Exercise:
    def exponent(i: int, j: int, m: int, k: int) -> int:
        return k * pow(k, -1, m) * i + m * pow(m, -1, k) * j

    sizes = [(4, 3), (random.choice([8, 16, 32]), random.choice([5, 7, 9])), (512, 3), (256, 7)]
    return Exercise(
        "Undo Good's permutation. Write `position(i, j, m, k)`, which returns the exponent $e$ in "
        "$0..mk - 1$ for which $x^e$ becomes $y^i w^j$. Here $y^m = w^k = 1$, and $m$ and $k$ are "
        "coprime. Use a formula, and no search.",
        solution=lambda i, j, m, k: exponent(i, j, m, k) % (m * k),
        cases=[
            (1, 0, 4, 3),
            (3, 2, 4, 3),
            *((random.randrange(m), random.randrange(k), m, k) for m, k in sizes),
        ],
        mistakes={
            "That has the right residues. Now reduce it modulo mk.": exponent,
            "That reads the table lane by lane. Good's permutation walks along diagonals.": (
                lambda i, j, m, k: m * j + i
            ),
            "That is the place in memory, with the lanes interleaved, and not the exponent.": (
                lambda i, j, m, k: k * i + j
            ),
            "k·i + m·j is k·i modulo m, and should be i. Each term needs an inverse.": (
                lambda i, j, m, k: (k * i + m * j) % (m * k)
            ),
        },
    )


def leave(random: Random) -> Exercise:
    def centred(value: int, modulus: int) -> int:
        return (value + modulus // 2) % modulus - modulus // 2

    prime = 6984193
    values = [5, prime - 1, prime // 2, prime // 2 + 1, random.randrange(-(2**31), 2**31)]
    return Exercise(
        "Write `leave(c, q1, q)`. An integer of size below $q'/2$ is known only as some `c` that "
        "is congruent to it modulo the odd prime `q1`, which is $q'$. Return that integer's "
        "centred residue modulo the odd prime `q`.",
        solution=lambda c, q1, q: centred(centred(c, q1), q),
        cases=[(72, 73, 7), *((value, prime, 4591) for value in values)],
        mistakes={
            "Centre modulo q′ first. Multiples of q′ do not vanish modulo q.": (
                lambda c, q1, q: centred(c, q)
            ),
            "c % q1 is never negative, and the integer may be. Centre it.": (
                lambda c, q1, q: centred(c % q1, q)
            ),
            "The residue is right, but it is not centred modulo q.": (
                lambda c, q1, q: centred(c, q1) % q
            ),
            "That is the integer itself. Reduce it modulo q.": lambda c, q1, q: centred(c, q1),
        },
    )


def five_zeros(random: Random) -> Exercise:
    n = random.choice([p for p in range(577, 761) if is_prime(p)])
    return Exercise(
        f"An operand has ${n}$ coefficients in place of $761$, and the length is still $1536$. "
        f"How many of the $192$ groups of eight entries start with five zeros?",
        given={"n": n},
        solution=768 - n,
        mistakes={
            "That many groups have four zeros. The question asks for the others.": n - 576,
            "That counts all the zeros, and four in each group are there in any case.": 1536 - n,
            "That counts only the groups that change. Some had five zeros already.": 761 - n,
        },
    )


def auxiliary_prime(random: Random) -> Exercise:
    n, q = random.choice(_RINGS)
    weight, half = 2 * random.randrange(n // 7, n // 4), q // 2
    return Exercise(
        f"In the real schemes, $b$ has a fixed number of non-zero coefficients. Let at most "
        f"${weight}$ of them be $\\pm 1$ and the others $0$, in "
        f"$\\mathbb{{Z}}_{{{q}}}[x]/(x^{{{n}}} - x - 1)$. Find the least prime $q'$ with a root of "
        f"order $512$ that makes the lift exact for every centred $a$.",
        given={"n": n, "q": q, "weight": weight},
        solution=_prime_above(4 * weight * half, 512),
        mistakes={
            "A factor 2 is missing. The fold lets one bⱼ count twice, and q′ must cover both "
            "signs.": _prime_above(2 * weight * half, 512),
            "That is safe for every ternary b. So few non-zero coefficients allow less.": (
                _prime_above(2 * (2 * n - 1) * half, 512)
            ),
            "That is large enough, but it has no root of order 512: 512 must divide q′ − 1.": (
                _prime_above(4 * weight * half, 1)
            ),
            "That allows for coefficients up to q − 1. Centred ones are half as large.": (
                _prime_above(4 * weight * (q - 1), 512)
            ),
        },
    )
