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
from typing import NamedTuple

from ringlab.judge import process
from ringlab.targets import qemu
from ringlab.targets.elf import Elf

_FEWEST_CALLS, _BUDGET = 2, 50_000
"""Past so many calls, the comparison ends once it has seen so many divisions."""
_DIVISION = re.compile(r"[usivf]?div\w*(\.\w+)?|fidivr?")
# How the log starts a processor's state, and how it gives the instruction's address.
_LOGS = {"ARM": ("R00=", "R15="), "AArch64": (" PC=", " PC="), "x64": ("RAX=", "RIP=")}


class _Register(NamedTuple):
    pattern: re.Pattern[str]
    digits: slice
    vector: bool

    def value(self, state: str) -> str:
        found = self.pattern.search(state)
        if not found:
            raise LookupError("QEMU's log does not show their registers")
        return found[1].replace(" ", "").replace(":", "")[self.digits]


def _logged(label: str, digits: int, vector: bool = False, skipped: int = 0) -> _Register:
    """The low hexadecimal digits of a register in the log."""
    pattern = re.compile(rf"{label} ?=((?:[0-9a-f]{{8,16}}[ :]?)+)")
    return _Register(pattern, slice(-digits - skipped, -skipped or None), vector)


def _arm(name: str) -> _Register:
    name = qemu.numbered(name).replace("lr", "r14")
    letter, number = name[0], int(name[1:])
    return _logged(f"{letter.replace('r', 'R')}{number:02}", 16, letter != "r")


def _aarch64(name: str) -> _Register:
    letter, number = name[0], int(name[1:].partition(".")[0])
    digits = {"w": 8, "x": 16, "h": 4, "s": 8, "d": 16}.get(letter, 16 if ".2s" in name else 32)
    return _logged(f"{'X' if letter in 'wx' else 'Q'}{number:02}", digits, letter not in "wx")


def _x86(name: str, mnemonic: str) -> _Register:
    if vector := re.fullmatch(r"([xy])mm(\d+)", name):
        digits = {"ss": 8, "sd": 16}.get(mnemonic[-2:], 32 if vector[1] == "x" else 64)
        return _logged(f"[XY]MM{int(vector[2]):02}", digits, True)
    if numbered := re.fullmatch(r"r(\d+)(\w?)", name):
        return _logged(f"R{numbered[1]}", {"": 16, "d": 8, "w": 4, "b": 2}[numbered[2]])
    if name[-1] in "lh":
        stem = name[:2] if len(name) == 3 else name[0] + "x"
        return _logged(f"R{stem.upper()}", 2, skipped=2 * (name[-1] == "h"))
    return _logged(f"R{name[-2:].upper()}", {"r": 16, "e": 8}.get(name[:-2], 4))


def _registers(machine: str, text: str) -> tuple[list[_Register], list[_Register]]:
    """Those to read before a division, and after it if its divisor is in memory."""
    mnemonic, _, rest = text.partition(" ")
    operands = rest.split(", ")
    if machine == "ARM":
        return [_arm(name) for name in operands[-2:]], []
    if machine == "AArch64":
        return [_aarch64(name) for name in operands[-2:] if name[1:] != "zr"], []
    if mnemonic.startswith("f"):
        return [], [_logged(f"FPR{n}", 16, True) for n in range(8)]
    results, names = operands[:1], operands[-2:]
    if mnemonic in ("div", "idiv"):
        size = rest.partition(" ")[0]
        digits = {"byte": 2, "word": 4, "dword": 8, "qword": 16}.get(size)
        digits = digits or len(("0" * 16)[_x86(rest, mnemonic).digits])
        results = {2: ["ax"], 4: ["ax", "dx"], 8: ["eax", "edx"], 16: ["rax", "rdx"]}[digits]
        names = [*results, rest]
    before = [_x86(name, mnemonic) for name in names if "[" not in name]
    return before, [_x86(name, mnemonic) for name in results if "[" in rest]


class Divisions:
    """The divisions among the instructions that ran."""

    def __init__(self, elf: Elf, ran: Collection[int], returned: int) -> None:
        self.returned = returned
        self.start, label = _LOGS[elf.machine]
        self.pc, self.bare = re.compile(rf"{label}(\w+)"), elf.machine == "ARM"
        self.before: dict[int, list[_Register]] = {}
        self.after: dict[int, tuple[int, list[_Register]]] = {}
        for address in ran:
            text, size = qemu.decode(elf, address)
            if _DIVISION.fullmatch(text.partition(" ")[0]):
                self.before[address], after = _registers(elf.machine, text)
                self.after |= {address + size: (address, after)} if after else {}

    def options(self, version: str) -> list[str]:
        """For this version of QEMU: one instruction at a time, and the registers at ours."""
        registers = [*self.before.values(), *(after for _, after in self.after.values())]
        items = "cpu" + ",fpu" * any(r.vector for some in registers for r in some)
        places = ",".join(
            f"{address:#x}+1" for address in {*self.before, *self.after, self.returned}
        )
        # QEMU 8.1 renamed the option, and gave the system emulator another.
        number = re.search(r"version (\d+)\.(\d+)", version)
        steps = ["-accel", "tcg,one-insn-per-tb=on"] if self.bare else ["-one-insn-per-tb"]
        if number and (int(number[1]), int(number[2])) < (8, 1):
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
        last = 0
        for state in self._states(log, deadline):
            if not (found := self.pc.search(state)):
                continue
            address = int(found[1], 16)
            if address in self.after and self.after[address][0] == last:
                yield last, [register.value(state) for register in self.after[address][1]]
            if address in self.before:
                yield address, [register.value(state) for register in self.before[address]]
            if address == self.returned:
                yield address, []
            last = address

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
                    stack.enter_context(process.started(logging, folder, writing))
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
