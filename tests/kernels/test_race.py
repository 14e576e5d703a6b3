"""A race compares kernels fairly on a machine whose speed changes."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from ringlab import InputError, Kernel, Strategy
from ringlab.kernels.race import race


@pytest.fixture(scope="module")
def timed():
    return race({"real": Kernel(Strategy("17, x^8+1"))}, turns=2)["real"]


def runner(like, cycles, slowdowns):
    return SimpleNamespace(measure=lambda: replace(like, cycles=cycles * next(slowdowns)))


def test_the_method_is_stated(timed):
    assert timed.basis == "timed"
    assert timed.error.endswith("The fastest of 2 turns.")


def test_a_busy_spell_does_not_change_the_winner(timed):
    machine = iter([3, 3, 3, 1, 1, 3])
    found = race({"a": runner(timed, 10, machine), "b": runner(timed, 20, machine)}, turns=3)
    assert {label: one.cycles for label, one in found.items()} == {"a": 10, "b": 20}


def test_a_modelled_kernel_runs_once(timed):
    modelled = replace(timed, basis="modelled", cycles=10)
    assert race({"a": runner(modelled, 10, iter([1]))}) == {"a": modelled}


def test_no_turns_are_refused():
    with pytest.raises(InputError, match="at least one turn"):
        race({}, turns=0)
