"""Running a function through the driver of native/judge, as the host and the Arm targets do.

The driver reads a job, which is a list of calls, from a file. It makes them, and writes back the
registers and the memory that each leaves. The watcher of native/judge/watch, which is a plugin of
QEMU or a tool of Valgrind, traces them meanwhile.
"""

import tempfile
from abc import abstractmethod
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import ClassVar

from ringlab.arithmetic.modular import Ints
from ringlab.errors import InputError
from ringlab.judge.abi import conventions, hazards
from ringlab.judge.abi.conventions import Convention
from ringlab.judge.abi.stack import Pointers, StackUse
from ringlab.judge.building.build import Build
from ringlab.judge.building.flags import merged
from ringlab.judge.building.program import LinkedProgram
from ringlab.judge.building.sources import UserSources
from ringlab.judge.contract.call import FunctionCall
from ringlab.judge.inputs.suite import Suite
from ringlab.judge.running import crashes, register_log, tracing, watchdog
from ringlab.judge.running.divisions import Divisions
from ringlab.judge.running.layout import Layout
from ringlab.judge.running.observations import Observations
from ringlab.judge.running.registers import stack_pointer
from ringlab.judge.running.runner import Runner
from ringlab.targets import cache, metering, process, qemu
from ringlab.targets.tools import Tool

_STEPPED = 20_000_000
"""The instructions after which QEMU steps through no more calls to show their divisions."""
_LOGGED = 200_000
"""The most entries of QEMU's log from which the stack pointer is read."""
SLOWER = 10
"""A traced or metered call may take this many times the time limit, once a plain one ended."""


class DriverRunner(Runner):
    """Runs the user's code, linked with our driver. A subclass names the tools and the files."""

    compiler: ClassVar[Tool]
    emulator: ClassVar[Tool]
    convention: ClassVar[Convention]
    flags: ClassVar[tuple[str, ...]] = ()
    driver: ClassVar[tuple[str, ...]]
    link: ClassVar[tuple[str, ...]] = "-static", "-Wl,--wrap=main"

    def __init__(self, program: LinkedProgram, suite: Suite) -> None:
        super().__init__(program, suite)
        self.build = program.build
        self.layout = Layout(program, suite, self.convention)
        # A branch to Thumb code needs the lowest bit of the address set.
        self.entry = program.entry | 1 if self.convention is conventions.THUMB else program.entry
        self.returned = metering.address_of(program.elf, "ringlab_returned")

    @classmethod
    def built(
        cls, sources: UserSources, flags: Sequence[str], call: FunctionCall, work: Path
    ) -> LinkedProgram:
        link = [str(cls._driver()), *cls.link, *cls._system_calls()]
        return LinkedProgram(
            Build(cls.compiler, merged(cls.flags, flags), link, sources, call, work)
        )

    @classmethod
    def _driver(cls) -> Path:
        files = cache.native(*(f"judge/{name}" for name in ("driver.c", "driver.h", *cls.driver)))
        files["memory.inc"] = cache.native("kem/memory.c")["memory.c"]
        flags = [*cls.flags, "-std=gnu11", "-O2", "-ffreestanding", *cache.WARNINGS, "-r"]
        flags += ["-nostdlib", f"-DFRAME={cls.convention.frame:#x}"]
        return cache.build(cls.compiler, flags, files, ".o")

    @classmethod
    def _system_calls(cls) -> list[str]:
        """The linker's options that give the C library a heap and an output. Linux needs none."""
        return []

    def _job_folder(self, calls: Sequence[int], timed: bool = False) -> Path:
        """A new folder that holds the program, and a job of these calls."""
        folder = Path(tempfile.mkdtemp(dir=self.build.work))
        (folder / "job.in").write_bytes(self.layout.job(self.entry, calls, timed))
        (folder / "program").symlink_to(self.program.elf.path)
        return folder

    @abstractmethod
    def _run_watched(self, folder: Path, timeout: float) -> int | None:
        """Run the job in this folder under the watcher. The result is that of `watchdog.run`."""

    @abstractmethod
    def _command(self) -> list[str]:
        """The command that runs the program with no watcher, in the folder of a job."""

    def outputs(self) -> list[Ints]:
        folder = self._job_folder(range(len(self.suite.calls)))
        watchdog.run(self._command(), folder, self.suite.timeout)
        return [self.layout.output(after) for _, after in self.layout.records(folder)]

    def _pointers(self, places: Collection[int], observed: Observations) -> Pointers:
        """The stack pointers that these instructions meet in the first call."""
        return observed.pointers

    def _check_conventions(self, observed: Observations) -> None:
        use = StackUse(self.program, self.suite, self.convention, observed)
        pointers = self._pointers(use.places, observed) if observed.outputs else {}
        observed.findings += use.faults(pointers)
        if self.convention is not conventions.X86_64:
            observed.findings += hazards.unpredictable(self.program, self.suite, observed.ran)
            observed.notes += hazards.reserved_register(self.program, observed.ran)

    def _runnable(self) -> tuple[range, range]:
        """The addresses at which a call may run code. Linux stops a stray jump by itself."""
        return range(2**64 - 1), range(0)

    def _also_writable(self) -> list[range]:
        """What a call may write to, beside its result and its stack. Under Linux it has a heap."""
        return [range(self.layout.guarded.start), range(self.layout.guarded.stop, 2**64 - 1)]

    def _read_records(self, folder: Path, observed: Observations, canaries: bool) -> None:
        """Add each call's result to `observed`, with the registers and canaries that it changed."""
        changed: dict[str, int] = {}
        for call, (before, after) in enumerate(self.layout.records(folder)):
            observed.outputs.append(self.layout.output(after))
            for name in self.layout.changed_registers(before, after):
                changed.setdefault(name, call)
            overwritten = self.layout.changed_canaries(before, after) if canaries else []
            observed.findings += [
                self.layout.stray_store(address, "", call) for address in overwritten
            ]
        if changed:
            observed.findings.append(self.suite.unrestored(list(changed), min(changed.values())))

    def _watched(self, timeout: float) -> Observations:
        """Run all the calls that the budget of instructions allows, under the watcher."""
        folder = self._job_folder(range(len(self.suite.calls)))
        trace = tracing.Trace(self.program, self.layout, folder)
        trace.prepare(self._runnable(), self._also_writable())
        status = self._run_watched(folder, timeout)
        if not trace.loaded:
            said = process.errors(folder)
            raise self.emulator.missing(
                f"{self.emulator.version()} cannot load ringlab's watcher: {said}"
            )
        last = trace.last
        if not last:
            cause = (
                "raise the time limit" if status is None else "does a constructor crash or exit?"
            )
            raise InputError(
                f"no verdict: the program did not reach {self.build.call.symbol}; {cause}"
            )
        observed = trace.read()
        self._read_records(folder, observed, canaries=False)
        self._check_conventions(observed)
        observed.traced = call = len(observed.outputs)
        if not observed.stop and (status != 0 or last != self.returned):
            observed.stop = crashes.finding(self.program, self.layout, folder, status, last, call)
        if observed.stop:
            observed.findings.append(observed.stop)
        return observed

    def _compiler_and_flags(self) -> tuple[str, str]:
        return self.compiler.version(), " ".join(self.build.flags)


class QemuRunner(DriverRunner):
    """Runs the driver under QEMU, whose plugin gives the trace and whose log gives registers."""

    options: ClassVar[tuple[str, ...]]

    def _command(self, *options: str) -> list[str]:
        return [self.emulator.path(), *options, *self.options, "program"]

    def _run_watched(self, folder: Path, timeout: float) -> int | None:
        return watchdog.run(
            self._command(*tracing.as_plugin(self.emulator, folder)), folder, timeout
        )

    def _logging(self, places: Collection[int], vectors: bool = False) -> list[str]:
        machine, release = self.program.elf.machine, qemu.release(self.emulator)
        return self._command(*register_log.options(machine, release, places, vectors))

    def _pointers(self, places: Collection[int], observed: Observations) -> Pointers:
        if not places:
            return {}
        machine = self.program.elf.machine
        register = stack_pointer(machine)
        timeout = SLOWER * self.suite.timeout
        found: dict[int, set[int]] = {}
        log = register_log.logged(machine, self._logging(places), self._job_folder([0]), timeout)
        with log as states, suppress(TimeoutError):
            for address, state in islice(states, _LOGGED):
                found.setdefault(address, set()).add(int(register.value(state), 16))
        return found

    def _check_divisions(self, observed: Observations) -> None:
        divisions = Divisions(self.program.elf, observed.ran, self.returned)
        if not divisions.operands or observed.stop:
            return
        # One run is a call ahead of the other, so each input is compared with the next.
        calls = self.suite.most_different_first()[: max(4, _STEPPED // observed.instructions)]
        command = self._logging({*divisions.operands, self.returned}, divisions.vectors)
        machine = self.program.elf.machine
        timeout = SLOWER * self.suite.timeout
        try:
            with (
                register_log.logged(machine, command, self._job_folder(calls[:-1]), timeout) as one,
                register_log.logged(
                    machine, command, self._job_folder(calls[1:]), timeout
                ) as other,
            ):
                found = divisions.first_dependent(one, other)
        except TimeoutError:
            observed.undecided = "it divides too often to be traced in time; raise the time limit"
        except LookupError as error:
            observed.undecided = f"its divisions cannot be traced: {error}"
        else:
            if found:
                address, before, skipped = found
                what = "whether a division runs" if skipped else "a division"
                where, call = self.program.where(address), calls[before + 1]
                observed.findings.append(self.suite.dependence("division", what, where, call))

    def observe(self) -> Observations:
        observed = self._watched(self.suite.timeout)
        self._check_divisions(observed)
        return observed
