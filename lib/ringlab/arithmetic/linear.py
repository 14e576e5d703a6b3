"""Linear systems modulo m, as the searches for an overflow solve them.

A search wants operands on which certain words are all large at once. Each word's residue is a
linear form in the operand, and the search knows the forms only by their values on some random
operands, the *probes*.
"""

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


def dual_basis(terms: Ints, m: int) -> Ints:
    """Combinations of the probes that each change one linear form, and leave the others alone.

    Row k of `terms` holds the values of form k at the probes, modulo m. Column k of the result
    combines the probes so that form k is 1 and the others are 0. It is 0 if no combination does
    that.
    """
    count, probes = terms.shape
    work = np.vstack([terms % m, np.eye(probes, dtype=np.int64)])
    free, pivots = list(range(probes)), {}
    for k in range(count):
        j = next((j for j in free if gcd(int(work[k, j]), m) == 1), None)
        if j is None:
            continue
        column = work[:, j] * pow(int(work[k, j]), -1, m) % m
        work = (work - np.outer(column, work[k])) % m
        work[:, j] = column
        pivots[k] = j
        free.remove(j)
    basis = np.zeros((probes, count), np.int64)
    basis[:, list(pivots)] = work[count:, list(pivots.values())]
    return basis


def perturbed_goals(terms: Ints, signs: Ints, m: int, random: np.random.Generator) -> Ints:
    """New goals for the terms of a sum, with one candidate in each column. The first is kept.

    A few terms get a larger goal with the wanted sign, above all those that are still small. A goal
    may pass m/2, since the result of a Montgomery reduction can do so.
    """
    magnitudes = signs * terms / m
    change = random.random(terms.shape) < np.where(magnitudes < 0.25, 0.5, 2 / len(terms))
    change[:, 0] = False
    fresh = np.maximum(magnitudes, 0.3) + 0.2 * random.random(terms.shape)
    return np.where(change, signs * (fresh * m).astype(np.int64), terms)
