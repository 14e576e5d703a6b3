"""The exact range of a value that depends on only one earlier value, found by trying all of those.

A last reduction may be exact only because its input is a small integer, which no interval shows. In
every real run the earlier value lies in its proved range, and each definition after it holds. So
the real value is among those that are tried, and lies between the least and the greatest of them.
"""

from collections.abc import Iterator

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.symbolic.circuit import Kind, Node, Span, Terms

MOST_VALUES = 2**20
_MOST_DEFINITIONS, _LARGEST = 24, 2**62


def enumerated(node: Node) -> Iterator[Span]:
    """A range of the node for each earlier node that decides it, the nearest first."""
    waiting, between = {node}, list[Node]()
    while len(between) < _MOST_DEFINITIONS:
        newest = max(waiting, key=lambda one: one.index)
        if newest.kind not in (Kind.SUM, Kind.QUOTIENT):
            return
        between.append(newest)
        waiting = waiting - {newest} | _definition(newest)[0].keys()
        if len(waiting) == 1 and (found := _tried(next(iter(waiting)), between)):
            yield found


def _definition(node: Node) -> tuple[Terms, int, int]:
    """The terms, constant and shift for which the node is floor((Σ terms + constant) / 2^shift)."""
    if node.kind is Kind.SUM:
        return dict(node.terms), 0, 0
    assert node.ratio
    return {node.ratio.node: node.ratio.factor}, node.ratio.constant, node.ratio.shift


def _tried(start: Node, between: list[Node]) -> Span | None:
    """The range of `between[0]` over all values of `start`, by evaluating the nodes between.

    It is None if there are too many values, or if they might not fit 64 bits.
    """
    if start.high - start.low >= MOST_VALUES or max(-start.low, start.high) >= _LARGEST:
        return None
    values: dict[Node, Ints] = {start: np.arange(start.low, start.high + 1, dtype=np.int64)}
    # The proved ranges hold for real runs only, and so cannot vouch for the values that are tried.
    # We therefore bound their absolute values afresh.
    bounds = {start: max(-start.low, start.high, 1)}
    for node in reversed(between):
        terms, constant, shift = _definition(node)
        bound = abs(constant) + sum(abs(c) * bounds[inner] for inner, c in terms.items())
        if bound >= _LARGEST:
            return None
        total = sum((c * values[inner] for inner, c in terms.items()), np.int64(constant))
        values[node], bounds[node] = np.asarray(total >> min(shift, 63)), (bound >> shift) + 1
    return int(values[between[0]].min()), int(values[between[0]].max())
