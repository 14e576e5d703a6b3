"""From the runner's report to a measurement, for our kernels and for anybody's program."""

from dataclasses import replace
from pathlib import Path

from ringlab.errors import InputError, TooLarge
from ringlab.targets import metering
from ringlab.targets.avr import simulator
from ringlab.targets.elf import Elf
from ringlab.targets.measurement import Measurement

EXACT = "The count is exact, from the first instruction through `ret`."
_FAMILY, _FAMILY_IN_HEADER = 51, 36


def measurement(elf: Elf, report: metering.Report, compiler: str, flags: str) -> Measurement:
    return metering.measurement(
        elf,
        report,
        target="avr",
        basis="simulated",
        compiler=compiler,
        flags=flags,
        machine="ATmega1284, on libsimavr",
        error=EXACT,
    )


def measure_elf(path: Path, symbol: str, timeout: float = 60) -> Measurement:
    """Meter every call of one function in a program for the ATmega1284.

    The program ends by returning from `main`, or by sleeping with interrupts off. Interrupt
    handlers run, and are not counted.
    """
    timeout, elf = metering.checked_timeout(timeout), Elf(Path(path))
    if "AVR" not in elf.machine:
        raise InputError(f"{path} is a program for {elf.machine}, not for the AVR")
    if not elf.is_program:
        raise InputError(f"{path} is not a linked program")
    if (family := elf.path.read_bytes()[_FAMILY_IN_HEADER] & 0x7F) != _FAMILY:
        raise InputError(f"{path} is for the avr{family} family; build it with -mmcu=atmega1284")
    if simulator.static_end(elf) > simulator.RAM.stop:
        raise TooLarge(f"the static data of {path} is too large for 16 kB of RAM")
    report = simulator.run(elf, [metering.address_of(elf, symbol)], timeout)
    metering.check_calls(report, symbol)
    return replace(measurement(elf, report, elf.compiler, "flags not known"), kernel=symbol)
