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
"""The prefix of a function that handles no secret, so that its path may vary."""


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
    """For each call, a hash of its instructions and addresses, or on the AVR its cycles.

    It leaves out the functions whose names start with `PUBLIC`, and all that they call. The host
    gives no traces.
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
    """The qualifiers in C that keep a constant table out of RAM."""


def aligned(size: int, alignment: int = ALIGNMENT) -> NDArray[np.uint8]:
    """So many zero bytes, at an aligned address."""
    spare = np.zeros(size + alignment, np.uint8)
    start = -spare.ctypes.data % alignment
    return spare[start : start + size]


class Library(Protocol):
    """A kernel, compiled for one target. It takes the text of the source files, by their names.

    >>> import numpy as np
    >>> from ringlab.targets.host import Host
    >>> library = Host({"twice.c": "void twice(int *c, const int *a) { *c = 2 * *a; }"})
    >>> buffers = {"c": np.zeros(1, np.int32), "a": np.array([21], np.int32)}
    >>> library.run([Call("twice", ["c", "a"])], buffers)["c"].tolist()
    [42]
    """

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
        """Make the calls in order, and return copies of the buffers as they are afterwards."""

    def observe(self, calls: Sequence[Call], buffers: Buffers) -> Observed:
        """Do as `run` does, and also give the cost and the trace of each call."""

    def multiply(self, a: NDArray[Any], b: NDArray[Any]) -> NDArray[Any]:
        """Call `polymul` on each pair of rows, and return the products as rows."""

    def measure(self, buffers: Buffers) -> Measurement:
        """The cost of `polymul`, given c, a, b and room for their transforms."""
