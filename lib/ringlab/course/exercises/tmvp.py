"""Exercises of the chapter on Toeplitz matrix–vector products."""

from collections.abc import Sequence
from random import Random

import numpy as np

from ringlab.arithmetic.modular import is_prime
from ringlab.course.checker import Exercise
from ringlab.transforms.schemes import karatsuba

type _Poly = list[int]
type _Matrix = list[list[int]]


def diagonals(random: Random) -> Exercise:
    n, zeta = random.choice([3, 4]), random.choice([-3, -2, 2, 3, 5])
    a, extra = random.sample(range(1, 10), n), random.choice([1, 2])
    folded, zeros = [zeta * c for c in a[1:]], [0] * extra
    return Exercise(
        f"Let $a$ have the coefficients ${', '.join(map(str, a))}$, lowest first. Take its matrix "
        f"modulo $x^{n} {-zeta:+}$, and pad it to size ${n + extra}$. List the diagonals, from the "
        "top right corner to the bottom left.",
        given={"a": a, "zeta": zeta, "size": n + extra},
        solution=zeros + folded + a + zeros,
        mistakes={
            f"The fold has the wrong sign: here xⁿ is {zeta}.": (
                zeros + [-c for c in folded] + a + zeros
            ),
            "That starts from the bottom left corner.": (zeros + folded + a + zeros)[::-1],
            "That pads a, and so changes the ring. The new diagonals go at the two ends.": (
                folded + zeros + a + zeros
            ),
            "That is the cyclic matrix. What wraps around is multiplied by xⁿ.": (
                zeros + a[1:] + a + zeros
            ),
        },
    )


def transpose(random: Random) -> Exercise:
    def solution(e: _Matrix, w: _Matrix, t: _Poly, b: _Poly) -> _Poly:
        return list(np.dot(np.dot(t, w) * np.dot(e, b[::-1]), e))

    def drawn(k: int) -> tuple[_Matrix, _Matrix, _Poly, _Poly]:
        scheme = karatsuba(k)
        e, w = (
            [list(map(int, row)) for row in m] for m in (scheme.evaluation, scheme.interpolation)
        )
        return e, w, random.sample(range(1, 30), 2 * k - 1), random.sample(range(1, 30), k)

    return Exercise(
        "Write `toeplitz_product(E, W, t, b)`. It takes the two matrices of a scheme as lists of "
        "rows, the $2k - 1$ diagonals of a Toeplitz matrix, and $k$ numbers. It returns the "
        "product, by Theorem 1.",
        solution=solution,
        cases=[drawn(2), drawn(3), drawn(4)],
        mistakes={
            "That gives the sums of t[i + j]·b[j]. For a Toeplitz matrix, reverse b first.": (
                lambda e, w, t, b: solution(e, w, t, b[::-1])
            ),
            "That reverses the result in place of b, which suits the opposite order of the "
            "diagonals.": lambda e, w, t, b: solution(e, w, t, b[::-1])[::-1],
            "The result is upside down. Only b is reversed.": (
                lambda e, w, t, b: solution(e, w, t, b)[::-1]
            ),
        },
    )


def _operations(n: int, chain: Sequence[int], overhead: bool = True, additions: bool = True) -> int:
    """By KPC22's Table 1."""
    if not chain:
        return 2 * n * n - n if additions else n * n
    products, extra = (3, 3 * n - 1) if chain[0] == 2 else (6, 5 * n - 1)
    smaller = _operations(n // chain[0], chain[1:], overhead, additions)
    return products * smaller + (extra if overhead else 0)


def count(random: Random) -> Exercise:
    chain = random.choice([[3, 2], [3, 3, 2], [3, 2, 2]])
    n = random.randrange(8, 17) * int(np.prod(chain))
    return Exercise(
        f"A Toeplitz product of size ${n}$ is cut ${', '.join(map(str, chain))}$ ways, in this "
        "order. How many operations does it take, by KPC22's Table 1?",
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
    n = random.choice([p for p in range(870, 1800) if is_prime(p)])

    def least(bases: range) -> int:
        sizes = (4 * int(3**i) * h << j for i in range(6) for j in range(8) for h in bases)
        return min(size for size in sizes if size >= n)

    return Exercise(
        f"Find the least size to which ${n}$ can be padded for one TMVP-4, then any number of "
        "layers of TMVP-3 and TMVP-2, and base products of an even size from $10$ to $16$.",
        given={"n": n},
        solution=least(range(10, 17, 2)),
        mistakes={
            "That size ends in base products of an odd size.": least(range(10, 17)),
            "That allows one TMVP-4, but its quarter does not come down to 10..16.": -(-n // 4) * 4,
        },
    )
