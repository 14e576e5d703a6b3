"""The linear stages: runs of schemes on whole vectors, and the ways into and out of the ring."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.kernels.vector.routine import Routine
from ringlab.kernels.vector.values import Buffer, Vector
from ringlab.kernels.vector.wrapping.chain import Chain
from ringlab.kernels.vector.wrapping.circuits import Lazy, Terms

type Vectors = list[Lazy[Vector]]
type Adder = Callable[[Terms[Vector]], Vector]
type Touch = Callable[[Vector], Vector]


def columns(size: int, lanes: int) -> Ints:
    """Where the vectors start that cover a block. The last overlaps the one before, if it must.

    A block that is shorter than a vector spills into the next ones, so stores go upwards.
    """
    return np.minimum(np.arange(0, size, lanes), max(size - lanes, 0))


def loads(f: Routine, buffer: Buffer, places: Sequence[Any]) -> Vectors:
    return [cache(partial(f.load, buffer, at)) for at in places]


def adder(f: Routine) -> Adder:
    """Sums of multiples. A power of two is a shift, which leaves the multiplier to the leaves."""

    @cache
    def shifted(x: Vector, k: int) -> Vector:
        return x if k == 1 else x + x if k == 2 else x << k.bit_length() - 1

    def add(terms: Terms[Vector]) -> Vector:
        (k, x), *others = sorted(terms, key=lambda term: (term[0] < 0, term[0].bit_count() > 1))
        total = -x if k == -1 else shifted(x, k) if k > 0 and k.bit_count() == 1 else f.mul(x, k)
        for k, x in others:
            sign = 1 if k > 0 else -1
            if k.bit_count() == 1:
                total = f.add(total, shifted(x, abs(k)), sign)
            else:
                total = f.mul(x, abs(k), total, sign)
        return total

    return add


def through(
    chain: Chain, side: str, start: int, end: int, add: Adder, xs: Vectors, per_block: int = 1
) -> Vectors:
    """An operand from depth `start` to `end`, or the result from `end` to `start`.

    Vectors come in the order of memory, `per_block` of them for each block of the deeper size.
    """
    for depth in range(start, end)[:: -1 if side == "c" else 1]:
        circuit, stride = chain.circuit(side, depth), chain.size(depth + 1) // chain.size(end)
        stride *= per_block
        groups = (
            xs[i : i + circuit.inputs * stride] for i in range(0, len(xs), circuit.inputs * stride)
        )
        xs = [
            y
            for group in list(groups)
            for block in zip(*(circuit(add, group[j::stride]) for j in range(stride)), strict=True)
            for y in block
        ]
    return xs


def transform(
    f: Routine, chain: Chain, side: str, start: int, end: int, count: int, touch: Touch | None
) -> None:
    """Take `count` products through these schemes. `touch` is done to each vector at `start`."""
    size, starts = chain.size(end), columns(chain.size(end), f.lanes())
    upper, lower = chain.width(side, start), chain.count(start, end) * chain.width(side, end)
    (target, source), touched = f.buffers, touch or (lambda x: x)
    for i, j in f.loop(count, len(starts)):
        above, below = (
            [n * i + at + starts[j] for at in range(0, n, size)] for n in (upper, lower)
        )
        if side == "c":
            ys = through(chain, side, start, end, adder(f), loads(f, source, below))
            for at, y in zip(above, ys, strict=True):
                f.store(target, at, touched(y()))
        else:
            xs = [cache(lambda at=at: touched(f.load(source, at))) for at in above]
            for at, y in zip(below, through(chain, side, start, end, adder(f), xs), strict=True):
                f.store(target, at, y())


def _each(f: Routine, size: int, body: Callable[[Any], None]) -> None:
    """Cover so many entries with vectors: four to a turn, and then those that are left."""
    starts = columns(size, f.lanes())
    looped = size // f.lanes() // 4 * 4
    for i in f.loop(looped, unroll=4) if looped else ():
        body(starts[i])
    for at in starts[looped:]:
        body(at)


def lay_out(f: Routine, chain: Chain) -> None:
    """The diagonals: c·a above the main one, a from there on, and zeros in the corners."""
    (diagonals, a), ring, size = f.buffers, chain.strategy.ring, chain.size(0)
    twist, above = -ring.modulus[0], size - ring.n + 1
    _each(f, above, lambda at: f.store(diagonals, at, f.constant(0)))
    _each(
        f,
        ring.n - 1,
        lambda at: f.store(diagonals, above + at, adder(f)([(twist, f.load(a, 1 + at))])),
    )
    _each(f, size, lambda at: f.store(diagonals, size + at, f.load(a, at)))


def finish(f: Routine, chain: Chain, x: Vector) -> Vector:
    """The one division by a power of two, and the reduction modulo q."""
    q, x = chain.strategy.ring.q, f.shift_right(x, chain.bits_lost, signed=False)
    return x if q << chain.bits_lost == 2**16 else f.mask(x, q - 1)


def fold(f: Routine, chain: Chain) -> None:
    """From the plain product to the ring's."""
    (c, whole), ring = f.buffers, chain.strategy.ring

    def body(at: Any) -> None:
        terms = [(1, f.load(whole, at)), (-ring.modulus[0], f.load(whole, ring.n + at))]
        f.store(c, at, finish(f, chain, adder(f)(terms)))

    _each(f, ring.n, body)
