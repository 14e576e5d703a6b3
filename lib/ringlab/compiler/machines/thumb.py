"""From recorded Cortex-M4 routines to Thumb-2 assembly: registers, addresses, loops and tables.

Pointers and constants compete with the data for the 14 registers. Those that lose wait in the
floating-point registers, from where one instruction of one cycle brings them back.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.compiler import allocation
from ringlab.compiler.ir.code import Access, Block, ExecutionUnit, Instruction
from ringlab.compiler.ir.routine import UNKNOWN, Routine
from ringlab.compiler.ir.values import Buffer, Vector
from ringlab.compiler.ordering import ordered
from ringlab.errors import NotApplicable

ARITHMETIC, LOAD, STORE = (ExecutionUnit((pipe,), 1, 1) for pipe in ("arithmetic", "load", "store"))
_TABLE = ExecutionUnit(("table",), 1, 1)

_REGISTERS = [*(f"r{i}" for i in range(13)), "lr"]
_FLOATING, _CALLER_SAVED = 32, 16
_MOST_RESIDENT = 9
"""The most constants and pointers that keep a core register throughout a loop."""
_MOST_PER_ROW = 20
"""The most constants and offsets that an outer loop loads into floating-point registers."""
_REACH = 4095
"""The largest offset of a load or a store."""
_HEAD = """\
/* Generated from the strategy of polymul.h. Every instruction is 32 bits wide and word-aligned,
 * so that neighbouring loads overlap. */
  .syntax unified
  .thumb
"""


def _stall(previous: Instruction, one: Instruction) -> float:
    """A load that follows a load from the same memory saves a cycle. A fresh address costs one."""
    if one.access is None or one.unit == ARITHMETIC:
        return 0
    address = one.operands if one.result else one.operands[1:]
    if previous.result in address:
        return 1
    return -0.5 if one.result and previous.unit == one.unit else 0


def _set(register: str, value: int) -> list[str]:
    """The instructions that put a constant into a register."""
    high, low = divmod(int(value) % 2**32, 2**16)
    if high == 0xFFFF and low >= 0xFF00:
        return [f"mvn.w {register}, #{0xFFFF - low}"]
    lines = [f"movw {register}, #{low}"]
    if high:
        lines.append(f"movt {register}, #{high}")
    return lines


def _address(register: str, label: str) -> list[str]:
    return [f"movw {register}, #:lower16:{label}", f"movt {register}, #:upper16:{label}"]


def _floating(start: int, stop: int) -> str:
    return f"{{s{start}-s{stop - 1}}}" if stop > start + 1 else f"{{s{start}}}"


def _advance(register: str, amount: int) -> list[str]:
    """The instructions that add a constant. An immediate is 12 low bits, or 8 bits anywhere."""
    name, left = "sub" if amount < 0 else "add", abs(int(amount))
    parts = [("w", left & 0xFFF), (".w", left & 0xFF000), (".w", left >> 20 << 20)]
    return [f"{name}{form} {register}, {register}, #{part}" for form, part in parts if part]


def _words(constant: Vector) -> Ints:
    """A constant's word in each iteration, or a single word if all iterations agree."""
    assert constant.table is not None
    return np.array(constant.table, f"<i{constant.bits // 8}", order="C").view("<i4")[:, 0]


def _varying(code: Sequence[Instruction]) -> list[Vector]:
    """The constants that change from one iteration to another."""
    operands = (x for one in code for x in one.operands)
    return list(dict.fromkeys(x for x in operands if x.table is not None and len(x.table) > 1))


def _stride(offsets: Ints, inner: int) -> int | None:
    """The step from one iteration to the next, if it is the same within every run of `inner`."""
    steps = np.diff(offsets.reshape(-1, inner))
    return None if (steps != steps.flat[:1]).any() else int(steps.flat[:1].sum())


def _inner_iterations(code: Sequence[Instruction], iterations: int) -> int | None:
    """The longest runs of iterations in which no constant changes and all addresses move evenly."""
    constants = list(map(_words, _varying(code)))
    moves = {(x.offsets - x.offsets[0]).tobytes(): x.offsets for one in code if (x := one.access)}
    if len(constants) + len(moves) > _MOST_PER_ROW and iterations > 1:
        return None
    for inner in range(iterations, min(3, iterations) - 1, -1):
        if iterations % inner or any(_stride(x, inner) != 0 for x in constants):
            continue
        if all(_stride(x, inner) is not None for x in moves.values()):
            return inner
    return None


@dataclass(eq=False)
class _Pointer:
    value: Vector
    buffer: Buffer
    offsets: Ints


class _Loop:
    """One block. It is a loop within a loop if its constants change only now and then.

    What changes, other than by a stride, is in a table with a row for each iteration of the outer
    loop. With no inner loop, the body loads from that row.
    """

    def __init__(self, label: str, block: Block, routine: Routine) -> None:
        self.label, self.iterations, self.routine = label, block.iterations, routine
        code = block.needed()
        inner = _inner_iterations(code, self.iterations)
        self.inner, self.table = inner or self.iterations, Buffer(label, 0)
        self.columns: list[Ints] = []
        self.pointers: dict[Vector, _Pointer] = {}
        if inner is None:
            code = self._with_table_loads(list(self._with_offsets(code)))
        self.moved: dict[Instruction, Vector] = {}
        """For each spill, and each load of a constant or of a spilled value: that value."""
        self._spills, self._slots = Buffer("spills", 0), dict[Vector, int]()
        moves = allocation.Moves(self._copy, self._save, self._restore)
        code = list(allocation.untied(self._with_pointers(code), moves))
        resident, self.code = self._fitted(code, moves)
        self.kept, self.free = {x: i for i, x in enumerate(resident)}, _REGISTERS[len(resident) :]
        self.moves = moves

    def allocate(self) -> None:
        """Order the instructions, and give each value its register."""
        code = ordered(self.code, self.kept, (len(self.free),) * 2, 1, _stall)
        self.body = list(allocation.assign(code, self.kept, len(_REGISTERS), self.moves))
        self._place()

    def cycles(self) -> float:
        """An estimate. A load takes a second cycle unless it follows another, as about half do."""
        loads = sum({LOAD: 0.4, _TABLE: 0.8}.get(one.unit, 0) for one in self.code)
        moving = [x for x, pointer in self.pointers.items() if self._step(pointer)]
        control = sum(1 if x in self.kept else 3 for x in moving) + (4 if moving else 0)
        restored = {self.moved[one] for one in self.code if one.result and one in self.moved}
        varying = sum(x.table is not None and len(x.table) > 1 for x in {*self.kept, *restored})
        made = sum(one in self.moved and not one.access for one in self.code)
        crowded = max(0, 1 - _MOST_PER_ROW / max(1, len(restored)))
        outer = self.iterations // self.inner * (10 + 4 * len(self.pointers) + varying)
        return self.iterations * (len(self.code) + loads + control + made * crowded) + outer

    # Addresses.

    def _pointer(self, buffer: Buffer, offsets: Ints) -> Vector:
        value = Vector(self.routine, 32, UNKNOWN, UNKNOWN)
        self.pointers[value] = _Pointer(value, buffer, offsets)
        return value

    @staticmethod
    def _groups(accesses: Sequence[Access]) -> dict[Access, Access]:
        """The access that each one is addressed from. Those that move alike share a pointer."""
        leaders, chosen = dict[tuple[Buffer, bytes], Access](), {}
        for one in sorted(accesses, key=lambda access: int(access.offsets[0])):
            key = one.buffer, (one.offsets - one.offsets[0]).tobytes()
            if one.offsets[0] - leaders.setdefault(key, one).offsets[0] > _REACH:
                leaders[key] = one
            chosen[one] = leaders[key]
        return chosen

    @staticmethod
    def _addressed(one: Instruction, *registers: Vector, distance: int = 0) -> Instruction:
        texts = [f"{{{len(one.operands) + i}}}" for i in range(len(registers))]
        if distance:
            texts.append(f"#{distance}")
        at = f"[{', '.join(texts)}]"
        return replace(one, text=one.text.replace("{at}", at), operands=one.operands + registers)

    def _with_offsets(self, code: Sequence[Instruction]) -> Iterator[Instruction]:
        """An address that moves unevenly is its buffer's, plus a constant of the iteration."""
        uneven = [
            x for one in code if (x := one.access) and _stride(x.offsets, self.iterations) is None
        ]
        leader, made = self._groups(uneven), dict[Access, Vector]()
        users, still = Counter(leader.values()), np.zeros(self.iterations, np.int64)
        starts = {buffer: self._pointer(buffer, still) for buffer in {x.buffer: 0 for x in uneven}}
        for one in code:
            if not (one.access and (first := leader.get(one.access))):
                yield one
                continue
            parts = starts[first.buffer], Vector(self.routine, 32, UNKNOWN, first.offsets[:, None])
            if users[first] == 1:
                yield self._addressed(one, *parts)
                continue
            if first not in made:
                made[first] = Vector(self.routine, 32, UNKNOWN)
                yield Instruction("add.w {d}, {0}, {1}", ARITHMETIC, made[first], parts)
            distance = one.access.offsets[0] - first.offsets[0]
            yield self._addressed(one, made[first], distance=distance)

    def _with_table_loads(self, code: Sequence[Instruction]) -> list[Instruction]:
        """Each constant of the iteration is loaded before its first use."""
        constants, loaded, result = _varying(code), dict[Vector, Vector](), []
        rows = 4 * len(constants) * np.arange(self.iterations)
        self.columns = list(map(_words, constants))
        waiting = {x: Access(self.table, rows + 4 * i, 4) for i, x in enumerate(constants)}
        for one in code:
            for x in one.operands:
                if x in waiting:
                    loaded[x] = Vector(self.routine, 32, UNKNOWN)
                    result.append(
                        Instruction("ldr.w {d}, {at}", _TABLE, loaded[x], (), waiting.pop(x))
                    )
            result.append(replace(one, operands=tuple(loaded.get(x, x) for x in one.operands)))
        return result

    def _with_pointers(self, code: Sequence[Instruction]) -> list[Instruction]:
        leader = self._groups([one.access for one in code if one.access and "{at}" in one.text])
        values = {x: self._pointer(x.buffer, x.offsets) for x in dict.fromkeys(leader.values())}

        def addressed(one: Instruction) -> Instruction:
            if not (one.access and (first := leader.get(one.access))):
                return one
            distance = one.access.offsets[0] - first.offsets[0]
            return self._addressed(one, values[first], distance=distance)

        return list(map(addressed, code))

    def _step(self, pointer: _Pointer) -> int:
        return _stride(pointer.offsets, self.inner) or 0

    # Registers.

    def _copy(self, new: Vector, old: Vector) -> Instruction:
        return Instruction("mov.w {d}, {0}", ARITHMETIC, new, (old,))

    def _spilled(self, x: Vector) -> Access:
        """A made-up access, by which the scheduler keeps a value's save and restores in order."""
        slot = self._slots.setdefault(x, len(self._slots))
        return Access(self._spills, np.array([-4 * slot - 2**30]), 4)

    def _save(self, x: Vector) -> Instruction:
        one = Instruction("save", ARITHMETIC, None, (x,), self._spilled(x))
        self.moved[one] = x
        return one

    def _restore(self, new: Vector, old: Vector) -> Instruction:
        access = self._spilled(old) if old.table is None else None
        one = Instruction("restore", ARITHMETIC, new, (), access)
        self.moved[one] = old
        return one

    def _fitted(
        self, code: Sequence[Instruction], moves: allocation.Moves
    ) -> tuple[list[Vector], list[Instruction]]:
        """The constants and pointers that keep a register throughout, and the code with spills."""
        uses = Counter(x for one in code for x in one.operands if x.table is not None)
        moving = {x for x, pointer in self.pointers.items() if self._step(pointer)}
        ranked = sorted(uses, key=lambda x: -uses[x] - 2 * (x in moving))
        best: tuple[float, list[Vector], list[Instruction]] = np.inf, [], []
        for number in range(min(len(ranked), _MOST_RESIDENT) + 1 if self.iterations > 1 else 1):
            resident, room = ranked[:number], len(_REGISTERS) - number
            fitted = allocation.spill(code, resident, (room, room), moves)
            cycles = len(fitted) + 2 * len(moving.difference(resident))
            if cycles > best[0] + 2:
                break
            best = min(best, (cycles, resident, fitted), key=lambda one: one[0])
        return best[1:]

    def _place(self) -> None:
        """Give a floating-point register, or a word on the stack, to whatever has to wait."""
        code, numbers = [one for one, _ in self.body], count(len(self.routine.buffers))
        restored = Counter(self.moved[one] for one in code if one.result and one in self.moved)
        self.homes: dict[object, int] = {}
        if self.inner < self.iterations:
            constants = [
                x for x in [*self.kept, *restored] if x.table is not None and len(x.table) > 1
            ]
            outer = {x: _words(x) for x in constants} | {
                p: p.offsets for p in self.pointers.values()
            }
            self.columns = [column[:: self.inner] for column in outer.values()]
            self.homes = dict(zip([*outer, "row", "last row"], numbers, strict=False))
            self.homes |= {x: self.homes[pointer] for x, pointer in self.pointers.items()}
        waiting = [x for x in self.pointers if x not in self.kept and x not in self.homes]
        self.homes |= dict(zip(["end", *waiting], numbers, strict=False))
        first = max(self.homes.values()) + 1
        if first > _FLOATING:
            raise NotApplicable(f"a loop of {self.routine.symbol} needs too many pointers")
        slots = self._spill_slots(code)
        # A constant that has no floating-point register is made again by two instructions, and a
        # spilled value that has none is loaded from the stack. Either costs a cycle more.
        gains: Counter[object] = Counter()
        for x, times in restored.items():
            if x in slots:
                gains[slots[x]] += times
            elif (
                x not in self.homes
                and len(_set("", _words(x)[0])) > 1
                and times * self.iterations > 4
            ):
                gains[x] = times
        ranked = [one for one, _ in gains.most_common()]
        ranked[_FLOATING - first :] = [x for x in ranked[_FLOATING - first :] if isinstance(x, int)]
        places = dict(zip(ranked, count(first), strict=False))
        self.fixed = [x for x in ranked if isinstance(x, Vector)]
        """The constants that are made only once."""
        self.homes |= {x: places[slots.get(x, x)] for x in [*slots, *self.fixed]}
        self.top = first + len(places)
        if 4 * (self.top - _FLOATING) > _REACH:
            raise NotApplicable(f"a loop of {self.routine.symbol} has too many values at once")

    def _spill_slots(self, code: Sequence[Instruction]) -> dict[Vector, int]:
        """Values that do not wait at the same time share a slot."""
        spills = [one for one in code if one in self.moved and one.access]
        last_use = {self.moved[one]: one for one in spills}
        slots, busy = dict[Vector, int](), set[int]()
        for one in spills:
            x = self.moved[one]
            if one.result is None:
                slots[x] = next(slot for slot in count() if slot not in busy)
                busy.add(slots[x])
            elif last_use[x] is one:
                busy.remove(slots[x])
        return slots

    # Text.

    def _move(self, one: Instruction, register: str) -> list[str]:
        """The text of a save or a restore."""
        x = self.moved[one]
        if x not in self.homes:
            return _set(register, _words(x)[0])
        home = self.homes[x]
        if home >= _FLOATING:
            name = "ldr" if one.result else "str"
            return [f"{name}.w {register}, [sp, #{4 * (home - _FLOATING)}]"]
        return [f"vmov {register}, s{home}" if one.result else f"vmov s{home}, {register}"]

    def _printed(self) -> Iterator[str]:
        for one, places in self.body:
            operands = [_REGISTERS[places[x]] for x in one.operands]
            results = dict(zip("de", (_REGISTERS[places[x]] for x in one.results), strict=False))
            if one in self.moved:
                yield from self._move(one, results["d"] if results else operands[0])
            else:
                yield from one.text.format(*operands, **results).split("\n")

    def _register(self, x: Vector) -> str:
        return _REGISTERS[self.kept[x]] if x in self.kept else self.free[0]

    def _put_away(self, x: Vector) -> list[str]:
        return [] if x in self.kept else [f"vmov s{self.homes[x]}, {self.free[0]}"]

    def _before(self) -> Iterator[str]:
        """The code before the loops, which sets up what never changes."""
        for x in [*self.kept, *self.fixed]:
            if x not in self.pointers and len(_words(x)) == 1:
                yield from [*_set(self._register(x), _words(x)[0]), *self._put_away(x)]
        if self.inner < self.iterations:
            row, size = self.free[0], 4 * len(self.columns) * len(self.columns[0])
            yield from [*_address(row, self.label), f"vmov s{self.homes['row']}, {row}"]
            yield from [*_advance(row, size), f"vmov s{self.homes['last row']}, {row}"]

    def _outer_start(self, counter: _Pointer | None) -> Iterator[str]:
        """The start of the outer loop, which loads its row and sets the pointers and their end."""
        nested = self.inner < self.iterations
        spare, other, *_ = self.free
        if nested:
            first, row = len(self.routine.buffers), f"s{self.homes['row']}"
            yield from ["2:", f"vmov {spare}, {row}"]
            yield f"vldm {spare}!, {_floating(first, first + len(self.columns))}"
            yield f"vmov {row}, {spare}"
            for x in (x for x in self.kept if x not in self.pointers and len(_words(x)) > 1):
                yield f"vmov {self._register(x)}, s{self.homes[x]}"
        for x, pointer in self.pointers.items():
            register = self._register(x)
            if pointer.buffer is self.table:
                yield from _address(register, self.label)
            else:
                yield f"vmov {register}, s{self.routine.buffers.index(pointer.buffer)}"
            if nested:
                yield from [
                    f"vmov {other}, s{self.homes[x]}",
                    f"add.w {register}, {register}, {other}",
                ]
            else:
                yield from _advance(register, pointer.offsets[0])
            yield from self._put_away(x)
            if pointer is counter:
                yield from [
                    f"mov.w {other}, {register}",
                    *_advance(other, self.inner * self._step(pointer)),
                ]
                yield f"vmov s{self.homes['end']}, {other}"

    def lines(self) -> Iterator[str]:
        # The pointer that is advanced last is compared with its end.
        moving = [one for one in self.pointers.values() if self._step(one)]
        moving.sort(key=lambda one: one.value in self.kept)
        yield from self._before()
        yield from self._outer_start(moving[-1] if moving else None)
        if moving:
            yield "1:"
        yield from self._printed()
        spare, other, *_ = self.free
        for pointer in moving:
            x, register = pointer.value, self._register(pointer.value)
            if x not in self.kept:
                yield f"vmov {register}, s{self.homes[x]}"
            yield from [*_advance(register, self._step(pointer)), *self._put_away(x)]
        if moving:
            yield from [
                f"vmov {other}, s{self.homes['end']}",
                f"cmp.w {register}, {other}",
                "bne.w 1b",
            ]
        if self.inner < self.iterations:
            yield f"vmov {spare}, s{self.homes['row']}"
            yield from [
                f"vmov {other}, s{self.homes['last row']}",
                f"cmp.w {spare}, {other}",
                "bne.w 2b",
            ]

    def rows(self) -> Iterator[str]:
        if self.columns:
            yield f"{self.label}:"
            yield from (f".word {', '.join(map(str, row))}" for row in np.array(self.columns).T)


def cycles(routine: Routine) -> float:
    return 30 + sum(
        _Loop("", block, routine).cycles() for block in routine.blocks if block.needed()
    )


def _function(routine: Routine) -> Iterator[str]:
    symbol, blocks = routine.symbol, [block for block in routine.blocks if block.needed()]
    loops = [_Loop(f"{symbol}_table_{i}", block, routine) for i, block in enumerate(blocks)]
    for loop in loops:
        loop.allocate()
    top = max((loop.top for loop in loops), default=0)
    saved = [_floating(_CALLER_SAVED, min(top, _FLOATING))] if top > _CALLER_SAVED else []
    frame = 4 * max(0, top - _FLOATING)
    yield f"/* {symbol}({', '.join(buffer.name for buffer in routine.buffers)})"
    yield from [*(f" * {line}" for line in routine.comment()), " */"]
    yield from [f'.section .text.{symbol}, "ax", %progbits', ".p2align 2", f".global {symbol}"]
    yield from [".thumb_func", f".type {symbol}, %function", f"{symbol}:", "push.w {r4-r11, lr}"]
    yield from [*(f"vpush {one}" for one in saved), *_advance("sp", -frame)]
    yield from (f"vmov s{i}, r{i}" for i in range(len(routine.buffers)))
    for loop in loops:
        yield from loop.lines()
    yield from [*_advance("sp", frame), *(f"vpop {one}" for one in saved), "pop.w {r4-r11, pc}"]
    yield f".size {symbol}, . - {symbol}"
    if rows := [row for loop in loops for row in loop.rows()]:
        yield from [f'.section .rodata.{symbol}, "a", %progbits', ".p2align 2", *rows]
    yield ""


def assembly(routines: Sequence[Routine]) -> dict[str, str]:
    """The file that defines these routines."""

    def indented(line: str) -> str:
        return line if not line or line.startswith(("/*", " *")) or line[-1] == ":" else f"  {line}"

    lines = (indented(line) for routine in routines for line in _function(routine))
    return {"stages.S": "\n".join([_HEAD, *lines])}
