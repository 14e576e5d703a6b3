"""Exercises of the chapter on embedding and lifting."""

from collections.abc import Sequence
from itertools import count
from random import Random

from ringlab.arithmetic.modular import centre, is_prime
from ringlab.course.checker import Exercise

_RINGS = [(653, 4621), (761, 4591), (857, 5167), (953, 6343), (1013, 7177), (1277, 7879)]


def _prime_above(floor: int, order: int) -> int:
    """The least prime above `floor` that has a root of unity of this order."""
    return next(filter(is_prime, count(floor + 1 + -floor % order, order)))


def fold(random: Random) -> Exercise:
    k = random.choice([2, 3, 4])
    d = random.randrange(2, 10)

    def folded(p: Sequence[int], n: int, middle: int, last: int, down: bool = True) -> list[int]:
        """Fold by xⁿ = middle·xᵏ + last. Unless it works `down`, no term is folded twice."""
        c = list(p)
        for top in reversed(range(n, len(p))):
            value = c[top] if down else p[top]
            c[top - n + k] += middle * value
            c[top - n] += last * value
        return c[:n]

    return Exercise(
        f"Write `my_fold(p, n)`, which reduces a list `p` of $2n - 1$ integer coefficients modulo "
        f"$x^n - x^{k} - {d}$, and returns a list of $n$. You may assume that $n > {k}$.",
        given={"k": k, "d": d},
        solution=lambda p, n: folded(p, n, 1, d),
        cases=[([random.randrange(1, 10) for _ in range(2 * n - 1)], n) for n in (k + 1, 9)],
        mistakes={
            "The signs are wrong. Move the two low terms to the other side: xⁿ = xᵏ + d.": (
                lambda p, n: folded(p, n, -1, -d)
            ),
            "Each high coefficient is added in two places, and the term xᵏ is missing.": (
                lambda p, n: folded(p, n, 0, d)
            ),
            "Some terms land on degree n or more, and must be folded again. Work from the top "
            "down.": lambda p, n: folded(p, n, 1, d, down=False),
        },
    )


def convert_back(random: Random) -> Exercise:
    prime = 6984193
    values = [5, prime - 1, prime // 2, prime // 2 + 1, random.randrange(-(2**31), 2**31)]
    return Exercise(
        "Write `convert_back(c, q1, q)`. An integer of absolute value below $q'/2$ is known only "
        "as some `c` that is congruent to it modulo the odd prime `q1`, which is $q'$. Return that "
        "integer's centred residue modulo the odd prime `q`.",
        solution=lambda c, q1, q: centre(centre(c, q1), q),
        cases=[(72, 73, 7), *((value, prime, 4591) for value in values)],
        mistakes={
            "Centre modulo q′ first. Multiples of q′ do not vanish modulo q.": (
                lambda c, q1, q: centre(c, q)
            ),
            "c % q1 is never negative, and the integer may be. Centre it.": (
                lambda c, q1, q: centre(c % q1, q)
            ),
            "The residue is right, but it is not centred modulo q.": (
                lambda c, q1, q: centre(c, q1) % q
            ),
            "That is the integer itself. Reduce it modulo q.": lambda c, q1, q: centre(c, q1),
        },
    )


def auxiliary_prime(random: Random) -> Exercise:
    n, q = random.choice(_RINGS)
    weight = 2 * random.randrange(n // 7, n // 4)
    half = q // 2
    return Exercise(
        f"In the real schemes, $b$ has a fixed number of non-zero coefficients. Let at most "
        f"${weight}$ of them be $\\pm 1$ and the others $0$, in "
        f"$\\mathbb{{Z}}_{{{q}}}[x]/(x^{{{n}}} - x - 1)$. Find the least prime $q'$ with a "
        f"primitive 512th root of unity that makes the lift exact for every centred $a$.",
        given={"n": n, "q": q, "weight": weight},
        solution=_prime_above(4 * weight * half, 512),
        mistakes={
            "A factor 2 is missing. The fold lets one bⱼ count twice, and q′ must cover both "
            "signs.": _prime_above(2 * weight * half, 512),
            "That is safe for every ternary b. So few non-zero coefficients allow less.": (
                _prime_above(2 * (2 * n - 1) * half, 512)
            ),
            "That is large enough, but it has no root of order 512: 512 must divide q′ − 1.": (
                _prime_above(4 * weight * half, 1)
            ),
            "That allows for coefficients up to q − 1. Centred ones are half as large.": (
                _prime_above(4 * weight * (q - 1), 512)
            ),
        },
    )
