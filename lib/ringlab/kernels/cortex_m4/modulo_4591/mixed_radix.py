"""The incomplete transforms of lengths 1530 and 1620 (ACC21 §4.2 and Appendix B)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial, reduce
from math import gcd, prod

import numpy as np

from ringlab.arithmetic.modular import Ints, centre
from ringlab.kernels.cortex_m4.common import linear_steps
from ringlab.kernels.cortex_m4.modulo_4591 import butterflies, products
from ringlab.kernels.cortex_m4.modulo_4591.body import HALF, Bounded, LoopBody
from ringlab.kernels.cortex_m4.modulo_4591.loops import LoopNest
from ringlab.kernels.cortex_m4.modulo_4591.routines import Multiplier, StageFunction, fold, suits
from ringlab.kernels.source import Source, layout
from ringlab.kernels.tuning import Tuning
from ringlab.operators import maps
from ringlab.strategies import tree
from ringlab.strategies.strategy import Strategy
from ringlab.transforms.step import Step

_LIMIT = HALF // 4
"""What a stage may leave unreduced: Rader's butterfly adds four inputs in 16 bits."""
_SPARSE = 9
"""How many of the 17 inputs of a first butterfly an operand may fill. The others are zero."""
_LANES = 2
"""Butterflies in one iteration of a loop."""


@dataclass(frozen=True)
class MixedRadix:
    """Takes a strategy that embeds the ring, and then has layers of radix 2, 3, 5 or 17.

    `multiplier()` gives its stages. For example, this is `mixed-radix-1620` with no merged layers:

        strategy = Kernel.named("sntrup761", "mixed-radix-1620", small=True).strategy
        source = MixedRadix(strategy, (1, 1, 1, 1, 1), montgomery=False).multiplier().source()
    """

    strategy: Strategy
    merges: tuple[int, ...]
    """How many layers each pass over the array takes."""
    montgomery: bool
    """Whether the base products reduce by Montgomery's method, or by Barrett's."""
    defer: bool = False
    """Whether a layer leaves its twiddle factors to the next one of its pass. ACC21 does not."""

    @cached_property
    def _passes(self) -> list[list[Step]]:
        layers = iter(step for step in linear_steps(self.strategy) if step.scale > 1)
        return [[next(layers) for _ in range(count)] for count in self.merges]

    @cached_property
    def _size(self) -> int:
        return self.strategy.leaves[0].b_size

    @cached_property
    def _leaf(self) -> int:
        return self._size // self.strategy.leaves[0].count

    @cached_property
    def _scale(self) -> int:
        """What the last layer multiplies by, to undo the radices and Montgomery's 2⁻¹⁶."""
        count, q = self.strategy.leaves[0].count, self.strategy.ring.q
        return pow(count, -1, q) * (2**16 if self.montgomery else 1) % q

    def _matrices(self, operators: maps.Map, places: Ints, scale: int) -> list[Ints]:
        """For each layer, its matrix on each row of `places`. The last layer takes the scale."""
        q = self.strategy.ring.q
        wholes = [operator.matrix(q) for operator in operators]
        found = [np.array([whole[at][:, at].toarray() for at in places]) for whole in wholes]
        return [centre(one, q) for one in (*found[:-1], found[-1] * scale)]

    def _rader(self, operators: maps.Map, bound: int, first: bool, scale: int) -> list[LoopNest]:
        """The pass of radix 17."""
        width = self._size // 17
        pointers = 2 if first else 1
        body = LoopBody(self.strategy.ring.q, pointers)
        layers = self._matrices(operators, width * np.arange(17)[None], scale)
        [matrix] = reduce(lambda done, layer: layer @ done, layers)

        def load(s: int) -> Bounded:
            return body.load(pointers - 1, s * width, bound)

        # Rader's butterfly needs a row and a column of equal entries, and a rotation of the ring
        # moves them. The row is found here. If the column has moved, the butterfly is mirrored.
        summed = int(np.ptp(matrix, axis=1).argmin())
        if first and np.ptp(matrix[:, 0]):
            outputs = butterflies.mirrored_17(body, matrix, load)
        else:
            matrix = np.roll(matrix, -summed, axis=0)
            outputs = butterflies.rader_17(body, matrix, load, _SPARSE if first else 17)
        for t, value in outputs:
            body.store((t + summed) % 17 * width, value)
        return [LoopNest(body, [(width, [1] * pointers)])]

    def _small_radices(
        self, steps: Sequence[Step], operators: maps.Map, bound: int, first: bool, scale: int
    ) -> list[LoopNest]:
        """A pass of merged layers of radix 2, 3 or 5."""
        siblings = steps[0].parent.count
        radix = prod(step.scale for step in steps)
        block = self._size // siblings
        part = block // radix
        pointers = 2 if first else 1
        body = LoopBody(self.strategy.ring.q, pointers)
        # The roots change with the outermost loop: by column after a cut, and else by sibling.
        if len(steps[0].parent.variables) > 1:
            columns = part // self._leaf, self._leaf
            levels = [columns, (siblings, block), (self._leaf // _LANES, _LANES)]
        else:
            levels = [(siblings, block), (part // _LANES, _LANES)]
        places = part * np.arange(radix)
        iterations = levels[0][1] * np.arange(levels[0][0])
        layers = self._matrices(operators, iterations[:, None] + places, scale)
        layers = butterflies.deferred(layers, body.q) if self.defer else layers
        for lane in range(_LANES):
            inputs = {
                s: body.load(pointers - 1, int(at) + lane, bound)
                for s, at in enumerate(places)
                if not first or at < self.strategy.ring.n
            }
            for t, value in butterflies.merged(body, layers, inputs):
                body.store(part * t + lane, value, _LIMIT)
        return [LoopNest(body, [(count, [step] * pointers) for count, step in levels])]

    def _pass(self, index: int, buffers: tuple[str, ...], bound: int) -> StageFunction:
        """A first pass reads an operand, whose upper half is zero. The others work in place."""
        steps, q = self._passes[index], self.strategy.ring.q
        first = len(buffers) > 1
        inverse = buffers[0] == "c_hat"
        embed, *others = linear_steps(self.strategy)
        # Steps that only permute or twist go with the first pass.
        moves = [step for step in others if step.scale == 1] if index == 0 else []
        if inverse:
            operators = [one for step in moves + steps for one in step.inverse][::-1]
        else:
            operators = [one for step in moves + steps for one in step.a]
        scale = self._scale if inverse and index == 0 else 1
        if steps[0].scale == 17:
            loops = self._rader(operators, bound, first, scale)
        else:
            loops = self._small_radices(steps, operators, bound, first, scale)
        name = "inverse_radix_" if inverse else "radix_"
        name += "_".join(str(step.scale) for step in steps)
        name += f"_{buffers[1]}" if first else f"_pass_{index + 1}"
        whole = [*embed.a, *operators] if first else operators
        return StageFunction(
            name, buffers, (bound,), loops, lambda x: maps.apply(whole, x, q) * scale
        )

    def _multiply(self, bounds: tuple[int, int]) -> StageFunction:
        [leaf], q = self.strategy.leaves, self.strategy.ring.q
        body, zetas = LoopBody(q, 3), leaf.relations[0].constants()
        assert zetas is not None
        n, lanes = self._leaf, gcd(leaf.count, 3)  # Three share one iteration's overhead.
        for lane in range(lanes):
            products.binomial(body, lane * n, n, zetas[lane::lanes], bounds, self.montgomery)

        def does(a: Ints, b: Ints) -> Ints:
            return tree.base_products(self.strategy.tree, [a], [b])[0] * pow(self._scale, -1, q)

        loops = [LoopNest(body, [(leaf.count // lanes, [lanes * n] * 3)])]
        return StageFunction("polymul_multiply", ("c_hat", "a_hat", "b_hat"), bounds, loops, does)

    def multiplier(self) -> Multiplier:
        ring, passes = self.strategy.ring, range(len(self.merges))
        a = [self._pass(0, ("a_hat", "a"), ring.q // 2)]
        b = [self._pass(0, ("b_hat", "b"), 1)]
        for index in passes[1:]:
            a.append(self._pass(index, ("a_hat",), max(a[-1].gives, b[-1].gives)))
            b.append(replace(a[-1], buffers=("b_hat",)))
        multiply = self._multiply((a[-1].gives, b[-1].gives))
        inverse, bound = [], multiply.gives
        for index in reversed(passes):
            inverse.append(self._pass(index, ("c_hat",), bound))
            bound = inverse[-1].gives
        folded = partial(maps.apply, linear_steps(self.strategy)[0].inverse, modulus=ring.q)
        inverse.append(fold(ring, "c_hat", bound, folded))
        layouts = dict.fromkeys(["a_hat", "b_hat", "c_hat"], layout([("int16", self._size)]))
        radix = prod(step.scale for step in self._passes[0])
        part = self._size // radix
        tail = _SPARSE * part - ring.n if radix == 17 else -ring.n % part
        return Multiplier(self.strategy, layouts, a, b, multiply, inverse, tail)


DESIGNS = {
    "mixed-radix-1530": partial(MixedRadix, merges=(1, 2), montgomery=True),
    "mixed-radix-1620": partial(MixedRadix, merges=(2, 2, 1), montgomery=False),
    "mirrored-1530": partial(MixedRadix, merges=(1, 2), montgomery=True, defer=True),
}
"""The paper's two, and ours."""


def _tuned(name: str, strategy: Strategy) -> Source:
    return DESIGNS[name](strategy).multiplier().source()


TUNINGS = [Tuning(name, suits, True, partial(_tuned, name)) for name in DESIGNS]
