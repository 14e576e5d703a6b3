"""Exercises of the chapter on the Toeplitz product for NTRU and NTRU Prime."""

from collections.abc import Sequence
from random import Random

import numpy as np

from ringlab.course.checker import Exercise
from ringlab.course.numbers import random_prime


def padded_diagonals(random: Random) -> Exercise:
    n = random.choice([3, 5])
    extra = random.choice([1, 3])
    a = random.sample(range(1, 10), n)
    zeros = [0] * extra
    return Exercise(
        f"Let $a$ have the coefficients ${', '.join(map(str, a))}$, lowest first. Take its matrix "
        f"modulo $x^{n} - 1$, and pad it to ${n + extra}$ rows. List the diagonals, from the top "
        "right corner to the bottom left.",
        given={"a": a, "rows": n + extra},
        solution=zeros + a[1:] + a + zeros,
        mistakes={
            "That starts from the bottom left corner.": (zeros + a[1:] + a + zeros)[::-1],
            "That pads a, and so changes the ring. The new diagonals go at the two ends.": (
                a[1:] + zeros + a + zeros
            ),
            "That moves the main diagonal. Half of the zeros go at each end.": (
                a[1:] + a + zeros + zeros
            ),
        },
    )


def _operations(n: int, chain: Sequence[int], overhead: bool = True, additions: bool = True) -> int:
    """The operations of a Toeplitz product that is cut in these ways, by KPC22's Table 1."""
    if not chain:
        return 2 * n * n - n if additions else n * n
    products, extra = (3, 3 * n - 1) if chain[0] == 2 else (6, 5 * n - 1)
    smaller = _operations(n // chain[0], chain[1:], overhead, additions)
    return products * smaller + (extra if overhead else 0)


def count(random: Random) -> Exercise:
    chain = random.choice([[3, 2], [3, 3, 2], [3, 2, 2]])
    n = random.randrange(8, 17) * int(np.prod(chain))
    return Exercise(
        f"A Toeplitz matrix of ${n}$ rows is cut ${', '.join(map(str, chain))}$ ways, in this "
        "order. How many operations does its product take, by KPC22's Table 1?",
        given={"n": n, "chain": chain},
        solution=_operations(n, chain),
        mistakes={
            "That counts the base products only. Each layer has additions of its own.": (
                _operations(n, chain, overhead=False)
            ),
            "That counts multiplications only. The table counts additions too.": (
                _operations(n, chain, overhead=False, additions=False)
            ),
            "That takes the layers in the opposite order, which changes the additions.": (
                _operations(n, chain[::-1])
            ),
        },
    )


def padding(random: Random) -> Exercise:
    n = random_prime(random, 870, 1800)

    def least(bases: range) -> int:
        lengths = (4 * int(3**i) * h << j for i in range(6) for j in range(8) for h in bases)
        return min(length for length in lengths if length >= n)

    return Exercise(
        f"Find the least length to which ${n}$ can be padded for one TMVP-4, then any number of "
        "layers of TMVP-3 and TMVP-2, and base products of $10$, $12$, $14$ or $16$ rows.",
        given={"n": n},
        solution=least(range(10, 17, 2)),
        mistakes={
            "That length ends in base products with an odd number of rows.": least(range(10, 17)),
            "That allows one TMVP-4, but its quarter does not come down to 10..16.": -(-n // 4) * 4,
        },
    )


def trinomial(random: Random) -> Exercise:
    n = random.choice([4, 5])
    a = random.sample(range(1, 10), n)

    def diagonals(*shifts: int) -> list[int]:
        return [sum(a[d + s] for s in shifts if 0 <= d + s < n) for d in range(1 - n, n)]

    return Exercise(
        f"Let $a$ have the coefficients ${', '.join(map(str, a))}$, lowest first. Modulo "
        f"$x^{n} - x - 1$, list the diagonals of the matrix $T$ of the Toeplitz form for NTRU "
        "Prime, from the top right corner to the bottom left. Do not change the corner.",
        given={"a": a},
        solution=diagonals(0, n, n - 1),
        mistakes={
            "That is the cyclic matrix. Here xⁿ = x + 1, so a high term lands twice.": (
                diagonals(0, n)
            ),
            "That starts from the bottom left corner.": diagonals(0, n, n - 1)[::-1],
            "The second copy lands one degree higher, so it comes from one degree lower.": (
                diagonals(0, n, n + 1)
            ),
        },
    )
