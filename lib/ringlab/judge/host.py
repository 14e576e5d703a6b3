"""This machine, on which a kernel runs both directly and under Valgrind."""

import platform
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from ringlab.errors import BuildError, InputError, MissingTool
from ringlab.judge import arena, runs, stops, watch
from ringlab.judge.emulated import SLOWER, Emulated
from ringlab.judge.sources import Sources
from ringlab.judge.trial import REFERENCE, Evidence, Trial
from ringlab.targets import host, tools, valgrind
from ringlab.targets.elf import Elf
from ringlab.targets.measurement import Measurement

_NATIVE, _EMULATED = "-march=native", "-march=haswell"


class Host(Emulated):
    """This processor gives the results, the crashes and the time. Valgrind gives the trace."""

    compiler = tools.CC
    emulator = tools.VALGRIND
    convention = arena.X86_64 if host.IS_X86 else arena.AARCH64
    driver = "linux.c", "call_x86_64.S" if host.IS_X86 else "call_aarch64.S"

    def __init__(self, sources: Sources, flags: Sequence[str], trial: Trial, work: Path) -> None:
        if sys.platform != "linux" or not (host.IS_X86 or platform.machine() == "aarch64"):
            raise MissingTool(
                "a kernel for the host is judged on Linux only, on x86-64 or AArch64; "
                "use a Linux container, or another target"
            )
        super().__init__(sources, flags, trial, work)

    def _run_watched(self, folder: Path, timeout: float) -> int | None:
        command = [*watch.as_valgrind_tool(folder), "./program"]
        return runs.run(command, folder, timeout, valgrind.ENVIRONMENT)

    def _traced(self) -> Evidence:
        evidence, _ = self._watched(SLOWER * self.trial.timeout)
        flags = self.build.flags
        lacking = evidence.stop and stops.UNDEFINED in evidence.stop.message
        if lacking and host.IS_X86 and _NATIVE in flags:
            work = Path(tempfile.mkdtemp(dir=self.build.work))
            flags = [_EMULATED if flag == _NATIVE else flag for flag in flags]
            with suppress(BuildError):
                evidence = Host(self.build.sources, flags, self.trial, work)._traced()
                evidence.notes.append(
                    f"Valgrind lacks some of its instructions, so its branches, addresses and "
                    f"divisions were judged on another binary, built with {_EMULATED}."
                )
        return evidence

    def hear(self) -> Evidence:
        evidence, folder = Evidence(), self._folder(range(len(self.trial.calls)))
        status = runs.run([str(self.program.elf.path)], folder, self.trial.timeout)
        self._read(folder, evidence, canaries=True)
        if crashed := (call := len(evidence.outputs)) < len(self.trial.calls):
            stop = stops.finding(self.program, self.arena, folder, status, 0, call)
            evidence.findings.append(stop)
            if status is None:
                return evidence
        # After a crash too, since a stray store may have led to it.
        traced = self._watched(self.trial.timeout)[0] if crashed else self._traced()
        evidence.traced, evidence.stack = traced.traced, traced.stack
        evidence.notes = traced.notes
        # What stops it there and not here is a limit of the emulator.
        if traced.stop and not crashed:
            advice = f"Valgrind has AVX2 and no AVX-512, so build with {_EMULATED} or the like"
            advice = "raise the time limit" if traced.stop.kind == "hang" else advice
            evidence.undecided = f"it cannot be traced ({traced.stop.message}); {advice}"
        # A traced store names its instruction, and a dead canary does not.
        evidence.findings[:0] = [one for one in traced.findings if one is not traced.stop]
        return evidence

    def measure(self, evidence: Evidence) -> tuple[Measurement, None]:
        folder = self._folder(range(REFERENCE + 1), timed=True)
        if runs.run([str(self.program.elf.path)], folder, SLOWER * self.trial.timeout) != 0:
            raise InputError("it did not last through the repeated calls that time it")
        times = np.fromfile(folder / "ticks.bin")
        sections = [s for path in self.build.objects for s in Elf(path).sections]
        sizes = {
            "static": sum(s.size for s in sections if s.writable),
            "code": sum(s.size for s in sections if s.executable),
            "tables": sum(s.size for s in sections if s.name.startswith(".rodata")),
        }
        parts = {self.trial.symbol: times}
        return host.timed(times, parts, evidence.stack, sizes, *self._conditions()), None
