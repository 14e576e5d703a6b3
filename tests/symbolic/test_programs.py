"""Results and ranges of random programs, against Python's integers."""

import random

import pytest

from ringlab.symbolic import division, logic, progressions, values
from ringlab.symbolic.circuit import FloorRatio
from ringlab.symbolic.expansion import Expansion
from support.programs import Program


def check_programs(bits, count):
    for seed in range(count):
        rng = random.Random(f"{bits} {seed}")
        Program(rng, bits).grow(rng.randint(1, 8)).check()


@pytest.mark.slow
@pytest.mark.parametrize("bits", [3, 4, 6, 8, 16, 32])
def test_results_are_right_and_in_their_ranges(bits):
    check_programs(bits, 300)


def narrower_ranges(patch):
    def tightest(terms, true=values.tightest):
        (low, high), support = true(terms)
        return (low, high - (high - low > 4)), support

    patch.setattr(values, "tightest", tightest)


def no_remainders(patch):
    def substitute_ratio(form, node, true=Expansion.substitute_ratio):
        met, form.high = true(form, node), form.low
        return met

    patch.setattr(Expansion, "substitute_ratio", substitute_ratio)


def late_thresholds(patch):
    def preimage(ratio, low, high, true=FloorRatio.preimage):
        first, last = true(ratio, low, high)
        return first + 1, last

    patch.setattr(FloorRatio, "preimage", preimage)


def swapped_branches(patch):
    patch.setattr(logic, "branches", lambda *given, true=logic.branches: true(*given)[::-1])


def narrower_images(patch):
    def image(ratio, low, high, true=FloorRatio.image):
        first, last = true(ratio, low, high)
        return first + 1, last - 1

    patch.setattr(FloorRatio, "image", image)


def ends_never_taken(patch):
    patch.setattr(progressions, "_takes", lambda *_: False)


def too_many_wraps(patch):
    def less_wraps(x, whole, k, true=division._less_wraps):
        return true(x, {node: c + (c > 0) for node, c in whole.items()}, k)

    patch.setattr(division, "_less_wraps", less_wraps)


FAULTS = [narrower_ranges, no_remainders, late_thresholds, swapped_branches]


@pytest.mark.parametrize("fault", [*FAULTS, narrower_images, ends_never_taken, too_many_wraps])
def test_a_planted_fault_is_found(fault, monkeypatch):
    fault(monkeypatch)
    with pytest.raises(AssertionError):
        check_programs(4, 300)
