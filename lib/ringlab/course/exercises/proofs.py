"""Exercises of the chapter on proving machine code."""

from fractions import Fraction
from itertools import count
from math import floor
from random import Random

from ringlab.arithmetic import wrap
from ringlab.course.checker import Exercise
from ringlab.course.numbers import random_prime

_R = 2**16


def greatest_value(random: Random) -> Exercise:
    q = random_prime(random, 2100, 8000)
    shift = random.randrange(18, 22)
    largest = random.randrange(20_000, 32_000)
    v = round(2**shift / q)
    power = 2**shift
    slope = abs(1 - Fraction(q * v, power))
    return Exercise(
        f"An input $a$ lies in $-{largest}..{largest}$, and $h = \\lfloor {v}a / 2^{{{shift}}} "
        f"\\rfloor$, with no rounding. Substitute the definition of $h$ in the form $a - {q}h$. "
        f"Which integer upper bound does Lemma 36.1 then give?",
        given={"q": q, "v": v, "shift": shift, "largest": largest},
        solution=floor(slope * largest + Fraction(q * (power - 1), power)),
        mistakes={
            "That treats a and h as independent. Substitute first, so that they cancel.": (
                largest - q * (-v * largest >> shift)
            ),
            "That is the bound for a rounded quotient. Here nothing is added before the shift.": (
                floor(slope * largest + Fraction(q, 2))
            ),
            "That leaves out the remainder, which has the coefficient q/2^k.": (
                floor(slope * largest)
            ),
        },
    )


def montgomery_form(random: Random) -> Exercise:
    q = random_prime(random, 2100, 8000)
    inverse = wrap(pow(q, -1, _R), 16)
    m = (1 - q * inverse) // _R
    return Exercise(
        f"Montgomery's reduction modulo ${q}$ computes $k = {inverse}a - 2^{{16}}h$, and then "
        f"$r = \\lfloor (a - {q}k) / 2^{{16}} \\rfloor$. Write $r$ as a form $ma + uh$, and give "
        f"the list `[m, u]`.",
        given={"q": q, "inverse": inverse},
        solution=[m, q],
        mistakes={
            "That is the form before the shift. Divide both coefficients by 2^16.": (
                [m * _R, q * _R]
            ),
            "Look at the sign of u: h is subtracted in k, and k is subtracted in turn.": [m, -q],
            "That is the form of k.": [inverse, -_R],
        },
    )


def points(random: Random) -> Exercise:
    q = random_prime(random, 100, 1000)
    degree = random.randrange(2, 7)

    def fewest(chance: Fraction) -> int:
        return next(t for t in count(1) if chance**t < Fraction(1, 2**128))

    return Exercise(
        f"The difference between a kernel's result and its specification has degree at most "
        f"${degree}$, modulo the prime ${q}$. What is the least number of random points for "
        f"which Theorem 36.4 puts the chance of a wrong proof below $2^{{-128}}$?",
        given={"q": q, "degree": degree},
        solution=fewest(Fraction(degree, q)),
        mistakes={
            "That is enough for degree 1. One point misses with a chance of up to d/q.": (
                fewest(Fraction(1, q))
            ),
            "That counts one bit for each point, and a point gives log₂(q/d) bits.": 128,
        },
    )
