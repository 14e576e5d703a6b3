"""The Toeplitz form of rings other than x^n − c, against the matrix that Sage gives."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from sage.all import Zmod, matrix

from ringlab import Refuted, Strategy
from ringlab.operators import maps
from ringlab.transforms.fold import resize
from ringlab.transforms.toeplitz import toeplitz
from support.oracle import assert_multiplies, operands


@pytest.mark.parametrize(
    ("q", "n", "c", "d"), [(4591, 7, 1, 1), (97, 2, 3, 5), (64, 6, -3, 2), (15, 5, 5, 0)]
)
def test_the_matrix_is_sages_with_c_times_its_last_row_added_to_its_first(q, n, c, d):
    x = Zmod(q)["x"].gen()
    f, a = x**n - c * x - d, np.random.default_rng(n).integers(q, size=n)
    columns = ((x.parent()(a.tolist()) * x**j % f).padded_list(n) for j in range(n))
    wanted = matrix(list(columns)).T.with_added_multiple_of_row(0, n - 1, c)
    [step] = Strategy(f"{q}, {f}").toeplitz().steps
    t = maps.apply(step.a, a, q).tolist()
    assert matrix(Zmod(q), n, n, lambda i, j: t[n - 1 + i - j]) == wanted


@pytest.mark.slow
@pytest.mark.parametrize("q", [2, 12, 97])
def test_every_trinomial_with_a_low_middle_term_has_one(q):
    for n, k, (c, d), spare in product([2, 5, 8], range(1, 5), [(1, 1), (3, 0), (7, 2)], [0, 3]):
        if 2 * k <= n:
            strategy = Strategy(f"{q}, x^{n}-{c}*x^{k}-{d}").toeplitz(n + spare)
            strategy.verify()
            assert_multiplies(strategy.multiply, strategy.ring, *operands(strategy.ring, False))


@pytest.mark.parametrize("ring", ["97, x^9", "97, x^12+x^2+3*x+5", "97, (x+2)^4", "97, x+3"])
def test_so_has_any_modulus_whose_sums_are_short(ring):
    strategy = Strategy(ring).toeplitz()
    strategy.verify()
    assert_multiplies(strategy.multiply, strategy.ring, *operands(strategy.ring, False))


def test_without_the_repair_the_first_coefficient_is_refuted():
    def careless(ring):
        return replace(toeplitz(ring, 8), inverse=resize("drop the padding", 1, (8,), (7,)))

    with pytest.raises(Refuted) as caught:
        Strategy("4591, x^7-x-1").then(careless)
    assert caught.value.counterexample.position == 0
