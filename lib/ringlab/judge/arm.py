"""The two Arm targets. Their meters measure the very program that was judged."""

from ringlab.judge import arena
from ringlab.judge.emulated import SLOWER, Emulated
from ringlab.judge.trial import REFERENCE, Evidence
from ringlab.resources import NATIVE
from ringlab.targets import tools
from ringlab.targets.cortex_a72 import costs as a72_costs
from ringlab.targets.cortex_a72 import meter as a72_meter
from ringlab.targets.cortex_m4 import costs as m4_costs
from ringlab.targets.cortex_m4 import meter as m4_meter
from ringlab.targets.measurement import Measurement
from ringlab.targets.metering import Report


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
        timeout = SLOWER * self.trial.timeout
        report = m4_meter.run(elf, [self.program.entry], timeout, job, apart=True).apart[-1]
        return m4_costs.measurement(elf, report, *self._conditions()), report


class CortexA72(Emulated):
    compiler, emulator, convention = tools.AARCH64_CC, tools.QEMU_AARCH64, arena.AARCH64
    flags = ("-mtune=cortex-a72",)
    driver = "linux.c", "call_aarch64.S"
    options = "-cpu", "cortex-a72", "-seed", "1"

    def measure(self, evidence: Evidence) -> tuple[Measurement, Report]:
        elf, timeout = self.program.elf, SLOWER * self.trial.timeout
        files = {"job.in": self.arena.job(self.entry, range(REFERENCE + 1))}
        report = a72_meter.run(elf, [self.program.entry], timeout, files, apart=True).apart[-1]
        return a72_costs.measurement(elf, report, *self._conditions()), report
