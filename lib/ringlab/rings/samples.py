"""Seeded operands for measuring and testing, as rows. All keep the workload's promises."""

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.rings.ring import Ring
from ringlab.rings.workload import Promise, Workload


def thinned(rows: Ints, promise: Promise, ranks: Ints) -> Ints:
    """Zero but for the coefficients of the lowest ranks, as many as the weight allows."""
    return np.where(ranks < promise.terms(rows.shape[-1]), rows, 0)


def _as_taken(ring: Ring, workload: Workload, a: Ints, b: Ints) -> tuple[Ints, Ints]:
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
            rows[:] = thinned(
                rows, promise, (random.random(rows.shape) + (rows == 0)).argsort().argsort()
            )
    return _as_taken(ring, workload, *operands)


def at_ends(ring: Ring, promise: Promise, signs: Ints) -> Ints:
    """The end of the range that is larger once centred where a sign is +1, and else the other."""
    q, (low, high) = ring.q, promise.ends(ring.q)
    if promise.ternary:
        low, high = promise.span or (low, high)
    elif high - low >= q - 1:
        # For even q, q/2 is the extreme once centred and q − 1 is the extreme as stored.
        low, high = -(q // 2) if q % 2 else -1, q // 2
    else:
        low, high = max(low, -(q // 2)), min(high, q // 2)
    return np.where(signs > 0, *((high, low) if high >= -low else (low, high)))


def extreme_operands(ring: Ring, workload: Workload | bool) -> tuple[Ints, Ints]:
    """The largest coefficients: with equal signs, with signs in blocks of each power of two,
    and with the signs that add up in the lowest coefficient of a negacyclic product.

    A bounded weight goes to the highest coefficients, which fold, and then to the lowest.
    """
    at, workload = np.arange(ring.n), Workload.of(workload)
    ones, first = np.ones(ring.n, np.int64), np.where(at == 0, 1, -1)
    blocks = [1 - 2 * (at >> bit & 1) for bit in range((ring.n - 1).bit_length())]
    pairs = [(ones, ones), (-ones, ones), (-ones, -ones), (ones, first)]
    signs = zip(*pairs, *zip(blocks, blocks, strict=True), strict=True)
    places = [at[::-1], at] if workload.a.weight or workload.b.weight else [at]
    a, b = (
        np.vstack(
            [thinned(at_ends(ring, promise, np.array(x)), promise, ranks) for ranks in places]
        )
        for promise, x in zip((workload.a, workload.b), signs, strict=True)
    )
    return _as_taken(ring, workload, a, b)


def matrix_operands(ring: Ring, workload: Workload) -> list[tuple[Ints, Ints]]:
    """A matrix's entries and a vector's: random ones, and then extremes that all add up."""
    entries, columns = workload.rows * workload.columns, workload.columns
    (a, b), (u, v) = random_operands(ring, workload, entries), extreme_operands(ring, workload)
    return [(a, b[:columns]), (u[[0] * entries], v[[0] * columns])]
