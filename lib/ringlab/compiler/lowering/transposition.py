"""From lanes along a ring's coefficients to lanes across the rings, and the inverse."""

from collections.abc import Iterator, Sequence

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.compiler.ir import graph
from ringlab.compiler.ir.graph import Node
from ringlab.compiler.ir.routine import Routine
from ringlab.compiler.ir.values import Vector
from ringlab.compiler.lowering.lanes import HOLE, Across, Along, Layout
from ringlab.compiler.lowering.memory import ANY
from ringlab.compiler.lowering.operations import Builder, Computation, Held, Operation


def _tiles(along: Along, across: Across, lanes: int) -> Ints:
    """The coefficients in the squares that are transposed, by square, vector and lane.

    Each vector of a square comes from another ring.
    """
    rings, side = across.rings, lanes // across.group
    size = len(along.positions) // rings
    columns = along.packed(np.arange(size)[:, None], lanes)[None, :, None, :]
    rows = np.arange(rings + -rings % side).reshape(-1, 1, side, 1)
    tiles = np.where((rows < rings) & (columns != HOLE), rows * size + columns, HOLE)
    return tiles.reshape(-1, side, lanes)


def _transposed(tiles: Ints) -> Ints:
    """Each square, transposed."""
    count, side, _ = tiles.shape
    return tiles.reshape(count, side, side, -1).swapaxes(1, 2).reshape(tiles.shape)


def _square(routine: Routine, rows: Sequence[Vector | None]) -> Iterator[tuple[int, Vector]]:
    vectors = [row or routine.zero() for row in rows]
    group = routine.lanes(vectors[0].bits) // len(rows)
    if group > 1:
        return enumerate(routine.transpose(vectors, group))
    return enumerate(routine.transpose_square(vectors))


def _transposition(
    builder: Builder, title: str, modulus: int, x: Held, tiles: Ints, layout: Layout
) -> tuple[Operation, Held]:
    m, side = builder.modulus(modulus), tiles.shape[1]

    def body(inputs: Sequence[Node | None], constants: Sequence[Ints]) -> list[Node]:
        return graph.call(_square, inputs, side, m)

    work = Computation(title, m, body, side * (side.bit_length() - 1), lambda y: y)
    reads, constants = np.where(tiles == HOLE, ANY, x.addresses[tiles]), tiles[:, :0]
    stored = (_transposed(reads) >= 0).any(axis=2)
    return builder.on_vectors(
        work, reads, _transposed(tiles), constants, stored, x.addresses, layout
    )


def to_across(
    builder: Builder, modulus: int, x: Held, along: Along, across: Across
) -> tuple[Operation, Held]:
    """The transposition after which each lane has a ring of its own."""
    each = "lane" if across.group == 1 else f"group of {across.group} lanes"
    title = f"transpose, so that each {each} has one of the {across.rings} rings"
    return _transposition(builder, title, modulus, x, _tiles(along, across, builder.lanes), across)


def to_along(
    builder: Builder, modulus: int, x: Held, along: Along, across: Across
) -> tuple[Operation, Held]:
    """The inverse of `to_across`."""
    tiles = _transposed(_tiles(along, across, builder.lanes))
    return _transposition(builder, "transpose back", modulus, x, tiles, along)
