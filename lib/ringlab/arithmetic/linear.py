"""Linear systems modulo m, as the searches for an overflow solve them."""

from math import gcd

import numpy as np

from ringlab.arithmetic.modular import Ints


def times(left: Ints, right: Ints, m: int) -> Ints:
    """A product of matrices modulo m. It works in floats, which are exact up to 2¹¹ columns."""
    result = np.zeros((len(left), right.shape[1]), np.int64)
    for shift in range(m.bit_length() // 11 * 11, -1, -11):
        digits = (left % m >> shift & 0x7FF).astype(float)
        result = (result * 2**11 + (digits @ (right % m)).astype(np.int64)) % m
    return result


def levers(terms: Ints, m: int) -> Ints:
    """Row k of `terms` is a linear form's value at some probes, modulo m.

    Column k of the result combines the probes so that form k is 1 and the others are 0. It is 0 if
    no combination does that.
    """
    count, probes = terms.shape
    work = np.vstack([terms % m, np.eye(probes, dtype=np.int64)])
    free, pivots = list(range(probes)), {}
    for k in range(count):
        for j in [j for j in free if gcd(int(work[k, j]), m) == 1][:1]:
            column = work[:, j] * pow(int(work[k, j]), -1, m) % m
            work = (work - np.outer(column, work[k])) % m
            work[:, j], pivots[k] = column, j
            free.remove(j)
    levers = np.zeros((probes, count), np.int64)
    levers[:, list(pivots)] = work[count:, list(pivots.values())]
    return levers


def varied(terms: Ints, signs: Ints, m: int, random: np.random.Generator) -> Ints:
    """New goals for a few terms, most of all for the small ones. The first column stays.

    A Montgomery reduction leans to the side of its product, so it may pass m/2, or fall short.
    """
    sizes = signs * terms / m
    change = random.random(terms.shape) < np.where(sizes < 0.25, 0.5, 2 / len(terms))
    change[:, 0] = False
    fresh = np.maximum(sizes, 0.3) + 0.2 * random.random(terms.shape)
    return np.where(change, signs * (fresh * m).astype(np.int64), terms)
