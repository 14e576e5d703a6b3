"""Exercises of the primer on processors."""

from random import Random

from ringlab.course.checker import Exercise


def overflow(random: Random) -> Exercise:
    a = random.randrange(17000, 32000)
    b = random.randrange(17000, 32000)
    return Exercise(
        f"A processor adds ${a}$ and ${b}$ in a signed word of 16 bits. What does the word hold?",
        given={"a": a, "b": b},
        solution=a + b - 2**16,
        mistakes={
            "That is the true sum, or the unsigned reading of the word.": a + b,
            "The word wraps around. It does not stop at its largest value.": 2**15 - 1,
            "The word works modulo 2¹⁶, not 2¹⁵.": a + b - 2**15,
        },
    )


def halves(random: Random) -> Exercise:
    pairs = [(random.randrange(-(2**15), 2**15), random.randrange(2**15)) for _ in range(5)]
    return Exercise(
        "Write `both_halves(a, b)` for two signed 16-bit words. It returns the list `[high, low]` "
        "of the halves of their product, with the high half signed and the low half unsigned.",
        solution=lambda a, b: list(divmod(a * b, 2**16)),
        cases=[(3, 5), (1000, 1000), (-1000, 1000), *pairs],
        mistakes={
            "The high half comes first.": lambda a, b: [a * b % 2**16, a * b >> 16],
            "The high half is rounded down, and not towards zero.": (
                lambda a, b: [int(a * b / 2**16), a * b % 2**16]
            ),
        },
    )


def terms(random: Random) -> Exercise:
    q = random.choice([3329, 3457, 4591, 4621, 5167, 7681, 12289])
    return Exercise(
        f"Coefficients modulo ${q}$ are centred, so their absolute values are at most ${q // 2}$. "
        "How many products of two of them can always be added in a signed word of 32 bits, with "
        "no overflow?",
        given={"q": q},
        solution=(2**31 - 1) // (q // 2) ** 2,
        mistakes={
            "A signed word ends at 2³¹ − 1.": (2**32 - 1) // (q // 2) ** 2,
            "That is for residues up to q − 1, which are not centred.": (2**31 - 1) // (q - 1) ** 2,
        },
    )
