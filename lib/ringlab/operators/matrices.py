"""Sparse integer matrices modulo m < 2³¹."""

from typing import Any

import numpy as np

from ringlab.arithmetic.modular import Ints, centre

type Matrix = Any
"""A SciPy sparse array of centred 64-bit entries."""


def sparse(entries: Ints, rows: Ints, columns: Ints, shape: tuple[int, int], m: int) -> Matrix:
    """The matrix with these entries. Those at the same place are added."""
    from scipy.sparse import csr_array  # Slow to import, and a cached kernel never needs it.

    return reduced(csr_array((entries, (rows, columns)), shape, dtype=np.int64), m)


def identity(size: int, m: int) -> Matrix:
    steps = np.arange(size)
    return sparse(np.ones(size, np.int64), steps, steps, (size, size), m)


def reduced(matrix: Matrix, m: int) -> Matrix:
    """The same matrix, centred, with no stored zeros."""
    result = matrix.tocsr(copy=True)
    result.data = centre(result.data, m)
    result.eliminate_zeros()
    return result


def times(left: Matrix, right: Any, m: int) -> Any:
    """left·right modulo m, where `right` is sparse or dense with absolute values below m."""
    reduce = centre if isinstance(right, np.ndarray) else reduced
    if m * m * left.shape[1] < 2**63:
        return reduce(left @ right, m)
    # Cut the left entries into 11-bit digits, so that no sum of products outgrows 64 bits.
    result = None
    for shift in 22, 11, 0:
        digits = left.copy()
        digits.data = left.data % m >> shift & 0x7FF
        part = digits @ right
        result = reduce(part if result is None else result * 2**11 + part, m)
    return result
