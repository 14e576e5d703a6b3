"""Chains far larger than the named ones, whose offsets and frames do not fit an immediate."""

import pytest

from ringlab import Kernel, Strategy
from ringlab.strategies import chains
from support.oracle import assert_multiplies, operands

pytestmark = pytest.mark.slow

TUNED = {
    "an offset past 8 kB": (
        "2048, x^1373-1",
        "toeplitz(1440).toom(4).toom(3, layers=2).karatsuba(2, layers=2)",
    ),
    "a frame past 16 kB": ("512, x^4603-1", "toeplitz(4608).toom(3).toom(4).karatsuba(layers=5)"),
    "a plain product": ("8192, x^4603+1", "embed(4608).toom(3).karatsuba(layers=7)"),
}


def checked_kernel(ring, chain):
    """The chain on the Cortex-M4, where it must give Sage's product."""
    kernel = Kernel(chains.follow(Strategy(ring), chain), "cortex-m4")
    a, b = (rows[:3] for rows in operands(kernel.ring, False, 1))
    assert_multiplies(kernel, kernel.ring, a, b)
    return kernel


@pytest.mark.parametrize(("ring", "chain"), TUNED.values(), ids=TUNED)
def test_a_large_chain_is_tuned_and_right(ring, chain):
    assert checked_kernel(ring, chain).tuned


def test_a_chain_whose_addresses_outnumber_the_registers_is_right():
    checked_kernel("2048, x^5615-1", "toeplitz(5616).toom(4).karatsuba(3, 3).karatsuba(2, 2)")
