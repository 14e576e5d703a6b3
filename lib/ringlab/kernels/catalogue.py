"""Which kernels there are, on which targets, and which one to use when none is named."""

import difflib
from functools import lru_cache
from math import inf

from ringlab.errors import InputError
from ringlab.kernels import cortex_m4, stored
from ringlab.kernels.cortex_m4 import good
from ringlab.kernels.portable import portable
from ringlab.kernels.source import Source
from ringlab.kernels.tuning import Tuning
from ringlab.report import excerpt
from ringlab.rings.ring import Ring
from ringlab.strategies.named import NAMED, Named
from ringlab.strategies.strategy import Strategy
from ringlab.targets.cortex_a72 import CortexA72
from ringlab.targets.cortex_m4 import CortexM4
from ringlab.targets.host import Host
from ringlab.targets.library import Library

TARGETS: dict[str, type[Library]] = {"host": Host, "cortex-m4": CortexM4, "cortex-a72": CortexA72}
_TUNINGS = {"cortex-m4": cortex_m4.TUNINGS}


def checked_target(target: str) -> str:
    if target not in TARGETS:
        raise InputError(f"no target is named {excerpt(target)}; there are {', '.join(TARGETS)}")
    return target


def _tuning(name: str | None, ring: Ring, target: str, small: bool) -> Tuning | None:
    offered = (one for one in _TUNINGS.get(target, ()) if one.name == name and small >= one.small)
    return next((one for one in offered if one.suits(ring)), None)


def is_tuned(name: str, ring: Ring, target: str, small: bool = True) -> bool:
    """Whether this named kernel runs tuned stages, told without generating its source."""
    return _tuning(name, ring, target, small) is not None


def source(strategy: Strategy, target: str, name: str | None = None) -> Source:
    """Tuned stages where the target has them for this chain, and portable C otherwise."""
    if tuning := _tuning(name or identify(strategy), strategy.ring, target, strategy.small):
        return tuning.source(strategy) or portable(strategy)
    # Good's assembly also serves chains with no name: other rings, primes and roots.
    return (target == "cortex-m4" and good.tuned(strategy)) or portable(strategy)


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

    return min(valid(ring, small), key=cycles)


def choose(ring: Ring, name: str | None, target: str, small: bool) -> Named:
    """The strategy with this name, or the fastest."""
    if name is None:
        return fastest(ring, target, small)
    choices = {named.name: named for named in serving(ring)}
    if name not in choices:
        close = difflib.get_close_matches(str(name), choices, n=1)
        raise InputError(
            f"{excerpt(ring.name)} has no kernel named {excerpt(name)}; it has {', '.join(choices)}"
            + (f". Did you mean {close[0]}?" if close else "")
        )
    if choices[name].small and not small:
        raise InputError(
            f"{name} is exact only for a ternary second operand; "
            "promise one with --small, or small=True in Python"
        )
    return choices[name]
