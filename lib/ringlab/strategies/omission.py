"""The reductions that make room in a program, and its bounds with one of them left out."""

from dataclasses import dataclass, replace
from math import prod
from typing import Any, NamedTuple

import numpy as np

from ringlab.arithmetic.machine import WrappingArithmetic
from ringlab.operators.passes import Pass
from ringlab.operators.values import Add, Dot, Negate, Read, Value, factor_on
from ringlab.strategies.program import Action, Array, Copy, Program, Schoolbook
from ringlab.strategies.schedule import Reduce


class Reduction(NamedTuple):
    """One statement of a loop, or a whole action where `value` is None."""

    action: Action
    value: Reduce | None

    @property
    def words(self) -> int:
        """How many words it reduces in one call."""
        work = self.action.work
        return prod(work.shape) if isinstance(work, Pass) else self.action.target.size


class Risk(NamedTuple):
    """A value whose bound is `excess` times what the machine can hold, in one turn or ring."""

    action: Action
    value: Value | None
    turn: int
    excess: float


def reductions(program: Program) -> list[Reduction]:
    """In the order in which they run."""
    found = []
    for action in program.actions:
        work = action.work
        if isinstance(work, Pass):
            found += [Reduction(action, v) for v in work.values if isinstance(v, Reduce)]
        elif isinstance(work, Copy) and work.function == "reduce":
            found.append(Reduction(action, None))
    return found


def _pass_without(one: Pass, omitted: Reduce) -> Pass:
    done: dict[Value, Value] = {}
    for value in one.values:
        match value:
            case Reduce(operand):
                done[value] = done[operand] if value is omitted else Reduce(done[operand])
            case Add(left, right, sign):
                done[value] = Add(done[left], done[right], sign)
            case Negate(operand, when):
                done[value] = Negate(done[operand], when)
            case Dot(terms):
                done[value] = Dot(tuple((factor, done[v]) for factor, v in terms))
            case _:
                done[value] = value
    return Pass(one.title, one.inputs, one.outputs, {at: done[v] for at, v in one.writes.items()})


def without(program: Program, omitted: Reduction) -> Program:
    """The same program but for this reduction. No other takes its place."""
    action, work = omitted.action, omitted.action.work
    if isinstance(work, Pass) and omitted.value:
        changed = replace(action, work=_pass_without(work, omitted.value))
    else:
        changed = replace(action, work=Copy("copy", action.target.size))
    parts = {
        part: [changed if one is action else one for one in actions]
        for part, actions in program.parts.items()
    }
    return replace(program, parts=parts)


@dataclass
class Audit:
    """The bounds of a finished program, from its actions alone, in integers of any size."""

    worst: dict[Action, int]
    risks: list[Risk]

    @classmethod
    def of(cls, program: Program) -> "Audit":
        audit = cls({}, [])
        held = {x.array: x.bound.astype(object) for x in program.operands.values()}
        sums = {x.array: x.array.arithmetic for x in program.leaves["c"]}
        for part, actions in program.parts.items():
            for array, arithmetic in sums.items() if part == "inverse" else ():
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
                sizes = (abs(one.spread(factor_on(f, one.grid))) for f, _ in value.terms)
                sums = sum(size * operand for size, operand in zip(sizes, operands, strict=True))
                self._check(action, value, sums, arithmetic.capacity)
                found = arithmetic.narrowed(sums).astype(object)
            elif isinstance(value, Add):
                self._check(action, value, found, arithmetic.limit)
            bound[value] = found
        y = np.zeros(one.outputs, object)
        for at, value in one.writes.items():
            np.maximum.at(y, one.spread(at.on(one.grid)), bound[value])
        return y
