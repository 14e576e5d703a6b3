"""What every target can do with a kernel's sources."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ringlab.targets.elf import Elf
from ringlab.targets.measurement import Measurement
from ringlab.targets.tools import Tool

type Buffers = Mapping[str, NDArray[Any]]

ALIGNMENT = 32
PUBLIC = "public_"
"""Marks a function that handles no secret, so that its path may vary."""


class Call(NamedTuple):
    """A function, and the buffers that it is given. It may write to the first `outputs` only."""

    symbol: str
    buffers: Sequence[str]
    outputs: int = 1


class Observed(NamedTuple):
    """What some calls left in their buffers, and what each of them did."""

    buffers: dict[str, NDArray[Any]]
    costs: list[Measurement]
    traces: list[int]
    """A hash of each call's instructions and addresses; on AVR its cycles; on the host none.

    It leaves out the functions whose names start with `PUBLIC`, and all that they call.
    """


class Standalone(NamedTuple):
    """How a C program is linked and run for a target without ringlab, as `make check` does."""

    emulator: Tool | None = None
    run: str = "{program}"
    """The rest of a shell command, which fails if `main` returns anything but 0."""
    link: str = ""
    start: str | None = None
    """Start-up code, as a path under native/."""
    table: str = "static const"
    """What keeps a constant table out of RAM."""


def aligned(size: int, alignment: int = ALIGNMENT) -> NDArray[np.uint8]:
    """So many zero bytes, at an aligned address."""
    spare = np.zeros(size + alignment, np.uint8)
    start = -spare.ctypes.data % alignment
    return spare[start : start + size]


class Library(Protocol):
    """A kernel, compiled for one target."""

    compiler: ClassVar[Tool]
    flags: ClassVar[tuple[str, ...]]
    tools: ClassVar[tuple[Tool, ...]]
    stack_limit: ClassVar[int]
    standalone: ClassVar[Standalone]
    timed: ClassVar[bool]
    """Whether it runs on this very processor, so that its figures hold on no other machine."""

    def __init__(self, files: Mapping[str, str]) -> None: ...

    @property
    def elf(self) -> Elf:
        """The binary that runs."""

    def run(self, calls: Sequence[Call], buffers: Buffers) -> dict[str, NDArray[Any]]:
        """Copies of the buffers, after these calls."""

    def observe(self, calls: Sequence[Call], buffers: Buffers) -> Observed:
        """`run`, with the cost and the trace of each call."""

    def multiply(self, a: NDArray[Any], b: NDArray[Any]) -> NDArray[Any]:
        """`polymul` on each pair of rows."""

    def measure(self, buffers: Buffers) -> Measurement:
        """The cost of `polymul`, given c, a, b and room for their transforms."""
