"""Exercises of the chapter on the NTT as a Fourier transform."""

from random import Random

from ringlab.arithmetic.modular import root_of_unity
from ringlab.course.checker import Exercise
from ringlab.course.numbers import random_prime, reversed_bits

type _Poly = list[int]


def _values(a: _Poly, omega: int, q: int) -> _Poly:
    return [sum(c * pow(omega, s * t, q) for s, c in enumerate(a)) % q for t in range(len(a))]


def coefficient(random: Random) -> Exercise:
    q = random_prime(random, 12, 62, step=4)
    s = random.choice([1, 3])
    omega = root_of_unity(4, q) % q
    a = random.sample(range(1, q), 4)
    transform = _values(a, omega, q)
    return Exercise(
        f"Modulo ${q}$, the cyclic NTT of $a$ with $\\omega = {omega}$ is ${transform}$, in "
        f"natural order. With pencil and paper, find the coefficient $a_{s}$.",
        given={"q": q, "omega": omega, "transform": transform, "s": s},
        solution=a[s],
        modulus=q,
        mistakes={
            "That still has the scale: divide by the length 4.": 4 * a[s],
            "That sum used the powers of ω. The inverse uses those of 1/ω.": a[-s],
        },
    )


def leaf(random: Random) -> Exercise:
    bits = random.choice([8, 9, 10])
    n = 2**bits
    i = random.randrange(3, 2**bits)
    return Exercise(
        f"After a complete NTT modulo $x^{{{n}}} + 1$, position ${i}$ holds $a(\\psi^e)$. "
        f"Positions count from $0$. Find $e$.",
        given={"n": n, "i": i},
        solution=2 * reversed_bits(i, bits) + 1,
        modulus=2 * n,
        mistakes={
            "That is the natural order. The butterflies leave the bit-reversed one.": 2 * i + 1,
            "That is the cyclic answer. The roots of xⁿ + 1 are the odd powers of ψ.": (
                reversed_bits(i, bits)
            ),
            f"You reversed {bits - 1} bits, and a position has {bits}.": (
                2 * reversed_bits(i % (n // 2), bits - 1) + 1
            ),
        },
    )


def decimation(random: Random) -> Exercise:
    q = random_prime(random, step=16)

    def drawn(n: int) -> tuple[_Poly, int]:
        return random.sample(range(q), n), root_of_unity(n, q) % q

    def bit_reversed(a: _Poly, omega: int) -> _Poly:
        values = _values(a, omega, q)
        return [values[reversed_bits(i, len(a).bit_length() - 1)] for i in range(len(a))]

    return Exercise(
        f"Write a recursive `fft(a, omega)` by decimation in time. The length of `a` is a power "
        f"of two, and `omega` has that order modulo ${q}$. Return the cyclic NTT in natural order.",
        given={"q": q},
        solution=lambda a, omega: _values(a, omega, q),
        cases=[drawn(4), drawn(16)],
        modulus=q,
        mistakes={
            "That is bit-reversed order. The two results of butterfly t go to t and t + m.": (
                bit_reversed
            ),
            "Those are the values at the powers of 1/ω, which the inverse needs.": (
                lambda a, omega: _values(a, pow(omega, -1, q), q)
            ),
        },
    )
