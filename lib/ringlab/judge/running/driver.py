"""What the host and the Arm targets share: a driver, and a watched run of it."""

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
"""The states of QEMU's log in which the stack pointer is looked at."""
SLOWER = 10
"""How much longer than the time limit a traced or metered run may take, once a plain one ended."""


class DriverRunner(Runner):
    """A program of the user's code and our driver, run under the watcher of native/judge/watch."""

    compiler: ClassVar[Tool]
    emulator: ClassVar[Tool]
    convention: ClassVar[Convention]
    flags: ClassVar[tuple[str, ...]] = ()
    driver: ClassVar[tuple[str, ...]]
    link: ClassVar[tuple[str, ...]] = "-static", "-Wl,--wrap=main"

    def __init__(self, program: LinkedProgram, suite: Suite) -> None:
        super().__init__(program, suite)
        self.build, self.layout = program.build, Layout(program, suite, self.convention)
        self.entry = program.entry | (self.convention is conventions.THUMB)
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

    def _folder(self, calls: Sequence[int], timed: bool = False) -> Path:
        folder = Path(tempfile.mkdtemp(dir=self.build.work))
        (folder / "job.in").write_bytes(self.layout.job(self.entry, calls, timed))
        (folder / "program").symlink_to(self.program.elf.path)
        return folder

    @abstractmethod
    def _run_watched(self, folder: Path, timeout: float) -> int | None:
        """Run the job in this folder under the watcher. The result is that of `watchdog.run`."""

    @abstractmethod
    def _command(self) -> list[str]:
        """What runs the program unwatched, in the folder of a job."""

    def outputs(self) -> list[Ints]:
        folder = self._folder(range(len(self.suite.calls)))
        watchdog.run(self._command(), folder, self.suite.timeout)
        return [self.layout.output(after) for _, after in self.layout.records(folder)]

    def _pointers(self, places: Collection[int], observed: Observations) -> Pointers:
        """The stack pointers that these instructions meet in the first call."""
        return observed.pointers

    def _look_at_conventions(self, observed: Observations) -> None:
        use = StackUse(self.program, self.suite, self.convention, observed)
        pointers = self._pointers(use.places, observed) if observed.outputs else {}
        observed.findings += use.faults(pointers)
        if self.convention is not conventions.X86_64:
            observed.findings += hazards.unpredictable(self.program, self.suite, observed.ran)
            observed.notes += hazards.reserved_register(self.program, observed.ran)

    def _code(self) -> tuple[range, range]:
        """Where a call may run. Linux stops a stray jump by itself."""
        return range(2**64 - 1), range(0)

    def _elsewhere(self) -> list[range]:
        """What a call may write to, beside its result and its stack. Under Linux it has a heap."""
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

    def _watched(self, timeout: float) -> Observations:
        """One run of all the calls that the budget allows."""
        folder = self._folder(range(len(self.suite.calls)))
        watcher = tracing.Trace(self.program, self.layout, folder)
        watcher.prepare(self._code(), self._elsewhere())
        status = self._run_watched(folder, timeout)
        if not watcher.loaded:
            said = process.errors(folder)
            raise self.emulator.missing(
                f"{self.emulator.version()} cannot load ringlab's watcher: {said}"
            )
        if not (last := watcher.last):
            cause = (
                "raise the time limit" if status is None else "does a constructor crash or exit?"
            )
            raise InputError(
                f"no verdict: the program did not reach {self.build.call.symbol}; {cause}"
            )
        observed = watcher.read()
        self._read(folder, observed, canaries=False)
        self._look_at_conventions(observed)
        observed.traced = call = len(observed.outputs)
        if not observed.stop and (status != 0 or last != self.returned):
            observed.stop = crashes.finding(self.program, self.layout, folder, status, last, call)
        observed.findings += [observed.stop] if observed.stop else []
        return observed

    def _conditions(self) -> tuple[str, str]:
        return self.compiler.version(), " ".join(self.build.flags)


class QemuRunner(DriverRunner):
    """QEMU gives the results and the trace, and its log gives registers."""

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
        machine, found = self.program.elf.machine, dict[int, set[int]]()
        register, timeout = stack_pointer(machine), SLOWER * self.suite.timeout
        log = register_log.logged(machine, self._logging(places), self._folder([0]), timeout)
        with log as states, suppress(TimeoutError):
            for address, state in islice(states, _LOGGED):
                found.setdefault(address, set()).add(int(register.value(state), 16))
        return found

    def _look_at_divisions(self, observed: Observations) -> None:
        divisions = Divisions(self.program.elf, observed.ran, self.returned)
        if not divisions.operands or observed.stop:
            return
        # One run is a call ahead of the other, so each input is compared with the next.
        calls = self.suite.contrasts()[: max(4, _STEPPED // observed.instructions)]
        command = self._logging({*divisions.operands, self.returned}, divisions.vectors)
        machine, timeout = self.program.elf.machine, SLOWER * self.suite.timeout
        try:
            with (
                register_log.logged(machine, command, self._folder(calls[:-1]), timeout) as one,
                register_log.logged(machine, command, self._folder(calls[1:]), timeout) as other,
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
        self._look_at_divisions(observed)
        return observed
