"""A strategy's passes as arithmetic on whole vectors, in which zeros and ones cost nothing."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import numpy as np

from ringlab.arithmetic.modular import Ints, centre
from ringlab.errors import NotApplicable
from ringlab.kernels.vector.blocks.place import LANES
from ringlab.operators import maps
from ringlab.operators.passes import Pass
from ringlab.operators.values import Add, Dot, Negate, Read, Value, factor_on

_births = count()


@dataclass(frozen=True, eq=False)
class Node:
    """One of "load", "add", "sub", "negate" and "dot"."""

    kind: str
    operands: tuple["Node", ...] = ()
    factors: tuple[Ints, ...] = ()
    """Of a dot: for each operand, by lane."""
    at: int = 0
    """Of a load: its first entry."""
    birth: int = field(default_factory=lambda: next(_births))


type Vectors = list[Node | None]
"""An array, vector by vector. None is zero."""


def _add(x: Node | None, y: Node | None, sign: int) -> Node | None:
    if y is None:
        return x
    if x is None:
        return y if sign > 0 else Node("negate", (y,))
    return Node("add" if sign > 0 else "sub", (x, y))


def _dot(terms: Iterable[tuple[Ints, Node | None]]) -> Node | None:
    kept = [(factor, x) for factor, x in terms if x and factor.any()]
    if len(kept) == 1 and set(kept[0][0].tolist()) in ({1}, {-1}):
        return _add(None, kept[0][1], kept[0][0][0])
    return Node("dot", tuple(x for _, x in kept), tuple(c for c, _ in kept)) if kept else None


def _mixes_lanes(one: Pass) -> NotApplicable:
    return NotApplicable(f"the pass “{one.title}” does not act on whole vectors of {LANES} lanes")


def follow(one: Pass, x: Vectors, q: int, lies: Ints) -> Vectors:
    """The pass as it is written, sixteen turns at a time. Entry i is at lies[i]."""
    order = np.argsort(one.spread(lies[next(iter(one.writes)).on(one.grid)]))
    if len(order) % LANES:
        raise _mixes_lanes(one)

    def by_lane(values: Any) -> Any:
        return one.spread(values)[order].reshape(-1, LANES)

    def vectors(positions: Ints) -> Ints:
        places = by_lane(lies[positions])
        if (places != places[:, :1] // LANES * LANES + np.arange(LANES)).any():
            raise _mixes_lanes(one)
        return np.asarray(places[:, 0] // LANES)

    done: dict[Value, Vectors] = {}
    for value in one.values:
        match value:
            case Read(at, ()):
                done[value] = [x[i] for i in vectors(at.on(one.grid))]
            case Add(left, right, sign):
                done[value] = [_add(*xy, sign) for xy in zip(done[left], done[right], strict=True)]
            case Negate(operand, None):
                done[value] = [_add(None, y, -1) for y in done[operand]]
            case Dot(terms):
                columns = (
                    zip(by_lane(centre(factor_on(c, one.grid), q)), done[v], strict=True)
                    for c, v in terms
                )
                done[value] = list(map(_dot, zip(*columns, strict=True)))
            case _:
                raise _mixes_lanes(one)
    y: Vectors = [None] * (one.outputs // LANES)
    for at, value in one.writes.items():
        for i, node in zip(vectors(at.on(one.grid)), done[value], strict=True):
            y[i] = node
    return y


def multiply_out(passes: Sequence[Pass], x: Vectors, q: int, lies: Ints) -> Vectors:
    """The passes as one matrix, with a single sum of products for each output."""
    matrix = maps.matrix(passes, passes[0].inputs, q).tocoo()
    rows, columns = lies[matrix.row], lies[matrix.col]
    if ((rows - columns) % LANES).any():
        raise _mixes_lanes(passes[0])
    factors = np.zeros((passes[-1].outputs // LANES, len(x), LANES), np.int64)
    factors[rows // LANES, columns // LANES, rows % LANES] = matrix.data
    return [_dot((row[i], x[i]) for i in np.flatnonzero(row.any(axis=1))) for row in factors]
