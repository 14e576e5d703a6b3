"""The kernel `good-1536`: Good's trick at length 1536, for xⁿ − x − 1 and a ternary b (ACC21 §4.1).

The assembly is written out in native/cortex-m4/good. `tuned(strategy)` checks that the strategy is
the chain which that assembly computes, and gives a `Source` with its constants, ranges and stages.
The code beats the compiler's because its first layers are written for zeros and signs, and its
inverse has Cooley–Tukey butterflies, which need no reduction between the layers.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from ringlab.arithmetic.modular import Ints, centre
from ringlab.arithmetic.reductions import Barrett, Montgomery
from ringlab.arithmetic.words import largest
from ringlab.errors import NotApplicable
from ringlab.kernels.cortex_m4 import words
from ringlab.kernels.cortex_m4.common import GENERATED, linear_steps
from ringlab.kernels.cortex_m4.words import WordArithmetic, bound_after, short_barrett
from ringlab.kernels.portable import portable
from ringlab.kernels.source import Source, Stage, layout
from ringlab.kernels.tuning import Tuning
from ringlab.operators import maps
from ringlab.operators.passes import Pass
from ringlab.rings.ring import Ring
from ringlab.strategies import tree
from ringlab.strategies.strategy import Strategy
from ringlab.targets.cache import native
from ringlab.transforms.step import Lift, Step

_ROWS, _LANES, _LAYERS = 512, 3, 9
_SOURCES = "first_layers.S", "layers.S", "base.S", "fold.S", "parts.c"


def suits(ring: Ring) -> bool:
    """Whether the assembly's first layers and fold are written for this ring."""
    trinomial = ring.modulus == (-1, -1, *[0] * (ring.n - 2), 1)
    return trinomial and 576 <= ring.n <= 768 and ring.q % 2 == 1 and 3 <= ring.q < 2**16


def _layers(strategy: Strategy) -> list[Step]:
    return linear_steps(strategy)[-_LAYERS:]


@dataclass(frozen=True)
class Good:
    """The chain that the assembly computes, for one ring, auxiliary prime and root."""

    ring: Ring
    prime: int
    root: int

    @cached_property
    def _permuted(self) -> Strategy:
        lifted = Strategy(self.ring, small=True).lift(self.prime)
        return lifted.embed(f"x^{_ROWS * _LANES}-1").good_thomas(_LANES, _ROWS)

    @cached_property
    def strategy(self) -> Strategy:
        return self._permuted.cooley_tukey(2, _LAYERS, self.root)

    @cached_property
    def twisted(self) -> Strategy:
        """The same transform, factored so that its inverse has Cooley–Tukey butterflies."""
        return self._permuted.gentleman_sande(2, _LAYERS, self.root)

    @cached_property
    def scale(self) -> int:
        """What the fold multiplies by, to undo the inverse's 512 and the base products' 2⁻³²."""
        return int(centre(pow(_ROWS, -1, self.prime) << 32, self.prime))

    @property
    def _words(self) -> WordArithmetic:
        return WordArithmetic(self.prime)

    @cached_property
    def bounds(self) -> dict[str, int]:
        """The worst case after each stage, by the rules stated in arithmetic.inc."""
        found = {
            "FIRST_A": self._words.layers(self.ring.q // 2, 2, True),
            "FIRST_B": 1 + 3 * (self.prime // 2),
        }
        for side in "AB":
            found[f"MIDDLE_{side}"] = self._words.layers(found[f"FIRST_{side}"], 3, True)
            found[side] = self._words.layers(found[f"MIDDLE_{side}"], 3, False)
        product = self._words.montgomery(_LANES * found["A"] * found["B"])
        sums = min(2 * product, largest(32))
        found["PRODUCT"] = max(product, bound_after(short_barrett(self.prime), sums))
        found["FIRST_INVERSE"] = self._words.layers(found["PRODUCT"], 3, True)
        found["MIDDLE_INVERSE"] = self._words.layers(found["FIRST_INVERSE"], 3, True)
        found["INVERSE"] = self._words.layers(found["MIDDLE_INVERSE"], 3, False)
        return found

    @cached_property
    def _largest_integer(self) -> int:
        return words.largest_integer(self.strategy, self.prime)

    @cached_property
    def _last_barrett(self) -> Barrett | None:
        """The cheaper of two reductions modulo q that centres every integer of a product."""
        q, top = self.ring.q, self._largest_integer
        choices = short_barrett(q), Barrett(q, 32)
        return next((one for one in choices if bound_after(one, top) <= q // 2), None)

    def obstacle(self) -> str | None:
        """Why the assembly, which skips every reduction it can, would go wrong; None if not."""
        if max(3 * self.bounds["INVERSE"], *self.bounds.values()) > largest(32):
            return f"modulo {self.prime}, a word could overflow"
        scaled = self._words.product(3 * self.bounds["INVERSE"])
        if bound_after(short_barrett(self.prime), scaled) >= self.prime - self._largest_integer:
            return f"one Barrett reduction modulo {self.prime} may miss the integer"
        if self._last_barrett is None:
            return f"one Barrett reduction modulo {self.ring.q} may leave a result uncentred"
        return None

    def _roots(self) -> dict[str, list[int]]:
        """Seven roots for each block of three layers, in the order that layers.S uses them."""
        forward = [step.a for step in _layers(self.strategy)]
        inverse = [step.inverse for step in reversed(_layers(self.twisted))]

        return {
            "first": words.first_roots(forward),
            "layers_3_to_5": words.forward_roots(forward, 3, 3),
            "layers_6_to_8": words.forward_roots(forward, 6, 3),
            "inverse_layers_8_to_6": words.inverse_roots(inverse, 0, 3),
            "inverse_layers_5_to_3": words.inverse_roots(inverse, 3, 3),
            "inverse_layers_2_to_0": words.inverse_roots(inverse, 6, 3),
        }

    def _generated(self) -> dict[str, str]:
        assert self._last_barrett is not None
        constants = {
            "N": self.ring.n,
            "SMALL_Q": self.ring.q,
            "SMALL_BARRETT": self._last_barrett.multiplier,
            "SMALL_SHIFT": self._last_barrett.shift,
            "Q": self.prime,
            "BARRETT": short_barrett(self.prime).multiplier,
            "MONTGOMERY": Montgomery(self.prime, 32, add=True).inverse,
            "SCALE": self.scale,
            "SCALE_BARRETT": self._words.pair(self.scale)[1],
        } | {f"BOUND_{name}": bound for name, bound in self.bounds.items()}
        tables = [self._words.table(f"good_{name}_roots", w) for name, w in self._roots().items()]
        return {
            "good.h": GENERATED
            + "".join(f"#define GOOD_{name} {value}\n" for name, value in constants.items()),
            "roots.c": "/* Generated: each root z as w = -z and v = round(2^32 w / Q). */\n"
            + "\n\n".join(["#include <stdint.h>", *tables])
            + "\n",
        }

    def _stages(self) -> list[Stage]:
        p, ring, top = self.prime, self.ring, self._permuted.tree
        forward = [one for step in _layers(self.strategy) for one in step.a]
        inverse = [one for step in reversed(_layers(self.twisted)) for one in step.inverse]

        def stage(symbol: str, buffers: list[str], bound: str, operators: maps.Map) -> Stage:
            start = top if buffers[1:] else None
            return words.stage(f"good_{symbol}", buffers, p, self.bounds[bound], operators, start)

        def fold(held: Mapping[str, list[Ints]]) -> list[Ints]:
            return [tree.inverse(top, [held["c_hat"][0] * self.scale])]

        return [
            stage("layers_0_to_2_big", ["a_hat", "a"], "FIRST_A", forward[:3]),
            stage("layers_3_to_5", ["a_hat"], "MIDDLE_A", forward[3:6]),
            stage("layers_6_to_8", ["a_hat"], "A", forward[6:]),
            stage("layers_0_to_2_small", ["b_hat", "b"], "FIRST_B", forward[:3]),
            stage("layers_3_to_5", ["b_hat"], "MIDDLE_B", forward[3:6]),
            stage("layers_6_to_8", ["b_hat"], "B", forward[6:]),
            words.base_stage(self.strategy, p, self.bounds["PRODUCT"], self.scale),
            stage("inverse_layers_8_to_6", ["c_hat"], "FIRST_INVERSE", inverse[:3]),
            stage("inverse_layers_5_to_3", ["c_hat"], "MIDDLE_INVERSE", inverse[3:6]),
            stage("inverse_layers_2_to_0", ["c_hat"], "INVERSE", inverse[6:]),
            Stage("good_fold", ("c", "c_hat"), [ring.q], [ring.q // 2], fold),
        ]

    def source(self) -> Source:
        layouts = dict.fromkeys(["a_hat", "b_hat", "c_hat"], layout([("int32", _ROWS * _LANES)]))
        written = [f"cortex-m4/good/{name}" for name in _SOURCES]
        files = native("portable/polymul.c", *words.INCLUDES, *written)
        files |= self._generated()
        source = Source(files, layouts, self._stages(), 2 * layouts["a_hat"].itemsize, tuned=True)
        return source.declared(self.strategy)


def tuned(strategy: Strategy) -> Source | None:
    """The assembly, if the strategy is this very chain and its ranges allow it."""
    steps = strategy.steps
    if not (strategy.small and suits(strategy.ring) and len(steps) == 3 + _LAYERS):
        return None
    lift, last = steps[0], steps[-1]
    if not (isinstance(lift, Lift) and isinstance(last, Step) and last.parent.count == _ROWS // 2):
        return None
    if not (last.a and isinstance(last.a[0], Pass)):
        return None
    try:
        # In bit-reversed order, the root itself comes halfway through the last layer.
        good = Good(strategy.ring, lift.children[0].modulus, words.twiddle(last.a[:1], _ROWS // 4))
        same = portable(good.strategy).files == portable(strategy).files
    except (NotApplicable, IndexError):
        return None
    return good.source() if same and not good.obstacle() else None


TUNINGS = [Tuning("good-1536", suits, True, tuned)]
