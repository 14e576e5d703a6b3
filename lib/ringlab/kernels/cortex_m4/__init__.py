"""Tuned kernels for the Cortex-M4: what the assembly in native/cortex-m4 needs from a strategy."""

from ringlab.kernels.cortex_m4 import good, lanes, tmvp

TUNINGS = [
    *good.TUNINGS,
    *tmvp.TUNINGS,
    *lanes.TUNINGS,
]
