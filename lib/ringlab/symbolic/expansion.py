"""A sum of nodes, into which their definitions are put one at a time."""

from ringlab.symbolic.circuit import Node, Terms, add_term


class Expansion:
    """The value (Σ terms + e) / 2^shift, for some e in low..high.

    A quotient h = floor(x / 2^k) is put in as (x − ρ) / 2^k. Its remainder ρ is known only to lie
    in 0..2^k − 1, and so becomes a part of e.
    """

    __slots__ = "high", "low", "shift", "terms"

    def __init__(self, terms: Terms, low: int = 0, high: int = 0, shift: int = 0) -> None:
        self.terms, self.low, self.high, self.shift = dict(terms), low, high, shift

    def put_in_sum(self, node: Node) -> bool:
        """Replace a sum by its terms, and tell whether one of them met a term that was there."""
        c, met = self.terms.pop(node), False
        for inner, d in node.terms:
            met |= add_term(self.terms, inner, c * d)
        return met

    def put_in_ratio(self, node: Node) -> bool:
        """The same for a quotient."""
        assert node.ratio
        inner, factor, constant, shift = node.ratio
        c = self.terms.pop(node)
        self.terms = {other: d << shift for other, d in self.terms.items()}
        remainder = c - (c << shift)
        self.low = (self.low << shift) + c * constant + min(0, remainder)
        self.high = (self.high << shift) + c * constant + max(0, remainder)
        self.shift += shift
        return add_term(self.terms, inner, c * factor)

    def put_in_comparison(self, node: Node) -> bool:
        """The same for a quotient h of x with two values, whose term c·h is written as r − d·x.

        The range of r = c·h + d·x is found for each value of h apart. With d = ±1, r is what a
        conditional subtraction leaves.
        """
        assert node.ratio
        inner, c, ends = node.ratio.node, self.terms.pop(node), []
        d = self.terms.get(inner) or (1 if c * node.ratio.factor < 0 else -1) << self.shift
        for value in node.low, node.high:
            low, high = node.ratio.preimage(value, value)
            if (low := max(low, inner.low)) <= (high := min(high, inner.high)):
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
