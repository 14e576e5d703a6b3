"""The Neon kernels good-thomas and good-schoenhage-bruun."""

from dataclasses import replace
from functools import cache, partial
from unittest.mock import patch

import numpy as np
import pytest

from ringlab import Kernel
from ringlab.compiler.ir import routine
from ringlab.kernels import glue
from ringlab.kernels.kernel import variant
from ringlab.kernels.vector.neon_1536 import bruun, common, schoenhage, thomas
from ringlab.targets.library import Call
from support import neon_stages
from support.oracle import assert_multiplies, operands, sage_products
from support.parts import sum_of_products

MODULES = {"good-thomas": thomas, "good-schoenhage-bruun": schoenhage}
# What CCHLY23's own code takes in the same model. The last is held to its ternary figure.
AUTHORS = {
    ("good-thomas", "ntruhps2048677", True): 40_433,
    ("good-thomas", "sntrup761", True): 45_661,
    ("good-schoenhage-bruun", "sntrup761", True): 46_545,
    ("good-schoenhage-bruun", "sntrup761", False): 46_545,
}
each_kernel = pytest.mark.parametrize("case", AUTHORS, ids=lambda case: "-".join(map(str, case)))


def generate(name, ring, small):
    """The kernel, and the call behind each of its stages."""
    kernel, module = Kernel.named(ring, name, "cortex-a72", small), MODULES[name]
    with patch.object(module, "assemble", wraps=glue.assemble) as spy:
        kernel = variant(kernel, name, module.source(kernel.strategy))
    return kernel, neon_stages.calls_of(spy)


built = cache(generate)


def with_top_coefficients(strategy, expected, held):
    """A product of two blocks has no x³¹, so the strategy drops it. The kernel adds it in."""
    *_, first, _, _, _, _, radix_3, _, _ = steps = strategy.steps
    blocks = common.inverse([steps[3], first, radix_3], held["c_hat"][0]).reshape(-1, 32)
    [whole] = expected(held)
    whole[15::16] += np.roll(blocks[:, 31], 1)
    return [whole]


def at_the_bounds(kernel, uses):
    stages = []
    for stage in kernel._source.stages:
        if stage.symbol.endswith("2_3_inverse"):
            expected = partial(with_top_coefficients, kernel.strategy, stage.expected)
            stage = replace(stage, expected=expected)
        stages.append(stage)
    return neon_stages.at_the_bounds(kernel, uses, (-1, -1, 2, 3, 5, 20), stages)


@pytest.mark.slow
@each_kernel
def test_sages_product_and_every_stage(case):
    kernel, _ = built(*case)
    a, b = operands(kernel.ring, kernel.small, 10)
    assert_multiplies(kernel, kernel.ring, a, b)
    stages = kernel.stages(a[[0, 10, 13]], b[[0, 10, 13]])
    assert len(stages.rows) >= 5
    assert all(stages["agrees"] + stages["within"]), stages


@pytest.mark.slow
@each_kernel
def test_no_stage_overflows_at_the_bounds_of_the_one_before(case):
    rows = at_the_bounds(*built(*case))
    assert len(rows) >= 3
    assert all(row["agrees"] and row["within"] for row in rows), rows


@pytest.mark.slow
def test_a_kernel_that_skips_reductions_is_caught_there():
    def roomy(bits):
        return 2**bits

    with (
        patch.object(routine, "largest", roomy),
        patch.object(bruun, "largest", roomy),
        patch.object(schoenhage, "largest", roomy),
    ):
        careless = generate("good-schoenhage-bruun", "sntrup761", True)
    assert not all(row["agrees"] for row in at_the_bounds(*careless))


def test_the_forward_transform_of_good_thomas_needs_no_reduction():
    p, kernel = 6984193, built("good-thomas", "sntrup761", True)[0]

    def barrett(x):
        return p // 2 + (x * p >> 32) + 1

    bound = 2295
    for _ in range(1, 7):
        bound += max(barrett(bound), 2 * 2295)
    bound = max(3 * bound, 2 * bound + barrett(2 * bound))
    assert kernel._source.stages[0].worst[0] <= bound < 2**27
    assert "srshr" not in kernel.files["stages.S"].split("END(polymul_ntt_b)")[0]


@pytest.mark.slow
@each_kernel
def test_a_sum_of_products(case):
    kernel, _ = built(*case)
    ring, (a, b) = kernel.ring, operands(kernel.ring, kernel.small, 2)
    # Modulo 4591, the lift has room for one worst product only.
    rows = [0, 1] if case[:2] == ("good-thomas", "sntrup761") else [0, 1, 2, 2, 2]
    total = sum_of_products(kernel, a[rows], b[rows])[: ring.n]
    assert list(total) == list(ring.representatives(sage_products(ring, a[rows], b[rows]).sum(0)))


@pytest.mark.slow
@each_kernel
def test_one_trace_for_all_operands_and_fewer_cycles_than_the_papers_code(case):
    kernel, _ = built(*case)
    seen = [
        kernel._library.observe([Call("polymul", "cab")], kernel._buffers(a, b))
        for a, b in list(zip(*operands(kernel.ring, kernel.small, 2), strict=True))[:4]
    ]
    [(_, cycles)] = {(one.traces[0], one.costs[0].cycles) for one in seen}
    assert cycles < 0.85 * AUTHORS[case]
    # The model has no instruction cache, so nothing may be gained by outgrowing the real one.
    assert seen[0].costs[0].code < 48 * 1024


@pytest.mark.slow
def test_the_catalogue_offers_them():
    name, ring, small = case = "good-schoenhage-bruun", "sntrup761", False
    assert Kernel.named(ring, name, "cortex-a72", small).files == built(*case)[0].files
