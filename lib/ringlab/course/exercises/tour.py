"""Exercises of the tour."""

from random import Random

from ringlab.course.checker import Exercise


def remainder(random: Random) -> Exercise:
    a = [random.randrange(1, 17) for _ in range(6)]
    pairs = list(zip(a[:3], a[3:], strict=True))
    return Exercise(
        f"A polynomial modulo $17$ has the coefficients `{a}`, lowest degree first. What are the "
        f"three coefficients of its remainder modulo $x^3 + 1$?",
        given={"a": a},
        solution=[low - high for low, high in pairs],
        modulus=17,
        mistakes={
            "That is the remainder modulo x³ − 1. Here x³ = −1.": [u + v for u, v in pairs],
            "The signs are reversed: subtract the high half from the low one.": (
                [high - low for low, high in pairs]
            ),
            "That drops the high half, which is the remainder modulo x³.": a[:3],
        },
    )


def products(random: Random) -> Exercise:
    n = random.choice([256, 512, 1024])
    layers = random.randrange(3, 8)
    degree = n >> layers
    return Exercise(
        f"A polynomial modulus of degree ${n}$ is split in halves, ${layers}$ layers deep. The "
        f"schoolbook method does the rest. How many products of coefficients does it take?",
        given={"n": n, "layers": layers},
        solution=n * degree,
        mistakes={
            "That is the cost for one factor. Every factor has a product of its own.": degree**2,
            "Each layer doubles the number of factors.": 2 * layers * degree**2,
            "That is the cost with no split at all.": n * n,
        },
    )


def wrap_around(random: Random) -> Exercise:
    c = random.randrange(100, 1024)
    d = random.randrange(100, 1024)
    return Exercise(
        f"Multiply ${c} + {d}x^{{676}}$ by $x - 1$ in the ring of `ntruhps2048677`. Give the "
        f"coefficients of $1$ and of $x$, as a list. Predict them, then ask `kernel`.",
        given={"c": c, "d": d},
        solution=[d - c, c],
        modulus=2048,
        mistakes={
            "That is the product by x alone. Subtract the first operand from it.": [d, c],
            "The top term does not vanish. It wraps around, as x⁶⁷⁷ = 1.": [-c, c],
            "That takes x⁶⁷⁷ for −1, but x⁶⁷⁷ − 1 = 0 gives x⁶⁷⁷ = +1.": [-d - c, c],
        },
    )
