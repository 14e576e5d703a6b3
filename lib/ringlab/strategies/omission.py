"""The reductions that make room in a program, and the program with one of them left out."""

from dataclasses import replace
from math import prod
from typing import NamedTuple

from ringlab.operators.passes import Pass
from ringlab.operators.values import Add, Dot, Negate, Value
from ringlab.strategies.program import Action, Copy, Program
from ringlab.strategies.reducing import Reduce


class Reduction(NamedTuple):
    """One reduction of a program: a statement of a pass, or with no `value` a whole action."""

    action: Action
    value: Reduce | None

    @property
    def words(self) -> int:
        """How many words it reduces in one call."""
        work = self.action.work
        return prod(work.shape) if isinstance(work, Pass) else self.action.target.size


def reductions(program: Program) -> list[Reduction]:
    """The program's reductions, in the order in which they run."""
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
