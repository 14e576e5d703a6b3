"""A circuit as polynomials, evaluated at many points at once.

The variables are the unknowns and the quotients. A correct reduction is c·x − q·h, which is
congruent to c·x whatever the quotient h is. An identity that holds for all values of the variables
also holds for the values that they take in any real run.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.prover.core.residues import Array, Residues
from ringlab.symbolic.circuit import Circuit, FloorRatio, Kind, Node
from ringlab.symbolic.values import Form, Value

type Exact = Mapping[int, int]
"""The constant remainder of each exact division, by the index of its quotient.

Such a quotient is a polynomial in older nodes, and so is not a variable.
"""


@dataclass(frozen=True)
class CircuitLevel:
    """Nodes that depend only on those of lower levels, and so can be evaluated together.

    The arrays hold the indices of nodes.
    """

    sums: Ints
    starts: Ints
    """Where each sum's terms begin among `terms` and `coefficients`."""
    terms: Ints
    coefficients: list[int]
    products: Ints
    factors: Ints
    quotients: list[Node]


def _indices(nodes: Sequence[Node]) -> Ints:
    return np.array([node.index for node in nodes], np.int64)


def _level(nodes: list[Node]) -> CircuitLevel:
    sums, products, quotients = (
        [node for node in nodes if node.kind is kind]
        for kind in (Kind.SUM, Kind.PRODUCT, Kind.QUOTIENT)
    )
    terms = [term for node in sums for term in node.terms]
    return CircuitLevel(
        _indices(sums),
        np.cumsum([0, *(len(node.terms) for node in sums)])[:-1],
        _indices([node for node, _ in terms]),
        [c for _, c in terms],
        _indices(products),
        _indices([one for node in products for one in node.operands]).reshape(-1, 2),
        quotients,
    )


def _ratio(node: Node) -> FloorRatio:
    assert node.ratio
    return node.ratio


def levels(circuit: Circuit) -> list[CircuitLevel]:
    """The circuit's nodes, grouped by the length of their longest chain of definitions."""
    heights, rows = list[int](), defaultdict(list)
    for node in circuit.nodes:
        height = 0
        if node.kind is Kind.SUM:
            for inner, _ in node.terms:
                height = max(height, heights[inner.index] + 1)
        elif node.kind is Kind.PRODUCT:
            height = max(heights[node.operands[0].index], heights[node.operands[1].index]) + 1
        elif node.kind is Kind.QUOTIENT:
            height = heights[_ratio(node).node.index] + 1
        heights.append(height)
        rows[height].append(node)
    return [_level(rows[height]) for height in sorted(rows)]


@dataclass(frozen=True)
class _Divisions:
    """The exact quotients of a level: (factors·numerators + constants) / 2^shifts."""

    nodes: Ints
    numerators: Ints
    factors: Array
    constants: Array
    shifts: Ints


class Polynomials:
    """The first `size` nodes of a circuit, as polynomials modulo one modulus.

    `random` draws points, `evaluate` finds every node at them, and `of` reads off the values that
    we want. An array of values has one row for each node, and one column for each point.
    """

    def __init__(
        self, order: list[CircuitLevel], size: int, residues: Residues, exact: Exact
    ) -> None:
        self.levels, self.size, self.residues = order, size, residues
        self._coefficients = [residues.of(level.coefficients)[:, None] for level in order]
        self._divisions = [self._exact(level, exact) for level in order]
        free = np.ones(size, bool)
        for level, divisions in zip(order, self._divisions, strict=True):
            free[level.sums] = free[level.products] = free[divisions.nodes] = False
        self.variables = np.flatnonzero(free)

    def _exact(self, level: CircuitLevel, exact: Exact) -> _Divisions:
        """Prepare a level's exact divisions, as shifts if words wrap and else as products."""
        residues, nodes = self.residues, [one for one in level.quotients if one.index in exact]
        ratios = list(map(_ratio, nodes))
        scales = [1 if residues.wraps else pow(2, -r.shift, residues.modulus) for r in ratios]
        constants = [r.constant - exact[node.index] for r, node in zip(ratios, nodes, strict=True)]
        return _Divisions(
            _indices(nodes),
            _indices([ratio.node for ratio in ratios]),
            residues.of(r.factor * s for r, s in zip(ratios, scales, strict=True))[:, None],
            residues.of(c * s for c, s in zip(constants, scales, strict=True))[:, None],
            np.array([ratio.shift if residues.wraps else 0 for ratio in ratios], np.int64),
        )

    def degrees(self, given: Mapping[int, int]) -> Ints:
        """A bound on each node's degree. `given` fixes the degrees of some nodes, by index."""
        return self._measured(1, lambda x, y: np.minimum(x + y, 2**20), lambda _: 0, given)

    def lost_bits(self, given: Mapping[int, int]) -> Ints:
        """Modulo a power of two, how many of each node's top bits its divisions have spoilt."""
        return self._measured(0, np.maximum, lambda divisions: divisions.shifts, given)

    def _measured(
        self,
        start: int,
        of_product: Callable[[Ints, Ints], Ints],
        of_division: Callable[[_Divisions], Ints | int],
        given: Mapping[int, int],
    ) -> Ints:
        """Carry a number, such as a degree, through the circuit.

        A variable has `start`, a sum has the greatest of its terms' numbers, a product has
        `of_product` of its factors', and an exact division adds `of_division` to its numerator's.
        """
        found = np.full(self.size, start, np.int64)
        at, own = np.array(list(given), np.int64), list(given.values())
        for level, divisions in zip(self.levels, self._divisions, strict=True):
            if len(level.sums):
                found[level.sums] = np.maximum.reduceat(found[level.terms], level.starts)
            found[level.products] = of_product(*found[level.factors.T])
            found[divisions.nodes] = found[divisions.numerators] + of_division(divisions)
            found[at] = own
        return found

    def random(self, points: int) -> Array:
        """One row for each node, with random values for the variables."""
        values = np.zeros((self.size, points), self.residues.dtype)
        values[self.variables] = self.residues.random(len(self.variables), points)
        return values

    def evaluate(self, values: Array, given: Mapping[int, Array] | None = None) -> bool:
        """Fill in the other rows, and tell whether each exact division left no remainder.

        That can be seen only modulo a power of two. A node that is `given` keeps that value.
        """
        residues, exact = self.residues, True
        for _, divisions in self.filling(values, given or {}):
            if len(divisions.nodes):
                scaled = residues.reduced(values[divisions.numerators] * divisions.factors)
                numerators = residues.reduced(scaled + divisions.constants)
                shifts = divisions.shifts.astype(residues.dtype)[:, None]
                values[divisions.nodes] = quotients = numerators >> shifts
                exact &= bool((quotients << shifts == numerators).all())
        return exact

    def filling(
        self, values: Array, given: Mapping[int, Array]
    ) -> Iterator[tuple[CircuitLevel, _Divisions]]:
        """Fill in the sums and products level by level. The caller does each level's quotients."""
        reduced, fixed = self.residues.reduced, np.zeros(self.size, bool)
        fixed[list(given)] = True
        for index, row in given.items():
            values[index] = row
        for level, coefficients, divisions in zip(
            self.levels, self._coefficients, self._divisions, strict=True
        ):
            if len(level.sums):
                terms = reduced(values[level.terms] * coefficients)
                values[level.sums] = reduced(
                    np.add.reduceat(terms, level.starts, dtype=terms.dtype)
                )
            if len(level.products):
                first, second = level.factors.T
                values[level.products] = reduced(values[first] * values[second])
            yield level, divisions
            if given:
                for nodes in level.sums, level.products, divisions.nodes:
                    for index in nodes[fixed[nodes]].tolist():
                        values[index] = given[index]

    def of(self, forms: Sequence[Value], values: Array) -> Array:
        """One row for each of these forms, computed from the rows of their nodes."""
        residues = self.residues
        factors = residues.of(x.factor if isinstance(x, Form) else 0 for x in forms)[:, None]
        constants = residues.of(x.constant if isinstance(x, Form) else x for x in forms)[:, None]
        return residues.reduced(residues.reduced(values[rows_of(forms)] * factors) + constants)


def rows_of(forms: Sequence[Value]) -> list[int]:
    """The index of each value's node. A known value has no node, and gets the index 0."""
    return [x.node.index if isinstance(x, Form) else 0 for x in forms]
