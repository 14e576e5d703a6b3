"""Why a function is not proved, in words, and the values that a failing input has to move."""

from fractions import Fraction
from math import ceil
from typing import NamedTuple

from ringlab.prover.contracts import span_text
from ringlab.prover.core.decision import Decision
from ringlab.prover.summands import summands
from ringlab.prover.suspects import suspects
from ringlab.symbolic.circuit import Kind, Node, span_of
from ringlab.symbolic.evaluation import Evaluation
from ringlab.symbolic.values import Form, span

_RANKED, _TARGETS = 400, 6


class Obstacle(NamedTuple):
    """An instruction that stands in the way of a proof, and why."""

    step: int
    """The instruction's position in the trace."""
    reason: str
    """It continues a sentence whose subject is that instruction."""


class Obstacles:
    """Explains a failed decision about a function that was followed to its end."""

    def __init__(self, decision: Decision) -> None:
        self.decision, self.execution = decision, decision.execution
        congruent = decision.incongruent is None
        self.suspects = [] if congruent else suspects(self.execution, decision.hints)
        nodes = self.execution.process.circuit.nodes if self.suspects else []
        self._wraps = {node.terms[0][0] for node in nodes if node.wrapped}

    def first(self) -> Obstacle:
        """The first obstacle, for when no failing input is known."""
        decision, contract = self.decision, self.execution.contract
        last = len(self.execution.process.trace) - 1
        if decision.undecided:
            return Obstacle(last, f"returns, but {decision.undecided}")
        if decision.outside is not None and contract.output_range:
            reach = span_text(span(self.execution.outputs[decision.outside]))
            reason = (
                f"stores a result that is right modulo {contract.q}, but is proved only to lie "
                f"in {reach}, and not in {span_text(contract.output_range)}"
            )
            return Obstacle(self.execution.steps[decision.outside], reason)
        if self.suspects:
            return self._of_suspect(self.suspects[0])
        step = self.execution.steps[decision.incongruent or 0]
        return Obstacle(step, f"stores a result that is not shown to be right modulo {contract.q}")

    def on(self, run: Evaluation, on_zeros: Evaluation, output: int) -> Obstacle:
        """The instruction at which the failing input of `run` first goes wrong.

        `on_zeros` is the run on zero operands, in which nothing overflows.
        """
        for node in self.suspects:
            if run.values[node.index] != on_zeros.values[node.index]:
                return self._of_suspect(node, run)
        return Obstacle(self.execution.steps[output], "stores the result")

    def _of_suspect(self, node: Node, run: Evaluation | None = None) -> Obstacle:
        if node.kind is Kind.AND:
            return Obstacle(
                node.step, "combines the bits of two values in a way that is not followed"
            )
        if not node.ratio:
            return Obstacle(node.step, "uses a register or memory that was never set")
        inner, factor, constant, bits = node.ratio
        if node not in self._wraps:
            reason = "takes a quotient or a comparison that is not a part of any right reduction"
            return Obstacle(node.step, reason)
        if factor != 1 or bits < 8 or inner.kind is Kind.UNKNOWN:
            return Obstacle(
                node.step, f"reads a word that {'has' if run else 'may have'} overflowed"
            )
        if run:
            value, verb = f"{abs(run(Form(inner))):,}", "does not fit"
        else:
            value, verb = f"up to {max(-inner.low, inner.high):,}", "may not fit"
        # Reading a word as signed adds half of 2^bits before it divides.
        is_signed = abs(constant % 2**bits - 2 ** (bits - 1)) < 2 ** (bits - 2)
        kind = "a signed" if is_signed else "an unsigned"
        reason = (
            f"makes a value of {value} in absolute value, which {verb} {kind} word of {bits} bits"
        )
        return Obstacle(inner.step, reason)

    def targets(self) -> list[Node]:
        """The nodes that a failing input should make large, at most one for each instruction.

        The first value at risk comes first, and then those that pass their word's limit by the
        most.
        """
        if self.decision.outside is not None:
            x = self.execution.outputs[self.decision.outside]
            return [x.node] if isinstance(x, Form) else []
        trace = self.execution.process.trace
        ratios = [x.ratio for x in self.suspects if x.ratio]
        if not ratios:
            return []
        # Ranking is slow, so we take an evenly spaced sample.
        ratios = ratios[:: ceil(len(ratios) / _RANKED)]

        def excess(index: int) -> Fraction:
            node, factor, _, bits = ratios[index]
            low, high = span_of(summands({node: factor}))
            return Fraction(high - low, 1 << bits)

        ranked = sorted(range(len(ratios)), key=excess, reverse=True)
        by_place: dict[int, Node] = {}
        for index in [0, *ranked]:
            by_place.setdefault(trace[ratios[index].node.step], ratios[index].node)
        return list(by_place.values())[:_TARGETS]
