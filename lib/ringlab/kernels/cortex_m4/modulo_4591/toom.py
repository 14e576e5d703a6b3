"""The baseline of ACC21 (Appendix C): two layers of Toom-4 over snake-like schoolbook products.

A product of 2h − 1 coefficients is kept in 2h, with a zero on top.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from ringlab.arithmetic.modular import Ints, centre
from ringlab.kernels.cortex_m4.common import linear_steps, with_spare_entry, without_spare_entry
from ringlab.kernels.cortex_m4.modulo_4591 import products
from ringlab.kernels.cortex_m4.modulo_4591.body import HALF, Bounded, HalfPair, LoopBody
from ringlab.kernels.cortex_m4.modulo_4591.loops import LoopNest
from ringlab.kernels.cortex_m4.modulo_4591.routines import Multiplier, StageFunction, fold, suits
from ringlab.kernels.source import Source, layout
from ringlab.kernels.tuning import Tuning
from ringlab.operators import maps
from ringlab.strategies import tree
from ringlab.strategies.strategy import Strategy
from ringlab.transforms.step import Step

_WAYS, _POINTS = 4, 7
_PACKED, _ALONE = ((1, 2), (3, 4), (0, 6)), 5
"""The interpolation's columns: ±1, ±2, and 0 with ∞ go in pairs. That of 1/2 is the sparsest."""


def _evaluate(body: LoopBody, points: Ints, h: int, bound: int, limit: int) -> None:
    """Evaluate four blocks of h coefficients, two columns at a time (Algorithms 17 and 18).

    The points p and −p share the sum of the even blocks, and that of the odd ones.
    """
    blocks = [body.load_pair(1, s * h, bound) for s in range(_WAYS)]

    def half(row: Ints, first: int) -> list[HalfPair]:
        terms = [
            body.shift_pair(blocks[s], int(abs(row[s])).bit_length() - 1)
            for s in (first, first + 2)
            if row[s]
        ]
        return [body.add_pairs(terms[0], terms[1])] if len(terms) == 2 else terms

    for r, row in enumerate(points):
        value, *others = half(row, 0) + half(row, 1)
        for odd in others:
            if value.bound + odd.bound > HALF:
                larger = max(value, odd, key=lambda one: one.bound)
                value, odd = (body.reduce_pair(x) if x is larger else x for x in (value, odd))
            value = body.add_pairs(value, odd, int(np.sign(row[1])))
        body.store_pair(r * h, value, limit)


def _interpolate(body: LoopBody, inverse: Ints, h: int, bound: int) -> None:
    """Interpolate coefficients j and h + j of the seven products together.

    Their results overlap in the whole product, so one reduction serves both.
    """
    columns = []
    for at in 0, h:
        x = [body.load(1, 2 * h * r + at, bound) for r in range(_POINTS)]
        columns.append(([body.pack(x[r], x[s]) for r, s in _PACKED], x[_ALONE]))

    def times(row: Ints, pairs: list[HalfPair], alone: Bounded, total: Bounded | None) -> Bounded:
        for pair, at in zip(pairs, _PACKED, strict=True):
            total = body.dot(pair, list(row[list(at)]), total) if row[list(at)].any() else total
        total = body.times(alone, row[_ALONE], total) if row[_ALONE] else total
        assert total is not None
        return total

    carry = None
    for s, row in enumerate(inverse):
        total = times(row, *columns[0], carry)
        carry = times(row, *columns[1], None)
        body.store(s * h, total)
    assert carry is not None
    body.store(_POINTS * h, carry)


@dataclass(frozen=True)
class Toom:
    """Takes the strategy of the kernel `toom` for sntrup761. `multiplier()` gives its stages."""

    strategy: Strategy

    def _corner(self, operators: maps.Map, rows: int, columns: int, stride: int) -> Ints:
        """The small matrix that a pass applies to blocks."""
        q = self.strategy.ring.q
        corner = operators[0].matrix(q)[: rows * stride : stride, : columns * stride : stride]
        return np.asarray(centre(corner.toarray(), q))

    def _evaluation(
        self, step: Step, buffers: tuple[str, str], bound: int, limit: int
    ) -> StageFunction:
        q, count = self.strategy.ring.q, step.parent.count
        body, h = LoopBody(q, 2), step.parent.variables[0].length // _WAYS
        _evaluate(body, self._corner(step.a, _POINTS, _WAYS, h), h, bound, limit)
        loops = [LoopNest(body, [(count, [_POINTS * h, _WAYS * h]), (h // 2, [2, 2])])]
        operators = [*linear_steps(self.strategy)[0].a, *step.a] if count == 1 else step.a
        does = partial(maps.apply, operators, modulus=q)
        return StageFunction(
            f"evaluate_{_WAYS * h}_{buffers[0][0]}", buffers, (bound,), loops, does
        )

    def _interpolation(self, step: Step, buffers: tuple[str, str], bound: int) -> StageFunction:
        q, count = self.strategy.ring.q, step.parent.count
        body, h = LoopBody(q, 2), step.parent.variables[0].length // _WAYS
        _interpolate(body, self._corner(step.inverse, _POINTS, _POINTS, 2 * h - 1), h, bound)

        def does(x: Ints) -> Ints:
            x = without_spare_entry(x[: 2 * h * _POINTS * count], _POINTS * count)
            return with_spare_entry(maps.apply(step.inverse, x, q), count)

        loops = [LoopNest(body, [(count, [2 * _WAYS * h, 2 * _POINTS * h]), (h, [1, 1])])]
        return StageFunction(f"interpolate_{_WAYS * h}", buffers, (bound,), loops, does)

    def _multiply(self, bounds: tuple[int, int]) -> StageFunction:
        [leaf] = self.strategy.leaves
        body, n = LoopBody(leaf.modulus, 3), leaf.variables[0].length
        products.snake(body, n, bounds)

        def does(a: Ints, b: Ints) -> Ints:
            return with_spare_entry(tree.base_products(self.strategy.tree, [a], [b])[0], leaf.count)

        loops = [LoopNest(body, [(leaf.count, [2 * n, n, n])])]
        return StageFunction("polymul_multiply", ("c_hat", "a_hat", "b_hat"), bounds, loops, does)

    def multiplier(self) -> Multiplier:
        ring = self.strategy.ring
        embed, outer, inner = linear_steps(self.strategy)
        forward = []
        for x, bound in ("a", ring.q // 2), ("b", 1):
            # The second layer forms 2B + 8D before it reduces.
            first = self._evaluation(outer, (f"{x}_points", x), bound, HALF // 10)
            second = self._evaluation(inner, (f"{x}_hat", f"{x}_points"), first.gives, HALF)
            forward.append([first, second])
        a, b = forward
        multiply = self._multiply((a[-1].gives, b[-1].gives))
        halfway = self._interpolation(inner, ("c_points", "c_hat"), multiply.gives)
        whole = self._interpolation(outer, ("product", "c_points"), halfway.gives)

        def folded(x: Ints) -> Ints:
            return maps.apply(embed.inverse, x[:-1], ring.q)

        inverse = [halfway, whole, fold(ring, "product", whole.gives, folded)]
        n, points, leaves = (one.b_size for one in (outer.parent, inner.parent, *inner.children))
        sizes = {"product": 2 * n, "c_points": 2 * points, "c_hat": 2 * leaves}
        sizes |= {"a_points": points, "b_points": points, "a_hat": leaves, "b_hat": leaves}
        layouts = {name: layout([("int16", size)]) for name, size in sizes.items()}
        inside = {"product": "c_hat"}
        return Multiplier(self.strategy, layouts, a, b, multiply, inverse, n - ring.n, inside)


def _tuned(strategy: Strategy) -> Source:
    return Toom(strategy).multiplier().source()


TUNINGS = [Tuning("toom", suits, True, _tuned)]
