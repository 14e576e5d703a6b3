"""Guesses at why a kernel is right: its exact divisions, and its lift to other moduli.

Nothing here is trusted. `core.algebra` checks every guess, with points of its own.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import product
from math import gcd, lcm

import numpy as np

from ringlab.prover.core.algebra import Algebra, DigitRelation, Hints, LiftHint, is_close
from ringlab.prover.core.polynomials import Exact
from ringlab.prover.core.residues import LARGEST_MODULUS, Array, Residues, coprime_parts
from ringlab.prover.core.specifications import Products
from ringlab.symbolic.circuit import Node, Span
from ringlab.symbolic.values import Form, Value, span

_POINTS_FOR_EXACTNESS, _LONGEST_EXACT_SHIFT = 64, 12
_MODULI, _SMALLEST_MODULUS, _FINGERPRINT_BITS = 6, 5, 64
_LARGEST_FOLDED_DEGREE = 2048


def hints(algebra: Algebra) -> Iterator[Hints]:
    """The sets of hints that may lead to a proof, with the most likely first."""
    even = algebra.execution.contract.q % 2 == 0
    exact = exact_divisions(algebra) if even else {}
    yield Hints(exact)
    if lift := _Lifts(algebra, exact).first():
        yield Hints(exact, lift)
    if not even and (exact := exact_divisions(algebra)):
        yield Hints(exact)
        if lift := _Lifts(algebra, exact).first():
            yield Hints(exact, lift)


def exact_divisions(algebra: Algebra) -> Exact:
    """The short shifts that drop the same bits at every random point, as those of Toom–Cook do."""
    shifts = [
        [one for one in level.quotients if one.ratio and one.ratio.shift <= _LONGEST_EXACT_SHIFT]
        for level in algebra.levels
    ]
    exact: dict[int, int] = {}
    if not any(shifts):
        return exact
    residues = Residues(2)
    polynomials = algebra.polynomials(residues, {})
    values = polynomials.random(_POINTS_FOR_EXACTNESS)
    for _, nodes in zip(polynomials.filling(values, {}), shifts, strict=True):
        if ratios := [node.ratio for node in nodes if node.ratio]:
            numerators = polynomials.of([Form(*ratio[:3]) for ratio in ratios], values)
            counts = residues.of(ratio.shift for ratio in ratios)[:, None]
            remainders = numerators - (numerators >> counts << counts)
            for i in np.flatnonzero((remainders == remainders[:, :1]).all(axis=1)):
                exact[nodes[i].index] = int(remainders[i, 0])
                values[nodes[i].index] = numerators[i] >> counts[i]
    return exact


def moduli(nodes: Sequence[Node], least_count: int) -> list[int]:
    """Guess the moduli of the reductions, as the constants that most often multiply a quotient.

    A reduction x − q·h multiplies its quotient h by q. A constant must occur `least_count` times.
    """
    counts: Counter[int] = Counter()
    for node in nodes:
        for inner, c in node.terms:
            parts = [one for one, _ in inner.terms if not inner.ratio] or [inner]
            # An exact quotient is Montgomery's result, by which no modulus is multiplied.
            if inner.support is None and all(one.ratio and one.support is None for one in parts):
                counts[abs(c)] += 1
    usable = [
        m
        for m, count in counts.most_common()
        if count >= least_count and _SMALLEST_MODULUS <= m <= LARGEST_MODULUS
        if m % 2 or m.bit_count() == 1
    ]
    # A power of two most often comes from a word that wraps around, so those go last.
    return sorted(usable[:_MODULI], key=lambda m: m % 2 == 0)


class _Sample:
    """The value of every node at a few random points, modulo one modulus.

    The nodes are indexed by a fingerprint that ignores an added constant, so that we can look up
    which of them are congruent to a wanted value.
    """

    def __init__(self, algebra: Algebra, modulus: int, exact: Exact) -> None:
        self.modulus, self.residues = modulus, Residues(modulus)
        self.polynomials = algebra.polynomials(self.residues, exact)
        least_bits = 1 if self.residues.wraps else modulus.bit_length() - 1
        self.values = self.polynomials.random(2 + _FINGERPRINT_BITS // max(4, least_bits))
        self.polynomials.evaluate(self.values)
        self._nodes = algebra.execution.process.circuit.nodes
        self._mixer = np.random.default_rng(0).integers(
            2**63, size=self.values.shape[1], dtype="u8"
        )
        fingerprints = self._fingerprints(self.values)
        self._order = np.argsort(fingerprints, kind="stable")
        self._sorted = fingerprints[self._order]

    def of(self, forms: Sequence[Value]) -> Array:
        return self.polynomials.of(forms, self.values)

    def _fingerprints(self, rows: Array) -> Array:
        changes = self.residues.minus(rows, rows[:, :1]) % self.residues.dtype.type(self.modulus)
        return np.asarray(changes.astype(np.uint64) @ self._mixer)

    def congruent(self, rows: Array) -> list[list[Form]]:
        """For each row, the forms ±node + constant that have its values, the newest first."""
        found: list[list[Form]] = [[] for _ in rows]
        varies = ~self.residues.zero(self.residues.minus(rows, rows[:, :1])).all(axis=1)
        for sign in 1, -1:
            fingerprints = self._fingerprints(self.residues.times(rows, sign))
            starts = np.searchsorted(self._sorted, fingerprints, "left")
            stops = np.searchsorted(self._sorted, fingerprints, "right")
            for i in np.flatnonzero((starts < stops) & varies):
                for index in self._order[starts[i] : stops[i]].tolist():
                    constant = int(rows[i, 0]) - sign * int(self.values[index, 0])
                    found[i].append(Form(self._nodes[index], sign, constant % self.modulus))
        return [sorted(forms, key=lambda form: -form.node.index) for forms in found]

    def moved(self, forms: Sequence[Form], step: int, goal: Value) -> list[Form]:
        """Add a multiple of `step` to each form to make it congruent to the goal, or drop it."""
        gaps = self.residues.minus(self.of([goal]), self.of(forms)) % self.modulus
        inverse = pow(step, -1, self.modulus)
        return [
            Form(x.node, x.factor, x.constant + step * inverse * int(gap[0]))
            for x, gap in zip(forms, gaps, strict=True)
            if (gap == gap[0]).all()
        ]


class _Lifts:
    """The search for values in a circuit that add up to the coefficients of an integer product."""

    def __init__(self, algebra: Algebra, exact: Exact) -> None:
        self.algebra, self.execution = algebra, algebra.execution
        self.sample = cache(lambda modulus: _Sample(algebra, modulus, exact))

    @cached_property
    def moduli(self) -> list[int]:
        contract = self.execution.contract
        found = moduli(self.execution.process.circuit.nodes, max(1, contract.n // 4))
        return [m for m in found if m != contract.q]

    def first(self) -> LiftHint | None:
        """A lift that accounts for all coefficients of a product, or else for the most."""
        specification = self.execution.contract.specification
        if not isinstance(specification, Products):
            return None
        # The kernel may reduce by the polynomial modulus before it leaves the integers, or after.
        kinds = [specification] if specification.n <= _LARGEST_FOLDED_DEGREE else []
        kinds.append(replace(specification, modulus=None))
        kinds += [replace(one, apart=True) for one in kinds if one.columns > 1]
        best, share = None, 0.0
        for start in self.moduli:
            for operands, products in product(self._operands(), kinds):
                spans = self.algebra.product_spans(products, operands)
                if spans and (lift := self._from(start, products, operands, spans)):
                    covered = len({one.coefficient for one in lift.relations}) / len(spans)
                    if covered == 1:
                        return lift
                    if covered > share:
                        best, share = lift, covered
        return best

    def _operands(self) -> Iterator[dict[str, Sequence[Value]]]:
        """The integers that may stand for the operands: as promised, as stored, or as reduced."""
        choices = []
        for name in "ab":
            own = [self.execution.operands[name], self.execution.stored[name], self._reduced[name]]
            keys = [tuple(x.key if isinstance(x, Form) else x for x in one) for one in own]
            choices.append([one for i, one in enumerate(own) if keys.index(keys[i]) == i])
        return ({"a": a, "b": b} for a, b in product(*choices))

    @cached_property
    def _reduced(self) -> Mapping[str, list[Value]]:
        """For each coefficient, the newest value that is congruent to it and spans at most q."""
        q, found = self.execution.contract.q, {}
        parts = sorted((one.modulus for one in coprime_parts(q)), reverse=True)
        for name, given in self.execution.operands.items():
            found[name] = list(given)
            sample, *others = map(self.sample, parts)
            for i, forms in enumerate(sample.congruent(sample.of(given))):
                narrow = [one for one in forms if one.node.high - one.node.low < q]
                for other in others:
                    narrow = other.moved(narrow, sample.modulus, given[i])
                found[name][i] = _centred(narrow[0], q, 0) if narrow else given[i]
        return found

    def _from(
        self,
        start: int,
        products: Products,
        operands: Mapping[str, Sequence[Value]],
        spans: list[Span],
    ) -> LiftHint | None:
        """Follow Garner's digits from the residues modulo `start`, one more modulus at a time."""

        @cache
        def product_modulo(m: int) -> Array:
            sample = self.sample(m)
            return products.at(
                {name: sample.of(x) for name, x in operands.items()}, sample.residues
            )

        residues = self.sample(start).congruent(product_modulo(start))
        open_ones = [
            DigitRelation(k, (_centred(form, start, sum(spans[k]) // 2),), (1,))
            for k, forms in enumerate(residues)
            for form in forms
        ]
        paths: list[tuple[tuple[int, ...], list[DigitRelation]]] = [((start,), open_ones)]
        for used, relations in paths:
            whole = lcm(*used)
            closed = [one for one in relations if is_close(one, spans[one.coefficient], whole)]
            if 2 * len({one.coefficient for one in closed}) > len(spans):
                # Each first digit is fixed once, by the newest digits that follow it.
                once = {one.digits[0].node: one for one in reversed(closed)}
                return LiftHint(products, operands, used, list(once.values()))
            if not relations:
                continue
            for m in self.moduli:
                if gcd(m, whole) == 1:
                    longer = self._continued(relations, product_modulo(m), m, whole, spans)
                    paths.append(((*used, m), longer))
        return None

    def _continued(
        self, relations: list[DigitRelation], products: Array, m: int, whole: int, spans: list[Span]
    ) -> list[DigitRelation]:
        """Extend the relations, which hold modulo `whole`, so that they hold modulo m too.

        A relation may hold as it is, or with another constant in its first digit, or with one more
        digit.
        """
        sample = self.sample(m)
        residues, rest = sample.residues, products[[one.coefficient for one in relations]]
        by_length = defaultdict(list)
        for i, one in enumerate(relations):
            by_length[len(one.digits)].append(i)
        for length, rows in by_length.items():
            for place in range(length):
                terms = [relations[i].digits[place] * relations[i].weights[place] for i in rows]
                rest[rows] = residues.minus(rest[rows], sample.of(terms))
        digits = residues.times(rest, pow(whole, -1, m))
        constant = residues.zero(residues.minus(digits, digits[:, :1])).all(axis=1)
        longer = []
        for i, (one, forms) in enumerate(zip(relations, sample.congruent(digits), strict=True)):
            middle = sum(spans[one.coefficient]) // 2
            if constant[i]:
                first = one.digits[0]
                moved = Form(first.node, first.factor, first.constant + whole * int(digits[i, 0]))
                longer.append(
                    replace(one, digits=(_centred(moved, whole * m, middle), *one.digits[1:]))
                )
            for form in forms:
                digit = _centred(form, m, middle // whole)
                longer.append(
                    DigitRelation(one.coefficient, (*one.digits, digit), (*one.weights, whole))
                )
        return longer


def _centred(x: Form, modulus: int, middle: int) -> Form:
    """Add to x the multiple of the modulus that centres its range most nearly on `middle`."""
    multiple = (sum(span(x)) - 2 * middle + modulus) // (2 * modulus)
    return Form(x.node, x.factor, x.constant - multiple * modulus)
