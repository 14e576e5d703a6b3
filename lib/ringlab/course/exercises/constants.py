"""Exercises of the chapter on products by constants, ranges and merged layers."""

from random import Random

from ringlab.arithmetic import centre
from ringlab.arithmetic.reductions import BarrettProduct
from ringlab.course.checker import Exercise
from ringlab.course.numbers import random_prime

_R = 2**16


def stored_twiddle(random: Random) -> Exercise:
    q = random_prime(random, 2100, 8000)
    zeta = random.randrange(2, q)
    return Exercise(
        f"A kernel multiplies by $\\zeta = {zeta}$ modulo ${q}$, and then applies Montgomery's "
        f"reduction with $R = 2^{{16}}$. Which centred constant must its table hold?",
        given={"q": q, "zeta": zeta},
        solution=centre(zeta * _R, q),
        mistakes={
            "The residue is right, but it is not centred.": zeta * _R % q,
            "That is ζ/R. The reduction divides by R, so the table must multiply by it.": (
                centre(zeta * pow(_R, -1, q), q)
            ),
            "With ζ itself, every product would come out divided by R.": centre(zeta, q),
        },
    )


def barrett_product(random: Random) -> Exercise:
    q = random_prime(random, 2100, 8000)
    c = random.randrange(100, q // 2)
    right = BarrettProduct(q, c, shift=16)
    return Exercise(
        f"Write `my_product(a)`: Barrett multiplication of a signed 16-bit word by the constant "
        f"${c}$ modulo ${q}$, with the shift $16$. Do not divide anything that depends on $a$.",
        given={"q": q, "c": c},
        solution=right,
        cases=[(a,) for a in (0, 1, -1, *range(-(2**15), 2**15, 1285))],
        mistakes={
            "The estimate is rounded down. Add 2^15 before the shift.": (
                lambda a: a * c - q * (a * right.companion >> 16)
            ),
            "That is the estimate t of the quotient. The result is a·c − t·q.": right.quotient,
            "That is exactly centred, so it took a division. Estimate the quotient instead.": (
                lambda a: centre(a * c, q)
            ),
        },
    )


def safe_layers(random: Random) -> Exercise:
    q = random_prime(random, 2**20, 2**25, step=2**13)

    def layers(bound: int, limit: int) -> int:
        return (limit // bound).bit_length() - 1

    return Exercise(
        f"Signed 32-bit words hold centred residues modulo ${q}$. How many layers of "
        f"$(u, v) \\mapsto (u + v, u - v)$ are safe for every input, with no reduction?",
        given={"q": q},
        solution=layers(q // 2, 2**31 - 1),
        mistakes={
            "The bound of a centred residue is (q − 1)/2, not q.": layers(q, 2**31 - 1),
            "That layer is the first to overflow: a signed word ends at 2³¹ − 1.": (
                layers(q // 2, 2**32 - 1)
            ),
            "Here the bound doubles in each layer; it does not grow by a fixed amount.": (
                (2**31 - 1) // (q // 2) - 1
            ),
        },
    )


def group(random: Random) -> Exercise:
    n = random.choice([256, 512, 1024])
    first = random.randrange(2, 5)
    position = random.randrange(n)
    distance = n >> (first + 2)

    def members(apart: int) -> list[int]:
        lowest = position - position % (8 * apart) + position % apart
        return [lowest + i * apart for i in range(8)]

    return Exercise(
        f"An NTT of length ${n}$ merges its layers ${first}$, ${first + 1}$ and ${first + 2}$. "
        f"Layers count from 1, and positions from 0. List the positions in the group of position "
        f"${position}$, in rising order.",
        given={"n": n, "first": first, "position": position},
        solution=members(distance),
        mistakes={
            "Those layers come one too early. Layer l pairs positions that are n/2ˡ apart.": (
                members(2 * distance)
            ),
            "Neighbours meet only in the last layer of a transform.": members(1),
        },
    )
