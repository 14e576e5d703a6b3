"""Exercises of the chapter on Schönhage's and Nussbaumer's tricks."""

from random import Random

from ringlab.course.checker import Exercise
from ringlab.course.numbers import random_prime

type _Poly = list[int]


def width(random: Random) -> Exercise:
    bits = random.randrange(7, 21)
    sign = random.choice("+-")

    def least(order: int) -> int:
        """The least m with n/m ≤ order·m."""
        return next(m for m in (1 << i for i in range(bits)) if order * m * m >= 2**bits)

    right, other = (least(2), least(4)) if sign == "+" else (least(4), least(2))
    mistakes = {
        "That is what the other sign needs. Splitting yᵏ + 1 takes a root of order 2k, "
        "and yᵏ − 1 one of order k. The order of x is 4m.": other,
        "That is the number of blocks. Their width is asked for.": 2**bits // right,
    }
    return Exercise(
        f"Schönhage's trick is to split $x^{{{2**bits}}} {sign} 1$ all the way, so that no $y$ is "
        f"left. What is the least width $m$ of the blocks, before padding? It is a power of two.",
        given={"n": 2**bits, "negacyclic": sign == "+"},
        solution=right,
        mistakes={why: wrong for why, wrong in mistakes.items() if wrong != right},
    )


def overlap(random: Random) -> Exercise:
    q = random_prime(random, 1000, 8000, step=4, residue=3)

    def joined(blocks: list[_Poly], wrap: int = -1, upper: int = 1) -> _Poly:
        """`wrap` weights the block that wraps around, and `upper` every upper half."""
        m = len(blocks[0]) // 2
        carried = [[wrap * c for c in blocks[-1]], *blocks[:-1]]
        pairs = zip(blocks, carried, strict=True)
        return [own[j] + upper * before[m + j] for own, before in pairs for j in range(m)]

    drawn = [[[*random.sample(range(q), 2 * m - 1), 0] for _ in range(4)] for m in (2, 4)]
    return Exercise(
        f"Write `join(blocks)`, the last step of Schönhage's trick for $x^n + 1$ modulo ${q}$. It "
        f"takes $k$ lists of $2m$ coefficients, the blocks of $y^0, y^1, \\ldots$, and returns "
        f"the $n = km$ coefficients of the product.",
        given={"q": q},
        solution=joined,
        cases=[([[1, 2, 3, 0], [10, 20, 30, 0]],), *((blocks,) for blocks in drawn)],
        modulus=q,
        mistakes={
            "That is the cyclic case. Modulo xⁿ + 1, what wraps around changes its sign.": (
                lambda blocks: joined(blocks, wrap=1)
            ),
            "The upper half of the last block is lost. It wraps around to the start.": (
                lambda blocks: joined(blocks, wrap=0)
            ),
            "The upper halves are lost. As y = xᵐ, each overlaps the next block.": (
                lambda blocks: joined(blocks, upper=0)
            ),
        },
    )


def truncated(random: Random) -> Exercise:
    q = random_prime(random, 1000, 8000, step=4, residue=3)

    def merged(u: _Poly, v: _Poly, scale: int = (q + 1) // 2, fold: int = 1, low: int = 1) -> _Poly:
        """The defaults give the solution, and each mistake changes one of them."""
        h = len(v)
        t = [scale * (v[j] - u[j] - fold * u[h + j]) for j in range(h)]
        return [u[j] + low * t[j] for j in range(h)] + u[h:] + t

    drawn = [(random.sample(range(q), 2 * h), random.sample(range(q), h)) for h in (2, 8)]
    return Exercise(
        f"Write `untruncate(u, v)`. Modulo ${q}$, the lists `u` and `v` are the remainders of $c$ "
        r"modulo $x^{2h} + 1$ and $x^h - 1$. Return the $3h$ coefficients of $c$. Use no product "
        "of polynomials, and no division by one.",
        given={"q": q},
        solution=merged,
        cases=[([1, 2], [9]), *drawn],
        modulus=q,
        mistakes={
            "The halving is missing: modulo xʰ − 1, the factor x²ʰ + 1 is 2.": (
                lambda u, v: merged(u, v, scale=1)
            ),
            "Modulo xʰ − 1, the two halves of u are added, not subtracted.": (
                lambda u, v: merged(u, v, fold=-1)
            ),
            "The correction (x²ʰ + 1)·t changes the lowest third as well as the highest.": (
                lambda u, v: merged(u, v, low=0)
            ),
        },
    )
