"""Our own kernels on the simulated ATmega1284, whose 16 kB hold the buffers of one call only."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from ringlab.errors import BuildError, TooLarge
from ringlab.targets import cache, metering
from ringlab.targets.avr import costs, simulator
from ringlab.targets.avr.simulator import RAM, Argument, DirectCall, Job
from ringlab.targets.elf import Elf
from ringlab.targets.emulated import Emulated
from ringlab.targets.library import ALIGNMENT, Buffers, Call, Standalone
from ringlab.targets.measurement import Measurement
from ringlab.targets.tools import AVR_CC, CC, SIMAVR, Tool

TAPE = "tape"
"""A buffer of this name takes no RAM. Each read of the register GPIOR2 gives its next byte."""

_TOO_LARGE = {
    "region .data|size of .* is too large": "its data is too large for 16 kB of RAM",
    "region .text": "its code is too large for 128 kB of flash",
}
_RETURN_ADDRESS = 2


class Avr(Emulated):
    """A kernel linked with avr-libc's start-up code. Each run starts the simulator afresh.

    A run raises `Fault` if the stack reaches the data, if the kernel hangs, if it writes outside
    its output, or if it does not restore r1 to r17, Y or the stack pointer.
    """

    compiler: ClassVar[Tool] = AVR_CC
    flags: ClassVar[tuple[str, ...]] = f"-mmcu={simulator.DEVICE}", "-std=gnu11", "-O2"
    """GNU C has `__flash`, which keeps a table out of RAM."""
    tools: ClassVar[tuple[Tool, ...]] = AVR_CC, CC
    stack_limit: ClassVar[int] = len(RAM)
    standalone: ClassVar[Standalone] = Standalone(
        SIMAVR,
        f"-m {simulator.DEVICE} -f 8000000 {{program}} 2>&1 | grep -q passed",
        "-Wl,--wrap=main",
        "avr/export/start.c",
        "static const __flash",
    )

    def __init__(self, files: Mapping[str, str], timeout: float = 120) -> None:
        sources = dict(files) | {"runner_main.c": cache.native("avr/runner/main.c")["main.c"]}
        try:
            program = cache.build(AVR_CC, [*self.flags, *cache.WARNINGS], sources, ".elf")
        except BuildError as error:
            for pattern, cause in _TOO_LARGE.items():
                if re.search(pattern, str(error)):
                    raise TooLarge(f"this program does not fit the ATmega1284: {cause}") from error
            raise
        self.elf, self.timeout = Elf(program), timeout

    def _placed(self, call: Call, buffers: Mapping[str, Argument]) -> list[Argument]:
        """Place the call's buffers in RAM, after the static data and with a gap before each."""
        end, places = max(simulator.static_end(self.elf), RAM.start), {TAPE: Argument()}
        for name in call.buffers:
            if name not in places:
                places[name] = buffers[name]._replace(address=(end // ALIGNMENT + 1) * ALIGNMENT)
                end = places[name].address + places[name].size
        if end + _RETURN_ADDRESS > RAM.stop:
            raise TooLarge(
                f"the buffers of {call.symbol} and the static data take {end - RAM.start:,} bytes, "
                "and so are too large for 16 kB of RAM"
            )
        return [places[name] for name in call.buffers]

    def metered(
        self, calls: Sequence[Call], buffers: Buffers, apart: bool = False
    ) -> tuple[dict[str, NDArray[Any]], metering.Report]:
        """The buffers after the calls, and the runner's report on them."""
        data, spans = bytearray(), {}
        for name, array in buffers.items():
            spans[name] = Argument(len(data), array.nbytes)
            data += array.tobytes()
        functions = {
            name: metering.address_of(self.elf, name) for name in {c.symbol for c in calls}
        }
        direct = [DirectCall(functions[c.symbol], c.outputs, self._placed(c, spans)) for c in calls]
        job = Job(direct, bytes(data), spans.get(TAPE), apart)
        report = simulator.run(self.elf, functions.values(), self.timeout, job)
        after = {
            name: np.frombuffer(report.job, x.dtype, x.size, spans[name].start).copy()
            for name, x in buffers.items()
        }
        return after, report

    def _cost(self, report: metering.Report) -> Measurement:
        return costs.measurement(self.elf, report, AVR_CC.version(), " ".join(self.flags))

    def _rows_at_once(self, row_bytes: int) -> int:
        # The time limit is for a run, so a long batch takes several.
        return 16
