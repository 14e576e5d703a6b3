"""Exercises of the chapter on the papers' claims."""

from random import Random

from ringlab.arithmetic.modular import is_prime
from ringlab.course.checker import Exercise
from ringlab.papers import published


def faster(random: Random) -> Exercise:
    row = f"{random.choice([512, 1024])} {random.choice('GED')}"
    old, new = (
        int(published("ABCG20", 3, row=f"{scheme} {row}", column="This work Speed")[0].number)
        for scheme in ("NewHope", "NewHope-Compact")
    )
    more = round(100 * (old / new - 1))
    fewer = round(100 * (1 - new / old))
    return Exercise(
        f"In Table 3 of ABCG20, one operation takes {old:,} cycles in NewHope and {new:,} in "
        "NewHope-Compact. How many per cent more of them does NewHope-Compact do in a second? "
        "Round to a whole number.",
        given={"old": old, "new": new},
        solution=more,
        mistakes={
            "That is the share of the cycles that it saves.": fewer,
            "That is the ratio of the speeds. The question is how much more.": 100 + more,
        },
    )


def whose_constant(random: Random) -> Exercise:
    prime = next(
        m for m in range(random.randrange(2000, 5000) * 1536 + 1, 2**31, 1536) if is_prime(m)
    )
    constant = -pow(prime, -1, 2**32) % 2**32
    return Exercise(
        f"A listing has the constant ${constant}$ for $-1/q \\bmod 2^{{32}}$, and it does not fit "
        "the paper's prime. For which $q$ below $2^{32}$ was it made?",
        given={"constant": constant},
        solution=prime,
        mistakes={
            "That is the inverse. The constant has a minus sign too.": 2**32 - prime,
            "That is 1/q. Invert it as well.": 2**32 - constant,
        },
    )


def kyber_sum(random: Random) -> Exercise:
    k = random.randint(5, 12)
    forward, inverse, base = (int(v.number) for v in published("ABCG20", 6, row="Kyber 256"))

    def cycles(forwards: int, inverses: int, bases: int) -> int:
        return forwards * forward + inverses * inverse + bases * base

    return Exercise(
        f"In Table 6 of ABCG20, Kyber's NTT takes {forward} cycles, its inverse {inverse}, and the "
        f"base products {base}. What would Table 7 have for an encapsulation of rank $k = {k}$? "
        r"It computes $A^T s'$ and $b^T s'$, where $A$ and $b$ come transformed.",
        given={"k": k, "forward": forward, "inverse": inverse, "base": base},
        solution=cycles(k, k + 1, k * k + k),
        mistakes={
            "That leaves out the product with b.": cycles(k, k, k * k),
            "Add up a row before its one inverse.": cycles(k, k * k + k, k * k + k),
            "The transform of s′ serves both products.": cycles(2 * k, k + 1, k * k + k),
        },
    )
