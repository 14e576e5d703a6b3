"""Condition flags, as truth values that are worked out only when an instruction asks for them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from ringlab.instructions.stops import Unknown
from ringlab.symbolic.division import floor
from ringlab.symbolic.logic import equal, less, select
from ringlab.symbolic.values import Value, within
from ringlab.symbolic.words import Word

type Flag = Callable[[], Value]


def undefined() -> Value:
    raise Unknown("reads a flag that was never set, or that the table does not follow")


@dataclass(frozen=True, slots=True)
class Flags:
    """The flags as Arm has them: after a subtraction, `carry` means that nothing was borrowed."""

    negative: Flag = undefined
    zero: Flag = undefined
    carry: Flag = undefined
    overflow: Flag = undefined
    signed_sum: Flag | None = None
    unsigned_sum: Flag | None = None
    """After an addition, the exact sum of the signed words, and that of the unsigned less 2^bits.

    A condition on several flags is then one comparison, which the ranges can follow.
    """

    addends: tuple[Word, Word, Value] | None = None
    """The words and the carry that were added, if `carry` comes from that."""

    def sum_with_carry(self, x: Word, y: Word) -> Word:
        """x + y + the carry. After an addition, it is the high half of a sum of double width."""
        if not (long := self._long_addends(x, y)):
            return Word.of(x.value + y.value + self.carry(), x.bits)
        first, second, carry = long
        return Word.of(first.value + second.value + carry, 2 * x.bits).part(x.bits, x.bits)

    def after_sum_with_carry(self, x: Word, y: Word) -> "Flags":
        """The flags that `sum_with_carry` leaves. A comparison of two long numbers stays one."""
        _, flags = addition(x, y, self.carry())
        if not (long := self._long_addends(x, y)):
            return flags
        first, second, carry = long
        return replace(
            flags, signed_sum=lambda: floor(first.signed + second.signed + carry, x.bits)
        )

    def _long_addends(self, x: Word, y: Word) -> tuple[Word, Word, Value] | None:
        """The addends of double width and their carry, if x and y continue the last addition."""
        if not self.addends or self.addends[0].bits != x.bits:
            return None
        u, v, carry = self.addends
        pairings = ([Word.join([u, s]), Word.join([v, t])] for s, t in ((x, y), (y, x)))
        # The halves that belong together are most likely those that join to fewer slices.
        first, second = min(pairings, key=lambda words: sum(len(one.slices) for one in words))
        return first, second, carry

    def holds(self, condition: str) -> Value:
        """The truth value of one of Arm's conditions, such as "ge"."""
        if condition in _OPPOSITES:
            return 1 - self.holds(_OPPOSITES[condition])
        match condition:
            case "al":
                return 1
            case "eq":
                return self.zero()
            case "mi":
                return self.negative()
            case "hs" | "cs":
                return self.carry()
            case "vs":
                return self.overflow()
            case "hi" if self.unsigned_sum:
                return less(0, self.unsigned_sum())
            case "hi":
                return select(self.zero(), 0, self.carry())
            case "lt" if self.signed_sum:
                return less(self.signed_sum(), 0)
            case "lt":
                return select(self.overflow(), 1 - self.negative(), self.negative())
            case "gt" if self.signed_sum:
                return less(0, self.signed_sum())
            case "gt":
                return select(self.zero(), 0, self.holds("ge"))
        raise Unknown(f"has the unknown condition {condition}")


_OPPOSITES = dict(ne="eq", pl="mi", lo="hs", cc="hs", vc="vs", ls="hi", ge="lt", le="gt")  # noqa: C408
CONDITIONS = {*_OPPOSITES, *_OPPOSITES.values(), "cs"}


def of_result(result: Word, carry: Flag, overflow: Flag) -> Flags:
    """The flags after a move or a bitwise operation, which sets N and Z by its result."""
    return Flags(lambda: less(result.signed, 0), lambda: equal(result.signed, 0), carry, overflow)


def of_logic(result: Word, carry: int = 0) -> Flags:
    """The flags after a bitwise operation that also clears the overflow and fixes the carry."""
    plain = of_result(result, lambda: carry, lambda: 0)
    return Flags(plain.negative, plain.zero, plain.carry, plain.overflow, lambda: result.signed)


def addition(x: Word, y: Word, carry: Value = 0) -> tuple[Word, Flags]:
    """x + y + carry, and its flags. A subtraction x − y is x + ~y + 1."""
    bits = x.bits
    result = Word.of(x.value + y.value + carry, bits)

    def signed_sum() -> Value:
        return x.signed + y.signed + carry

    def unsigned_sum() -> Value:
        return x.unsigned + y.unsigned + carry - (1 << bits)

    def overflow() -> Value:
        half = 1 << bits - 1
        return within(less(signed_sum(), -half) + less(half - 1, signed_sum()), 0, 1)

    plain = of_result(result, lambda: floor(unsigned_sum(), bits) + 1, overflow)
    return result, Flags(
        plain.negative, plain.zero, plain.carry, overflow, signed_sum, unsigned_sum, (x, y, carry)
    )


def selected_flags(condition: Value, x: Flags, y: Flags) -> Flags:
    """x where the truth value is 1, and y where it is 0."""
    if x is y:
        return x
    if isinstance(condition, int):
        return x if condition else y

    def either(name: str) -> Flag:
        return lambda: select(condition, getattr(x, name)(), getattr(y, name)())

    return Flags(either("negative"), either("zero"), either("carry"), either("overflow"))
