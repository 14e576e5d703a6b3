"""What a function is given, and what it must leave: all that a proof speaks of."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ringlab.prover.core.specifications import Specification
from ringlab.symbolic.circuit import Span


class Operand(NamedTuple):
    """Polynomials whose coefficients may be any integers in `values`."""

    values: Span
    weight: int | None = None
    """The most coefficients of each polynomial that are not zero."""
    polynomials: int = 1


class Buffer(NamedTuple):
    """An array of integers of so many bits."""

    bits: int
    signed: bool = True
    holds: str | None = None
    """The operand that is in it before the call. Without one it may hold anything."""
    residues: Span | None = None
    """The operand is stored as its residues in this range of q values, and not as it is."""


class Global(NamedTuple):
    """An argument that is the address of one of the program's own symbols, such as a table."""

    symbol: str


@dataclass(frozen=True)
class Contract:
    symbol: str
    arguments: tuple[str | int | Global, ...]
    """A buffer's name stands for its address."""
    q: int
    n: int
    """The coefficients of a polynomial."""
    length: int
    """The entries of a polynomial's buffer. Those after the first n are zero in an operand."""
    stride: int
    """The entries from one polynomial of a buffer to the next."""
    operands: Mapping[str, Operand]
    buffers: Mapping[str, Buffer]
    output: str
    """The one buffer that may be written. It must end up congruent to the specification."""
    output_range: Span | None
    """Where its coefficients must lie, if that matters."""
    specification: Specification
