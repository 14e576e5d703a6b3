"""AArch64 with the integer instructions of Neon, as the Cortex-A72 runs it."""

from ringlab.instructions.aarch64 import control, neon, scalar, shuffles, transfers
from ringlab.instructions.aarch64.machine import TABLE, AArch64

__all__ = ["TABLE", "AArch64", "control", "neon", "scalar", "shuffles", "transfers"]
