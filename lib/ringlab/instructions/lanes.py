"""Operations on words and on their lanes that several instruction sets have."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain

from ringlab.symbolic.division import floor
from ringlab.symbolic.logic import less, select
from ringlab.symbolic.values import Value
from ringlab.symbolic.words import Word

type Lanewise = Callable[..., Value]
"""It takes one lane of each operand, as a word, and gives the lane of the result."""


def lanewise(operation: Lanewise, bits: int, *vectors: Word) -> Word:
    """Apply an operation to each lane of so many bits."""
    lanes = zip(*(vector.lanes(bits) for vector in vectors), strict=True)
    return Word.pack([operation(*lane) for lane in lanes], bits)


def number(word: Word, signed: bool) -> Value:
    return word.signed if signed else word.unsigned


def repeated(word: Word, bits: int) -> Word:
    """A vector of so many bits, with the word in each lane."""
    return Word.join([word] * (bits // word.bits))


def interleaved(*sequences: Iterable[Word]) -> Word:
    return Word.join(chain.from_iterable(zip(*sequences, strict=True)))


def blended(mask: Word, ones: Word, zeros: Word) -> Word:
    """The bits of `ones` where the mask has a 1, and else those of `zeros`."""
    return ones & mask | zeros & ~mask


def absolute(x: Value) -> Value:
    return select(less(x, 0), -x, x)


def rounded(x: Value, count: int) -> Value:
    """x / 2^count, with a half rounded up."""
    return floor(x + (1 << count >> 1), count)


def reversed_lanes(word: Word, bits: int) -> Word:
    return Word.join(word.lanes(bits)[::-1])


def looked_up(table: Sequence[Word], places: Iterable[int | None]) -> Word:
    """These entries of the table, and zero for None."""
    zero = Word.of(0, table[0].bits)
    return Word.join([zero if place is None else table[place] for place in places])


def truncated_quotient(x: int, y: int) -> int:
    """x / y, rounded towards zero."""
    return abs(x) // abs(y) * (1 if (x < 0) == (y < 0) else -1)


def shifted(word: Word, kind: str, count: int) -> Word:
    """Shift or rotate a word. `kind` is "lsl", "lsr", "asr" or "ror", as Arm names them."""
    match kind:
        case "lsl":
            return word << count
        case "lsr":
            return word >> count
        case "asr":
            return Word.of(floor(word.signed, count), word.bits)
    return word.rotated(count)
