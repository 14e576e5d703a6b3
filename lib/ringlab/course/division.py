"""The time of `x % 3` on a simulated AVR, for each of the 65,536 values of x."""

from typing import NamedTuple

from ringlab.targets import cache
from ringlab.targets.avr import simulator
from ringlab.targets.elf import Elf
from ringlab.targets.metering import address_of, check_calls
from ringlab.targets.tools import AVR_CC

_OWN = "modulo_3"


class Timing(NamedTuple):
    cycles: list[int]
    """Of each x, from the function's first instruction through its `ret`."""
    routines: list[str]
    """Those of the compiler's library that the function calls."""


def remainders(device: str, *flags: str, function: str = _OWN) -> Timing:
    """Compile `x % 3` with these flags, and time it, or a routine that it calls.

    The flag `-DCOLD` gives it the attribute `cold`, which says that it is seldom run.
    """
    sources = cache.native("avr/division.c")
    elf = Elf(cache.build(AVR_CC, [f"-mmcu={device}", *flags], sources, ".elf"))
    report = simulator.run(elf, [address_of(elf, function)], 60, device=device)
    check_calls(report, function)
    names = (symbol.name for site in report.sites if (symbol := elf.nearest(site.address)))
    return Timing([call.cycles for call in report.calls], sorted(set(names) - {function}))
