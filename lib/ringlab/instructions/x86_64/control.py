"""x86-64's jumps, calls and stack."""

from functools import partial

from ringlab.instructions.stops import Unknown, public
from ringlab.instructions.x86_64.machine import CONDITIONS, TABLE, X86
from ringlab.instructions.x86_64.operands import Address, Operand, Register
from ringlab.symbolic.words import Word

TABLE["nop"] = TABLE["endbr64"] = lambda m: None
TABLE["ret"] = lambda m: m.leave()
TABLE["push"] = lambda m, x: m.push(m.read(x, 64))


def _target(m: X86, x: Operand) -> int:
    word: Word = m.read(x, 64)
    if word.bits != 64:
        raise Unknown("jumps to an address that is not a whole word")
    return public(word.unsigned, "branch")


@TABLE.define("jmp")
def _jump(m: X86, target: Operand) -> None:
    m.pc = _target(m, target)


def _jump_if(m: X86, target: int, *, condition: str) -> None:
    if public(m.flags.holds(condition), "branch"):
        m.pc = target


for _name, _condition in CONDITIONS.items():
    TABLE[f"j{_name}"] = partial(_jump_if, condition=_condition)


@TABLE.define("call")
def _call(m: X86, target: Operand) -> None:
    m.enter(_target(m, target), m.pc)


@TABLE.define("pop")
def _pop(m: X86, d: Register | Address) -> None:
    m.write(d, m.pop())


@TABLE.define("leave")
def _leave_frame(m: X86) -> None:
    m.registers["rsp"] = m.registers["rbp"]
    m.registers["rbp"] = m.pop()


@TABLE.define("prefetcht0", "prefetcht1", "prefetcht2", "prefetchnta")
def _prefetch(m: X86, at: Address) -> None:
    m.resolve(at)
