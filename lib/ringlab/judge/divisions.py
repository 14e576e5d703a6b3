"""Whether a division's operands depend on the kernel's.

QEMU's plugins cannot read registers, but its log prints them at chosen addresses. Two runs on
different operands go side by side, until a division in one differs from the same in the other.
"""

import os
import re
import select
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from ringlab.judge.registers import Register, of_division
from ringlab.judge.runs import STEADY
from ringlab.targets import process, qemu
from ringlab.targets.elf import Elf

_FEWEST_CALLS, _BUDGET = 2, 50_000
"""Past so many calls, the comparison ends once it has seen so many divisions."""
_DIVISION = re.compile(r"[usvf]div\w*(\.\w+)?")
# How the log starts a processor's state, and how it gives the instruction's address.
_LOGS = {"ARM": ("R00=", "R15="), "AArch64": (" PC=", " PC=")}


class Divisions:
    """The divisions among the instructions that ran."""

    def __init__(self, elf: Elf, ran: Collection[int], returned: int) -> None:
        self.returned = returned
        self.start, label = _LOGS[elf.machine]
        self.pc, self.bare = re.compile(rf"{label}(\w+)"), elf.machine == "ARM"
        self.operands: dict[int, list[Register]] = {}
        for address in ran:
            text = qemu.disassemble(elf, address)
            if _DIVISION.fullmatch(text.partition(" ")[0]):
                self.operands[address] = of_division(elf.machine, text)

    def options(self, release: tuple[int, int]) -> list[str]:
        """For this release of QEMU: one instruction at a time, and the registers at ours."""
        registers = self.operands.values()
        items = "cpu" + ",fpu" * any(r.vector for some in registers for r in some)
        places = ",".join(f"{address:#x}+1" for address in {*self.operands, self.returned})
        # QEMU 8.1 renamed the option, and gave the system emulator another.
        steps = ["-accel", "tcg,one-insn-per-tb=on"] if self.bare else ["-one-insn-per-tb"]
        if release < (8, 1):
            steps = ["-singlestep"]
        return [*steps, "-d", items, "-dfilter", places]

    def _states(self, log: int, deadline: float) -> Iterator[str]:
        rest = ""
        while select.select([log], [], [], max(0, deadline - time.monotonic()))[0]:
            data = os.read(log, 2**16).decode(errors="replace")
            *states, rest = (rest + (data or self.start)).split(self.start)
            yield from (self.start + state for state in states if state)
            if not data:
                return
            if time.monotonic() > deadline:
                break
        raise TimeoutError

    def _operands(self, log: int, deadline: float) -> Iterator[tuple[int, list[str]]]:
        for state in self._states(log, deadline):
            if not (found := self.pc.search(state)):
                continue
            address = int(found[1], 16)
            if address in self.operands:
                yield address, [register.value(state) for register in self.operands[address]]
            if address == self.returned:
                yield address, []

    def first_dependent(
        self, command: Sequence[str], folders: Sequence[Path], timeout: float
    ) -> tuple[int, int] | None:
        """The first that differs between the jobs in two folders, and how many calls went before.

        Raises TimeoutError or LookupError if that cannot be told.
        """
        deadline, calls, seen = time.monotonic() + timeout, 0, 0
        runs: list[Iterator[tuple[int, list[str]]]] = []
        with ExitStack() as stack:
            for folder in folders:
                reading, writing = os.pipe()
                stack.callback(os.close, reading)
                with open(writing, "wb"):
                    logging = [command[0], "-D", f"/dev/fd/{writing}", *command[1:]]
                    stack.enter_context(process.started(logging, folder, STEADY, writing))
                runs.append(self._operands(reading, deadline))
            for (address, values), (other, others) in zip(runs[0], runs[1], strict=False):
                # After a branch on the operands, the two are no longer the same division.
                if address != other:
                    return None
                if values != others:
                    return address, calls
                calls += address == self.returned
                seen += 1
                if address == self.returned and calls >= _FEWEST_CALLS and seen > _BUDGET:
                    break
        if not calls:
            raise LookupError("QEMU wrote no log")
        return None
