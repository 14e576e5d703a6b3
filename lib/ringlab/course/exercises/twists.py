"""Exercises of the chapter on twists, blocks and trinomials."""

from random import Random

from ringlab.arithmetic.modular import root_of_unity
from ringlab.course.checker import Exercise
from ringlab.course.numbers import random_prime

type _Poly = list[int]


def twist(random: Random) -> Exercise:
    q = random_prime(random, step=16)

    def twisted(a: _Poly, xi: int) -> _Poly:
        return [c * pow(xi, j, q) for j, c in enumerate(a)]

    return Exercise(
        f"Write `untwist(c, xi)`. Two operands modulo ${q}$ and $x^m - \\xi^m$ were twisted by "
        f"$\\xi$, and `c` is their cyclic product. Return the product in the first ring.",
        given={"q": q},
        solution=lambda c, xi: twisted(c, pow(xi, -1, q)),
        cases=[([1, 1, 1], 2), (random.sample(range(q), 8), random.randrange(2, q - 1))],
        modulus=q,
        mistakes={
            "That twists again. The inverse divides by ξʲ.": twisted,
            "That undoes the twist twice. A twist is a ring map, so a product carries it once.": (
                lambda c, xi: twisted(c, pow(xi, -2, q))
            ),
            "Each coefficient has its own constant: coefficient j is divided by ξʲ.": (
                lambda c, xi: [value * pow(xi, -1, q) for value in c]
            ),
        },
    )


def blocks(random: Random) -> Exercise:
    q = random_prime(random, step=16)
    return Exercise(
        f"Write `twist_blocks(a, d, xi)`. It cuts a list of coefficients modulo ${q}$ into blocks "
        f"of $d$, with $y = x^d$, and puts $\\xi y$ for $y$. Return one list of coefficients.",
        given={"q": q},
        solution=lambda a, d, xi: [c * pow(xi, j // d, q) for j, c in enumerate(a)],
        cases=[([1] * 6, 2, 3), (random.sample(range(q), 12), 3, random.randrange(2, q - 1))],
        modulus=q,
        mistakes={
            "That twists x. A twist of y multiplies a whole block by one constant.": (
                lambda a, _, xi: [c * pow(xi, j, q) for j, c in enumerate(a)]
            ),
            "The exponent is the number of the block, and not the place within it.": (
                lambda a, d, xi: [c * pow(xi, j % d, q) for j, c in enumerate(a)]
            ),
            "Block i is the coefficient of yⁱ, so its exponent is i, and not d·i.": (
                lambda a, d, xi: [c * pow(xi, j - j % d, q) for j, c in enumerate(a)]
            ),
        },
    )


def trinomial(random: Random) -> Exercise:
    q = random_prime(random, step=6)
    zeta = root_of_unity(6, q) % q

    def remainders(a: _Poly, *roots: int) -> list[_Poly]:
        h = len(a) // 2
        return [[a[j] + root * a[j + h] for j in range(h)] for root in roots]

    return Exercise(
        f"Modulo ${q}$, $\\zeta = {zeta}$ has order 6. Write `split(a)` for the trinomial "
        f"$x^{{2h}} - x^h + 1$. It returns the remainders modulo $x^h - \\zeta$ and modulo its "
        f"sibling, in this order. Multiply only $h$ times.",
        given={"q": q, "zeta": zeta},
        solution=lambda a: remainders(a, zeta, 1 - zeta),
        cases=[([0, 1],), (random.sample(range(q), 8),)],
        modulus=q,
        mistakes={
            "That is the usual butterfly. Here the roots add up to 1, and not to 0.": (
                lambda a: remainders(a, zeta, -zeta)
            ),
            "The two remainders are swapped.": lambda a: remainders(a, 1 - zeta, zeta),
            "Roots that add up to −1 belong to x²ʰ + xʰ + 1. The other root is 1 − ζ.": (
                lambda a: remainders(a, zeta, -1 - zeta)
            ),
        },
    )
