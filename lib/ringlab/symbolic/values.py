"""Sums and products of values. A value is a known `int`, or a `Form` that depends on the inputs."""

from math import gcd

from ringlab.symbolic.circuit import Circuit, Kind, Node, Span, Terms, add_term, span_of, twos
from ringlab.symbolic.ranges import tightest

type Value = int | Form

_SHORTEST_WORD, _MOST_CARRIES, _CANCELLING_STEPS = 2**8, 6, 6


class Form:
    """factor·node + constant. It adds, subtracts and multiplies as the integer that it stands for.

    Forms have no order and no truth value, so that no code can branch on one by mistake.
    """

    __slots__ = "constant", "factor", "node"

    def __init__(self, node: Node, factor: int = 1, constant: int = 0) -> None:
        self.node, self.factor, self.constant = node, factor, constant

    @property
    def key(self) -> tuple[Node, int, int]:
        """Forms with the same key are equal."""
        return self.node, self.factor, self.constant

    def __add__(self, other: Value) -> Value:
        if isinstance(other, int):
            return Form(self.node, self.factor, self.constant + other) if other else self
        return _sum(self.node, self.factor, other.node, other.factor) + (
            self.constant + other.constant
        )

    def __sub__(self, other: Value) -> Value:
        return self + -other

    def __rsub__(self, other: int) -> Value:
        return -self + other

    def __neg__(self) -> "Form":
        return Form(self.node, -self.factor, -self.constant)

    def __mul__(self, other: Value) -> Value:
        if isinstance(other, int):
            return Form(self.node, self.factor * other, self.constant * other) if other else 0
        return _product(self, other)

    def __bool__(self) -> bool:
        raise TypeError("a value that depends on the inputs is neither true nor false")

    __radd__, __rmul__ = __add__, __mul__


def unknown(circuit: Circuit, low: int, high: int) -> Value:
    """A new input that may be any integer in low..high."""
    return low if low == high else Form(Node(circuit, Kind.UNKNOWN, low, high))


def span(x: Value) -> Span:
    """The least and the greatest value that are proved for x so far."""
    if isinstance(x, int):
        return x, x
    low, high = x.factor * x.node.low + x.constant, x.factor * x.node.high + x.constant
    return (low, high) if x.factor > 0 else (high, low)


def same(x: Value, y: Value) -> bool:
    """Whether x and y are written alike. Values that are written differently may still be equal."""
    return x.key == y.key if isinstance(x, Form) and isinstance(y, Form) else x == y


def within(x: Value, low: int, high: int) -> Value:
    """Record that x lies in low..high, and return x, or an `int` if only one value is left.

    The caller must have proved this range for all inputs.
    """
    if isinstance(x, int):
        return x
    node, (first, last) = x.node, (low, high) if x.factor > 0 else (high, low)
    node.low = max(node.low, -((x.constant - first) // x.factor))
    node.high = min(node.high, (last - x.constant) // x.factor)
    return x if node.low < node.high else x.factor * node.low + x.constant


def total(terms: Terms, search: bool = True) -> Value:
    """The sum as a value. With `search`, its range allows for terms that cancel.

    The node leaves out the common factor and the sign, so that all multiples of a sum share it.
    """
    if len(terms) < 2:
        return Form(*next(iter(terms.items()))) if terms else 0
    ordered = sorted(terms.items(), key=lambda term: -term[0].index)
    factor = gcd(*terms.values())
    if factor > 1 and any(is_unsigned_modulus(*term) for term in ordered):
        factor = 1
    if ordered[0][1] <= 0:
        factor = -factor
    key = tuple(ordered if factor == 1 else [(node, c // factor) for node, c in ordered])
    circuit = ordered[0][0].circuit
    if (node := circuit.known.get(key)) is None:
        own = dict(key)
        node = circuit.known[key] = Node(circuit, Kind.SUM, *span_of(own))
        node.terms = key
        loose = node.high - node.low
        # A product that is added to an older sum, as most are, has nothing to cancel.
        if search and (len(key) > 2 or key[0][0].kind is not Kind.PRODUCT or key[1][0].ratio):
            (node.low, node.high), support = tightest(own)
            if 2 * (node.high - node.low) < loose:
                node.support = support
        node.multiples = _multiples(node, corrected=4 * (node.high - node.low) < 3 * loose)
    return Form(node, factor) if node.low < node.high else factor * node.low


def _multiples(node: Node, corrected: bool) -> int:
    """The hint `Node.multiples` for a new sum.

    A constant that a comparison selects counts too, unless it has `corrected` the sum, which means
    that it has narrowed the range as a conditional subtraction does.
    """
    bits = 0
    for inner, c in node.terms:
        if inner.multiples > bits:
            bits = inner.multiples
        if inner.wrapped or not c % _SHORTEST_WORD:
            bits = max(bits, twos(c * inner.terms[0][1] if inner.wrapped else c))
        if inner.high - inner.low == 1 and not corrected:
            bits = max(bits, (abs(c) - 1).bit_length() // 8 * 8)
        elif not corrected and is_unsigned_modulus(inner, c):
            bits = max(bits, abs(c).bit_length())
    return bits


def is_unsigned_modulus(node: Node, c: int) -> bool:
    """Whether c·node may be −q·h with −q written as 2^16 − q or 2^32 − q, as Clang writes it."""
    if node.ratio is None or node.support is not None:
        return False
    return 3 << 14 < abs(c) < 1 << 16 or 3 << 30 < abs(c) < 1 << 32


def reduced(x: Value) -> Value:
    """Return x, marked as a sum that is far smaller than its terms, as after a reduction."""
    if isinstance(x, Form) and x.node.terms and x.node.support is None:
        x.node.support = ()
    return x


def difference(x: Value, y: Value) -> Value:
    """x − y, as one term if a few definitions show that all the others cancel."""
    if isinstance(x, Form) and isinstance(y, Form):
        terms = {x.node: x.factor}
        add_term(terms, y.node, -y.factor)
        for _ in range(_CANCELLING_STEPS):
            if len(terms) < 2:
                return total(terms) + (x.constant - y.constant)
            sums = [node for node in terms if node.terms]
            if not sums:
                break
            newest = max(sums, key=lambda node: node.index)
            c = terms.pop(newest)
            for inner, d in newest.terms:
                add_term(terms, inner, c * d)
    return x - y


def _sum(x: Node, c: int, y: Node, d: int) -> Value:
    """c·x + d·y. Where one node subtracts what the other has added, both terms are left out."""
    if x is y:
        return Form(x, c + d) if c + d else 0
    if x.index < y.index:
        x, c, y, d = y, d, x, c
    terms, carries = {x: c, y: d}, dict[Node, int]()
    # The high word of a long sum is made of carries and signs, most of which cancel.
    only_carries = _add_quotients(carries, y, d) and _add_quotients(carries, x, c)
    if only_carries and all(abs(e) in (abs(c), abs(d)) for e in carries.values()):
        return within(total(carries), *span_of(terms))
    for inner, e in x.terms:
        if inner is y and (c * e == -d or y.high - y.low == 1):
            rest = {node: c * f for node, f in x.terms}
            add_term(rest, y, d)
            return within(total(rest), *span_of(terms))
    if x.terms and y.terms and (x.ratio or x.wrapped or y.ratio or y.wrapped):
        both = {node: c * e for node, e in x.terms}
        for node, e in y.terms:
            add_term(both, node, d * e)
        if len(both) < 2:
            return within(total(both), *span_of(terms))
    return total(terms)


def _add_quotients(terms: Terms, node: Node, c: int, depth: int = 3) -> bool:
    """Add c·node to the terms if it is a short sum of quotients alone, and tell whether it is."""
    if node.kind is Kind.QUOTIENT:
        add_term(terms, node, c)
        return True
    if not (depth and 0 < len(node.terms) <= _MOST_CARRIES) or node.wrapped:
        return False
    return all(_add_quotients(terms, inner, c * d, depth - 1) for inner, d in node.terms)


def _product(x: Form, y: Form) -> Value:
    """x·y, multiplied out so that only the product of the two nodes is new."""
    ends = [u * v for u in span(x) for v in span(y)]
    whole = _product_of_nodes(x.node, y.node) * (x.factor * y.factor)
    if x.constant or y.constant:
        whole += Form(x.node, x.factor) * y.constant + y * x.constant
    return within(whole, min(ends), max(ends))


def _product_of_nodes(x: Node, y: Node) -> Value:
    if x is y and x.high - x.low == 1:
        # A node with two values satisfies (x − low)·(x − high) = 0.
        return Form(x) * (x.low + x.high) - x.low * x.high
    key = (Kind.PRODUCT, x, y) if x.index > y.index else (Kind.PRODUCT, y, x)
    if (node := x.circuit.known.get(key)) is None:
        ends = x.low * y.low, x.low * y.high, x.high * y.low, x.high * y.high
        node = x.circuit.known[key] = Node(x.circuit, Kind.PRODUCT, min(ends), max(ends))
        node.operands = x, y
    return Form(node)
