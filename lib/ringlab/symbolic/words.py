"""Machine words of any width, made of slices of values.

Moving, shuffling and masking bits only moves slices. Arithmetic is done when a word is read as a
number, so two halves that are joined again are the value from which they came.
"""

import operator
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

from ringlab.symbolic import division
from ringlab.symbolic.circuit import Kind
from ringlab.symbolic.division import congruent, floor, remainder
from ringlab.symbolic.logic import branches, choice_of, conjunction, select
from ringlab.symbolic.values import Form, Value, difference, same, span, within

type Slice = tuple[Value, int, int]
"""(value, start, width) stands for `width` bits of the value, from bit `start` upwards."""
type _Bitwise = Callable[[int, int], int]

_CHOICES = 2
"""How many selections, one within another, a bitwise operation follows case by case."""


class Word:
    """A string of bits, as a tuple of slices with the lowest first.

    The operators +, −, * and the bitwise ones act as a processor's do, and wrap around. To read a
    word as a number, take `signed` or `unsigned`. If only its low bits will matter, `value` is
    cheaper.

    >>> (Word.of(100, 8) + Word.of(100, 8)).signed
    -56
    """

    __slots__ = "bits", "slices"

    def __init__(self, slices: tuple[Slice, ...], bits: int) -> None:
        self.slices, self.bits = slices, bits

    @staticmethod
    def of(value: Value, bits: int) -> "Word":
        """The word that holds the low bits of a value."""
        return Word(((value, 0, bits),), bits)

    @staticmethod
    def pack(values: Iterable[Value], bits: int) -> "Word":
        """A vector with the low bits of each value in a lane."""
        slices = tuple([(value, 0, bits) for value in values])
        return Word(slices, bits * len(slices))

    @staticmethod
    def join(words: Iterable["Word"]) -> "Word":
        """The words side by side, the first in the lowest bits."""
        slices: list[Slice] = []
        bits = 0
        for word in words:
            bits += word.bits
            own = word.slices
            if slices and own:
                (x, start, width), (y, following, more) = slices[-1], own[0]
                if start + width == following and (x is y or same(x, y)):
                    slices[-1], own = (x, start, width + more), own[1:]
            slices += own
        return Word(tuple(slices), bits)

    def part(self, start: int, bits: int) -> "Word":
        """The word that is made of `bits` bits of this one, from bit `start` upwards."""
        if not 0 <= start <= start + bits <= self.bits:
            raise ValueError(f"a word of {self.bits} bits has no {bits} bits from bit {start}")
        if bits == self.bits:
            return self
        slices, stop = [], start + bits
        for x, offset, width in self.slices:
            first, last = max(start, 0), min(stop, width)
            if first < last:
                slices.append((x, offset + first, last - first))
            start, stop = start - width, stop - width
            if stop <= 0:
                break
        return Word(tuple(slices), bits)

    def lanes(self, bits: int) -> list["Word"]:
        """The word cut into lanes of so many bits, with the lowest first."""
        if self.bits % bits:
            raise ValueError(f"a word of {self.bits} bits has no lanes of {bits} bits")
        lanes, lane, room = [], list[Slice](), bits
        for x, offset, width in self.slices:
            while width >= room:
                lanes.append(Word((*lane, (x, offset, room)), bits))
                offset, width = offset + room, width - room
                lane, room = [], bits
            if width:
                lane.append((x, offset, width))
                room -= width
        return lanes

    def replaced(self, start: int, word: "Word") -> "Word":
        """A copy with another word put in from this bit upwards."""
        stop = start + word.bits
        return Word.join([self.part(0, start), word, self.part(stop, self.bits - stop)])

    def extended(self, bits: int, signed: bool = False) -> "Word":
        """The same number in a word that is at least as wide."""
        if bits < self.bits:
            raise ValueError(f"a word of {self.bits} bits cannot be extended to {bits}")
        if bits == self.bits:
            return self
        if signed:
            return Word.of(self.signed, bits)
        return Word((*self.slices, (0, 0, bits - self.bits)), bits)

    @property
    def known(self) -> int | None:
        """The word as an unsigned `int`, or None if it depends on the inputs."""
        number = 0
        for x, start, width in reversed(self.slices):
            if not isinstance(x, int):
                return None
            number = number << width | x >> start & (1 << width) - 1
        return number

    @property
    def signed(self) -> Value:
        top = self.slices[-1]
        return _note_fullness(self._below(division.signed(_value(top), top[2])), self.bits - 1)

    @property
    def unsigned(self) -> Value:
        top = self.slices[-1]
        if len(self.slices) > 1 and span(top[0]) == (-1, 0):
            return remainder(self.value, self.bits)
        return _note_fullness(self._below(_unsigned(top)), self.bits)

    @property
    def value(self) -> Value:
        """Some value with these low bits, which is all that wrapping arithmetic needs."""
        top = _value(self.slices[-1])
        return self.signed if isinstance(top, int) else self._below(top)

    def _below(self, top: Value) -> Value:
        """The word's value, given the value of its highest slice.

        A slice that only extends the sign of the one below it is recognised, and left out.
        """
        for one in self.slices[-2::-1]:
            width = one[2]
            if isinstance(top, Form) and span(top) == (-1, 0):
                low = division.signed(_value(one), width)
                if same(top, floor(low, width)):
                    top = low
                    continue
            top = top * (1 << width) + _unsigned(one)
        return top

    def __add__(self, other: "Word") -> "Word":
        return Word.of(self.value + self._like(other).value, self.bits)

    def __sub__(self, other: "Word") -> "Word":
        return Word.of(self.value - self._like(other).value, self.bits)

    def __neg__(self) -> "Word":
        return Word.of(-self.value, self.bits)

    def __mul__(self, other: "Word") -> "Word":
        # A high product of the same words then starts from the same values as this low one.
        x, y = (congruent(word.value, self.bits) for word in (self, self._like(other)))
        return Word.of(x * y, self.bits)

    def __lshift__(self, count: int) -> "Word":
        count = min(count, self.bits)
        return Word.join([Word.of(0, count), self.part(0, self.bits - count)]) if count else self

    def __rshift__(self, count: int) -> "Word":
        """The logical shift. The arithmetic one is `floor` of the signed value."""
        count = min(count, self.bits)
        return self.part(count, self.bits - count).extended(self.bits)

    def rotated(self, count: int) -> "Word":
        """The word rotated to the right by so many places."""
        count %= self.bits
        return Word.join([self.part(count, self.bits - count), self.part(0, count)])

    def __invert__(self) -> "Word":
        return Word(tuple([(-1 - x, start, width) for x, start, width in self.slices]), self.bits)

    def __and__(self, other: "Word") -> "Word":
        return _bitwise(operator.and_, self, self._like(other))

    def __or__(self, other: "Word") -> "Word":
        return _bitwise(operator.or_, self, self._like(other))

    def __xor__(self, other: "Word") -> "Word":
        return _bitwise(operator.xor, self, self._like(other))

    def _like(self, other: "Word") -> "Word":
        if other.bits != self.bits:
            raise ValueError(f"words of {self.bits} and of {other.bits} bits do not combine")
        return other


def selected(condition: Value, x: Word, y: Word) -> Word:
    """x where the truth value is 1, and y where it is 0."""
    if isinstance(condition, int):
        return x if select(condition, 1, 0) else y
    u, v = x.value, y.value
    low, high = span(difference(u, v))
    if low != high and isinstance(u, Form) and isinstance(v, Form):
        # They may differ by a constant once the multiples of 2^bits are out of the way.
        u, v = congruent(u, x.bits), congruent(v, x.bits)
    return Word.of(select(condition, u, v), x.bits)


def _note_fullness(x: Value, bits: int) -> Value:
    """Record how nearly x can reach 2^bits in absolute value, for the reports, and return x."""
    if isinstance(x, Form) and not x.node.wrapped and x.node.kind is not Kind.UNKNOWN:
        (low, high), circuit = span(x), x.node.circuit
        share = max(-low, high + 1) / (1 << bits)
        if share > circuit.fullest.get(circuit.step, 0):
            circuit.fullest[circuit.step] = share
    return x


def _value(one: Slice) -> Value:
    """Some value whose low bits are the slice."""
    x, start, width = one
    return floor(congruent(x, start + width), start) if start else x


def _unsigned(one: Slice) -> Value:
    return remainder(_value(one), one[2])


def _fields(x: Word, y: Word) -> Iterator[tuple[Word, Word]]:
    """Both words, cut wherever a slice that is not known begins or ends."""
    cuts = {0, x.bits}
    for word in x, y:
        at = 0
        for value, _, width in word.slices:
            if isinstance(value, Form):
                cuts |= {at, at + width}
            at += width
    start = 0
    for stop in sorted(cuts)[1:]:
        yield x.part(start, stop - start), y.part(start, stop - start)
        start = stop


def _bitwise(op: _Bitwise, x: Word, y: Word) -> Word:
    return Word.join([_of_fields(op, u, v) for u, v in _fields(x, y)])


def _of_fields(op: _Bitwise, x: Word, y: Word, depth: int = _CHOICES) -> Word:
    """A bitwise operation on two words, each of which is either known or a single slice."""
    if x.known is not None:
        x, y = y, x
    bits, known = x.bits, y.known
    if known is not None and (other := x.known) is not None:
        return Word.of(op(known, other), bits)
    # A mask of whole slices must not read them, since reading cuts a value off from its origin.
    if known is not None and (known in (0, (1 << bits) - 1) or not (depth and _has_two_values(x))):
        return _with_constant(op, x, known)
    u, v = x.value, y.value
    if same(u, v):
        return Word.of(0, bits) if op is operator.xor else x
    if depth and (choice := choice_of(u, v)):
        cases = zip(branches(u, choice[0]), branches(v, choice[0]), strict=True)
        first, second = (
            _of_fields(op, Word.of(s, bits), Word.of(t, bits), depth - 1) for s, t in cases
        )
        return selected(choice[0], first, second)
    if isinstance(u, int) or isinstance(v, int):
        return _of_fields(op, Word.of(u, bits), Word.of(v, bits), 0)
    return Word.of(_of_unknowns(op, u, v, bits), bits)


def _has_two_values(x: Word) -> bool:
    value, start, _ = x.slices[0]
    assert isinstance(value, Form)
    low, high = span(value)
    return value.node.high - value.node.low == 1 or (high >> start) - (low >> start) == 1


def _with_constant(op: _Bitwise, x: Word, constant: int) -> Word:
    """Each run of equal bits in the constant keeps, inverts or replaces those of x."""
    runs, start = [], 0
    for digit, run in groupby(f"{constant:0{x.bits}b}"[::-1]):
        own = x.part(start, len(list(run)))
        zero, one = op(0, int(digit)), op(1, int(digit))
        if zero == one:
            runs.append(Word.of(-one, own.bits))
        elif one:
            runs.append(own)
        else:
            runs.append(~own)
        start += own.bits
    return Word.join(runs)


def _of_unknowns(op: _Bitwise, x: Form, y: Form, bits: int) -> Value:
    """A bitwise operation on two unknown values, written in terms of their AND.

    Each exclusive or is remembered, so that the usual x ^ ((x ^ y) & mask) is seen to select y.
    """
    known = x.node.circuit.known
    for one, other in (x, y), (y, x):
        third, width = known.get((op, one.key, other.key), (0, 0))
        if width >= bits:
            return third  # type: ignore[no-any-return]
    u, v = remainder(x, bits), remainder(y, bits)
    if isinstance(u, int) or isinstance(v, int):
        return _of_fields(op, Word.of(u, bits), Word.of(v, bits)).value
    both = conjunction(u, v)
    if op is operator.and_:
        return both
    result = within(u + v - both * (2 if op is operator.xor else 1), 0, (1 << bits) - 1)
    if op is operator.xor and isinstance(result, Form):
        known[op, result.key, x.key], known[op, result.key, y.key] = (y, bits), (x, bits)
    return result
