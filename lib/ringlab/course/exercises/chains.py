"""Exercises of the chapter on chains and their proofs."""

from collections.abc import Sequence
from random import Random

from ringlab.course.checker import Exercise


def scale(random: Random) -> Exercise:
    q = random.choice([3329, 7681, 12289])
    splits = random.randrange(3, 7)
    layers = random.choice([1, 2])
    return Exercise(
        f"A chain modulo ${q}$ has ${splits}$ layers of splits, each of which leaves out its "
        f"halving. Then it embeds, and takes {['one layer', 'two layers'][layers - 1]} of "
        "Karatsuba. By which residue must its result be multiplied at the end?",
        given={"q": q, "splits": splits},
        solution=pow(2, -splits, q),
        modulus=q,
        mistakes={
            "That is the chain's scale. To remove it, multiply by its inverse.": 2**splits,
            "The scales of the steps multiply. They do not add.": pow(2 * splits, -1, q),
            "Karatsuba's step has the scale 1.": pow(2, -splits - layers, q),
        },
    )


def stuck(random: Random) -> Exercise:
    k = random.choice([3, 4, 5])
    h = random.randrange(8, 40)
    n = k * h
    return Exercise(
        f"A bilinear algorithm cuts operands of ${n}$ coefficients into ${k}$ parts of ${h}$. With "
        "$g = x$, its forward maps slide at every exponent, except where $x^{i+1}$ lies in "
        "another part than $x^i$. How many pairs of monomials are stuck?",
        given={"n": n, "k": k},
        solution=2 * k * n - k * k,
        mistakes={
            "That is the count for maps that slide everywhere.": 2 * n - 1,
            "That counts a cell twice where a stuck row crosses a stuck column.": 2 * k * n,
            "The top row and the last column are stuck as well.": (k - 1) * (2 * n - k + 1),
        },
    )


def refute(random: Random) -> Exercise:
    h = random.randrange(3, 9)
    forgotten = random.choice(["low", "high"])
    kept = "high" if forgotten == "low" else "low"
    first = {"low": 0, "high": h}

    def judge(pair: Sequence[int]) -> str | None:
        i, j = pair
        if not (0 <= i < 2 * h and 0 <= j < 2 * h):
            return f"the exponents must lie between 0 and {2 * h - 1}"
        if i // h == j // h == first[forgotten] // h:
            return None
        return f"the step is right for the exponents {i} and {j}"

    return Exercise(
        f"A faulty Karatsuba step for operands of ${2 * h}$ coefficients takes `both - {kept}` for "
        f"the middle part, and forgets to subtract `{forgotten}`. Give exponents `(i, j)` such "
        "that its product of $x^i$ and $x^j$ is wrong. Any such pair will do.",
        given={"h": h, "forgotten": forgotten},
        solution=[first[forgotten]] * 2,
        judge=judge,
        candidates=lambda: ([i, j] for i in range(2 * h) for j in range(2 * h)),
        mistakes={
            "With one monomial in each half, both outer products are zero.": [0, h],
            f"In the {kept} half, the forgotten product is zero.": [first[kept]] * 2,
        },
    )
