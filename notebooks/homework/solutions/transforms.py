"""The solvers of the assignment transforms, and its typical mistakes, for the teacher alone.

Each has the name of its question. For a function, the solution is the list of its results.
"""

from itertools import product
from math import prod

from ringlab.course import Exercise
from ringlab.course.homework import Question
from ringlab.course.numbers import crt


def leaf_position(ex: Question) -> Exercise:
    def reversal(radices: list[int]) -> int:
        position = 0
        left = ex.e
        for radix in radices:
            left, digit = divmod(left, radix)
            position = position * radix + digit
        return position

    return Exercise(
        ex.prompt,
        solution=reversal(ex.radices),
        mistakes={
            "That is the exponent at this position. With mixed radices, the two maps differ.": (
                reversal(ex.radices[::-1])
            ),
            "The leaves do not end in their natural order.": ex.e,
        },
    )


def three_variables(ex: Question) -> Exercise:
    triples = list(zip(ex.powers, ex.steps, ex.sizes, strict=True))
    return Exercise(
        ex.prompt,
        solution=crt([power * pow(step, -1, size) for power, step, size in triples], ex.sizes),
        modulus=prod(ex.sizes),
        mistakes={
            "That is the answer for x = yzw.": crt(ex.powers, ex.sizes),
            "That applies the generators' exponents once more, and does not undo them.": (
                crt([power * step for power, step, _ in triples], ex.sizes)
            ),
        },
    )


def rader_constants(ex: Question) -> Exercise:
    h = ex.p // 2
    half = pow(2, -1, ex.q)

    def stored(g: int, sign: int, scale: int) -> list[int]:
        whole = [pow(ex.omega, pow(g, j, ex.p), ex.q) for j in range(2 * h)]
        return [scale * (whole[j] + sign * whole[j + h]) for j in range(h)]

    return Exercise(
        ex.prompt,
        solution=stored(ex.g, -1, half),
        modulus=ex.q,
        mistakes={
            "The sum and the difference would leave the scale 2.": stored(ex.g, -1, 1),
            "Those are the constants of the first product.": stored(ex.g, 1, half),
            "That takes the powers of 1/g.": stored(pow(ex.g, -1, ex.p), -1, half),
        },
    )


def which_cell(ex: Question) -> Exercise:
    cells = {
        ex.omega_r**i * ex.omega_3**j * (-1) ** k % ex.q: [i, j, k]
        for i, j, k in product(range(ex.r), range(3), range(2))
    }
    return Exercise(
        ex.prompt,
        solution=[cells[c] for (c,) in ex.cases],
        mistakes={
            "That cell holds the remainder modulo x¹⁶ + c.": [cells[ex.q - c] for (c,) in ex.cases],
            "That is the cell of 1/c.": [cells[pow(c, -1, ex.q)] for (c,) in ex.cases],
        },
    )


def bruun_split(ex: Question) -> Exercise:
    def root(square: int) -> int:
        """The square root that is itself a square. For a non-square, that of its negative."""
        return pow(square, (ex.q + 1) // 4, ex.q)

    # 2 is no square modulo this q, so β must be none either.
    pairs = [[root(-2 * root(-c)), -root(-c)] for (c,) in ex.cases]
    return Exercise(
        ex.prompt,
        solution=pairs,
        modulus=ex.q,
        mistakes={
            "With this sign of β, 2β is no square. That recipe is for q = 7 mod 8.": (
                [[root(-2 * beta), -beta] for _, beta in pairs]
            ),
            "This α is no square. Take the other.": [[-alpha, beta] for alpha, beta in pairs],
        },
    )


def bruun_join(ex: Question) -> Exercise:
    def joined(u: list[int], v: list[int], scale: int) -> list[int]:
        m = len(u) // 2
        quarters = []
        for u0, u1, v0, v1 in zip(u[:m], u[m:], v[:m], v[m:], strict=True):
            c2 = (v1 - u1) * pow(ex.alpha, -1, ex.q)
            c3 = (u0 - v0) * pow(ex.alpha * ex.beta, -1, ex.q)
            c0 = u0 + v0 + ex.beta * c2
            c1 = u1 + v1 - (ex.alpha**2 - ex.beta) * c3
            quarters.append((c0, c1, c2, c3))
        return [scale * four[k] for k in range(4) for four in quarters]

    half = pow(2, -1, ex.q)
    return Exercise(
        ex.prompt,
        solution=[joined(u, v, half) for u, v in ex.cases],
        modulus=ex.q,
        mistakes={
            "That is twice c. Remove the scale.": [joined(u, v, 1) for u, v in ex.cases],
            "That swaps the two factors: u belongs to +α.": (
                [joined(v, u, half) for u, v in ex.cases]
            ),
        },
    )
