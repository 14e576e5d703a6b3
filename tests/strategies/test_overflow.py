"""Take a reduction away: the search finds operands that overflow, or says that it found none."""

from dataclasses import replace

import numpy as np
import pytest

from ringlab import InputError, Kernel, Strategy, Workload
from ringlab.rings.samples import random_operands
from ringlab.strategies import omission
from ringlab.strategies.audit import Audit
from ringlab.strategies.execution import Interpreter
from ringlab.strategies.program import Program
from support.oracle import operands, sage_products

CHAINS = {
    "Cooley-Tukey": lambda: Strategy("12289, x^32+1").cooley_tukey(2, 5),
    "large leaves": lambda: Strategy("12289, x^64+1").cooley_tukey(2, 2),
    "Karatsuba": lambda: Strategy("16381, x^8-x-1").embed().karatsuba(layers=3),
    "even q": lambda: Strategy("16382, x^8+1").embed().karatsuba(layers=2),
    "32 bits": lambda: Strategy("2013265921, x^8+1").cooley_tukey(2, 3),
    "Rader": lambda: Strategy("15361, x^10-1").rader(5),
    "lift": lambda: Strategy("2048, x^16+1").lift(7681, 12289).cooley_tukey(2, 4),
    "lost bits": lambda: Strategy("2048, x^8-1").toeplitz().toom(4),
    "branches": lambda: Strategy("12289, x^16-1").split("x^8-1", "x^8+1").cooley_tukey(2, 3),
    "signs": lambda: Strategy("4591, (x+2)^6", small=True).embed().by_signs(),
    "weights": lambda: Strategy("12289, x^16+1", Workload(900, b_weight=3)).toeplitz(),
}


def program(strategy):
    return Program.of(strategy.ring, strategy.workload, strategy.tree)


def assert_real(strategy, found):
    """The compiled C is right with the reduction, and without it is wrong just as predicted."""
    [expected] = sage_products(strategy.ring, [found.a], [found.b])
    replayed = Kernel(strategy).replay(found)
    assert replayed[f"coefficient {found.position}"] == [expected[found.position], found.got]
    assert replayed["wrong coefficients"][0] == 0 < replayed["wrong coefficients"][1]


@pytest.mark.parametrize("name", CHAINS)
def test_the_words_give_sages_product_and_keep_bounds_that_are_found_twice(name):
    strategy = CHAINS[name]()
    sound, (a, b) = program(strategy), operands(strategy.ring, strategy.workload)
    run, audit = Interpreter(sound, a.T, b.T), Audit.of(sound)
    np.testing.assert_array_equal(run.product().T, sage_products(strategy.ring, a, b))
    assert (run.wraps, audit.risks) == ([], [])
    assert all(audit.worst[action] <= action.worst for action in sound.actions)


@pytest.mark.parametrize("name", CHAINS)
def test_no_reduction_can_go_by_the_bounds(name):
    needed = CHAINS[name]().bounds().reductions["without it, % of what fits"]
    assert all(share > 100 for share in needed)


def test_a_needless_reduction_is_told_from_a_needed_one():
    strategy = Strategy("3329, x^4-1").gentleman_sande(2, 2)
    careful = Program.of(strategy.ring, strategy.workload, strategy.tree, inputs=13312)
    first = omission.without(careful, omission.reductions(careful)[0])
    assert Audit.of(first).risks
    small = {s: replace(x, bound=x.bound // 8) for s, x in first.operands.items()}
    assert not Audit.of(replace(first, operands=small)).risks


def test_a_transform_reused_on_larger_inputs():
    strategy = Strategy("3329, x^4-1").gentleman_sande(2, 2)
    assert not strategy.bounds().reductions.rows
    table = strategy.bounds(16, inputs=13312, without=1)
    found = table.overflow
    assert table.where(part="forward_a")["worst case"][:2] == [26624, 53248]
    assert (found.a, found.exact, found.held) == ([13312] * 4, 53248, -12288)
    assert table.note.endswith("Reduce in forward_a at “Gentleman–Sande, degree 2 ↔ 1”.")
    assert_real(strategy, found)


@pytest.mark.parametrize(("times", "safe"), [(1, 8), (4, 6)])
def test_random_inputs_pass_and_the_worst_case_overflows(times, safe):
    q, strategy = 6984193, Strategy("6984193, x^512-1").gentleman_sande(2, 9)
    table = strategy.bounds(32, inputs=times * q, without=1)
    fits = [share <= 100 for share in table.where(part="forward_a")["of the word, %"]]
    found = table.overflow
    assert fits.index(False) == safe
    assert (found.a, found.exact) == ([times * q] * 512, times * q << safe + 1)
    a, b = np.random.default_rng(0).integers(-times * q, times * q + 1, (2, 512, 20))
    sound, lacking = (Interpreter(one, a, b).product() for one in found.programs)
    np.testing.assert_array_equal(lacking, sound)


@pytest.mark.slow
def test_an_overflow_that_no_sample_shows_is_solved_for():
    strategy = Strategy("kyber768").cooley_tukey(2, 7)
    found = strategy.bounds(without=1).overflow
    assert found.description == "operands that were solved for"
    assert max(map(abs, found.a + found.b)) <= 1664
    assert_real(strategy, found)
    a, b = random_operands(strategy.ring, False, 200)
    run = Interpreter(found.programs[1], a.T, b.T)
    run.product()
    assert not run.wraps


@pytest.mark.slow
@pytest.mark.parametrize("name", ["32 bits", "lift"])
def test_overflows_of_other_kinds_are_real(name):
    strategy = CHAINS[name]()
    last = len(strategy.bounds().reductions.rows)
    found = (strategy.bounds(without=k).overflow for k in range(last, 0, -1))
    assert_real(strategy, next(filter(None, found)))


def test_none_found_is_not_called_a_proof():
    strategy = Strategy("8380417, x^128+1", Workload(2, 1, b_weight=39))
    table = strategy.lift(769).cooley_tukey(2, 7).bounds(without=1)
    assert table.overflow is None
    assert "no operands were found that overflow. That is no proof: the bound may be" in table.note


def test_bad_requests():
    strategy = Strategy("kyber768").cooley_tukey(2, 7)
    with pytest.raises(InputError, match="no reduction 0: they are numbered 1 to 3"):
        strategy.bounds(without=0)
    with pytest.raises(InputError, match="1664 to 32767"):
        strategy.bounds(inputs=40000)
    with pytest.raises(InputError, match="an overflow that this kernel's strategy has found"):
        Kernel(strategy).replay(None)
