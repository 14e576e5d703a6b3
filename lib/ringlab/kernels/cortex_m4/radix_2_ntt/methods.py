"""Three ways to multiply both halves of a register by a constant, with the ranges of halves.inc.

The registers named q, t, u and z are those of halves.inc, where z holds the constant.
"""

from dataclasses import dataclass
from typing import ClassVar

from ringlab.arithmetic.modular import centre
from ringlab.arithmetic.reductions import nearest


def load(register: str, value: int) -> list[str]:
    """Put a word into a register."""
    high, low = divmod(value % 2**32, 2**16)
    code = [f"movw {register}, #{low}"]
    if high:
        code.append(f"movt {register}, #{high}")
    return code


@dataclass(frozen=True)
class MontgomeryMethod:
    """The paper's method: three multiplications for each half."""

    q: int
    name: ClassVar[str] = "montgomery"
    reduce: ClassVar[str] = "montgomery_reduce"
    """The macro for a 32-bit sum of products."""
    width: ClassVar[int] = 2
    """The bytes of a twiddle factor."""
    divisor: ClassVar[int] = 2**16
    """What `reduce` divides by."""

    def form(self, constant: int) -> int:
        """What z holds, to multiply by this constant."""
        return int(centre(constant << 16, self.q)) % 2**16

    def times(self, bound: int, constant: int | None = None) -> int:
        """The bound on a product with this constant, or with any."""
        factor = self.q // 2 if constant is None else abs(int(centre(constant << 16, self.q)))
        return self.reduced(bound * factor)

    def reduced(self, bound: int) -> int:
        """The bound after `reduce`."""
        if bound + (self.q << 15) >= 2**31:
            raise OverflowError(f"a sum of {bound:,} is too large for Montgomery's reduction")
        return (bound + (self.q << 15)) >> 16

    def setup(self) -> list[str]:
        """Code that loads the method's constants, at the start of a function."""
        return load("q", self.q - (pow(self.q, -1, 2**16) << 16))

    def centring(self, registers: list[str]) -> list[str]:
        """Code that centres any halves exactly."""
        return [*load("z", nearest(2**32, self.q)), *(f"centre_packed {r}" for r in registers)]


class BarrettMethod(MontgomeryMethod):
    """Barrett multiplication for twiddle factors, and Montgomery reduction for sums of products."""

    name, width = "barrett", 4

    def form(self, constant: int) -> int:
        w = int(centre(constant, self.q))
        return (nearest(-w << 16, self.q) << 16 | w % 2**16) % 2**32

    def times(self, bound: int, constant: int | None = None) -> int:
        return self.q * (2**16 + bound) >> 17

    def setup(self) -> list[str]:
        return [*super().setup(), *load("u", 2**15)]

    def centring(self, registers: list[str]) -> list[str]:
        return [*super().centring(registers), *load("u", 2**15)]


class PlantardMethod(MontgomeryMethod):
    """Two multiplications for each half, and every result is centred."""

    name, reduce, width, divisor = "plantard", "plantard_reduce", 4, -(2**32)

    def form(self, constant: int) -> int:
        return int(centre(constant * self.divisor % self.q, self.q)) * self.inverse % 2**32

    @property
    def inverse(self) -> int:
        return pow(self.q, -1, 2**32)

    def times(self, bound: int, constant: int | None = None) -> int:
        return self.reduced(bound * (self.q // 2))

    def reduced(self, bound: int) -> int:
        if bound >= (2**15 - self.q // 2 - 2) << 16:
            raise OverflowError(f"a sum of {bound:,} is too large for Plantard's reduction")
        return self.q // 2

    def setup(self) -> list[str]:
        return [*load("q", self.q), *load("u", 2**15 + self.q // 2)]

    def centring(self, registers: list[str]) -> list[str]:
        return [*load("z", self.form(1)), *(f"plantard_times {r}, {r}, t" for r in registers)]


METHODS = {method.name: method for method in (MontgomeryMethod, BarrettMethod, PlantardMethod)}
