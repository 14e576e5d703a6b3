"""Which kernels there are, on which targets, and which one to use when none is named."""

import difflib
import platform
from contextlib import suppress
from functools import lru_cache
from math import inf

from ringlab.errors import InputError, NotApplicable, TooLarge
from ringlab.kernels import avr, cortex_m4, families, stored, vector
from ringlab.kernels.portable import portable
from ringlab.kernels.source import Source
from ringlab.kernels.tuning import Tuning
from ringlab.report import excerpt
from ringlab.rings.ring import Ring
from ringlab.strategies.named import NAMED, Named
from ringlab.strategies.named.cdg19 import PRODUCT_FORM
from ringlab.strategies.strategy import Strategy
from ringlab.targets.avr import Avr
from ringlab.targets.cortex_a72 import CortexA72
from ringlab.targets.cortex_m4 import CortexM4
from ringlab.targets.host import Host
from ringlab.targets.library import Library

_HOST_IS_ARM = platform.machine().lower() in ("aarch64", "arm64")

TARGETS: dict[str, type[Library]] = {
    "host": Host,
    "cortex-m4": CortexM4,
    "cortex-a72": CortexA72,
    "avr": Avr,
}
_TUNINGS = {"cortex-m4": cortex_m4.TUNINGS, "avr": avr.TUNINGS}
_TUNINGS |= {"cortex-a72": vector.NEON, "host": vector.NEON if _HOST_IS_ARM else vector.AVX2}
FAMILIES = {"cortex-m4": families.CORTEX_M4, "avr": families.AVR, "cortex-a72": families.NEON}
FAMILIES["host"] = families.NEON if _HOST_IS_ARM else families.AVX2
"""Tuned code that also serves chains with no name: other rings, sizes, roots and points."""
_FOR_NAMED = "good", "wrapping"
"""The families that also take a named chain. The other named chains are kept as portable C."""


PLANNED = "planned"
SEARCHED_DEGREE = 64
"""Up to this degree, a first use does not wait for a search."""


def checked_target(target: str) -> str:
    if target not in TARGETS:
        raise InputError(f"no target is named {excerpt(target)}; there are {', '.join(TARGETS)}")
    return target


def tuning_of(name: str | None, ring: Ring, target: str, small: bool) -> Tuning | None:
    """The first that serves; so one for a ternary operand is listed before one for any."""
    offered = (one for one in _TUNINGS.get(target, ()) if one.name == name and small >= one.small)
    return next((one for one in offered if one.suits(ring)), None)


def is_tuned(name: str, ring: Ring, target: str, small: bool = True) -> bool:
    """Whether this named kernel runs tuned stages, told without generating its source."""
    return tuning_of(name, ring, target, small) is not None


def source(strategy: Strategy, target: str, name: str | None = None) -> Source:
    """Tuned stages where the target has them for this chain, and portable C otherwise."""
    known = name or identify(strategy)
    if tuning := tuning_of(known, strategy.ring, target, strategy.small):
        found = tuning.source(strategy)
    else:
        found = _by_family(strategy, target, everyone=name is None and strategy.strict)
    return fitted(found or portable(strategy), strategy.ring, target)


def unnamed_source(strategy: Strategy, target: str, family: str | None) -> Source:
    """As if no chain had a name. A family that is asked for says why it refuses the chain."""
    found = FAMILIES[target][family](strategy) if family else _by_family(strategy, target, True)
    return fitted(found or portable(strategy), strategy.ring, target)


def _by_family(strategy: Strategy, target: str, everyone: bool) -> Source | None:
    for name, family in FAMILIES[target].items():
        if everyone or name in _FOR_NAMED:
            with suppress(NotApplicable):
                return family(strategy)
    return None


def fitted(found: Source, ring: Ring, target: str) -> Source:
    """The source as its target needs it. On the AVR, that is within its RAM."""
    return avr.fitted(found, ring) if target == "avr" else found


def identify(strategy: Strategy) -> str | None:
    """The name of a chain that the reader has rebuilt step by step."""
    for named in valid(strategy.ring, strategy.small):
        twin = _built(named, strategy.ring, strategy.small)
        if repr(twin) == repr(strategy) and portable(twin).files == portable(strategy).files:
            return named.name
    return None


@lru_cache(maxsize=32)
def _built(named: Named, ring: Ring, small: bool) -> Strategy:
    return named.chain(Strategy(ring, small))


def serving(ring: Ring) -> list[Named]:
    """The named strategies for this ring. Each runs on every target."""
    return [named for named in NAMED if named.serves(ring)]


def valid(ring: Ring, small: bool) -> list[Named]:
    """Those of them that are exact for these operands."""
    return [named for named in serving(ring) if small or not named.small]


def fastest(ring: Ring, target: str, small: bool) -> Named:
    """The best of the stored measurements, among the kernels that are valid for these operands."""

    def cycles(named: Named) -> float:
        found = stored.find(named.name, ring, target, small)
        return found.cycles if found else inf

    best = min(valid(ring, small), key=cycles)
    if target == "avr" and cycles(best) == inf:
        # Only what fits is stored. Without a figure, tuned code is the likeliest to.
        return max(valid(ring, small), key=lambda one: is_tuned(one.name, ring, target, small))
    return best


def is_planned(ring: Ring, target: str, small: bool) -> bool:
    """Whether the default is the planner's winner, since no named kernel is tuned for this case."""
    return not any(is_tuned(one.name, ring, target, small) for one in valid(ring, small))


def fits(named: Named, ring: Ring, target: str, small: bool) -> bool:
    """Whether this kernel has room on the target. Only the AVR is tight."""
    if target != "avr" or stored.find(named.name, ring, target, small):
        return True
    try:
        return bool(source(_built(named, ring, small), target, named.name))
    except TooLarge:
        return False


def choose(ring: Ring, name: str | None, target: str, small: bool) -> Named:
    """The strategy with this name, or the fastest."""
    if name is None:
        return fastest(ring, target, small)
    choices = {named.name: named for named in serving(ring)}
    if name not in choices:
        names = [*choices, *[PRODUCT_FORM.name] * (ring in PRODUCT_FORM.weights)]
        close = difflib.get_close_matches(str(name), names, n=1)
        raise InputError(
            f"{excerpt(ring.name)} has no kernel named {excerpt(name)}; it has {', '.join(names)}"
            + (f". Did you mean {close[0]}?" if close else "")
        )
    if choices[name].small and not small:
        raise InputError(
            f"{name} is exact only for a ternary second operand; "
            "promise one with --small, or small=True in Python"
        )
    return choices[name]
