"""KPC22's multipliers modulo xⁿ − c and a power of two: Toeplitz products, and Toom–Cook.

`Packed(strategy).source()` makes the kernels `tmvp`, `tmvp-704`, `tmvp-looped` and NTRU's `toom`,
and those of any chain of their shape, such as `tmvp-toom-3`. The first bilinear algorithm is the
forward and inverse transform, and all the others are inside `polymul_multiply`. The compiler would
keep every leaf in memory at once. This code goes depth first and does the last algorithm in
registers, so it is faster and needs far less stack.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from ringlab.arithmetic.modular import Ints, centre
from ringlab.errors import NotApplicable
from ringlab.kernels.cortex_m4.common import linear_steps, with_spare_entry, without_spare_entry
from ringlab.kernels.cortex_m4.wrapping import layers
from ringlab.kernels.cortex_m4.wrapping.block import PackedWord
from ringlab.kernels.cortex_m4.wrapping.function import (
    ARGUMENTS,
    Column,
    FramedFunction,
    FramePlace,
    assembly,
)
from ringlab.kernels.cortex_m4.wrapping.points import Points
from ringlab.kernels.source import Source, Stage, layout
from ringlab.kernels.tuning import Tuning
from ringlab.operators import maps
from ringlab.rings.ring import Ring
from ringlab.strategies import tree
from ringlab.strategies.strategy import Strategy
from ringlab.targets.cache import native
from ringlab.transforms.step import Step

OUT, IN, _ = ARGUMENTS


def suits(ring: Ring) -> bool:
    """Whether the ring is x^n − c, modulo a power of two."""
    return not any(ring.modulus[1:-1]) and ring.q.bit_count() == 1


def _size(step: Step) -> int:
    """The length of the products that the step leaves."""
    return step.children[0].variables[0].length


def _ways(step: Step) -> int:
    return step.parent.variables[0].length // _size(step)


def _formula(step: Step) -> layers.Formula:
    if not step.parent.toeplitz:
        return layers.karatsuba
    if step.shift:
        return partial(layers.tmvp_toom, Points(_ways(step), step.shift))
    return {2: layers.tmvp_2, 3: layers.tmvp_3}[_ways(step)]


@dataclass(frozen=True)
class Packed:
    """Takes a chain of bilinear algorithms on a padded Toeplitz or plain product.

    The first must be Toom-3 or Toom-4 at the default points, and the last must split two ways. An
    iteration of a loop makes about `unroll` loads and stores, and None leaves no loop. The smallest
    `inline` lengths of product are written out inside their callers. `source()` gives the kernel:

        strategy = Strategy("2048, x^509-1").toeplitz(512).toom(4).karatsuba(layers=3)
        source = Packed(strategy, unroll=64, inline=0).source()
    """

    strategy: Strategy
    unroll: int | None = None
    inline: int = 1

    def __post_init__(self) -> None:
        inner = "(T3|T4|K2|K3)" if len(self._steps) > 1 and self._toeplitz else "K2"
        chain = " ".join(f"{'T' if step.shift else 'K'}{_ways(step)}" for step in self._steps[1:])
        if not (suits(self.strategy.ring) and re.fullmatch(rf"T[34]( {inner})* K2", chain)):
            raise NotApplicable(
                "packed code needs x^n − c, a power of two for q, Toom-3 or Toom-4 "
                "first and two ways last; only a Toeplitz product may have other layers between"
            )

    @cached_property
    def _steps(self) -> list[Step]:
        return linear_steps(self.strategy)

    @property
    def _toeplitz(self) -> bool:
        return self._steps[1].parent.toeplitz

    @property
    def _prefix(self) -> str:
        return "tmvp" if self._toeplitz else "toom"

    @cached_property
    def _points(self) -> Points:
        return Points(_ways(self._steps[1]), self._steps[1].shift)

    @property
    def _count(self) -> int:
        """How many products the first algorithm makes."""
        return 2 * self._points.ways - 1

    @property
    def _wrap_factor(self) -> int:
        """The c of x^n − c."""
        return int(centre(-self.strategy.ring.modulus[0], self.strategy.ring.q))

    def _divided(self, x: PackedWord) -> PackedWord:
        """The one division by a power of two, and the reduction modulo q, in one instruction."""
        shift = sum(step.shift for step in self._steps)
        mask = x.block.constant((self.strategy.ring.q - 1) * 0x10001)
        return x.block.op(f"and.w {{d}}, {{1}}, {{0}}, lsr #{shift}", x, mask)

    def _stage(self, name: str) -> FramedFunction:
        return FramedFunction(f"polymul_{name}", self.unroll, public=True)

    def _pass(self, name: str, outputs: int, inputs: int, column: Column) -> FramedFunction:
        f, h = self._stage(name), _size(self._steps[1])
        f.each(h, OUT.blocks(outputs, h), IN.blocks(inputs, h), column)
        return f

    def _lay_out(self) -> FramedFunction:
        """Write the matrix's diagonals: a from the main one down, c·a above it, and then zeros."""
        f = self._stage("lay_out")
        n, size = self.strategy.ring.n, _size(self._steps[0])
        below, above = OUT + (size - 1), OUT + (size - 1 - n)
        if size > n:
            f.each(n, [above, below], [IN], lambda x: [x[0] * self._wrap_factor, x[0]])
        else:
            f.each(n, [below], [IN], lambda x: x)
            f.each(n - 1, [above + 1], [IN + 1], lambda x: [x[0] * self._wrap_factor])
        with f.code() as code:
            if size > n:
                code.write(above, code.zero, 1)
            code.write(below + n, code.zero, 1)
            for at in [*range(0, above.at, 2), *range(size + n, 2 * size, 2)]:
                code.write(OUT + at, code.zero, min(2, 2 * size - at))
        return f

    def _fold(self) -> FramedFunction:
        f, n = self._stage("fold"), self.strategy.ring.n
        f.each(n, [OUT], [IN, IN + n], lambda x: [self._divided(x[0] + x[1] * self._wrap_factor)])
        return f

    def _products(self) -> list[FramedFunction]:
        _, top, *middle, last = self._steps
        formulas = [(_formula(s), _ways(s) * _size(s), _size(s)) for s in middle]
        on_leaves = layers.tmvp_2_on_leaves if self._toeplitz else layers.karatsuba_on_leaves
        products = layers.DepthFirst(
            self._prefix, formulas, on_leaves, _size(last), self.unroll, self.inline
        )
        f, h = self._stage("multiply"), _size(top)
        strides = (h, 2 * h, h) if self._toeplitz else (2 * h, h, h)
        for k in range(self._count):
            places = (FramePlace(i, k * stride) for i, stride in enumerate(strides))
            products.multiply(f, 0, *places)
        return [f, *products.functions.values()]

    def _functions(self) -> list[FramedFunction]:
        points, k, count = self._points, self._points.ways, self._count
        if self._toeplitz:
            passes = [
                self._lay_out(),
                self._pass("split_matrix", 2 * count, 2 * k, points.split_matrix),
                self._pass("forward_b", count, k, points.split_vector),
                self._pass("inverse", k, count, lambda x: [*map(self._divided, points.join(x))]),
            ]
        else:
            passes = [
                self._pass("forward_a", count, k, points.evaluate),
                self._pass("forward_b", count, k, points.evaluate_and_divide),
                self._pass("interpolate", 2 * k, 2 * count, points.interpolate),
                self._fold(),
            ]
        return passes + self._products()

    def _stages(self) -> list[Stage]:
        """What each function must give, by the strategy's maps.

        The code moves the odd part of each point's denominator from the interpolation to b, and
        leaves every shift to the last stage. A matrix or a plain product has an odd length, and is
        stored with one entry more.
        """
        pad, top, *inner = self._steps
        ring = self.strategy.ring
        count, h, m = self._count, _size(top), top.modulus
        below = self.strategy.tree.children[0].children[0]
        late = sum(step.shift for step in inner)
        wide = below.widest_modulus()
        units = np.array(self._points.units)[:, None]
        inverses = np.array([pow(unit, -1, m) for unit in self._points.units])[:, None]

        def stage(
            name: str, buffers: Sequence[str], modulus: int, does: Callable[..., Ints]
        ) -> Stage:
            def expected(held: Mapping[str, list[Ints]]) -> list[Ints]:
                return [does(*(held[buffer][0] for buffer in buffers[1:])).ravel()]

            worst = ring.q - 1 if buffers[0] == "c" else None
            return Stage(f"polymul_{name}", tuple(buffers), [modulus], [worst], expected)

        def split_matrix(t: Ints) -> Ints:
            # The entry that pads a block is the next diagonal: the map, one step further on.
            here, on = (maps.apply(top.a, x, m).reshape(count, -1) for x in (t[:-1], t[1:]))
            return np.asarray(np.hstack([here, on[:, -1:]]) * inverses)

        def vector(b: Ints) -> Ints:
            return np.asarray(maps.apply([*pad.b, *top.b], b, m).reshape(count, h) * units)

        def multiply(a: Ints, b: Ints) -> Ints:
            if self._toeplitz:
                return tree.multiply(below, without_spare_entry(a, count), b) << late
            return with_spare_entry(tree.multiply(below, a, b), count)

        def interpolate(c: Ints) -> Ints:
            products = without_spare_entry(c.reshape(count, -1) * inverses, count)
            return with_spare_entry(maps.apply(top.inverse, products, m), 1)

        def lay_out(a: Ints) -> Ints:
            return with_spare_entry(maps.apply(pad.a, a, m), 1)

        def into_ring(x: Ints) -> Ints:
            return maps.apply(pad.inverse, x >> top.shift, ring.q)

        def join(c: Ints) -> Ints:
            return into_ring(maps.apply(top.inverse, c >> late, m))

        shared = [
            stage("forward_b", ["b_hat", "b"], m, vector),
            stage("multiply", ["c_hat", "a_hat", "b_hat"], wide, multiply),
        ]
        if self._toeplitz:
            return [
                stage("lay_out", ["long", "a"], m, lay_out),
                stage("split_matrix", ["a_hat", "long"], m, split_matrix),
                *shared,
                stage("inverse", ["c", "c_hat"], ring.q, join),
            ]
        return [
            stage("forward_a", ["a_hat", "a"], m, lambda a: maps.apply([*pad.a, *top.a], a, m)),
            *shared,
            stage("interpolate", ["long", "c_hat"], m, interpolate),
            stage("fold", ["c", "long"], ring.q, lambda x: into_ring(x[:-1])),
        ]

    def source(self) -> Source:
        size, short = _size(self._steps[0]), self._count * _size(self._steps[1])
        sizes = {"a_hat": short, "b_hat": short, "c_hat": short, "long": 2 * size}
        sizes["a_hat" if self._toeplitz else "c_hat"] *= 2
        layouts = {name: layout([("uint16", length)]) for name, length in sizes.items()}
        tail = size - self.strategy.ring.n
        written = "frames.inc", f"{self._prefix}.c", "accumulate.c"
        files = native("cortex-m4/arithmetic.inc", *(f"cortex-m4/wrapping/{x}" for x in written))
        files["stages.S"] = assembly(self._functions())
        stack = sum(one.itemsize for one in layouts.values())
        source = Source(files, layouts, self._stages(), stack, tuned=True, tail=tail)
        return source.declared(self.strategy)


def _tuning(name: str, unroll: int | None, inline: int) -> Tuning:
    return Tuning(name, suits, False, lambda strategy: Packed(strategy, unroll, inline).source())


TUNINGS = [
    _tuning("tmvp", None, 1),
    _tuning("tmvp-704", None, 1),
    _tuning("tmvp-looped", 64, 0),
    _tuning("toom", None, 1),
]
