"""Barrett's and Montgomery's reductions on real word sizes, with their exact output ranges."""

from typing import Any

from ringlab.arithmetic.modular import centre, checked_modulus, integer
from ringlab.arithmetic.words import checked_bits, largest, wrap
from ringlab.errors import InputError


def nearest(numerator: int, denominator: int) -> int:
    """The integer nearest to a fraction, rounding halves up."""
    return (2 * numerator + denominator) // (2 * denominator)


def _interval(low: Any, high: Any, bits: int) -> tuple[int, int]:
    low, high = integer(low, "an input"), integer(high, "an input")
    if low > high:
        raise InputError(f"the range {low}..{high} is empty")
    for end in low, high:
        if not -largest(bits) - 1 <= end <= largest(bits):
            raise InputError(f"the input {end} does not fit a signed {bits}-bit word")
    return low, high


class Barrett:
    """a ↦ a − q·t, where t estimates a/q as (a·multiplier) >> shift.

    By default the shift is the largest whose multiplier fits a word, and the estimate is rounded.
    `shift=32` in 32 bits is the Cortex-M4's pair `smmulr`, `mls`.
    """

    def __init__(
        self,
        q: int,
        bits: int = 16,
        *,
        shift: int | None = None,
        multiplier: int | None = None,
        rounding: bool = True,
    ) -> None:
        self.q, self.bits, self.rounding = checked_modulus(q), checked_bits(bits), bool(rounding)
        if self.q > largest(self.bits):
            raise InputError(f"q = {self.q} does not fit a signed {self.bits}-bit word")
        if shift is None:
            shift = self.bits - 2 + (self.q - 1).bit_length()
        self.shift = integer(shift, "the shift", least=1)
        if self.shift >= 2 * self.bits:
            raise InputError(f"a shift by {self.shift} leaves nothing of {2 * self.bits} bits")
        if multiplier is None:
            multiplier = nearest(1 << self.shift, self.q)
        self.multiplier = integer(multiplier, "the multiplier", least=1)
        if self.multiplier > largest(self.bits):
            raise InputError(f"the multiplier {self.multiplier} does not fit {self.bits} bits")
        self._half = 1 << (self.shift - 1) if self.rounding else 0

    def __repr__(self) -> str:
        estimate = f"a·{self.multiplier}" + (f" + 2^{self.shift - 1}" if self.rounding else "")
        return f"Barrett in {self.bits} bits: a − {self.q}·(({estimate}) >> {self.shift})"

    def quotient(self, a: int) -> int:
        """The estimate of a/q."""
        a, _ = _interval(a, a, self.bits)
        return (a * self.multiplier + self._half) >> self.shift

    def __call__(self, a: int) -> int:
        return integer(a, "an input") - self.q * self.quotient(a)

    def range(self, low: int | None = None, high: int | None = None) -> tuple[int, int]:
        """The least and the greatest output over low..high, by default over every word."""
        top = largest(self.bits)
        low, high = _interval(
            -top - 1 if low is None else low, top if high is None else high, self.bits
        )
        # The output is a sawtooth, and its teeth drift one way only: the extremes lie at the
        # ends, or beside the first or the last jump.
        candidates = {low, high}
        for t in self.quotient(low) + 1, self.quotient(high):
            jump = -((self._half - (t << self.shift)) // self.multiplier)
            candidates |= {a for a in (jump - 1, jump) if low <= a <= high}
        outputs = [self(a) for a in candidates]
        return min(outputs), max(outputs)


class Montgomery:
    """a ↦ (a − k·q)/R with R = 2^bits, where the signed word k makes the division exact.

    The input is a double word, and the output is congruent to a/R. With `add=True` the multiple
    of q is added instead, as `smlal` does; the two differ only where k is −R/2.
    """

    def __init__(self, q: int, bits: int = 16, *, add: bool = False) -> None:
        self.q, self.bits, self.add = checked_modulus(q), checked_bits(bits), bool(add)
        if self.q % 2 == 0:
            raise InputError(f"Montgomery's reduction divides by 2, so q must be odd, not {self.q}")
        if self.q > largest(self.bits):
            raise InputError(f"q = {self.q} does not fit a signed {self.bits}-bit word")
        self.R = 1 << self.bits
        self._step = self.q if self.add else -self.q
        self.inverse: int = wrap(pow(-self._step, -1, self.R), self.bits)
        """1/q modulo R, or −1/q with `add=True`."""

    def __repr__(self) -> str:
        k = f"(a·{self.inverse} mod± 2^{self.bits})"
        sign = "+" if self.add else "−"
        return f"Montgomery in {self.bits} bits: (a {sign} {self.q}·{k}) / 2^{self.bits}"

    def __call__(self, a: int) -> int:
        a, _ = _interval(a, a, 2 * self.bits)
        return int((a + wrap(a * self.inverse, self.bits) * self._step) >> self.bits)

    def form(self, constant: int) -> int:
        """constant·R, centred: multiply by this and reduce, and the R cancels."""
        return int(centre(integer(constant, "the constant") * self.R, self.q))

    def range(self, low: int, high: int) -> tuple[int, int]:
        """The least and the greatest output over low..high."""
        low, high = _interval(low, high, 2 * self.bits)
        if high - low < 2**15:
            outputs = [self(a) for a in range(low, high + 1)]
            return min(outputs), max(outputs)
        # An output r comes from the inputs r·R + j·q, where j is a signed word (or minus one).
        first, last = -self.R // 2 + self.add, self.R // 2 - 1 + self.add

        def occurs(r: int) -> bool:
            least, most = -((r * self.R - low) // self.q), (high - r * self.R) // self.q
            return max(first, least) <= min(last, most)

        bottom, top = (low - last * self.q) >> self.bits, (high - first * self.q) >> self.bits
        return (
            next(filter(occurs, range(bottom, top + 1))),
            next(filter(occurs, range(top, bottom - 1, -1))),
        )
