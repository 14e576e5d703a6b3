"""Seeded operands for measuring and testing, as rows."""

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.rings.ring import Ring


def random_operands(ring: Ring, small: bool, count: int, seed: int = 0) -> tuple[Ints, Ints]:
    """Uniform coefficients; those of b are −1, 0 or 1 if `small`."""
    random = np.random.default_rng(int(seed))
    a, b = ring.representatives(random.integers(0, ring.q, (2, count, ring.n)))
    return a, random.integers(-1, 2, b.shape) if small else b


def extreme_operands(ring: Ring, small: bool) -> tuple[Ints, Ints]:
    """The largest coefficients: with equal signs, with signs in blocks of each power of two,
    and with the signs that add up in the lowest coefficient of a negacyclic product.
    """
    at = np.arange(ring.n)
    ones, first = np.ones(ring.n, np.int64), np.where(at == 0, 1, -1)
    blocks = [1 - 2 * (at >> bit & 1) for bit in range((ring.n - 1).bit_length())]
    pairs = [(ones, ones), (-ones, ones), (-ones, -ones), (ones, first)]
    a, b = (
        np.array(signs) for signs in zip(*pairs, *zip(blocks, blocks, strict=True), strict=True)
    )

    def full(signs: Ints) -> Ints:
        # For even q, q/2 is the extreme once centred and q − 1 is the extreme as stored.
        return signs * (ring.q // 2) if ring.q % 2 else np.where(signs > 0, ring.q // 2, ring.q - 1)

    return full(a), b if small else full(b)
