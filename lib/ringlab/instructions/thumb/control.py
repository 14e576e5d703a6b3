"""Thumb's branches, and its blocks of conditional instructions."""

from functools import partial

from ringlab.instructions.flags import CONDITIONS, selected_flags
from ringlab.instructions.machine import Instruction
from ringlab.instructions.stops import Unknown, public
from ringlab.instructions.thumb.machine import TABLE, Thumb
from ringlab.instructions.thumb.operands import Address
from ringlab.symbolic.logic import equal
from ringlab.symbolic.values import Value
from ringlab.symbolic.words import selected

type _Block = list[tuple[bool, Instruction]]

TABLE["nop"] = lambda m: None
TABLE["b"] = lambda m, target: m.jump(target)
TABLE["bx"] = lambda m, x: m.exchange(m.read(x))


def _branch_if(m: Thumb, target: int, *, condition: str) -> None:
    if public(m.flags.holds(condition), "branch"):
        m.jump(target)


def _branch_on_zero(m: Thumb, x: str, target: int, *, zero: int) -> None:
    if public(equal(m.signed(x), 0), "branch") == zero:
        m.jump(target)


for _condition in CONDITIONS - {"cs", "cc"}:
    TABLE[f"b{_condition}"] = partial(_branch_if, condition=_condition)
TABLE["cbz"], TABLE["cbnz"] = partial(_branch_on_zero, zero=1), partial(_branch_on_zero, zero=0)


@TABLE.define("bl")
def _call(m: Thumb, target: int) -> None:
    m.put("lr", m.pc | 1)
    m.jump(target)


@TABLE.define("blx")
def _call_register(m: Thumb, x: str | int) -> None:
    target, return_address = m.read(x), m.pc | 1
    m.exchange(target)
    m.put("lr", return_address)


def _branch_by_table(m: Thumb, at: Address, *, bits: int) -> None:
    base = m.pc if at.base == "pc" else public(m.read(at.base).unsigned, "address")
    entry = m.memory.load((base + public(m.read(at.offset).unsigned, "branch")) % 2**32, bits)
    m.jump(m.pc + 2 * public(entry.unsigned, "branch"))


TABLE["tbb"], TABLE["tbh"] = partial(_branch_by_table, bits=8), partial(_branch_by_table, bits=16)


@TABLE.define("it")
def _if_then(m: Thumb, condition: str, block: _Block) -> None:
    """Start a block. Each instruction is a step of its own, as an interrupt can come between."""
    if block:
        m.pending = Instruction(0, _continue_block, (condition, block))


def _continue_block(m: Thumb, condition: str, block: _Block) -> None:
    holds = m.flags.holds(condition)
    if not isinstance(holds, int):
        _run_both_cases(m, block, holds)
        return
    _run(m, block[:1], bool(holds))
    if block[1:] and m.pc != m.address + block[0][1].size:
        raise Unknown("leaves an `it` block before its end, which is unpredictable")
    _if_then(m, condition, block[1:])


def _run(m: Thumb, block: _Block, holds: bool) -> None:
    """Run these instructions for one truth value. Only the last one may change the flags."""
    flags = m.flags
    for then, (size, meaning, operands) in block:
        if m.flags is not flags:
            raise Unknown("changes flags inside an `it` block that the operands decide")
        m.address, m.pc = m.pc, m.pc + size
        if then == holds:
            meaning(m, *operands)


def _run_both_cases(m: Thumb, block: _Block, holds: Value) -> None:
    """Run a block whose condition is unknown both ways, and select each register's result.

    Neither case may jump or access memory, since an observer could then tell them apart.
    """
    start, before, flags, greater = m.pc, m.registers, m.flags, m.greater
    after = []
    m.condition = holds
    for case in True, False:
        m.pc, m.registers, m.flags = start, dict(before), flags
        _run(m, block, case)
        if m.greater is not greater:
            raise Unknown("sets the GE flags inside an `it` block that the operands decide")
        after.append((m.registers, m.flags))
    (then, then_flags), (otherwise, other_flags) = after
    m.condition, m.flags = 1, selected_flags(holds, then_flags, other_flags)
    for name, word in then.items():
        if word is not otherwise[name]:
            m.write(name, selected(holds, word, otherwise[name]))
