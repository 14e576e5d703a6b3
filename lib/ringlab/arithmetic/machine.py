"""The three ways in which portable C computes modulo m, and how large each leaves its results."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ringlab.arithmetic.reductions import Barrett
from ringlab.arithmetic.words import largest


@dataclass(frozen=True)
class Arithmetic:
    """Arithmetic modulo any m below 2³¹, in which every reduction gives the centred residue.

    It is also the base of the two faster kinds. All bounds are on absolute values.
    """

    modulus: int
    bits: int

    @property
    def limit(self) -> int:
        """The most that a word can hold."""
        return largest(self.bits)

    @property
    def capacity(self) -> int:
        """The largest sum of products that one reduction can take."""
        return self.modulus << 30

    @property
    def factor(self) -> int:
        """What reducing a sum of products divides it by."""
        return 1

    @property
    def reduced(self) -> int:
        """The bound on a word after a reduction."""
        return self.modulus // 2

    def narrowed(self, sums: Any) -> Any:
        """The bound on a sum of products after its reduction."""
        return np.minimum(sums, self.modulus // 2)


class MontgomeryArithmetic(Arithmetic):
    """For an odd modulus with two bits to spare: Montgomery reduces products, and Barrett sums."""

    @cached_property
    def barrett(self) -> Barrett:
        return Barrett(self.modulus, self.bits)

    @property
    def _correction(self) -> int:
        return self.modulus << (self.bits - 1)

    @property
    def capacity(self) -> int:
        return min(largest(2 * self.bits) - self._correction, 2**61)

    @property
    def factor(self) -> int:
        return 1 << self.bits

    @property
    def reduced(self) -> int:
        return max(map(abs, self.barrett.range()))

    def narrowed(self, sums: Any) -> Any:
        return np.where(sums == 0, 0, (sums + self._correction) >> self.bits)


class WrappingArithmetic(Arithmetic):
    """For a power of two: unsigned words wrap around, and only their low bits matter."""

    @property
    def limit(self) -> int:
        return (1 << self.bits) - 1


def arithmetic_for(modulus: int, bits: int | None = None, inputs: int = 0) -> Arithmetic:
    """The arithmetic in the smallest word that suits this modulus and this bound on inputs."""
    if modulus & (modulus - 1) == 0:
        return WrappingArithmetic(modulus, 32 if bits == 32 or modulus > 2**16 else 16)
    size = 16 if bits != 32 and modulus < 2**14 and inputs <= largest(16) else 32
    if modulus % 2 and modulus < 2 ** (size - 2):
        return MontgomeryArithmetic(modulus, size)
    return Arithmetic(modulus, size)
