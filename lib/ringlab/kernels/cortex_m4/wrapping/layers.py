"""The smaller products, depth first: KPC22's TMVP formulas, and Karatsuba's for plain products.

All arithmetic is modulo 2¹⁶, so no value is too large. In each formula, h is the length of a part.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise

from ringlab.kernels.cortex_m4.wrapping.block import PackedWord
from ringlab.kernels.cortex_m4.wrapping.function import ARGUMENTS, FramedFunction, FramePlace
from ringlab.kernels.cortex_m4.wrapping.leaves import schoolbook
from ringlab.kernels.cortex_m4.wrapping.points import Points

type Multiply = Callable[[FramePlace, FramePlace, FramePlace], None]
type Formula = Callable[[FramedFunction, int, Multiply, FramePlace, FramePlace, FramePlace], None]


def differences(x: list[PackedWord]) -> list[PackedWord]:
    return [u - v for u, v in pairwise(x)]


def _sum(x: list[PackedWord]) -> list[PackedWord]:
    return [x[0] + x[1]]


def tmvp_2(
    f: FramedFunction, h: int, multiply: Multiply, c: FramePlace, a: FramePlace, b: FramePlace
) -> None:
    """KPC22's equation (1). A0 − A1 and A1 − A2 overlap, and are stored as one matrix."""
    with f.scratch(3 * h, h, h) as (d, s, p):
        f.each(h, d.blocks(3, h), a.blocks(4, h), differences)
        f.each(h, [s], b.blocks(2, h), _sum)
        multiply(p, a + h, s)
        multiply(c, d, b + h)
        multiply(c + h, d + h, b)
        f.each(h, c.blocks(2, h), [p, c, c + h], lambda x: [x[0] + x[1], x[0] - x[2]])


def tmvp_2_on_leaves(
    f: FramedFunction, h: int, c: FramePlace, a: FramePlace, b: FramePlace
) -> None:
    """Equation (1) again, with the vector's sums made in registers and P0 starting both rows."""
    with f.scratch(3 * h, h) as (d, p):
        f.each(h, d.blocks(3, h), a.blocks(4, h), differences)
        with f.code() as code:
            schoolbook(code, p, a + h, lambda j: code.read(b + j) + code.read(b + h + j), h, True)
            schoolbook(code, c, d, lambda j: code.read(b + h + j), h, True, p)
            schoolbook(code, c + h, d + h, lambda j: code.zero - code.read(b + j), h, True, p)


def tmvp_3(
    f: FramedFunction, h: int, multiply: Multiply, c: FramePlace, a: FramePlace, b: FramePlace
) -> None:
    """KPC22's equation (2). The three sums of blocks overlap, and are stored as one matrix."""

    def sums(x: list[PackedWord]) -> list[PackedWord]:
        return [x[0] + (x[1] + x[2]), x[1] + x[2] + x[3], x[2] + (x[3] + x[4]), x[3] + x[4] + x[5]]

    def join(x: list[PackedWord]) -> list[PackedWord]:
        p1, p2, p3, p4, p5, p6 = x
        return [p1 + p4 + p5, p2 - p4 + p6, p3 - p5 - p6]

    with f.scratch(4 * h, 3 * h, 3 * h) as (s, d, p):
        f.each(h, s.blocks(4, h), a.blocks(6, h), sums)
        f.each(h, d.blocks(3, h), b.blocks(3, h), lambda x: [x[1] - x[2], x[0] - x[2], x[0] - x[1]])
        for k in range(3):
            multiply(c + k * h, s + k * h, b + (2 - k) * h)
            multiply(p + k * h, a + (k + 1) * h, d + k * h)
        f.each(h, c.blocks(3, h), c.blocks(3, h) + p.blocks(3, h), join)


def tmvp_toom(
    points: Points,
    f: FramedFunction,
    h: int,
    multiply: Multiply,
    c: FramePlace,
    a: FramePlace,
    b: FramePlace,
) -> None:
    """The transpose of Toom's algorithm. Each product takes the place of the vector before it."""
    k, count = points.ways, 2 * points.ways - 1
    with f.scratch(2 * count * h, (count + 1) * h) as (m, p):
        f.each(h, m.blocks(2 * count, h), a.blocks(2 * k, h), points.split_matrix)
        f.each(h, (p + h).blocks(count, h), b.blocks(k, h), points.split_vector)
        for i in range(count):
            multiply(p + i * h, m + 2 * i * h, p + (i + 1) * h)
        f.each(h, c.blocks(k, h), p.blocks(count, h), points.join)


def _recombine(f: FramedFunction, h: int, c: FramePlace, middle: FramePlace) -> None:
    """Karatsuba's last step, with the outer products in c. Both new blocks share one difference."""

    def column(x: list[PackedWord]) -> list[PackedWord]:
        shared = x[1] - x[2]
        return [shared - x[0] + x[4], x[5] - shared - x[3]]

    f.each(h, [c + h, c + 2 * h], c.blocks(4, h) + middle.blocks(2, h), column)


def karatsuba(
    f: FramedFunction, h: int, multiply: Multiply, c: FramePlace, a: FramePlace, b: FramePlace
) -> None:
    with f.scratch(h, h, 2 * h) as (u, v, middle):
        f.each(h, [u], a.blocks(2, h), _sum)
        f.each(h, [v], b.blocks(2, h), _sum)
        multiply(c, a, b)
        multiply(c + 2 * h, a + h, b + h)
        multiply(middle, u, v)
        _recombine(f, h, c, middle)


def karatsuba_on_leaves(
    f: FramedFunction, h: int, c: FramePlace, a: FramePlace, b: FramePlace
) -> None:
    with f.scratch(h, 2 * h) as (u, middle):
        f.each(h, [u], a.blocks(2, h), _sum)
        with f.code() as code:
            schoolbook(code, c, a, lambda j: code.read(b + j), h, False)
            schoolbook(code, c + 2 * h, a + h, lambda j: code.read(b + h + j), h, False)
            schoolbook(code, middle, u, lambda j: code.read(b + j) + code.read(b + h + j), h, False)
        _recombine(f, h, c, middle)


@dataclass
class DepthFirst:
    """Writes a function for each length of product, which calls that of the next length down.

    The smallest `inline` lengths get no function, and are written out inside their callers.
    """

    prefix: str
    layers: Sequence[tuple[Formula, int, int]]
    """From the top: a formula, the length of its product, and that of a part."""
    last: Callable[[FramedFunction, int, FramePlace, FramePlace, FramePlace], None]
    """The two-way formula that ends in the leaves."""
    leaf: int
    unroll: int | None
    inline: int
    functions: dict[str, FramedFunction] = field(default_factory=dict)

    def _body(
        self, f: FramedFunction, depth: int, c: FramePlace, a: FramePlace, b: FramePlace
    ) -> None:
        if depth == len(self.layers):
            self.last(f, self.leaf, c, a, b)
        else:
            formula, _, h = self.layers[depth]
            formula(f, h, partial(self.multiply, f, depth + 1), c, a, b)

    def multiply(
        self, f: FramedFunction, depth: int, c: FramePlace, a: FramePlace, b: FramePlace
    ) -> None:
        """Have f multiply, by the layers from this depth down."""
        if depth > max(0, len(self.layers) - self.inline):
            return self._body(f, depth, c, a, b)
        size = self.layers[depth][1] if depth < len(self.layers) else 2 * self.leaf
        name = f"{self.prefix}_{size}"
        if name not in self.functions:
            self.functions[name] = FramedFunction(name, self.unroll)
            self._body(self.functions[name], depth, *ARGUMENTS)
        return f.call(name, c, a, b)
