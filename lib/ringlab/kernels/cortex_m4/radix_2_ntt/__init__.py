"""The radix-2 NTT of Kyber, NewHope and NewHope-Compact, with two coefficients to a register.

It makes the kernel `ntt`, with the choices of ABCG20, and our `ntt-plantard` and
`ntt-plantard-full`. `NttGenerator` takes a strategy and an `NttDesign`, and gives a `Source`, whose
butterflies are the macros of native/cortex-m4/radix_2_ntt/halves.inc.

The compiler's best code for these rings is slightly faster. This generator stays because chapter 38
varies the paper's choices one by one, and because the KEMs call its base products on a part of a
polynomial at a time. Numbers of algorithms in this package are those of ABCG20.

`design`   holds the choices.
`methods`  has the modular multiplications, and their ranges.
`layers`   writes the merged layers and places their reductions, and `base` the base products.
`kernel`   joins them.
"""

from collections.abc import Callable

from ringlab.kernels.cortex_m4.radix_2_ntt.design import UNROLLED, NttDesign
from ringlab.kernels.cortex_m4.radix_2_ntt.kernel import NttGenerator
from ringlab.kernels.tuning import Tuning
from ringlab.rings.ring import Ring
from ringlab.strategies.named import abcg20
from ringlab.strategies.strategy import Strategy

__all__ = ["DESIGNS", "TUNINGS", "UNROLLED", "NttDesign", "NttGenerator"]


def _threes(layers: int) -> tuple[int, ...]:
    """Passes of three layers each, and then one of those that are left."""
    whole, rest = divmod(layers, 3)
    return (3,) * whole + ((rest,) if rest else ())


def _merges(strategy: Strategy) -> tuple[int, ...]:
    layers = len(strategy.steps)
    # The last layer of a complete transform lies within a word, so it needs no more registers.
    complete = strategy.ring.n == 1 << layers
    return (*_threes(layers - 4), 4) if complete else _threes(layers)


def _paper(strategy: Strategy) -> NttDesign:
    return NttDesign(_merges(strategy))


def _ours(strategy: Strategy) -> NttDesign:
    return NttDesign(_merges(strategy), "plantard", unroll=2, fpu=True, barrett=False)


DESIGNS: dict[str, Callable[[Strategy], NttDesign]] = {
    "ntt": _paper,
    "ntt-plantard": _ours,
    "ntt-plantard-full": _ours,
}


def _suits(ring: Ring) -> bool:
    return any(named.serves(ring) for named in abcg20.NAMED)


def _tuning(name: str) -> Tuning:
    return Tuning(name, _suits, False, lambda s: NttGenerator(s, DESIGNS[name](s)).source())


TUNINGS = [_tuning(name) for name in DESIGNS]
