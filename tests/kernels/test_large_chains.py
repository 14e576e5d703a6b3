"""Chains far larger than the named ones, whose offsets and frames do not fit an immediate."""

import pytest

from ringlab import Kernel, Strategy
from ringlab.strategies import chains
from support.oracle import assert_multiplies, operands

CHAINS = {
    "an offset past 8 kB": (
        "cortex-m4",
        "2048, x^1373-1",
        "toeplitz(1440).toom(4).toom(3, layers=2).karatsuba(2, layers=2)",
    ),
    "a frame past 8 kB": (
        "cortex-m4",
        "512, x^4603-1",
        "toeplitz(4608).toom(3).toom(4).karatsuba(2, layers=5)",
    ),
    "a plain product": ("cortex-m4", "8192, x^4603+1", "embed(4608).toom(3).karatsuba(layers=7)"),
}


@pytest.mark.slow
@pytest.mark.parametrize(("target", "ring", "chain"), CHAINS.values(), ids=CHAINS)
def test_a_large_tuned_chain_gives_sages_product(target, ring, chain):
    kernel = Kernel(chains.follow(Strategy(ring), chain), target)
    assert kernel.tuned
    a, b = (rows[:3] for rows in operands(kernel.ring, False, 1))
    assert_multiplies(kernel, kernel.ring, a, b)
