"""A pass: one loop nest that reads an array x and writes an array y. Most maps are a few passes."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.operators import matrices
from ringlab.operators.index import Grid, Index, as_index, grid_of
from ringlab.operators.values import (
    Add,
    Constant,
    Dot,
    Negate,
    Read,
    Value,
    dot,
    factor_on,
    in_order,
    total,
)


class Pass:
    """A linear map from `inputs` coefficients to `outputs`, given as one loop nest.

    `writes` maps each position that one iteration writes to its value. The loops are those that the
    positions mention. For example, this pass is one layer of additions and subtractions:

    j = loop("j", 4)
    u, v = read(j), read(j + 4)
    Pass("butterflies", 8, 8, {j: u + v, j + 4: u - v})
    """

    def __init__(
        self, title: str, inputs: int, outputs: int, writes: Mapping[Index, Value]
    ) -> None:
        self.title, self.inputs, self.outputs = title, inputs, outputs
        self.writes = {as_index(at): value for at, value in writes.items()}
        self.loops = tuple(dict.fromkeys(one for at in self.writes for one in at.loops()))
        self.shape = tuple(one.extent for one in self.loops)
        self.values = in_order(self.writes.values())
        self._matrices: dict[int, matrices.Matrix] = {}

    def __repr__(self) -> str:
        return f"<pass: {self.title}, {self.inputs} → {self.outputs}>"

    @cached_property
    def grid(self) -> Grid:
        return grid_of(self.loops)

    @property
    def in_place(self) -> bool:
        """Whether each iteration reads only what it writes, so that x and y may be one array."""
        reads = (value.at for value in self.values if isinstance(value, Read))
        return self.inputs == self.outputs and all(at in self.writes for at in reads)

    def tables(self) -> dict[str, Ints]:
        """Its tables of constants, by name."""
        factors = (f for value in self.values if isinstance(value, Dot) for f, _ in value.terms)
        return {f.name: f.entries for f in factors if isinstance(f, Constant)}

    def spread(self, values: Any) -> Any:
        """Values on the grid as a flat array, with one entry for every iteration of the loops."""
        return np.broadcast_to(values, self.shape).ravel()

    def locate(self, value: Read) -> tuple[Ints, Any]:
        """Where each iteration reads, and whether it does."""
        reads = np.ones(self.shape, bool)
        for condition in value.when:
            reads = reads & condition.on(self.grid)
        at = np.where(reads, value.at.on(self.grid), 0)
        assert at.min() >= 0, f"{self} reads before its input"
        assert at.max() < self.inputs, f"{self} reads past its input"
        return at, reads

    def matrix(self, modulus: int) -> matrices.Matrix:
        """The map as a sparse matrix."""
        if modulus not in self._matrices:
            self._matrices[modulus] = self._matrix(modulus)
        return self._matrices[modulus]

    def _matrix(self, modulus: int) -> matrices.Matrix:
        # Each value is a linear form in the reads, with a weight for every iteration.
        forms: dict[Value, dict[Read, Any]] = {}
        for value in self.values:
            form: dict[Read, Any] = {value: 1} if isinstance(value, Read) else {}
            for weight, operand in self._weighted(value):
                for source, inner in forms[operand].items():
                    form[source] = (form.get(source, 0) + weight % modulus * inner) % modulus
            forms[value] = form
        places = {value: self.locate(value) for value in self.values if isinstance(value, Read)}
        targets = np.stack([self.spread(at.on(self.grid)) for at in self.writes], axis=1)
        # As in C, the last write to a place is the one that stays.
        written, last = np.unique(targets.ravel()[::-1], return_index=True)
        assert np.array_equal(written, np.arange(self.outputs)), f"{self} must write every output"
        assert targets.size == self.outputs or not self.in_place, f"{self} reads what it wrote"
        stays = np.isin(np.arange(targets.size)[::-1], last).reshape(targets.shape)
        triples = [np.zeros((3, 0), np.int64)]
        for rows, kept, value in zip(targets.T, stays.T, self.writes.values(), strict=True):
            for source, weight in forms[value].items():
                at, reads = places[source]
                triples.append(
                    np.stack([self.spread(weight * reads) * kept, rows, self.spread(at)])
                )
        entries, rows, columns = np.hstack(triples)
        return matrices.sparse(entries, rows, columns, (self.outputs, self.inputs), modulus)

    def _weighted(self, value: Value) -> Iterable[tuple[Any, Value]]:
        """The operands of a value, each with its factor in every iteration."""
        match value:
            case Add(left, right, sign):
                return [(1, left), (sign, right)]
            case Negate(operand, when):
                return [(np.where(when.on(self.grid), -1, 1) if when else -1, operand)]
            case Dot(terms):
                return [(factor_on(factor, self.grid), operand) for factor, operand in terms]
        return []

    def apply(self, x: Ints, modulus: int) -> Ints:
        """The map on a vector, or on each column of a matrix; centred."""
        return np.asarray(matrices.times(self.matrix(modulus), x % modulus, modulus))

    def unrolled(self, x: Sequence[Value]) -> list[Value]:
        """The map as straight-line arithmetic on values, for use inside another pass."""
        y: list[Value] = [total([])] * self.outputs
        for iteration in np.ndindex(self.shape):
            point = {one: np.asarray(i) for one, i in zip(self.loops, iteration, strict=True)}
            done: dict[Value, Value] = {}
            for value in self.values:
                match value:
                    case Read(at, when) if all(condition.on(point) for condition in when):
                        done[value] = x[int(at.on(point))]
                    case Add(left, right, sign):
                        done[value] = dot([(1, done[left]), (sign, done[right])])
                    case Negate(operand, when):
                        done[value] = dot(
                            [(-1 if not when or when.on(point) else 1, done[operand])]
                        )
                    case Dot(terms):
                        done[value] = dot((factor_on(f, point), done[v]) for f, v in terms)
                    case _:
                        done[value] = total([])
            for at, value in self.writes.items():
                y[int(at.on(point))] = done[value]
        return y
