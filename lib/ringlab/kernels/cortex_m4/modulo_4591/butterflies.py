"""Butterflies of the mixed-radix transforms, from the matrices that the strategy gives."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ringlab.arithmetic.modular import Ints, centre, inverses, root_of_unity
from ringlab.kernels.cortex_m4.modulo_4591.body import Bounded, HalfPair, LoopBody

type Outputs = Iterator[tuple[int, Bounded]]
"""A butterfly's outputs, each with its index. One is computed only once the last is stored."""


def _row(body: LoopBody, factors: Ints, inputs: Sequence[Bounded]) -> Bounded:
    """Σ factor·input. One input starts the sum, and the rest go in pairs (Algorithms 13 and 14)."""
    terms = list(zip(inputs, factors.T, strict=True))
    total = None
    while terms:
        if len(terms) % 2 or (total is None and (terms[0][1] == 1).all()):
            total = body.times(*terms.pop(0), total)
        else:
            (x, c), (y, d), *terms = terms
            total = body.dot(body.pack(x, y), (c, d), total)
    assert total is not None
    return total


def merged(body: LoopBody, layers: Sequence[Ints], inputs: dict[int, Bounded]) -> Outputs:
    """Merged layers, in registers. An input that is absent is zero.

    Each layer is given as a matrix for every iteration of the outermost loop.
    """
    *earlier, last = layers
    if earlier:
        inputs = dict(merged(body, earlier, inputs))
    columns = [[s for s in sorted(inputs) if row[s]] for row in last.any(axis=0)]
    for t in sorted(range(len(columns)), key=lambda t: columns[t]):
        yield t, _row(body, last[:, t, columns[t]], [inputs[s] for s in columns[t]])


def _halved(constants: Ints, q: int) -> tuple[Ints, Ints]:
    """A cyclic convolution's constants for its two halves, with the inverse's 1/2 in them."""
    rotated, half = np.roll(constants, len(constants) // 2), pow(2, -1, q)
    return (constants + rotated) * half % q, (constants - rotated) * half % q


def rader_17(body: LoopBody, matrix: Ints, load: Callable[[int], Bounded], rows: int) -> Outputs:
    """Rader's butterfly of radix 17 (Appendix B), on 17 inputs or on the first `rows` = 9.

    Its cyclic convolution of length 16 splits into a negacyclic one of length 8, and a cyclic and a
    negacyclic one of length 4.
    """
    g = root_of_unity(16, 17)
    cycle = [pow(g, e, 17) for e in range(16)]
    scale = int(matrix[0, 0])
    cyclic_8, negacyclic_8 = _halved(matrix[cycle, 1], body.q)
    cyclic_4, negacyclic_4 = _halved(cyclic_8[:8], body.q)

    # Entries i and i + 4 share a word, so that outputs j and j + 4 share their constants.
    sums: list[Sequence[Bounded]] = []
    eights: list[tuple[HalfPair, Sequence[int]]] = []
    for run in [(0, 1), (2, 3)] if rows == 17 else [range(4)]:
        x = {i: load(cycle[-i]) for i in range(16) if i % 4 in run and cycle[-i] < rows}
        for i in run:
            if rows == 17:
                first, second = body.pack(x[i], x[i + 4]), body.pack(x[i + 8], x[i + 12])
                sums.append(body.add_pairs(first, second))
                eights.append((body.add_pairs(first, second, -1), (i, i + 4)))
            else:
                # Entries k and k + 8 are inputs s and 17 − s, and one of the two is zero. So their
                # sum is the other one, and so is their difference, up to a sign.
                places = [k if k in x else k + 8 for k in (i, i + 4)]
                pair = body.pack(*(x[k] for k in places))
                sums.append(pair)
                eights.append((pair, places))
    cyclic, negacyclic = [], []
    for i in 0, 1:
        first, second = (body.pack(sums[i][half], sums[i + 2][half]) for half in (0, 1))
        cyclic.append((body.add_pairs(first, second), (i, i + 2)))
        negacyclic.append((body.add_pairs(first, second, -1), (i, i + 2)))

    def convolved(
        words: Sequence[tuple[HalfPair, Sequence[int]]], constants: Ints, starts: dict[int, Bounded]
    ) -> dict[int, Bounded]:
        totals = dict(starts)
        for pair, places in words:
            for j in totals:
                factors = [constants[(j - i) % len(constants)] for i in places]
                totals[j] = body.dot(pair, factors, totals[j])
        return totals

    def both_signs(
        words: Sequence[tuple[HalfPair, Sequence[int]]], constants: Ints, starts: dict[int, Bounded]
    ) -> Outputs:
        for j, total in convolved(words, constants, starts).items():
            other = body.mirror(starts[j], total)
            yield from [(j, total), (j + len(constants) // 2, other)]

    start = body.times(load(0), scale)
    yield 0, convolved(cyclic, np.array([scale]), {0: start})[0]
    fours = convolved(cyclic, cyclic_4, dict.fromkeys(range(4), start))
    halves = dict(both_signs(negacyclic, negacyclic_4, fours))
    for j in range(4):
        for k, value in both_signs(eights, negacyclic_8, {k: halves[k] for k in (j, j + 4)}):
            yield cycle[k], value


def mirrored_17(body: LoopBody, matrix: Ints, load: Callable[[int], Bounded]) -> Outputs:
    """Radix 17 on nine inputs of degrees −4 to 4, in 32 double multiplications for Rader's 48.

    Outputs t and −t share the part that is even in the degree, and differ in the sign of the odd.
    """
    x = [load(s) for s in range(9)]
    half = pow(2, -1, body.q)
    even, odd = list[tuple[HalfPair, Ints]](), list[tuple[HalfPair, Ints]]()
    # Modulo 17, 4² = −1. So where degrees d and ±4d share a register, outputs t and 4t multiply it
    # by the same two constants, swapped or with a sign changed, and one load serves both.
    for degrees in np.array([[1, 4], [2, 3]]):
        above, below = (body.pack(*(x[s] for s in 4 + sign * degrees)) for sign in (1, -1))
        for sign, words in (1, even), (-1, odd):
            factors = (matrix[:, 4 + degrees] + sign * matrix[:, 4 - degrees]) * half
            words.append((body.add_pairs(above, below, sign), factors))

    def part(words: Sequence[tuple[HalfPair, Ints]], t: int, total: Bounded) -> Bounded:
        for pair, factors in words:
            total = body.dot(pair, list(factors[t]), total)
        return total

    yield 0, part(even, 0, x[4])
    for t in 1, 4, 2, 8, 3, 12, 6, 7:
        shared = part(even, t, x[4])
        total = part(odd, t, shared)
        other = body.mirror(shared, total)
        yield from [(t, total), (17 - t, other)]


def deferred(layers: Sequence[Ints], q: int) -> list[Ints]:
    """The same map, where each layer leaves the factor of a whole output to the next."""
    first, *rest = layers
    if not rest:
        return [first]
    factors = np.take_along_axis(first, (first != 0).argmax(axis=2)[..., None], axis=2)
    following = centre(rest[0] * factors.transpose(0, 2, 1), q)
    return [centre(first * inverses(factors, q), q), *deferred([following, *rest[1:]], q)]
