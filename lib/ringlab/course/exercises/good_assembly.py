"""Exercises of the chapter on a kernel in assembly."""

from random import Random

from ringlab.course.checker import Exercise
from ringlab.course.numbers import random_prime

_PRIME = 6984193


def five_zeros(random: Random) -> Exercise:
    n = random_prime(random, 577, 761)
    return Exercise(
        f"An operand has ${n}$ coefficients in place of $761$, and the length is still $1536$. "
        f"How many of the $192$ groups of eight entries contain five zeros?",
        given={"n": n},
        solution=768 - n,
        mistakes={
            "That many groups have four zeros. The question asks for the others.": n - 576,
            "That counts all the zeros, and four in each group are there in any case.": 1536 - n,
            "That counts only the groups that change. Some had five zeros already.": 761 - n,
        },
    )


def constants(random: Random) -> Exercise:
    zeta = random.randrange(_PRIME // 2 + 1, _PRIME)

    def pair(w: int, rounding: int = _PRIME // 2) -> list[int]:
        return [w, ((w << 32) + rounding) // _PRIME]

    return Exercise(
        f"A twiddle factor modulo $q' = {_PRIME}$ is $\\zeta = {zeta}$. Give the list `[w, v]` of "
        f"the two signed words that the four-instruction butterfly needs for it.",
        given={"zeta": zeta},
        solution=pair(_PRIME - zeta),
        mistakes={
            "That v does not fit in a word. Centre w first.": pair(-zeta),
            "That exchanges the two outputs. The table holds w = −ζ.": pair(zeta - _PRIME),
            "That rounds v down. Round it to the nearest integer.": pair(_PRIME - zeta, 0),
        },
    )


def shift(random: Random) -> Exercise:
    q = random_prime(random, step=6)
    return Exercise(
        f"Write `shifted(a, zeta)`, which returns $x \\cdot a$ modulo ${q}$ and $x^d - \\zeta$. "
        f"The list `a` has $d$ coefficients, for any $d$.",
        given={"q": q},
        solution=lambda a, z: [z * a[-1], *a[:-1]],
        cases=[([1, 2, 3], 5), (random.sample(range(q), 10), random.randrange(2, q - 1))],
        modulus=q,
        mistakes={
            "That only rotates. The top coefficient comes back as xᵈ = ζ times itself.": (
                lambda a, _: [a[-1], *a[:-1]]
            ),
            "That is the leaf with the wrong sign, xᵈ + ζ.": lambda a, z: [-z * a[-1], *a[:-1]],
            "That moves the coefficients down. Multiplying by x moves them up.": (
                lambda a, z: [*a[1:], z * a[0]]
            ),
        },
    )
