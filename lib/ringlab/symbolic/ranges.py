"""The range of a sum whose terms partly cancel, such as Barrett's a − q·h.

The search replaces nodes by their definitions, and keeps the tightest range that it sees on the
way. Each of those is a true range, so the order of the search and its limits cost only tightness. A
quotient with two values, such as a comparison, is followed case by case if the value that it
compares is in the sum.
"""

from collections.abc import Iterator, Sequence

from ringlab.symbolic.circuit import FloorRatio, Node, Span, Terms
from ringlab.symbolic.expansion import Expansion

_STEPS, _PATIENCE = 48, 3
"""A search ends after so many substitutions in all, or so many in a row that show no promise."""
_SPLITS = 3
"""How many comparisons, one within another, a search follows case by case."""
_MOST_CASES = 64
"""`sharpen` tries each value of a quotient that has at most so many."""

type _Limits = dict[Node, Span]
"""Narrower ranges, which hold in the case that is being followed."""


def tightest(terms: Terms) -> tuple[Span, tuple[Node, ...]]:
    """The tightest range that is found for the sum, and the nodes that were left in it then."""
    return _search(Expansion(terms), {}, _SPLITS)


def sharpen(node: Node) -> None:
    """Narrow a sum's range by trying each value of a quotient in it. This is slow."""
    for inner, _ in node.terms:
        if inner.ratio and inner.high - inner.low < _MOST_CASES:
            low, high = _by_cases(Expansion(dict(node.terms)), inner, {}, _SPLITS)
            node.low, node.high = max(node.low, low), min(node.high, high)


def _search(form: Expansion, limits: _Limits, splits: int) -> tuple[Span, tuple[Node, ...]]:
    """`tightest` for the case that `limits` describes, with at most `splits` more splits."""
    (low, high), node = _range_and_next(form, limits)
    support, patience, compared = tuple(form.terms), _PATIENCE, list[Node]()
    if sorted(map(abs, form.terms.values())) == [1, 2]:
        # A butterfly may find a − t as 2a − (a + t), where t is a long sum.
        patience = _STEPS
    for _ in range(_STEPS):
        if node is None or not patience:
            break
        patience -= 1
        if not node.ratio:
            met = form.substitute_sum(node)
            if met:
                patience = _PATIENCE
            elif _has_quotient(form.terms):
                patience = max(patience, _PATIENCE)
        elif node.high - node.low > 1:
            if abs(node.ratio.factor) == 1 and node.ratio.node in form.terms:
                # After a mere shift, the quotient's few values say more than its dividend's range.
                (least, most), _ = _range_and_next(form.by_quotient(node), limits, compared)
                low, high = max(low, least), min(high, most)
            form.substitute_ratio(node)
            patience = _PATIENCE
        else:
            if splits and any(x in form.terms or _shifts(form, x) for x in _dividends(node)):
                least, most = _by_cases(form, node, limits, splits - 1)
                return (max(low, least), min(high, most)), tuple(form.terms)
            patience = _PATIENCE + 1
            if _compares(node.ratio):
                form.substitute_comparison(node)
                compared.append(node.ratio.node)
            else:
                form.substitute_ratio(node)
        (least, most), node = _range_and_next(form, limits, compared)
        if least > low or most < high:
            low, high, support = max(low, least), min(high, most), tuple(form.terms)
    return (low, high), support


def _range_and_next(
    form: Expansion, limits: _Limits, compared: Sequence[Node] = ()
) -> tuple[Span, Node | None]:
    """The range of the sum as it stands, and the newest large term that is worth substituting.

    A compiler may have spread the value that it compares over several terms. So once a value has
    been `compared`, we also substitute terms that have been reduced, and that value itself however
    small it is.
    """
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
    # The oldest node's definition has no older term to cancel against, so it is left alone. That
    # changes if it is a quotient, or after a comparison, as newer terms may have been passed over.
    if widths and not (len(widths) > 1 and (compared or widths[-1][2].ratio)):
        widths.pop()
    for _, width, node in widths:
        large = 4 * width >= widest or node in compared
        if large and node not in limits and _may_cancel(node, terms, bool(compared)):
            return span, node
    return span, None


def _may_cancel(node: Node, terms: Terms, thorough: bool) -> bool:
    """Whether replacing the node by its definition might narrow the range of the sum."""
    if node.support is None:
        return bool(node.terms or node.ratio)
    if not terms.keys().isdisjoint(node.support):
        return True
    return not (node.wrapped or node.ratio) and (thorough or _has_quotient(terms))


def _has_quotient(terms: Terms) -> bool:
    """Whether some quotient, other than a comparison, has not yet met what it is to cancel."""
    return any(x.ratio and x.support is None and x.high - x.low > 1 for x in terms)


def _compares(ratio: FloorRatio) -> bool:
    """Whether a quotient with two values is a comparison, and not Barrett's on a small number."""
    node, factor, _, shift = ratio
    return abs(factor) == 1 or 4 * abs(factor) * (node.high - node.low) < 1 << shift


def _dividends(node: Node) -> Iterator[Node]:
    """The node that a quotient divides, then the node that this one divides, and so on."""
    while node.ratio:
        node = node.ratio.node
        yield node


def _shifts(form: Expansion, dividend: Node) -> list[Node]:
    """The terms that are exact quotients of a node, which Clang compares in place of them."""
    return [
        x
        for x in form.terms
        if x.terms and x.ratio and x.ratio.node is dividend
        if x.support or abs(x.ratio.factor) == 1
    ]


def _by_cases(form: Expansion, node: Node, limits: _Limits, splits: int) -> Span:
    """A range that holds the sum for every value of a quotient. Impossible cases are left out."""
    spans = []
    for value in range(node.low, node.high + 1):
        if case := _narrowed(limits, node, value, value):
            for dividend in _dividends(node):
                for x in _shifts(form, dividend):
                    assert x.ratio
                    low, high = x.ratio.image(*case[dividend])
                    old_low, old_high = case.get(x, (x.low, x.high))
                    case[x] = max(low, old_low), min(high, old_high)
            spans.append(_search(form.with_value(node, value), case, splits)[0])
    spans = [(least, most) for least, most in spans if least <= most] or [
        _range_and_next(form, limits)[0]
    ]
    return min(least for least, _ in spans), max(most for _, most in spans)


def _narrowed(limits: _Limits, node: Node, low: int, high: int) -> _Limits | None:
    """The limits for the case that the node lies in low..high, or None if it cannot.

    If the node is a quotient, its dividend is narrowed too.
    """
    least, most = limits.get(node) or (node.low, node.high)
    low, high = max(low, least), min(high, most)
    if low > high:
        return None
    limits = limits | {node: (low, high)}
    if not node.ratio:
        return limits
    return _narrowed(limits, node.ratio.node, *node.ratio.preimage(low, high))
