"""What QEMU's targets share: a driver, a watch on each call, and its reading."""

import re
import struct
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import ClassVar

from ringlab.errors import MissingTool
from ringlab.judge import arena, process, stops
from ringlab.judge.arena import Arena, Convention
from ringlab.judge.divisions import Divisions
from ringlab.judge.program import Program
from ringlab.judge.sources import Sources
from ringlab.judge.trial import Evidence, Trial
from ringlab.judge.verdict import Finding
from ringlab.targets import cache, metering, qemu
from ringlab.targets.measurement import Measurement
from ringlab.targets.metering import Report
from ringlab.targets.tools import Tool

BUDGET = 400_000_000
"""The instructions after which a slow kernel is given no more inputs."""
_STEPPED = 20_000_000
"""Likewise, where QEMU must step to show the operands of divisions."""
SLOWER = 10
"""How much longer than the time limit a traced or metered run may take, once a plain one ended."""


_ARM_STACK = re.compile(r"\[sp(?:, #(-?\w+))?\](!?)")
_X86_STACK = re.compile(r"\[rsp - (\w+)\]")


class Emulated(ABC):
    """A program of the user's code and our driver, run under the plugin of native/judge/watch."""

    compiler: ClassVar[Tool]
    emulator: ClassVar[Tool]
    convention: ClassVar[Convention]
    flags: ClassVar[tuple[str, ...]] = ()
    driver: ClassVar[tuple[str, ...]]
    link: ClassVar[tuple[str, ...]] = "-static", "-Wl,--wrap=main"
    options: ClassVar[tuple[str, ...]]

    def __init__(self, sources: Sources, flags: Sequence[str], trial: Trial, work: Path) -> None:
        self.trial, self.arena = trial, Arena(trial, self.convention)
        link = [str(self._driver()), *self.link]
        self.program = Program(
            self.compiler, [*self.flags, *flags], link, sources, trial.symbol, work
        )
        self.entry = self.program.entry | (self.convention is arena.THUMB)
        self.returned = metering.address_of(self.program.elf, "ringlab_returned")

    def _driver(self) -> Path:
        files = cache.native(*(f"judge/{name}" for name in ("driver.c", "driver.h", *self.driver)))
        files["memory.inc"] = cache.native("kem/memory.c")["memory.c"]
        flags = [*self.flags, "-std=gnu11", "-O2", "-ffreestanding", *cache.WARNINGS, "-r"]
        flags += ["-nostdlib", f"-DFRAME={self.convention.frame:#x}"]
        return cache.build(self.compiler, flags, files, ".o")

    def _folder(self, calls: Sequence[int], timed: bool = False) -> Path:
        folder = Path(tempfile.mkdtemp(dir=self.program.work))
        (folder / "job.in").write_bytes(self.arena.job(self.entry, calls, timed))
        (folder / "program").symlink_to(self.program.elf.path)
        return folder

    def _command(self, *options: str) -> list[str]:
        return [self.emulator.path(), *options, *self.options, "program"]

    def _elsewhere(self) -> list[range]:
        """What a call may write to, apart from c and its stack. Under Linux it may have a heap."""
        return [range(self.arena.guarded.start), range(self.arena.guarded.stop, 2**64 - 1)]

    def _read(self, folder: Path, evidence: Evidence, canaries: bool) -> None:
        changed: dict[str, int] = {}
        for call, (before, after) in enumerate(self.arena.records(folder)):
            evidence.outputs.append(self.arena.output(after))
            for name in self.arena.changed_registers(before, after):
                changed.setdefault(name, call)
            dead = self.arena.dead_canaries(before, after) if canaries else []
            evidence.findings += [self.arena.stray(address, "", call) for address in dead]
        if changed:
            evidence.findings.append(self.trial.registers(list(changed), min(changed.values())))

    def _stack_faults(self, pc: int, residue: int, stores: int, call: int) -> Iterator[Finding]:
        """QEMU takes no interrupts, and does not check the alignment of SP. A processor does."""
        text, offset = self.program.instruction(pc), 0
        if below := _X86_STACK.search(text):
            offset = -int(below[1], 0)
        elif access := _ARM_STACK.search(text):
            offset = int(access[1] or "0", 0)
            if self.convention is arena.AARCH64 and (residue - offset) % 16:
                message = "a misaligned access: the stack pointer lacks its alignment of 16 bytes"
                yield self.trial.finding(
                    "misaligned", f"{message}, at {self.program.where(pc)}", call
                )
            offset *= not access[2]
        if stores and offset < -self.convention.red_zone:
            message = f"a write outside the output, {-offset} bytes below the stack pointer, "
            message += f"which an interrupt may overwrite, at {self.program.where(pc)}"
            yield self.trial.finding("write", message, call)

    def _watched(self, timeout: float) -> tuple[Evidence, list[int]]:
        """One run of all the calls that the budget allows, and the instructions that ran."""
        trial, program, elf = self.trial, self.program, self.program.elf
        folder = self._folder(range(len(trial.calls)))
        stopped = metering.address_of(elf, "ringlab_stopped")
        spans = [self.arena.stack, self.arena.stack, self.arena.buffers["c"], *self._elsewhere()]
        rules = [program.entry, self.returned, stopped, trial.fewest, BUDGET]
        rules += [end for span in spans for end in (span.start, span.stop)]
        (folder / "rules.bin").write_bytes(struct.pack(f"={len(rules)}Q", *rules))
        (folder / "last.bin").write_bytes(bytes(8))
        (folder / "watch.so").symlink_to(qemu.plugin(self.emulator, "judge/watch"))
        status = process.run(self._command("-plugin", "./watch.so"), folder, timeout)
        (last,) = struct.unpack("=Q", (folder / "last.bin").read_bytes())
        if not last:
            raise MissingTool(
                f"{self.emulator.version()} did not reach the kernel: {process.errors(folder)}"
            )
        evidence, ran, call = Evidence(), [], 0
        for line in (folder / "watch.txt").read_text().split("\n")[:-1]:
            kind, *words = line.split()
            pc, *numbers = map(int, words)
            if kind == "call":
                call, evidence.stack = call + 1, max(evidence.stack, numbers[0])
                evidence.instructions = max(evidence.instructions, pc)
            elif kind == "ran":
                ran.append(pc)
            elif kind == "stack":
                evidence.findings += self._stack_faults(pc, numbers[0], numbers[1], call)
            elif kind == "stray":
                evidence.findings.append(self.arena.stray(numbers[0], program.where(pc), call))
            else:
                kind = "division" if program.divides(pc) else kind
                what = "an address" if kind == "address" else f"a {kind}"
                evidence.findings.append(trial.dependence(kind, what, program.where(pc), call))
        self._read(folder, evidence, canaries=False)
        evidence.traced = len(evidence.outputs)
        if status != 0 or last != self.returned:
            evidence.findings.append(stops.finding(program, self.arena, folder, status, last, call))
        return evidence, ran

    def _look_at_divisions(self, ran: list[int], evidence: Evidence) -> None:
        divisions = Divisions(self.program.elf, ran, self.returned)
        if not divisions.before or stops.stopped(evidence.findings):
            return
        # One run is a call ahead of the other, so each input is compared with the next.
        calls = self.trial.contrasts()[: max(4, _STEPPED // evidence.instructions)]
        folders = [self._folder(calls[:-1]), self._folder(calls[1:])]
        command = self._command(*divisions.options(self.emulator.version()))
        try:
            found = divisions.first_dependent(command, folders, SLOWER * self.trial.timeout)
        except TimeoutError:
            evidence.undecided = "it divides too often to be traced in time; raise the time limit"
        except LookupError as error:
            evidence.undecided = f"its divisions cannot be traced: {error}"
        else:
            if found:
                where, call = self.program.where(found[0]), calls[found[1] + 1]
                evidence.findings.append(
                    self.trial.dependence("division", "a division", where, call)
                )

    def hear(self) -> Evidence:
        evidence, ran = self._watched(self.trial.timeout)
        self._look_at_divisions(ran, evidence)
        return evidence

    @abstractmethod
    def measure(self, evidence: Evidence) -> tuple[Measurement, Report | None]:
        """The cost of the reference call."""

    def _conditions(self) -> tuple[str, str]:
        return self.compiler.version(), " ".join(self.program.flags)
