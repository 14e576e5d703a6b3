"""A value of a circuit as a signed sum of inputs and of results of reductions."""

from fractions import Fraction

from ringlab.symbolic.circuit import Circuit, Kind, Node, Terms, add_term, span_of

_MOST_EXPANDED = 4000


def summands(start: Terms) -> Terms:
    """Expand a sum down to its inputs, products and reduced values, as if no word had wrapped.

    Barrett's k·x − m·h may lie inside a longer sum. It then becomes a node of its own.
    """
    terms = dict(start)
    for _ in range(_MOST_EXPANDED):
        remainders = {node: one for node, c in terms.items() if (one := _remainder(node, c))}
        plain = [node for node in terms if _is_plain(node)]
        if not (plain or remainders):
            break
        for node, remainder in remainders.items():
            (_, minus_m), (inner, k) = remainder.terms
            weight = terms.pop(node) // minus_m
            add_term(terms, remainder, weight)
            add_term(terms, inner, -weight * k)
        for node in plain:
            c = terms.pop(node, 0)
            if not c:
                continue
            # The newer term of a remainder is the quotient that makes it wrap.
            for inner, d in node.terms[1:] if node.wrapped else node.terms:
                add_term(terms, inner, c * d)
    return terms


def _is_plain(node: Node) -> bool:
    """Whether `summands` expands the node, because it is a sum and not a reduction's result."""
    if not node.terms or node.wrapped:
        return node.wrapped
    if node.ratio:
        return False
    if node.support is None:
        return True
    # Its terms nearly cancel. If it is far wider than one remainder, it has other terms too.
    moduli = [abs(c) for inner, c in node.terms if inner.kind is Kind.QUOTIENT]
    return bool(node.support and moduli) and 2 * (node.high - node.low) > 3 * max(moduli)


def _remainder(quotient: Node, c: int) -> Node | None:
    """The node k·x − m·h, if the quotient h estimates k·x/m for m = |c|, and otherwise None."""
    m, slope, x = abs(c), Fraction(1), quotient
    while x.kind is Kind.QUOTIENT and x.ratio and (x is quotient or abs(slope * m) > 2):
        slope, x = slope * Fraction(x.ratio.factor, 1 << x.ratio.shift), x.ratio.node
    k = round(slope * m)
    if x is quotient or m % 2 == 0 or not k or abs(slope * m - k) * (x.high - x.low) > m:
        return None
    return _sum(quotient.circuit, {quotient: -m, x: k})


def _sum(circuit: Circuit, terms: Terms) -> Node:
    """A node that `summands` leaves whole."""
    key = "remainder", *terms.items()
    if key not in circuit.known:
        node = circuit.known[key] = Node(circuit, Kind.SUM, *span_of(terms))
        node.terms, node.support = tuple(terms.items()), ()
    found: Node = circuit.known[key]
    return found
