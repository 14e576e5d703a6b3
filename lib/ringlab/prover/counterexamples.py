"""The search for inputs that drive a value as far as it will go.

The value is a signed sum of *terms*: coefficients of an operand, and results of earlier reductions.
Random inputs leave those with random absolute values and signs, which is why they miss an overflow.
But each term's residue is linear in one operand, so a linear system can put them all near ±m/2 at
once.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from ringlab.arithmetic.linear import dual_basis, perturbed_goals, times
from ringlab.arithmetic.modular import Ints
from ringlab.prover.batch import Batch
from ringlab.prover.core.contract import Contract
from ringlab.prover.hints import moduli
from ringlab.prover.inputs import Inputs, allowed, drawn, wrong
from ringlab.prover.summands import summands
from ringlab.symbolic.circuit import Circuit, Kind, Node, Terms, add_term
from ringlab.symbolic.values import Form, Value

_MOST_TERMS = 300
_CANDIDATES, _ROUNDS, _KEPT = 24, 12, 4
_DRAWN = 2**17
"""How many coefficients are drawn where nothing can be solved."""
_EVALUATED = 2**24
"""How many values of a circuit are computed for random inputs."""


class InputSearch:
    """Proposes inputs on which a circuit may fail. The caller tries them on the real binary.

    `samples` gives cheap ones, `extremes` solves for those that may make one node overflow, and
    `drawn_wrong` sifts many random ones. The search is seeded, so it finds the same inputs each
    time.
    """

    def __init__(
        self, circuit: Circuit, operands: dict[str, list[Value]], contract: Contract
    ) -> None:
        self.circuit, self.operands, self.contract = circuit, operands, contract
        self.random = np.random.default_rng(0)
        self._batch: Batch | None = None
        self._known_dependencies: list[int] = []
        self.places = {
            x.node: (name, i)
            for name, values in operands.items()
            for i, x in enumerate(values)
            if isinstance(x, Form)
        }
        """For the node of each input, its operand's name and its index in that operand."""

    @property
    def batch(self) -> Batch:
        """The circuit, ready to run. It is prepared again whenever `summands` has added nodes."""
        if self._batch is None or self._batch.size < len(self.circuit.nodes):
            self._batch = Batch(self.circuit, self.operands)
        return self._batch

    @property
    def _dependencies(self) -> list[int]:
        """For each node, a mask with one bit for each operand on which the node depends."""
        bits = {name: 1 << i for i, name in enumerate(self.operands)}
        masks = self._known_dependencies
        for node in self.circuit.nodes[len(masks) :]:
            own = bits[self.places[node][0]] if node in self.places else 0
            if node.terms:
                inner = [x for x, _ in node.terms]
            elif node.ratio:
                inner = [node.ratio.node]
            else:
                inner = list(node.operands)
            for x in inner:
                own |= masks[(x.node if isinstance(x, Form) else x).index]
            masks.append(own)
        return masks

    def samples(self) -> Iterator[Inputs]:
        """Random inputs, extreme ones, and then every combination of a few simple operands.

        A simple operand has one value in all its coefficients, or only in its constant term.
        """
        yield drawn(self.contract, self.random, _CANDIDATES)
        yield drawn(self.contract, self.random, _CANDIDATES, ends=True)
        choices = {}
        for name, operand in self.contract.operands.items():
            first = np.arange(operand.polynomials * self.contract.n) % self.contract.n == 0
            ends = [*operand.values, -1]
            columns = [*(end + 0 * first for end in ends), *(end * first for end in [*ends, 1])]
            choices[name] = allowed(self.contract, name, np.array(columns).T)
        picks = np.indices([x.shape[1] for x in choices.values()]).reshape(len(choices), -1)
        yield {name: x[:, own] for (name, x), own in zip(choices.items(), picks, strict=True)}

    def drawn_wrong(self, outputs: list[Value]) -> Iterator[Inputs]:
        """Those of many random inputs on which the circuit is wrong.

        A small kernel can be tried on so many that an overflow shows, whatever the form of its sum.
        """
        inputs = drawn(self.contract, self.random, 1 + _EVALUATED // len(self.circuit.nodes))
        failing = wrong(self.contract, inputs, self.batch(outputs, inputs)).any(axis=0)
        if failing.any():
            yield {name: x[:, failing][:, :_KEPT] for name, x in inputs.items()}

    def extremes(self, node: Node) -> Iterator[Inputs]:
        """Inputs that make the node large, and then inputs that make it small."""
        # The widest operand goes last, as it has the most say in what follows a product.
        names = sorted(self.operands, key=lambda name: np.ptp(self.contract.operands[name].values))
        for sign in 1, -1:
            inputs = drawn(self.contract, self.random, 1)
            for name in names:
                first = {other: x[:, :1] for other, x in inputs.items()}
                if terms := self._linear(summands({node: sign}), first, name):
                    inputs = self._raised(terms, first, name)
                    yield inputs

    def _linear(self, terms: Terms, inputs: Inputs, name: str) -> Terms:
        """The terms that depend on this operand. `inputs` fixes each product's other factor."""
        mask, masks = 1 << list(self.operands).index(name), self._dependencies
        found, factors = dict[Node, int](), []
        for node, c in terms.items():
            if node.kind is Kind.PRODUCT and masks[node.index] & mask:
                x, y = sorted(node.operands, key=lambda one: not masks[one.index] & mask)
                factors.append((x, y, c))
            elif masks[node.index] & mask:
                add_term(found, node, c)
        if factors:
            values = self.batch([Form(y) for _, y, _ in factors], inputs)[:, 0].tolist()
            for (x, _, c), value in zip(factors, values, strict=True):
                add_term(found, x, c * (value or 1))
        found, masks = summands(found), self._dependencies
        return {node: c for node, c in found.items() if masks[node.index] & mask}

    def _raised(self, terms: Terms, inputs: Inputs, name: str) -> Inputs:
        """Change one operand so that the sum grows, and return the best few inputs, best first.

        A term that is a coefficient of the operand goes to an end of its range. If the operand can
        take every residue modulo the terms' modulus m, we solve for inputs that put the other terms
        near ±m/2, and improve the best of them over several rounds. Otherwise we draw inputs at
        random.
        """
        contract, operand = self.contract, self.contract.operands[name]
        nodes = sorted(terms, key=lambda node: node not in self.places)
        weights = np.array([float(terms[node]) for node in nodes])[:, None]
        fixed = [self.places[node][1] for node in nodes if node in self.places]
        ends = np.where(weights[: len(fixed)] > 0, operand.values[1], operand.values[0])
        keep = np.zeros(len(inputs[name]), np.int64)
        keep[fixed] = 1

        def tried(x: Ints, pinned: bool = True) -> tuple[Inputs, Ints]:
            if pinned:
                x = x.copy()
                x[fixed] = ends
            others = {other: y.repeat(x.shape[1], axis=1) for other, y in inputs.items()}
            given = others | {name: allowed(contract, name, x, keep)}
            return given, self.batch([Form(node) for node in nodes], given)

        m = next(iter(odd_moduli(nodes)), contract.q)
        low, high = operand.values
        if (
            operand.weight is None
            and high - low + 1 >= m
            and len(fixed) < len(nodes) <= _MOST_TERMS
        ):
            base = max(low, min(-(m // 2), high - m + 1))
            probes = self.random.integers(m, size=(len(keep), len(nodes) + _CANDIDATES))
            values = tried((probes - base) % m + base, pinned=False)[1]
            moves = times(probes, dual_basis(values, m), m)
            x, values = probes[:, :_CANDIDATES], values[:, :_CANDIDATES]
            middles = np.array([(node.low + node.high) // 2 for node in nodes])[:, None]
            signs = np.sign(weights).astype(np.int64)
            goals = middles + signs * (np.linspace(0.3, 0.52, _CANDIDATES) * m).astype(np.int64)
            for _ in range(_ROUNDS):
                goals[: len(fixed)] = ends
                candidates, values = tried((x + times(moves, goals - values, m) - base) % m + base)
                best = np.repeat((weights * values).sum(axis=0).argmax(), _CANDIDATES)
                x, values = candidates[name][:, best], values[:, best]
                goals = middles + perturbed_goals(values - middles, signs, m, self.random)
            candidates, values = tried(np.hstack([x[:, :1], candidates[name]]))
        else:
            count = max(_CANDIDATES, _DRAWN // len(keep)) if len(fixed) < len(nodes) else _KEPT
            candidates, values = tried(drawn(contract, self.random, count)[name])
        best = np.argsort(-(weights * values).sum(axis=0))[:_KEPT]
        return {other: y[:, best] for other, y in candidates.items()}


def odd_moduli(nodes: Sequence[Node]) -> list[int]:
    """The moduli by which these nodes have been reduced, the commonest first."""
    return [m for m in moduli(nodes, 1) if m % 2]
