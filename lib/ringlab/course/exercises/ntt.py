"""Exercises of the chapter on the Chinese remainder theorem and the NTT."""

from random import Random

from ringlab.arithmetic.modular import order, root_of_unity
from ringlab.course.checker import Exercise
from ringlab.course.numbers import random_prime

type _Poly = list[int]


def _mix(u: _Poly, v: _Poly, s: int, t: int) -> _Poly:
    """The linear combination s·u + t·v."""
    return [s * left + t * right for left, right in zip(u, v, strict=True)]


def by_hand(random: Random) -> Exercise:
    q = random.choice([17, 41, 73])
    psi = pow(root_of_unity(8, q), random.choice([1, 3, 5, 7]), q)
    a = random.sample(range(1, 10), 4)

    def values(*exponents: int) -> _Poly:
        return [sum(c * psi ** (e * j) for j, c in enumerate(a)) % q for e in exponents]

    return Exercise(
        f"Modulo ${q}$, $\\psi = {psi}$ has order 8. With pencil and paper, find the NTT of the "
        f"coefficients ${a}$ modulo $x^4 + 1$. Give the list that the two layers leave.",
        given={"q": q, "psi": psi, "a": a},
        solution=values(1, 5, 3, 7),
        modulus=q,
        mistakes={
            "The values are right, but siblings stand side by side: ψ, −ψ, ψ³, −ψ³.": (
                values(1, 3, 5, 7)
            ),
            "The second split is of x² − ψ⁶, so its twiddle factor is ψ³, and not ψ.": [
                *values(1, 5),
                *(a[0] - psi**2 * a[2] + s * psi * (a[1] - psi**2 * a[3]) for s in (1, -1)),
            ],
            "That is only the first layer. Split both remainders once more.": (
                _mix(a[:2], a[2:], 1, psi**2) + _mix(a[:2], a[2:], 1, -(psi**2))
            ),
        },
    )


def split(random: Random) -> Exercise:
    q = random_prime(random, 0, 60_000, step=16)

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
            "That adds first and multiplies afterwards, as the inverse does.": twiddle_last,
        },
    )


def join(random: Random) -> Exercise:
    q = random_prime(random, 0, 60_000, step=16)
    half = pow(2, -1, q)

    def joined(u: _Poly, v: _Poly, low: int, high: int) -> _Poly:
        return _mix(u, v, low, low) + _mix(u, v, high, -high)

    def drawn(m: int) -> tuple[_Poly, _Poly, int]:
        return random.sample(range(q), m), random.sample(range(q), m), random.randrange(2, q)

    return Exercise(
        f"Write `join(u, v, zeta)`, which undoes `split` modulo ${q}$. It takes the remainders "
        f"modulo $x^m - \\zeta$ and $x^m + \\zeta$, and returns the $2m$ coefficients.",
        given={"q": q},
        solution=lambda u, v, z: joined(u, v, half, half * pow(z, -1, q)),
        cases=[([6], [-4], 5), drawn(2), drawn(8)],
        modulus=q,
        mistakes={
            "Every coefficient is twice too large: u + v is twice the low half.": (
                lambda u, v, z: joined(u, v, 1, pow(z, -1, q))
            ),
            "The high half is multiplied by ζ, and should be divided by it.": (
                lambda u, v, z: joined(u, v, half, half * z)
            ),
            "The high half has the wrong sign: it comes from u − v.": (
                lambda u, v, z: joined(u, v, half, -half * pow(z, -1, q))
            ),
        },
    )


def root(random: Random) -> Exercise:
    n = random.choice([64, 128, 256])
    q = random_prime(random, 0, 60_000, step=4 * n)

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
        candidates=lambda: range(q),
        mistakes={
            "That root suits xⁿ − 1. For xⁿ + 1 you need ψⁿ = −1.": psi * psi % q,
            "That generates the whole group. Raise it to the power (q − 1)/2n.": (
                root_of_unity(q - 1, q) % q
            ),
        },
    )
