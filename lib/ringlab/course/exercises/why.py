"""Exercises of the first chapter, which need no Sage."""

from random import Random

from ringlab.course.checker import Exercise


def product(random: Random) -> Exercise:
    a, b, c, d = (random.randrange(2, 10) for _ in range(4))
    return Exercise(
        f"Multiply ${a} + {b}x$ by ${c} + {d}x$, with the rule $x^2 = -1$ and modulo $41$. Give "
        "the two coefficients as a list such as `[5, 12]`, with the constant term first.",
        given={"a": [a, b], "b": [c, d]},
        solution=[a * c - b * d, a * d + b * c],
        modulus=41,
        mistakes={
            "That puts 1 for x². The rule puts −1.": [a * c + b * d, a * d + b * c],
            "That drops the term in x². It comes back as a constant.": [a * c, a * d + b * c],
            "Each coefficient meets every coefficient of the other polynomial.": [a * c, b * d],
        },
    )


def decode(random: Random) -> Exercise:
    q = random.choice([41, 61, 97, 101])
    sent = [(0, -1), (0, 1), (1, -1), (1, 1), (random.randrange(2), 1), (1, -1)]
    random.shuffle(sent)
    values = [(q // 2 * bit + sign * random.randint(2, 9)) % q for bit, sign in sent]
    return Exercise(
        f"With $q = {q}$, Bob finds that $v - us$ has the coefficients `{values}`. Which bits did "
        "Alice send? Give them as a list.",
        given={"q": q, "values": values},
        solution=[bit for bit, _ in sent],
        mistakes={
            "A residue just below q is close to 0.": [int(4 * v > q) for v in values],
            "The boundaries are at q/4 and 3q/4, not at q/2.": [int(2 * v > q) for v in values],
        },
    )


def count(random: Random) -> Exercise:
    n = random.choice([256, 512, 677, 761, 1024])
    products = random.randint(3, 15)
    return Exercise(
        f"An operation needs {products} products of polynomials with {n} coefficients each. How "
        "many multiplications of coefficients is that, by the schoolbook method?",
        given={"n": n, "products": products},
        solution=products * n * n,
        mistakes={
            "That is the cost of one product.": n * n,
            "Each of n coefficients meets each of n others.": products * n,
        },
    )
