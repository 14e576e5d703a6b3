"""The time of `x % 3` on a simulated AVR, for each of the 65,536 values of x."""

from typing import NamedTuple

from ringlab.targets import cache
from ringlab.targets.avr import simulator
from ringlab.targets.elf import Elf
from ringlab.targets.metering import address_of, check_calls
from ringlab.targets.tools import AVR_CC


class Timing(NamedTuple):
    """What the simulator saw of one function."""

    cycles: list[int]
    """The cycles for each x, from the function's first instruction to the end of its `ret`."""
    routines: list[str]
    """The routines of the compiler's library that the function calls."""


def remainders(device: str, *flags: str, function: str = "modulo_3") -> Timing:
    """Compile `x % 3` with these flags, and time it, or a routine that it calls.

    The flag `-DCOLD` gives it the attribute `cold`, which says that it is seldom run.
    """
    sources = cache.native("avr/division.c")
    elf = Elf(cache.build(AVR_CC, [f"-mmcu={device}", *flags], sources, ".elf"))
    report = simulator.run(elf, [address_of(elf, function)], 60, device=device)
    check_calls(report, function)
    symbols = [elf.nearest(site.address) for site in report.sites]
    called = {symbol.name for symbol in symbols if symbol} - {function}
    return Timing([call.cycles for call in report.calls], sorted(called))
