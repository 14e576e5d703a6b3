"""The solvers of the assignment ntt, and its typical mistakes. This file stays with the teacher.

Each has the name of its question. For a function, the solution is the list of its results.
"""

from ringlab.arithmetic import centre
from ringlab.course import Exercise
from ringlab.course.homework import Question
from ringlab.course.numbers import crt, reversed_bits


def trinomial_fold(ex: Question) -> Exercise:
    def fold(c: list[int], sign: int) -> list[int]:
        c, n = list(c), (len(c) + 1) // 2
        for k in reversed(range(n, len(c))):
            c[k - n // 2] += sign * ex.s * c[k]
            c[k - n] += sign * ex.t * c[k]
        return c[:n]

    def once(c: list[int]) -> list[int]:
        n = (len(c) + 1) // 2
        high = [*c[n:], 0]
        moved = [0] * (n // 2) + high
        return [c[k] + ex.t * high[k] + ex.s * moved[k] for k in range(n)]

    inputs = [c for (c,) in ex.cases]
    return Exercise(
        ex.prompt,
        solution=[fold(c, 1) for c in inputs],
        modulus=ex.q,
        mistakes={
            "The signs are reversed: xⁿ is +s·x^(n/2) + t.": [fold(c, -1) for c in inputs],
            "The top coefficients land at degree n or above, and must be folded again.": (
                [once(c) for c in inputs]
            ),
        },
    )


def karatsuba_count(ex: Question) -> Exercise:
    parts = 3 << ex.layers
    below = 3**ex.layers
    length = -(-ex.n // parts)
    return Exercise(
        ex.prompt,
        solution=6 * below * length**2,
        mistakes={
            "That counts the base products, and each takes many products.": 6 * below,
            "That is for nine products of three parts. Karatsuba saves some.": (
                9 * below * length**2
            ),
            "That drops coefficients. Round the length up.": 6 * below * (length - 1) ** 2,
        },
    )


def tree_node(ex: Question) -> Exercise:
    bits = ex.n.bit_length() - 1
    degree = ex.n >> (ex.k.bit_length() - 1)
    twiddle = pow(ex.psi, reversed_bits(ex.k, bits), ex.q)
    return Exercise(
        ex.prompt,
        solution=[degree, twiddle**2],
        modulus=ex.q,
        mistakes={
            "That is a child of this node.": [degree // 2, twiddle],
            "That is the twiddle factor which splits the node, and not c.": [degree, twiddle],
            "That is the sibling. Mind the minus sign in xᵈ − c.": [degree, -(twiddle**2)],
            "The twiddle factors do not come in their natural order.": (
                [degree, pow(ex.psi, 2 * ex.k, ex.q)]
            ),
        },
    )


def barrett_range(ex: Question) -> Exercise:
    q = ex.q
    d = ex.d
    s = ex.s
    v = ex.v

    def extremes(half: int, words: range) -> list[int]:
        results = [a - q * (((a >> d) * v + half) >> s) for a in words]
        return [min(results), max(results)]

    half = 1 << (s - 1)
    signed = range(-(2**15), 2**15)
    return Exercise(
        ex.prompt,
        solution=extremes(half, signed),
        mistakes={
            "That is the range of an exact reduction. This estimate is sometimes off by one.": (
                [-(q // 2), q // 2]
            ),
            "That rounds the estimate down. Round it to the nearest integer.": extremes(0, signed),
            "That takes a from 0..2¹⁶ − 1. The words are signed.": extremes(half, range(2**16)),
        },
    )


def last_constant(ex: Question) -> Exercise:
    r = 2**32
    scale = pow(2, -ex.layers, ex.q)
    return Exercise(
        ex.prompt,
        solution=r**2 * scale,
        modulus=ex.q,
        mistakes={
            "That cancels one Montgomery reduction, and there is another.": r * scale,
            "That cancels the layers alone. Each Montgomery reduction divides by R.": scale,
            "Each layer of the inverse NTT also doubles its outputs.": r**2,
        },
    )


def untwist(ex: Question) -> Exercise:
    def finished(sign: int, leaf: int | None) -> list[list[int]]:
        results = []
        for (c,) in ex.cases:
            unscale = pow(len(c) // leaf, -1, ex.q) if leaf else 1
            results.append([v * unscale * pow(ex.xi, sign * i, ex.q) for i, v in enumerate(c)])
        return results

    return Exercise(
        ex.prompt,
        solution=finished(-1, 4),
        modulus=ex.q,
        mistakes={
            "That twists once more, and does not undo the twist.": finished(1, 4),
            "That is the scale of a complete NTT. This one has fewer layers.": finished(-1, 1),
            "Each layer of the inverse NTT has doubled its outputs.": finished(-1, None),
        },
    )


def two_primes(ex: Question) -> Exercise:
    whole = ex.p1 * ex.p2
    joined = [crt(case, [ex.p1, ex.p2]) for case in ex.cases]
    integers = [ex.L + (c - ex.L) % whole for c in joined]
    return Exercise(
        ex.prompt,
        solution=[centre(c, ex.q) for c in integers],
        mistakes={
            "That takes c from 0 on, and c may be negative.": [centre(c, ex.q) for c in joined],
            "That centres c modulo p₁p₂, but its range is not symmetric.": (
                [centre(centre(c, whole), ex.q) for c in joined]
            ),
            "That is c itself. Reduce it modulo q.": integers,
            "The residue is right, but it is not centred modulo q.": [c % ex.q for c in integers],
        },
    )
