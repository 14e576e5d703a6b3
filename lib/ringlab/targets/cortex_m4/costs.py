"""From the meter's report to a measurement, for our kernels and for anybody's program."""

from dataclasses import replace
from pathlib import Path

from ringlab.errors import InputError
from ringlab.targets import metering
from ringlab.targets.cortex_m4 import meter
from ringlab.targets.elf import Elf
from ringlab.targets.measurement import Measurement
from ringlab.targets.metering import Report
from ringlab.targets.tools import QEMU_ARM

MODEL_ERROR = "Gaps under 1.5% (assembly) or 4% (compiled C) are within the model's error."
_DIVIDING = " Each division is charged 7 cycles, and takes 2 to 12."
_FLOATING = " Floating-point arithmetic is charged its nominal cycles, with no stall or overlap."


def measurement(elf: Elf, report: Report, compiler: str, flags: str) -> Measurement:
    error = MODEL_ERROR
    if any(call.divisions for call in report.calls):
        error += _DIVIDING
    if "floating" in report.notes:
        error += _FLOATING
    return metering.measurement(
        elf,
        report,
        target="cortex-m4",
        compiler=compiler,
        flags=flags,
        machine=f"Cortex-M4 with no wait states, on {QEMU_ARM.version()}",
        error=error,
    )


def measure_elf(path: Path, symbol: str, timeout: float = 60) -> Measurement:
    """Meter every call of one function in a program for mps2-an386 that ends by semihosting.

    The linker script, the start-up code, the C library and the place of RAM are free. Semihosting
    lets the program use your files and run commands. It runs in a temporary folder, and its output
    is dropped. A fault is an error, whatever its handler does.

    Interrupt handlers, and all that they call, are left out of every figure. If a handler is not
    among the first 16 entries of the vector table, the program is started again once that handler
    has run, so its side effects can happen more than once.
    """
    timeout, elf = metering.checked_timeout(timeout), Elf(Path(path))
    if elf.machine != "ARM":
        raise InputError(f"{path} is a program for {elf.machine}, not for the Cortex-M4")
    if not elf.is_program:
        raise InputError(f"{path} is not a linked program")
    report = meter.run(elf, [metering.address_of(elf, symbol)], timeout)
    metering.check_calls(report, symbol)
    for site in report.sites:
        if not site.in_file:
            raise InputError(f"{symbol} runs code at {site.address:#x} that is not in {path}")
    return replace(measurement(elf, report, elf.compiler, "flags not known"), kernel=symbol)
