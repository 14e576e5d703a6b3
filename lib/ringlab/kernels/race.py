"""Measuring several kernels so that their figures compare."""

from collections.abc import Mapping
from dataclasses import replace

from ringlab.errors import InputError
from ringlab.kernels.kernel import Kernel
from ringlab.targets.measurement import Measurement


def race[Label](kernels: Mapping[Label, Kernel], turns: int = 7) -> dict[Label, Measurement]:
    """The measurement of each kernel. Timed kernels take turns, and each keeps its fastest.

    Other work on a machine slows it for seconds at a time. One measurement after another would
    charge that to whichever kernel was running.
    """
    if turns < 1:
        raise InputError(f"a race needs at least one turn, not {turns}")
    found = {label: kernel.measure() for label, kernel in kernels.items()}
    timed = [label for label, one in found.items() if one.basis == "timed"]
    for label in timed * (turns - 1):
        found[label] = min(found[label], kernels[label].measure(), key=lambda one: one.cycles)
    for label in timed:
        one = found[label]
        found[label] = replace(one, error=f"{one.error} The fastest of {turns} turns.")
    return found
