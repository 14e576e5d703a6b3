"""Our own kernels under the emulator. Every call is checked for what it must leave alone."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from numpy.typing import NDArray

from ringlab.targets import cache, harness
from ringlab.targets.cortex_a72 import costs, meter
from ringlab.targets.elf import Elf
from ringlab.targets.emulated import Emulated
from ringlab.targets.library import Buffers, Call, Standalone
from ringlab.targets.measurement import Measurement
from ringlab.targets.metering import Report
from ringlab.targets.tools import AARCH64_CC, CC, QEMU_AARCH64, Tool

_SAVED = [*(f"x{n}" for n in range(19, 30)), *(f"d{n}" for n in range(8, 16))]
_MARKERS = {name: 0xA5C30001_5A3C0001 + 0x01010102_01010102 * i for i, name in enumerate(_SAVED)}
_LINE = 64
_HARNESS = harness.Harness(0x20000000, "Q", _LINE, _MARKERS)


class CortexA72(Emulated):
    """A kernel linked with the harness. Each run starts the emulator afresh."""

    compiler: ClassVar[Tool] = AARCH64_CC
    flags: ClassVar[tuple[str, ...]] = (
        "-std=c11",
        "-O3",
        "-mtune=cortex-a72",
        "-fno-stack-protector",
        "-U_FORTIFY_SOURCE",
    )
    tools: ClassVar[tuple[Tool, ...]] = AARCH64_CC, QEMU_AARCH64, CC
    stack_limit: ClassVar[int] = 4 * 2**20
    """Half of a Linux program's usual stack."""
    standalone: ClassVar[Standalone] = Standalone(
        QEMU_AARCH64, "-cpu cortex-a72 {program}", "-static"
    )

    def __init__(self, files: Mapping[str, str], timeout: float = 600) -> None:
        sources = dict(files) | cache.native("cortex-a72/harness.S")
        flags = [*self.flags, *cache.WARNINGS, "-static", "-nostdlib", "-lgcc"]
        self.elf, self.timeout = Elf(cache.build(AARCH64_CC, flags, sources, ".elf")), timeout

    def metered(
        self, calls: Sequence[Call], buffers: Buffers, timed: bool = True, apart: bool = False
    ) -> tuple[dict[str, NDArray[Any]], Report]:
        """The buffers after the calls, and the meter's report on them."""
        chosen = meter.TIMED if timed else meter.UNTIMED
        return chosen.calls(_HARNESS, self.elf, calls, buffers, self.timeout, apart)

    def _cost(self, report: Report) -> Measurement:
        return costs.measurement(self.elf, report, AARCH64_CC.version(), " ".join(self.flags))

    def run(self, calls: Sequence[Call], buffers: Buffers) -> dict[str, NDArray[Any]]:
        return self.metered(calls, buffers, timed=False)[0]

    def _rows_at_once(self, row_bytes: int) -> int:
        return 1024


def assembled(timeout: float = 60, **bodies: str) -> CortexA72:
    """Assemble a function for each keyword, whose value is its body. `ret` is appended."""
    return CortexA72({"lines.S": harness.functions(bodies, 4, "ret")}, timeout)
