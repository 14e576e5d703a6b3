"""Selections that an input with three values decides, written as a polynomial in that input.

Masks can multiply by −1, 0 or 1. The random test would take their quotients as independent, and so
miss that the result is a product.
"""

from ringlab.symbolic.circuit import Kind, Node
from ringlab.symbolic.division import floor
from ringlab.symbolic.values import Form, Value

_DEPTH = 6


def by_cases(condition: Form, x: Value, y: Value) -> Value | None:
    """`select`, as a polynomial in an input with three values, or None if that does not apply.

    It applies if such an input decides the condition, and x or y depends on that input too.
    """
    source = condition.node
    for _ in range(_DEPTH):
        if source.terms:
            source = source.terms[-1][0]
        elif source.ratio:
            source = source.ratio.node
    if source.kind is not Kind.UNKNOWN or source.high - source.low != 2:
        return None
    if _given(x, source, source.low) is x and _given(y, source, source.low) is y:
        return None
    cases = []
    for value in range(source.low, source.high + 1):
        holds = _given(condition, source, value)
        if not isinstance(holds, int):
            return None
        cases.append(_given(x if holds else y, source, value))
    first, middle, last = cases
    # `sign` is −1, 0 or 1 in the three cases, and its half, rounded down, is −1, 0 or 0.
    sign = Form(source, 1, -source.low - 1)
    return middle + sign * (last - middle) - floor(sign, 1) * (first + last - middle * 2)


def _given(x: Value, source: Node, value: int, depth: int = _DEPTH) -> Value:
    """A value that equals x where the source has this value: x itself if that changes nothing."""
    if isinstance(x, int) or x.node.index < source.index or not depth:
        return x
    node = x.node
    if node is source:
        return x.factor * value + x.constant
    if node.terms:
        before = [Form(inner, c) for inner, c in node.terms]
    elif node.kind is Kind.PRODUCT:
        before = [Form(inner) for inner in node.operands]
    else:
        before = [Form(*node.ratio[:3])] if node.ratio else []
    after = [_given(one, source, value, depth - 1) for one in before]
    if all(new is old for new, old in zip(after, before, strict=True)):
        return x
    if node.terms:
        found = sum(after)
    elif node.ratio:
        found = floor(after[0], node.ratio.shift)
    else:
        found = after[0] * after[1]
    return found * x.factor + x.constant
