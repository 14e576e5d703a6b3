"""Giving the watcher of native/judge/watch its rules, and turning its report into faults.

The watcher checks every store, and compares each call's path and addresses with those of the
reference call. watch.h describes the lines of its report.
"""

import struct
from collections.abc import Sequence
from pathlib import Path

from ringlab.judge.building.program import LinkedProgram
from ringlab.judge.running import crashes
from ringlab.judge.running.layout import Layout
from ringlab.judge.running.observations import Observations, StackAccess
from ringlab.targets import cache, metering, qemu, valgrind
from ringlab.targets.tools import Tool

BUDGET = 400_000_000
"""The instructions after which a slow kernel is given no more inputs."""

_CORE = "judge/watch/watch.h"


def as_plugin(emulator: Tool, folder: Path) -> list[str]:
    """Put the watcher into this folder. The result is the options with which QEMU loads it."""
    (folder / "watch.so").symlink_to(qemu.plugin(emulator, "judge/watch/qemu.c", _CORE))
    return ["-plugin", "./watch.so"]


def as_valgrind_tool(folder: Path) -> list[str]:
    """Put the watcher into this folder. The result is the command that runs a program under it."""
    files = cache.native("judge/watch/valgrind.c", _CORE, "qemu/hash.h")
    return valgrind.install("watch", files, folder)


class Trace:
    """One run of the program under the watcher, whose files are in `folder`."""

    def __init__(self, program: LinkedProgram, layout: Layout, folder: Path) -> None:
        self.program, self.layout, self.suite, self.folder = program, layout, layout.suite, folder

    def prepare(self, code: tuple[range, range], also_writable: Sequence[range]) -> None:
        """Write the watcher's rules.

        A call may run `code`, and may write to its result, its stack and `also_writable`.
        """
        layout, elf = self.layout, self.program.elf
        ends = (metering.address_of(elf, f"ringlab_{end}") for end in ("returned", "stopped"))
        rules = [self.program.entry, *ends, self.suite.fewest, BUDGET]
        spans = [
            *code,
            layout.stack,
            range(layout.stack.start, layout.slots.stop),
            layout.result,
            *also_writable,
        ]
        rules += [end for span in spans for end in (span.start, span.stop)]
        (self.folder / "rules.bin").write_bytes(struct.pack(f"={len(rules)}Q", *rules))
        (self.folder / "last.bin").write_bytes(bytes(8))

    @property
    def loaded(self) -> bool:
        return (self.folder / "watch.txt").exists()

    @property
    def last(self) -> int:
        """The address of the kernel's latest instruction, or 0 if none has run."""
        return int(struct.unpack("=Q", (self.folder / "last.bin").read_bytes())[0])

    def read(self) -> Observations:
        """Read the watcher's report."""
        suite, program = self.suite, self.program
        observed = Observations()
        call = 0
        for line in (self.folder / "watch.txt").read_text().split("\n")[:-1]:
            kind, *words = line.split()
            if kind == "call":
                instructions, stack = map(int, words)
                observed.instructions = max(observed.instructions, instructions)
                observed.stack = max(observed.stack, stack)
                call += 1
                continue
            pc, *numbers = map(int, words)
            if kind == "ran":
                observed.ran.append(pc)
            elif kind == "stack":
                observed.accesses.append(StackAccess(pc, numbers[0], bool(numbers[1]), call))
            elif kind == "pointer":
                observed.pointers.setdefault(pc, set()).add(numbers[0])
            elif kind == "stray":
                observed.findings.append(
                    self.layout.stray_store(numbers[0], program.where(pc), call)
                )
            elif kind == "wild":
                observed.stop = crashes.jump(program, suite, pc, call)
            else:
                kind = "division" if program.divides(pc) else kind
                what = "an address" if kind == "address" else f"a {kind}"
                observed.findings.append(suite.dependence(kind, what, program.where(pc), call))
        return observed
