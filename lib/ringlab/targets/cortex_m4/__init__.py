"""The Cortex-M4, emulated by QEMU's mps2-an386 board and timed by a model."""

from ringlab.targets.cortex_m4.board import CortexM4
from ringlab.targets.cortex_m4.costs import measure_elf

__all__ = ["CortexM4", "measure_elf"]
