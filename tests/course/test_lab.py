"""The lab's cases are real: each answer is held against the faulty multiplier itself."""

import numpy as np
import pytest

from ringlab.course import exercise, faulty
from ringlab.course.checker import RIGHT
from ringlab.rings.samples import random_operands

SEEDS = range(12)


def right_on_random_operands(multiply):
    rows = random_operands(multiply.ring, multiply.small, 3)
    wanted = [multiply.ring.multiply(a, b) for a, b in zip(*rows, strict=True)]
    return not ((multiply(*rows) - wanted) % multiply.ring.q).any()


@pytest.mark.slow
@pytest.mark.parametrize("case", ["entering", "weight", "overflow", "zero"])
def test_the_stored_operands_show_the_fault(case):
    # The checker takes the stored answer on trust, so ask the judge. Swapping the signs of both
    # operands gives another answer, which the checker must run.
    for seed in SEEDS:
        drawn = exercise(f"lab.{case}", seed)
        assert drawn.judge(drawn.solution) is None
        assert drawn.judge([[1], [1]])
        if case != "entering":
            assert drawn.verdict([-np.array(p) for p in drawn.solution]).startswith(RIGHT)


@pytest.mark.slow
@pytest.mark.parametrize("case", ["overflow", "zero"])
def test_random_products_miss_the_fault(case):
    assert all(right_on_random_operands(exercise(f"lab.{case}", seed).multiply) for seed in SEEDS)


@pytest.mark.slow
def test_the_stored_constant_repairs_the_compiled_kernel():
    drawn = exercise("lab.scale", 1)
    assert not right_on_random_operands(drawn.multiply)
    assert right_on_random_operands(faulty.scaled_ntt(drawn.q, drawn.solution))


@pytest.mark.slow
def test_the_stored_constant_is_the_first_to_lose_a_bit():
    drawn = exercise("lab.lost_bit", 1)
    constants = np.arange(drawn.solution + 1)
    wrong = drawn.multiply(constants[:, None], [1])[:, 0] != constants
    assert np.flatnonzero(wrong).tolist() == [drawn.solution]


def test_a_suspect_shows_its_code_and_its_constants():
    drawn = exercise("lab.overflow", 1)
    assert drawn.multiply.source.startswith(f"# q = {drawn.q}\ndef lazy_schoolbook(")
