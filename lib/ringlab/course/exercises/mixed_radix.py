"""Exercises of the chapter on mixed radices."""

from collections.abc import Sequence
from math import gcd, prod
from random import Random

from ringlab.arithmetic.modular import root_of_unity
from ringlab.course.checker import Exercise
from ringlab.course.numbers import random_prime

type _Poly = list[int]


def _digit_reversed(k: int, radices: Sequence[int]) -> int:
    exponent = 0
    for radix in reversed(radices):
        k, digit = divmod(k, radix)
        exponent = exponent * radix + digit
    return exponent


def inverse_butterfly(random: Random) -> Exercise:
    q = random_prime(random, step=3)
    omega = root_of_unity(3, q) % q
    third = pow(3, -1, q)

    def undo(u: _Poly, root: int, twiddle: int, scale: int) -> _Poly:
        sums = (sum(pow(root, s * t, q) * u[t] for t in range(3)) for s in range(3))
        return [scale * twiddle**s * value for s, value in enumerate(sums)]

    return Exercise(
        f"Modulo ${q}$, $\\omega = {omega}$ is a primitive cube root of unity. Write "
        f"`inverse_butterfly(u, zeta)`. It takes the three outputs of a radix-3 Cooley–Tukey "
        f"butterfly, and returns the three inputs.",
        given={"q": q, "omega": omega},
        solution=lambda u, z: undo(u, omega**2, pow(z, -1, q), third),
        cases=[([3, 0, 0], 2), (random.sample(range(q), 3), random.randrange(2, q - 1))],
        modulus=q,
        mistakes={
            "The inverse needs 1/ω. Only in radix 2 is that the same as ω.": (
                lambda u, z: undo(u, omega, pow(z, -1, q), third)
            ),
            "Everything is three times too large.": (
                lambda u, z: undo(u, omega**2, pow(z, -1, q), 1)
            ),
            "Input s was multiplied by ζˢ, so it must now be divided by that.": (
                lambda u, z: undo(u, omega**2, z, third)
            ),
        },
    )


def leaf(random: Random) -> Exercise:
    radices = random.sample([2, 3, 3, 5, 7], 4)
    n = prod(radices)
    k = random.randrange(n // 3, n)
    return Exercise(
        f"A transform of $x^{{{n}}} - 1$ has layers of radix {', '.join(map(str, radices))}, in "
        f"this order. Position ${k}$ ends up with $a(\\psi^e)$. Find $e$, from 0 to {n - 1}.",
        given={"radices": radices, "k": k},
        solution=_digit_reversed(k, radices),
        mistakes={
            "That is the natural order. The layers leave the digits reversed.": k,
            "That is the inverse permutation. The lowest digit of k belongs to the last layer.": (
                _digit_reversed(k, radices[::-1])
            ),
        },
    )


def length(random: Random) -> Exercise:
    q = random_prime(random, step=30)
    n = random.randrange(500, 1000)
    leaves = gcd(q - 1, 30**14)
    d = -(-(2 * n - 1) // leaves)
    return Exercise(
        f"Operands have ${n}$ coefficients modulo ${q}$. You have butterflies of radix 2, 3 and 5 "
        f"only, and want as many leaves as they allow. Find the least length $Nd$ to embed into.",
        given={"n": n, "q": q},
        solution=leaves * d,
        mistakes={
            "That holds an operand, but not the plain product, which has 2n − 1 coefficients.": (
                -(-n // leaves) * leaves
            ),
            "That is too short, so the product would wrap around. Round d up.": leaves * (d - 1),
            "That is the degree d of a leaf. The length is N times that.": d,
        },
    )
