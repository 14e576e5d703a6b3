"""The one place that calls a function proved."""

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from ringlab.prover.core.algebra import Algebra, Hints, Undecided
from ringlab.prover.core.contract import Contract
from ringlab.prover.core.enumeration import enumerated
from ringlab.prover.core.execution import SymbolicExecution, executions
from ringlab.prover.core.image import Image
from ringlab.symbolic.circuit import Span
from ringlab.symbolic.ranges import sharpen
from ringlab.symbolic.values import Form, Value, span, within

type Guesser = Callable[[Algebra], Iterable[Hints]]
"""It proposes hints for the algebraic test, which are tried in order and are not trusted."""


@dataclass(frozen=True)
class Decision:
    """A function is proved unless one of the last three fields says why not."""

    execution: SymbolicExecution
    hints: Hints = field(default_factory=Hints)
    incongruent: int | None = None
    """An output that is not proved to be congruent to the specification."""
    outside: int | None = None
    """An output that is not proved to lie in its range."""
    undecided: str = ""

    @property
    def proved(self) -> bool:
        return self.incongruent is None and self.outside is None and not self.undecided


def decide(image: Image, contract: Contract, guess: Guesser, deadline: float) -> Decision:
    """Try to prove that the function meets its contract, on its first call and all later ones.

    It raises `CallStopped` if a call cannot be followed to its end.
    """
    with _no_collection():
        for execution in executions(image, contract, deadline):
            decision = _of_call(execution, guess, deadline)
            if not decision.proved:
                break
    return decision


def _of_call(execution: SymbolicExecution, guess: Guesser, deadline: float) -> Decision:
    """Decide one call, with the first hints that prove its algebra or else with the last ones."""
    algebra = Algebra(execution, deadline)
    decision = Decision(execution, undecided="no hints")
    for hints in guess(algebra):
        try:
            wrong = algebra.wrong_output(hints)
        except Undecided as reason:
            decision = Decision(execution, hints, undecided=str(reason))
        else:
            if wrong is None:
                return Decision(execution, hints, outside=_outside(execution))
            decision = Decision(execution, hints, incongruent=wrong)
    return decision


def _outside(execution: SymbolicExecution) -> int | None:
    """The index of the first output that is not proved to lie in its range, if there is one."""
    if execution.contract.output_range is None:
        return None
    limits = execution.contract.output_range
    return next((i for i, x in enumerate(execution.outputs) if not _narrows_to(x, limits)), None)


def _narrows_to(x: Value, limits: Span) -> bool:
    """Whether x lies within the limits, if need be by the slower ways to find a range."""

    def fits() -> bool:
        return limits[0] <= span(x)[0] <= span(x)[1] <= limits[1]

    if isinstance(x, Form) and not fits():
        sharpen(x.node)
        ranges = enumerated(x.node)
        while not fits() and (found := next(ranges, None)):
            within(Form(x.node), *found)
    return fits()


@contextmanager
def _no_collection() -> Iterator[None]:
    """Pause the garbage collector, which would walk the growing circuit and free nothing."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()
