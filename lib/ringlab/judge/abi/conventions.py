"""The calling conventions: what a function must leave as it found it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ringlab.targets.cortex_m4.board import SAVED


@dataclass(frozen=True)
class Convention:
    """A calling convention. Its registers are listed in the order of the driver's frame.

    The frame is the record from which native/judge/call_*.S loads the registers before a call, and
    to which it stores them afterwards.
    """

    word: type[np.unsignedinteger]
    frame: int
    """The frame's address."""
    saved: Sequence[str]
    """The callee-saved registers, as the report names them."""
    modes: Sequence[tuple[str, int, int]]
    """For each control register: its name, its value at the call, and the bits to preserve."""
    sp: str = "sp"
    arguments: int = 6
    """How many are passed in registers. The driver passes no more than six in all."""
    alignment: int = 16
    """The stack pointer must be a multiple of this at a call."""
    red_zone: int = 0
    """The bytes below SP that no signal or interrupt overwrites."""


def _named(letter: str, numbers: range) -> list[str]:
    return [f"{letter}{n}" for n in numbers]


THUMB = Convention(
    np.uint32,
    0x21000000,
    SAVED,
    [
        ("fpscr (its mode bits)", 0, 0x07C00000),
        ("primask (interrupts are left off)", 0, 1),
        ("faultmask (interrupts are left off)", 0, 1),
        ("basepri (some interrupts are left off)", 0, 0xFF),
    ],
    arguments=4,
    alignment=8,
)
AARCH64 = Convention(
    np.uint64,
    0x60000000,
    [*_named("x", range(19, 29)), *(f"d{n} (the low half of v{n})" for n in range(8, 16)), "x29"],
    [("fpcr", 0, 0x07C00000)],
)
X86_64 = Convention(
    np.uint64,
    0x60000000,
    ["rbx", "rbp", *_named("r", range(12, 16))],
    [
        ("mxcsr (its mode bits)", 0x1F80, 0xFFC0),
        ("the x87 control word", 0x37F, 0x1F3F),
        ("the direction flag", 0, 0x400),
        ("the x87 registers (they must be left empty, so MMX needs emms)", 0xFFFF, 0xFFFF),
    ],
    sp="rsp",
    red_zone=128,
)
