"""The Cortex-A72: Linux programs run by qemu-aarch64, and timed by a model."""

from ringlab.targets.cortex_a72.board import CortexA72
from ringlab.targets.cortex_a72.costs import measure_elf

__all__ = ["CortexA72", "measure_elf"]
