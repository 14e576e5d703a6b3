"""The ranges of well-known reductions, against every input."""

import numpy as np
import pytest

from ringlab.symbolic.circuit import Circuit, Kind
from ringlab.symbolic.division import floor, signed
from ringlab.symbolic.evaluation import Evaluation, OutOfRange
from ringlab.symbolic.values import span, unknown, within
from ringlab.symbolic.words import Word
from support.programs import centred

Q, ZETA = 3329, 1653
SHORTS = -(2**15), 2**15 - 1


def barrett(a, floor, _):
    return a - floor(a * 20159 + 2**25, 26) * Q


def floored_barrett(a, floor, _):
    return a - floor(a * 20159, 26) * Q


def montgomery(a, floor, signed):
    return floor(a * ZETA - signed(a * ZETA * pow(Q, -1, 2**16), 16) * Q, 16)


def montgomery_by_high_halves(a, floor, signed):
    return floor(a * ZETA, 16) - floor(signed(a * ZETA * pow(Q, -1, 2**16), 16) * Q, 16)


def plantard(a, floor, signed):
    twisted = centred(ZETA * pow(Q, -1, 2**32), 32)
    return floor((signed(floor(a * twisted, 16), 16) + 8) * Q, 16)


def conditional_addition(a, floor, _):
    return a - floor(a, 15) * Q


@pytest.mark.parametrize(
    ("reduction", "inputs", "bound"),
    [
        (barrett, SHORTS, (-(Q // 2), Q // 2)),
        (floored_barrett, SHORTS, (0, Q)),
        (montgomery, SHORTS, (-(Q + ZETA) // 2, (Q + ZETA) // 2)),
        (montgomery_by_high_halves, SHORTS, (-(Q + ZETA) // 2 - 1, (Q + ZETA) // 2 + 1)),
        (plantard, SHORTS, (-(Q + 1) // 2, Q // 2)),
        (conditional_addition, (-Q, Q - 1), (0, Q - 1)),
    ],
)
def test_a_range_holds_every_result_and_meets_the_textbook_bound(reduction, inputs, bound):
    results = reduction(np.arange(inputs[0], inputs[1] + 1), np.right_shift, centred)
    low, high = span(reduction(unknown(Circuit(), *inputs), floor, signed))
    assert bound[0] <= low <= results.min() <= results.max() <= high <= bound[1]


@pytest.mark.parametrize(("top", "quotients"), [(2**14 - 1, 0), (2**14, 1)])
def test_only_a_sum_that_can_overflow_needs_a_quotient(top, quotients):
    circuit = Circuit()
    x, y = (Word.of(unknown(circuit, -top, top), 16) for _ in range(2))
    assert span((x + y).signed)[1] <= 2**15 - 1
    assert sum(node.kind is Kind.QUOTIENT for node in circuit.nodes) == quotients


def test_an_evaluation_objects_to_a_false_range():
    circuit = Circuit()
    x, y = unknown(circuit, 0, 3), unknown(circuit, 0, 3)
    total = within(x + y, 0, 5)
    assert Evaluation(circuit, {x.node: 3, y.node: 2})(total) == 5
    with pytest.raises(OutOfRange):
        Evaluation(circuit, {x.node: 3, y.node: 3})


def test_no_code_can_branch_on_an_unknown():
    with pytest.raises(TypeError, match="neither true nor false"):
        bool(unknown(Circuit(), 0, 1))
