"""The range of a sum whose terms partly cancel, such as Barrett's a − q·h.

The search puts in definitions, and keeps the tightest range that it sees on the way. Each of them
is a true range, so the order of the search and its limits cost only tightness. A quotient with two
values, which is what a comparison gives, is followed case by case.
"""

from ringlab.symbolic.circuit import Node, Span, Terms
from ringlab.symbolic.expansion import Expansion

_STEPS, _PATIENCE, _SPLITS = 16, 3, 3
"""A search ends after so many definitions in all, or so many in a row that meet no other term."""

type _Limits = dict[Node, Span]
"""Narrower ranges, which hold in the case that is being followed."""


def tightest(terms: Terms) -> tuple[Span, tuple[Node, ...]]:
    """A range of the sum, and the nodes that were left when it was found."""
    return _search(Expansion(terms), {}, _SPLITS)


def _search(form: Expansion, limits: _Limits, splits: int) -> tuple[Span, tuple[Node, ...]]:
    (low, high), node = _look(form, limits)
    support, patience = tuple(form.terms), _PATIENCE
    for _ in range(_STEPS):
        if node is None or not patience:
            break
        if splits and node.ratio and node.high - node.low == 1:
            (least, most), node = _by_cases(form, node, limits, splits - 1), None
        else:
            if node.ratio and abs(node.ratio.factor) == 1 and node.ratio.node in form.terms:
                # After a mere shift, the quotient's few values say more than its dividend's range.
                (least, most), _ = _look(form.by_quotient(node), limits)
                low, high = max(low, least), min(high, most)
            met = form.put_in_ratio(node) if node.ratio else form.put_in_sum(node)
            patience = _PATIENCE if met else patience - 1
            (least, most), node = _look(form, limits)
        if least > low or most < high:
            low, high, support = max(low, least), min(high, most), tuple(form.terms)
    return (low, high), support


def _look(form: Expansion, limits: _Limits) -> tuple[Span, Node | None]:
    """The range as the sum stands, and the newest of its large terms that has a definition."""
    terms, low, high = form.terms, form.low, form.high
    widest, widths = high - low, []
    for node, c in terms.items():
        least, most = limits.get(node) or (node.low, node.high)
        least, most = (c * least, c * most) if c > 0 else (c * most, c * least)
        low, high, width = low + least, high + most, most - least
        if width > widest:
            widest = width
        widths.append((node.index, width, node))
    span = -(-low >> form.shift), high >> form.shift
    widths.sort(reverse=True)
    # The oldest node has nothing left with which to cancel.
    for _, width, node in widths[:-1]:
        if 4 * width >= widest and (node.ratio or _may_cancel(node, terms)):
            return span, node
    return span, None


def _may_cancel(node: Node, terms: Terms) -> bool:
    if node.support is None:
        return bool(node.terms)
    return not terms.keys().isdisjoint(node.support)


def _by_cases(form: Expansion, node: Node, limits: _Limits, splits: int) -> Span:
    """The hull of the ranges for each value of a quotient. An impossible case adds nothing."""
    spans = []
    for value in node.low, node.high:
        if case := _narrowed(limits, node, value, value):
            spans.append(_search(form.with_value(node, value), case, splits)[0])
    spans = [(least, most) for least, most in spans if least <= most] or [_look(form, limits)[0]]
    return min(least for least, _ in spans), max(most for _, most in spans)


def _narrowed(limits: _Limits, node: Node, low: int, high: int) -> _Limits | None:
    """The limits, on its dividend too, if the node lies in low..high. None if it cannot."""
    least, most = limits.get(node) or (node.low, node.high)
    low, high = max(low, least), min(high, most)
    if low > high:
        return None
    limits = limits | {node: (low, high)}
    return (
        _narrowed(limits, node.ratio.node, *node.ratio.preimage(low, high))
        if node.ratio
        else limits
    )
