"""What the Toeplitz formulas of KPC22 cost beside their products, counted by running them."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from ringlab.arithmetic.modular import Ints

# Equation (3). Product i is (MATRIX[i] · A / DIVISORS[i]) (VECTOR[i] · B).
MATRIX = (
    (0, -1, 3, 5, -15, -4, 12),
    (0, 1, -2, -7, 8, 12, 0),
    (0, 1, -4, -1, 16, -12, 0),
    (0, -1, 1, 7, -1, -6, 0),
    (0, -1, 5, -5, -5, 6, 0),
    (0, 1, 0, -5, 0, 4, 0),
    (1, -3, -5, 15, 4, -12, 0),
)
DIVISORS = 12, 12, 24, 24, 120, 120, 1
VECTOR = (
    *(tuple(point**j for j in range(4)) for point in (0, 1, -1, 2, -2, 3)),
    (0, 0, 0, 1),
)
OUTPUT = tuple(zip(*VECTOR, strict=True))[::-1]


def shared(ways: int, n: int) -> int:
    """The additions of TMVP-2 or TMVP-3, where a sum of the same diagonals is made only once."""
    m = n // ways
    sums: set[frozenset[int]] = set()
    for first in range((ways + 1) * m - 1):
        diagonals = range(first, first + ways * m, m)
        sums.add(frozenset(diagonals))
        if ways == 3:
            # Of the two pairs in a sum of three, take the one that its neighbour also has.
            sums.add(frozenset(diagonals[:2] if first // m % 2 else diagonals[1:]))
    pairs = ways * (ways - 1) // 2
    # Each pair of the vector's parts has one sum, and its product goes to two rows.
    return len(sums) + 3 * pairs * m


@dataclass(frozen=True)
class OperationCounts:
    """How many additions and scalings of whole blocks TMVP-4 takes, on each side.

    A block of the matrix has n/2 − 1 entries, and a block of a vector n/4.
    """

    counts: Counter[tuple[str, str]]
    right: bool
    """Whether it computes the blocks of equation (3)."""

    def _blocks(self, side: str, scalings: bool) -> int:
        additions = self.counts[side, "add"]
        return additions + self.counts[side, "scale"] if scalings else additions

    def operations(self, n: int, scalings: bool) -> int:
        matrices, vectors = (self._blocks(side, scalings) for side in ("matrix", "vector"))
        return matrices * (n // 2 - 1) + vectors * (n // 4)

    def formula(self, scalings: bool) -> str:
        matrices, vectors = (self._blocks(side, scalings) for side in ("matrix", "vector"))
        return f"{2 * matrices + vectors}n/4 − {matrices}"


def four_way(matrix: tuple[tuple[int, ...], ...] = MATRIX) -> OperationCounts:
    """TMVP-4 with shared factors, on blocks that are written as combinations of the inputs.

    With zᵏ for block 6 − k, the rows are z(z − 3)(z² − 1)(z² − 4) with one factor left out, so
    each factor is applied once for all the rows that have it.
    """
    counts = Counter[tuple[str, str]]()
    side = "matrix"

    def add(x: Ints, factor: int, y: Ints) -> Ints:
        counts[side, "add"] += 1
        if abs(factor) != 1:
            counts[side, "scale"] += 1
        return x + factor * y

    def both(x: Ints, factor: int, y: Ints) -> list[Ints]:
        if factor != 1:
            counts[side, "scale"] += 1
        return [add(x, sign, factor * y) for sign in (1, -1)]

    a = np.eye(7, dtype=int)[::-1]
    h = [add(a[k + 1], -3, a[k]) for k in range(6)]
    c = [add(h[k + 2], -1, h[k]) for k in range(4)]
    f = [add(h[k + 2], -4, h[k]) for k in (1, 2)]
    first, last = (add(c[k + 2], -4, c[k]) for k in (0, 1))
    third = add(add(a[5], -5, a[3]), 4, a[1])
    rows = [first, *both(f[1], 1, f[0]), *both(c[2], 2, c[1]), third, last]
    counts[side, "scale"] += sum(divisor != 1 for divisor in DIVISORS)
    # The sign of a row goes into its division.
    right = all(
        wanted in (tuple(row), tuple(-row)) for row, wanted in zip(rows, matrix, strict=True)
    )

    side = "vector"
    b, p = np.eye(4, dtype=int), np.eye(7, dtype=int)
    ones = both(add(b[0], 1, b[2]), 1, add(b[1], 1, b[3]))
    twos = both(add(b[0], 4, b[2]), 2, add(b[1], 4, b[3]))
    three = add(b[0], 3, add(b[1], 3, add(b[2], 3, b[3])))
    right &= np.array_equal([b[0], *ones, *twos, three, b[3]], VECTOR)
    (even, odd), (even_2, odd_2) = both(p[1], 1, p[2]), both(p[3], 1, p[4])
    outputs = [
        add(add(add(odd, 8, odd_2), 27, p[5]), 1, p[6]),
        add(add(even, 4, even_2), 9, p[5]),
        add(add(odd, 2, odd_2), 3, p[5]),
        add(add(add(even, 1, even_2), 1, p[5]), 1, p[0]),
    ]
    return OperationCounts(counts, right and np.array_equal(outputs, OUTPUT))
