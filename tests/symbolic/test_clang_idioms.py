"""What Clang makes of the usual reductions keeps a tight range."""

from itertools import product

import numpy as np
import pytest

from ringlab.symbolic.circuit import Circuit
from ringlab.symbolic.division import floor, remainder
from ringlab.symbolic.evaluation import Evaluation
from ringlab.symbolic.logic import equal, less, maximum, select
from ringlab.symbolic.progressions import sum_of_floors
from ringlab.symbolic.values import span, unknown
from ringlab.symbolic.words import Word

Q = 3329


@pytest.mark.parametrize("bits", [16, 32])
@pytest.mark.parametrize("zeta", [1, 1653, 62207 // 2])
def test_a_modulus_that_is_written_without_its_sign(bits, zeta):
    def reduction(a, floor):
        return a * zeta + floor(a * (zeta * 2**32 // Q) + 2**31, 32) * (2**bits - Q)

    results = (reduction(np.arange(-Q, Q + 1), np.right_shift) + Q) % 2**bits - Q
    a, b = (unknown(circuit, -Q, Q) for circuit in [Circuit()] * 2)
    low, high = span(Word.of(reduction(a, floor) + b, bits).signed)
    assert -Q // 2 - Q - 1 <= low <= results.min() - Q
    assert results.max() + Q <= high <= Q // 2 + Q + 1


def test_a_conditional_subtraction_that_compares_the_dividend():
    circuit = Circuit()
    a = unknown(circuit, 0, Q - 1)
    wide = a * 1653 + remainder(a * 1653 * (-pow(Q, -1, 2**16) % 2**16), 16) * Q
    result = select(less(wide, Q << 16), floor(wide, 16), floor(wide, 16) - Q)
    assert span(result) == (0, Q - 1)
    for x in range(Q):
        assert Evaluation(circuit, {a.node: x})(result) == x * 1653 * pow(2, -16, Q) % Q


def test_an_unsigned_comparison_by_a_maximum():
    a = unknown(Circuit(), 0, 2 * Q - 1)
    assert span(a - equal(a, maximum(a, Q)) * Q) == (0, Q - 1)


def test_plantards_high_half_is_all_ones_only_for_a_negative_product():
    def is_all_ones(low):
        c = unknown(Circuit(), low, Q * Q)
        return span(equal(remainder(floor(c * pow(Q, -1, 2**32), 16), 16), 2**16 - 1))

    assert is_all_ones(1 - Q) == (0, 0)
    assert is_all_ones(-Q) == (0, 1)


def test_a_sum_of_floors_is_the_plain_one():
    for count, step, start, modulus in product(range(7), range(-9, 10), range(-9, 10), [1, 4, 7]):
        plain = sum((start + step * i) // modulus for i in range(count))
        assert sum_of_floors(count, step, start, modulus) == plain
