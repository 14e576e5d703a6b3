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
    """If it is given, each polynomial has at most so many nonzero coefficients."""
    polynomials: int = 1


class Buffer(NamedTuple):
    """An array of integers of so many bits."""

    bits: int
    signed: bool = True
    holds: str | None = None
    """The operand that is in it before the call. Without one it may hold anything."""
    residues: Span | None = None
    """If it is given, each coefficient is stored as its residue in this range of q values."""


class Global(NamedTuple):
    """An argument that is the address of one of the program's own symbols, such as a table."""

    symbol: str


@dataclass(frozen=True)
class Contract:
    """The claim that a call of `symbol` leaves a result that is congruent to a specification.

    `operands` gives the integers that the call may receive, and `buffers` says how they lie in
    memory. `ringlab.prover.contracts.of_product` builds the contract of a multiplier.
    """

    symbol: str
    arguments: tuple[str | int | Global, ...]
    """The function's arguments, in which a buffer's name stands for its address."""
    q: int
    n: int
    """The number of coefficients of a polynomial."""
    length: int
    """The number of entries that store a polynomial. In an operand, those after n are zero."""
    stride: int
    """The distance, in entries, from one polynomial of a buffer to the next."""
    operands: Mapping[str, Operand]
    buffers: Mapping[str, Buffer]
    output: str
    """The one buffer that may be written. It must end up congruent to the specification."""
    output_range: Span | None
    """Where its coefficients must lie, if that matters."""
    specification: Specification
