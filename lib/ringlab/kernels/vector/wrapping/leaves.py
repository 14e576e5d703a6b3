"""The base products, with the bilinear algorithms next to them that are done in registers."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial, reduce
from operator import add
from typing import Any

from ringlab.compiler.ir.routine import Routine
from ringlab.compiler.ir.values import Buffer, Vector
from ringlab.compiler.machines.avx2 import Avx2
from ringlab.kernels.vector.wrapping.chain import BilinearChain
from ringlab.kernels.vector.wrapping.passes import (
    LazyVectors,
    adder,
    as_stored,
    columns,
    loads,
    through,
    unrolled,
)

type Depths = Mapping[str, int]
"""For each side, the depth at which the base products find or leave it in memory."""
type Leaves = Callable[[Any, BilinearChain, Depths, Any], LazyVectors]
"""The results of all the leaves under one product, which is given by its number."""

_PRODUCTS = 600
"""How many vector products an iteration of a loop may make."""


def _by_lanes(f: Routine, size: int, diagonals: LazyVectors, b: LazyVectors) -> LazyVectors:
    """CCHLY23's Algorithm 6: a column is a window on the diagonals, and a lane of b scales it."""
    lanes, starts = f.lanes(), columns(size, f.lanes()).tolist()

    @cache
    def column(at: int) -> Vector:
        i, lane = divmod(at, lanes)
        return f.window(diagonals[i](), diagonals[i + 1](), lane) if lane else diagonals[i]()

    def rows(first: int) -> Vector:
        total = None
        for j in range(size):
            factor = b[j // lanes]().lane(j - starts[j // lanes])
            total = f.mul(column(size + first - j), factor, total)
        assert total
        return total

    return [cache(partial(rows, first)) for first in starts]


def in_registers(f: Routine, chain: BilinearChain, depths: Depths, i: Any) -> LazyVectors:
    """Neon's leaves under product i, with the last algorithms done on the way into the registers.

    An algorithm can split the matrix there only if the leaves are whole vectors.
    """
    _, a, b = f.buffers
    size, end = chain.leaf, chain.depth
    sums = adder(f)
    starts = columns(size, f.lanes())
    count = chain.count(depths["c"], end)

    def operand(side: str, block: int, offsets: Any) -> list[LazyVectors]:
        width = chain.count(depths["c"], depths[side]) * chain.width(side, depths[side])
        places = [width * i + at + j for at in range(0, width, block) for j in offsets]
        xs = loads(f, a if side == "a" else b, places)
        xs = through(chain, side, depths[side], end, sums, xs, len(offsets) * size // block)
        return [xs[k * len(offsets) : (k + 1) * len(offsets)] for k in range(count)]

    diagonals = operand("a", 2 * size, range(0, size + max(size, f.lanes()), f.lanes()))
    pairs = zip(diagonals, operand("b", size, starts), strict=True)
    return [y for pair in pairs for y in _by_lanes(f, size, *pair)]


def swaps(chain: BilinearChain) -> bool:
    """Whether `from_memory` takes b with each two neighbours exchanged."""
    return chain.toeplitz and chain.leaf % 2 == 0


def swapped(f: Avx2, block: int, offset: Any) -> Vector:
    """Load a vector of the input, with each two neighbours exchanged."""
    return f.permute(as_stored(f, block, offset), [i ^ 1 for i in range(8)])


def from_memory(f: Avx2, chain: BilinearChain, depths: Depths, i: Any) -> LazyVectors:
    """AVX2's leaves. It has no product by a lane, but a load makes a window or a broadcast.

    Only a broadcast of 32 bits is a mere load. So two columns go together, into sums of pairs: one
    vector for the even rows, and one for the odd. The sums' upper halves are dropped.
    """
    _, a, b = f.buffers
    size = chain.leaf
    count = chain.count(depths["c"], chain.depth)

    def rows(k: int, first: int) -> Vector:
        vector = size * (count * i + k)
        main = 2 * vector + size + first
        if not swaps(chain):
            terms = (f.mul(f.load(a, main - j), f.broadcast(b, vector + j)) for j in range(size))
            return reduce(add, terms)
        sums: list[Vector] = []
        for j in range(0, size, 2):
            pair = f.broadcast(b, vector + j, 32)
            more = [f.pair_products(f.load(a, main - j - 1 + row), pair) for row in (0, 1)]
            sums = list(map(add, sums, more)) if sums else more
        return f.raw("_mm256_blend_epi16({0}, {1}, 0xAA)", sums[0], sums[1] << 16, bits=16)

    return [cache(partial(rows, k, at)) for k in range(count) for at in columns(size, f.lanes())]


def toeplitz(f: Routine, chain: BilinearChain, depths: Depths, count: int, leaves: Leaves) -> None:
    """The leaves under `count` products at the result's depth, and the inverse up to there."""
    starts, size = columns(chain.leaf, f.lanes()), chain.size(depths["c"])
    products = chain.count(depths["c"], chain.depth) * chain.leaf * len(starts)
    for i, _ in unrolled(f, _PRODUCTS // products, count):
        ys = leaves(f, chain, depths, i)
        # Done in their own order, the leaves free their operands' registers soonest.
        for y in ys:
            y()
        ys = through(chain, "c", depths["c"], chain.depth, adder(f), ys, len(starts))
        places = (size * i + at + j for at in range(0, size, chain.leaf) for j in starts)
        for at, y in zip(places, ys, strict=True):
            f.store(f.buffers[0], at, y())


def _schoolbook(f: Routine, x: Sequence[Vector], y: Sequence[Vector], degree: int) -> Vector:
    """The coefficient of this degree in the plain product of x and y."""
    total = None
    for j in range(max(0, degree - len(x) + 1), min(len(y), degree + 1)):
        total = f.mul(x[degree - j], y[j], total)
    return total or f.constant(0)


def plain(f: Routine, chain: BilinearChain, count: int) -> None:
    """Schoolbook products, one in each lane: transpose, multiply vectors, and transpose again."""
    c, a, b = f.buffers
    size, lanes = chain.leaf, f.lanes()
    firsts = columns(count, lanes)

    def across(buffer: Buffer, products: Sequence[Any]) -> list[Vector]:
        found = dict[int, Vector]()
        for at in columns(size, lanes):
            found |= enumerate(f.transpose([f.load(buffer, size * k + at) for k in products]), at)
        return [found[degree] for degree in range(size)]

    for iteration in f.loop(len(firsts)):
        products = [firsts[iteration] + k for k in range(lanes)]
        coefficient = cache(partial(_schoolbook, f, across(a, products), across(b, products)))
        for at in columns(2 * size, lanes):
            rows = f.transpose([coefficient(at + k) for k in range(lanes)])
            for k, row in zip(products, rows, strict=True):
                f.store(c, 2 * size * k + at, row)
