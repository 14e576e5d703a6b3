"""Exercises of the primer on finite fields."""

from random import Random

from ringlab.course.checker import Exercise


def _order(a: int, modulus: int) -> int:
    """The multiplicative order of a. Unlike the library's, it takes a modulus that is no prime."""
    return next(k for k in range(1, modulus) if pow(a, k, modulus) == 1)


def root(random: Random) -> Exercise:
    q, n = random.choice([(61, 12), (89, 8), (97, 16), (103, 6), (109, 18), (113, 14), (101, 20)])
    omega = next(a for a in range(2, q) if _order(a, q) == n)

    def judge(answer: int) -> str | None:
        if answer % q == 0:
            return "0 has no order"
        order = _order(answer, q)
        return None if order == n else f"{answer} has order {order}"

    return Exercise(
        f"Find a primitive root of unity of order ${n}$ modulo ${q}$.",
        given={"q": q, "n": n},
        solution=omega,
        modulus=q,
        judge=judge,
        candidates=lambda: range(q),
        mistakes={
            "Its n-th power is 1, but so is an earlier one.": omega**2,
            "That is a generator. Raise it to the power (q − 1)/n.": next(
                g for g in range(2, q) if _order(g, q) == q - 1
            ),
        },
    )


def square(random: Random) -> Exercise:
    return Exercise(
        "Write `euler(t, q)` for an odd prime $q$ and an integer $t$ that is no multiple of $q$. "
        "It returns 1 if $t$ is a square modulo $q$, and $-1$ if it is not.",
        solution=lambda t, q: 1 if pow(t, q // 2, q) == 1 else -1,
        cases=[(4, 11), (2, 11), (3, 11), *((random.randrange(1, 4591), 4591) for _ in range(5))],
        mistakes={
            "The residue q − 1 stands for −1: centre it.": lambda t, q: pow(t, q // 2, q),
            "The power q − 1 is always 1. Halve the exponent.": lambda t, q: pow(t, q - 1, q),
        },
    )


def degree(random: Random) -> Exercise:
    q = random.choice([3329, 4591, 7681, 257, 97, 193])
    n = 2 ** random.randint(7, 11)
    return Exercise(
        f"What is the degree of each irreducible factor of $x^{{{n}}} + 1$ modulo ${q}$?",
        given={"q": q, "n": n},
        solution=_order(q, 2 * n),
        mistakes={
            "The roots of xⁿ + 1 have order 2n, not n.": _order(q, n),
            "That is the number of factors.": n // _order(q, 2 * n),
        },
    )
