"""Tuned kernels for the Cortex-M4: what the assembly in native/cortex-m4 needs from a strategy."""

from ringlab.kernels.cortex_m4 import good, lanes, lifted, rlwe, tmvp
from ringlab.kernels.cortex_m4.halfwords import mixed_radix, toom

TUNINGS = [
    *good.TUNINGS,
    *lifted.TUNINGS,
    *mixed_radix.TUNINGS,
    *toom.TUNINGS,
    *tmvp.TUNINGS,
    *lanes.TUNINGS,
    *rlwe.TUNINGS,
]
