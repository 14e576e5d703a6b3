"""Exercises of the chapter on incomplete transforms."""

from random import Random

from ringlab.arithmetic.modular import factors
from ringlab.course.checker import Exercise
from ringlab.course.numbers import random_prime

type _Poly = list[int]


def base_degree(random: Random) -> Exercise:
    n = random.choice([512, 1024, 2048])
    q = random_prime(random, step=32)
    twos = factors(q - 1)[2]
    d = max(1, 2 * n >> twos)
    return Exercise(
        f"Split $x^{{{n}}} + 1$ modulo ${q}$ by as many radix-2 layers as exist. "
        f"What is the degree $d$ of the base products?",
        given={"n": n, "q": q},
        solution=d,
        mistakes={
            "That suits xⁿ − 1. For xⁿ + 1, the −1 has already used up one factor 2.": d // 2,
            "That is the number of layers. Each of them halves the degree.": twos - 1,
            "That is the number of base products, and not their degree.": n // d,
        },
    )


def base_product(random: Random) -> Exercise:
    q = random_prime(random, step=64)

    def product(a: _Poly, b: _Poly, zeta: int) -> _Poly:
        places = range(len(a))
        return [sum(a[k - i] * b[i] * (zeta if i > k else 1) for i in places) for k in places]

    def drawn(d: int) -> tuple[_Poly, _Poly, int]:
        return random.sample(range(q), d), random.sample(range(q), d), random.randrange(2, q - 1)

    return Exercise(
        f"Write `base(a, b, zeta)`. It takes two lists of $d$ coefficients modulo ${q}$, and "
        f"returns their product modulo $x^d - \\zeta$. Multiply by $\\zeta$ as seldom as you can.",
        given={"q": q},
        solution=product,
        cases=[([0, 1], [0, 1], 5), drawn(2), drawn(6)],
        modulus=q,
        mistakes={
            "That is modulo xᵈ + ζ. Here xᵈ equals +ζ.": lambda a, b, z: product(a, b, -z),
            "That is the cyclic product. A term that wraps around is multiplied by ζ.": (
                lambda a, b, _: product(a, b, 1)
            ),
            "The terms of degree d and more are lost. They wrap around.": (
                lambda a, b, _: product(a, b, 0)
            ),
        },
    )


def lazy_terms(random: Random) -> Exercise:
    q = random.choice([257, 641, 769, 1153, 1409, 3329, 3457])
    times = random.randrange(2, 6)
    a = times * q
    b = q // 2
    return Exercise(
        f"A transform modulo ${q}$ leaves $|a_i| \\le {a}$, and the other operand has "
        f"$|b_j| \\le {b}$. How many products $a_i b_j$ may be added, if Montgomery's reduction "
        f"with $R = 2^{{16}}$ must leave an absolute value below $q$?",
        given={"q": q, "a": a, "b": b},
        solution=(2**15 * q - 1) // (a * b),
        mistakes={
            "That many fit a 32-bit word. An output below q needs a sum below qR/2.": (
                2**31 // (a * b)
            ),
            "Words are signed, so the limit is qR/2, and not qR.": 2**16 * q // (a * b),
            "That is one too many: round down.": (2**15 * q - 1) // (a * b) + 1,
        },
    )
