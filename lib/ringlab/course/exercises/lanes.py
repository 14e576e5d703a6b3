"""Exercises of the chapter on lanes."""

from random import Random

from ringlab.course.checker import Exercise


def high_half(random: Random) -> Exercise:
    def rounded(x: int, y: int) -> int:
        return (x * y + 2**14) >> 15

    pairs = [(random.randrange(-(2**15), 2**15), random.randrange(2**15)) for _ in range(8)]
    return Exercise(
        "Write `high(x, y)`: one lane of `sqrdmulh`, for any two signed 16-bit numbers.",
        solution=lambda x, y: min(rounded(x, y), 2**15 - 1),
        cases=[(2**14, 2**14), (3, 2**14), *pairs, (-(2**15), -(2**15))],
        mistakes={
            "That is sqdmulh, which rounds down.": lambda x, y: min(x * y >> 15, 2**15 - 1),
            "The d doubles the product, so the divisor is 2¹⁵.": lambda x, y: (x * y + 2**15) >> 16,
            "One pair gives 2¹⁵, which does not fit. The q saturates it.": rounded,
        },
    )


def partner(random: Random) -> Exercise:
    q = random.choice([3329, 4591, 4621, 5167])
    c = random.randrange(100, q // 2)
    return Exercise(
        f"Which constant goes into `sqrdmulh`, for Barrett multiplication by $c = {c}$ "
        f"modulo ${q}$?",
        given={"c": c, "q": q},
        solution=(2**16 * c + q) // (2 * q),
        mistakes={
            "The instruction doubles by itself: scale by 2¹⁵.": (2**17 * c + q) // (2 * q),
            "Round to the nearest integer, or the bound grows.": 2**15 * c // q,
            "That is c in Montgomery form. Barrett wants the quotient.": 2**15 * c % q,
        },
    )


def column(random: Random) -> Exercise:
    j = random.choice([1, 2, 3, 5, 6, 7])
    return Exercise(
        f"Column ${j}$ of the matrix for $a$ modulo $x^8 - \\zeta$ is "
        "`ext col.16b, z.16b, a.16b, #k`, where `z` holds $\\zeta a$. "
        "Find $k$, which counts bytes.",
        given={"j": j},
        solution=2 * (8 - j),
        mistakes={
            "That counts lanes, and each has two bytes.": 8 - j,
            "That skips j lanes of z. The column keeps its last j.": 2 * j,
        },
    )


def idle(random: Random) -> Exercise:
    width = random.choice([6, 9, 10, 15, 18, 27])
    lanes = random.choice([8, 16])
    registers = -(-width // lanes)
    return Exercise(
        f"A transform acts on 34 blocks of {width} coefficients. Each block is padded to whole "
        f"registers of {lanes} lanes. How many lanes are idle, in all the registers together?",
        given={"width": width, "lanes": lanes},
        solution=34 * (registers * lanes - width),
        mistakes={
            "That is for one block.": registers * lanes - width,
            "That counts the busy lanes of each block's last register.": 34 * (width % lanes),
        },
    )
