"""Seeded operands for measuring and testing, as rows. All keep the workload's promises."""

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.rings.ring import Ring
from ringlab.rings.workload import Promise, Workload


def thinned(rows: Ints, promise: Promise, ranks: Ints) -> Ints:
    """The rows with zeros in all but as many coefficients as the promised weight allows.

    `ranks` gives each coefficient a number from 0 up, and those with the lowest numbers stay.
    """
    return np.where(ranks < promise.terms(rows.shape[-1]), rows, 0)


def _as_taken(ring: Ring, workload: Workload, a: Ints, b: Ints) -> tuple[Ints, Ints]:
    """The operands as a kernel takes them."""
    return ring.representatives(a), b if workload.small else ring.representatives(b)


def random_operands(
    ring: Ring, workload: Workload | bool, count: int, seed: int = 0
) -> tuple[Ints, Ints]:
    """Uniform coefficients within each range, at random places where the weight is bounded."""
    random, workload = np.random.default_rng(int(seed)), Workload.of(workload)
    operands = random.integers(0, ring.q, (2, count, ring.n))
    for rows, promise in zip(operands, (workload.a, workload.b), strict=True):
        if promise.span:
            low, high = promise.span if promise.ternary else promise.ends(ring.q)
            rows[:] = random.integers(low, high + 1, rows.shape)
        if promise.weight:
            # The ranks are random, except that zeros come last and so use none of the weight.
            keys = random.random(rows.shape) + (rows == 0)
            rows[:] = thinned(rows, promise, keys.argsort().argsort())
    return _as_taken(ring, workload, *operands)


def at_ends(ring: Ring, promise: Promise, signs: Ints) -> Ints:
    """Coefficients at the two ends of the promised range, one for each sign.

    A sign of +1 gives the end with the larger absolute value once centred, and −1 the other end.
    """
    q, (low, high) = ring.q, promise.ends(ring.q)
    if promise.ternary:
        low, high = promise.span or (low, high)
    elif high - low >= q - 1:
        # For even q, q/2 is the extreme once centred and q − 1 is the extreme as stored.
        low, high = -(q // 2) if q % 2 else -1, q // 2
    else:
        low, high = max(low, -(q // 2)), min(high, q // 2)
    if high >= -low:
        return np.where(signs > 0, high, low)
    return np.where(signs > 0, low, high)


def extreme_operands(ring: Ring, workload: Workload | bool) -> tuple[Ints, Ints]:
    """Pairs of operands whose coefficients lie at the ends of their ranges.

    Their signs are all equal, or alternate in blocks of each power of two, or are those that add up
    in the lowest coefficient of a negacyclic product. A bounded weight goes to the highest
    coefficients, which fold, and in further pairs to the lowest.
    """
    at, workload = np.arange(ring.n), Workload.of(workload)
    ones, first = np.ones(ring.n, np.int64), np.where(at == 0, 1, -1)
    blocks = [1 - 2 * (at >> bit & 1) for bit in range((ring.n - 1).bit_length())]
    pairs = [(ones, ones), (-ones, ones), (-ones, -ones), (ones, first)]
    pairs += [(block, block) for block in blocks]
    rankings = [at[::-1], at] if workload.a.weight or workload.b.weight else [at]

    def operand(promise: Promise, signs: list[Ints]) -> Ints:
        rows = at_ends(ring, promise, np.array(signs))
        return np.vstack([thinned(rows, promise, ranks) for ranks in rankings])

    a = operand(workload.a, [signs for signs, _ in pairs])
    b = operand(workload.b, [signs for _, signs in pairs])
    return _as_taken(ring, workload, a, b)


def matrix_operands(ring: Ring, workload: Workload) -> list[tuple[Ints, Ints]]:
    """Two pairs of a matrix and a vector: a random one, and one whose extremes all add up."""
    entries, columns = workload.rows * workload.columns, workload.columns
    (a, b), (u, v) = random_operands(ring, workload, entries), extreme_operands(ring, workload)
    return [(a, b[:columns]), (u[[0] * entries], v[[0] * columns])]
