"""A sum of nodes, in which nodes are replaced by their definitions one at a time."""

from ringlab.symbolic.circuit import Node, Terms, add_term


class Expansion:
    """The value (Σ terms + e) / 2^shift, for some e in low..high.

    For a quotient h = floor(x / 2^k) we substitute (x − ρ) / 2^k. The remainder ρ is known only to
    lie in 0..2^k − 1, and so it becomes a part of e. Each substitution returns whether a new term
    met one that was already in the sum, since only then can anything cancel.
    """

    __slots__ = "high", "low", "shift", "terms"

    def __init__(self, terms: Terms, low: int = 0, high: int = 0, shift: int = 0) -> None:
        self.terms, self.low, self.high, self.shift = dict(terms), low, high, shift

    def substitute_sum(self, node: Node) -> bool:
        """Replace a sum by its terms."""
        c, met = self.terms.pop(node), False
        for inner, d in node.terms:
            met |= add_term(self.terms, inner, c * d)
        return met

    def substitute_ratio(self, node: Node) -> bool:
        """Replace a quotient by its dividend and its remainder, and scale the rest to match."""
        assert node.ratio
        inner, factor, constant, shift = node.ratio
        c = self.terms.pop(node)
        self.terms = {other: d << shift for other, d in self.terms.items()}
        remainder = c - (c << shift)
        self.low = (self.low << shift) + c * constant + min(0, remainder)
        self.high = (self.high << shift) + c * constant + max(0, remainder)
        self.shift += shift
        return add_term(self.terms, inner, c * factor)

    def substitute_comparison(self, node: Node) -> bool:
        """Replace the term c·h by r − d·x, where h is a quotient of x with only two values.

        The range of r = c·h + d·x is found separately for each value of h. With d = ±1, r is what a
        conditional subtraction leaves.
        """
        assert node.ratio
        inner = node.ratio.node
        c = self.terms.pop(node)
        d = self.terms.get(inner) or (1 if c * node.ratio.factor < 0 else -1) << self.shift
        ends = []
        for value in node.low, node.high:
            low, high = node.ratio.preimage(value, value)
            low, high = max(low, inner.low), min(high, inner.high)
            if low <= high:
                ends += [c * value + d * low, c * value + d * high]
        self.low, self.high = self.low + min(ends), self.high + max(ends)
        return add_term(self.terms, inner, -d)

    def by_quotient(self, node: Node) -> "Expansion":
        """A copy in which the x of a quotient h = floor(±x / 2^k) is written as ±(2^k·h + ρ)."""
        assert node.ratio
        inner, sign, constant, shift = node.ratio
        assert abs(sign) == 1
        other = Expansion(self.terms, self.low, self.high, self.shift)
        c = other.terms.pop(inner) * sign
        remainder = (c << shift) - c
        other.low += min(0, remainder) - c * constant
        other.high += max(0, remainder) - c * constant
        add_term(other.terms, node, c << shift)
        return other

    def with_value(self, node: Node, value: int) -> "Expansion":
        """A copy for the case in which the node has this value."""
        part = self.terms[node] * value
        case = Expansion(self.terms, self.low + part, self.high + part, self.shift)
        del case.terms[node]
        return case
