"""A strict strategy refuses whatever data of a user's would make it multiply wrongly."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from ringlab import InputError, Refuted, Scheme, Strategy
from ringlab.strategies import chains
from ringlab.transforms.rotate import rotate
from support.oracle import assert_multiplies, operands, sage_products

EVALUATION = [[1, 0], [1, -1], [0, 1]]
INTERPOLATION = [[1, 0, 0], [1, -1, 1], [0, 0, 1]]
WRONG = Scheme.of("one wrong sign", EVALUATION, [[1, 0, 0], [1, 1, 1], [0, 0, 1]])


def with_one_wrong_sign():
    """Every such scheme but those that negate a whole row of evaluation, which does no harm."""
    for i, j in zip(*np.nonzero(INTERPOLATION), strict=True):
        rows = np.array(INTERPOLATION)
        rows[i, j] *= -1
        yield Scheme.of("mine", EVALUATION, rows)
    yield Scheme.of("mine", [[1, 0], [1, 1], [0, 1]], INTERPOLATION)


@pytest.mark.parametrize("start", [Strategy.embed, Strategy.toeplitz])
@pytest.mark.parametrize("ring", ["2048, x^8-1", "17, x^8+1"])
def test_any_wrong_sign_is_refused_with_operands_that_show_it(ring, start):
    for scheme in with_one_wrong_sign():
        with pytest.raises(Refuted, match="should be") as refused:
            start(Strategy(ring)).scheme(scheme)
        found = refused.value.counterexample
        careless = start(Strategy(ring, strict=False)).scheme(scheme)
        [expected] = sage_products(careless.ring, [found.a], [found.b])
        got = careless.multiply(found.a, found.b)
        assert got[found.position] == found.got != found.expected == expected[found.position]


def negated_back(product):
    return replace(rotate(product, 1), scale=-1)


@pytest.mark.parametrize(
    "chain",
    [
        lambda s: s.embed().karatsuba().scheme(WRONG),
        lambda s: s.cooley_tukey().separate(int).branch(None, lambda s: s.embed().scheme(WRONG)),
        lambda s: s.rader(3, lambda s: s.embed().scheme(WRONG)),
        lambda s: s.then(negated_back),
        lambda s: s.then(lambda _: Strategy(s.ring, strict=False).lift(101).steps),
    ],
    ids=["below a scheme", "in a branch", "in a convolution", "a step", "a lift"],
)
def test_wrong_data_is_refused_anywhere_in_a_chain_unless_that_is_not_strict(chain):
    with pytest.raises(Refuted) as refused:
        chain(Strategy("97, x^12-1"))
    assert refused.value.counterexample
    careless = chain(Strategy("97, x^12-1", strict=False))
    a, b = operands(careless.ring, False)
    assert (careless.multiply(a, b) != sage_products(careless.ring, a, b)).any()


def test_a_scheme_is_judged_modulo_its_own_ring():
    modulo_17 = Scheme.of("16 for -1", EVALUATION, [[1, 0, 0], [1, 16, 1], [0, 0, 1]])
    strategy = Strategy("17, x^8+1").embed().scheme(modulo_17)
    assert_multiplies(strategy.multiply, strategy.ring, *operands(strategy.ring, False))
    with pytest.raises(Refuted):
        Strategy("19, x^8+1").embed().scheme(modulo_17)


def test_no_scheme_has_a_fraction_where_tuned_code_would_round_it():
    with pytest.raises(InputError, match="must have integers"):
        replace(WRONG, evaluation=((Fraction(1, 3), Fraction(0)), *WRONG.evaluation[1:]))


@pytest.mark.parametrize(
    "trick",
    ["cooley_tukey(2, 2, {})", "gentleman_sande(2, 1, {})", "twist(1, {})", "twist({})"],
)
def test_every_root_that_is_taken_is_right_also_where_q_is_composite(trick):
    taken = []
    for q, modulus in product((17, 65), ("x^4-1", "x^4+1")):
        start = Strategy(f"{q}, {modulus}")
        for root in range(q):
            with suppress(InputError):
                taken.append(chains.follow(start, trick.format(root)))
    assert taken
    for strategy in taken:
        assert_multiplies(strategy.multiply, strategy.ring, *operands(strategy.ring, False))
