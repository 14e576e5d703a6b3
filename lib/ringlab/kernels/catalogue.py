"""Which kernels there are, on which targets, and which one to use when none is named."""

import difflib
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from math import inf

from ringlab.errors import InputError, NotApplicable
from ringlab.kernels import stored, workloads
from ringlab.kernels.backends import backend
from ringlab.kernels.portable import portable
from ringlab.kernels.source import Source
from ringlab.kernels.tuning import Tuning
from ringlab.report import excerpt
from ringlab.rings.ring import Ring
from ringlab.rings.workload import Workload
from ringlab.strategies.equality import same
from ringlab.strategies.named import NAMED, Named
from ringlab.strategies.named.cdg19 import PRODUCT_FORM
from ringlab.strategies.schedule import PORTABLE
from ringlab.strategies.strategy import Strategy
from ringlab.targets.avr import Avr
from ringlab.targets.cortex_a72 import CortexA72
from ringlab.targets.cortex_m4 import CortexM4
from ringlab.targets.host import Host
from ringlab.targets.library import Library

TARGETS: dict[str, type[Library]] = {
    "host": Host,
    "cortex-m4": CortexM4,
    "cortex-a72": CortexA72,
    "avr": Avr,
}


_NOT_COMPILED = "general", "schoolbook", "four-russians", PRODUCT_FORM.name
"""The named kernels that the compiler leaves to portable C."""

PLANNED = "planned"
"""The name of the kernel that the planner finds."""
SEARCHED_DEGREE = 64
"""A kernel's first use waits for the planner's search only above this degree."""


def checked_target(target: str) -> str:
    if not isinstance(target, str) or target not in TARGETS:
        raise InputError(f"no target is named {excerpt(target)}; there are {', '.join(TARGETS)}")
    return target


def is_timed(target: str) -> bool:
    """Whether its figures come from this processor's clock. An unknown target's do not."""
    return target in TARGETS and TARGETS[target].timed


def tuning_of(name: str, ring: Ring, target: str, small: bool) -> Tuning | None:
    """The special code that the target has for this named kernel, if any serves these operands.

    The first that serves is taken, so code for a ternary operand is listed before code for any.
    """
    for tuning in backend(target).tunings:
        if tuning.name == name and (small or not tuning.small) and tuning.suits(ring):
            return tuning
    return None


def is_tuned(name: str, ring: Ring, target: str, small: bool = True) -> bool:
    """Whether this named kernel runs tuned stages, told without generating its source."""
    compiles = backend(target).machine is not None and name not in _NOT_COMPILED
    return compiles or tuning_of(name, ring, target, small) is not None


def _special(strategy: Strategy, target: str) -> Source | None:
    """The source from a special generator for this very chain, or else for its family."""
    ring, small = strategy.ring, strategy.small
    for named in valid(ring, small):
        tuning = tuning_of(named.name, ring, target, small)
        if tuning and same(strategy, _built(named, ring, small)):
            with suppress(NotApplicable):
                if found := tuning.source(strategy):
                    return found
    return backend(target).by_family(strategy)


def _tuned(strategy: Strategy, target: str) -> Source:
    """The tuned source for this strategy. `NotApplicable` says why if there is none."""
    if strategy.scheduled.design == PORTABLE:
        raise NotApplicable("its schedule asks for portable C")
    if strategy.scheduled.is_for_the_compiler:
        return backend(target).by_compiler(strategy)
    wide = workloads.widened(strategy)
    found = _special(wide, target) if wide and strategy.strict else None
    return found or backend(target).by_compiler(strategy)


def source(strategy: Strategy, target: str) -> Source:
    """Tuned stages if the target can have them, and else portable C that says why not."""
    try:
        found = _tuned(strategy, target)
    except NotApplicable as why:
        if strategy.scheduled.is_for_the_compiler:
            raise NotApplicable(f"this schedule cannot be followed on {target}: {why}") from None
        found = replace(portable(strategy), why_portable=str(why))
    rows, columns = strategy.workload.rows, strategy.workload.columns
    whole = workloads.stated(found, strategy)
    return fitted(whole, strategy.ring, target, rows + rows * columns + columns)


def fitted(found: Source, ring: Ring, target: str, polynomials: int = 3) -> Source:
    """The source as its target needs it. On the AVR, that is within its RAM."""
    fit = backend(target).fitted
    return fit(found, ring, polynomials) if fit else found


def identify(strategy: Strategy) -> str | None:
    """The name of the kernel that has this strategy's maps, however the chain was written."""
    strategy = workloads.widened(strategy) or strategy
    ring, small = strategy.ring, strategy.small
    equal = (one.name for one in valid(ring, small) if same(strategy, _built(one, ring, small)))
    return next(equal, None)


@lru_cache(maxsize=64)
def _built(named: Named, ring: Ring, workload: Workload | bool) -> Strategy:
    return named.chain(Strategy(ring, workload))


def _sums(named: Named, ring: Ring, workload: Workload) -> bool:
    """Whether this kernel's lifts have room for the sum along a row of the workload's matrix."""
    with suppress(NotApplicable):
        return workload.columns == 1 or bool(_built(named, ring, workload))
    return False


def serving(ring: Ring) -> list[Named]:
    """The named strategies for this ring. Each runs on every target."""
    return [named for named in NAMED if named.serves(ring)]


def valid(ring: Ring, small: bool) -> list[Named]:
    """The named strategies for this ring that are exact for these operands."""
    return [named for named in serving(ring) if small or not named.small]


def fastest(ring: Ring, target: str, workload: Workload | bool) -> Named:
    """The best of the stored measurements, among the kernels that are valid for these operands."""
    workload = Workload.of(workload)
    small = workload.small
    measured_on = backend(target).measured_on or target

    def rank(named: Named) -> tuple[float, bool]:
        """Without a figure, tuned code is the likeliest to be fast, and to fit."""
        if found := stored.find(named.name, ring, measured_on, small):
            return found.cycles, False
        return inf, not is_tuned(named.name, ring, target, small)

    ranked = sorted(valid(ring, small), key=rank)
    return next(one for one in ranked if _sums(one, ring, workload))


def is_planned(ring: Ring, target: str, workload: Workload | bool) -> bool:
    """Whether the default is the planner's winner.

    The named rings have been planned already. Any other ring is planned unless it has special code.
    """
    workload = Workload.of(workload)
    has_code = is_tuned if ring.key in Ring.names() else tuning_of
    return not any(
        has_code(one.name, ring, target, workload.small) and _sums(one, ring, workload)
        for one in valid(ring, workload.small)
        if workload.is_plain or not one.plain_only
    )


def default_name(ring: Ring, target: str, small: bool) -> str:
    """What `Kernel.named` would take, told without a plan or a source."""
    if ring.n > SEARCHED_DEGREE and is_planned(ring, target, small):
        return PLANNED
    return fastest(ring, target, small).name


def choose(ring: Ring, name: str | None, target: str, workload: Workload | bool) -> Named:
    """The strategy with this name, or the fastest."""
    if name is None:
        return fastest(ring, target, workload)
    choices = {named.name: named for named in serving(ring)}
    if name not in choices:
        names = list(choices)
        if ring in PRODUCT_FORM.weights:
            names.append(PRODUCT_FORM.name)
        close = difflib.get_close_matches(str(name), names, n=1)
        raise InputError(
            f"{excerpt(ring.name)} has no kernel named {excerpt(name)}; it has {', '.join(names)}"
            + (f". Did you mean {close[0]}?" if close else "")
        )
    if choices[name].small and not Workload.of(workload).small:
        raise InputError(
            f"{name} is exact only for a ternary second operand; "
            "promise one with --small, or small=True in Python"
        )
    return choices[name]
