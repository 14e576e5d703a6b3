"""Kernels for the AVR: what the assembly in native/avr needs from a strategy, and what fits."""

from ringlab.kernels.avr import four_russians, karatsuba
from ringlab.kernels.avr.fitting import fitted

TUNINGS = [*karatsuba.TUNINGS, *four_russians.TUNINGS]

__all__ = ["TUNINGS", "fitted"]
