"""Exercises of the chapter on planning a ring of one's own."""

from random import Random

from ringlab.arithmetic.modular import is_prime
from ringlab.course.checker import Exercise


def shortest(random: Random) -> Exercise:
    q = random.choice([2521, 5281, 6301, 7561, 9241])
    n = random.randrange(200, 900)

    def first(least: int, order: int) -> int:
        return next(16 * m for m in range(1, order + 1) if order % m == 0 and 16 * m >= least)

    return Exercise(
        f"A product of degree-${n - 1}$ polynomials modulo ${q}$ is to be done modulo $x^L - 1$, "
        "with transforms down to rings of degree 16. Find the least $L$ that works.",
        given={"q": q, "n": n},
        solution=first(2 * n - 1, q - 1),
        mistakes={
            "That holds an operand, but the product wraps around.": first(n, q - 1),
            "That is long enough, but q has no root of order L/16.": (2 * n + 14) // 16 * 16,
        },
    )


def primes(random: Random) -> Exercise:
    q = random.randrange(2**9, 2**22) | 1
    n = random.choice([256, 512, 1024])

    def count(needed: int) -> int:
        return -(-needed.bit_length() // 14)

    return Exercise(
        f"Operands in $\\mathbb{{Z}}_{{{q}}}[x]/(x^{{{n}}} + 1)$ have centred coefficients, "
        f"and neither is small. "
        "How many primes does a lift need, if each is just below $2^{14}$?",
        given={"q": q, "n": n},
        solution=count(2 * n * (q // 2) ** 2),
        mistakes={"That would do for a ternary b.": count(2 * n * (q // 2))},
    )


def smallest_prime(random: Random) -> Exercise:
    weight = random.randrange(30, 65)
    largest = random.choice([2, 4])
    terms = random.randrange(3, 8)

    def above(bound: int) -> int:
        return next(p for p in range(1, 2**20, 32) if p > bound and is_prime(p))

    return Exercise(
        f"Each of ${terms}$ products has a ternary operand of weight ${weight}$ and another within "
        f"$\\pm{largest}$. They are summed before the inverse transform. Find the least prime "
        "$p \\equiv 1 \\pmod{32}$ that a lift can use.",
        given={"weight": weight, "largest": largest, "terms": terms},
        solution=above(2 * weight * largest * terms),
        mistakes={
            "That holds one product, but not their sum.": above(2 * weight * largest),
            "The sum has a sign, so p must be above twice its bound.": above(
                weight * largest * terms
            ),
        },
    )
