"""Thumb-2 with the DSP instructions, as the Cortex-M4 runs it. Its FPU only holds words here."""

from ringlab.instructions.thumb import arithmetic, control, dsp, transfers
from ringlab.instructions.thumb.machine import TABLE, Thumb

__all__ = ["TABLE", "Thumb", "arithmetic", "control", "dsp", "transfers"]
