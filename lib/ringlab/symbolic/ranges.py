"""The range of a sum whose terms partly cancel, such as Barrett's a − q·h.

The search puts in definitions, and keeps the tightest range that it sees on the way. Each of them
is a true range, so the order of the search and its limits cost only tightness. A quotient with two
values, as a comparison has, is followed case by case if what it compares is in the sum.
"""

from collections.abc import Iterator, Sequence

from ringlab.symbolic.circuit import Node, Ratio, Span, Terms
from ringlab.symbolic.expansion import Expansion

_STEPS, _PATIENCE, _SPLITS = 48, 3, 3
"""A search ends after so many definitions in all, or so many in a row that show no promise."""
_MOST_CASES = 64

type _Limits = dict[Node, Span]
"""Narrower ranges, which hold in the case that is being followed."""


def tightest(terms: Terms) -> tuple[Span, tuple[Node, ...]]:
    """A range of the sum, and the nodes that were left when it was found."""
    return _search(Expansion(terms), {}, _SPLITS)


def sharpen(node: Node) -> None:
    """Narrow a sum's range by taking each value of a quotient apart, which is slow but exact."""
    for inner, _ in node.terms:
        if inner.ratio and inner.high - inner.low < _MOST_CASES:
            low, high = _by_cases(Expansion(dict(node.terms)), inner, {}, _SPLITS)
            node.low, node.high = max(node.low, low), min(node.high, high)


def _search(form: Expansion, limits: _Limits, splits: int) -> tuple[Span, tuple[Node, ...]]:
    (low, high), node = _look(form, limits)
    support, patience, compared = tuple(form.terms), _PATIENCE, list[Node]()
    if sorted(map(abs, form.terms.values())) == [1, 2]:
        # A butterfly may find a − t as 2a − (a + t), where t is a long sum.
        patience = _STEPS
    for _ in range(_STEPS):
        if node is None or not patience:
            break
        patience -= 1
        if not node.ratio:
            met = form.put_in_sum(node)
            if met or _has_quotient(form.terms):
                patience = _PATIENCE if met else max(patience, _PATIENCE)
        elif node.high - node.low > 1:
            if abs(node.ratio.factor) == 1 and node.ratio.node in form.terms:
                # After a mere shift, the quotient's few values say more than its dividend's range.
                (least, most), _ = _look(form.by_quotient(node), limits, compared)
                low, high = max(low, least), min(high, most)
            form.put_in_ratio(node)
            patience = _PATIENCE
        else:
            if splits and any(x in form.terms or _shifts(form, x) for x in _dividends(node)):
                least, most = _by_cases(form, node, limits, splits - 1)
                return (max(low, least), min(high, most)), tuple(form.terms)
            patience = _PATIENCE + 1
            if _compares(node.ratio):
                form.put_in_comparison(node)
                compared.append(node.ratio.node)
            else:
                form.put_in_ratio(node)
        (least, most), node = _look(form, limits, compared)
        if least > low or most < high:
            low, high, support = max(low, least), min(high, most), tuple(form.terms)
    return (low, high), support


def _look(
    form: Expansion, limits: _Limits, compared: Sequence[Node] = ()
) -> tuple[Span, Node | None]:
    """The range as the sum stands, and the newest of its large terms that is worth putting in.

    A compiler may have spread what it compares over several terms, so once a value has been
    `compared`, the terms that have been reduced are put in too, and that value however small.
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
    # The oldest node has nothing left with which to cancel, but for what has been passed over.
    if widths and not (len(widths) > 1 and (compared or widths[-1][2].ratio)):
        widths.pop()
    for _, width, node in widths:
        large = 4 * width >= widest or node in compared
        if large and node not in limits and _may_cancel(node, terms, bool(compared)):
            return span, node
    return span, None


def _may_cancel(node: Node, terms: Terms, thorough: bool) -> bool:
    if node.support is None:
        return bool(node.terms or node.ratio)
    if not terms.keys().isdisjoint(node.support):
        return True
    return not (node.wrapped or node.ratio) and (thorough or _has_quotient(terms))


def _has_quotient(terms: Terms) -> bool:
    """Whether some quotient, other than a comparison, has not yet met what it is to cancel."""
    return any(x.ratio and x.support is None and x.high - x.low > 1 for x in terms)


def _compares(ratio: Ratio) -> bool:
    """Whether a quotient with two values is a comparison, and not Barrett's on a small number."""
    node, factor, _, shift = ratio
    return abs(factor) == 1 or 4 * abs(factor) * (node.high - node.low) < 1 << shift


def _dividends(node: Node) -> Iterator[Node]:
    while node.ratio:
        yield (node := node.ratio.node)


def _shifts(form: Expansion, dividend: Node) -> list[Node]:
    """The terms that are exact quotients of a node, which Clang compares in place of them."""
    return [
        x
        for x in form.terms
        if x.terms and x.ratio and x.ratio.node is dividend
        if x.support or abs(x.ratio.factor) == 1
    ]


def _by_cases(form: Expansion, node: Node, limits: _Limits, splits: int) -> Span:
    """The hull of the ranges for each value of a quotient. An impossible case adds nothing."""
    spans = []
    for value in range(node.low, node.high + 1):
        if case := _narrowed(limits, node, value, value):
            for dividend in _dividends(node):
                for x in _shifts(form, dividend):
                    assert x.ratio
                    (a, b), (c, d) = x.ratio.image(*case[dividend]), case.get(x, (x.low, x.high))
                    case[x] = max(a, c), min(b, d)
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
    if not node.ratio:
        return limits
    return _narrowed(limits, node.ratio.node, *node.ratio.preimage(low, high))
