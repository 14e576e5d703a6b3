"""Comparisons and selections. A truth value is a value that is 0 or 1."""

from ringlab.symbolic.circuit import Kind, Node
from ringlab.symbolic.division import floor
from ringlab.symbolic.progressions import trim
from ringlab.symbolic.ternary import by_cases
from ringlab.symbolic.values import Form, Value, difference, same, span, within

type Choice = tuple[Form, Value, Value]
"""A truth value, and what is chosen if it is 1 and if it is 0."""


def less(x: Value, y: Value) -> Value:
    """The truth value of x < y."""
    gap = x - y
    if isinstance(gap, Form) and (clipped := _clipped(gap)) is not None:
        return clipped
    low, high = span(gap)
    if isinstance(gap, Form) and gap.node.wrapped and (low == -1 or high == 0):
        trim(gap.node)
        low, high = span(gap)
    # With this shift the quotient is −1 or 0, and no coefficient is large enough to be rounded.
    return -floor(gap, max(-low, high).bit_length() + 64)


def _clipped(x: Form) -> Value | None:
    """The truth value of x < 0, if x is ±min(y, c) plus a constant, and otherwise None.

    In that case the answer is a comparison of y itself, which the ranges can follow better.
    """
    if not (found := x.node.circuit.known.get((minimum, x.node))):
        return None
    least, y, c = found
    if x.factor == least.factor:
        limit = least.constant - x.constant
        return 1 if c < limit else less(y, limit)
    if x.factor == -least.factor:
        limit = least.constant + x.constant
        return 0 if c <= limit else less(limit, y)
    return None


def _unclipped(x: Value, y: Value) -> Value | None:
    """The truth value of x = y, if x is min(y, c) or max(y, c), and otherwise None.

    AVX2 has no unsigned comparison, so compilers make one in this way.
    """
    if isinstance(x, Form) and (found := x.node.circuit.known.get((minimum, x.node))):
        least, own, c = found
        if any(same(x, least * sign) and same(y, own * sign) for sign in (1, -1)):
            return 1 - less(c, own)
    return None


def equal(x: Value, y: Value) -> Value:
    """The truth value of x = y."""
    for one, other in (x, y), (y, x):
        if (found := _unclipped(one, other)) is not None:
            return found
    gap = x - y
    return within(less(gap, 1) - less(gap, 0), 0, 1)


def select(condition: Value, x: Value, y: Value) -> Value:
    """x where the truth value is 1, and y where it is 0."""
    low, high = span(condition)
    if not 0 <= low <= high <= 1:
        raise ValueError(f"a condition must be 0 or 1, and this one lies in {low}..{high}")
    if isinstance(condition, int) or low == high:
        return x if low else y
    x, y = branches(x, condition)[0], branches(y, condition)[1]
    ends = *span(x), *span(y)
    chosen = by_cases(condition, x, y)
    if chosen is None:
        chosen = y + condition * difference(x, y)
    chosen = within(chosen, min(ends), max(ends))
    newest = max(one.node.index if isinstance(one, Form) else -1 for one in (x, y))
    masked = isinstance(x, int) or isinstance(y, int)
    if masked and isinstance(chosen, Form) and chosen.node.index > newest:
        chosen.node.circuit.known.setdefault((select, *chosen.key), (condition, x, y))
    return chosen


def minimum(x: Value, y: Value) -> Value:
    """min(x, y). A minimum with a constant is remembered, for `_clipped` and `_unclipped`."""
    (x_low, x_high), (y_low, y_high) = span(x), span(y)
    if x_high <= y_low:
        return x
    if y_high <= x_low:
        return y
    least = within(select(less(x, y), x, y), min(x_low, y_low), min(x_high, y_high))
    new = isinstance(least, Form) and isinstance(x, Form) and least.node.index > x.node.index
    if new and isinstance(least, Form) and isinstance(y, int):
        least.node.circuit.known[minimum, least.node] = least, x, y
    return least


def maximum(x: Value, y: Value) -> Value:
    return -minimum(-x, -y)


def saturated(x: Value, bits: int, signed: bool = True) -> Value:
    """The nearest value that a word of so many bits can hold."""
    low = -(1 << bits - 1) if signed else 0
    high = low + (1 << bits) - 1
    least, most = span(x)
    return x if low <= least and most <= high else minimum(maximum(x, low), high)


def choice_of(*values: Value) -> Choice | None:
    """Write one of these values as a selection, or return None if none of them is one.

    A value whose node has only two values is preferred. Failing that, we take one that `select` has
    made from a constant and another value, as a mask does.
    """
    forms = [x for x in values if isinstance(x, Form)]
    for x in forms:
        if x.node.high - x.node.low == 1:
            first, second = (x.factor * end + x.constant for end in (x.node.low, x.node.high))
            return Form(x.node, 1, -x.node.low), second, first
    for x in forms:
        choice: Choice | None = x.node.circuit.known.get((select, *x.key))
        if choice:
            return choice
    return None


def branches(x: Value, condition: Form) -> tuple[Value, Value]:
    """What x is where the truth value is 1, and where it is 0."""
    if choice := choice_of(x):
        own, first, second = choice
        if same(own, condition):
            return first, second
        if same(own, 1 - condition):
            return second, first
    return x, x


def conjunction(x: Form, y: Form) -> Value:
    """x & y, for values that are not negative. Nothing is known of it but its range."""
    circuit, key = x.node.circuit, (Kind.AND, frozenset([x.key, y.key]))
    if (node := circuit.known.get(key)) is None:
        node = circuit.known[key] = Node(circuit, Kind.AND, 0, min(span(x)[1], span(y)[1]))
        node.operands = x, y
    return Form(node)
