"""From the meter's report to a measurement, for our kernels and for anybody's program."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from ringlab.errors import InputError
from ringlab.report import Table
from ringlab.targets import metering
from ringlab.targets.cortex_a72 import meter
from ringlab.targets.elf import Elf
from ringlab.targets.measurement import Measurement
from ringlab.targets.metering import Report
from ringlab.targets.tools import QEMU_AARCH64

MODEL_ERROR = (
    "The model reads 3 to 9% low on published multipliers. Gaps under 10% (20% for a stage) are "
    "within its error, and scalar code with divisions or unpredictable branches may be 60% off."
)
_GUESSED = " The timings of floating-point and exclusive instructions are guesses."
_SLOTS_A_CYCLE = 3
_CHOOSER = "LOOS"
"""The kind of symbol that the C library gives to memcpy and its like: STT_GNU_IFUNC."""


def measurement(elf: Elf, report: Report, compiler: str, flags: str) -> Measurement:
    error = MODEL_ERROR
    if "guessed" in report.notes:
        error += _GUESSED
    return metering.measurement(
        elf,
        report,
        target="cortex-a72",
        compiler=compiler,
        flags=flags,
        machine=f"Cortex-A72 with a warm cache, on {QEMU_AARCH64.version()}",
        error=error,
    )


def profile(elf: Elf, report: Report) -> Table:
    """Each function's cycles, beside those that dispatch and each pipe would need alone."""
    rows = defaultdict(list)
    for site in sorted(report.sites):
        symbol = elf.nearest(site.address)
        rows[symbol.name if symbol else "?"].append([site.cycles, site.executions, *site.load])
    totals = {name: np.sum(sites, axis=0) for name, sites in rows.items()}
    totals["total"] = np.sum(list(totals.values()), axis=0)
    lines = []
    for name, total in totals.items():
        cycles, instructions, slots, *pipes = total.tolist()
        lines.append(
            {"function": name, "cycles": cycles, "instructions": instructions}
            | {"dispatch": slots // _SLOTS_A_CYCLE}
            | dict(zip(meter.LOAD[1:], pipes, strict=True))
        )
    return Table(
        lines,
        "Modelled cycles on cortex-a72, by function and by pipe",
        "F0 makes all vector products, and F1 all vector shifts.",
    )


def measure_elf(path: Path, symbol: str, timeout: float = 60) -> Measurement:
    """Meter every call of one function in a static Linux program.

    The program runs twice, first to warm the cache, in an empty temporary folder with no input and
    no environment. It is not sandboxed. Only its first thread is metered.

    An instruction with no timing, such as AES, SHA, CRC, a barrier or a system call, is an error if
    the measured function runs it. So a first `malloc`, which makes a system call, must come
    earlier.
    """
    timeout, elf = metering.checked_timeout(timeout), Elf(Path(path))
    if elf.machine != "AArch64":
        raise InputError(f"{path} is a program for {elf.machine}, not for the Cortex-A72")
    if any(section.name == ".interp" for section in elf.sections):
        raise InputError(f"{path} is linked dynamically; link it with -static")
    if not elf.entry:
        raise InputError(f"{path} is not a linked program")
    if any(one.name == symbol and one.kind == _CHOOSER for one in elf.symbols):
        raise InputError(
            f"{symbol} only chooses a function at start-up; measure that one, or a caller"
        )
    report = meter.FOREIGN.run(elf, [metering.address_of(elf, symbol)], timeout)
    metering.check_calls(report, symbol)
    return replace(measurement(elf, report, elf.compiler, "flags not known"), kernel=symbol)
