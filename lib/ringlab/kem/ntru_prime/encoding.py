"""NTRU Prime's mixed-radix encoding: digits are joined in pairs, and shed their low bytes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, zip_longest
from typing import NamedTuple

_LIMIT = 2**14
"""A joined digit sheds bytes until its radix is below this."""


class DigitPair(NamedTuple):
    """Two radices, and the bytes that their joined digit sheds. A lone digit has `high` 1."""

    low: int
    high: int
    shed: int

    @property
    def joined(self) -> int:
        return int(-(-self.low * self.high // 256**self.shed))


def _pair(low: int, high: int, limit: int) -> DigitPair:
    pair = DigitPair(low, high, 0)
    while pair.joined >= limit:
        pair = DigitPair(low, high, pair.shed + 1)
    return pair


def _in_twos(entries: Sequence[int], spare: int) -> list[tuple[int, int]]:
    return list(zip_longest(entries[::2], entries[1::2], fillvalue=spare))


@dataclass(frozen=True)
class MixedRadixEncoding:
    """The encoding of `count` digits below `radix`. Every string of its size decodes."""

    count: int
    radix: int

    @cached_property
    def levels(self) -> list[list[DigitPair]]:
        """The pairs that each level joins. In the last, the one digit left sheds all its bytes."""
        radices, levels = [self.radix] * self.count, []
        while len(radices) > 1:
            levels.append([_pair(low, high, _LIMIT) for low, high in _in_twos(radices, 1)])
            radices = [pair.joined for pair in levels[-1]]
        return [*levels, [_pair(radices[0], 1, 2)]]

    @cached_property
    def size(self) -> int:
        return sum(pair.shed for level in self.levels for pair in level)

    def encode(self, digits: Sequence[int]) -> bytes:
        out = bytearray()
        for level in self.levels:
            pairs, digits = _in_twos(digits, 0), []
            for pair, (low, high) in zip(level, pairs, strict=True):
                joined, shed = divmod(low + pair.low * high, 256**pair.shed)
                out += shed.to_bytes(pair.shed, "little")
                digits.append(joined)
        return bytes(out)

    def decode(self, data: bytes) -> list[int]:
        digits, end = [0], self.size
        for level in reversed(self.levels):
            joined, digits = digits, [0] * 2 * len(level)
            for i, pair in reversed(list(enumerate(level))):
                end -= pair.shed
                t = joined[i] * 256**pair.shed + int.from_bytes(data[end:][: pair.shed], "little")
                digits[2 * i : 2 * i + 2] = t % pair.low, t // pair.low % pair.high
        return digits[: self.count]

    def runs(self) -> tuple[list[tuple[int, ...]], int]:
        """The `run` entries for encode.c, and the length of the array that holds all levels."""
        runs: list[tuple[int, ...]] = []
        start = 0
        for level in self.levels:
            # Levels start at even places, so that pairs are aligned.
            pairs, start = start, start + 2 * len(level)
            joined = start
            for (low, high, shed), alike in groupby(level):
                count, shift = len(list(alike)), max(0, low.bit_length() - 3)
                reciprocal = -(-(2 ** (32 + shift)) // low)
                runs.append((pairs, joined, count, low, high, shed, shift, reciprocal))
                pairs, joined = pairs + 2 * count, joined + count
        return runs, start + 1
