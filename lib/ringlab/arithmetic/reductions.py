"""Barrett's, Montgomery's and Plantard's reductions on words, with their exact output ranges."""

from typing import Any

from ringlab.arithmetic.modular import centre, checked_modulus, integer
from ringlab.arithmetic.words import checked_bits, largest, wrap
from ringlab.errors import InputError


def nearest(numerator: int, denominator: int) -> int:
    """The integer nearest to a fraction, rounding halves up."""
    return (2 * numerator + denominator) // (2 * denominator)


def _checked_word(q: Any, bits: Any) -> tuple[int, int]:
    """The modulus and the word size as integers, if the one fits the other."""
    q, bits = checked_modulus(q), checked_bits(bits)
    if q > largest(bits):
        raise InputError(f"q = {q} does not fit a signed {bits}-bit word")
    return q, bits


def _interval(low: Any, high: Any, bits: int) -> tuple[int, int]:
    low, high = integer(low, "an input"), integer(high, "an input")
    if low > high:
        raise InputError(f"the range {low}..{high} is empty")
    for end in low, high:
        if not -largest(bits) - 1 <= end <= largest(bits):
            raise InputError(f"the input {end} does not fit a signed {bits}-bit word")
    return low, high


class Barrett:
    """Barrett's reduction: a ↦ a − q·t, where t estimates a/q as (a·multiplier) >> shift.

    It takes a signed word of `bits` bits, and gives a small one that is congruent to it modulo q.

    >>> Barrett(3329)(10000), Barrett(3329).range()
    (13, (-1664, 1664))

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
        self.q, self.bits = _checked_word(q, bits)
        self.rounding = bool(rounding)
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


def _greatest(count: int, u: int, v: int, slope: int, offset: int, divisor: int) -> int:
    """The greatest u·x + v·y for 0 ≤ x < count, where y = ⌊(slope·x + offset)/divisor⌋.

    Of all the x that share one y, only the first or the last can win. That x is again a rounded
    linear function of y, so the two swap roles, and the numbers shrink as in Euclid's algorithm.
    """
    u, base = u + v * (slope // divisor), v * (offset // divisor)
    slope, offset = slope % divisor, offset % divisor
    last_y = (slope * (count - 1) + offset) // divisor
    if last_y == 0:
        return base + max(0, u * (count - 1))
    if u >= 0:
        earlier = _greatest(last_y, v, u, divisor, divisor - offset - 1, slope)
        return base + max(earlier, u * (count - 1) + v * last_y)
    later = v + _greatest(last_y, v, u, divisor, divisor - offset + slope - 1, slope)
    return base + max(0, later)


class BarrettProduct:
    """Barrett's product by a constant b: a ↦ a·b − q·t, where t = round(a·b′/2^shift).

    It takes a signed word a, and gives a small value that is congruent to a·b modulo q.

    >>> BarrettProduct(3329, 17)(1000)
    355

    The constant is centred, and b′ = round(b·2^shift/q) is its `companion`. The default shift, one
    less than the word's bits, is that of Neon's `sqrdmulh`.
    """

    def __init__(self, q: int, b: int, bits: int = 16, *, shift: int | None = None) -> None:
        self.q, self.bits = _checked_word(q, bits)
        self.b = int(centre(integer(b, "the constant"), self.q))
        self.shift = self.bits - 1 if shift is None else integer(shift, "the shift", least=1)
        if self.shift > self.bits:
            raise InputError(f"a shift of more than {self.bits} needs a companion of two words")
        self.companion = nearest(self.b << self.shift, self.q)

    def __repr__(self) -> str:
        estimate = f"round(a·{self.companion} / 2^{self.shift})"
        return f"Barrett product in {self.bits} bits: a·{self.b} − {self.q}·{estimate}"

    def quotient(self, a: int) -> int:
        """The estimate of a·b/q."""
        a, _ = _interval(a, a, self.bits)
        return nearest(a * self.companion, 1 << self.shift)

    def __call__(self, a: int) -> int:
        return integer(a, "an input") * self.b - self.q * self.quotient(a)

    def range(self, low: int | None = None, high: int | None = None) -> tuple[int, int]:
        """The least and the greatest output over low..high, by default over every word."""
        top = largest(self.bits)
        low, high = _interval(
            -top - 1 if low is None else low, top if high is None else high, self.bits
        )
        quotient = self.companion, low * self.companion + (1 << self.shift - 1), 1 << self.shift
        return (
            low * self.b - _greatest(high - low + 1, -self.b, self.q, *quotient),
            low * self.b + _greatest(high - low + 1, self.b, -self.q, *quotient),
        )


def _quotients(low: int, high: int, q: int, R: int, add: bool) -> tuple[int, int]:
    """The least and the greatest whole (a − j·q)/R for a in low..high, with j centred modulo R."""
    # Adding k·q for a signed word k subtracts j·q for j = −k, so the ends of the range swap.
    first, last = (-R // 2 + 1, R // 2) if add else (-R // 2, R // 2 - 1)
    if high - low < 2**15:
        inverse = pow(q, -1, R)
        found = [(a - ((a * inverse - first) % R + first) * q) // R for a in range(low, high + 1)]
        return min(found), max(found)

    def occurs(r: int) -> bool:
        least, most = -((r * R - low) // q), (high - r * R) // q
        return max(first, least) <= min(last, most)

    bottom, top = (low - last * q) // R, (high - first * q) // R
    return (
        next(filter(occurs, range(bottom, top + 1))),
        next(filter(occurs, range(top, bottom - 1, -1))),
    )


class Montgomery:
    """Montgomery's reduction: a ↦ (a − k·q)/R, where R = 2^bits and k makes the division exact.

    It takes a signed double word, and gives a value that is congruent to a/R modulo q. So a
    constant is stored in its `form`, which holds a factor R:

    >>> reduce = Montgomery(3329)
    >>> reduce(1000 * reduce.form(17))
    355

    With `add=True` the multiple of q is added instead, as `smlal` does. The two differ only where
    the signed word k is −R/2.
    """

    def __init__(self, q: int, bits: int = 16, *, add: bool = False) -> None:
        if checked_modulus(q) % 2 == 0:
            raise InputError(f"Montgomery's reduction divides by 2, so q must be odd, not {q}")
        self.q, self.bits = _checked_word(q, bits)
        self.add = bool(add)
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
        return _quotients(*_interval(low, high, 2 * self.bits), self.q, self.R, self.add)


class Plantard:
    """Plantard's reduction: a ↦ ((p + 2^α)·q) >> bits, where p is the top half of a/q mod R².

    Here R = 2^bits. It takes a double word a in `domain`, and gives a value that is congruent to
    −a/R² modulo q.

    >>> reduce = Plantard(3329)
    >>> reduce(1000 * reduce.form(17))
    355

    If a is a word times a constant, then `twiddle` has the factor 1/q ready, and one product is
    saved. By default α is the largest for which 2^α·q fits a signed word.
    """

    def __init__(self, q: int, bits: int = 16, *, alpha: int | None = None) -> None:
        self.q, self.bits = checked_modulus(q), checked_bits(bits)
        if self.q % 2 == 0:
            raise InputError(f"Plantard's reduction divides by 2, so q must be odd, not {self.q}")
        spare = self.bits - 1 - self.q.bit_length()
        self.alpha = max(spare, 1) if alpha is None else integer(alpha, "alpha", least=1)
        if self.alpha > spare:
            raise InputError(f"2^{self.alpha}·{self.q} does not fit a signed {self.bits}-bit word")
        self.R = R = 1 << self.bits
        self.inverse = self._double_word(pow(self.q, -1, R * R))
        """1/q modulo R²."""
        margin = self.q * R << self.alpha
        self.domain = self.q * (R - 1) - margin, min(R * R - margin, R * R // 2) - 1
        """The least and the greatest input that is right whatever the bottom half of a/q is."""

    def __repr__(self) -> str:
        p = f"((a·{self.inverse} mod± 2^{2 * self.bits}) >> {self.bits})"
        return f"Plantard in {self.bits} bits: (({p} + 2^{self.alpha})·{self.q}) >> {self.bits}"

    def _double_word(self, a: int) -> int:
        half = self.R**2 // 2
        return (a + half) % (2 * half) - half

    def __call__(self, a: int) -> int:
        a, _ = _interval(a, a, 2 * self.bits)
        top = self._double_word(a * self.inverse) >> self.bits
        return (top + (1 << self.alpha)) * self.q >> self.bits

    def form(self, constant: int) -> int:
        """−constant·R², centred: multiply by this and reduce, and the −R² cancels."""
        return int(centre(-integer(constant, "the constant") * self.R**2, self.q))

    def twiddle(self, constant: int) -> int:
        """The double word that code stores for a constant: its `form`, times 1/q modulo R²."""
        return self._double_word(self.form(constant) * self.inverse)

    def range(self, low: int, high: int) -> tuple[int, int]:
        """The least and the greatest output over low..high, which must lie in the domain."""
        low, high = _interval(low, high, 2 * self.bits)
        if low < self.domain[0] or high > self.domain[1]:
            raise InputError("the inputs must lie in {}..{}".format(*self.domain))
        # There it gives just what Montgomery's reduction by R² does, but for the sign.
        least, most = _quotients(low, high, self.q, self.R**2, add=False)
        return -most, -least
