"""Exercises of the chapter on small and sparse operands."""

from itertools import accumulate, count
from random import Random

from ringlab.arithmetic.words import largest
from ringlab.course.checker import Exercise

type _Terms = list[tuple[int, int]]


def read_the_clock(random: Random) -> Exercise:
    n = random.randrange(10, 15)
    b = [random.choice([-1, 0, 1]) for _ in range(n)]
    ticks = {0: 1, 1: 1 + n, -1: 1 + 2 * n}
    times = list(accumulate((ticks[sign] for sign in b), initial=0))
    return Exercise(
        f"A careless multiplier looks at $b_0, \\dots, b_{{{n - 1}}}$ in turn. A look takes one "
        f"tick. To add a shifted $a$ takes ${n}$ more. To subtract, it first negates $a$, which "
        f"takes another ${n}$. You see when each look starts, and when the work ends: "
        f"`{times}`. Find the list of the coefficients of $b$.",
        given={"n": n, "times": times},
        solution=b,
        mistakes={
            "The signs are swapped. The longest iterations are those that negate.": [-s for s in b],
            "Those are the right places. The length of an iteration also gives its sign.": (
                [abs(sign) for sign in b]
            ),
            "That is highest degree first. The first iteration belongs to b₀.": b[::-1],
        },
    )


def toom_layers(random: Random) -> Exercise:
    ways, point = random.choice([(3, 2), (3, 3), (4, 3), (5, 4)])
    bound = random.randrange(1, 9)
    growth = sum(point**i for i in range(ways))

    def layers(per_layer: int) -> int:
        return next(k for k in count() if bound * per_layer ** (k + 1) > largest(16))

    return Exercise(
        f"The coefficients of $b$ lie in $-{bound}..{bound}$. Each layer cuts $b$ into ${ways}$ "
        f"parts, and evaluates it at ∞ and at integers, of which the largest absolute value "
        f"is ${point}$. How many layers are safe in signed 16-bit words, with no reduction?",
        given={"bound": bound, "ways": ways, "point": point},
        solution=layers(growth),
        mistakes={
            "That is the growth at the point 1. A larger point weights the parts by its powers.": (
                layers(ways)
            ),
            "That layer is the first that can overflow. All the parts count, not just the top.": (
                layers(growth) + 1
            ),
            "A layer multiplies the bound; it does not add a fixed amount.": (
                (largest(16) - bound) // growth
            ),
        },
    )


def by_positions(random: Random) -> Exercise:
    q = random.choice([4591, 4621, 5167, 6343, 7177, 7879])

    def product(a: list[int], terms: _Terms, images: tuple[int, ...] = (0, 1)) -> list[int]:
        """The product, where xⁿ is the sum of the powers of x with the exponents `images`."""
        n = len(a)
        c = [0] * n
        for j, sign in terms:
            for k, value in enumerate(a, j):
                places = [k] if k < n else [k - n + image for image in images]
                for place in places:
                    c[place] += sign * value
        return c

    def drawn(n: int, weight: int) -> tuple[list[int], _Terms]:
        terms = [(j, (-1) ** k) for k, j in enumerate(random.sample(range(n), weight))]
        return [random.randrange(q) for _ in range(n)], terms

    return Exercise(
        f"Write `by_positions(a, terms)`. It takes a list of $n$ coefficients and a list of pairs "
        f"(position, sign). It returns the $n$ coefficients of their product in "
        f"$\\mathbb{{Z}}_{{{q}}}[x]/(x^n - x - 1)$. Use no array longer than $n$: fold each "
        f"entry as you add it.",
        given={"q": q},
        solution=product,
        cases=[([0, 0, 1], [(1, 1)]), ([1, 2, 3], [(2, -1)]), drawn(7, 3), drawn(653, 18)],
        modulus=q,
        mistakes={
            "That rotates a, as modulo xⁿ − 1. Here xⁿ = x + 1, so a high entry lands twice.": (
                lambda a, terms: product(a, terms, (0,))
            ),
            "The entries that pass degree n − 1 are lost. Fold them back.": (
                lambda a, terms: product(a, terms, ())
            ),
            "Every copy is added. A term with the sign −1 subtracts its copy.": (
                lambda a, terms: product(a, [(j, 1) for j, _ in terms])
            ),
        },
    )


def fewest_additions(random: Random) -> Exercise:
    n = random.choice([653, 761, 857, 953, 1013, 1277])
    terms = 2 * random.randrange(100, 250)

    def least(step: int) -> int:
        weights = range(step, 64, step)
        return min(u + v + max(step, terms - u * v) for u in weights for v in weights)

    return Exercise(
        f"Choose weights $w_1, w_2, w_3$, all even and at least $2$, so that $f_1 f_2 + f_3$ has "
        f"at least ${terms}$ terms before any fold or collision. What is the least number of "
        f"additions in the three sparse products, for $n = {n}$? Leave out the folds.",
        given={"n": n, "terms": terms},
        solution=n * least(2),
        mistakes={
            "That expands b first. Product form pays for w₁ + w₂ + w₃ terms.": n * terms,
            "That is the number of shifted copies. Each takes n additions.": least(2),
            "That needs an odd weight, and all three are to be even.": n * least(1),
            "That counts half of the terms. A term −1 takes a copy too.": n * least(2) // 2,
        },
    )
