"""The ATmega1284, an 8-bit AVR, simulated cycle by cycle by libsimavr."""

from ringlab.targets.avr.board import Avr
from ringlab.targets.avr.costs import measure_elf

__all__ = ["Avr", "measure_elf"]
