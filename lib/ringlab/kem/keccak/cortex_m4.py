"""Keccak-f[1600] in Cortex-M4 assembly, on lanes that are split into their even and odd bits.

No rotation takes an instruction: a word carries a pending rotation, which the next instruction
that reads it applies with the barrel shifter. A round loads and stores each word once, in place,
and sums the next round's parities meanwhile. The words are back in their places after four rounds.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import count, product
from typing import NamedTuple

from ringlab.kem.keccak.constants import iota, rho

type Place = tuple[int, int, int]
"""x, y, and which half of the lane."""

_PLACES = [(x, y, half) for y in range(5) for x in range(5) for half in range(2)]
_COLUMNS = list(product(range(5), range(2)))
_ROWS = 0, 1, 2, 4, 3
"""The order with the fewest trips to the floating-point registers."""
_REGISTERS = [*(f"r{n}" for n in range(1, 13)), "lr"]
_TABLE = "s20"


class RotatedWord(NamedTuple):
    """A word whose true value is its contents rotated left by `rotation`."""

    name: int
    rotation: int = 0

    def rotated(self, by: int) -> "RotatedWord":
        return RotatedWord(self.name, (self.rotation + by) % 32)


class Statement(NamedTuple):
    """An instruction on numbered values, which have no registers yet."""

    text: str
    """With {0} for the result, and {1} and {2} for the sources."""
    result: int | None
    sources: tuple[int, ...] = ()


def _shifter(rotation: int) -> str:
    """The end of an instruction that rotates its last operand right."""
    return f", ror #{rotation % 32}" if rotation else ""


class Rounds:
    """Records rounds as straight-line code, with no limit on the number of registers."""

    def __init__(self, rotations: dict[Place, int]) -> None:
        self.code: list[Statement] = []
        self.names, self.rotations = count(), dict(rotations)
        self.offsets = {place: 4 * i for i, place in enumerate(_PLACES)}
        self.parity = {
            (x, h): RotatedWord(next(self.names), rotations[x, 0, h]) for x, h in _COLUMNS
        }
        self.homes = {word.name: f"s{i}" for i, word in enumerate(self.parity.values())}
        """Where a value waits when the registers are full."""

    def _new(self, text: str, *sources: int, rotation: int = 0) -> RotatedWord:
        name = next(self.names)
        self.code.append(Statement(text, name, sources))
        return RotatedWord(name, rotation)

    def _logic(self, operation: str, a: RotatedWord, b: RotatedWord) -> RotatedWord:
        shift = _shifter(a.rotation - b.rotation)
        return self._new(
            f"{operation}.w {{0}}, {{1}}, {{2}}{shift}", a.name, b.name, rotation=a.rotation
        )

    def _effect(self, x: int, half: int) -> RotatedWord:
        """θ: what is added to one half of a column."""
        left, right = self.parity[(x - 1) % 5, half], self.parity[(x + 1) % 5, 1 - half]
        word = self._logic("eor", left, right.rotated(1 - half))
        self.homes[word.name] = f"s{10 + 2 * x + half}"
        return word

    @staticmethod
    def _sources(y: int, half: int) -> Iterator[tuple[Place, int]]:
        """ρ and π: the five words that make half a row, and how far each rotates."""
        for x in range(5):
            column = (x + 3 * y) % 5
            by = rho()[column, x]
            yield (column, x, half ^ by % 2), (by + 1 - half) // 2

    def round(self, number: int) -> None:
        effects = {column: self._effect(*column) for column in _COLUMNS}
        offsets, rotations = dict(self.offsets), dict(self.rotations)
        late: list[Statement] = []
        for half, y in product(range(2), _ROWS):
            sources = list(self._sources(y, half))
            table = self._new(f"vmov {{0}}, {_TABLE}") if y == 0 else None
            row = [
                self._new(f"ldr.w {{0}}, [r0, #{offsets[p]}]", rotation=rotations[p])
                for p, _ in sources
            ]
            at = 8 * number + 4 * half
            constant = table and self._new(f"ldr.w {{0}}, [{{1}}, #{at}]", table.name)
            # A store straight after a load is free, so each half row leaves one for the next.
            self.code += late
            for x, ((column, _, side), by) in enumerate(sources):
                row[x] = self._logic("eor", effects[column, side], row[x]).rotated(by)
            for x in range(5):
                first = self._logic("eor", constant, row[x]) if constant and x == 0 else row[x]
                word = self._logic("bic", row[(x + 2) % 5], row[(x + 1) % 5])
                word = self._logic("eor", first, word)
                offset = next(offsets[place] for place, _ in sources if place[0] == x)
                self.offsets[x, y, half], self.rotations[x, y, half] = offset, word.rotation
                late = [Statement(f"str.w {{1}}, [r0, #{offset}]", None, (word.name,))]
                if x < 4:
                    self.code += late
                self.parity[x, half] = self._logic("eor", self.parity[x, half], word) if y else word
                self.homes[self.parity[x, half].name] = f"s{2 * x + half}"
        self.code += late


def _allocated(rounds: Rounds, entering: list[int]) -> list[str]:
    """Assign the 13 registers. The parities enter and leave in floating-point registers."""
    leaving = [word.name for word in rounds.parity.values()]
    uses = defaultdict[int, list[int]](list)
    for at, sources in enumerate([*(one.sources for one in rounds.code), leaving]):
        for name in sources:
            uses[name].append(at)
    held: dict[int, str] = {}
    saved, lines = set(entering), list[str]()

    def save(name: int) -> None:
        if name not in saved:
            lines.append(f"vmov {rounds.homes[name]}, {held[name]}")
            saved.add(name)

    def hold(name: int, at: int) -> str:
        def idleness(other: int) -> float:
            """The wait for its next use, halved if it must be saved as well as fetched."""
            wait = uses[other][bisect_left(uses[other], at)] - at
            return wait if other in saved else wait / 2

        if len(held) == len(_REGISTERS):
            idlest = max((other for other in held if other in rounds.homes), key=idleness)
            save(idlest)
            del held[idlest]
        held[name] = next(one for one in _REGISTERS if one not in held.values())
        return held[name]

    for at, (text, result, sources) in enumerate(rounds.code):
        for name in (name for name in sources if name not in held):
            lines.append(f"vmov {hold(name, at)}, {rounds.homes[name]}")
        operands = [held.pop(name) if uses[name][-1] == at else held[name] for name in sources]
        lines.append(text.format(None if result is None else hold(result, at), *operands))
    for name in leaving:
        save(name)
    return lines


def _loop() -> tuple[dict[Place, int], list[str]]:
    """Four rounds, and the rotations that they both expect and leave."""
    rotations = dict.fromkeys(_PLACES, 0)
    while True:
        rounds = Rounds(rotations)
        entering, offsets = list(rounds.homes), dict(rounds.offsets)
        for number in range(4):
            rounds.round(number)
        assert rounds.offsets == offsets
        if rounds.rotations == rotations:
            return rotations, _allocated(rounds, entering)
        rotations = rounds.rotations


def _rotate_columns(rotations: dict[Place, int], entering: bool) -> Iterator[str]:
    """Rotate the words into the loop's form and sum their parities, or rotate them back."""
    for x in range(5):
        column = [(x, y, half) for half in range(2) for y in range(5)]
        words = [(f"r{i}", 4 * _PLACES.index(p), rotations[p]) for i, p in enumerate(column, 1)]
        rotating = [word for word in words if word[2]]
        for register, offset, _ in words if entering else rotating:
            yield f"ldr.w {register}, [r0, #{offset}]"
        for register, _, rotation in rotating:
            yield f"ror.w {register}, {register}, #{rotation if entering else 32 - rotation}"
        yield from (f"str.w {register}, [r0, #{offset}]" for register, offset, _ in rotating)
        if not entering:
            continue
        for half in range(2):
            (total, _, first), *others = words[5 * half : 5 * half + 5]
            for register, _, rotation in others:
                shift = _shifter(first - rotation)
                yield f"eor.w {total}, {total}, {register}{shift}"
            yield f"vmov s{2 * x + half}, {total}"


def _address(register: str, label: str) -> list[str]:
    return [f"movw {register}, #:lower16:{label}", f"movt {register}, #:upper16:{label}"]


@cache
def source() -> str:
    """The assembly file with keccak_permute and its round constants."""
    rotations, rounds = _loop()
    halves = [int(f"{constant:064b}"[1 - half :: 2], 2) for constant in iota() for half in range(2)]
    body = [
        *("push.w {r4-r11, lr}", "vpush {s16-s20}"),
        *(*_address("r1", "keccak_iota"), f"vmov {_TABLE}, r1"),
        *_rotate_columns(rotations, True),
        "1:",
        *rounds,
        *(f"vmov r1, {_TABLE}", "add.w r1, r1, #32", f"vmov {_TABLE}, r1"),
        *(*_address("r2", "keccak_iota_end"), "cmp.w r1, r2", "bne.w 1b"),
        *_rotate_columns(rotations, False),
        *("vpop {s16-s20}", "pop.w {r4-r11, pc}"),
    ]
    lines = [
        "/* Generated from the definitions of FIPS 202. */",
        *(".syntax unified", ".thumb", ".text", ".p2align 2", ".global keccak_permute"),
        *(".type keccak_permute, %function", "keccak_permute:"),
        *(f"  {line}" for line in body),
        *(".size keccak_permute, . - keccak_permute", ".section .rodata", ".p2align 2"),
        *("keccak_iota:", *(f"  .word {half:#010x}" for half in halves), "keccak_iota_end:"),
    ]
    return "\n".join(lines) + "\n"
