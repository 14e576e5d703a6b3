"""Exercises of the chapter on CRT splits and the NTT."""

from random import Random

from ringlab.arithmetic.modular import order, root_of_unity
from ringlab.course.checker import Exercise
from ringlab.course.numbers import random_prime

type _Poly = list[int]


def _reversed(i: int, bits: int) -> int:
    return int(f"{i:0{bits}b}"[::-1], 2)


def _mix(u: _Poly, v: _Poly, s: int, t: int) -> _Poly:
    return [s * left + t * right for left, right in zip(u, v, strict=True)]


def split(random: Random) -> Exercise:
    q = random_prime(random, 16, 0, 60_000)

    def butterflies(low: _Poly, high: _Poly, zeta: int) -> tuple[_Poly, _Poly]:
        return _mix(low, high, 1, zeta), _mix(low, high, 1, -zeta)

    def solution(a: _Poly, zeta: int) -> tuple[_Poly, _Poly]:
        return butterflies(a[: len(a) // 2], a[len(a) // 2 :], zeta)

    def twiddle_last(a: _Poly, zeta: int) -> tuple[_Poly, _Poly]:
        total, difference = solution(a, 1)
        return total, [zeta * value for value in difference]

    drawn = [([random.randrange(q) for _ in range(n)], random.randrange(2, q)) for n in (4, 16)]
    return Exercise(
        f"Write `split(a, zeta)`. It takes a list of $2m$ coefficients modulo ${q}$. It returns "
        f"two lists: the remainders modulo $x^m - \\zeta$ and $x^m + \\zeta$, in this order.",
        given={"q": q},
        solution=solution,
        cases=[([0, 0, 1, 0], 5), *drawn],
        modulus=q,
        mistakes={
            "The two are swapped. Modulo xᵐ − ζ, xᵐ is +ζ.": lambda a, z: solution(a, -z),
            "That pairs neighbours. A butterfly pairs coefficients j and j + m.": (
                lambda a, z: butterflies(a[::2], a[1::2], z)
            ),
            "That adds first and multiplies afterwards, as the way back does.": twiddle_last,
        },
    )


def merge(random: Random) -> Exercise:
    q = random_prime(random, 16, 0, 60_000)
    half = pow(2, -1, q)

    def merged(u: _Poly, v: _Poly, low: int, high: int) -> _Poly:
        return _mix(u, v, low, low) + _mix(u, v, high, -high)

    def drawn(m: int) -> tuple[_Poly, _Poly, int]:
        return random.sample(range(q), m), random.sample(range(q), m), random.randrange(2, q)

    return Exercise(
        f"Write `merge(u, v, zeta)`, which undoes `split` modulo ${q}$. It takes the remainders "
        f"modulo $x^m - \\zeta$ and $x^m + \\zeta$, and returns the $2m$ coefficients.",
        given={"q": q},
        solution=lambda u, v, z: merged(u, v, half, half * pow(z, -1, q)),
        cases=[([6], [-4], 5), drawn(2), drawn(8)],
        modulus=q,
        mistakes={
            "Every coefficient is twice too large: u + v is twice the low half.": (
                lambda u, v, z: merged(u, v, 1, pow(z, -1, q))
            ),
            "The high half is multiplied by ζ, and should be divided by it.": (
                lambda u, v, z: merged(u, v, half, half * z)
            ),
            "The high half has the wrong sign: it comes from u − v.": (
                lambda u, v, z: merged(u, v, half, -half * pow(z, -1, q))
            ),
        },
    )


def leaf(random: Random) -> Exercise:
    bits = random.choice([8, 9, 10])
    n, i = 2**bits, random.randrange(3, 2**bits)
    return Exercise(
        f"After a complete NTT modulo $x^{{{n}}} + 1$, position ${i}$ holds $a(\\psi^e)$. "
        f"Positions count from $0$. Find $e$.",
        given={"n": n, "i": i},
        solution=2 * _reversed(i, bits) + 1,
        modulus=2 * n,
        mistakes={
            "That is the natural order. The butterflies leave the bit-reversed one.": 2 * i + 1,
            "That is the cyclic answer. The roots of xⁿ + 1 are the odd powers of ψ.": (
                _reversed(i, bits)
            ),
            f"You reversed {bits - 1} bits, and a position has {bits}.": (
                2 * _reversed(i % (n // 2), bits - 1) + 1
            ),
        },
    )


def root(random: Random) -> Exercise:
    n = random.choice([64, 128, 256])
    q = random_prime(random, 4 * n, 0, 60_000)

    def judge(psi: int) -> str | None:
        if psi % q == 0:
            return "no power of 0 is 1"
        found = order(psi, q)
        return None if found == 2 * n else f"{psi} has order {found} modulo {q}"

    psi = root_of_unity(2 * n, q) % q
    return Exercise(
        f"Find a $\\psi$ for a complete NTT in $\\mathbb{{Z}}_{{{q}}}[x]/(x^{{{n}}} + 1)$. "
        f"Any right one will do.",
        given={"n": n, "q": q},
        solution=psi,
        modulus=q,
        judge=judge,
        mistakes={
            "That root suits xⁿ − 1. For xⁿ + 1 you need ψⁿ = −1.": psi * psi % q,
            "That generates the whole group. Raise it to the power (q − 1)/2n.": (
                root_of_unity(q - 1, q) % q
            ),
        },
    )
