"""Exercises of the chapter on Good–Rader–Bruun. Every prime is 3 modulo 8."""

from math import prod
from random import Random

from ringlab.arithmetic.modular import root_of_unity
from ringlab.course.checker import Exercise
from ringlab.course.numbers import primes, random_prime

type _Poly = list[int]


def _prime(random: Random, cells: int) -> int:
    """A prime that is 3 modulo 8, and that has a table of this many cells."""
    return random.choice([q for q in primes(1000, 16_000, step=cells) if q % 8 == 3])


def _plain_product(a: _Poly, b: _Poly) -> _Poly:
    product = [0] * (len(a) + len(b) - 1)
    for i, u in enumerate(a):
        for j, v in enumerate(b):
            product[i + j] += u * v
    return product


def shape(random: Random) -> Exercise:
    q = _prime(random, random.choice([66, 70, 78, 90, 102]))
    n = random_prime(random, 500, 1000)

    def shortest(needed: int, multiple: int) -> list[int]:
        """The best [N, m] with Nm ≥ `needed`, where m is a multiple of `multiple`."""
        even = (cells for cells in range(2, q, 2) if (q - 1) % cells == 0)
        widths = {cells: multiple * -(-needed // (multiple * cells)) for cells in even}
        length, m = min((cells * m, m) for cells, m in widths.items() if 8 <= m <= 32)
        return [length // m, m]

    cells, m = shortest(2 * n - 1, 4)
    return Exercise(
        f"Take $q = {q}$ and $n = {n}$. Give each even divisor $N$ of $q - 1$ the least width $m$ "
        f"that Good–Rader–Bruun allows, and keep those with $8 \\le m \\le 32$. Which has the "
        f"least length $Nm$? Give `(N, m)`; in a tie, take the smaller $m$.",
        given={"q": q, "n": n},
        solution=[cells, m],
        mistakes={
            "That holds one operand. The plain product has 2n − 1 coefficients.": shortest(n, 4),
            "That width is no multiple of 4, so Bruun's butterfly cannot cut it.": (
                shortest(2 * n - 1, 1)
            ),
            "That is the whole length. N is the number of cells.": [cells * m, m],
        },
    )


def leaves(random: Random) -> Exercise:
    p, r = random.choice([(7, 3), (7, 5), (11, 3), (13, 3), (13, 5)])
    q = _prime(random, 2 * p * r)
    roots = [root_of_unity(length, q) % q for length in (p, r, 2)]
    cell = [random.randrange(2, p), random.randrange(1, r), 1]
    c = prod(pow(root, index, q) for root, index in zip(roots, cell, strict=True)) % q

    def constants(c: int, sign: int) -> list[int]:
        beta = sign * pow(-c, (q + 1) // 4, q)
        return [c, pow(2 * beta, (q + 1) // 4, q), beta]

    beta = constants(c, 1)[2]

    def judge(answer: list[int]) -> str | None:
        constant, alpha, beta = answer
        if (constant - c) % q:
            return f"the cell's constant is not {constant}"
        middle = (2 * beta - alpha**2) % q
        last = beta**2 % q
        if (middle, last) == (0, -c % q):
            return None
        return f"c is right, but the two leaves multiply to y⁴ + {middle}y² + {last}"

    return Exercise(
        f"Modulo ${q}$, the axes of the lengths ${p}$, ${r}$ and $2$ have the roots ${roots[0]}$, "
        f"${roots[1]}$ and $-1$. Find the constant $c$ of the cell ${tuple(cell)}$, and the "
        r"$\alpha$ and $\beta$ of its two leaves. Give `(c, alpha, beta)`.",
        given={"q": q, "roots": roots, "cell": cell},
        solution=constants(c, -1),
        modulus=q,
        judge=judge,
        candidates=lambda: ([c, a, b] for b in (beta, -beta) for a in range(q)),
        mistakes={
            "That sign of β is for q ≡ 7 (mod 8). Here it makes 2β a non-square.": constants(c, 1),
            "That constant belongs to the last index 0. The index 1 changes its sign.": (
                constants(-c, -1)
            ),
        },
    )


def base_product(random: Random) -> Exercise:
    q = _prime(random, 2)

    def product(u: _Poly, v: _Poly, alpha: int, beta: int, downwards: bool = True) -> _Poly:
        h = len(u) // 2
        plain = _plain_product(u, v)
        for degree in sorted(range(2 * h, len(plain)), reverse=downwards):
            plain[degree - h] -= alpha * plain[degree]
            plain[degree - 2 * h] -= beta * plain[degree]
        return plain[: 2 * h]

    drawn = [
        (random.sample(range(q), n), random.sample(range(q), n), *random.sample(range(2, q), 2))
        for n in (4, 10)
    ]
    return Exercise(
        f"Write `leaf_product(u, v, alpha, beta)`. It takes two lists of $2h$ integers, and "
        f"returns the $2h$ coefficients of their product modulo ${q}$ and "
        r"$x^{2h} + \alpha x^h + \beta$. Use no polynomials of Sage's.",
        given={"q": q},
        solution=product,
        cases=[([0, 1], [0, 1], 3, 2), *drawn],
        modulus=q,
        mistakes={
            "That folds from the bottom up, and loses the terms that must be folded twice.": (
                lambda u, v, alpha, beta: product(u, v, alpha, beta, downwards=False)
            ),
            "The signs are wrong: x²ʰ is −αxʰ − β.": (
                lambda u, v, alpha, beta: product(u, v, -alpha, -beta)
            ),
            "That folds by a binomial. The middle term αxʰ is missing.": (
                lambda u, v, _, beta: product(u, v, 0, beta)
            ),
        },
    )


def whole(random: Random) -> Exercise:
    q = _prime(random, random.choice([30, 42]))
    n = random_prime(random, 150, 250)

    def product(a: _Poly, b: _Poly, scale: int = 1, middle: int = 1) -> _Poly:
        plain = _plain_product(a, b)
        folded = plain[:n]
        for i, value in enumerate(plain[n:]):
            folded[i] += value
            folded[i + 1] += middle * value
        return [scale * value for value in folded]

    one = [1] + [0] * (n - 1)
    top = [0] * (n - 1) + [1]
    return Exercise(
        f"Build Good–Rader–Bruun for $\\mathbb{{Z}}_{{{q}}}[x]/(x^{{{n}}} - x - 1)$. Write "
        f"`multiply(a, b)`, which takes two lists of ${n}$ integers and returns the ${n}$ "
        f"coefficients of their product.",
        given={"q": q, "n": n},
        solution=product,
        cases=[(one, one), (top, top), (random.sample(range(q), n), random.sample(range(q), n))],
        modulus=q,
        mistakes={
            "Everything is twice too large. The last split has a scale too: divide by 2N.": (
                lambda a, b: product(a, b, scale=2)
            ),
            "That folds by xⁿ = 1. Each high coefficient also goes one place further up.": (
                lambda a, b: product(a, b, middle=0)
            ),
            "That is the plain product, cut short. The high coefficients must be folded in.": (
                lambda a, b: _plain_product(a, b)[:n]
            ),
        },
    )
