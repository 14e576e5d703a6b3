"""The NTT on packed halves for Kyber, NewHope and NewHope-Compact: ABCG20's design, and ours."""

from collections.abc import Callable

from ringlab.kernels.cortex_m4.rlwe.design import UNROLLED, Design
from ringlab.kernels.cortex_m4.rlwe.plan import Plan
from ringlab.kernels.tuning import Tuning
from ringlab.rings.ring import Ring
from ringlab.strategies.named import abcg20
from ringlab.strategies.strategy import Strategy

__all__ = ["DESIGNS", "TUNINGS", "UNROLLED", "Design", "Plan"]


def _threes(layers: int) -> tuple[int, ...]:
    return (3,) * (layers // 3) + (layers % 3,) * (layers % 3 > 0)


def _merges(strategy: Strategy) -> tuple[int, ...]:
    layers = len(strategy.steps)
    # The last layer of a complete transform lies within a word, so it needs no more registers.
    complete = strategy.ring.n == 1 << layers
    return (*_threes(layers - 4), 4) if complete else _threes(layers)


def _paper(strategy: Strategy) -> Design:
    return Design(_merges(strategy))


def _ours(strategy: Strategy) -> Design:
    return Design(_merges(strategy), "plantard", unroll=2, fpu=True, barrett=False)


DESIGNS: dict[str, Callable[[Strategy], Design]] = {
    "ntt": _paper,
    "ntt-plantard": _ours,
    "ntt-plantard-full": _ours,
}


def _suits(ring: Ring) -> bool:
    return any(named.serves(ring) for named in abcg20.NAMED)


def _tuning(name: str) -> Tuning:
    return Tuning(name, _suits, False, lambda s: Plan(s, DESIGNS[name](s)).source())


TUNINGS = [_tuning(name) for name in DESIGNS]
