"""Recorded vector code: blocks of instructions on values that have no registers yet."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ringlab.arithmetic.modular import Ints
from ringlab.compiler.ir.values import Buffer, Vector


class ExecutionUnit(NamedTuple):
    """What the scheduler knows of a kind of instruction."""

    pipes: tuple[str, ...]
    """The pipes that can run it. It takes the first one that is free."""
    busy: int
    """The cycles for which it occupies that pipe."""
    latency: int
    forward: int | None = None
    """The latency into an accumulator, if that is shorter."""


@dataclass(frozen=True, eq=False)
class Access:
    """Bytes of a buffer that an instruction reads or writes."""

    buffer: Buffer
    offsets: Ints
    """In bytes, for each iteration of the loop."""
    size: int

    def overlaps(self, other: "Access") -> bool:
        """Whether their offsets meet in some iteration."""
        gap = other.offsets - self.offsets
        return bool(((gap < self.size) & (-gap < other.size)).any())


@dataclass(frozen=True, eq=False)
class Instruction:
    """One instruction, whose operands and results are values and not yet registers."""

    text: str
    """A template: {d} is the result, {0}, {1}, … are the operands, and {at} is the address."""
    unit: ExecutionUnit
    result: Vector | None
    operands: tuple[Vector, ...] = ()
    access: Access | None = None
    """With a result it is a load, and without one a store."""
    tied: bool = False
    """The result overwrites the first operand."""
    low: Vector | None = None
    """An operand that only the lower half of the registers can hold."""
    second: Vector | None = None
    """A second result, {e}. If the first is tied, this one overwrites the second operand."""

    @property
    def results(self) -> list[Vector]:
        return [x for x in (self.result, self.second) if x]

    @property
    def overwritten(self) -> tuple[Vector, ...]:
        """The operands whose registers its results take."""
        return self.operands[: len(self.results)] if self.tied else ()


@dataclass(eq=False)
class Block:
    """The body of a loop. Straight-line code is a loop of one iteration."""

    iterations: int = 1
    instructions: list[Instruction] = field(default_factory=list)

    def needed(self) -> list[Instruction]:
        """The instructions that some store depends on."""
        wanted, kept = set[Vector](), []
        for one in reversed(self.instructions):
            if one.result is None or not wanted.isdisjoint(one.results):
                wanted.update(one.operands)
                kept.append(one)
        return kept[::-1]

    def sink_loads(self) -> None:
        """Move each load down to its first use, or to the first store that may overwrite it.

        Buffers may be one and the same in a call, so only the offsets are compared.
        """
        waiting, code = dict[Vector, Instruction](), list[Instruction]()
        for one in self.needed():
            if one.access and one.result:
                waiting[one.result] = one
                continue
            due = list(one.operands)
            if one.access:
                loads = waiting.items()
                due += (x for x, load in loads if load.access and load.access.overlaps(one.access))
            code += (waiting.pop(x) for x in due if x in waiting)
            code.append(one)
        self.instructions = code
