"""Where a pass must reduce: one walk that carries a worst case for every coefficient."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ringlab.arithmetic.machine import Arithmetic, WrappingArithmetic
from ringlab.arithmetic.modular import Ints, centre
from ringlab.operators.passes import Pass
from ringlab.operators.values import (
    ZERO,
    Add,
    Constant,
    Dot,
    Factor,
    Negate,
    Read,
    Value,
    factor_on,
)


@dataclass(frozen=True, eq=False)
class Reduce(Value):
    """A reduction: it gives a congruent value whose absolute value is small."""

    value: Value

    def operands(self) -> tuple[Value, ...]:
        return (self.value,)


class _Walk:
    """Rebuilds a pass's values as the machine computes them, each with its bound."""

    def __init__(self, one: Pass, arithmetic: Arithmetic, inputs: Ints) -> None:
        self.one, self.arithmetic, self.inputs = one, arithmetic, inputs
        self.bound: dict[Value, Any] = {ZERO: np.zeros((), np.int64)}
        self.reductions: dict[Value, Value] = {}
        self.done: dict[Value, Value] = {ZERO: ZERO}
        for value in one.values:
            self.done[value] = self.rebuild(value)

    def note(self, value: Value, bound: Any) -> Value:
        self.bound[value] = bound
        return value

    def rebuild(self, value: Value) -> Value:
        match value:
            case Read():
                at, reads = self.one.locate(value)
                return self.note(value, self.inputs[at] * reads)
            case Negate(operand, when):
                return self.note(Negate(self.done[operand], when), self.bound[self.done[operand]])
            case Add(left, right, sign):
                return self.add(self.done[left], self.done[right], sign)
            case Dot(terms):
                return self.dot([(self.stored(factor), self.done[v]) for factor, v in terms])
        return ZERO

    def reduce(self, value: Value) -> Value:
        if value not in self.reductions:
            bound = np.where(self.bound[value] == 0, 0, self.arithmetic.reduced)
            self.reductions[value] = self.note(Reduce(value), bound)
        return self.reductions[value]

    def add(self, left: Value, right: Value, sign: int) -> Value:
        # A reduction that another sum has paid for is free.
        left, right = self.reductions.get(left, left), self.reductions.get(right, right)
        while (self.bound[left] + self.bound[right]).max() > self.arithmetic.limit:
            if self.bound[left].max() >= self.bound[right].max():
                left = self.reduce(left)
            else:
                right = self.reduce(right)
        return self.note(Add(left, right, sign), self.bound[left] + self.bound[right])

    def stored(self, factor: Factor) -> Factor:
        """A constant as the machine stores it: times what the reduction will divide by."""
        m = self.arithmetic.modulus
        scale = self.arithmetic.factor % m
        if isinstance(factor, Constant):
            return replace(factor, entries=centre(factor.entries * scale, m))
        return int(centre(factor * scale, m))

    def dot(self, terms: list[tuple[Factor, Value]]) -> Value:
        """A sum of products, with as few reductions as the accumulator allows."""
        sums: Any = 0
        for i, (factor, value) in enumerate(terms):
            grown = sums + abs(factor_on(factor, self.one.grid)) * self.bound[value]
            if i and grown.max() > self.arithmetic.capacity:
                head = self.note(Dot(tuple(terms[:i])), self.arithmetic.narrowed(sums))
                return self.add(head, self.dot(terms[i:]), 1)
            sums = grown
        return self.note(Dot(tuple(terms)), self.arithmetic.narrowed(sums))


def with_reductions(one: Pass, arithmetic: Arithmetic, inputs: Ints) -> tuple[Pass, Ints]:
    """The pass with reductions where a word would overflow, and the bounds on its outputs."""
    if isinstance(arithmetic, WrappingArithmetic):
        return one, np.full(one.outputs, arithmetic.limit)
    walk, outputs = _Walk(one, arithmetic, inputs), np.zeros(one.outputs, np.int64)
    writes = {at: walk.done[value] for at, value in one.writes.items()}
    for at, value in writes.items():
        np.maximum.at(outputs, one.spread(at.on(one.grid)), one.spread(walk.bound[value]))
    return Pass(one.title, one.inputs, one.outputs, writes), outputs
