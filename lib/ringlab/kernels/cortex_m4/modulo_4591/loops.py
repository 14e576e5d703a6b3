"""From bodies to a function in assembly: registers, loops and tables.

As in ACC21, the floating-point registers hold constants and whatever else does not fit.
"""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ringlab.errors import NotApplicable
from ringlab.kernels.cortex_m4.common import REGISTERS
from ringlab.kernels.cortex_m4.modulo_4591.body import LoopBody, VirtualRegister

_FLOATS = 32

type Level = tuple[int, Sequence[int]]
"""A loop's number of iterations, and by how many coefficients each pointer moves in one."""


@dataclass(frozen=True)
class LoopNest:
    """A body in nested loops, outermost first. It leaves the pointers after the last iteration."""

    body: LoopBody
    levels: Sequence[Level]


def _immediate(word: VirtualRegister) -> bool:
    """Whether it is a constant that one `movw` makes, so that it needs no table."""
    return len(word.entries) == 1 and word.entries[0] < 1 << 16


class _Registers:
    """Belady's rule: when registers run out, the word that is needed last makes room."""

    def __init__(
        self, body: LoopBody, parked: dict[VirtualRegister, int], spare: list[int]
    ) -> None:
        self.body, self.parked, self.spare = body, parked, spare
        self.held = dict(zip(body.pointers, REGISTERS, strict=False))
        self.free = list(REGISTERS[len(self.held) :])
        self.lines: list[str] = []
        self.uses: dict[VirtualRegister, deque[int]] = defaultdict(deque)
        for i, word in enumerate([*body.words, VirtualRegister(sources=tuple(body.pointers))]):
            for source in dict.fromkeys(word.sources):
                self.uses[source].append(i)

    def take(self, now: int) -> str:
        if self.free:
            return self.free.pop()

        def merit(word: VirtualRegister) -> int:
            """A word that has a copy already leaves at half the cost."""
            distance = self.uses[word][0] - now
            return 2 * distance if self.has_copy(word) else distance

        word = max(self.held, key=merit)
        if not self.has_copy(word):
            if not self.spare:
                raise NotApplicable("this loop needs more registers than the FPU has")
            self.parked[word] = self.spare.pop()
            self.lines.append(f"vmov s{self.parked[word]}, {self.held[word]}")
        return self.held.pop(word)

    def has_copy(self, word: VirtualRegister) -> bool:
        return word in self.parked or _immediate(word)

    def fetch(self, word: VirtualRegister, register: str) -> None:
        self.held[word] = register
        self.lines.append(
            f"movw {register}, #{word.entries[0]}"
            if _immediate(word)
            else f"vmov {register}, s{self.parked[word]}"
        )

    def release(self, word: VirtualRegister) -> None:
        self.uses[word].popleft()
        if not self.uses[word]:
            self.free.append(self.held.pop(word))
            if word in self.parked and not word.entries:
                self.spare.append(self.parked.pop(word))

    def allocated(self) -> list[str]:
        for now, word in enumerate(self.body.words):
            for source in word.sources:
                if source not in self.held:
                    self.fetch(source, self.take(now))
            sources = [self.held[source] for source in word.sources]
            for source in dict.fromkeys(word.sources):
                self.release(source)
            if "{d}" in word.text:
                self.held[word] = self.take(now)
            self.lines.append(word.text.format(*sources, d=self.held.get(word)))
        for pointer, home in zip(self.body.pointers, REGISTERS, strict=False):
            if self.held.get(pointer) != home:
                self.fetch(pointer, home)
        return self.lines


def _moved(to: str, start: str, coefficients: int) -> Iterator[str]:
    """The instructions that set `to` so many coefficients on from `start`."""
    name = "add" if coefficients > 0 else "sub"
    pages, rest = divmod(abs(2 * coefficients), 4096)
    if pages:
        yield f"{name}.w {to}, {start}, #{4096 * pages}"
    if rest:
        yield f"{name}w {to}, {to if pages else start}, #{rest}"


def _from_table(first: int, last: int) -> str:
    registers = f"s{first}-s{last}" if last > first else f"s{first}"
    return f"vldm lr!, {{{registers}}}"


def _nest(loop: LoopNest, label: str) -> tuple[list[str], list[int]]:
    """The instructions, and the table: fixed constants, then a row for each outer iteration."""
    tabled = [word for word in loop.body.constants.values() if not _immediate(word)]
    fixed = [word for word in tabled if len(word.entries) == 1]
    varying = [word for word in tabled if len(word.entries) > 1]
    levels = [level for level in loop.levels if level[0] > 1] or loop.levels[:1]
    spare = list(range(len(tabled), _FLOATS))
    # Floating-point registers hold where each loop ends, and how far the table has been read.
    ends = [spare.pop() for _ in levels]
    cursor = spare.pop() if varying else None
    parked = {word: i for i, word in enumerate(fixed + varying)}
    lines = _Registers(loop.body, parked, spare).allocated()
    done = [0] * len(loop.body.pointers)
    for depth, (iterations, steps) in reversed(list(enumerate(levels))):
        if varying and not depth:
            row = _from_table(len(fixed), len(tabled) - 1)
            lines = [f"vmov lr, s{cursor}", row, f"vmov s{cursor}, lr", *lines]
        for pointer, step, before in zip(REGISTERS, steps, done, strict=False):
            lines += _moved(pointer, pointer, step - before)
        done = [iterations * step for step in steps]
        if iterations > 1:
            start = [*_moved("lr", "r0", done[0]), f"vmov s{ends[depth]}, lr", f"{depth + 1}:"]
            lines = [*start, *lines, f"vmov lr, s{ends[depth]}", "cmp.w r0, lr"]
            lines.append(f"bne.w {depth + 1}b")
    start = []
    if tabled:
        start.append(f"constant lr, {label}")
    if fixed:
        start.append(_from_table(0, len(fixed) - 1))
    if varying:
        start.append(f"vmov s{cursor}, lr")
    rows = zip(*(word.entries for word in varying), strict=True)
    return start + lines, [word.entries[0] for word in fixed] + [x for row in rows for x in row]


def function(symbol: str, loops: Sequence[LoopNest]) -> str:
    """The assembly of a function that runs these loops in order. Its arguments are the pointers."""
    lines, tables = [f"function {symbol}", "vpush {s16-s31}"], []
    for i, loop in enumerate(loops):
        code, table = _nest(loop, f"{symbol}_table_{i}")
        lines += code
        tables += [f"{symbol}_table_{i}:", *(f".word {entry:#010x}" for entry in table)]
    lines += ["vpop {s16-s31}", f"end_function {symbol}"]
    lines += [f'.section .rodata.{symbol}, "a"', ".p2align 2", *tables]
    return "".join(f"{'' if line.endswith(':') else '  '}{line}\n" for line in lines)
