"""Running a function on this machine, both directly and under Valgrind."""

import platform
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from ringlab.errors import BuildError, InputError, MissingTool
from ringlab.judge.abi import conventions
from ringlab.judge.building.program import LinkedProgram
from ringlab.judge.building.sources import UserSources
from ringlab.judge.contract.call import FunctionCall
from ringlab.judge.inputs.suite import REFERENCE
from ringlab.judge.running import crashes, tracing, watchdog
from ringlab.judge.running.driver import SLOWER, DriverRunner
from ringlab.judge.running.observations import Observations
from ringlab.targets import host, tools, valgrind
from ringlab.targets.elf import Elf
from ringlab.targets.measurement import Measurement

_NATIVE, _EMULATED = "-march=native", "-march=haswell"


class HostRunner(DriverRunner):
    """This processor gives the results, the crashes and the time. Valgrind gives the trace."""

    compiler = tools.CC
    emulator = tools.VALGRIND
    convention = conventions.X86_64 if host.IS_X86 else conventions.AARCH64
    driver = "linux.c", "call_x86_64.S" if host.IS_X86 else "call_aarch64.S"

    @classmethod
    def built(
        cls, sources: UserSources, flags: Sequence[str], call: FunctionCall, work: Path
    ) -> LinkedProgram:
        if sys.platform != "linux" or not (host.IS_X86 or platform.machine() == "aarch64"):
            raise MissingTool(
                "a kernel for the host is judged on Linux only, on x86-64 or AArch64; "
                "use a Linux container, or another target"
            )
        return super().built(sources, flags, call, work)

    def _command(self) -> list[str]:
        return [str(self.program.elf.path)]

    def _run_watched(self, folder: Path, timeout: float) -> int | None:
        command = [*tracing.as_valgrind_tool(folder), "./program"]
        return watchdog.run(command, folder, timeout, valgrind.ENVIRONMENT)

    def _traced(self) -> Observations:
        """Trace the calls. If -march=native is too new for Valgrind, trace an AVX2 build."""
        observed = self._watched(SLOWER * self.suite.timeout)
        flags = self.build.flags
        lacking = observed.stop and crashes.UNDEFINED in observed.stop.message
        if lacking and host.IS_X86 and _NATIVE in flags:
            work = Path(tempfile.mkdtemp(dir=self.build.work))
            flags = [_EMULATED if flag == _NATIVE else flag for flag in flags]
            with suppress(BuildError):
                other = self.built(self.build.sources, flags, self.build.call, work)
                observed = HostRunner(other, self.suite)._traced()
                observed.notes.append(
                    f"Valgrind lacks some of its instructions, so its branches, addresses and "
                    f"divisions were judged on another binary, built with {_EMULATED}."
                )
        return observed

    def observe(self) -> Observations:
        observed = Observations()
        folder = self._job_folder(range(len(self.suite.calls)))
        status = watchdog.run(self._command(), folder, self.suite.timeout)
        self._read_records(folder, observed, canaries=True)
        call = len(observed.outputs)
        crashed = call < len(self.suite.calls)
        if crashed:
            crashes.refuse_missing_instruction(self.program, folder)
            stop = observed.stop = crashes.finding(
                self.program, self.layout, folder, status, 0, call
            )
            observed.findings.append(stop)
            if status is None:
                return observed
        # We trace after a crash too, since a stray store may have led to it.
        traced = self._watched(self.suite.timeout) if crashed else self._traced()
        observed.traced, observed.stack = traced.traced, traced.stack
        observed.notes = traced.notes
        # What stops it there and not here is a limit of the emulator.
        if traced.stop and not crashed:
            if traced.stop.kind == "hang":
                advice = "raise the time limit"
            else:
                advice = f"Valgrind has AVX2 and no AVX-512, so build with {_EMULATED} or the like"
            observed.undecided = f"it cannot be traced ({traced.stop.message}); {advice}"
        # The traced faults go first, since they name an instruction and a changed canary does not.
        observed.findings[:0] = [one for one in traced.findings if one is not traced.stop]
        return observed

    def measure(self, observed: Observations) -> tuple[Measurement, None]:
        folder = self._job_folder(range(REFERENCE + 1), timed=True)
        if watchdog.run(self._command(), folder, SLOWER * self.suite.timeout) != 0:
            raise InputError("it did not last through the repeated calls that time it")
        times = np.fromfile(folder / "ticks.bin")
        sections = [s for path in self.build.objects for s in Elf(path).sections]
        sizes = {
            "static": sum(s.size for s in sections if s.writable),
            "code": sum(s.size for s in sections if s.executable),
            "tables": sum(s.size for s in sections if s.name.startswith(".rodata")),
        }
        parts = {self.build.call.symbol: times}
        return host.timed(times, parts, observed.stack, sizes, *self._compiler_and_flags()), None
