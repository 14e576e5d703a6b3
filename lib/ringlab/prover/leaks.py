"""The search for two inputs that show a leak, by differing in a branch, address or division."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from ringlab.instructions.stops import Dependence
from ringlab.prover.core.contract import Contract
from ringlab.prover.core.process import CallStopped
from ringlab.prover.counterexamples import InputSearch
from ringlab.prover.inputs import Inputs, allowed, drawn
from ringlab.prover.summands import summands
from ringlab.symbolic.circuit import FloorRatio
from ringlab.symbolic.values import Form

_COMPARISONS = 4


def leads(stopped: CallStopped, contract: Contract) -> list[Inputs]:
    """Two inputs on which the value that stopped the call differs, or an empty list."""
    assert isinstance(stopped.reason, Dependence)
    value, process = stopped.reason.value, stopped.process
    if not isinstance(value, Form) or not process.operands:
        return []
    search = InputSearch(process.circuit, process.operands, contract)
    terms = summands({value.node: 1})
    ratios = [(node.ratio, node.high) for node in terms if node.ratio][:_COMPARISONS]
    seen: dict[int, Inputs] = {}
    aimed = (_at_thresholds(search, ratio, top) for ratio, top in ratios)
    extremes = (search.extremes(ratio.node) for ratio, _ in ratios)
    for inputs in chain(search.samples(), *aimed, *extremes):
        for column, found in enumerate(search.batch([value], inputs)[0].tolist()):
            seen.setdefault(found, {name: x[:, [column]] for name, x in inputs.items()})
        if len(seen) > 1:
            return list(seen.values())[:2]
    return []


def _at_thresholds(search: InputSearch, ratio: FloorRatio, top: int) -> Iterator[Inputs]:
    """If the quotient compares a coefficient with a constant, inputs on each side of that."""
    if ratio.node in search.places:
        name, index = search.places[ratio.node]
        inputs = dict(drawn(search.contract, search.random, 3))
        inputs[name][index] = ratio.preimage(top, top)[0] + np.arange(-1, 2)
        keep = (np.arange(len(inputs[name])) == index).astype(np.int64)
        yield inputs | {name: allowed(search.contract, name, inputs[name], keep)}
