"""The targets that QEMU runs, and the host, which is run both directly and under QEMU."""

import platform
import re
import struct
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import ClassVar

import numpy as np

from ringlab.errors import BuildError, InputError, MissingTool
from ringlab.judge import arena, process, stops
from ringlab.judge.arena import Arena, Convention
from ringlab.judge.divisions import Divisions
from ringlab.judge.program import Program
from ringlab.judge.sources import Sources
from ringlab.judge.trial import REFERENCE, Evidence, Trial
from ringlab.judge.verdict import Finding
from ringlab.resources import NATIVE
from ringlab.targets import cache, host, metering, qemu, tools
from ringlab.targets.cortex_a72 import costs as a72_costs
from ringlab.targets.cortex_a72 import meter as a72_meter
from ringlab.targets.cortex_m4 import costs as m4_costs
from ringlab.targets.cortex_m4 import meter as m4_meter
from ringlab.targets.elf import Elf
from ringlab.targets.measurement import Measurement
from ringlab.targets.metering import Report
from ringlab.targets.tools import Tool

BUDGET = 400_000_000
"""The instructions after which a slow kernel is given no more inputs."""
_SLOWER = 10
"""How much longer than the time limit a traced or metered run may take, once a plain one ended."""

_STOPS = "crash", "hang"
_NATIVE, _EMULATED = "-march=native", "-march=haswell"

_ARM_STACK = re.compile(r"\[sp(?:, #(-?\w+))?\](!?)")
_X86_STACK = re.compile(r"\[rsp - (\w+)\]")


class Emulated:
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
        returned = metering.address_of(elf, "ringlab_returned")
        stopped = metering.address_of(elf, "ringlab_stopped")
        spans = [self.arena.stack, self.arena.stack, self.arena.buffers["c"], *self._elsewhere()]
        rules = [program.entry, returned, stopped, trial.fewest, BUDGET]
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
        if status != 0 or last != returned:
            evidence.findings.append(stops.finding(program, trial, folder, status, last, call))
        return evidence, ran

    def _look_at_divisions(self, ran: list[int], evidence: Evidence) -> None:
        divisions = Divisions(self.program.elf, ran)
        if not divisions.before or any(f.kind in _STOPS for f in evidence.findings):
            return
        # Two random inputs, and then an extreme one against zeros.
        random, other, zeros, extreme = self.trial.contrasts()
        folders = [self._folder([random, zeros]), self._folder([other, extreme])]
        command = self._command(*divisions.options(self.emulator.version()))
        try:
            pc = divisions.first_dependent(command, folders, _SLOWER * self.trial.timeout)
        except TimeoutError:
            evidence.undecided = "it divides too often to be traced in time; raise the time limit"
        except LookupError as error:
            evidence.undecided = f"its divisions cannot be traced: {error}"
        else:
            if pc is not None:
                where = self.program.where(pc)
                evidence.findings.append(
                    self.trial.dependence("division", "a division", where, other)
                )

    def hear(self) -> Evidence:
        evidence, ran = self._watched(self.trial.timeout)
        self._look_at_divisions(ran, evidence)
        return evidence

    def measure(self, evidence: Evidence) -> tuple[Measurement, Report | None]:
        """The cost of the reference call."""
        raise NotImplementedError

    def _conditions(self) -> tuple[str, str]:
        return self.compiler.version(), " ".join(self.program.flags)


class CortexM4(Emulated):
    compiler, emulator, convention = tools.ARM_CC, tools.QEMU_ARM, arena.THUMB
    flags = "-mcpu=cortex-m4", "-mthumb", "-mfloat-abi=hard", "-mfpu=fpv4-sp-d16"
    driver = "mps2.c", "call_thumb.S"
    _HEAP = range(0x20200000, 0x20300000)
    link = (
        *("-nostartfiles", "--specs=nosys.specs", f"-Wl,--defsym=end={_HEAP.start:#x}"),
        *("-Wl,--no-warn-mismatch", "-T", str(NATIVE / "cortex-m4/board/board.ld")),
    )
    options = (
        *("-M", "mps2-an386", "-display", "none", "-nic", "none", "-monitor", "none"),
        *("-serial", "none", "-no-reboot", "-semihosting-config", "enable=on,target=native"),
        "-kernel",
    )

    def _elsewhere(self) -> list[range]:
        own = [s for s in self.program.elf.sections if s.writable]
        return [self._HEAP, *(range(s.start, s.start + s.size) for s in own)]

    def measure(self, evidence: Evidence) -> tuple[Measurement, Report]:
        elf, job = self.program.elf, self.arena.job(self.entry, range(REFERENCE + 1))
        timeout = _SLOWER * self.trial.timeout
        report = m4_meter.run(elf, [self.program.entry], timeout, job, apart=True).apart[-1]
        return m4_costs.measurement(elf, report, *self._conditions()), report


class CortexA72(Emulated):
    compiler, emulator, convention = tools.AARCH64_CC, tools.QEMU_AARCH64, arena.AARCH64
    flags = ("-mtune=cortex-a72",)
    driver = "linux.c", "call_aarch64.S"
    options = "-cpu", "cortex-a72", "-seed", "1"

    def measure(self, evidence: Evidence) -> tuple[Measurement, Report]:
        elf, timeout = self.program.elf, _SLOWER * self.trial.timeout
        files = {"job.in": self.arena.job(self.entry, range(REFERENCE + 1))}
        report = a72_meter.run(elf, [self.program.entry], timeout, files, apart=True).apart[-1]
        return a72_costs.measurement(elf, report, *self._conditions()), report


class Host(Emulated):
    """This processor gives the results, the crashes and the time. QEMU gives the trace."""

    compiler = tools.CC
    emulator = tools.QEMU_X86_64 if host.IS_X86 else tools.QEMU_AARCH64
    convention = arena.X86_64 if host.IS_X86 else arena.AARCH64
    driver = "linux.c", "call_x86_64.S" if host.IS_X86 else "call_aarch64.S"
    options = "-cpu", "max", "-seed", "1"

    def __init__(self, sources: Sources, flags: Sequence[str], trial: Trial, work: Path) -> None:
        if sys.platform != "linux" or not (host.IS_X86 or platform.machine() == "aarch64"):
            raise MissingTool(
                "a kernel for the host is judged on Linux only, on x86-64 or AArch64; "
                "use a Linux container, or another target"
            )
        super().__init__(sources, flags, trial, work)

    def _traced(self) -> Evidence:
        evidence, ran = self._watched(_SLOWER * self.trial.timeout)
        flags, program = self.program.flags, self.program
        lacking = any(f.details.get("cause") == stops.UNDEFINED for f in evidence.findings)
        if lacking and host.IS_X86 and _NATIVE in flags:
            work = Path(tempfile.mkdtemp(dir=program.work))
            flags = [_EMULATED if flag == _NATIVE else flag for flag in flags]
            with suppress(BuildError):
                evidence = Host(program.sources, flags, self.trial, work)._traced()
                evidence.notes.append(
                    f"QEMU lacks some of its instructions, so its branches, addresses and "
                    f"divisions were judged on another binary, built with {_EMULATED}."
                )
        else:
            self._look_at_divisions(ran, evidence)
        return evidence

    def hear(self) -> Evidence:
        evidence, folder = Evidence(), self._folder(range(len(self.trial.calls)))
        status = process.run([str(self.program.elf.path)], folder, self.trial.timeout)
        self._read(folder, evidence, canaries=True)
        if (call := len(evidence.outputs)) < len(self.trial.calls):
            stop = stops.finding(self.program, self.trial, folder, status, 0, call)
            evidence.findings.append(stop)
            return evidence
        traced = self._traced()
        evidence.traced, evidence.stack = traced.traced, traced.stack
        evidence.undecided, evidence.notes = traced.undecided, traced.notes
        # It ran to its end here, so what stops it there is a limit of the emulator.
        for stop in (f for f in traced.findings if f.kind in _STOPS):
            advice = f"QEMU has AVX2 and no AVX-512, so build with {_EMULATED} or the like"
            advice = "raise the time limit" if stop.kind == "hang" else advice
            evidence.undecided = f"it runs here, but cannot be traced ({stop.message}); {advice}"
        # A traced store names its instruction, and a dead canary does not.
        evidence.findings[:0] = [f for f in traced.findings if f.kind not in _STOPS]
        return evidence

    def measure(self, evidence: Evidence) -> tuple[Measurement, None]:
        folder = self._folder(range(REFERENCE + 1), timed=True)
        if process.run([str(self.program.elf.path)], folder, _SLOWER * self.trial.timeout) != 0:
            raise InputError("it did not last through the repeated calls that time it")
        times = np.fromfile(folder / "ticks.bin")
        low, median, high = np.percentile(times, [25, 50, 75]).round().astype(int).tolist()
        sections = [s for path in self.program.objects for s in Elf(path).sections]
        compiler, flags = self._conditions()
        return Measurement(
            target="host",
            basis="timed",
            cycles=median,
            instructions=None,
            stack=evidence.stack,
            static=sum(s.size for s in sections if s.writable),
            code=sum(s.size for s in sections if s.executable),
            tables=sum(s.size for s in sections if s.name.startswith(".rodata")),
            stages={self.trial.symbol: median},
            compiler=compiler,
            flags=flags,
            machine=host.processor(),
            error=f"A median, in {host.UNIT}. Half of the samples lie in {low:,} to {high:,}.",
            calls=len(times),
            minimum=round(times.min()),
            median=median,
            maximum=round(times.max()),
        ), None
