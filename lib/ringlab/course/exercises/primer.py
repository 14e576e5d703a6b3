"""Exercises of the primer on Sage."""

from random import Random

from ringlab.arithmetic import centre
from ringlab.course.checker import Exercise


def centred(random: Random) -> Exercise:
    q = random.choice([3329, 4591, 7681, 12289])
    a = random.randrange(2, 100)
    k = random.randrange(500, 1000)
    residue = pow(a, k, q)
    return Exercise(
        f"Find the centred representative of ${a}^{{{k}}}$ modulo ${q}$.",
        given={"a": a, "k": k, "q": q},
        solution=centre(residue, q),
        mistakes={"That has the right residue, but is not between −q/2 and q/2.": residue},
    )


def valuation(random: Random) -> Exercise:
    k = random.randrange(9, 30)
    n = (2 * random.randrange(500, 5000) + 1) << k
    return Exercise(
        f"What is the 2-adic valuation of ${n}$?",
        given={"n": n},
        solution=k,
        mistakes={
            "That is the power of 2. The valuation is its exponent.": 2**k,
            "That is the number of binary digits.": n.bit_length(),
        },
    )


def fold(random: Random) -> Exercise:
    def halves(a: list[int]) -> list[tuple[int, int]]:
        return list(zip(a[: len(a) // 2], a[len(a) // 2 :], strict=True))

    return Exercise(
        "Write `difference_of_halves(a)`. It takes a list of even length, and subtracts its "
        "second half from its first, entry by entry. So `[5, 7, 1, 2]` gives `[4, 5]`.",
        solution=lambda a: [low - high for low, high in halves(a)],
        cases=[([5, 7, 1, 2],), ([3, 8],), ([random.randrange(100) for _ in range(8)],)],
        mistakes={
            "That subtracts the first half from the second.": (
                lambda a: [high - low for low, high in halves(a)]
            ),
            "That pairs neighbours. Pair entry i with entry i + len(a)/2.": (
                lambda a: [x - y for x, y in zip(a[::2], a[1::2], strict=True)]
            ),
        },
    )
