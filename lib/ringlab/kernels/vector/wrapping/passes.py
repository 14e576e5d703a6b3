"""The linear stages: bilinear algorithms on whole vectors, and the maps from and to the ring."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import batched
from typing import Any

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.compiler.ir.routine import Routine
from ringlab.compiler.ir.values import Buffer, Vector
from ringlab.compiler.machines.neon import Neon
from ringlab.kernels.vector.wrapping.chain import BilinearChain
from ringlab.kernels.vector.wrapping.circuits import WORD, Lazy, Terms

type LazyVectors = list[Lazy[Vector]]
type Adder = Callable[[Terms[Vector]], Vector]
type Read = Callable[[Any, int, Any], Vector]
"""How a routine gets a vector of its input, from where a block starts and an offset."""

_VECTORS = 36
"""How many one iteration may load, so that one column's sums hide the latency of the next."""


def columns(size: int, lanes: int) -> Ints:
    """Where the vectors start that cover a block. The last overlaps the one before, if it must.

    A block that is shorter than a vector spills into the next ones, so stores go upwards.
    """
    return np.minimum(np.arange(0, size, lanes), max(size - lanes, 0))


def unrolled(f: Routine, most: int, outer: int, inner: int = 1) -> Iterator[Any]:
    """A loop over a grid, unrolled at most `most` times, by whole rows or by equal parts of one.

    Only Neon's loops are unrolled. An x86 core looks far enough ahead by itself, and runs short
    loops faster.
    """
    steps = range(2, most + 1) if isinstance(f, Neon) else ()
    fitting = (k for k in steps if outer * inner % k == 0 and 0 in (inner % k, k % inner))
    return f.loop(outer, inner, unroll=max(fitting, default=1))


def loads(f: Routine, buffer: Buffer, places: Sequence[Any]) -> LazyVectors:
    return [cache(partial(f.load, buffer, at)) for at in places]


def adder(f: Routine) -> Adder:
    """A function that records sums of multiples.

    It multiplies by a power of two with a shift, which keeps the multiplier free for the leaves.
    """

    @cache
    def shifted(x: Vector, k: int) -> Vector:
        return x if k == 1 else x + x if k == 2 else x << k.bit_length() - 1

    def add(terms: Terms[Vector]) -> Vector:
        (k, x), *others = sorted(terms, key=lambda term: (term[0] < 0, term[0].bit_count() > 1))
        if k == -1:
            total = -x
        elif k > 0 and k.bit_count() == 1:
            total = shifted(x, k)
        else:
            total = f.mul(x, k)
        for k, x in others:
            sign = 1 if k > 0 else -1
            if k.bit_count() == 1:
                total = f.add(total, shifted(x, abs(k)), sign)
            else:
                total = f.mul(x, abs(k), total, sign)
        return total

    return add


def through(
    chain: BilinearChain,
    side: str,
    start: int,
    end: int,
    add: Adder,
    xs: LazyVectors,
    per_block: int = 1,
) -> LazyVectors:
    """An operand from depth `start` to `end`, or the result from `end` to `start`.

    Vectors come in the order of memory, `per_block` of them for each block of the deeper length.
    """
    depths = range(start, end)
    for depth in reversed(depths) if side == "c" else depths:
        circuit = chain.circuit(side, depth)
        stride = chain.size(depth + 1) // chain.size(end) * per_block
        ys: LazyVectors = []
        for group in batched(xs, circuit.inputs * stride, strict=True):
            # The circuit acts on vector j of every block, for each j.
            outputs = [circuit(add, group[j::stride]) for j in range(stride)]
            for block in zip(*outputs, strict=True):
                ys += block
        xs = ys
    return xs


def forward(
    f: Routine, chain: BilinearChain, side: str, start: int, end: int, count: int, read: Read
) -> None:
    """Take an operand of `count` products from one depth to another."""
    size = chain.size(end)
    starts = columns(size, f.lanes())
    width = chain.width(side, start)
    for i, j in unrolled(f, _VECTORS * size // width, count, len(starts)):
        xs: LazyVectors = [
            cache(partial(read, f, at, width * i + starts[j])) for at in range(0, width, size)
        ]
        ys = through(chain, side, start, end, adder(f), xs)
        for k, y in enumerate(ys):
            f.store(f.buffers[0], (len(ys) * i + k) * size + starts[j], y())


def inverse(f: Routine, chain: BilinearChain, start: int, end: int, count: int) -> None:
    """Take results from depth `end` to the `count` products at depth `start`."""
    target, source = f.buffers
    size = chain.size(end)
    starts = columns(size, f.lanes())
    width = chain.count(start, end) * chain.width("c", end)
    for i, j in unrolled(f, _VECTORS * size // width, count, len(starts)):
        xs = loads(f, source, [width * i + at + starts[j] for at in range(0, width, size)])
        ys = through(chain, "c", start, end, adder(f), xs)
        for k, y in enumerate(ys):
            x = _finished(f, chain, y()) if chain.toeplitz and not start else y()
            f.store(target, (len(ys) * i + k) * size + starts[j], x)


def as_stored(f: Routine, block: int, offset: Any) -> Vector:
    return f.load(f.buffers[1], block + offset)


def _finished(f: Routine, chain: BilinearChain, x: Vector) -> Vector:
    """The one division by a power of two, and the reduction modulo q."""
    q = chain.strategy.ring.q
    x = f.shift_right(x, chain.bits_lost, signed=False)
    return x if q << chain.bits_lost == WORD else f.mask(x, q - 1)


def _cover(f: Routine, size: int) -> Iterator[Any]:
    """The vectors over so many entries: four in each iteration, and then those that are left."""
    starts, looped = columns(size, f.lanes()), size // f.lanes() // 4 * 4
    if looped:
        yield from (starts[i] for i in f.loop(looped, unroll=4))
    yield from starts[looped:]


def corner_size(chain: BilinearChain) -> int:
    """How many of the matrix's diagonals are copied out before the first algorithm reads them.

    Padding puts zeros in the matrix's top right corner, and a has no zeros before it to stand for
    them. So every block of diagonals that starts among these zeros needs a copy.
    """
    return ((chain.size(0) - chain.strategy.ring.n) // chain.size(1) + 1) * chain.size(1)


def corner(f: Routine, chain: BilinearChain) -> None:
    """Write the first `corner_size` diagonals: the zeros, and then c·a."""
    target, a = f.buffers
    zeros = chain.size(0) - chain.strategy.ring.n + 1
    for at in _cover(f, zeros):
        f.store(target, at, f.constant(0))
    for at in _cover(f, corner_size(chain) - zeros):
        f.store(target, zeros + at, adder(f)([(chain.wrap_factor, f.load(a, 1 + at))]))


def diagonals(chain: BilinearChain, f: Routine, block: int, offset: Any) -> Vector:
    """The Toeplitz matrix, read from a itself: c·a above the main diagonal, and a from there."""
    _, a, laid_out = f.buffers
    at = block + offset - chain.size(0)
    if block < corner_size(chain):
        return f.load(laid_out, block + offset)
    if block < chain.size(0):
        return adder(f)([(chain.wrap_factor, f.load(a, at + chain.strategy.ring.n))])
    return f.load(a, at)


def fold(f: Routine, chain: BilinearChain) -> None:
    """Reduce the plain product modulo x^n − c, and finish it."""
    c, whole = f.buffers
    n = chain.strategy.ring.n
    for at in _cover(f, n):
        terms = [(1, f.load(whole, at)), (chain.wrap_factor, f.load(whole, n + at))]
        f.store(c, at, _finished(f, chain, adder(f)(terms)))
