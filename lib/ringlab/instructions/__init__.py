"""What the instructions of Thumb-2, AArch64 and x86-64 mean: one table for each instruction set.

A table maps a mnemonic to its *meaning*, a function that acts on a `Machine`, whose registers and
memory hold the words of `ringlab.symbolic`. With known words the tables are an emulator, and with
unknown ones they write down what a program computes. A proof trusts them, so tests compare each
entry with QEMU or with the processor itself.

In every meaning, `m` is the machine, `d` is the destination, and `x`, `y` and `z` are the sources.
"""

from ringlab.instructions.aarch64 import AArch64
from ringlab.instructions.machine import Machine
from ringlab.instructions.thumb import Thumb
from ringlab.instructions.x86_64 import X86

MACHINES: dict[str, type[Machine]] = {"ARM": Thumb, "AArch64": AArch64, "x64": X86}
"""The machine of each instruction set, by the name that pyelftools gives it."""
