"""Exercises of the chapters on Rader's algorithm."""

from random import Random

from ringlab.arithmetic.modular import root_of_unity
from ringlab.course.checker import Exercise
from ringlab.course.numbers import random_generator, random_prime

type _Poly = list[int]


def _powers(g: int, p: int) -> list[int]:
    return [pow(g, i, p) for i in range(p - 1)]


def input_order(random: Random) -> Exercise:
    p = random.choice([11, 13, 19, 23])
    g = random_generator(random, p)
    wanted = _powers(pow(g, -1, p), p)
    return Exercise(
        f"Take $p = {p}$ and the generator $g = {g}$. List the indices $s$ of the inputs $a_s$, in "
        f"the order in which they enter the convolution of Algorithm 20.1.",
        given={"p": p, "g": g},
        solution=wanted,
        modulus=p,
        mistakes={
            "That is the order of the outputs. On the inputs it gives a correlation.": (
                _powers(g, p)
            ),
            "That starts at i = 1. The algorithm starts at i = 0, with the index 1.": (
                [*wanted[1:], 1]
            ),
            "Input 0 takes no part in the convolution.": [0, *wanted],
        },
    )


def finish(random: Random) -> Exercise:
    p = random.choice([7, 11, 13])
    g = random_generator(random, p)
    q = random_prime(random, step=p)
    cycle, omega = _powers(g, p), root_of_unity(p, q)

    def case(a: _Poly) -> tuple[_Poly, _Poly]:
        return a, [sum(a[s] * pow(omega, s * t, q) for s in range(1, p)) % q for t in cycle]

    def placed(first: int, offset: int, c: _Poly, places: list[int]) -> _Poly:
        return [first, *(offset + c[places.index(t)] for t in range(1, p))]

    return Exercise(
        f"Take $p = {p}$, $g = {g}$ and $q = {q}$. Write `finish(a, c)`. It takes the $p$ inputs, "
        f"and the $p - 1$ results of the convolution in Algorithm 20.1. It returns the $p$ "
        f"values $a(\\omega^t)$ in natural order, with no multiplication modulo $q$.",
        given={"p": p, "g": g, "q": q},
        solution=lambda a, c: placed(sum(a), a[0], c, cycle),
        cases=[case([1] + [0] * (p - 1)), case(random.sample(range(q), p))],
        modulus=q,
        mistakes={
            "The constant term a₀ never reaches the outputs after the first.": (
                lambda a, c: placed(sum(a), 0, c, cycle)
            ),
            "The results are still in the convolution's order. Result j belongs at t = gʲ.": (
                lambda a, c: placed(sum(a), a[0], c, list(range(1, p)))
            ),
            "Output 0 is a(1), the sum of all the inputs.": (
                lambda a, c: placed(a[0], a[0], c, cycle)
            ),
            "That uses the order of the inputs. The outputs follow the positive powers of g.": (
                lambda a, c: placed(sum(a), a[0], c, _powers(pow(g, -1, p), p))
            ),
        },
    )


def count(random: Random) -> Exercise:
    p = random.choice([41, 73, 89, 97, 113, 137, 193])
    splits = random.choice([2, 3])
    negacyclic = sum(((p - 1) >> k) ** 2 for k in range(1, splits + 1))
    last = (p - 1) >> splits
    return Exercise(
        f"A Rader butterfly has radix ${p}$, and there is no square root of $-1$ modulo $q$. You "
        f"halve the cyclic factor of its convolution {splits} times, and finish by the schoolbook "
        f"method. With constants prepared in advance, how many multiplications does it take?",
        given={"p": p, "splits": splits},
        solution=negacyclic + last**2,
        mistakes={
            "That splits the negacyclic factors too, which needs a square root of −1.": (
                2**splits * last**2
            ),
            "The last cyclic factor needs a product as well.": negacyclic,
            "The halvings of the inverse cost nothing: they are in the constants.": (
                negacyclic + last**2 + sum((p - 1) >> k for k in range(splits))
            ),
        },
    )


def truncated(random: Random) -> Exercise:
    p = random.choice([5, 7, 11, 13, 17])
    q = random_prime(random, step=p)
    t = random.randrange(1, p)
    omega = root_of_unity(p, q) % q
    u, v = random.sample(range(1, q), 2)
    return Exercise(
        f"Modulo ${q}$, $\\omega = {omega}$ has order ${p}$. The truncated transforms of $a$ and "
        f"$b$ hold ${u}$ and ${v}$ at $t = {t}$. What does that of $ab$ hold there?",
        given={"q": q, "omega": omega, "t": t, "u": u, "v": v},
        solution=u * v * pow(omega, -t, q),
        modulus=q,
        mistakes={
            "That would be right for a ring map. This product carries the multiplier ωᵗ twice.": (
                u * v
            ),
            "That is the plain value of ab. Its truncated transform keeps one factor ωᵗ.": (
                u * v * pow(omega, -2 * t, q)
            ),
            "That has the multiplier ωᵗ three times. Divide by it.": u * v * pow(omega, t, q),
        },
    )
