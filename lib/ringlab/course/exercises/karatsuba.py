"""Exercises of the chapter on Karatsuba's trick."""

from collections.abc import Sequence
from random import Random

from ringlab.course.checker import Exercise

type _Poly = list[int]


def join(random: Random) -> Exercise:
    def placed(parts: Sequence[_Poly], step: int) -> _Poly:
        c = [0] * (2 * step + len(parts[0]))
        for d, part in enumerate(parts):
            for i, value in enumerate(part):
                c[d * step + i] += value
        return c

    def middle(low: _Poly, both: _Poly, high: _Poly) -> _Poly:
        return [m - s - t for s, m, t in zip(low, both, high, strict=True)]

    def solution(low: _Poly, both: _Poly, high: _Poly) -> _Poly:
        return placed([low, middle(low, both, high), high], (len(low) + 1) // 2)

    def drawn(h: int) -> list[_Poly]:
        return [random.sample(range(1, 100), 2 * h - 1) for _ in range(3)]

    return Exercise(
        "Write `join(low, both, high)`, the last step of one Karatsuba layer. It takes $a_0b_0$, "
        "$(a_0 + a_1)(b_0 + b_1)$ and $a_1b_1$, each a list of $2h - 1$ integers. It returns the "
        "$4h - 1$ coefficients of $ab$.",
        solution=solution,
        cases=[drawn(1), drawn(2), drawn(5)],
        mistakes={
            "The middle part is the product of the sums, less the other two products.": (
                lambda low, both, high: placed([low, both, high], (len(low) + 1) // 2)
            ),
            "That puts the parts end to end. They start h apart, overlap, and must be added.": (
                lambda low, both, high: low + middle(low, both, high) + high
            ),
            "The low and the high part have changed places.": (
                lambda low, both, high: solution(high, both, low)
            ),
        },
    )


def multiplications(random: Random) -> Exercise:
    n = random.choice([509, 653, 677, 701, 761, 821, 857])
    layers = random.choice([2, 3, 4])
    pieces = 3 << layers
    count = 6 * 3**layers
    length = -(-n // pieces)
    return Exercise(
        f"Operands with ${n}$ coefficients are padded as little as possible for one layer of 3-way "
        f"Karatsuba and then ${layers}$ layers of the 2-way form. How many multiplications do "
        "the base products take in all?",
        given={"n": n, "layers": layers},
        solution=count * length**2,
        mistakes={
            "That rounds the length down, and drops coefficients. Padding rounds it up.": (
                count * (length - 1) ** 2
            ),
            "That is the number of base products. Each takes its length squared.": count,
            "3-way Karatsuba makes six products, not nine.": 9 * 3**layers * length**2,
            "That counts the pieces of an operand. There are more products than pieces.": (
                pieces * length**2
            ),
        },
    )


def middle_row(random: Random) -> Exercise:
    q = random.choice([17, 19, 23, 29, 31])
    t = random.randrange(2, 9)
    inverse = pow(t, -1, q)
    return Exercise(
        f"A bilinear algorithm modulo ${q}$ has the three products $a_0b_0$, "
        f"$(a_0 + {t}a_1)(b_0 + {t}b_1)$ and $a_1b_1$. Give the middle row of its matrix $W$, "
        "which makes $a_0b_1 + a_1b_0$ from them.",
        given={"q": q, "t": t},
        solution=[-inverse, inverse, -t],
        modulus=q,
        mistakes={
            "That is Karatsuba's own row. Multiply the second product out first.": [-1, 1, -1],
            f"That gives {t} times the middle part, so a division is missing.": [-1, 1, -t * t],
            f"The second product holds a₁b₁ with the coefficient {t}², not {t}.": (
                [-inverse, inverse, -1]
            ),
        },
    )
