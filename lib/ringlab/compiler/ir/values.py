"""What a vector routine computes with: arrays in memory, vectors, and their worst cases."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ringlab.arithmetic.modular import Ints

if TYPE_CHECKING:
    from ringlab.compiler.ir.routine import Routine


class Buffer:
    """An array of signed words, with the largest absolute value that each entry can have now."""

    def __init__(self, name: str, size: int, bits: int = 16, bound: Any = None) -> None:
        self.name, self.size, self.bits = name, size, bits
        self.bound: Ints = np.full(size, 1 << bits - 1 if bound is None else bound, np.int64)

    @property
    def bytes(self) -> int:
        return self.size * self.bits // 8

    def repeated(self, count: int) -> "Buffer":
        """A row of so many of these, each of which starts at a multiple of 32 bytes."""
        stride = self.size + -self.size % (256 // self.bits)
        return self if count == 1 else Buffer(self.name, count * stride, self.bits)


@dataclass(eq=False)
class Vector:
    """The contents of a register. It is written once."""

    routine: "Routine"
    bits: int
    bound: Ints
    """The largest absolute value, by iteration and by lane. An axis may have length 1."""
    table: Ints | None = None
    """For a constant: its words by iteration and lane, with one row if all iterations agree."""

    @property
    def worst(self) -> int:
        """The largest absolute value in any iteration and lane."""
        return int(self.bound.max())

    def lane(self, index: int) -> "Lane":
        return Lane(self, index)

    def __add__(self, other: "Vector") -> "Vector":
        return self.routine.add(self, other)

    def __sub__(self, other: "Vector") -> "Vector":
        return self.routine.add(self, other, -1)

    def __neg__(self) -> "Vector":
        return self.routine.negate(self)

    def __lshift__(self, count: int) -> "Vector":
        return self.routine.shift_left(self, count)

    def __rshift__(self, count: int) -> "Vector":
        return self.routine.shift_right(self, count)


@dataclass(frozen=True)
class Lane:
    """One lane of a vector, as a factor for all lanes of another."""

    vector: Vector
    index: int

    @property
    def bound(self) -> Ints:
        bound = self.vector.bound
        return bound[:, [self.index]] if bound.shape[1] > 1 else bound


@dataclass(frozen=True, eq=False)
class Lanes:
    """A constant that differs from lane to lane: by lane, or by iteration and lane."""

    entries: Any

    @cached_property
    def table(self) -> Ints:
        return _collapsed(np.atleast_2d(np.asarray(self.entries, np.int64)))


@dataclass(frozen=True, eq=False)
class Wide:
    """Sums of products in words of twice the width. They mostly fill two registers."""

    halves: tuple[Vector, ...]
    bound: Ints
    """The largest absolute value, by iteration and by lane of the factors."""

    def __add__(self, other: "Wide") -> "Wide":
        return self.halves[0].routine.add_wide(self, other)

    def __sub__(self, other: "Wide") -> "Wide":
        return self.halves[0].routine.add_wide(self, other, -1)


type Constant = int | Ints | Lanes
"""A plain array has one entry for each iteration of the loop."""
type Factor = Vector | Lane | Constant
type Term = tuple[Vector, Factor] | tuple[Vector, Factor, int]
"""Two factors, and perhaps a sign."""


def _collapsed(table: Ints) -> Ints:
    if len(table) > 1 and (table == table[:1]).all():
        table = table[:1]
    return table[:, :1] if table.shape[1] > 1 and (table == table[:, :1]).all() else table


def entries(constant: Constant) -> Ints:
    """A constant's table by iteration and lane. An axis on which nothing changes has length 1."""
    if isinstance(constant, Lanes):
        return constant.table
    return _collapsed(np.asarray(constant, np.int64).reshape(-1, 1))


def magnitude(factor: Factor) -> Ints:
    """A factor's largest absolute value, by iteration and lane."""
    return factor.bound if isinstance(factor, Vector | Lane) else abs(entries(factor))
