"""Reductions of numbers so small that a part of them is exact by accident are still followed."""

from itertools import product

import pytest

from ringlab.symbolic.circuit import Circuit, Kind
from ringlab.symbolic.division import congruent, floor, signed
from ringlab.symbolic.evaluation import Evaluation
from ringlab.symbolic.values import span, unknown


def loose_quotients(x, q):
    """Those on which x depends modulo q, as no right reduction lets it."""
    weights = {x.node: x.factor}
    for node in reversed(x.node.circuit.nodes):
        for inner, c in node.terms:
            weights[inner] = weights.get(inner, 0) + weights.get(node, 0) * c
    return [node for node, c in weights.items() if node.kind is Kind.QUOTIENT and c % q]


def montgomery(x, c, q, floor=floor, signed=signed):
    low = signed(x * (c * pow(q, -1, 2**16) % 2**16), 16)
    return floor(x * c, 16) - floor(low * q, 16)


def reduced(x, q):
    return floor(x - signed(x * pow(q, -1, 2**32), 32) * q, 32)


@pytest.mark.parametrize("c", range(10, 320, 60))
def test_the_high_halves_of_a_sum_of_ternary_numbers_share_their_quotient(c):
    def centred(x, k):
        return (x + 2 ** (k - 1)) % 2**k - 2 ** (k - 1)

    circuit = Circuit()
    a, b = unknown(circuit, -1, 1), unknown(circuit, -1, 1)
    result = montgomery(a * 318 + b, c, 641)
    assert not loose_quotients(result, 641)
    for u, v in product([-1, 0, 1], repeat=2):
        plain = montgomery(u * 318 + v, c, 641, int.__rshift__, centred)
        assert Evaluation(circuit, {a.node: u, b.node: v})(result) == plain


def test_the_high_halves_of_a_reduced_number_that_has_few_values_do_too():
    first = montgomery(unknown(circuit := Circuit(), -8, 8), 223, 10753)
    assert not loose_quotients(montgomery(first + unknown(circuit, -8, 8), 4188, 10753), 10753)


def test_plantards_reduction_with_a_small_multiplier():
    circuit = Circuit()
    wide = sum(unknown(circuit, -(10**7), 10**7) for _ in range(12))
    x = floor(signed(wide * 960535817, 32) * 313 + 2**31, 32)
    result = floor(signed(floor(x * 397936267, 16) + 2, 16) * 313, 16)
    assert not loose_quotients(result, 313)


def test_the_low_half_of_montgomerys_result_is_not_traced_back_through_it():
    q, circuit = 842311, Circuit()

    a, b = (reduced(unknown(circuit, -(2**40), 2**40), q) for _ in range(2))
    # This constant could be −15265 written without its sign.
    result = reduced(a * 50271 + b * 28860, q)
    assert span(congruent(result, 16)) == span(result)
