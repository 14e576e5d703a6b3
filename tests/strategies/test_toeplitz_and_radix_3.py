"""Whole chains through a trinomial's Toeplitz form, or through Schönhage's radix-3 form."""

import numpy as np
import pytest

from ringlab import Kernel, Strategy, Workload
from ringlab.kernels.kernel import variant
from ringlab.kernels.portable import portable
from ringlab.strategies import chains
from support.oracle import assert_multiplies, operands, sage_products

SMALL = [
    ("4591, x^23-x-1", "toeplitz()"),
    ("4591, x^23-x-1", "toeplitz(24).toom(4).karatsuba()"),
    ("2048, x^24-5*x-6", "toeplitz().toom(4).karatsuba(3)"),
    ("2, x^15+x^7+1", "toeplitz(16).karatsuba(layers=2)"),
    ("3, x^15-x-1", "toeplitz(16).karatsuba().lift(257)"),
    ("8380417, x^12-x^6+1", "toeplitz().toom(3)"),
    ("4591, x^32+1", "bruun(2).toeplitz().karatsuba()"),
    ("2048, x^27-1", "schoenhage(3, radix=3).symbolic_fft()"),
    ("2, x^27-1", "schoenhage(3, radix=3).symbolic_fft()"),
    ("2, x^18+x^9+1", "schoenhage(3, radix=3).symbolic_fft()"),
    ("4591, x^27+1", "schoenhage(3, radix=3).symbolic_fft()"),
    ("8380417, x^27-1", "schoenhage(3, radix=3).symbolic_fft(1).symbolic_fft()"),
    ("1073741824, x^27-1", "schoenhage(3, radix=3).symbolic_fft()"),
    ("2048, x^27+1", "schoenhage(3, radix=3).symbolic_fft(1)"),
    ("2048, x^36-1", "schoenhage(2, radix=3).symbolic_fft(1)"),
    ("2048, x^8+x^4+1", "schoenhage(4, radix=3).symbolic_fft()"),
    ("2048, x^16+x^8+1", "schoenhage(2, radix=3).symbolic_fft()"),
    ("2048, x^18+x^9+1", "schoenhage(3, radix=3)"),
    ("97, x^54-1", "cooley_tukey(2).schoenhage(3, radix=3).symbolic_fft()"),
    ("97, x^54-1", "schoenhage(3, 3).good_thomas(9, 2).symbolic_fft().cooley_tukey(2)"),
    ("2048, x^54-1", "schoenhage(6, radix=3).symbolic_fft().toeplitz().toom(4)"),
    ("2048, x^54-1", "schoenhage(6, radix=3).symbolic_fft().embed().toom(3)"),
    ("2048, x^81-1", "schoenhage(9, 3).symbolic_fft().schoenhage(3, 3).symbolic_fft()"),
]
REAL = [
    ("sntrup761", "toeplitz(768).karatsuba(layers=6)"),
    ("sntrup761", "toeplitz(768).toom(4)"),
    ("ntruhrss701", 'embed("x^1458+x^729+1").schoenhage(27, radix=3).symbolic_fft()'),
]


@pytest.mark.parametrize(
    ("ring", "chain"), SMALL + [pytest.param(*one, marks=pytest.mark.slow) for one in REAL]
)
def test_a_chain_is_proved_and_equals_sages_product(ring, chain):
    strategy = chains.follow(Strategy(ring), chain)
    assert strategy.verify().title.startswith("Proved")
    assert_multiplies(strategy.multiply, strategy.ring, *operands(strategy.ring, False))


@pytest.mark.slow
@pytest.mark.parametrize(("ring", "chain"), SMALL + REAL)
def test_its_portable_c_equals_sages_product(ring, chain):
    strategy = chains.follow(Strategy(ring), chain)
    kernel = variant(Kernel(strategy), "portable", portable(strategy))
    assert_multiplies(kernel, strategy.ring, *operands(strategy.ring, False))


def test_the_toeplitz_form_leaves_b_ternary():
    strategy = Strategy("4591, x^23-x-1", small=True).toeplitz(24).by_signs()
    strategy.verify()
    assert_multiplies(strategy.multiply, strategy.ring, *operands(strategy.ring, True))


@pytest.mark.slow
@pytest.mark.parametrize(("ring", "chain"), [SMALL[1], SMALL[7]])
def test_a_sum_of_products_goes_back_as_one(ring, chain):
    strategy = chains.follow(Strategy(ring, Workload(shape=(1, 2))), chain)
    a, b = (x[:2] for x in operands(strategy.ring, False))
    wanted = sage_products(strategy.ring, a, b).sum(axis=0)
    assert not np.any((np.asarray(Kernel(strategy)(a[None], b)) - wanted) % strategy.ring.q)


@pytest.mark.slow
def test_the_first_row_of_ntru_prime_costs_no_product():
    strategy = Strategy("sntrup761").toeplitz(768).toom(4).karatsuba(3).karatsuba(layers=2)
    assert [(leaf.count, *leaf.b_shape) for leaf in strategy.leaves] == [(378, 16)]
    assert strategy.cost().rows[-1]["products"] == 378 * 16**2
