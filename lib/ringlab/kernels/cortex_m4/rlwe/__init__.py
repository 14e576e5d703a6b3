"""The NTT on packed halves for Kyber, NewHope and NewHope-Compact: ABCG20's design, and ours."""

from collections.abc import Callable

from ringlab.errors import InputError
from ringlab.kernels.cortex_m4.rlwe.design import UNROLLED, Design
from ringlab.kernels.cortex_m4.rlwe.plan import Plan
from ringlab.kernels.tuning import Tuning
from ringlab.rings.ring import Ring
from ringlab.strategies.named import abcg20
from ringlab.strategies.strategy import Strategy

__all__ = ["DESIGNS", "TUNINGS", "UNROLLED", "Design", "Plan"]

_REACH = 4095
"""The largest offset of a load. Three merged layers span seven eighths of the polynomial."""


def _threes(layers: int) -> tuple[int, ...]:
    return (3,) * (layers // 3) + (layers % 3,) * (layers % 3 > 0)


def _merges(strategy: Strategy) -> tuple[int, ...]:
    layers, n = len(strategy.steps), strategy.ring.n
    if 2 * n - n // 4 > _REACH:
        if n > _REACH:
            raise InputError(f"a load reaches {_REACH:,} bytes, and the first layer spans {n:,}")
        return 1, *_threes(layers - 1)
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
