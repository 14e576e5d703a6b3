"""Exercises of the chapter on reductions."""

from random import Random

from ringlab.arithmetic import Barrett, Montgomery, centre, wrap
from ringlab.course.checker import Exercise
from ringlab.course.numbers import random_prime

_R = 2**16


def barrett(random: Random) -> Exercise:
    q = random_prime(random, 2100, 8000)
    right = Barrett(q)
    s = right.shift
    v = right.multiplier
    return Exercise(
        f"Write `my_barrett(a)`: Barrett's reduction of a signed 16-bit word modulo ${q}$, with "
        f"the shift ${s}$. Round both the multiplier and the estimate. Do not divide $a$.",
        given={"q": q, "shift": s},
        solution=right,
        cases=[(a,) for a in (0, 1, q - 1, q, -q, *range(-(2**15), 2**15, 4369))],
        mistakes={
            f"The estimate is rounded down. Add 2^{s - 1} before the shift.": (
                lambda a: a - q * (a * v >> s)
            ),
            "That is the estimate t of the quotient. The result is a − t·q.": right.quotient,
            "That is the residue in 0..q − 1. A rounded estimate leaves a nearly centred one.": (
                lambda a: a % q
            ),
        },
    )


def montgomery(random: Random) -> Exercise:
    q = random_prime(random, 2100, 8000)
    inverse = pow(q, -1, _R)
    edge = q * _R // 2
    return Exercise(
        f"Write `my_montgomery(a)`: Montgomery's signed reduction modulo ${q}$ with "
        f"$R = 2^{{16}}$. It returns $(a - kq)/R$, for the signed 16-bit word $k$ that makes the "
        f"division exact.",
        given={"q": q},
        solution=Montgomery(q),
        cases=[(a,) for a in (_R, 1, -1, *random.sample(range(-edge, edge), 20), -edge, edge)],
        mistakes={
            "Your k lies in 0..R − 1. The result is congruent, but k must be a signed word.": (
                lambda a: (a - a * inverse % _R * q) >> 16
            ),
            "The signs disagree, so the division is not exact. With 1/q, subtract k·q.": (
                lambda a: (a + wrap(a * inverse, 16) * q) >> 16
            ),
            "That is congruent to a. Montgomery's reduction gives a/R.": lambda a: centre(a, q),
        },
    )


def cancel(random: Random) -> Exercise:
    q = random_prime(random, 2100, 8000)
    count = random.randrange(2, 6)
    return Exercise(
        f"Modulo ${q}$, a result has passed through ${count}$ Montgomery reductions with "
        f"$R = 2^{{16}}$, one after another. You multiply it by a constant, and apply one more. "
        f"Which constant leaves no scale?",
        given={"q": q, "reductions": count},
        solution=pow(_R, count + 1, q),
        modulus=q,
        mistakes={
            "That leaves 1/R, since the last reduction divides by R too.": pow(_R, count, q),
            "Each reduction divides by R, so the constant has to multiply by R.": (
                pow(_R, -count - 1, q)
            ),
        },
    )
