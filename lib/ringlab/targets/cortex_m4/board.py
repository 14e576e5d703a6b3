"""Our own kernels on the emulated board. Every call is checked for what it must leave alone."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from numpy.typing import NDArray

from ringlab.errors import Fault
from ringlab.targets import cache, harness
from ringlab.targets.cortex_m4 import costs, meter
from ringlab.targets.elf import Elf
from ringlab.targets.emulated import Emulated
from ringlab.targets.library import ALIGNMENT, Buffers, Call, Standalone
from ringlab.targets.measurement import Measurement
from ringlab.targets.metering import Report
from ringlab.targets.tools import ARM_CC, CC, QEMU_ARM, Tool

MACHINE = "-mcpu=cortex-m4", "-mthumb", "-mfloat-abi=hard", "-mfpu=fpv4-sp-d16"
SAVED = [*(f"r{n}" for n in range(4, 12)), *(f"s{n}" for n in range(16, 32))]
_MARKERS = {name: 0xA5C30001 + 0x01010102 * i for i, name in enumerate(SAVED)}
_HARNESS = harness.Harness(meter.JOB_ADDRESS, "I", ALIGNMENT, _MARKERS)
_JOB_BYTES, _CALL_BYTES = 8 * 2**20, _HARNESS.record.size + 6 * ALIGNMENT


class CortexM4(Emulated):
    """A kernel linked with the harness. Each run starts the emulator afresh."""

    compiler: ClassVar[Tool] = ARM_CC
    flags: ClassVar[tuple[str, ...]] = *MACHINE, "-std=c11", "-O2", "-ffreestanding"
    tools: ClassVar[tuple[Tool, ...]] = ARM_CC, QEMU_ARM, CC
    stack_limit: ClassVar[int] = 3 * 2**20
    """The emulated board has 4 MB of RAM, far more than a real one."""
    standalone: ClassVar[Standalone] = Standalone(
        QEMU_ARM,
        "-M mps2-an386 -nodefaults -display none -semihosting -kernel {program}",
        # Any -T keeps a compiler that was built for picolibc from using that library's layout.
        "-nostdlib -lgcc -Ttext=0x8000 -Wl,--entry=start,--section-start=.vectors=0",
        "cortex-m4/export/start.S",
    )

    def __init__(self, files: Mapping[str, str], timeout: float = 600) -> None:
        sources = dict(files) | cache.native(
            "cortex-m4/board/harness.S", "cortex-m4/board/board.ld"
        )
        flags = [*self.flags, *cache.WARNINGS, "-nostdlib", "-T", "board.ld", "-lgcc"]
        self.elf, self.timeout = Elf(cache.build(ARM_CC, flags, sources, ".elf")), timeout

    def metered(
        self, calls: Sequence[Call], buffers: Buffers, apart: bool = False
    ) -> tuple[dict[str, NDArray[Any]], Report]:
        """The buffers after the calls, and the meter's report on them."""
        job = harness.HarnessJob(_HARNESS, self.elf, calls, buffers)
        data = job.packed(job.size, job.records.start, job.records.stop)
        report = meter.run(self.elf, job.functions.values(), self.timeout, data, apart)
        after = job.results(report)
        for call, seen in zip(calls, report.calls, strict=True):
            if not seen.output_end:
                continue
            for address in seen.output_start, seen.output_end - 1:
                if not any(address in span for span in job.outputs(call)):
                    raise Fault(job.stray(call, address))
        return after, report

    def _cost(self, report: Report) -> Measurement:
        return costs.measurement(self.elf, report, ARM_CC.version(), " ".join(self.flags))

    def _rows_at_once(self, row_bytes: int) -> int:
        return _JOB_BYTES // (3 * row_bytes + _CALL_BYTES)


def assembled(timeout: float = 60, **bodies: str) -> CortexM4:
    """Assemble a word-aligned function for each keyword, whose value is its body.

    `bx lr` is appended to each.
    """
    text = ".syntax unified\n.thumb\n" + harness.functions(bodies, 2, "bx lr")
    return CortexM4({"lines.S": text}, timeout)
