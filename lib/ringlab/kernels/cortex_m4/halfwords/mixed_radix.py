"""The incomplete transforms of lengths 1530 and 1620 (ACC21 §4.2 and Appendix B)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial, reduce
from math import gcd, prod

import numpy as np

from ringlab.arithmetic.modular import Ints, centre
from ringlab.kernels.cortex_m4.halfwords import butterflies, products
from ringlab.kernels.cortex_m4.halfwords.body import HALF, Body, Value
from ringlab.kernels.cortex_m4.halfwords.loops import Loop
from ringlab.kernels.cortex_m4.halfwords.routines import Multiplier, Routine, fold, steps_of, suits
from ringlab.kernels.source import Source, layout
from ringlab.kernels.tuning import Tuning
from ringlab.operators import maps
from ringlab.strategies import tree
from ringlab.strategies.strategy import Strategy
from ringlab.transforms.step import Step

_LIMIT = HALF // 4
"""What a stage may leave unreduced: Rader's butterfly adds four inputs in 16 bits."""
_SPARSE = 9
"""The rows of 17 that an operand may fill."""
_LANES = 2
"""Butterflies in one iteration of a loop."""


@dataclass(frozen=True)
class MixedRadix:
    """Code for a strategy that embeds the ring, and then has layers of radix 2, 3, 5 or 17."""

    strategy: Strategy
    merges: tuple[int, ...]
    """How many layers each pass over the array takes."""
    montgomery: bool
    """Whether the base products reduce by Montgomery's method, or by Barrett's."""
    defer: bool = False
    """Whether a layer leaves its twiddle factors to the next one of its pass. ACC21 does not."""

    @cached_property
    def _passes(self) -> list[list[Step]]:
        layers = iter(step for step in steps_of(self.strategy) if step.scale > 1)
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
        return (pow(count, -1, q) << 16 * self.montgomery) % q

    def _matrices(self, operators: maps.Map, places: Ints, scale: int) -> list[Ints]:
        """Each layer on each row of places."""
        q = self.strategy.ring.q
        wholes = [operator.matrix(q) for operator in operators]
        found = [np.array([whole[at][:, at].toarray() for at in places]) for whole in wholes]
        return [centre(one, q) for one in (*found[:-1], found[-1] * scale)]

    def _rader(self, operators: maps.Map, bound: int, first: bool, scale: int) -> list[Loop]:
        width, body = self._size // 17, Body(self.strategy.ring.q, 1 + first)
        layers = self._matrices(operators, width * np.arange(17)[None], scale)
        [matrix] = reduce(lambda done, layer: layer @ done, layers)

        def load(s: int) -> Value:
            return body.load(first, s * width, bound)

        # A rotation moves the input that every output has once, and the output that sums them all.
        summed = int(np.ptp(matrix, axis=1).argmin())
        if first and np.ptp(matrix[:, 0]):
            outputs = butterflies.mirrored_17(body, matrix, load)
        else:
            matrix = np.roll(matrix, -summed, axis=0)
            outputs = butterflies.rader_17(body, matrix, load, _SPARSE if first else 17)
        for t, value in outputs:
            body.store((t + summed) % 17 * width, value)
        return [Loop(body, [(width, [1] * (1 + first))])]

    def _small_radices(
        self, steps: Sequence[Step], operators: maps.Map, bound: int, first: bool, scale: int
    ) -> list[Loop]:
        siblings, radix = steps[0].parent.count, prod(step.scale for step in steps)
        block = self._size // siblings
        part, body = block // radix, Body(self.strategy.ring.q, 1 + first)
        # The roots change with the outermost loop: by column after a cut, and else by sibling.
        columns = [(part // self._leaf, self._leaf)] * (len(steps[0].parent.variables) > 1)
        levels = [*columns, (siblings, block)]
        levels.append(((self._leaf if columns else part) // _LANES, _LANES))
        places = part * np.arange(radix)
        iterations = levels[0][1] * np.arange(levels[0][0])
        layers = self._matrices(operators, iterations[:, None] + places, scale)
        layers = butterflies.deferred(layers, body.q) if self.defer else layers
        for lane in range(_LANES):
            inputs = {
                s: body.load(first, int(at) + lane, bound)
                for s, at in enumerate(places)
                if not first or at < self.strategy.ring.n
            }
            for t, value in butterflies.merged(body, layers, inputs):
                body.store(part * t + lane, value, _LIMIT)
        return [Loop(body, [(count, [step] * (1 + first)) for count, step in levels])]

    def _pass(self, index: int, buffers: tuple[str, ...], bound: int) -> Routine:
        """A first pass reads an operand, whose upper half is zero. The others work in place."""
        steps, q = self._passes[index], self.strategy.ring.q
        first, back = len(buffers) > 1, buffers[0] == "c_hat"
        embed, *others = steps_of(self.strategy)
        moves = [step for step in others if step.scale == 1 and not index]
        operators = [one for step in moves + steps for one in (step.inverse if back else step.a)]
        operators = operators[:: -1 if back else 1]
        scale = self._scale if back and not index else 1
        build: Callable[..., list[Loop]] = partial(self._small_radices, steps)
        loops = (self._rader if steps[0].scale == 17 else build)(operators, bound, first, scale)
        name = f"{'inverse_' * back}radix_{'_'.join(str(step.scale) for step in steps)}"
        name += f"_{buffers[1]}" if first else f"_pass_{index + 1}"
        whole = [*embed.a, *operators] if first else operators
        return Routine(name, buffers, (bound,), loops, lambda x: maps.apply(whole, x, q) * scale)

    def _multiply(self, bounds: tuple[int, int]) -> Routine:
        [leaf], q = self.strategy.leaves, self.strategy.ring.q
        body, zetas = Body(q, 3), leaf.relations[0].constants()
        assert zetas is not None
        n, lanes = self._leaf, gcd(leaf.count, 3)  # Three share one iteration's overhead.
        for lane in range(lanes):
            products.binomial(body, lane * n, n, zetas[lane::lanes], bounds, self.montgomery)

        def does(a: Ints, b: Ints) -> Ints:
            return tree.base_products(self.strategy.tree, [a], [b])[0] * pow(self._scale, -1, q)

        loops = [Loop(body, [(leaf.count // lanes, [lanes * n] * 3)])]
        return Routine("polymul_multiply", ("c_hat", "a_hat", "b_hat"), bounds, loops, does)

    def multiplier(self) -> Multiplier:
        ring, passes = self.strategy.ring, range(len(self.merges))
        a = [self._pass(0, ("a_hat", "a"), ring.q // 2)]
        b = [self._pass(0, ("b_hat", "b"), 1)]
        for index in passes[1:]:
            a.append(self._pass(index, ("a_hat",), max(a[-1].gives, b[-1].gives)))
            b.append(replace(a[-1], buffers=("b_hat",)))
        back = [self._multiply((a[-1].gives, b[-1].gives))]
        for index in reversed(passes):
            back.append(self._pass(index, ("c_hat",), back[-1].gives))
        folded = partial(maps.apply, steps_of(self.strategy)[0].inverse, modulus=ring.q)
        back.append(fold(ring, "c_hat", back[-1].gives, folded))
        layouts = dict.fromkeys(["a_hat", "b_hat", "c_hat"], layout([("int16", self._size)]))
        radix = prod(step.scale for step in self._passes[0])
        part = self._size // radix
        tail = _SPARSE * part - ring.n if radix == 17 else -ring.n % part
        return Multiplier(self.strategy, layouts, a, b, back[0], back[1:], tail)


DESIGNS = {
    "mixed-radix-1530": partial(MixedRadix, merges=(1, 2), montgomery=True),
    "mixed-radix-1620": partial(MixedRadix, merges=(2, 2, 1), montgomery=False),
    "mirrored-1530": partial(MixedRadix, merges=(1, 2), montgomery=True, defer=True),
}
"""The paper's two, and ours."""


def _tuned(name: str, strategy: Strategy) -> Source:
    return DESIGNS[name](strategy).multiplier().source()


TUNINGS = [Tuning(name, suits, True, partial(_tuned, name)) for name in DESIGNS]
