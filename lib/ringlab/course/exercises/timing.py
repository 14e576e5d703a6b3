"""Exercises on timing."""

from random import Random
from statistics import median

from ringlab.course.checker import Exercise


def paired(random: Random) -> Exercise:
    ours = [random.randrange(2, 10) for _ in range(5)]
    ratios = random.sample(range(8, 25), 5)
    theirs = [t * ratio for t, ratio in zip(ours, ratios, strict=True)]
    return Exercise(
        f"In five turns, a kernel took `{ours}` microseconds and its rival took `{theirs}`. What "
        "is the median of the five ratios, the rival's time over the kernel's?",
        given={"ours": ours, "theirs": theirs},
        solution=median(ratios),
        mistakes={
            "That is the middle turn. Sort the ratios first.": ratios[2],
            "That is the luckiest turn, which flatters the kernel.": max(ratios),
        },
    )


def batch(random: Random) -> Exercise:
    product = 10 * random.randrange(15, 60)
    call = 100 * random.randrange(20, 50)
    return Exercise(
        f"A product takes ${product}$ ns in C, and a call from Python adds ${call}$ ns, whatever "
        "its size. How many rows must a batch have at least, for the call to add no more than a "
        "tenth to the time in C?",
        given={"product": product, "call": call},
        solution=-(-10 * call // product),
        mistakes={
            "With that many rows the call still doubles the time.": -(-call // product),
            "That is rounded down, and adds just over a tenth.": 10 * call // product,
        },
    )


def conversion(random: Random) -> Exercise:
    ours = random.randrange(2, 6)
    sage = random.randrange(120, 200)
    to_array = random.randrange(400, 900)
    to_sage = random.randrange(150, 400)
    return Exercise(
        f"Sage multiplies in ${sage}$ µs and a kernel in ${ours}$ µs. Turning a Sage element into "
        f"an array, by way of its `list()`, takes ${to_array}$ µs, and converting back "
        f"${to_sage}$ µs. You have Sage elements $a$ and $b$, and want $a b^k$ as one, by $k$ "
        "products. From which $k$ on are such arrays faster than Sage alone?",
        given={"ours": ours, "sage": sage, "to_array": to_array, "to_sage": to_sage},
        solution=(2 * to_array + to_sage) // (sage - ours) + 1,
        mistakes={
            "Both operands must be converted.": (to_array + to_sage) // (sage - ours) + 1,
            "At that k, Sage is not yet behind.": (2 * to_array + to_sage) // (sage - ours),
        },
    )
