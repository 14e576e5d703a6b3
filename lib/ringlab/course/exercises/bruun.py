"""Exercises of the chapter on Bruun's FFT."""

from random import Random

from ringlab.arithmetic.modular import square_root
from ringlab.course.checker import Exercise
from ringlab.course.numbers import random_prime


def _prime(random: Random, w: int) -> int:
    """A prime q for which 2^w is the highest power of two in q + 1."""
    return random_prime(random, 100, 20_000, step=2 ** (w + 1), residue=2**w - 1)


def constants(random: Random) -> Exercise:
    q = _prime(random, random.choice([2, 3, 4]))
    while True:
        alpha = random.randrange(2, q - 1)
        gamma = (-2 - alpha**2) % q
        # Where β = 1 fails, the second sign has to be found.
        if square_root(2 - gamma, q) is None:
            break

    def judge(answer: list[int]) -> str | None:
        a, b = answer
        middle = (2 * b - a * a) % q
        last = b * b % q
        if (middle, last) == (gamma, 1):
            return None
        return f"these two factors multiply to x⁴ + {middle}x² + {last}"

    return Exercise(
        f"Modulo ${q}$, write $x^4 + {gamma}x^2 + 1$ as "
        r"$(x^2 + \alpha x + \beta)(x^2 - \alpha x + \beta)$. Give a pair `(alpha, beta)`.",
        given={"q": q, "gamma": gamma},
        solution=[alpha, -1],
        modulus=q,
        judge=judge,
        candidates=lambda: ([a, b] for b in (1, -1) for a in range(q)),
        mistakes={
            "That is α². Take its square root.": [alpha**2 % q, -1],
            "This α belongs to β = −1. The sign of β is not free: α² = 2β − γ.": [alpha, 1],
            "That solves α² = γ − 2β, and the equation is α² = 2β − γ.": [
                square_root(gamma - 2, q),
                1,
            ],
        },
    )


def binomial(random: Random) -> Exercise:
    q = _prime(random, 2)
    c = -(random.randrange(2, q - 1) ** 2) % q
    s = pow(-c, (q + 1) // 4, q)
    alpha = pow(-2 * s, (q + 1) // 4, q)

    def judge(answer: list[int]) -> str | None:
        a, b = answer
        middle = (2 * b - a * a) % q
        last = b * b % q
        if (middle, last) == (0, -c % q):
            return None
        return f"these two factors multiply to y⁴ + {middle}y² + {last}"

    return Exercise(
        f"The prime ${q}$ is 3 modulo 8, and ${c}$ is no square modulo it. Write $y^4 - {c}$ as "
        r"$(y^2 + \alpha y + \beta)(y^2 - \alpha y + \beta)$. Give a pair `(alpha, beta)`.",
        given={"q": q, "c": c},
        solution=[alpha, -s],
        modulus=q,
        judge=judge,
        candidates=lambda: ([a, b] for b in (s, -s) for a in range(q)),
        mistakes={
            "That sign of β is for q ≡ 7 (mod 8). Here it makes 2β a non-square.": [
                pow(2 * s, (q + 1) // 4, q),
                s,
            ],
            "That is α². Take its square root.": [-2 * s, -s],
            "That has α² = β. The middle terms cancel when α² = 2β.": [pow(s, (q + 1) // 4, q), s],
        },
    )


def butterfly(random: Random) -> Exercise:
    q = _prime(random, 3)

    def remainders(a: list[int], alpha: int, beta: int, cube: int | None = None) -> list[list[int]]:
        """`cube` is the coefficient of y in the remainder of y³, which a mistake gets wrong."""
        h = len(a) // 4
        if cube is None:
            cube = alpha**2 - beta
        quarters = [a[j::h] for j in range(h)]
        return [
            [a0 - beta * a2 + s * beta * a3 for a0, _, a2, a3 in quarters]
            + [a1 + cube * a3 - s * a2 for _, a1, a2, a3 in quarters]
            for s in (alpha, -alpha)
        ]

    def neighbours(a: list[int], alpha: int, beta: int) -> list[list[int]]:
        return remainders([c for i in range(4) for c in a[i::4]], alpha, beta)

    drawn = [(random.sample(range(q), n), *random.sample(range(2, q), 2)) for n in (4, 16)]
    return Exercise(
        f"Write `layer(a, alpha, beta)`. It takes a list of $4h$ coefficients modulo ${q}$. It "
        r"returns two lists of $2h$: the remainders modulo $x^{2h} + \alpha x^h + \beta$ and "
        r"$x^{2h} - \alpha x^h + \beta$, in this order.",
        given={"q": q},
        solution=remainders,
        cases=[([0, 0, 0, 1], 3, 2), *drawn],
        modulus=q,
        mistakes={
            "The two are swapped. Modulo y² + αy + β, y² is −αy − β.": (
                lambda a, alpha, beta: remainders(a, -alpha, beta)
            ),
            "y³ needs two rounds of reduction. The second adds α²y to −βy.": (
                lambda a, alpha, beta: remainders(a, alpha, beta, cube=-beta)
            ),
            "Those are neighbours. A butterfly takes j, j + h, j + 2h and j + 3h.": neighbours,
        },
    )


def factors(random: Random) -> Exercise:
    w = random.choice([3, 4, 5, 6])
    q = _prime(random, w)
    k = w + random.randrange(2, 6)
    return Exercise(
        f"Into how many irreducible factors does $x^{{{2**k}}} + 1$ split modulo ${q}$, and what "
        f"is their degree? Give `(count, degree)`, without factoring the polynomial.",
        given={"q": q, "k": k},
        solution=[2 ** (w - 1), 2 ** (k - w + 1)],
        mistakes={
            "Quadratic factors need k ≤ w. Here the tree stops earlier.": [2 ** (k - 1), 2],
            "That stops one layer early. After the layers with β = 1, one has β = −1.": [
                2 ** (w - 2),
                2 ** (k - w + 2),
            ],
            "That is one layer too many: a factor with constant −1 does not split.": [
                2**w,
                2 ** (k - w),
            ],
            "That is how far Cooley–Tukey gets. Bruun's depth comes from q + 1.": [1, 2**k],
        },
    )
