"""From lanes along a ring's coefficients to lanes across the rings, and back."""

from collections.abc import Iterator, Sequence

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.compiler.ir import graph
from ringlab.compiler.ir.graph import Node
from ringlab.compiler.ir.routine import Routine
from ringlab.compiler.ir.values import Vector
from ringlab.compiler.lowering.lanes import HOLE, Across, Along, Layout
from ringlab.compiler.lowering.memory import ANY
from ringlab.compiler.lowering.operations import Builder, Held, Operation, Work


def _tiles(along: Along, rings: int, lanes: int) -> Ints:
    """Squares of coefficients: a row is a vector of one ring, and a column a vector across them."""
    size = len(along.positions) // rings
    columns = along.packed(np.arange(size)[:, None], lanes)[None, :, None, :]
    rows = np.arange(rings + -rings % lanes).reshape(-1, 1, lanes, 1)
    tiles = np.where((rows < rings) & (columns != HOLE), rows * size + columns, HOLE)
    return tiles.reshape(-1, lanes, lanes)


def _square(routine: Routine, rows: Sequence[Vector | None]) -> Iterator[tuple[int, Vector]]:
    return enumerate(routine.transpose_square([row or routine.zero() for row in rows]))


def _transposition(
    builder: Builder, title: str, modulus: int, x: Held, tiles: Ints, layout: Layout
) -> tuple[Operation, Held]:
    m, lanes = builder.modulus(modulus), builder.lanes

    def body(inputs: Sequence[Node | None], constants: Sequence[Ints]) -> list[Node]:
        return graph.call(_square, inputs, lanes, m)

    work = Work(title, m, body, lanes * (lanes.bit_length() - 1), lambda y: y)
    reads, constants = np.where(tiles == HOLE, ANY, x.addresses[tiles]), tiles[:, :0]
    stored = (reads >= 0).any(axis=1)
    return builder.on_vectors(
        work, reads, tiles.swapaxes(1, 2), constants, stored, x.addresses, layout
    )


def to_across(
    builder: Builder, modulus: int, x: Held, along: Along, rings: int
) -> tuple[Operation, Held]:
    title, tiles = (
        f"transpose, so that each lane has one of the {rings} rings",
        _tiles(along, rings, builder.lanes),
    )
    return _transposition(builder, title, modulus, x, tiles, Across(rings))


def to_along(
    builder: Builder, modulus: int, x: Held, along: Along, rings: int
) -> tuple[Operation, Held]:
    tiles = _tiles(along, rings, builder.lanes).swapaxes(1, 2)
    return _transposition(builder, "transpose back", modulus, x, tiles, along)
