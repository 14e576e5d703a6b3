"""A paper's claim with what we computed for it, and the ways to check one."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from typing import Any

import numpy as np

from ringlab.errors import NotApplicable
from ringlab.papers.records import published
from ringlab.rings.ring import Ring
from ringlab.strategies import Refuted, Strategy
from ringlab.strategies.named import NAMED

CONFIRMED, DIFFERS, HARDWARE = VERDICTS = "confirmed", "differs", "needs hardware"

ROUGH = 2.5
"""Points by which a rough percentage may be off: it is then right to the nearest five."""

type Outcome = tuple[bool, str]
"""Whether a check passed, and what it found."""


class Cause(StrEnum):
    """Whether the extraction of the paper's text may be at fault. This is a model's judgement."""

    EXTRACTION = "probably our extracted text"
    UNCLEAR = "perhaps our extracted text, or our reading"
    PRINTED = "no usual fault of extraction"


@dataclass(frozen=True)
class CheckedClaim:
    """What a paper says at some place, what we computed for it, and whether the two agree."""

    place: str
    claim: str
    found: str
    holds: bool | None
    """None if no computation decides it."""
    cause: Cause = Cause.UNCLEAR
    """Shown only if the claim does not hold."""
    mended: bool | None = None
    """Whether the same check passes with our correction, if we have one."""
    paper: str = ""

    @property
    def verdict(self) -> str:
        if self.holds is None:
            return HARDWARE
        return CONFIRMED if self.holds else DIFFERS


def fact(place: str, claim: str, outcome: Outcome, cause: Cause = Cause.UNCLEAR) -> CheckedClaim:
    """Record a claim that one check decides."""
    holds, found = outcome
    return CheckedClaim(place, claim, found, bool(holds), cause)


def figures(
    place: str,
    claim: str,
    printed: str,
    computed: Iterable[float],
    cause: Cause = Cause.UNCLEAR,
    within: float | None = None,
) -> CheckedClaim:
    """Check numbers against ours. `printed` has them as in the paper, with spaces between them.

    Unless `within` allows more, a number may be off by less than one in its last digit, since
    authors round or cut off.
    """
    pairs = list(zip(map(Decimal, printed.split()), map(float, computed), strict=True))
    shown, off = [], []
    for theirs, ours in pairs:
        digits = -int(theirs.as_tuple().exponent)
        if abs(ours - float(theirs)) >= (within or 10**-digits):
            off.append(str(theirs))
        shown.append(f"{ours:.0f}" if ours.is_integer() else f"{ours:.{digits + 1}f}")
    found = ", ".join(shown)
    if 0 < len(off) < len(pairs):
        found += f"; all agree but {', '.join(off)}"
    return CheckedClaim(place, f"{claim}: {', '.join(printed.split())}", found, not off, cause)


def misprint[T](
    place: str,
    claim: str,
    check: Callable[[T], Outcome],
    printed: T,
    correction: tuple[str, T],
    cause: Cause = Cause.UNCLEAR,
) -> CheckedClaim:
    """Check a suspected misprint twice: with what is `printed`, and with our correction.

    `correction` is a pair: its description in words, and the value to check.
    """
    description, corrected = correction
    holds, found = check(printed)
    mended, found_then = check(corrected)
    both = f"{found}. With {description}: {found_then}"
    return CheckedClaim(place, claim, both, bool(holds), cause, bool(mended))


def tally(results: Iterable[Any], what: str) -> Outcome:
    """Count the true results. The check passes if there are results, and all are true."""
    passed = list(map(bool, results))
    return bool(passed) and all(passed), f"{sum(passed):,} of {len(passed):,} {what}"


def cell(paper: str, table: int, row: str, column: str) -> int | float:
    [value] = published(paper, table, row=row, column=column)
    return value.amount


def saving(old: float, new: float) -> float:
    """How much less the new cost is, in per cent of the old."""
    return 100 * (1 - new / old)


def strategy(name: str, ring: str) -> Strategy:
    """The chain that our kernel of this name follows."""
    [named] = [one for one in NAMED if one.name == name and one.serves(Ring(ring))]
    return named.chain(Strategy(ring, named.small))


def proved(chain: Strategy) -> Outcome:
    """Prove the chain with `verify()`, and report the leaves that it ends in."""
    try:
        chain.verify()
    except (Refuted, NotApplicable) as refusal:
        return False, str(refusal).partition("\n")[0]
    return True, f"proved for all inputs; {_leaves(chain)}"


def tried(chain: Strategy) -> Outcome:
    """Test the chain on one random product, where a proof would take seconds."""
    ring = chain.ring
    a, b = ring.representatives(np.random.default_rng(0).integers(0, ring.q, (2, ring.n)))
    holds, found = tally(chain.multiply(a, b) == ring.multiply(a, b), "coefficients")
    return holds, f"{found} of a random product are right; {_leaves(chain)}"


def _leaves(chain: Strategy) -> str:
    counts = Counter[int]()
    for leaf in chain.leaves:
        counts[leaf.b_shape[0]] += leaf.count
    return "the leaves are " + " and ".join(f"{n} of length {size}" for size, n in counts.items())
