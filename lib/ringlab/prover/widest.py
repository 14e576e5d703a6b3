"""The widest inputs for which a transform is proved."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count

from ringlab.prover.core.contract import Contract
from ringlab.prover.core.decision import Decision, decide
from ringlab.prover.core.image import Image
from ringlab.prover.core.process import CallStopped
from ringlab.prover.hints import hints
from ringlab.prover.obstacles import Obstacles
from ringlab.prover.proof import Widest
from ringlab.symbolic.circuit import Span
from ringlab.symbolic.values import same, span

_GUESSES = 12
"""After so many extrapolations, the search only halves its interval."""
_NEAR = 256
"""An extrapolation is expected to miss by less than its distance divided by this."""


def output_span(decision: Decision) -> Span:
    """The least range that holds the proved ranges of all outputs."""
    ends = [end for x in decision.execution.outputs for end in span(x)]
    return min(ends), max(ends)


def widest(
    image: Image,
    contract: Contract,
    where: Callable[[int], str],
    deadline: float,
    own: Decision | None = None,
) -> Widest | None:
    """Search for the greatest r such that the transform is proved right modulo q on −r..r.

    The inputs are 0..r if the contract has no negative ones, and the result is None if no r will
    do. Each attempt is a whole proof, so we save attempts by extrapolating how the words fill up
    between two bounds that are proved. The contract's `own` decision may save the first attempt.
    """
    low, high = contract.operands["a"].values
    buffer = next(one for one in contract.buffers.values() if one.holds)
    limit = 1 << buffer.bits - buffer.signed
    buffers = {name: one._replace(residues=None) for name, one in contract.buffers.items()}

    def inputs(r: int) -> Span:
        return (-r if low < 0 and buffer.signed else 0), min(r, limit - 1)

    # `good` keeps the least and the greatest r that are proved, and `bad` is the least that is not.
    good: dict[int, Decision] = {}
    bad, failure = limit + 1, None
    r = max(-low, high, 1)
    gap = 1
    for attempt in count():
        operand = contract.operands["a"]._replace(values=inputs(r))
        wider = replace(contract, operands={"a": operand}, buffers=buffers, output_range=None)
        try:
            if own and _covers(own, inputs(r)):
                decision = own
            else:
                decision = decide(image, wider, hints, deadline)
        except CallStopped:
            return None
        if decision.proved:
            # Bounds are rounded, so their growth is measured over the longest distance.
            proved = sorted((good | {r: decision}).items())
            good = dict([proved[0], proved[-1]])
        else:
            bad, failure = r, decision
        best = max(good, default=0)
        if best + 1 == bad:
            break
        middle = (best + bad) // 2
        if len(good) < 2:
            # Two bounds that are proved are needed first, and a smaller one is the safer guess.
            if best > 8 and attempt < _GUESSES:
                r = best // 2
            elif good:
                r = middle
            else:
                r = bad // 16
            r = max(r, 1)
        elif attempt >= _GUESSES:
            r = middle
        else:
            guess = min(_extrapolated(good) or limit, limit)
            if best < guess < bad:
                r, gap = guess, 1
            elif guess <= best:
                # Rounding leaves a bound or two past the guess, so the first two steps are single.
                r, gap = min(best + max(1, gap // 2), middle), 2 * gap
            else:
                # A guess from afar is slightly off, and a bound just below it gives a better one.
                r, gap = max(bad - gap * max(1, (bad - best) // _NEAR), middle), 4 * gap
    if not good:
        return None
    beyond = None
    if failure:
        step, reason = Obstacles(failure).first()
        beyond = f"{where(failure.execution.process.trace[step])} {reason}"
    return Widest(inputs(best), output_span(good[best]), beyond)


def _covers(decision: Decision, words: Span) -> bool:
    """Whether the decision is a proof for inputs in exactly this range, stored as they are."""
    execution = decision.execution
    pairs = zip(execution.operands["a"], execution.stored["a"], strict=True)
    return decision.proved and all(same(x, y) and span(x) == words for x, y in pairs)


def _extrapolated(good: dict[int, Decision]) -> int | None:
    """Where the first word would be full, if each goes on growing as it did between two bounds."""
    (r, before), (s, after) = ((bound, _shares(one)) for bound, one in sorted(good.items()))
    rooms = [
        (1 - share) / (share - before[step])
        for step, share in after.items()
        if share > before.get(step, 1)
    ]
    if not rooms:
        return None
    # The least room is that of the bound which was rounded up most, so a near guess falls short.
    room = min(rooms) * (s - r)
    return s + (round(room) if room < _NEAR else int(room))


def _shares(decision: Decision) -> dict[int, float]:
    return decision.execution.process.circuit.fullest
