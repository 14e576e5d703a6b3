"""Straight-line code on words of two coefficients: expressions in, registers and order out."""

from collections import defaultdict, deque
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ringlab.errors import NotApplicable
from ringlab.kernels.cortex_m4.common import REGISTERS

_SPARE = 16
"""s0 to s15 belong to the callee, and take what the core registers cannot hold."""
_LOOK_BACK = 32
"""By how many instructions a load may move up."""

type Cells = frozenset[tuple[object, int]]
"""The halfwords that an access touches."""


@dataclass(eq=False)
class PackedWord:
    """The result of one instruction. Its operators act on both halves, modulo 2¹⁶."""

    block: "StraightLine"
    text: str
    """With {d} for the result's register, and {0}, {1}, … for those of the sources."""
    sources: tuple["PackedWord", ...] = ()
    cells: Cells = frozenset()

    def __add__(self, other: "PackedWord") -> "PackedWord":
        if self.block.zero in (self, other):
            return other if self is self.block.zero else self
        return self.block.op("uadd16 {d}, {0}, {1}", self, other)

    def __sub__(self, other: "PackedWord") -> "PackedWord":
        if other is self.block.zero:
            return self
        return self.block.op("usub16 {d}, {0}, {1}", self, other)

    def __mul__(self, k: int) -> "PackedWord":
        """No instruction multiplies both halves, so a small factor is a chain of additions."""
        if k == 0 or self is self.block.zero:
            return self.block.zero
        if k == 1:
            return self
        if k % 2**16 == 2**16 - 1:
            return self.block.zero - self
        if k == 3:
            return self * 2 + self
        if k in (2, 4, 8):
            half = self * (k // 2)
            return half + half
        op, factor = self.block.op, self.block.constant(k % 2**16)
        halves = (op(f"smul{half}b {{d}}, {{0}}, {{1}}", self, factor) for half in "bt")
        return op("pkhbt {d}, {0}, {1}, lsl #16", *halves)


class _Line(NamedTuple):
    text: str
    writes: str = ""
    reads: tuple[str, ...] = ()
    """Of a load or store, the address register comes first."""
    cells: Cells = frozenset()

    @property
    def loads(self) -> bool:
        return self.text.startswith("ldr")

    @property
    def stores(self) -> bool:
        return self.text.startswith("str")


def _stall(first: _Line, second: _Line) -> int:
    """The cycles beyond one that the second instruction takes, straight after the first.

    Loads pipeline in runs, and a store after a load is free. Both wait for a fresh address.
    """
    if not (second.loads or second.stores):
        return 0
    waits_for_address = first.writes == second.reads[0]
    if second.stores:
        if waits_for_address:
            return 1
        return -1 if first.loads else 0
    if waits_for_address or first.stores:
        return 2
    return 0 if first.loads else 1


class StraightLine:
    """Straight-line code. Make words by `load`, `op` and arithmetic, and `store` the results.

    `lines()` then gives the instructions. Equal expressions are computed once, and only when a
    store needs them.
    """

    def __init__(self) -> None:
        self._known: dict[tuple[object, ...], PackedWord] = {}
        self._order: dict[PackedWord, None] = {}
        self._fixed: dict[PackedWord, str] = {}
        self.zero = self.constant(0)

    def op(self, text: str, *sources: PackedWord) -> PackedWord:
        return self._known.setdefault((text, *sources), PackedWord(self, text, sources))

    def constant(self, value: int) -> PackedWord:
        low = self.op(f"movw {{d}}, #{value & 0xFFFF}")
        high = value >> 16 & 0xFFFF
        return self.op(f"movt {{d}}, #{high}", low) if high else low

    def fixed(self, register: str) -> PackedWord:
        """What a register holds on entry, and keeps."""
        word = self.op(register)
        self._fixed[word] = register
        return word

    def _access(
        self, text: str, pointer: PackedWord, at: int, cells: Cells, *value: PackedWord
    ) -> PackedWord:
        if at >= 4096:
            pointer = self.op(f"add.w {{d}}, {{0}}, #{at & -4096}", pointer)
        return PackedWord(self, f"{text}, [{{0}}, #{at % 4096}]", (pointer, *value), cells)

    def load(self, pointer: PackedWord, at: int, cells: Cells) -> PackedWord:
        """Load one halfword or two. Unlike `op`, each call makes a new instruction."""
        name = "ldrh" if len(cells) == 1 else "ldr"
        return self._access(f"{name}.w {{d}}", pointer, at, cells)

    def store(self, pointer: PackedWord, at: int, cells: Cells, value: PackedWord) -> None:
        self.need(value)
        name = "strh" if len(cells) == 1 else "str"
        self.need(self._access(f"{name}.w {{1}}", pointer, at, cells, value))

    def need(self, *words: PackedWord) -> None:
        """Compute these next."""
        for word in words:
            if word not in self._order and word not in self._fixed:
                self.need(*word.sources)
                self._order[word] = None

    def lines(self) -> list[str]:
        return _Allocation(list(self._order), self._fixed).lines()


class _Allocation:
    """Belady's rule: when registers run out, the word that is needed last goes to the FPU."""

    def __init__(self, order: list[PackedWord], fixed: Mapping[PackedWord, str]) -> None:
        self.order, self.fixed = order, fixed
        self.free = deque(r for r in REGISTERS if r not in fixed.values())
        self.spare = [f"s{i}" for i in reversed(range(_SPARE))]
        self.held: dict[PackedWord, str] = {}
        self.parked: dict[PackedWord, str] = {}
        self.uses: dict[PackedWord, deque[int]] = defaultdict(deque)
        self.done = [_Line("")]
        for i, word in enumerate(order):
            for source in dict.fromkeys(word.sources):
                self.uses[source].append(i)

    def register(self, oldest: bool = False) -> str:
        """A free register. A load asks for the one idle longest, so that it can move up."""
        if self.free:
            return self.free.popleft() if oldest else self.free.pop()
        word = max(self.held, key=lambda word: self.uses[word][0])
        register = self.held.pop(word)
        if word not in self.parked:
            if not self.spare:
                raise NotApplicable("this code would hold more words than there are registers")
            self.parked[word] = self.spare.pop()
            self.done.append(_Line(f"vmov {self.parked[word]}, {register}", "", (register,)))
        return register

    def fetch(self, word: PackedWord) -> str:
        if word not in self.held and word not in self.fixed:
            register = self.held[word] = self.register()
            self.done.append(_Line(f"vmov {register}, {self.parked[word]}", register))
        return self.fixed.get(word) or self.held[word]

    def release(self, word: PackedWord) -> None:
        self.uses[word].popleft()
        if not self.uses[word] and word not in self.fixed:
            self.free.append(self.held.pop(word))
            if word in self.parked:
                self.spare.append(self.parked.pop(word))

    def hoist(self, load: _Line) -> None:
        """Put the load where it stalls least, as far up as its registers and its data allow."""
        done = self.done
        best, least = len(done), _stall(done[-1], load)
        for i in range(len(done) - 1, max(0, len(done) - _LOOK_BACK), -1):
            line = done[i]
            clash = load.writes in line.reads or line.writes in (load.writes, *load.reads)
            if least <= 0 or clash or (line.stores and line.cells & load.cells):
                break
            stall = _stall(done[i - 1], load) + _stall(load, line) - _stall(done[i - 1], line)
            if stall < least:
                best, least = i, stall
        done.insert(best, load)

    def lines(self) -> list[str]:
        for word in self.order:
            reads = tuple(map(self.fetch, word.sources))
            for source in dict.fromkeys(word.sources):
                self.release(source)
            writes = ""
            if "{d}" in word.text:
                writes = self.held[word] = self.register(oldest=word.text.startswith("ldr"))
            if word.text.startswith("movt") and writes != reads[0]:
                self.done.append(_Line(f"mov.w {writes}, {reads[0]}", writes, reads))
            line = _Line(word.text.format(*reads, d=writes), writes, reads, word.cells)
            if line.loads:
                self.hoist(line)
            else:
                self.done.append(line)
        return [line.text for line in self.done[1:]]
