"""Exercises of the chapter on the rings."""

from collections.abc import Callable
from math import gcd
from random import Random

from ringlab.arithmetic.modular import factors, is_prime, order
from ringlab.course.checker import Exercise
from ringlab.course.numbers import primes, random_prime


def _folding(*images: tuple[int, int]) -> Callable[[list[int], int], list[int]]:
    """The fold that takes x^n for the sum of these (sign, degree) terms."""

    def fold(c: list[int], n: int) -> list[int]:
        low = c[:n]
        for i, high in enumerate(c[n:]):
            for sign, degree in images:
                low[i + degree] += sign * high
        return low

    return fold


def fold(random: Random) -> Exercise:
    q = random.choice([4591, 4621, 5167, 6343, 7177, 7879])
    return Exercise(
        f"Write `fold(c, n)`. It takes the $2n - 1$ coefficients of a plain product, lowest degree "
        f"first. It returns the $n$ coefficients of that product in "
        f"$\\mathbb{{Z}}_{{{q}}}[x]/(x^n - x - 1)$. Use additions, and no polynomial division.",
        given={"q": q},
        solution=_folding((1, 0), (1, 1)),
        cases=[
            ([0, 0, 0, 1, 0], 3),
            *(([random.randrange(q) for _ in range(2 * n - 1)], n) for n in (2, 3, 5, 761)),
        ],
        modulus=q,
        mistakes={
            "That folds modulo xⁿ − 1. Here xⁿ = x + 1, so a high coefficient lands twice.": (
                _folding((1, 0))
            ),
            "The signs are reversed: xⁿ − x − 1 = 0 gives xⁿ = +x + 1.": _folding((-1, 0), (-1, 1)),
            "The high coefficients are dropped, which is the product modulo xⁿ.": _folding(),
        },
    )


def transform_length(random: Random) -> Exercise:
    q = random_prime(random, 3000, 30_000, step=24)
    twos = 2 ** factors(q - 1)[2]
    return Exercise(
        f"What is the largest power of two $n$ for which $x^n + 1$ splits into linear factors "
        f"modulo the prime ${q}$?",
        given={"q": q},
        solution=twos // 2,
        mistakes={
            "That is the answer for xⁿ − 1. The roots of xⁿ + 1 have order 2n.": twos,
            "That many roots of unity exist, but n must be a power of two.": q - 1,
            "That is the exponent. The question asks for n itself.": factors(q - 1)[2] - 1,
        },
    )


def friendly_prime(random: Random) -> Exercise:
    n = random.choice([128, 256, 512])
    floor = random.randrange(10_000, 60_000)

    def first(step: int, wanted: Callable[[int], bool]) -> int:
        """The least wanted number above the floor that is 1 modulo `step`."""
        return next(filter(wanted, range(floor + 1 + -floor % step, 2**31, step)))

    return Exercise(
        f"You design a scheme in $\\mathbb{{Z}}_q[x]/(x^{{{n}}} + 1)$, and it needs "
        f"$q > {floor}$. Find the least prime $q$ for which $x^{{{n}}} + 1$ splits into "
        "linear factors.",
        given={"n": n, "floor": floor},
        solution=first(2 * n, is_prime),
        mistakes={
            f"This prime has roots of order {n}, but x^{n} + 1 needs order {2 * n}.": (
                first(n, is_prime)
            ),
            "That number has the right residue, but it is not prime.": first(2 * n, bool),
            "That is the next prime, but q − 1 must also be a multiple of 2n.": first(1, is_prime),
        },
    )


def factor_count(random: Random) -> Exercise:
    n = random_prime(random, 400, 1400)
    q = random.choice([p for p in primes(2000, 9000) if gcd(n, p - 1) == 1])
    degree = order(q % n, n)
    return Exercise(
        f"Both ${n}$ and ${q}$ are prime. How many irreducible factors has $x^{{{n}}} - 1$ modulo "
        f"${q}$? Find out from the order of ${q}$ modulo ${n}$, without factoring.",
        given={"n": n, "q": q},
        solution=1 + (n - 1) // degree,
        mistakes={
            "You have left out the factor x − 1.": (n - 1) // degree,
            "That is the degree of the large factors, and not the number of factors.": degree,
            "It would split that far only if n divided q − 1.": n,
        },
    )
