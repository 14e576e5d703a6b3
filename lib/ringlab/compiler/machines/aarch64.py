"""From recorded Neon routines to AArch64 assembly: registers, addresses, loops and tables."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.compiler import allocation
from ringlab.compiler.ir.code import Access, Block, ExecutionUnit, Instruction
from ringlab.compiler.ir.routine import Routine
from ringlab.compiler.ir.values import Buffer, Vector
from ringlab.compiler.ordering import ordered
from ringlab.targets.cache import native

# The Cortex-A72 multiplies on one of its two vector pipes, and shifts on the other.
SIMPLE = ExecutionUnit(("F1", "F0"), 1, 3)
SHIFT = ExecutionUnit(("F1",), 1, 4)
MULTIPLY = ExecutionUnit(("F0",), 2, 5, forward=2)
LONG = ExecutionUnit(("F0",), 1, 4, forward=1)
LOAD = ExecutionUnit(("L",), 1, 5)
STORE = ExecutionUnit(("S",), 2, 1)
_RATE = 1.5
"""How many instructions on whole vectors the Cortex-A72 dispatches in a cycle."""

_REGISTERS = 32
_POINTERS = [f"x{i}" for i in range(4, 15)]
_ROW, _TEMPORARY, _COUNTER = "x15", "x16", "x17"


@dataclass(frozen=True)
class _Register:
    """Prints as v7, or with a format as q7 or d7."""

    number: int

    def __format__(self, kind: str) -> str:
        return f"{kind or 'v'}{self.number}"


def _add(target: str, source: str, amount: int) -> list[str]:
    """Instructions for target = source + amount. An immediate has 12 bits, shifted by 0 or 12."""
    name = "sub" if amount < 0 else "add"
    high, low = divmod(abs(int(amount)), 4096)
    lines = []
    if high:
        lines.append(f"{name} {target}, {source}, #{high}, lsl #12")
        source = target
    if low or source != target:
        lines.append(f"{name} {target}, {source}, #{low}")
    return lines


def _reaches(distance: int, size: int) -> bool:
    """Whether a load or store can add this to its pointer."""
    return -256 <= distance < 256 or (distance % size == 0 and 0 <= distance < 4096 * size)


def _table(label: str, rows: Sequence[Ints], bits: Sequence[int]) -> list[str]:
    kinds = {8: ".byte", 16: ".short", 32: ".long", 64: ".quad"}
    lines = (f"{kinds[b]} {', '.join(map(str, row))}" for row, b in zip(rows, bits, strict=True))
    return [".balign 16", f"{label}:", *lines] if rows else []


class _Loop:
    """One block, with its registers allocated. Its tables and spills are buffers too."""

    def __init__(self, label: str, block: Block, spills: Buffer) -> None:
        self.label, self.iterations, self.spills = label, block.iterations, spills
        self.fixed, self.varying = Buffer(f"{label}_fixed", 0), Buffer(f"{label}_varying", 0)
        self.slots: dict[Buffer, dict[Vector, int]] = {self.fixed: {}, self.varying: {}, spills: {}}
        self.offsets: list[Ints] = []
        moves = allocation.Moves(self._copy, self._save, self._restore)
        code = list(allocation.untied(block.needed(), moves))
        constants, low = allocation.resident(code, _REGISTERS), allocation.low_values(code)
        self.row = 16 * len({x for one in code for x in one.operands if self._varies(x)})
        lower, upper = [x for x in constants if x in low], [x for x in constants if x not in low]
        kept = {x: i for i, x in enumerate(lower)} | {x: 31 - i for i, x in enumerate(upper)}
        room = _REGISTERS - 1 - len(kept), _REGISTERS // 2 - len(lower)
        self.code = allocation.spill(code, kept, room, moves)
        self.kept, self.room, self.moves = kept, room, moves

    def allocate(self) -> None:
        """Order the instructions, and give each value its register."""
        code = ordered(self.code, self.kept, self.room, _RATE)
        self.entry = [(self._restore(x, x), self.kept) for x in self.kept]
        self.body = list(allocation.assign(code, self.kept, _REGISTERS, self.moves))
        self.spills.size = max(self.spills.size, 8 * len(self.slots[self.spills]))

    @staticmethod
    def _varies(x: Vector) -> bool:
        return x.table is not None and len(x.table) > 1

    def _home(self, x: Vector) -> Access:
        """Where a constant or a spilled value lies."""
        if self._varies(x):
            buffer, stride = self.varying, self.row
        else:
            buffer, stride = self.spills if x.table is None else self.fixed, 0
        slot = self.slots[buffer].setdefault(x, len(self.slots[buffer]))
        return Access(buffer, 16 * slot + np.arange(self.iterations) * stride, 16)

    def _copy(self, new: Vector, old: Vector) -> Instruction:
        return Instruction("mov {d}.16b, {0}.16b", SIMPLE, new, (old,))

    def _save(self, x: Vector) -> Instruction:
        return Instruction("str {0:q}, {at}", STORE, None, (x,), self._home(x))

    def _restore(self, new: Vector, old: Vector) -> Instruction:
        return Instruction("ldr {d:q}, {at}", LOAD, new, (), self._home(old))

    def _pointers(self, accesses: Sequence[Access]) -> dict[Access, Access]:
        """The access that each one is addressed from. Those that move alike share a pointer."""
        leaders, chosen = dict[tuple[Buffer, bytes], list[Access]](), {}
        for one in sorted(accesses, key=lambda access: int(access.offsets[0])):
            alike = leaders.setdefault((one.buffer, (one.offsets - one.offsets[0]).tobytes()), [])
            near = (x for x in alike if _reaches(one.offsets[0] - x.offsets[0], one.size))
            chosen[one] = next(near, one)
            if chosen[one] is one:
                alike.append(one)
        return chosen

    def _looked_up(self, offsets: Ints) -> str:
        """Load this iteration's offset from a table."""
        self.offsets.append(offsets)
        return f"ldr w{_TEMPORARY[1:]}, [{_ROW}, #{4 * len(self.offsets) - 4}]"

    def lines(self, bases: dict[Buffer, tuple[str, int]]) -> Iterator[str]:
        """The loop's assembly. `bases` has a register and an offset for each buffer but tables."""
        leader = self._pointers([one.access for one, _ in self.entry + self.body if one.access])
        users = Counter(leader.values())
        ranked = sorted(users, key=lambda x: (x.buffer in bases, -users[x]))
        pointers = dict(zip(ranked, _POINTERS, strict=False))
        setup, top, bottom = list[str](), list[str](), list[str]()
        for access, pointer in list(pointers.items()):
            base, start = bases.get(access.buffer, (pointer, 0))
            strides = set(np.diff(access.offsets)) or {0}
            if len(strides) == 1:
                if base == pointer:
                    setup.append(f"ADDRESS({pointer}, {access.buffer.name})")
                setup += _add(pointer, base, start + access.offsets[0])
                bottom += _add(pointer, pointer, strides.pop())
            elif users[access] > 1:
                top.append(self._looked_up(start + access.offsets))
                top.append(f"add {pointer}, {base}, {_TEMPORARY}")
            else:
                del pointers[access]

        def printed(one: Instruction, places: dict[Vector, int]) -> Iterator[str]:
            at, text = "", one.text
            if one.access and (first := leader[one.access]) in pointers:
                distance = one.access.offsets[0] - first.offsets[0]
                at = f"[{pointers[first]}, #{distance}]"
                if distance % one.access.size:
                    text = text.replace("ldr", "ldur").replace("str", "stur")
            elif one.access:
                base, start = bases[one.access.buffer]
                yield self._looked_up(start + one.access.offsets)
                at = f"[{base}, {_TEMPORARY}]"
            result = one.result and _Register(places[one.result])
            yield text.format(*(_Register(places[x]) for x in one.operands), d=result, at=at)

        setup += [line for pair in self.entry for line in printed(*pair)]
        body = [line for pair in self.body for line in printed(*pair)]
        if self.offsets:
            setup.append(f"ADDRESS({_ROW}, {self.label}_offsets)")
            bottom += _add(_ROW, _ROW, 4 * len(self.offsets))
        yield from setup
        if self.iterations == 1:
            yield from body
        else:
            yield from [f"mov {_COUNTER}, #{self.iterations}", "1:", *top, *body, *bottom]
            yield from [f"subs {_COUNTER}, {_COUNTER}, #1", "b.ne 1b"]

    def tables(self) -> Iterator[str]:
        """The loop's tables. Constants lie iteration by iteration, in the order of their use."""
        for buffer, iterations in (self.fixed, 1), (self.varying, self.iterations):
            vectors = self.slots[buffer]
            rows = [x.table[t] for t in range(iterations) for x in vectors if x.table is not None]
            yield from _table(buffer.name, rows, [x.bits for x in vectors] * iterations)
        rows = list(np.array(self.offsets).T)
        yield from _table(f"{self.label}_offsets", rows, [32] * len(rows))


def cycles(routine: Routine) -> float:
    """An estimate: the busiest pipe or the dispatch sets the pace, and the other adds a little."""
    total = 10.0
    for block in routine.blocks:
        code, busy = _Loop("", block, Buffer("spills", 0)).code, Counter[tuple[str, ...]]()
        for one in code:
            busy[one.unit.pipes] += one.unit.busy
        busy.pop(SIMPLE.pipes, None)
        limits = [(len(code) + 2) / _RATE, max(busy.values(), default=0)]
        total += block.iterations * (max(limits) + min(limits) / 6)
    return total


def _function(routine: Routine) -> Iterator[str]:
    spills, symbol = Buffer("spills", 0), routine.symbol
    blocks = [block for block in routine.blocks if block.instructions]
    loops = [_Loop(f"{symbol}_{i}", block, spills) for i, block in enumerate(blocks)]
    for loop in loops:
        loop.allocate()
    used = {r for loop in loops for _, places in loop.entry + loop.body for r in places.values()}
    # A callee keeps the lower halves of v8 to v15.
    pairs = [r for r in range(8, 16, 2) if used & {r, r + 1}]
    bases, frame = {x: (f"x{i}", 0) for i, x in enumerate(routine.buffers)}, 16 * len(pairs)
    for buffer in spills, *routine.scratches:
        bases[buffer], frame = ("sp", frame), frame + -(-buffer.bytes // 16) * 16
    yield f"/* {symbol}({', '.join(buffer.name for buffer in routine.buffers)})"
    yield from (f" * {line}" for line in routine.comment())
    yield from [" */", f"FUNCTION({symbol})", *_add("sp", "sp", -frame)]
    yield from (f"stp d{r}, d{r + 1}, [sp, #{16 * i}]" for i, r in enumerate(pairs))
    for loop in loops:
        yield from loop.lines(bases)
    yield from (f"ldp d{r}, d{r + 1}, [sp, #{16 * i}]" for i, r in enumerate(pairs))
    yield from [*_add("sp", "sp", frame), "ret", f"END({symbol})", "TABLES"]
    for loop in loops:
        yield from loop.tables()
    yield ""


def assembly(routines: Sequence[Routine]) -> dict[str, str]:
    """The files that define these routines, for Linux and macOS."""

    def indented(line: str) -> str:
        flush = not line or line.startswith(("/*", " *", "FUNCTION", "END", "TABLES"))
        return line if flush or line.endswith(":") else f"  {line}"

    lines = [indented(line) for routine in routines for line in _function(routine)]
    start = '/* Generated from the strategy of polymul.h. */\n#include "aarch64.h"\n\n'
    return {"stages.S": start + "\n".join(lines)} | native("vector/aarch64.h")
