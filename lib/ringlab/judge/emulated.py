"""What the host and the Arm targets share: a driver, and a watched run of it."""

import tempfile
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from ringlab.errors import InputError, MissingTool
from ringlab.judge import abi, runs, stops, watch
from ringlab.judge.abi import Convention
from ringlab.judge.build import Build
from ringlab.judge.divisions import Divisions
from ringlab.judge.flags import merged
from ringlab.judge.layout import Layout
from ringlab.judge.observations import Observations
from ringlab.judge.program import Program
from ringlab.judge.sources import Sources
from ringlab.judge.suite import Suite
from ringlab.targets import cache, metering, process, qemu
from ringlab.targets.measurement import Measurement
from ringlab.targets.metering import Report
from ringlab.targets.tools import Tool

_STEPPED = 20_000_000
"""The instructions after which QEMU steps through no more calls to show their divisions."""
SLOWER = 10
"""How much longer than the time limit a traced or metered run may take, once a plain one ended."""


class Emulated(ABC):
    """A program of the user's code and our driver, run under the watcher of native/judge/watch."""

    compiler: ClassVar[Tool]
    emulator: ClassVar[Tool]
    convention: ClassVar[Convention]
    flags: ClassVar[tuple[str, ...]] = ()
    driver: ClassVar[tuple[str, ...]]
    link: ClassVar[tuple[str, ...]] = "-static", "-Wl,--wrap=main"

    def __init__(self, sources: Sources, flags: Sequence[str], suite: Suite, work: Path) -> None:
        self.suite, self.layout = suite, Layout(suite, self.convention)
        link = [str(self._driver()), *self.link, *self._system_calls()]
        self.build = Build(
            self.compiler, merged(self.flags, flags), link, sources, suite.symbol, work
        )
        self.program = Program(self.build, suite.symbol)
        self.entry = self.program.entry | (self.convention is abi.THUMB)
        self.returned = metering.address_of(self.program.elf, "ringlab_returned")

    def _driver(self) -> Path:
        files = cache.native(*(f"judge/{name}" for name in ("driver.c", "driver.h", *self.driver)))
        files["memory.inc"] = cache.native("kem/memory.c")["memory.c"]
        flags = [*self.flags, "-std=gnu11", "-O2", "-ffreestanding", *cache.WARNINGS, "-r"]
        flags += ["-nostdlib", f"-DFRAME={self.convention.frame:#x}"]
        return cache.build(self.compiler, flags, files, ".o")

    def _system_calls(self) -> list[str]:
        """The linker's options that give the C library a heap and an output. Linux needs none."""
        return []

    def _folder(self, calls: Sequence[int], timed: bool = False) -> Path:
        folder = Path(tempfile.mkdtemp(dir=self.build.work))
        (folder / "job.in").write_bytes(self.layout.job(self.entry, calls, timed))
        (folder / "program").symlink_to(self.program.elf.path)
        return folder

    @abstractmethod
    def _run_watched(self, folder: Path, timeout: float) -> int | None:
        """Run the job in this folder under the watcher. The result is that of `runs.run`."""

    def _code(self) -> tuple[range, range]:
        """Where a call may run. Linux stops a stray jump by itself."""
        return range(2**64 - 1), range(0)

    def _elsewhere(self) -> list[range]:
        """What a call may write to, apart from c and its stack. Under Linux it may have a heap."""
        return [range(self.layout.guarded.start), range(self.layout.guarded.stop, 2**64 - 1)]

    def _read(self, folder: Path, observed: Observations, canaries: bool) -> None:
        changed: dict[str, int] = {}
        for call, (before, after) in enumerate(self.layout.records(folder)):
            observed.outputs.append(self.layout.output(after))
            for name in self.layout.changed_registers(before, after):
                changed.setdefault(name, call)
            dead = self.layout.dead_canaries(before, after) if canaries else []
            observed.findings += [self.layout.stray(address, "", call) for address in dead]
        if changed:
            observed.findings.append(self.suite.registers(list(changed), min(changed.values())))

    def _watched(self, timeout: float) -> tuple[Observations, list[int]]:
        """One run of all the calls that the budget allows, and the instructions that ran."""
        folder = self._folder(range(len(self.suite.calls)))
        watcher = watch.Watch(self.program, self.layout, folder)
        watcher.prepare(self._code(), self._elsewhere())
        status = self._run_watched(folder, timeout)
        if not watcher.loaded:
            said = process.errors(folder)
            raise MissingTool(f"{self.emulator.version()} cannot load ringlab's watcher: {said}")
        if not (last := watcher.last):
            cause = (
                "raise the time limit" if status is None else "does a constructor crash or exit?"
            )
            raise InputError(f"no verdict: the program did not reach {self.suite.symbol}; {cause}")
        observed, ran = watcher.read()
        self._read(folder, observed, canaries=False)
        observed.traced = call = len(observed.outputs)
        if not observed.stop and (status != 0 or last != self.returned):
            observed.stop = stops.finding(self.program, self.layout, folder, status, last, call)
        observed.findings += [observed.stop] if observed.stop else []
        return observed, ran

    @abstractmethod
    def observe(self) -> Observations:
        """Make the calls, and gather what they show."""

    @abstractmethod
    def measure(self, observed: Observations) -> tuple[Measurement, Report | None]:
        """The cost of the reference call."""

    def _conditions(self) -> tuple[str, str]:
        return self.compiler.version(), " ".join(self.build.flags)


class UnderQemu(Emulated):
    """QEMU gives the results and the trace, and its log gives the operands of divisions."""

    options: ClassVar[tuple[str, ...]]

    def _command(self, *options: str) -> list[str]:
        return [self.emulator.path(), *options, *self.options, "program"]

    def _run_watched(self, folder: Path, timeout: float) -> int | None:
        return runs.run(self._command(*watch.as_plugin(self.emulator, folder)), folder, timeout)

    def _look_at_divisions(self, ran: list[int], observed: Observations) -> None:
        divisions = Divisions(self.program.elf, ran, self.returned)
        if not divisions.operands or observed.stop:
            return
        # One run is a call ahead of the other, so each input is compared with the next.
        calls = self.suite.contrasts()[: max(4, _STEPPED // observed.instructions)]
        folders = [self._folder(calls[:-1]), self._folder(calls[1:])]
        command = self._command(*divisions.options(qemu.release(self.emulator)))
        try:
            found = divisions.first_dependent(command, folders, SLOWER * self.suite.timeout)
        except TimeoutError:
            observed.undecided = "it divides too often to be traced in time; raise the time limit"
        except LookupError as error:
            observed.undecided = f"its divisions cannot be traced: {error}"
        else:
            if found:
                where, call = self.program.where(found[0]), calls[found[1] + 1]
                observed.findings.append(
                    self.suite.dependence("division", "a division", where, call)
                )

    def observe(self) -> Observations:
        observed, ran = self._watched(self.suite.timeout)
        self._look_at_divisions(ran, observed)
        return observed
