"""A word at risk, traced back to its *terms*: an operand's coefficients, and reduced results."""

from collections import defaultdict
from dataclasses import dataclass
from math import prod
from typing import Any, NamedTuple

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.operators.passes import Pass
from ringlab.operators.values import Add, Dot, Negate, Read, Value, factor_on
from ringlab.strategies.audit import Risk
from ringlab.strategies.execution import Interpreter
from ringlab.strategies.program import Action, Array, Copy, Program, Schoolbook

type Operands = dict[str, Ints]
"""The candidates for "a" and "b", as columns."""


class _Terms(NamedTuple):
    """Some results of one value or action, and how often each enters the sum."""

    iterations: Ints
    weights: Ints


@dataclass
class TracedSum:
    """A word, or a column's words, traced back through additions and copies."""

    reduced: dict[tuple[Action, Value | None], _Terms]
    """The terms that are results of products and reductions, by where they are computed."""
    direct: dict[str, Ints]
    """How often each coefficient of "a" and "b" enters."""

    @classmethod
    def behind(
        cls, program: Program, last: Action, values: dict[Value, Ints], words: dict[Array, Ints]
    ) -> "TracedSum":
        """The sum with these weights on values of the pass `last`, or on the words before it."""
        found = cls({}, {})
        actions = program.actions[: program.actions.index(last)]
        if values:
            actions.append(last)
        for action in reversed(actions):
            work, source = action.work, action.sources[0]
            if action is last or action.target in words:
                after = words.pop(action.target, np.zeros(action.target.size, np.int64))
                before = np.zeros(source.size, np.int64)
                if isinstance(work, Pass):
                    found._through(action, work, values if action is last else {}, after, before)
                elif isinstance(work, Copy) and not work.function:
                    span = slice(work.target, work.target + work.size)
                    before[work.source : work.source + work.size] = after[span]
                    after[span] = 0
                    words[action.target] = after
                else:
                    found._note(action, None, after)
                words[source] = words.get(source, 0) + before
        size = program.ring.n
        found.direct = {s: words.get(program.outside[s], np.zeros(size, np.int64)) for s in "ab"}
        return found

    def _note(self, action: Action, value: Value | None, weights: Ints) -> None:
        iterations = np.flatnonzero(weights)
        if len(iterations):
            self.reduced[action, value] = _Terms(iterations, weights[iterations])

    def _through(
        self, action: Action, one: Pass, start: dict[Value, Ints], after: Ints, before: Ints
    ) -> None:
        """Trace weights through a pass, from `after` on its outputs to `before` on its inputs."""
        weights = defaultdict(lambda: np.zeros(prod(one.shape), np.int64), start)
        for at, value in one.writes.items():
            weights[value] = weights[value] + after[one.spread(at.on(one.grid))]
        for value in reversed(one.values):
            match value:
                case Read():
                    places, reads = one.locate(value)
                    np.add.at(before, one.spread(places), weights[value] * one.spread(reads))
                case Add(left, right, sign):
                    weights[left] = weights[left] + weights[value]
                    weights[right] = weights[right] + sign * weights[value]
                case Negate(operand, when):
                    signs = np.where(when.on(one.grid) if when else True, -1, 1)
                    weights[operand] = weights[operand] + one.spread(signs) * weights[value]
                case _ if value.operands():
                    # A product or a reduction is a term, and the trace ends there.
                    self._note(action, value, weights[value])

    def weights(self, side: str) -> Ints:
        """The weights of its terms: first those of this operand's coefficients, then the rest."""
        direct = self.direct[side]
        return np.concatenate([direct[direct != 0], *(t.weights for t in self.reduced.values())])

    def terms(self, program: Program, operands: Operands, side: str) -> Ints:
        """The values of those terms, with a row for each term and a column for each candidate."""
        seen: dict[tuple[Action, Value | None], Ints] = {}

        def watcher(action: Action, value: Value | None, results: Any) -> None:
            if (action, value) in self.reduced:
                seen[action, value] = results[self.reduced[action, value].iterations]

        steps = Interpreter(program, operands["a"], operands["b"], watcher).steps()
        while len(seen) < len(self.reduced):
            next(steps)
        return np.vstack([operands[side][self.direct[side] != 0], *(seen[k] for k in self.reduced)])


def sums_at_risk(program: Program, risk: Risk) -> list[TracedSum]:
    """The sums that must be large for the value at risk to overflow."""
    action, value, work = risk.action, risk.value, risk.action.work
    if isinstance(work, Pass) and value:
        iteration = (np.arange(prod(work.shape)) == risk.iteration).astype(np.int64)
        start = {value: iteration}
        if isinstance(value, Dot):
            start = {
                v: iteration * work.spread(np.sign(factor_on(f, work.grid))) for f, v in value.terms
            }
        return [TracedSum.behind(program, action, start, {})]
    assert isinstance(work, Schoolbook)
    count = work.product.count
    rings = (
        {x: 1 * (np.arange(x.size) * count // x.size == risk.iteration)} for x in action.sources
    )
    return [TracedSum.behind(program, action, {}, words) for words in rings]
