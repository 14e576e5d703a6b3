"""Which bilinear algorithms share a pass, and which are done in registers with the leaves."""

from collections.abc import Callable, Mapping

from ringlab.kernels.vector.wrapping.chain import BilinearChain

type Stops = Mapping[str, list[int]]
"""For each side, the depths from 1 on at which it lies in memory."""
type Rule = Callable[[BilinearChain], Stops]

_MERGED = 18
"""The most vectors that a pass of several algorithms may have on its uncut side."""
_HELD = 48
"""The largest product whose matrix, vector and result fit Neon's registers."""
_WRITTEN_OUT = 96
"""The largest product whose leaves are worth writing out one by one."""


def _stops(chain: BilinearChain, side: str, end: int) -> list[int]:
    """The depths from 1 to `end` that bound the passes. The deepest algorithms merge first."""
    stops = [end]
    for depth in reversed(range(1, end - 1)):
        if chain.width(side, depth) > _MERGED * chain.size(stops[0]):
            stops.insert(0, depth + 1)
    return [1, *stops] if end > 1 else stops


def _above_leaves(chain: BilinearChain) -> int:
    """The depth before the last algorithm, if that algorithm can go with its leaves."""
    if chain.depth > 1 and chain.size(chain.depth - 1) <= _WRITTEN_OUT:
        return chain.depth - 1
    return chain.depth


def cchly23(chain: BilinearChain) -> Stops:
    """The stages of CCHLY23's Table 15: the last algorithm apart, and those above it merged."""
    merged = {side: _stops(chain, side, _above_leaves(chain)) for side in "abc"}
    if chain.toeplitz:
        return merged | {"a": _stops(chain, "a", chain.depth)}
    return {side: sorted({*stops, chain.depth}) for side, stops in merged.items()}


def fused(chain: BilinearChain) -> Stops:
    """For Neon: the deepest algorithms never reach memory, and their sums run beside products."""
    if not chain.toeplitz or chain.leaf % 8:
        return cchly23(chain)
    end = next((d for d in range(1, chain.depth) if chain.size(d) <= _HELD), chain.depth)
    return {side: _stops(chain, side, end) for side in "abc"}


def streamed(chain: BilinearChain) -> Stops:
    """For AVX2, whose leaves take both operands from memory."""
    merged = {side: _stops(chain, side, chain.depth) for side in "abc"}
    return merged | {"c": _stops(chain, "c", _above_leaves(chain))} if chain.toeplitz else merged
