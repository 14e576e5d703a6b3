"""A kernel's source files, and what they promise about each stage."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.kernels.header import Header, Layout
from ringlab.strategies.strategy import Strategy


@dataclass(frozen=True)
class Stage:
    """A function that can be called alone and read back. It writes to its first buffer."""

    symbol: str
    buffers: tuple[str, ...]
    moduli: Sequence[int | Ints]
    """For each array that it writes: one modulus, or one for each entry."""
    worst: Sequence[int | None]
    """The stated bound on each array that it writes; None where words wrap.

    It comes from formulas that describe the code. `Kernel.prove` reads ranges from the code itself.
    """
    expected: Callable[[Mapping[str, list[Ints]]], list[Ints]]
    """What the strategy's maps make of the buffers' contents."""
    outputs: int = 1
    """How many of its buffers it writes: 2 if it uses the second as working space."""


@dataclass(frozen=True)
class Source:
    """What every generator makes: a kernel's files, and what is known of the code in them."""

    files: dict[str, str]
    layouts: dict[str, Layout]
    """The structure of "a_hat", "b_hat" and "c_hat", and of any other buffer that a stage names."""
    stages: list[Stage]
    stack: int
    """The bytes of arrays that a call keeps on the stack."""
    tuned: bool = False
    tail: int = 0
    """How many entries its buffers have past the n coefficients."""
    why_portable: str | None = None
    """What kept it from being tuned."""
    header: Header | None = None
    """What its polymul.h was written from."""

    def with_header(self, header: Header) -> "Source":
        """The same source, with polymul.h written from this header."""
        return replace(self, files=self.files | {"polymul.h": header.text}, header=header)

    def declared(self, strategy: Strategy, has_dot: bool = False) -> "Source":
        """The same source, with the polymul.h that declares it for this strategy."""
        return self.with_header(
            Header(strategy, self.layouts, self.tail, strategy, has_dot=has_dot)
        )


def layout(arrays: Sequence[tuple[str, int]]) -> Layout:
    """The structure that holds arrays of these NumPy types and lengths."""
    return np.dtype([(f"leaf{i}", kind, (n,)) for i, (kind, n) in enumerate(arrays)], align=True)
