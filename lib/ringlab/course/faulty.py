"""The multipliers of the find-the-bug lab. Every one is wrong on purpose.

The lab shows the source of the NumPy ones, so their code does not say where the fault is.
"""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from math import inf
from typing import Any

import numpy as np

from ringlab.arithmetic.modular import Ints, centre
from ringlab.course.code import edited
from ringlab.kernels import Kernel
from ringlab.rings.operands import multiply_with
from ringlab.rings.ring import Ring
from ringlab.strategies import Strategy
from ringlab.strategies.schedule import PORTABLE


@dataclass(frozen=True)
class Suspect:
    """A multiplier in NumPy that is called like a `Kernel`. Its code gets centred operands."""

    ring: Ring
    code: Callable[..., Ints]
    constants: tuple[int, ...]
    small: bool = False

    def __call__(self, a: Any, b: Any) -> Any:
        def rows(left: Ints, right: Ints) -> Ints:
            pairs = zip(left, right, strict=True)
            return np.array([self.code(u, v, *self.constants) for u, v in pairs])

        return multiply_with(rows, self.ring, self.small, a, b)

    @property
    def source(self) -> str:
        """Its code, and the constants that it is given."""
        names = list(inspect.signature(self.code).parameters)[2:]
        given = ", ".join(f"{n} = {v}" for n, v in zip(names, self.constants, strict=True))
        return f"# {given}\n{inspect.getsource(self.code)}"


def fold(plain: Ints) -> Ints:
    """A plain product modulo x^n − x − 1."""
    n = (len(plain) + 1) // 2
    return plain[:n] + np.pad(plain[n:], (0, 1)) + np.pad(plain[n:], (1, 0))


def negacyclic_matrix(a: Ints) -> Ints:
    """The matrix of multiplication by a, modulo x^n + 1."""
    diagonal = np.subtract.outer(np.arange(len(a)), np.arange(len(a)))
    return np.where(diagonal < 0, -a[diagonal], a[diagonal])


def lifted(a: Ints, b: Ints, q: int, prime: int) -> Ints:
    c = fold(np.convolve(a, b % q)) % prime
    return np.asarray(centre(centre(c, prime), q))


def lifted_sparse(a: Ints, b: Ints, q: int, prime: int) -> Ints:
    c = fold(np.convolve(a, b)) % prime
    return np.asarray(centre(centre(c, prime), q))


def base_product(a: Ints, b: Ints, q: int, v: int) -> Ints:
    sums = centre(negacyclic_matrix(a) * b, q).sum(axis=1)
    return np.asarray(sums - q * (sums * v >> 26))


def lazy_schoolbook(a: Ints, b: Ints, q: int) -> Ints:
    sums = negacyclic_matrix(a).astype(np.int32) @ b.astype(np.int32)
    return np.asarray(centre(sums.astype(np.int64), q))


def swapped_twiddles(kernel: Kernel, tables: list[str], i: int, j: int) -> Kernel:
    """A copy of a kernel in which entries i and j of these tables have changed places."""

    def swap(table: re.Match[str]) -> str:
        entries = table[2].split(",")
        entries[i], entries[j] = entries[j], entries[i]
        return table[1] + ",".join(entries)

    return edited(kernel, rf"(\b(?:{'|'.join(tables)})\[\d+\] = \{{)([^}}]*)", swap)


def kyber_port() -> Kernel:
    """Kyber's NTT with two twiddles of its last layer swapped, in both transforms."""
    in_c = Kernel(Kernel.named("kyber768", "ntt").strategy.schedule(design=PORTABLE))
    return swapped_twiddles(in_c, ["zeta_6", "zeta_inv_1"], 21, 42)


_SCALE = r"(?<=x\[i\] = )(mont16_\d+)\((-?)\(int32_t\)(\d+) \* x\[i\]\)"
"""The product in the C pass that scales. Its groups are the reduction, a sign and the constant."""


@cache
def _small_ntt(q: int) -> Kernel:
    return Kernel(Strategy(Ring(q, "x^16+1")).cooley_tukey(2, layers=3).schedule(design=PORTABLE))


def right_scale(q: int) -> int:
    """The constant with which `scaled_ntt` is right."""
    [(_, sign, digits)] = re.findall(_SCALE, _small_ntt(q).files["parts.c"])
    return int(sign + digits)


def scaled_ntt(q: int, constant: int) -> Kernel:
    """Three layers of NTT modulo x^16 + 1, with this constant in its pass that scales."""
    return edited(_small_ntt(q), _SCALE, rf"\1({centre(constant, q)} * (int32_t)x[i])")


def toom_4(n: int, point: int) -> Kernel:
    """Toom-4 modulo 2^13 and x^n − 1. It is built even if `point` makes it lose too many bits."""
    padded = Strategy(Ring(2**13, f"x^{n}-1"), strict=False).embed(-(-n // 4) * 4)
    return Kernel(padded.toom(4, [0, 1, -1, 2, -2, point, inf]))
