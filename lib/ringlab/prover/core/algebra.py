"""The test that a run's outputs are congruent to the specification, for all operands.

The test takes hints, and checks each of them before it uses it. All its points are drawn afresh
after the hints are fixed, so its chance of error is that of the first false identity that it meets.
"""

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import lcm

from ringlab.arithmetic.modular import Ints
from ringlab.prover.core.execution import SymbolicExecution
from ringlab.prover.core.polynomials import Exact, Polynomials, levels, rows_of
from ringlab.prover.core.residues import Array, Residues, coprime_parts
from ringlab.prover.core.specifications import Products
from ringlab.symbolic.circuit import Span
from ringlab.symbolic.values import Form, Value, span

MOST_POINTS = 6000
_BYTES_AT_ONCE = 2**27


class Undecided(Exception):
    """The test cannot be made. The message says why."""


@dataclass(frozen=True)
class DigitRelation:
    """The claim that a coefficient of an integer product is a sum of digits, each times its weight.

    These are the digits of Garner's algorithm, which joins the residues modulo several moduli. The
    first digit has the weight 1, and is its node or the negative of that, plus a constant.
    """

    coefficient: int
    digits: tuple[Form, ...]
    weights: tuple[int, ...]


@dataclass(frozen=True)
class LiftHint:
    """The hint that a kernel finds integer products from their residues modulo other moduli.

    One of its `relations` holds if the two sides are congruent modulo each of the `moduli`, and
    differ by less than their least common multiple.
    """

    products: Products
    operands: Mapping[str, Sequence[Value]]
    moduli: tuple[int, ...]
    relations: Sequence[DigitRelation]


@dataclass(frozen=True)
class Hints:
    """Untrusted guesses at which divisions are exact, and at the kernel's lift."""

    exact: Exact = field(default_factory=dict)
    lift: LiftHint | None = None


class Algebra:
    """The random test for one execution. `deadline` is a value of `time.thread_time()`."""

    def __init__(self, execution: SymbolicExecution, deadline: float) -> None:
        self.execution, self.deadline = execution, deadline
        circuit = execution.process.circuit
        self.levels, self.size = levels(circuit), len(circuit.nodes)

    def polynomials(self, residues: Residues, exact: Exact) -> Polynomials:
        return Polynomials(self.levels, self.size, residues, exact)

    def wrong_output(self, hints: Hints) -> int | None:
        """None if every output is proved congruent, and otherwise the index of one that is not.

        It raises `Undecided` if a hint is false, or if the test cannot be made.
        """
        if hints.exact:
            self._check_exact(hints.exact)
        if hints.lift:
            self._check_lift(hints.lift, hints.exact)
        for residues in coprime_parts(self.execution.contract.q):
            wrong = self._wrong_output(self.polynomials(residues, hints.exact), hints.lift)
            if wrong is not None:
                return wrong
        return None

    def _batches(self, polynomials: Polynomials, degree: int) -> Iterator[Array]:
        """Enough random points for an identity of this degree, a few at a time."""
        points = polynomials.residues.points(degree)
        if points > MOST_POINTS:
            raise Undecided(
                f"its result has a degree of up to {degree:,}, which is too high to test"
            )
        at_once = max(1, _BYTES_AT_ONCE // (self.size * polynomials.residues.dtype.itemsize))
        for start in range(0, points, at_once):
            if time.thread_time() > self.deadline:
                raise Undecided("the proof's time ran out while its algebra was tested")
            yield polynomials.random(min(at_once, points - start))

    def _check_exact(self, exact: Exact) -> None:
        """Check that each of these divisions always leaves the remainder that the hint gives."""
        nodes = self.execution.process.circuit.nodes
        for index, remainder in exact.items():
            ratio = nodes[index].ratio
            if not (ratio and 0 <= remainder < 1 << ratio.shift):
                raise Undecided("a division cannot leave the remainder that it seemed to")
        # These two compute in words of 32 and of 64 bits. Take the narrower one that will do.
        for residues in Residues(2), Residues(2**32):
            polynomials = self.polynomials(residues, exact)
            if polynomials.lost_bits({}).max() <= residues.bits:
                break
        else:
            raise Undecided("its exact divisions take more than 64 bits")
        degree = int(polynomials.degrees({})[list(exact)].max())
        if not all(map(polynomials.evaluate, self._batches(polynomials, degree))):
            raise Undecided("a division that seemed to be exact is not")

    def product_spans(
        self, products: Products, operands: Mapping[str, Sequence[Value]]
    ) -> list[Span]:
        """The range of each coefficient of an integer product, or an empty list if none is known.

        The contract's bound on an operand's weight is used only if the product is of that operand
        itself.
        """
        execution = self.execution
        hulls, weights = [], []
        same_length = products.n == execution.contract.n
        for name in "ab":
            ends = [end for x in operands[name] for end in span(x)]
            hulls.append((min(ends), max(ends)))
            weight = execution.contract.operands[name].weight
            if weight is not None and same_length and operands[name] is execution.operands[name]:
                weights.append(weight)
        return products.spans(hulls[0], hulls[1], min(weights, default=None)) or []

    def _check_lift(self, lift: LiftHint, exact: Exact) -> None:
        """Check that each relation holds over the integers, by its range and by its residues."""
        spans = self.product_spans(lift.products, lift.operands)
        for relation in lift.relations:
            if not (spans and is_close(relation, spans[relation.coefficient], lcm(*lift.moduli))):
                raise Undecided("a lift's auxiliary modulus is too small for its integers")
        digits = [digit for relation in lift.relations for digit in relation.digits]
        for residues in (part for modulus in lift.moduli for part in coprime_parts(modulus)):
            polynomials = self.polynomials(residues, exact)
            degrees = polynomials.degrees({})
            degree = max(_most(degrees, digits), 2 * _most(degrees, *lift.operands.values()))
            _check_bits(polynomials, polynomials.lost_bits({}), digits, *lift.operands.values())
            for values in self._batches(polynomials, degree):
                polynomials.evaluate(values)
                firsts = polynomials.of([one.digits[0] for one in lift.relations], values)
                others = _first_digits(lift, polynomials, values, values)
                if not residues.zero(residues.minus(firsts, others)).all():
                    raise Undecided("a value that seemed to be an integer product is not")

    def _wrong_output(self, polynomials: Polynomials, lift: LiftHint | None) -> int | None:
        """`wrong_output` modulo one part of q, once the hints have been checked."""
        execution, residues = self.execution, polynomials.residues
        specification = execution.contract.specification
        given_degrees, given_losses = {}, {}
        if lift:
            digits = rows_of([digit for relation in lift.relations for digit in relation.digits])
            factors = list(lift.operands.values())
            given_degrees = dict.fromkeys(digits, 2 * _most(polynomials.degrees({}), *factors))
            given_losses = dict.fromkeys(digits, _most(polynomials.lost_bits({}), *factors))
        degree = max(
            _most(polynomials.degrees(given_degrees), execution.outputs), specification.degree
        )
        _check_bits(polynomials, polynomials.lost_bits(given_losses), execution.outputs)
        for values in self._batches(polynomials, degree):
            polynomials.evaluate(values)
            if lift and not polynomials.evaluate(values, _digits(lift, polynomials, values)):
                raise Undecided("a division after its lift is not exact")
            operands = {name: polynomials.of(x, values) for name, x in execution.operands.items()}
            got = polynomials.of(execution.outputs, values)
            right = residues.zero(residues.minus(got, specification.at(operands, residues)))
            if not right.all():
                return int(right.all(axis=1).argmin())
        return None


def is_close(relation: DigitRelation, product: Span, modulus: int) -> bool:
    """Whether the two sides of the relation differ by less than the modulus."""
    low, high = -product[1], -product[0]
    for digit, weight in zip(relation.digits, relation.weights, strict=True):
        least, most = span(digit * weight)
        low, high = low + least, high + most
    return -modulus < low and high < modulus


def _most(measure: Ints, *lists: Sequence[Value]) -> int:
    """The greatest entry of `measure` at the nodes of all these values."""
    return max(int(measure[rows_of(values)].max()) for values in lists)


def _check_bits(polynomials: Polynomials, lost: Ints, *lists: Sequence[Value]) -> None:
    """Check that exact divisions leave enough good bits of these values for a test modulo 2^k."""
    residues = polynomials.residues
    if residues.wraps and residues.modulus << _most(lost, *lists) > 1 << residues.bits:
        raise Undecided("its exact divisions leave too few bits for a test")


def _first_digits(lift: LiftHint, polynomials: Polynomials, values: Array, digits: Array) -> Array:
    """What each relation says that its first digit is, given the rows of the other digits."""
    residues = polynomials.residues
    operands = {name: polynomials.of(x, values) for name, x in lift.operands.items()}
    found = lift.products.at(operands, residues)[[one.coefficient for one in lift.relations]]
    for place in range(1, max(len(one.digits) for one in lift.relations)):
        terms = [
            one.digits[place] * one.weights[place] if place < len(one.digits) else 0
            for one in lift.relations
        ]
        found = residues.minus(found, polynomials.of(terms, digits))
    return found


def _digits(lift: LiftHint, polynomials: Polynomials, values: Array) -> dict[int, Array]:
    """The values that the lift gives to the nodes of its digits, by their indices.

    The later digits become free variables, and each relation then fixes the node of its first
    digit.
    """
    residues, free = polynomials.residues, values.copy()
    later = rows_of([digit for relation in lift.relations for digit in relation.digits[1:]])
    free[later] = residues.random(len(later), values.shape[1])
    firsts = [relation.digits[0] for relation in lift.relations]
    first_weights = {relation.weights[0] for relation in lift.relations}
    if any(abs(first.factor) != 1 for first in firsts) or first_weights != {1}:
        raise ValueError("a first digit must have the factor 1 or −1, and the weight 1")
    constants = residues.of(first.constant for first in firsts)[:, None]
    signs = residues.of(first.factor for first in firsts)[:, None]
    nodes = residues.minus(_first_digits(lift, polynomials, values, free), constants) * signs
    fixed = dict(zip(rows_of(firsts), residues.reduced(nodes), strict=True))
    return {row: free[row] for row in later} | fixed
