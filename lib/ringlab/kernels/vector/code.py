"""Recorded vector code: blocks of instructions on values that have no registers yet."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ringlab.arithmetic.modular import Ints
from ringlab.kernels.vector.values import Buffer, Vector


class Unit(NamedTuple):
    """What the scheduler knows of a kind of instruction."""

    pipes: tuple[str, ...]
    """It takes one of these, the first if that is free."""
    busy: int
    latency: int
    forward: int | None = None
    """The latency into an accumulator, if that is shorter."""


@dataclass(frozen=True, eq=False)
class Access:
    """Bytes of a buffer that an instruction reads or writes."""

    buffer: Buffer
    offsets: Ints
    """In bytes, for each turn of the loop."""
    size: int


@dataclass(frozen=True, eq=False)
class Instruction:
    text: str
    """A template: {d} is the result, {0}, {1}, … are the operands, and {at} is the address."""
    unit: Unit
    result: Vector | None
    operands: tuple[Vector, ...] = ()
    access: Access | None = None
    """With a result it is a load, and without one a store."""
    tied: bool = False
    """The result overwrites the first operand."""
    low: Vector | None = None
    """An operand that only the lower half of the registers can hold."""


@dataclass(eq=False)
class Block:
    """The body of a loop. Straight-line code is a loop of one turn."""

    turns: int = 1
    instructions: list[Instruction] = field(default_factory=list)

    def needed(self) -> list[Instruction]:
        """The instructions that some store depends on."""
        wanted, kept = set[Vector](), []
        for one in reversed(self.instructions):
            if one.result is None or one.result in wanted:
                wanted.update(one.operands)
                kept.append(one)
        return kept[::-1]
