"""A strategy's passes as nodes on AVX2's vectors, whose lanes never mix."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.errors import NotApplicable
from ringlab.kernels.vector.blocks.place import LANES
from ringlab.kernels.vector.nodes import Factor, Vectors, arithmetic, dot
from ringlab.operators import maps
from ringlab.operators.passes import Pass
from ringlab.operators.values import Read, Value


def _tuples(rows: Ints) -> list[Factor]:
    return list(map(tuple, rows.tolist()))


def _mixes_lanes(one: Pass) -> NotApplicable:
    return NotApplicable(f"the pass “{one.title}” does not act on whole vectors of {LANES} lanes")


def follow(one: Pass, x: Vectors, q: int) -> Vectors:
    """What a pass makes of an array, with its own sums and products, 16 iterations at a time."""
    order = np.argsort(one.spread(next(iter(one.writes)).on(one.grid)))
    if len(order) % LANES:
        raise _mixes_lanes(one)

    def by_lane(values: Any) -> Any:
        return one.spread(values)[order].reshape(-1, LANES)

    def vectors(positions: Ints) -> Ints:
        places = by_lane(positions)
        if (places != places[:, :1] // LANES * LANES + np.arange(LANES)).any():
            raise _mixes_lanes(one)
        return np.asarray(places[:, 0] // LANES)

    done: dict[Value, Vectors] = {}
    for value in one.values:
        if isinstance(value, Read) and not value.when:
            done[value] = [x[i] for i in vectors(value.at.on(one.grid))]
            continue
        nodes = arithmetic(one, value, done, by_lane, q)
        if nodes is None:
            raise _mixes_lanes(one)
        done[value] = nodes
    y: Vectors = [None] * (one.outputs // LANES)
    for at, value in one.writes.items():
        for i, node in zip(vectors(at.on(one.grid)), done[value], strict=True):
            y[i] = node
    return y


def multiply_out(passes: Sequence[Pass], x: Vectors, q: int) -> Vectors:
    """The passes as one matrix, with a single sum of products for each output."""
    matrix = maps.matrix(passes, passes[0].inputs, q).tocoo()
    rows, columns = matrix.row, matrix.col
    if ((rows - columns) % LANES).any():
        raise _mixes_lanes(passes[0])
    factors = np.zeros((passes[-1].outputs // LANES, len(x), LANES), np.int64)
    factors[rows // LANES, columns // LANES, rows % LANES] = matrix.data
    used = ((row, np.flatnonzero(row.any(axis=1))) for row in factors)
    return [dot(zip(_tuples(row[at]), (x[i] for i in at), strict=True), q) for row, at in used]
