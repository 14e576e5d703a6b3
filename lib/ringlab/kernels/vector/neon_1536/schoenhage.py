"""Good–Schönhage–Bruun (CCHLY23 §5.3.1 and Table 16), in 16-bit lanes modulo q.

Block k of an operand has 16 coefficients, and goes to row k mod 32 and column k mod 3 of a table
of polynomials modulo x³² + 1. An operand that is not ternary takes the radix-3 layer first, while
half of each polynomial is still zero. A ternary one takes it last, after five layers in 8-bit
lanes.
"""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.arithmetic.words import largest
from ringlab.compiler.ir.values import Buffer, Vector
from ringlab.compiler.machines.neon import Neon
from ringlab.kernels.glue import Use, accumulation, assemble
from ringlab.kernels.source import Source
from ringlab.kernels.vector.comments import described
from ringlab.kernels.vector.ends import fold, polynomial
from ringlab.kernels.vector.neon_1536 import bruun, common, symbolic
from ringlab.kernels.vector.neon_1536.common import LENGTH, radix_3, use
from ringlab.kernels.vector.neon_1536.symbolic import DEGREE, Block, Signed
from ringlab.rings.ring import Ring
from ringlab.strategies.strategy import Strategy
from ringlab.transforms.step import Step

_ROWS, _WIDTH, _LAYERS = 32, 16, 5
_HALF = _ROWS // 2
_BRUUN_TAKES = largest(16) // 2
"""With operands up to this, Bruun's butterfly reduces its two sums and not its four inputs."""
_AT_ONCE = 16
"""How many vectors go through their last layers together, in registers."""


def suits(ring: Ring) -> bool:
    return ring.key == "sntrup761"


def _place(row: Ints | int, u: Ints | int, size: int = DEGREE) -> Ints:
    """Where the polynomial in this row and column u of the table starts."""
    return np.asarray(size * (3 * row + u))


def _block(row: Ints, u: int) -> Ints:
    """Which block of the operand lies in this row and column u of the table."""
    return row + _ROWS * ((row - u) % 3)


def _exponents(layer: Step) -> list[int]:
    """For each sibling, the e of its root x^e."""
    probe = np.zeros((layer.parent.count, 2, LENGTH // layer.parent.count), np.int64)
    probe[:, 1, 0] = 1
    roots = common.forward([layer], probe.ravel()).reshape(probe.shape)[:, 0, :DEGREE]
    return list(map(int, np.hstack([roots, -roots]).argmax(axis=1)))


def _load(f: Neon, buffer: Buffer, at: Ints, size: int = DEGREE) -> Block:
    """A polynomial whose first `size` coefficients are in the buffer. The others are zero."""
    zero = Signed(f.constant(0, buffer.bits), 0)
    starts = range(0, DEGREE, f.lanes(buffer.bits))
    return [Signed(f.load(buffer, at + i)) if i < size else zero for i in starts]


def _store(f: Neon, buffer: Buffer, at: Ints, block: Block) -> None:
    for i, x in enumerate(block):
        f.store(buffer, at + i * f.lanes(buffer.bits), x.value())


def _within(f: Neon, block: Block, limit: int) -> Block:
    return [Signed(f.within(x.vector, limit), x.sign) for x in block]


class _SchoenhageStages:
    """Takes the strategy's constants, and records a routine for each stage."""

    def __init__(self, strategy: Strategy) -> None:
        self.ring, self.q = strategy.ring, strategy.ring.q
        self.steps = [step for step in strategy.steps if isinstance(step, Step)]
        *self.layers, self.radix_3, first, second = self.steps[-_LAYERS - 3 :]
        self.exponents = list(map(_exponents, self.layers))
        self.omega = int(common.column(self.radix_3, 3, 1)[0, 1])
        self.bruun = bruun.Bruun(first, second)

    def _forward_rows(self, f: Neon, rows: Sequence[Block], layer: int, k: int) -> Iterator[Block]:
        """The rows of sibling k of this layer, after this layer and all the later ones."""
        half = len(rows) // 2
        if not half:
            yield rows[0]
            return
        e = self.exponents[layer][k]
        pairs = (symbolic.butterfly(f, rows[i], rows[half + i], e) for i in range(half))
        for i, part in enumerate(zip(*pairs, strict=True)):
            yield from self._forward_rows(f, part, layer + 1, 2 * k + i)

    def _inverse_rows(
        self, f: Neon, rows: Iterator[Block], layer: int, k: int, depth: int
    ) -> list[Block]:
        """Undo `depth` layers: from a row of each descendant of sibling k to rows of its own."""
        if not depth:
            return [next(rows)]
        left, right = (self._inverse_rows(f, rows, layer + 1, 2 * k + i, depth - 1) for i in (0, 1))
        e = self.exponents[layer][k]
        pairs = [symbolic.inverse_butterfly(f, u, v, e) for u, v in zip(left, right, strict=True)]
        return [pair[i] for i in (0, 1) for pair in pairs]

    def _last_layers(self, f: Neon, table: Buffer, narrow: Buffer) -> None:
        """Layers 1 to 4, from polynomials whose upper halves are zero and not stored.

        Each loop makes as many rows as fit the registers. What it does not need of the earlier
        layers is dropped as dead code.
        """
        count = _AT_ONCE * f.lanes(table.bits) // DEGREE
        layer = (_ROWS // count).bit_length() - 1

        def row(layer: int, k: int, i: int, u: Ints) -> Block:
            if layer == 1:
                return _load(f, narrow, _place(_HALF * k + i, u, _WIDTH), _WIDTH)
            low, high = (row(layer - 1, k // 2, j, u) for j in (i, i + (_ROWS >> layer)))
            return symbolic.butterfly(f, low, high, self.exponents[layer - 1][k // 2])[k % 2]

        for k in range(_ROWS // count):
            for u in f.loop(3):
                rows = [
                    _within(f, row(layer, k, i, u), _BRUUN_TAKES // count) for i in range(count)
                ]
                for i, block in enumerate(self._forward_rows(f, rows, layer, k)):
                    _store(f, table, _place(count * k + i, u), block)

    def first_layers(self, narrow: Buffer, a: Buffer) -> Neon:
        """The radix-3 layer and layer 0. Rows r and r + 16 hold the blocks r, r + 16 and r + 32."""
        f = Neon("polymul_good_schoenhage_3_2", self.q, narrow, a)
        for first in range(3):
            for i, h in f.loop(len(range(first, _HALF, 3)), 2, unroll=2):
                r = first + 3 * i
                xs = [f.load(a, _WIDTH * (r + _HALF * t) + 8 * h) for t in range(3)]
                for side, sign in enumerate([1, -1]):
                    columns = {
                        (first + _HALF * t) % 3: Signed(x, sign**t) for t, x in enumerate(xs)
                    }
                    ys = radix_3(f, [columns[u].value() for u in range(3)], self.omega)
                    for u, y in enumerate(ys):
                        at = _place(_HALF * side + r, u, _WIDTH) + 8 * h
                        f.store(narrow, at, y)
        return described(f, "The radix-3 layer, and the first of Schoenhage's layers.")

    def last_layers(self, hat: Buffer, narrow: Buffer) -> Neon:
        f = Neon("polymul_schoenhage_4x2", self.q, hat, narrow)
        self._last_layers(f, hat, narrow)
        return described(f, "The last four of Schoenhage's five layers.")

    def small_layers(self, table: Buffer, b: Buffer) -> Neon:
        """All five layers of a ternary b, in bytes. Layer 0 pairs each block with a zero."""
        f = Neon("polymul_good_schoenhage_5x2", self.q, table, b)
        narrow = f.scratch(LENGTH, 8)
        for r in f.loop(_HALF, unroll=2):
            for t in range(3):
                k = r + _HALF * t
                x = f.pack(f.load(b, _WIDTH * k), f.load(b, _WIDTH * k + 8))
                f.store(narrow, _place(r, k % 3, _WIDTH), x)
                f.store(narrow, _place(_HALF + r, k % 3, _WIDTH), -x if t == 1 else x)
        self._last_layers(f, table, narrow)
        return described(f, "Schoenhage's five layers on a ternary operand, in bytes.")

    def small_radix_3(self, hat: Buffer, table: Buffer) -> Neon:
        """The sums widen the bytes, which are so small that ω times them needs no reduction."""
        f = Neon("polymul_radix_3", self.q, hat, table)
        for i, h in f.loop(_ROWS, 2, unroll=2):
            x0, x1, x2 = (f.load(table, _place(i, u) + 16 * h) for u in range(3))
            pairs = (x0, x1 + x2, 1), (x1, x2, -1), (x0, x2, -1), (x0, x1, -1)
            for j, (y0, d, y1, y2) in enumerate(zip(*(f.add_long(*p) for p in pairs), strict=True)):
                ys = y0, f.mul(d, self.omega, y1), f.mul(d, self.omega, y2, -1)
                for u, y in enumerate(ys):
                    f.store(hat, _place(i, u) + 16 * h + 8 * j, y)
        return described(f, "The radix-3 layer, from bytes to 16-bit words.")

    def inverse_layers(self, hat: Buffer) -> Neon:
        """Layers 4 and 3, then 2 and 1, on four polynomials at a time."""
        f = Neon("polymul_schoenhage_2x4_inverse", self.q, hat)
        for layer, stride in (3, 1), (1, 4):
            for k in range(1 << layer):
                for i in f.loop(3 * stride):
                    places = [_place(stride * (4 * k + t), i) for t in range(4)]
                    rows = (_within(f, _load(f, hat, at), largest(16) // 4) for at in places)
                    for at, block in zip(
                        places, self._inverse_rows(f, rows, layer, k, 2), strict=True
                    ):
                        _store(f, hat, at, block)
        return described(f, "The inverse of the last four of Schoenhage's five layers.")

    def last_inverse_layers(self, whole: Buffer, hat: Buffer) -> Neon:
        """Undo the radix-3 layer, add the overlapping halves of the blocks, and undo layer 0."""
        f = Neon("polymul_good_schoenhage_2_3_inverse", self.q, whole, hat)

        def columns(row: Ints, at: Ints) -> list[Vector]:
            return radix_3(f, [f.load(hat, _place(row, u) + at) for u in range(3)], self.omega**2)

        # The block before one in row 0 or 16 lies in the other half of the table.
        for first, count in (0, 1), (1, _HALF - 1):
            for i, h in f.loop(count, 2, unroll=2):
                r = first + i
                sides = []
                for side in 0, 1:
                    own = columns(_HALF * side + r, 8 * h)
                    before = columns(_HALF * side + (r - 1) % _HALF, _WIDTH + 8 * h)
                    sign = -1 if side and not first else 1
                    # Layer 0 and the fold will add six of these.
                    sides.append(
                        [
                            f.within(f.add(own[u], before[u - 1], sign), largest(16) // 6)
                            for u in range(3)
                        ]
                    )
                for u, (x, y) in enumerate(zip(*sides, strict=True)):
                    for side, sign in enumerate([1, -1]):
                        k = _block(_HALF * side + r, u)
                        f.store(whole, _WIDTH * k + 8 * h, f.add(x, y, sign))
        return described(f, "The inverse of the radix-3 layer and of Schoenhage's first layer.")

    def rq_reduce(self, c: Buffer, whole: Buffer, scale: int) -> Neon:
        f = Neon("polymul_rq_reduce", self.q, c, whole)
        fold(f, self.ring, lambda sums: f.freeze(f.times(sums[0], scale)))
        return described(f, f"The fold into the ring, scaled and centred modulo {self.q}.")


def _forward(
    kernel: _SchoenhageStages,
    small: bool,
    a_hat: Buffer,
    b_hat: Buffer,
    narrow: Buffer,
    table: Buffer,
) -> list[list[Use]]:
    """The stages of a and of b."""
    steps, layers, n = kernel.steps, kernel.layers, kernel.ring.n

    def radix_3_first(x: Ints) -> Ints:
        """Radix 3 acts on the columns and the layers on the rows, so their order is free."""
        y = common.forward([*steps[: steps.index(layers[1])], kernel.radix_3], x)
        return y.reshape(-1, DEGREE)[:, :_WIDTH].ravel()

    def other_layers(x: Ints) -> Ints:
        return common.forward(
            layers[1:], np.pad(x.reshape(-1, _WIDTH), [(0, 0), (0, _WIDTH)]).ravel()
        )

    def split(x: Ints) -> Ints:
        return bruun.in_lanes(common.forward(steps[-2:], x))

    first = kernel.first_layers(narrow, polynomial("a", LENGTH // 2, n, kernel.q // 2))
    last, splits = kernel.last_layers(a_hat, narrow), kernel.bruun.forward("polymul_bruun", a_hat)
    of_a, of_b = (
        [
            use(first, f"narrow {x}", radix_3_first),
            use(last, f"{x}_hat narrow", other_layers),
            use(splits, f"{x}_hat", split),
        ]
        for x in "ab"
    )
    if not small:
        b_hat.bound = a_hat.bound
        return [of_a, of_b]
    b = polynomial("b", LENGTH // 2, n, 1)
    of_b = [
        use(kernel.small_layers(table, b), "table b", partial(common.forward, steps[:-3])),
        use(
            kernel.small_radix_3(b_hat, table),
            "b_hat table",
            partial(common.forward, [kernel.radix_3]),
        ),
        use(kernel.bruun.forward("polymul_bruun_small", b_hat), "b_hat", split),
    ]
    return [of_a, of_b]


def _inverse(kernel: _SchoenhageStages, c_hat: Buffer, whole: Buffer) -> list[Use]:
    (embed, *steps), layers = kernel.steps, kernel.layers
    last = [*steps[: steps.index(layers[1])], kernel.radix_3]
    # This cancels the inverse's pending scale of 384, and Montgomery's 2⁻¹⁶.
    scale = (common.inverse_scale(steps) << 16) % kernel.q
    c = Buffer("c", LENGTH // 2)
    return [
        use(
            kernel.bruun.inverse(c_hat),
            "c_hat",
            lambda x: common.inverse(steps[-2:], bruun.in_order(x)),
        ),
        use(kernel.inverse_layers(c_hat), "c_hat", partial(common.inverse, layers[1:])),
        use(kernel.last_inverse_layers(whole, c_hat), "whole c_hat", partial(common.inverse, last)),
        use(
            kernel.rq_reduce(c, whole, scale),
            "c whole",
            lambda x: common.inverse([embed], x) * scale,
        ),
    ]


def source(strategy: Strategy) -> Source:
    """The kernel, for the strategy named `good-schoenhage-bruun`."""
    kernel = _SchoenhageStages(strategy)
    table = Buffer("table", 2 * LENGTH, 8)
    a_hat, b_hat, c_hat = (Buffer(f"{x}_hat", 2 * LENGTH) for x in "abc")
    narrow, whole = Buffer("narrow", LENGTH), Buffer("whole", LENGTH)
    forward_a, forward_b = _forward(kernel, strategy.small, a_hat, b_hat, narrow, table)
    products = kernel.bruun.products(c_hat, a_hat, b_hat)
    multiply = [common.base_products(strategy, products, bruun.in_lanes, bruun.in_order)]
    buffers = [a_hat, b_hat, c_hat, narrow, whole]
    if strategy.small:
        buffers.append(table)
    return assemble(
        strategy,
        buffers,
        LENGTH // 2 - strategy.ring.n,
        forward_a=forward_a,
        forward_b=forward_b,
        multiply=multiply,
        accumulate=accumulation(Neon, kernel.q, c_hat, multiply),
        inverse=_inverse(kernel, c_hat, whole),
    )
