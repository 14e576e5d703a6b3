"""Exercises of the chapter on key exchange."""

from random import Random

from ringlab.arithmetic import centre
from ringlab.course.checker import Exercise


def rounding(random: Random) -> Exercise:
    def nearest(values: list[int], q: int) -> list[int]:
        return [(centre(v, q) + 1) // 3 * 3 for v in values]

    return Exercise(
        "Write `rounded(values, q)`, which centres each number modulo $q$ and then takes the "
        "nearest multiple of 3.",
        solution=nearest,
        cases=[
            ([0, 1, 2, 4, 5], 67),
            ([-1, -2, 40, 66], 67),
            ([random.randrange(4591) for _ in range(8)], 4591),
        ],
        mistakes={
            "Centre first: q is no multiple of 3, so the residue matters.": (
                lambda values, q: [(v % q + 1) // 3 * 3 for v in values]
            ),
            "That rounds down, and m would be 0, −1 or −2.": (
                lambda values, q: [centre(v, q) // 3 * 3 for v in values]
            ),
        },
    )


def weight(random: Random) -> Exercise:
    q = random.choice([4591, 4621, 5167, 6343, 7177, 7879])
    return Exercise(
        f"What is the largest weight $w$ for which Theorem 35.2 holds with $q = {q}$?",
        given={"q": q},
        solution=(q - 1) // 16,
        mistakes={
            "The coefficients are centred, so 8w must stay under q/2.": (q - 1) // 8,
            "The term 3fm counts three times as much as gr.": (q - 1) // 4,
        },
    )


def saving(random: Random) -> Exercise:
    products = random.randint(2, 3)
    each = 1000 * random.randint(130, 170)
    total = 1000 * random.randint(600, 900)
    cut = random.choice([10, 20, 30, 40])
    return Exercise(
        f"An operation takes {total:,} cycles, with {products} products of {each:,} each. A new "
        f"multiplier takes {cut}% fewer cycles. How many does the operation take with it?",
        given={"total": total, "products": products, "each": each, "cut": cut},
        solution=total - products * each * cut // 100,
        mistakes={
            "Only the products become faster.": total * (100 - cut) // 100,
            "That saves in one product only.": total - each * cut // 100,
            "That is the saving. The question asks what is left.": products * each * cut // 100,
        },
    )
