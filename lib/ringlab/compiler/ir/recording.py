"""A routine as it is recorded: its loops, its buffers and its comment.

A routine is written as Python that runs once, and that appends instructions to the current block. A
loop's index is an array with an entry for every iteration. So addresses and constants are NumPy
expressions, from which the tables of the generated code are made.
"""

import textwrap
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from math import prod
from typing import Any, ClassVar

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.compiler.ir.code import Access, Block
from ringlab.compiler.ir.values import Buffer

WRAPS = "It computes in words that wrap around, so no bound is kept."
"""What a comment says in place of a range, if the routine has no modulus."""


class Recording(ABC):
    """The part of a `Routine` that knows no arithmetic."""

    width: ClassVar[int]
    """The bits in a register."""

    def __init__(self, symbol: str, q: int | None, *buffers: Buffer) -> None:
        self.symbol, self.q, self.buffers = symbol, q, buffers
        self.about: list[str] = []
        """Paragraphs for its comment."""
        self.scratches: list[Buffer] = []
        self.blocks: list[Block] = []
        # Later routines must not change what this one has stated of its output.
        self.bound = buffers[0].bound = buffers[0].bound.copy()
        self.begin(1)

    @abstractmethod
    def cycles(self) -> float:
        """An estimate for one call, with the spills that its registers will need."""

    @classmethod
    @abstractmethod
    def files(cls, routines: Sequence[Any]) -> dict[str, str]:
        """Source files that define these routines."""

    @cached_property
    def estimate(self) -> float:
        """Its `cycles`, once it is complete."""
        return self.cycles()

    def comment(self) -> list[str]:
        """The lines of its comment: `about`, or at least the range of its results.

        No line can end a C comment early.
        """
        if self.about:
            texts = self.about
        elif self.q:
            texts = [f"Modulo {self.q}. It leaves absolute values up to {self.bound.max()}."]
        else:
            texts = [WRAPS]
        safe = (x.replace("*", "·").replace("\\", " ").replace("??", "? ?") for x in texts)
        return [line for text in safe for line in textwrap.wrap(text, 96)]

    @classmethod
    def lanes(cls, bits: int = 16) -> int:
        return cls.width // bits

    def begin(self, iterations: int) -> None:
        """Start a loop. No iteration may read or write what another one writes."""
        self.block = Block(iterations)
        self.blocks.append(self.block)
        self._touched: list[tuple[Buffer, Ints, bool]] = []

    def loop(self, *extents: int, unroll: int = 1) -> Iterator[Any]:
        """One loop over a grid. Each index is an array, with an entry for every iteration."""
        count = prod(extents)
        if self.block.iterations > 1 or count % unroll:
            raise ValueError(
                f"loops do not nest, and {unroll} must divide their {count} iterations"
            )
        if not count:
            return
        self.begin(count // unroll)
        for first in range(unroll):
            indices = np.unravel_index(np.arange(first, count, unroll), extents)
            yield indices if len(extents) > 1 else indices[0]
        if self.q is not None:
            self._check_iterations()
        self.begin(1)

    def _check_iterations(self) -> None:
        """Ranges are found for all iterations at once, so none may see what another one writes."""
        iterations = np.arange(self.block.iterations)[:, None]
        writers: dict[Buffer, Ints] = {}
        for buffer, places, writes in self._touched:
            if writes:
                writers.setdefault(buffer, np.full(buffer.size, -1))[places] = iterations
        for buffer, places, _ in self._touched:
            if buffer not in writers:
                continue
            writer = writers[buffer][places]
            if ((writer >= 0) & (writer != iterations)).any():
                raise ValueError(f"two iterations of a loop in {self.symbol} share {buffer.name}")

    def scratch(self, size: int, bits: int = 16) -> Buffer:
        """Working space on the stack."""
        self.scratches.append(Buffer(f"scratch{len(self.scratches)}", size, bits))
        return self.scratches[-1]

    def _access(self, buffer: Buffer, at: Any, half: bool, writes: bool) -> tuple[Access, Ints]:
        """The access to a vector, or to half of one, and its entries by iteration and lane.

        Sanitizers cannot see into assembly, so every address is checked against its buffer here.
        """
        count = self.lanes(buffer.bits) // (2 if half else 1)
        starts = np.zeros(self.block.iterations, np.int64) + at
        if starts.min() < 0 or starts.max() + count > buffer.size:
            raise ValueError(f"{self.symbol} reaches outside {buffer.name}")
        places = starts[:, None] + np.arange(count)
        self._touched.append((buffer, places, writes))
        word = buffer.bits // 8
        return Access(buffer, starts * word, count * word), places
