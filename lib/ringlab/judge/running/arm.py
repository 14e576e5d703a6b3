"""Running a function on the Cortex-M4 and the Cortex-A72, under QEMU.

The meters measure the very program that was checked, on its second call.
"""

from collections.abc import Sequence
from pathlib import Path

from ringlab.errors import InputError
from ringlab.judge.abi import conventions
from ringlab.judge.building.flags import merged
from ringlab.judge.building.program import LinkedProgram
from ringlab.judge.building.sources import UserSources
from ringlab.judge.contract.call import FunctionCall
from ringlab.judge.inputs.suite import REFERENCE
from ringlab.judge.running.driver import SLOWER, QemuRunner
from ringlab.judge.running.observations import Observations
from ringlab.resources import NATIVE
from ringlab.targets import process, tools
from ringlab.targets.cortex_a72 import costs as a72_costs
from ringlab.targets.cortex_a72 import meter as a72_meter
from ringlab.targets.cortex_m4 import costs as m4_costs
from ringlab.targets.cortex_m4 import meter as m4_meter
from ringlab.targets.cortex_m4.board import MACHINE
from ringlab.targets.cortex_m4.emulator import BOARD
from ringlab.targets.measurement import Measurement
from ringlab.targets.metering import Report


class CortexM4Runner(QemuRunner):
    compiler, emulator, convention = tools.ARM_CC, tools.QEMU_ARM, conventions.THUMB
    flags = MACHINE
    driver = "mps2.c", "call_thumb.S"
    _HEAP = range(0x20200000, 0x20300000)
    link = (
        *("-nostartfiles", "-Wl,--no-warn-mismatch"),
        *("-T", str(NATIVE / "cortex-m4/board/board.ld")),
    )
    options = *BOARD, "-kernel"

    @classmethod
    def built(
        cls, sources: UserSources, flags: Sequence[str], call: FunctionCall, work: Path
    ) -> LinkedProgram:
        # GCC would silently link its default library, which is not Thumb code.
        own = [flag for flag in flags if flag.startswith("-m")]
        if own and cls._library(merged(MACHINE, own)) == "." and cls._library(MACHINE) != ".":
            raise InputError(
                f"{cls.compiler.command} has no library for {' '.join(merged(MACHINE, own))}; "
                "for a processor with no FPU, add -mfloat-abi=soft"
            )
        return super().built(sources, flags, call, work)

    @classmethod
    def _system_calls(cls) -> list[str]:
        """The C library is newlib if the compiler finds nosys.specs, and otherwise picolibc."""
        specs = process.run([cls.compiler.path(), "-print-file-name=nosys.specs"]).stdout.strip()
        if Path(specs).is_absolute():
            return ["--specs=nosys.specs", f"-Wl,--defsym=end={cls._HEAP.start:#x}"]
        heap = f"__heap_start={cls._HEAP.start:#x}", f"__heap_end={cls._HEAP.stop:#x}"
        return ["--oslib=dummyhost", *(f"-Wl,--defsym={end}" for end in heap)]

    @classmethod
    def _library(cls, flags: Sequence[str]) -> str:
        """The folder of the C library that these flags choose, or "" if one of them is wrong."""
        command = [cls.compiler.path(), *flags, "-print-multi-directory"]
        done = process.run(command)
        return "" if "error" in done.stderr else done.stdout.strip()

    def _runnable(self) -> tuple[range, range]:
        """Only the program's sections: a stray jump would run through empty flash, and restart."""

        def span(writable: bool) -> range:
            own = [s for s in self.program.elf.sections if s.writable == writable]
            end = max((s.start + s.size for s in own), default=0)
            return range(min((s.start for s in own), default=0), end)

        return span(False), span(True)

    def _also_writable(self) -> list[range]:
        own = [s for s in self.program.elf.sections if s.writable]
        return [self._HEAP, *(range(s.start, s.start + s.size) for s in own)]

    def measure(self, observed: Observations) -> tuple[Measurement, Report]:
        elf = self.program.elf
        job = self.layout.job(self.entry, range(REFERENCE + 1))
        timeout = SLOWER * self.suite.timeout
        report = m4_meter.run(elf, [self.program.entry], timeout, job, apart=True).apart[-1]
        return m4_costs.measurement(elf, report, *self._compiler_and_flags()), report


class CortexA72Runner(QemuRunner):
    compiler, emulator, convention = tools.AARCH64_CC, tools.QEMU_AARCH64, conventions.AARCH64
    flags = ("-mtune=cortex-a72",)
    driver = "linux.c", "call_aarch64.S"
    options = a72_meter.PROCESSOR

    def measure(self, observed: Observations) -> tuple[Measurement, Report]:
        elf = self.program.elf
        timeout = SLOWER * self.suite.timeout
        files = {"job.in": self.layout.job(self.entry, range(REFERENCE + 1))}
        report = a72_meter.run(elf, [self.program.entry], timeout, files, apart=True).apart[-1]
        return a72_costs.measurement(elf, report, *self._compiler_and_flags()), report
