"""Which kernels there are, on which targets, and which one to use when none is named."""

import difflib
import platform
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from math import inf
from typing import NamedTuple

from ringlab.errors import InputError, NotApplicable
from ringlab.kernels import avr, cortex_m4, families, stored, vector, workloads
from ringlab.kernels.families import Family
from ringlab.kernels.portable import portable
from ringlab.kernels.source import Source
from ringlab.kernels.tuning import Tuning
from ringlab.report import excerpt
from ringlab.rings.ring import Ring
from ringlab.rings.workload import Workload
from ringlab.strategies.named import NAMED, Named
from ringlab.strategies.named.cdg19 import PRODUCT_FORM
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


class Own(NamedTuple):
    """A target's own code. A target that has none runs portable C."""

    tunings: Sequence[Tuning] = ()
    families: Mapping[str, Family] = {}
    """Tuned code that also serves chains with no name: other rings, sizes, roots and points."""
    fitted: Callable[[Source, Ring, int], Source] | None = None
    """What any source needs there, given how many polynomials a call has."""


_NEON, _AVX2 = Own(vector.NEON, families.NEON), Own(vector.AVX2, families.AVX2)
_OWN = {
    "host": _NEON if platform.machine().lower() in ("aarch64", "arm64") else _AVX2,
    "cortex-m4": Own(cortex_m4.TUNINGS, families.CORTEX_M4),
    "cortex-a72": _NEON,
    "avr": Own(avr.TUNINGS, families.AVR, avr.fitted),
}
_FOR_NAMED = "good", "wrapping"
"""The families that also take a named chain. The other named chains are kept as portable C."""


PLANNED = "planned"
SEARCHED_DEGREE = 64
"""Up to this degree, a first use does not wait for a search."""


def checked_target(target: str) -> str:
    if not isinstance(target, str) or target not in TARGETS:
        raise InputError(f"no target is named {excerpt(target)}; there are {', '.join(TARGETS)}")
    return target


def own(target: str) -> Own:
    return _OWN.get(target, Own())


def tuning_of(name: str | None, ring: Ring, target: str, small: bool) -> Tuning | None:
    """The first that serves; so one for a ternary operand is listed before one for any."""
    offered = (one for one in own(target).tunings if one.name == name and small >= one.small)
    return next((one for one in offered if one.suits(ring)), None)


def is_tuned(name: str, ring: Ring, target: str, small: bool = True) -> bool:
    """Whether this named kernel runs tuned stages, told without generating its source."""
    return tuning_of(name, ring, target, small) is not None


def source(strategy: Strategy, target: str, name: str | None = None) -> Source:
    """Tuned stages where the target has them for this chain, and portable C otherwise."""
    wide = workloads.widened(strategy)
    known = (name or identify(wide)) if wide else None
    if wide and (tuning := tuning_of(known, strategy.ring, target, strategy.small)):
        found = tuning.source(wide)
    else:
        found = _by_family(wide or strategy, target, everyone=name is None and strategy.strict)
    return _finished(found, strategy, target)


def unnamed_source(strategy: Strategy, target: str, family: str | None) -> Source:
    """As if no chain had a name. A family that is asked for says why it refuses the chain."""
    wide = workloads.widened(strategy) or strategy
    found = own(target).families[family](wide) if family else _by_family(wide, target, True)
    return _finished(found, strategy, target)


def _finished(found: Source | None, strategy: Strategy, target: str) -> Source:
    rows, columns = strategy.workload.rows, strategy.workload.columns
    whole = workloads.stated(found or portable(strategy), strategy)
    return fitted(whole, strategy.ring, target, rows + rows * columns + columns)


def _by_family(strategy: Strategy, target: str, everyone: bool) -> Source | None:
    for name, family in own(target).families.items():
        if everyone or name in _FOR_NAMED:
            with suppress(NotApplicable):
                return family(strategy)
    return None


def fitted(found: Source, ring: Ring, target: str, polynomials: int = 3) -> Source:
    """The source as its target needs it. On the AVR, that is within its RAM."""
    fit = own(target).fitted
    return fit(found, ring, polynomials) if fit else found


def identify(strategy: Strategy) -> str | None:
    """The name of a chain that the reader has rebuilt step by step."""
    strategy = workloads.widened(strategy) or strategy
    for named in valid(strategy.ring, strategy.small):
        twin = _built(named, strategy.ring, strategy.small)
        if repr(twin) == repr(strategy) and portable(twin).files == portable(strategy).files:
            return named.name
    return None


@lru_cache(maxsize=32)
def _built(named: Named, ring: Ring, workload: Workload | bool) -> Strategy:
    return named.chain(Strategy(ring, workload))


def _sums(named: Named, ring: Ring, workload: Workload) -> bool:
    """Whether its lifts have room for the sums of a row. Narrower ranges do no harm."""
    with suppress(NotApplicable):
        return workload.columns == 1 or bool(_built(named, ring, workload))
    return False


def serving(ring: Ring) -> list[Named]:
    """The named strategies for this ring. Each runs on every target."""
    return [named for named in NAMED if named.serves(ring)]


def valid(ring: Ring, small: bool) -> list[Named]:
    """Those of them that are exact for these operands."""
    return [named for named in serving(ring) if small or not named.small]


def fastest(ring: Ring, target: str, workload: Workload | bool) -> Named:
    """The best of the stored measurements, among the kernels that are valid for these operands."""
    workload = Workload.of(workload)
    small = workload.small
    # The host's stored figures are those of AVX2 code, and say nothing of Neon.
    measured_on = "cortex-a72" if own(target) is _NEON else target

    def rank(named: Named) -> tuple[float, bool]:
        """Without a figure, tuned code is the likeliest to be fast, and to fit."""
        if found := stored.find(named.name, ring, measured_on, small):
            return found.cycles, False
        return inf, not is_tuned(named.name, ring, target, small)

    ranked = sorted(valid(ring, small), key=rank)
    return next(one for one in ranked if _sums(one, ring, workload))


def is_planned(ring: Ring, target: str, workload: Workload | bool) -> bool:
    """Whether the default is the planner's winner, since no named kernel is tuned for this case."""
    workload = Workload.of(workload)
    return not any(
        is_tuned(one.name, ring, target, workload.small) and _sums(one, ring, workload)
        for one in valid(ring, workload.small)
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
        names = [*choices, *[PRODUCT_FORM.name] * (ring in PRODUCT_FORM.weights)]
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
