"""AArch64's branches."""

from functools import partial

from ringlab.instructions.aarch64.machine import TABLE, AArch64
from ringlab.instructions.aarch64.operands import Register
from ringlab.instructions.flags import CONDITIONS
from ringlab.instructions.stops import public
from ringlab.symbolic.logic import equal


@TABLE.define("nop", "bti", "paciasp", "autiasp")
def _nothing(m: AArch64) -> None:
    """The Cortex-A72 has no landing pads and signs no pointers."""


@TABLE.define("b", "br")
def _branch(m: AArch64, target: int | Register) -> None:
    m.pc = public(m.source(target, 64).unsigned, "branch")


@TABLE.define("bl", "blr")
def _call(m: AArch64, target: int | Register) -> None:
    m.enter(public(m.source(target, 64).unsigned, "branch"), m.pc)


@TABLE.define("ret")
def _return(m: AArch64, target: Register | None = None) -> None:
    if target:
        _branch(m, target)
    else:
        m.leave()


def _branch_if(m: AArch64, target: int, *, condition: str) -> None:
    if public(m.flags.holds(condition), "branch"):
        m.pc = target


def _branch_on_zero(m: AArch64, x: Register, target: int, *, zero: int) -> None:
    if public(equal(m.read(x).signed, 0), "branch") == zero:
        m.pc = target


def _branch_on_bit(m: AArch64, x: Register, bit: int, target: int, *, zero: int) -> None:
    if public(m.read(x).part(bit, 1).unsigned, "branch") != zero:
        m.pc = target


for _condition in CONDITIONS - {"cs", "cc"}:
    TABLE[f"b.{_condition}"] = partial(_branch_if, condition=_condition)
for _suffix, _zero in ("z", 1), ("nz", 0):
    TABLE[f"cb{_suffix}"] = partial(_branch_on_zero, zero=_zero)
    TABLE[f"tb{_suffix}"] = partial(_branch_on_bit, zero=_zero)
