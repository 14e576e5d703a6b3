"""A circuit run on many inputs at once, in 64-bit words.

This guides a search and proves nothing: a value that needs more bits may come out wrong.
"""

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.prover.core.polynomials import Polynomials, levels
from ringlab.prover.core.residues import Residues
from ringlab.prover.inputs import Inputs
from ringlab.symbolic.circuit import Circuit
from ringlab.symbolic.values import Form, Value

_BYTES_AT_ONCE = 2**27


class Batch:
    """A circuit that is prepared to run on real inputs. Its quotients take their true values."""

    def __init__(self, circuit: Circuit, operands: dict[str, list[Value]]) -> None:
        order, self.size = levels(circuit), len(circuit.nodes)
        self._words = Residues(2**32)
        self._polynomials = Polynomials(order, len(circuit.nodes), self._words, {})
        self._operands = {
            name: [(i, x.node.index) for i, x in enumerate(values) if isinstance(x, Form)]
            for name, values in operands.items()
        }
        self._quotients = []
        for level in order:
            # A level whose dividends may not fit 64 bits is divided in Python's own integers.
            ratios = [node.ratio for node in level.quotients if node.ratio]
            bounds = (abs(c) * max(-x.low, x.high) + abs(d) + (1 << k) for x, c, d, k in ratios)
            dtype = np.int64 if max(bounds, default=0) < 2**63 else object
            numbers = np.array([ratio[1:] for ratio in ratios], dtype).reshape(-1, 3).T[..., None]
            rows = [node.index for node in level.quotients], [one.node.index for one in ratios]
            self._quotients.append((*rows, *numbers))

    def __call__(self, forms: list[Value], inputs: Inputs) -> Ints:
        """One row for each of these values, and one column for each input."""
        count = next(iter(inputs.values())).shape[1]
        at_once = max(1, _BYTES_AT_ONCE // (8 * self._polynomials.size))
        parts = (
            self._some(forms, {name: x[:, start : start + at_once] for name, x in inputs.items()})
            for start in range(0, count, at_once)
        )
        return np.hstack(list(parts))

    def _some(self, forms: list[Value], inputs: Inputs) -> Ints:
        count = next(iter(inputs.values())).shape[1]
        values = np.zeros((self._polynomials.size, count), np.int64)
        for name, places in self._operands.items():
            values[[row for _, row in places]] = inputs[name][[i for i, _ in places]]
        words = values.view(np.uint64)
        steps = zip(self._polynomials.filling(words, {}), self._quotients, strict=True)
        for _, (rows, inner, factors, constants, shifts) in steps:
            if rows:
                quotients = values[inner] * factors + constants >> shifts
                words[rows] = quotients % 2**64 if quotients.dtype == object else quotients
        return self._polynomials.of(forms, words).view(np.int64)
