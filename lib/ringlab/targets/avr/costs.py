"""From the runner's report to a measurement, for our kernels and for anybody's program."""

from dataclasses import replace
from pathlib import Path

from ringlab.errors import Fault, InputError, TooLarge
from ringlab.targets import metering
from ringlab.targets.avr import simulator
from ringlab.targets.elf import Elf
from ringlab.targets.measurement import Measurement

EXACT = "The count is exact, from the first instruction through `ret`."
_JUMP_TO_ITSELF, _ENDINGS = b"\xff\xcf", ("main", "exit", "_exit", "__stop_program")
_FAMILY, _FAMILY_IN_HEADER = 51, 36


def measurement(elf: Elf, report: metering.Report, compiler: str, flags: str) -> Measurement:
    """The measurement for a report. Its `tables` are bytes of flash, without any padding."""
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


def _check_ending(elf: Elf, report: metering.Report) -> None:
    """Refuse a program that ended in an empty loop anywhere but in `main` or at its exit."""
    at = report.last or 0
    symbol = elf.nearest(at)
    if elf.bytes_at(at, 2) == _JUMP_TO_ITSELF and symbol and symbol.name not in _ENDINGS:
        raise Fault(f"the program hangs in a loop that never ends, at {elf.place(at)}")


def measure_elf(path: Path, symbol: str, timeout: float = 60) -> Measurement:
    """Meter every call of one function in a program for the ATmega1284.

    The program ends by returning from `main`, or with interrupts off by sleeping or by an empty
    loop in `main`. Interrupt handlers run, and are not counted. Nothing drives the pins or the
    serial ports. The stack figure includes the return address.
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
    _check_ending(elf, report)
    metering.check_calls(report, symbol)
    return replace(measurement(elf, report, elf.compiler, "flags not known"), kernel=symbol)
