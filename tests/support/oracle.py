"""Products by Sage, which shares no code with ringlab."""

import numpy as np
from sage.all import PolynomialRing, Zmod

from ringlab.rings.samples import extreme_operands, random_operands


def sage_products(ring, a, b):
    """The product of each pair of rows: centred for odd q, and in 0..q−1 for even q."""
    plain = PolynomialRing(Zmod(ring.q), "x")
    modulus, c = plain(list(ring.modulus)), np.zeros((len(a), ring.n), np.int64)
    for row, u, v in zip(c, np.asarray(a).tolist(), np.asarray(b).tolist(), strict=True):
        values = [int(value) for value in plain(u) * plain(v) % modulus]
        row[: len(values)] = values
    return np.where(c > ring.q // 2, c - ring.q, c) if ring.q % 2 else c


def operands(ring, small, count=3):
    """Random rows, then extreme ones."""
    pairs = zip(random_operands(ring, small, count), extreme_operands(ring, small), strict=True)
    return tuple(map(np.vstack, pairs))


def assert_multiplies(multiply, ring, a, b):
    np.testing.assert_array_equal(multiply(a, b), sage_products(ring, a, b))
