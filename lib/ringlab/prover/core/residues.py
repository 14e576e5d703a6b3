"""Arrays of residues, modulo an odd number or a power of two."""

import os
from collections.abc import Iterable
from math import ceil, log2
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ringlab.arithmetic.modular import factors

type Array = NDArray[Any]

LARGEST_MODULUS = 2**32
SECURITY = 140
"""One test lets a false identity pass with a chance below 2^−SECURITY."""


class Residues:
    """Arithmetic on NumPy arrays, modulo an odd number or a power of two.

    Modulo a power of two, the entries are whole words that wrap around, and only `zero` uses the
    modulus. The spare high bits are what an exact division shifts down.
    """

    def __init__(self, modulus: int) -> None:
        self.modulus, self.wraps = modulus, modulus % 2 == 0
        if modulus > LARGEST_MODULUS or (self.wraps and modulus.bit_count() > 1):
            raise ValueError(f"{modulus} is neither odd nor a power of two, or is too large")
        self.bits = 32 if self.wraps and modulus <= 2**16 else 64
        self.dtype = np.dtype(f"uint{self.bits}")

    def of(self, integers: Iterable[int]) -> Array:
        m = 1 << self.bits if self.wraps else self.modulus
        return np.array([x % m for x in integers], self.dtype)

    def reduced(self, x: Array) -> Array:
        """Reduce a product of two entries, or a sum of fewer than 2³² entries."""
        return x if self.wraps else x % self.dtype.type(self.modulus)

    def times(self, x: Array, c: int) -> Array:
        return self.reduced(x * self.of([c]))

    def minus(self, x: Array, y: Array) -> Array:
        return self.reduced(x + self.times(y, -1))

    def zero(self, x: Array) -> Array:
        """Which entries are zero modulo the modulus."""
        return np.asarray(x % self.dtype.type(self.modulus) == 0)

    def random(self, *shape: int) -> Array:
        """Residues from the system's generator. For an odd modulus, their bias is below 2⁻³²."""
        size = int(np.prod(shape)) * self.dtype.itemsize
        return self.reduced(np.frombuffer(os.urandom(size), self.dtype).reshape(shape))

    def points(self, degree: int) -> int:
        """How many random points test a polynomial of this degree.

        One that is not always zero is other than zero at a random point with a chance of at least
        1 − degree/p, where p is the modulus's least prime (Schwartz and Zippel). The chance is also
        at least 2^−degree: some finite difference of at most that order is a constant other than
        zero, and is a combination of at most 2^degree values at points that are each uniform.
        """
        degree = max(degree, 1)
        caught = max(1 - degree / min(factors(self.modulus)), 2.0 ** -min(degree, 40))
        return ceil(SECURITY / -log2(1 - caught * (1 - 2**-20)))


def coprime_parts(modulus: int) -> list[Residues]:
    """A modulus's odd part and its power of two."""
    if modulus < 1:
        raise ValueError(f"a modulus must be positive, and {modulus} is not")
    even = modulus & -modulus
    return [Residues(part) for part in (modulus // even, even) if part > 1]
