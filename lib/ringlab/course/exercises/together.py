"""Exercises of the chapter on putting the tricks together."""

from random import Random

from ringlab.arithmetic.modular import factors
from ringlab.course.checker import Exercise
from ringlab.course.numbers import random_prime
from ringlab.rings.ring import Ring
from ringlab.strategies import Refuted, Strategy

_LARGEST_RADIX = 7
_LARGEST_BASE = 16


def length(random: Random) -> Exercise:
    q = random_prime(random, 181, 20_000, step=180)
    n = random_prime(random, 500, 1000)
    needed = 2 * n - 1
    divisors = [d for d in range(2, q) if (q - 1) % d == 0]
    smooth = [d for d in divisors if max(factors(d)) <= _LARGEST_RADIX]

    def shortest(least: int, counts: list[int], base: int = _LARGEST_BASE) -> int:
        """The least length from `least` on that has d leaves of degree at most `base`."""
        return min(d * -(-least // d) for d in counts if d * base >= least)

    return Exercise(
        f"We embed $\\mathbb{{Z}}_{{{q}}}[x]/(x^{{{n}}} - x - 1)$ in a cyclic ring, "
        f"and split that into binomials of degree at most ${_LARGEST_BASE}$, with "
        f"radices of at most ${_LARGEST_RADIX}$. What is the least length of that ring?",
        given={"q": q, "n": n},
        solution=shortest(needed, smooth),
        mistakes={
            "That holds one operand. The product has 2n − 1 coefficients.": shortest(n, smooth),
            "That is long enough, but its binomials stay too large.": shortest(
                needed, smooth, needed
            ),
            "It need not be a power of two. Look at the divisors of q − 1.": (
                1 << needed.bit_length()
            ),
        },
    )


def leaves(random: Random) -> Exercise:
    width = random.choice([8, 16])
    odd = random.choice([3, 5])
    blocks = width * random.choice([2, 4])
    halvings = random.choice([1, 2])
    count = odd * blocks << halvings
    n = odd * blocks * width
    size = 2 * width >> halvings
    return Exercise(
        f"Modulo $4591$, a chain for $x^{{{n}}} - 1$ takes Schönhage's trick with blocks of "
        f"${width}$, Good's trick as ${blocks} \\times {odd}$, and both transforms in full. Then "
        f"come {['one layer', 'two layers'][halvings - 1]} of Bruun and one of Karatsuba. Predict "
        "the base products: give `(count, length)`.",
        given={"n": n, "width": width, "blocks": blocks, "odd": odd, "halvings": halvings},
        solution=[3 * count, size // 2],
        mistakes={
            "Schönhage's trick pads each block to twice its width.": [3 * count, size // 4],
            "Karatsuba makes three products of half the length, not two.": [2 * count, size // 2],
            "That is the state before Karatsuba's layer.": [count, size],
        },
    )


def design(random: Random) -> Exercise:
    q = random_prime(random, 1063, 9000, step=36, residue=19)
    n = random.choice([83, 89, 97, 101, 103, 107])
    ring = Ring(q, f"x^{n}-x-1")
    budget = 2000

    def judge(chain: Strategy) -> str | None:
        if chain.ring != ring:
            return f"this chain is for {chain.ring!r}"
        if chain.small:
            return "this chain is promised a ternary b"
        try:
            chain.verify()
        except Refuted as refutation:
            return str(refutation).removesuffix(".")
        products = chain.cost().rows[-1]["products"]
        if products > budget:
            return f"it takes {products:,} products; split further, or shrink the base products"
        return None

    def split(start: Strategy, size: int) -> Strategy:
        return start.embed(f"x^{size}-1").cooley_tukey(3, layers=2).cooley_tukey(2)

    def finished(chain: Strategy) -> Strategy:
        return chain.embed().karatsuba()

    return Exercise(
        f"Design a `Strategy` for $\\mathbb{{Z}}_{{{q}}}[x]/(x^{{{n}}} - x - 1)$ and any two "
        f"operands. It must pass `verify()`, and `cost()` may count at most ${budget}$ products, "
        "apart from those by constants.",
        given={"q": q, "n": n},
        solution=finished(split(Strategy(ring), 216)),
        judge=judge,
        mistakes={
            "The splits stop at degree 12. Karatsuba can go on from there.": split(
                Strategy(ring), 216
            ),
            "Leave out small=True: both operands are arbitrary.": Strategy(ring, small=True),
            "The length must be at least 2n − 1.": finished(
                split(Strategy(ring, strict=False), 144)
            ),
        },
    )
