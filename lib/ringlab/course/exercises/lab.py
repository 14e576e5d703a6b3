"""The cases of the find-the-bug lab. Each gives its faulty multiplier as `multiply`."""

from collections.abc import Callable
from itertools import count
from math import isqrt
from random import Random
from typing import Any

import numpy as np

from ringlab.arithmetic.modular import Ints, centre, is_prime
from ringlab.course import faulty
from ringlab.course.checker import Exercise
from ringlab.course.faulty import Suspect
from ringlab.course.numbers import random_prime
from ringlab.errors import InputError
from ringlab.rings.operands import operand_rows
from ringlab.rings.ring import Ring
from ringlab.transforms.bilinear_algorithms import toom

type _Poly = list[int]

_PAIR = "Answer with a pair `(a, b)` of lists. Missing high coefficients are zero."


def _ntru_prime(random: Random) -> Ring:
    return Ring(random_prime(random, 4000, 8000), f"x^{random_prime(random, 600, 900)}-x-1")


def _judge_of_operands(suspect: Suspect, miss: Callable[[Ints, Ints, Ints], str | None]) -> Any:
    """A judge that accepts a pair of operands on which the suspect shows its fault.

    `miss(a, b, result)` says why a pair does not show it, or returns None if it does.
    """

    def judge(pair: list[_Poly]) -> str | None:
        try:
            [a], [b] = operand_rows(suspect.ring, suspect.small, *pair)
        except InputError as refusal:
            return str(refusal).rstrip(".")
        return miss(a, b, suspect(a, b))

    return judge


def _still_right(ring: Ring, a: Ints, b: Ints, c: Ints) -> str | None:
    return None if (c != ring.multiply(a, b)).any() else "the product of these two is right"


def scale(random: Random) -> Exercise:
    q = random_prime(random, 1000, 8000, step=16)
    right = faulty.right_scale(q)
    stray = pow(2**16, random.choice([1, -1, -2]), q)
    found = centre(right * stray, q)
    return Exercise(
        f"This compiled NTT for $\\mathbb{{Z}}_{{{q}}}[x]/(x^{{16}} + 1)$ passed a key exchange "
        "against itself, and fails against every other implementation. One pass multiplies by "
        f"the constant ${found}$. Repair it: what should the constant be?",
        given={"q": q, "constant": found, "multiply": faulty.scaled_ntt(q, found)},
        solution=right,
        modulus=q,
        mistakes={
            "That applies the stray scale a second time. Divide by it.": found * stray,
            "That is the stray scale itself. The constant has to cancel it.": stray,
            "That cancels the three layers, but each Montgomery reduction divides by 2¹⁶ too.": (
                pow(8, -1, q)
            ),
        },
    )


def entering(random: Random) -> Exercise:
    ring = _ntru_prime(random)
    half = ring.q // 2
    prime = next(filter(is_prime, count(2 * half * (2 * ring.n - 1) + 1)))
    suspect = Suspect(ring, faulty.lifted, (ring.q, prime), small=True)

    def miss(a: Ints, b: Ints, c: Ints) -> str | None:
        if max(np.count_nonzero(a), np.count_nonzero(b)) > 1:
            return "each operand may have only one non-zero coefficient"
        return _still_right(ring, a, b, c)

    return Exercise(
        f"This multiplier for ${ring._latex_()}$ lifts to the prime ${prime}$, which is large "
        "enough for every ternary $b$. Yet no real ciphertext decrypts. Show the fault with "
        f"operands that have one non-zero coefficient each. {_PAIR}",
        given={"q": ring.q, "n": ring.n, "multiply": suspect},
        solution=[[half], [-1]],
        judge=_judge_of_operands(suspect, miss),
        mistakes={
            "A negative a is lifted correctly. Try a negative b.": ([[-1], [1]]),
            "The sign is the right idea, but q − 1 still fits in the prime. Make a larger.": (
                [[1], [-1]]
            ),
        },
    )


def weight(random: Random) -> Exercise:
    ring = _ntru_prime(random)
    w = 2 * random.randrange(120, 170)
    half = ring.q // 2
    prime = next(filter(is_prime, count(4 * w * half - 1, -1)))
    suspect = Suspect(ring, faulty.lifted_sparse, (ring.q, prime), small=True)
    full = [half] * ring.n

    def miss(a: Ints, b: Ints, c: Ints) -> str | None:
        if np.count_nonzero(b) > w:
            return f"b has {np.count_nonzero(b)} non-zero coefficients"
        return _still_right(ring, a, b, c)

    return Exercise(
        f"In this multiplier for ${ring._latex_()}$, $b$ is ternary with at most ${w}$ non-zero "
        f"coefficients. It lifts to the prime ${prime}$, and no test has ever failed. Find "
        f"operands that it must accept, and gets wrong. {_PAIR}",
        given={"q": ring.q, "n": ring.n, "weight": w, "prime": prime, "multiply": suspect},
        solution=[full, [0] + [1] * w],
        judge=_judge_of_operands(suspect, miss),
        mistakes={
            "It was never promised to work for so dense a b.": [full, [1] * ring.n],
            "Very close. The fold lets every bⱼ count twice, except b₀.": [full, [1] * w],
        },
    )


def overflow(random: Random) -> Exercise:
    n = 256
    least = 2 * isqrt(2**31 // n) + 3
    q = random_prime(random, least, least + 20)
    k = random.randrange(10, n - 10)
    ring = Ring(q, f"x^{n}+1")
    full = [q // 2] * n
    suspect = Suspect(ring, faulty.lazy_schoolbook, (q,))

    def miss(a: Ints, b: Ints, c: Ints) -> str | None:
        exact = int(faulty.negacyclic_matrix(a)[k] @ b)
        right = f"coefficient {k} is right, and its sum {exact:,} fits in 32 bits"
        return None if (c[k] - exact) % q else right

    def flipped_from(start: int) -> list[_Poly]:
        return [full, full[:start] + [-(q // 2)] * (n - start)]

    return Exercise(
        f"This schoolbook multiplier worked for ML-KEM, and now serves ${ring._latex_()}$. Find "
        f"operands for which coefficient ${k}$ of its product is wrong. {_PAIR}",
        given={"q": q, "n": n, "k": k, "multiply": suspect},
        solution=flipped_from(k + 1),
        judge=_judge_of_operands(suspect, miss),
        mistakes={
            "Equal signs add up in the last coefficient only. In the others, the fold negates "
            "some of the terms.": [full, full],
            "One sign is off. The term a₀·bₖ does not wrap around.": flipped_from(k),
        },
    )


def lost_bit(random: Random) -> Exercise:
    n = random_prime(random, 20, 100)
    point = random.choice([8, -8, 16, -16])
    left = 16 - toom(4, [0, 1, -1, 2, -2, point, "inf"]).bits_lost
    return Exercise(
        f"This compiled Toom-4 for $\\mathbb{{Z}}_{{8192}}[x]/(x^{{{n}}} - 1)$ passes its tests on "
        "the extreme operands, and fails at once in use. Find the least positive constant $a$ for "
        "which it gets $a \\cdot 1$ wrong.",
        given={"n": n, "multiply": faulty.toom_4(n, point)},
        solution=2**left,
        mistakes={
            "That one fails, but more than the top bit is lost.": 2**12,
            "That is the last constant that still works.": 2**left - 1,
            "That many bits are right. Which number first needs one more?": left,
        },
    )


def zero(random: Random) -> Exercise:
    q = random_prime(random, 2000, 4096)
    suspect = Suspect(Ring(q, "x^8+1"), faulty.base_product, (q, -(-(2**26) // q)))
    terms = [q // 2, q // 2, 1]

    def miss(a: Ints, b: Ints, c: Ints) -> str | None:
        return f"the result {c.tolist()} is in range" if 0 <= c.min() <= c.max() < q else None

    return Exercise(
        f"This base product for $\\mathbb{{Z}}_{{{q}}}[x]/(x^8 + 1)$ promises coefficients in "
        f"$0..{q - 1}$, which are then packed into bytes and hashed. It always agrees with Sage. "
        f"Yet now and then the hash is wrong. Find operands that break the promise. {_PAIR}",
        given={"q": q, "multiply": suspect},
        solution=[terms, [-1, -1, -1]],
        judge=_judge_of_operands(suspect, miss),
        mistakes={
            "A sum of 0 is reduced to 0. Which other sums are 0 modulo q?": [[0], [0]],
            "A sum of +q is reduced to 0, as the constant is rounded up. Try the other sign.": (
                [terms, [1, 1, 1]]
            ),
        },
    )


def arrays(random: Random) -> Exercise:
    q = random_prime(random, 4500, 8000)
    half = q // 2

    def summed_in(kind: type) -> Callable[[_Poly, _Poly], Any]:
        return lambda a, b: np.convolve(np.array(a, kind), np.array(b, kind)) % q

    drawn = [random.sample(range(-half, half), 5) for _ in "ab"]
    return Exercise(
        f"A kernel modulo ${q}$ fails its new test, but this time the test is at fault. Repair "
        "`reference(a, b)`. It gets arrays of centred 16-bit coefficients, up to 761 in each, and "
        f"must return their plain product modulo ${q}$.",
        given={"q": q},
        solution=summed_in(np.int64),
        cases=[([half], [half]), drawn, ([half] * 761, [half] * 761)],
        modulus=q,
        mistakes={
            "The products still wrap at 16 bits. Widen the operands, not the result.": (
                summed_in(np.int16)
            ),
            "32 bits hold one product, but not the sum of 761.": summed_in(np.int32),
        },
    )
