"""An audit of a finished program: its bounds are found again, and held against its words.

A program as it was built passes the audit. One that lacks a reduction may not.
"""

from dataclasses import dataclass
from math import prod
from typing import Any, NamedTuple

import numpy as np

from ringlab.arithmetic.machine import WrappingArithmetic
from ringlab.operators.passes import Pass
from ringlab.operators.values import Add, Dot, Read, Value, factor_on
from ringlab.strategies.program import Action, Array, Copy, Program, Schoolbook
from ringlab.strategies.reducing import Reduce


class Risk(NamedTuple):
    """A value whose bound is `excess` times what the machine can hold, in one iteration or ring."""

    action: Action
    value: Value | None
    iteration: int
    excess: float


@dataclass
class Audit:
    """Each action's worst case, and the values that may overflow. `Audit.of(program)` finds them.

    It looks at the actions alone, and computes in unbounded integers.
    """

    worst: dict[Action, int]
    risks: list[Risk]

    @classmethod
    def of(cls, program: Program) -> "Audit":
        audit = cls({}, [])
        held = {x.array: x.bound.astype(object) for x in program.operands.values()}
        sums = {x.array: x.array.arithmetic for x in program.leaves["c"]}
        for part, actions in program.parts.items():
            if part == "inverse":
                # The inverse may also be given a centred sum of products.
                for array, arithmetic in sums.items():
                    assert arithmetic
                    held[array] = np.maximum(held[array], arithmetic.modulus // 2)
            for action in actions:
                held[action.target], audit.worst[action] = audit._after(action, held)
        return audit

    def _check(self, action: Action, value: Value | None, bound: Any, room: int) -> None:
        bound = np.ravel(bound)
        if bound.max() > room:
            self.risks.append(Risk(action, value, int(bound.argmax()), bound.max() / room))

    def _after(self, action: Action, held: dict[Array, Any]) -> tuple[Any, int]:
        """The bounds on the action's target once it has run, and the largest that it wrote."""
        work, arithmetic, size = action.work, action.arithmetic, action.target.size
        x, *others = (held[source] for source in action.sources)
        y = np.full(size, action.worst, object)
        if isinstance(work, Copy) and not work.function:
            y = held.get(action.target, 0 * y).copy()
            moved = x[work.source : work.source + work.size]
            y[work.target : work.target + work.size] = moved
            return y, int(moved.max())
        if isinstance(work, Copy) and work.function == "centre":
            y = np.minimum(y, x)
        elif isinstance(arithmetic, WrappingArithmetic):
            pass
        elif isinstance(work, Pass):
            y = self._pass(action, work, x)
        elif isinstance(work, Schoolbook):
            u, v = (z.reshape(work.product.count, -1).max(axis=1) for z in (x, *others))
            terms = u * v * (work.column if work.lazy else 1)
            self._check(action, None, terms, arithmetic.capacity)
            top = np.array([x.max() * others[0].max()], object)
            top = top if work.lazy else arithmetic.narrowed(top)
            y[:] = arithmetic.narrowed(work.column * top)[0]
        return y, int(y.max())

    def _pass(self, action: Action, one: Pass, x: Any) -> Any:
        arithmetic, bound = action.arithmetic, dict[Value, Any]()
        for value in one.values:
            operands = [bound[operand] for operand in value.operands()]
            found = sum(operands, np.zeros(prod(one.shape), object))
            if isinstance(value, Read):
                places, reads = one.locate(value)
                found = x[one.spread(places)] * one.spread(reads)
            elif isinstance(value, Reduce):
                found = np.where(found == 0, found, arithmetic.reduced)
            elif isinstance(value, Dot):
                magnitudes = (abs(one.spread(factor_on(f, one.grid))) for f, _ in value.terms)
                sums = sum(
                    factor * operand for factor, operand in zip(magnitudes, operands, strict=True)
                )
                self._check(action, value, sums, arithmetic.capacity)
                found = arithmetic.narrowed(sums).astype(object)
            elif isinstance(value, Add):
                self._check(action, value, found, arithmetic.limit)
            bound[value] = found
        y = np.zeros(one.outputs, object)
        for at, value in one.writes.items():
            np.maximum.at(y, one.spread(at.on(one.grid)), bound[value])
        return y
