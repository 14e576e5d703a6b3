"""Whether a function that gives wrong results merely expects other inputs than it was given."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ringlab.arithmetic.modular import Ints, centre
from ringlab.judge.comparing.results import expected
from ringlab.judge.contract.call import EntryType
from ringlab.judge.inputs.cases import RANDOM, Case
from ringlab.judge.running.runner import Runner
from ringlab.prover.core.contract import Contract

_RUN_AGAIN = 64
"""A guess is tried on this many of the inputs that failed, and on as many others."""


class _Guess(NamedTuple):
    cases: list[Case]
    """The sampled inputs, changed to suit another convention."""
    advice: str


def _guesses(contract: Contract, cases: Sequence[Case], failed: Sequence[Case]) -> Iterator[_Guess]:
    """The other conventions for the inputs that could explain all the failed cases."""
    q, sides = contract.q, "".join(contract.operands)

    def changed(names: str, low: int, high: int) -> list[Case]:
        """The cases, with the named operands brought into low..high."""

        def moved(x: Ints) -> Ints:
            if high - low == q - 1:
                return (x - low) % q + low
            return np.asarray(centre(x, q).clip(low, high))

        return [
            Case(name, {side: moved(x) if side in names else x for side, x in operands.items()})
            for name, operands in cases
        ]

    words = [np.concatenate(list(case.operands.values())) for case in failed]
    option = "If that is its convention, give --input-range"
    if all(x.min() < 0 for x in words):
        advice = f"It fails only on negative inputs. {option} 0..{q - 1}"
        yield _Guess(changed(sides, 0, q - 1), advice)
    low, high = -(q // 2), (q - 1) // 2
    if all(x.min() < low or x.max() > high for x in words):
        advice = f"It fails only on inputs outside {low}..{high}. {option} {low}..{high}"
        yield _Guess(changed(sides, low, high), advice)
    # Small operands hide any overflow, so they explain only a failure on ordinary ones.
    if len(sides) > 1 and any(case.name == RANDOM for case in failed):
        for side in reversed(sides):
            least, most = contract.operands[side].values
            if most - least >= q - 1:
                advice = f"It does not fail where {side} is −1, 0 or 1. "
                advice += f"If it needs a narrow {side}, give --{side}-range"
                yield _Guess(changed(side, -1, 1), advice)


def likely_cause(runner: Runner, contract: Contract, failed: Sequence[Case]) -> str:
    """Advice on which option to give, or "" if there is none.

    Advice is given only if the function is right on the inputs once they follow that option.
    """
    suite = runner.suite
    types = {name: EntryType(one.bits, one.signed) for name, one in contract.buffers.items()}

    def right(cases: list[Case]) -> bool:
        got = runner.results(cases)
        want = expected(suite.ring, contract, cases)
        return len(got) == len(cases) and not ((got - want) % contract.q).any()

    again = [*failed[:_RUN_AGAIN], *suite.cases[-_RUN_AGAIN:]]
    for cases, advice in _guesses(contract, again, failed):
        operands = (pair for case in cases for pair in case.operands.items())
        fits = all(types[name].holds((int(x.min()), int(x.max()))) for name, x in operands)
        if fits and right(cases):
            return advice
    return ""
