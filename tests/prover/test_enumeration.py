"""The range that comes from trying every value of the one node that decides a result."""

from random import Random

import pytest

from ringlab.prover.core.enumeration import MOST_VALUES, enumerated
from ringlab.symbolic.circuit import Circuit
from ringlab.symbolic.division import floor
from ringlab.symbolic.values import Form, unknown, within


def ranges(x):
    return [
        tuple(sorted(x.factor * end + x.constant for end in ends)) for ends in enumerated(x.node)
    ]


def test_each_range_holds_the_values_and_the_last_is_exact():
    random, tried = Random(0), 0
    for _ in range(40):
        low, high = -random.randrange(200), random.randrange(1, 200)
        steps = [[random.randrange(-999, 1000) for _ in range(4)] for _ in range(3)]

        def program(x, floor, steps=steps):
            for a, b, c, d in steps:
                x = x * a + floor(x * b + c, 9 + c % 8) * d
            return x

        if isinstance(y := program(unknown(Circuit(), low, high), floor), Form):
            values = [program(x, int.__rshift__) for x in range(low, high + 1)]
            found, tried = ranges(y), tried + 1
            assert all(least <= min(values) and max(values) <= most for least, most in found)
            assert found[-1] == (min(values), max(values))
    assert tried > 30


def test_nothing_is_said_of_two_inputs_or_of_a_product():
    a, b = (unknown(circuit, -9, 9) for circuit in [Circuit()] * 2)
    assert ranges(floor(a * 5, 2) + b) == ranges(floor(a * 5, 2) + a * a) == []


@pytest.mark.parametrize(("count", "tried"), [(MOST_VALUES, 1), (MOST_VALUES + 1, 0)])
def test_only_so_many_values_are_tried(count, tried):
    assert len(ranges(floor(unknown(Circuit(), 1, count) * 5, 4))) == tried


def test_no_value_may_wrap_in_64_bits_whatever_its_proved_range():
    a = unknown(Circuit(), 0, 1000)
    assert ranges(floor(a * (2**60 + 1), 62)) == []
    # A range that is proved from other facts need not hold for all the values that are tried.
    h = within(floor(a * (2**40 + 1), 42), 0, 3)
    assert len(ranges(h * (2**50 + 1) + a)) == 1
    assert ranges(h * (2**57 + 1) + a) == []
