"""Exercises of the chapter on Good–Rader."""

from random import Random

from ringlab.course.checker import Exercise
from ringlab.course.numbers import random_generator


def line(random: Random) -> Exercise:
    p = random.choice([5, 7, 11, 13])
    g = random_generator(random, p)
    j = random.randrange(3)
    k = random.randrange(2)
    blocks = [e for e in range(6 * p) if (e % 3, e % 2) == (j, k)]
    in_row = {e % p: e for e in blocks}
    rows = [pow(g, -i, p) for i in range(p - 1)]
    return Exercise(
        f"A table has axes of the lengths ${p}$, $3$ and $2$. Rader's algorithm, with $g = {g}$, "
        f"transforms the line of the cells $(i, {j}, {k})$ first. List the numbers $e$ of the "
        f"blocks $A_e$ that enter its convolution, in their order.",
        given={"p": p, "g": g, "j": j, "k": k},
        solution=[in_row[row] for row in rows],
        mistakes={
            "Those are the indices along the axis. Which block lies in each of these cells?": rows,
            "That follows the powers of g, as the outputs do. The inputs follow those of 1/g.": [
                in_row[pow(g, i, p)] for i in range(p - 1)
            ],
            "That is the natural order of the line. Rader's algorithm reorders it.": [
                in_row[row] for row in range(1, p)
            ],
        },
    )


def count(random: Random) -> Exercise:
    p, butterfly = random.choice([(7, 18), (11, 50), (13, 54), (17, 96)])
    cells = p * random.choice([6, 10, 18])
    m = random.choice([8, 12, 16, 20])
    once = cells // p * m * butterfly
    return Exercise(
        f"A table has $N = {cells}$ blocks of $m = {m}$ coefficients, and an axis of length "
        f"${p}$. One Rader butterfly on numbers takes ${butterfly}$ multiplications. How many does "
        f"this axis take in one whole product, if no use is made of zeros?",
        given={"p": p, "N": cells, "m": m, "butterfly": butterfly},
        solution=3 * once,
        mistakes={
            "That is one transform. A product has two forward transforms and one inverse.": once,
            "That counts a block as one number. Each of its positions has a butterfly.": (
                3 * once // m
            ),
            "That has a line for each cell, but a line takes p cells.": 3 * once * p,
        },
    )
