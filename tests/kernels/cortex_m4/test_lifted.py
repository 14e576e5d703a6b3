"""The Cortex-M4 kernels that take the NTRU rings through an auxiliary prime."""

import numpy as np
import pytest

from ringlab import Kernel, Strategy
from ringlab.kernels.cortex_m4.lifted import Lifted
from ringlab.kernels.kernel import variant
from ringlab.operators import maps
from ringlab.strategies import tree
from support.cortex_m4 import traces
from support.oracle import assert_multiplies, operands, sage_products
from support.parts import sum_of_products

# For `ntt`, 1.10 times KPC22's Table 3; for ours, and the default for 821, the best known or less.
CASES = [
    ("ntt", "ntruhps2048509", 111_458),
    ("ntt", "ntruhps2048677", 171_858),
    ("ntt", "ntruhrss701", 171_487),
    ("ntt", "ntruhps4096821", 182_165),
    ("good-1440", "ntruhps2048677", 130_000),
    ("good-1440", "ntruhrss701", 130_000),
]


def good_1440(ring, prime):
    permuted = Strategy(ring, small=True).lift(prime).embed("x^1440-1").good_thomas(32, 9, 5)
    return permuted.cooley_tukey(2, 5).cooley_tukey(3, 2)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "ring", "most"), CASES)
def test_cycles_worst_inputs_and_one_trace(name, ring, most):
    kernel = Kernel.named(ring, name, "cortex-m4", small=True)
    assert kernel.tuned
    assert kernel.measure().cycles <= most
    n, half = kernel.ring.n, kernel.ring.q // 2
    # The signs that make some outputs of the transform largest, and the constant extremes.
    [images] = tree.forward(kernel.strategy.tree, "a", np.eye(n, dtype=np.int64))
    signs = np.vstack([np.sign(images[[0, 1, n, -1]]), np.ones((1, n), int), -np.ones((1, n), int)])
    a, b = np.where(signs < 0, half, half - 1), signs
    assert_multiplies(kernel, kernel.ring, np.vstack([a, a]), np.vstack([b, -b]))
    stages = kernel.stages(a[2:5], b[2:5])
    assert all(stages["agrees"] + stages["within"]), stages
    [call] = traces(kernel._library, kernel._padded(a[3:]), kernel._padded(b[3:]))
    assert call.divisions == 0


@pytest.mark.parametrize(
    ("name", "ring"), [("ntt", "ntruhps2048509"), ("good-1440", "ntruhrss701")]
)
def test_the_inverse_is_another_factorisation_of_the_strategys(name, ring):
    lifted = Lifted(Kernel.named(ring, name, small=True).strategy)
    ours, theirs = (
        maps.matrix(
            [one for step in steps[::-1] for one in step.inverse], lifted.length, lifted.prime
        )
        for steps in (lifted.twisted, lifted.twos)
    )
    assert ours.nnz == lifted.length << len(lifted.twos)
    assert (ours != theirs).nnz == 0


def test_a_prime_whose_ranges_overflow_gets_no_assembly():
    assert Lifted(good_1440("ntruhrss701", 7360993)).source()
    assert Lifted(good_1440("ntruhrss701", 8960257)).source() is None


def test_products_accumulate_up_to_the_limit_of_the_prime():
    strategy = good_1440("ntruhps2048677", 5764609)
    kernel = variant(Kernel(strategy, "cortex-m4"), "roomy", Lifted(strategy).source())
    assert "#define POLYMUL_TERMS 4\n" in kernel.files["polymul.h"]
    a, b = operands(kernel.ring, True, 4)
    for rows in np.arange(4), [4] * 4:
        expected = sage_products(kernel.ring, a[rows], b[rows]).sum(axis=0) % 2048
        assert sum_of_products(kernel, a[rows], b[rows])[:677].tolist() == expected.tolist()
