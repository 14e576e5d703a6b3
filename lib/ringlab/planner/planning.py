"""`plan`, and the choice that `Kernel.named` makes with it."""

from ringlab.arithmetic.modular import integer
from ringlab.errors import InputError, MissingTool
from ringlab.kernels import catalogue
from ringlab.planner import remembered
from ringlab.planner.progress import Progress, Say
from ringlab.planner.progress import progress as reporting
from ringlab.planner.refusals import refusals
from ringlab.planner.result import Plan
from ringlab.planner.search import Budget, PlanSearch
from ringlab.planner.sketch import Problem
from ringlab.rings.ring import Ring
from ringlab.rings.workload import Workload
from ringlab.strategies.strategy import Strategy


def _bytes(value: int | None, what: str) -> int | None:
    return None if value is None else integer(value, f"the budget of {what}", least=1)


def _planned(
    problem: Problem, budget: Budget, named: bool, others: bool, progress: Progress
) -> Plan:
    search = PlanSearch(problem, budget, named, progress)
    trials = search.run(others)
    winner = trials[0].kernel.strategy
    progress.say(f"proving {trials[0].sketch.name}")
    proof = winner.verify()
    if named and budget == Budget():
        remembered.remember(problem, winner)
    return Plan(trials, [*refusals(problem), *search.refused], search.considered, proof)


def plan(
    ring: Ring | str,
    target: str = "host",
    workload: Workload | bool | None = None,
    *,
    small: bool = False,
    ram: int | None = None,
    code: int | None = None,
    named: bool = True,
    progress: Say | bool | None = None,
) -> Plan:
    """Search for the fastest way to multiply in a ring, prove it, and return a `Plan`.

    >>> found = plan("7681, x^128+1", "cortex-m4", ram=4000)
    >>> found.kernel([1, 2], [3, 4])[:3]
    [3, 10, 8]

    `workload` and `small` describe the operands, as they do for a `Strategy`. `named=False` leaves
    ringlab's named kernels out of the search.

    `ram` limits the bytes of stack and static data, and `code` those of code and constant tables.
    If the compiler's code is too long, it is tried again without unrolling, and then as portable C.
    If nothing fits, the error gives the least that any measured kernel needed.

    By default, a progress bar is shown in a notebook and on a terminal. `progress=False` hides it,
    `progress=True` prints a line for each step where no bar can be drawn, and a function is called
    with the text of each step.

    `Kernel.named` uses the winner of a plan that has no budget, where the ring has no tuned kernel
    of its own.
    """
    problem = Problem(Strategy(ring, workload, small=small), catalogue.checked_target(target))
    if problem.start.workload.transformed:
        raise InputError(
            "an operand that arrives transformed fixes the chain, so there is nothing to plan; "
            "Kernel.named and `ringlab measure` take the ring's own transform"
        )
    budget = Budget(_bytes(ram, "RAM"), _bytes(code, "code"))
    with reporting(progress) as shown:
        return _planned(problem, budget, bool(named), True, shown)


def quick_plan(start: Strategy, target: str) -> Plan:
    """A plan that measures only the chains that might win."""
    with reporting(None) as shown:
        return _planned(Problem(start, target), Budget(), True, False, shown)


def winner(start: Strategy, target: str, search: bool) -> Strategy | None:
    """The remembered winner, or with `search` a new one. None lets the catalogue choose."""
    problem = Problem(start, target)
    known = remembered.recall(problem)
    if known or not search:
        return known
    try:
        return quick_plan(start, target).strategy
    except MissingTool:
        # Sources can be exported without a compiler, so the model's first choice stands in.
        with reporting(False) as shown:
            first = PlanSearch(problem, Budget(), True, shown).contenders(1)
        return next((kernel.strategy for kernel in first.values()), None)
