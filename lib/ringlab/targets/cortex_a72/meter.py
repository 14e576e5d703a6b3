"""The meter: a QEMU plugin, and the passes that it makes."""

from dataclasses import replace

from ringlab.targets.qemu_user import Meter
from ringlab.targets.tools import QEMU_AARCH64

LOAD = "slots", "B", "I0", "I1", "M", "F0", "F1", "L", "S"
"""The entries of a site's `load`."""

PROCESSOR = "-cpu", "cortex-a72", "-seed", "1", "-R", "0x1000000000"
"""With a fixed seed and an empty environment, addresses and the contents of the stack repeat.

-R reserves 64 GiB of addresses for the program. Without it, newer versions of QEMU put the stack
wherever Linux chooses, and so in another place on each run.
"""
TIMED = Meter("cortex-a72", "Cortex-A72", QEMU_AARCH64, PROCESSOR, ("warm", "time"))
"""Timing takes two runs, of which the first warms the cache."""
UNTIMED = replace(TIMED, passes=("check",))
"""One run that checks the calls and counts no cycles."""
FOREIGN = replace(TIMED, aligns_stack=True)
"""For a user's program, which runs on the stack that QEMU gives it. Our harness sets its own."""

run = TIMED.run
