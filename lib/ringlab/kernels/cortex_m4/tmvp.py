"""KPC22's multipliers: Toom-Cook or its transpose on top, and packed products below it."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from ringlab.arithmetic.modular import Ints, centre
from ringlab.errors import NotApplicable
from ringlab.kernels.cortex_m4.packed import layers
from ringlab.kernels.cortex_m4.packed.block import Word
from ringlab.kernels.cortex_m4.packed.function import ARGUMENTS, Column, Function, Place, assembly
from ringlab.kernels.cortex_m4.packed.points import Points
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
    """x^n − c, modulo a power of two."""
    return not any(ring.modulus[1:-1]) and ring.q.bit_count() == 1


def _size(step: Step) -> int:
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
    """A padded Toeplitz or plain product, split at Toom's default points first, two ways last.

    An iteration of a loop makes about `unroll` accesses, and None leaves no loop. The smallest
    `inline` lengths of product are written out inside their callers.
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
        return [step for step in self.strategy.steps if isinstance(step, Step)]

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
        return 2 * self._points.ways - 1

    @property
    def _twist(self) -> int:
        """The c of x^n − c."""
        return int(centre(-self.strategy.ring.modulus[0], self.strategy.ring.q))

    def _divided(self, x: Word) -> Word:
        """The one division by a power of two, and the reduction modulo q, in one instruction."""
        shift = sum(step.shift for step in self._steps)
        mask = x.block.constant((self.strategy.ring.q - 1) * 0x10001)
        return x.block.op(f"and.w {{d}}, {{1}}, {{0}}, lsr #{shift}", x, mask)

    def _stage(self, name: str) -> Function:
        return Function(f"polymul_{name}", self.unroll, public=True)

    def _pass(self, name: str, outputs: int, inputs: int, column: Column) -> Function:
        f, h = self._stage(name), _size(self._steps[1])
        f.each(h, OUT.blocks(outputs, h), IN.blocks(inputs, h), column)
        return f

    def _lay_out(self) -> Function:
        """a below the main diagonal and c·a above it, with zeros around them."""
        f, n, size = self._stage("lay_out"), self.strategy.ring.n, _size(self._steps[0])
        below, above = OUT + (size - 1), OUT + (size - 1 - n)
        if size > n:
            f.each(n, [above, below], [IN], lambda x: [x[0] * self._twist, x[0]])
        else:
            f.each(n, [below], [IN], lambda x: x)
            f.each(n - 1, [above + 1], [IN + 1], lambda x: [x[0] * self._twist])
        with f.code() as code:
            if size > n:
                code.write(above, code.zero, 1)
            code.write(below + n, code.zero, 1)
            for at in [*range(0, above.at, 2), *range(size + n, 2 * size, 2)]:
                code.write(OUT + at, code.zero, min(2, 2 * size - at))
        return f

    def _fold(self) -> Function:
        f, n = self._stage("fold"), self.strategy.ring.n
        f.each(n, [OUT], [IN, IN + n], lambda x: [self._divided(x[0] + x[1] * self._twist)])
        return f

    def _products(self) -> list[Function]:
        _, top, *middle, last = self._steps
        formulas = [(_formula(s), _ways(s) * _size(s), _size(s)) for s in middle]
        on_leaves = layers.tmvp_2_on_leaves if self._toeplitz else layers.karatsuba_on_leaves
        products = layers.Products(
            self._prefix, formulas, on_leaves, _size(last), self.unroll, self.inline
        )
        f, h = self._stage("multiply"), _size(top)
        strides = (h, 2 * h, h) if self._toeplitz else (2 * h, h, h)
        for k in range(self._count):
            places = (Place(i, k * stride) for i, stride in enumerate(strides))
            products.multiply(f, 0, *places)
        return [f, *products.functions.values()]

    def _functions(self) -> list[Function]:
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
        """Against the strategy's maps, with each point's unit moved to the vector.

        A matrix or a plain product has an odd length, and is stored with one entry more.
        """
        (pad, top, *inner), ring = self._steps, self.strategy.ring
        count, h, m = self._count, _size(top), top.modulus
        below = self.strategy.tree.children[0].children[0]
        late, wide = sum(step.shift for step in inner), below.widest_modulus()
        units = np.array(self._points.units)[:, None]
        inverses = np.array([pow(unit, -1, m) for unit in self._points.units])[:, None]

        def odd(x: Ints, rows: int = count) -> Ints:
            return x.reshape(rows, -1)[:, :-1].ravel()

        def stage(
            name: str, buffers: Sequence[str], modulus: int, does: Callable[..., Ints]
        ) -> Stage:
            def expected(held: Mapping[str, list[Ints]]) -> list[Ints]:
                return [does(*(held[buffer][0] for buffer in buffers[1:])).ravel()]

            worst = ring.q - 1 if buffers[0] == "c" else None
            return Stage(f"polymul_{name}", tuple(buffers), [modulus], [worst], expected)

        def even(x: Ints, rows: int = count) -> Ints:
            return np.pad(x.reshape(rows, -1), [(0, 0), (0, 1)])

        def split_matrix(t: Ints) -> Ints:
            # The entry that pads a block is the next diagonal: the map, one step further on.
            here, on = (maps.apply(top.a, x, m).reshape(count, -1) for x in (t[:-1], t[1:]))
            return np.asarray(np.hstack([here, on[:, -1:]]) * inverses)

        def vector(b: Ints) -> Ints:
            return np.asarray(maps.apply([*pad.b, *top.b], b, m).reshape(count, h) * units)

        def multiply(a: Ints, b: Ints) -> Ints:
            if self._toeplitz:
                return tree.multiply(below, odd(a), b) << late
            return even(tree.multiply(below, a, b))

        def interpolate(c: Ints) -> Ints:
            return even(maps.apply(top.inverse, odd(c.reshape(count, -1) * inverses), m), 1)

        def back(x: Ints) -> Ints:
            return maps.apply(pad.inverse, x >> top.shift, ring.q)

        shared = [
            stage("forward_b", ["b_hat", "b"], m, vector),
            stage("multiply", ["c_hat", "a_hat", "b_hat"], wide, multiply),
        ]
        if self._toeplitz:
            return [
                stage("lay_out", ["long", "a"], m, lambda a: even(maps.apply(pad.a, a, m), 1)),
                stage("split_matrix", ["a_hat", "long"], m, split_matrix),
                *shared,
                stage(
                    "inverse",
                    ["c", "c_hat"],
                    ring.q,
                    lambda c: back(maps.apply(top.inverse, c >> late, m)),
                ),
            ]
        return [
            stage("forward_a", ["a_hat", "a"], m, lambda a: maps.apply([*pad.a, *top.a], a, m)),
            *shared,
            stage("interpolate", ["long", "c_hat"], m, interpolate),
            stage("fold", ["c", "long"], ring.q, lambda x: back(x[:-1])),
        ]

    def source(self) -> Source:
        size, short = _size(self._steps[0]), self._count * _size(self._steps[1])
        sizes = {"a_hat": short, "b_hat": short, "c_hat": short, "long": 2 * size}
        sizes["a_hat" if self._toeplitz else "c_hat"] *= 2
        layouts = {name: layout([("uint16", length)]) for name, length in sizes.items()}
        tail = size - self.strategy.ring.n
        written = "frames.inc", f"{self._prefix}.c", "accumulate.c"
        files = native("cortex-m4/arithmetic.inc", *(f"cortex-m4/packed/{x}" for x in written))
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
