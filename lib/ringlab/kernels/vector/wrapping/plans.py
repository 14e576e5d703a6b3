"""Which schemes share a pass over memory, and which are done in registers with the leaves."""

from collections.abc import Callable, Mapping

from ringlab.kernels.vector.wrapping.chain import Chain

type Plan = Mapping[str, list[int]]
"""For each side, the depths from 1 on at which it lies in memory."""
type Planner = Callable[[Chain], Plan]


def _stops(chain: Chain, side: str, end: int, most: int) -> list[int]:
    """Merge schemes, the deepest first, while their uncut side has at most `most` vectors."""
    stops = [end]
    for depth in reversed(range(1, end - 1)):
        if chain.width(side, depth) > most * chain.size(stops[0]):
            stops.insert(0, depth + 1)
    return [1, *stops] if end > 1 else stops


def cchly23(chain: Chain) -> Plan:
    """The stages of its Table 15: the last scheme apart, and those above it merged."""
    last = max(1, chain.depth - 1)
    plan = {side: _stops(chain, side, last, 18) for side in "abc"}
    if chain.toeplitz:
        return plan | {"a": _stops(chain, "a", chain.depth, 18)}
    return {side: sorted({*stops, chain.depth}) for side, stops in plan.items()}


def fused(chain: Chain) -> Plan:
    """For Neon: the deepest schemes never reach memory, and run in the multiplier's shadow."""
    if not chain.toeplitz or chain.leaf % 8:
        return cchly23(chain)
    depths = range(1, chain.depth + 1)
    end = next(depth for depth in depths if chain.size(depth) <= 48)
    return {side: _stops(chain, side, end, 12) for side in "abc"}


def streamed(chain: Chain) -> Plan:
    """For AVX2, which has 16 registers, and takes its windows and broadcasts from memory."""
    ends = dict.fromkeys("abc", chain.depth) | {"c": max(1, chain.depth - chain.toeplitz)}
    return {side: _stops(chain, side, end, 9) for side, end in ends.items()}
