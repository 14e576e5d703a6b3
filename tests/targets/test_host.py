"""Observing calls on the host, and the baseline that its kernels are timed against."""

import numpy as np
import pytest

from ringlab import InputError, Kernel, Ring, Strategy
from ringlab.course import edited
from ringlab.errors import Fault
from ringlab.kernels.baseline import against_flint
from ringlab.rings.samples import random_operands
from ringlab.targets.flint import Flint
from ringlab.targets.host import Host
from ringlab.targets.library import Call
from support.oracle import sage_products

COUNTER = """
static int total;
void start(const int *first) { total = *first; }
void add(int *sum, const int *x, const int *y, const int *z) {
  volatile char deep[5000];
  for (int i = 0; i < 5000; i++)
    deep[i] = 0;
  *sum += total += *x + *y + *z + deep[0];
}
"""


def test_a_library_with_no_multiplier_is_observed():
    buffers = {name: np.array([10**i], np.int32) for i, name in enumerate(["sum", *"wxyz"])}
    calls = [Call("start", ["w"], 0), Call("add", ["sum", "x", "y", "z"])]
    after, (start, add), traces = Host({"counter.c": COUNTER}).observe(calls, buffers)
    assert (after["sum"].item(), buffers["sum"].item(), traces) == (11111, 1, [])
    assert start.stack < 200 < 5000 <= add.stack < 5300
    assert (add.basis, add.static, sum(add.stages.values())) == ("timed", 4, add.cycles)
    assert 0 < add.minimum <= add.cycles <= add.maximum


@pytest.mark.parametrize("ring", ["sntrup761", "kyber768", "2048, x^9-1", "15, x^30-7x^28+x^2-4"])
def test_the_baseline_computes_the_product(ring):
    ring = Ring(ring)
    [a], [b] = random_operands(ring, False, 1)
    for u in a, 0 * a:
        with Flint(ring.q, ring.modulus, u, b) as flint:
            assert flint.product().tolist() == (sage_products(ring, [u], [b])[0] % ring.q).tolist()


def test_only_right_kernels_of_one_ring_are_timed():
    kernel = Kernel(Strategy("17, x^4+1"))
    [found] = against_flint({"right": kernel}, turns=3).values()
    assert 0 < found.low <= found.ratio <= found.high
    with pytest.raises(Fault, match="wrong is not FLINT's"):
        against_flint({"wrong": edited(kernel, r"\* x2\[", "* -x2[")})
    with pytest.raises(InputError, match="one ring"):
        against_flint({1: kernel, 2: Kernel(Strategy("17, x^4-1"))})
