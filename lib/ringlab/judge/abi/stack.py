"""Faults in the use of the stack that no run shows by itself.

An emulator takes no interrupts, and most code works with a misaligned stack until it is recompiled.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from itertools import pairwise

from ringlab.judge.abi.conventions import AARCH64, Convention
from ringlab.judge.building.program import LinkedProgram
from ringlab.judge.finding import Finding
from ringlab.judge.inputs.suite import Suite
from ringlab.judge.running.observations import Observations, StackAccess

_ARM_OFFSET = re.compile(r"\[sp(?:, #(-?\w+))?\](!?)")
_X86_OFFSET = re.compile(r"\[rsp(?: ([-+]) (\w+))?\]")
_MOVES_POINTER = re.compile(r"v?(push|pop)|call|ret|leave|enter|.*\bsp!")
_JUMP = re.compile(r"(call|jmp|bl|blx|blr|b|bx|br)(?:\.w)? #?(.*)")

type Pointers = Mapping[int, Collection[int]]
"""The stack pointers that some instructions met in the first call."""


def _offset(text: str) -> int | None:
    """The access's offset from the stack pointer, or None if the instruction does not show it."""
    if found := _X86_OFFSET.search(text):
        return int(f"{found[1]}{found[2]}", 0) if found[1] else 0
    if found := _ARM_OFFSET.search(text):
        return 0 if found[2] else int(found[1] or "0", 0)
    return 0 if _MOVES_POINTER.match(text) else None


class StackUse:
    """What the traced calls did with the stack.

    `calls` maps each call from assembly into C to its target. `indirect` holds the instructions of
    assembly that reach the stack through another register than the stack pointer.
    """

    def __init__(
        self, program: LinkedProgram, suite: Suite, convention: Convention, observed: Observations
    ) -> None:
        self.program, self.suite, self.convention = program, suite, convention
        self.accesses = observed.accesses
        self.calls = dict(self._calls_into_c(observed.ran))
        self.indirect = {
            one.pc
            for one in self.accesses
            if one.call == 0
            and program.is_assembly(one.pc)
            and _offset(program.instruction(one.pc)) is None
        }

    @property
    def places(self) -> set[int]:
        """The instructions at which `faults` needs the stack pointer."""
        return {*self.calls, *self.indirect}

    def _calls_into_c(self, ran: list[int]) -> Iterator[tuple[int, int]]:
        """Each instruction of assembly that calls compiled code, with its target.

        Only these calls need an aligned stack: assembly's own routines may take it as it is.
        """
        program = self.program
        for pc, following in pairwise([*ran, 0]):
            if program.is_assembly(pc) and (jump := _JUMP.fullmatch(program.instruction(pc))):
                target = int(jump[2], 16) if jump[2].startswith("0x") else following
                if program.starts_compiled(target):
                    yield pc, target

    def faults(self, pointers: Pointers) -> Iterator[Finding]:
        """Find a misaligned stack pointer, and data that is kept below the stack pointer."""
        yield from self._misaligned_calls(pointers)
        # The last load of a callee-saved register is the one that restores it.
        restoring = {name: one for one in self.accesses for name in self._callee_saved_in(one)}
        for access in self.accesses:
            text = self.program.instruction(access.pc)
            named = _ARM_OFFSET.search(text) if self.convention is AARCH64 else None
            if named and (access.address - int(named[1] or "0", 0)) % 16:
                message = "a misaligned access: the stack pointer lacks its alignment of 16 bytes"
                yield self._finding("misaligned", message, access.pc, access.call)
            depth = -(_offset(text) or 0)
            if access.pc in self.indirect and access.call == 0 and access.pc in pointers:
                depth = min(pointers[access.pc]) - access.address
            if depth <= self.convention.red_zone:
                continue
            below = f"{depth} bytes below the stack pointer, which an interrupt may overwrite"
            if access.stores:
                message = f"a write outside the output, {below}"
                yield self._finding("write", message, access.pc, access.call)
                continue
            names = [name for name, last in restoring.items() if last.pc == access.pc]
            if names:
                message = f"a callee-saved register, {names[0]}, is restored from {below}"
                yield self._finding("register", message, access.pc, access.call, registers=names)

    def _callee_saved_in(self, access: StackAccess) -> list[str]:
        """The registers that a call must restore, among those that this access loads."""
        if access.stores or access.call > 0 or not self.program.is_assembly(access.pc):
            return []
        text = self.program.instruction(access.pc)
        loaded = re.findall(r"\w+", text.rpartition("{")[2].partition("[")[0])
        kept = [name.split()[0] for name in self.convention.saved] + ["lr", "pc", "x30"]
        return [name for name in kept if name in loaded]

    def _misaligned_calls(self, pointers: Pointers) -> Iterator[Finding]:
        alignment = self.convention.alignment
        for pc, target in self.calls.items():
            # After a jump, the return address that x86's `call` pushes is already on the stack.
            pushed = 8 if self.program.instruction(pc).startswith("jmp") else 0
            if any((pointer + pushed) % alignment for pointer in pointers.get(pc, ())):
                message = (
                    f"a misaligned stack: it calls {self.program.function(target) or 'a function'}"
                    f" of C with a stack pointer that is not aligned to {alignment} bytes"
                )
                yield self._finding("misaligned", message, pc, 0)

    def _finding(self, kind: str, message: str, pc: int, call: int, **details: object) -> Finding:
        where = self.program.where(pc)
        return self.suite.finding(kind, f"{message}, at {where}", call, where, **details)
