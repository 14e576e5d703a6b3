"""The Neon kernels for NTRU Prime whose layers stay modulo q."""

from functools import cache
from unittest.mock import patch

import numpy as np
import pytest

from ringlab import Kernel, Ring, Strategy
from ringlab.compiler.ir import routine
from ringlab.errors import NotApplicable
from ringlab.kernels import glue
from ringlab.kernels.kernel import variant
from ringlab.kernels.vector import neon_layers
from ringlab.operators import maps
from ringlab.targets.library import Call
from support import neon_ranges, neon_stages
from support.oracle import assert_multiplies, operands, sage_products
from support.parts import sum_of_products

OURS = "truncated-good-rader", "sntrup761"
# What the authors' own code takes in the same model. Ours is to be 15% under the best of them.
MARKS = {
    ("good-rader-outer", "sntrup761"): 36_300,
    ("good-rader-bruun", "sntrup761"): 39_428,
    ("truncated-rader", "sntrup761"): 29_495,
    OURS: 0.85 * 29_495,
}
each_kernel = pytest.mark.parametrize("case", neon_layers.MERGINGS, ids="-".join)


def generate(name, ring):
    """The kernel, and the call behind each of its stages."""
    kernel = Kernel.named(ring, name, "cortex-a72")
    with patch.object(neon_layers.kernel, "assemble", wraps=glue.assemble) as spy:
        assert kernel.tuned
    return kernel, neon_stages.calls_of(spy)


built = cache(generate)


def recomputed(kernel, uses):
    operand = kernel._padded(np.full(kernel.ring.n, kernel.ring.q // 2)).astype(np.int64)
    return list(neon_ranges.recompute(uses, operand))


def at_the_bounds(kernel, uses):
    return neon_stages.at_the_bounds(kernel, uses, (-1, 4, 20))


@pytest.mark.slow
@each_kernel
def test_sages_product_and_every_stage(case):
    kernel, _ = built(*case)
    a, b = operands(kernel.ring, False, 10)
    assert_multiplies(kernel, kernel.ring, a, b)
    stages = kernel.stages(a[[0, 10]], b[[0, 10]])
    assert len(stages.rows) >= 8
    assert all(stages["agrees"] + stages["within"]), stages


@pytest.mark.slow
@pytest.mark.parametrize("case", MARKS, ids="-".join)
def test_operands_whose_signs_follow_a_row_of_the_transform(case):
    kernel, _ = built(*case)
    ring, nodes = kernel.ring, [node for _, node in kernel.strategy.tree.walk()]
    split = next(i for i, node in enumerate(nodes) if "Rader" in node.step.name)
    rows = maps.matrix([one for node in nodes[: split + 1] for one in node.step.a], ring.n, ring.q)
    # One row for each output block, spread over the 96 places that are transformed side by side.
    a = [np.sign(rows[at : at + 96].toarray().sum(axis=0)) for at in range(0, rows.shape[0], 96)]
    a = ring.q // 2 * np.array(a)
    assert (abs(a) == ring.q // 2).all()
    assert_multiplies(kernel, ring, a, a)


@pytest.mark.slow
@each_kernel
def test_the_bounds_follow_from_the_instructions(case):
    kernel, uses = built(*case)
    for use, bound in zip(uses, recomputed(kernel, uses), strict=True):
        assert (bound <= use.routine.bound).all(), use.routine.symbol
    assert bound.max() == kernel.ring.q // 2


@pytest.mark.slow
@pytest.mark.parametrize("case", [OURS, ("good-rader-bruun", "sntrup761")], ids="-".join)
def test_no_stage_overflows_at_the_bounds_of_the_one_before(case):
    rows = at_the_bounds(*built(*case))
    assert len(rows) >= 6
    assert all(row["agrees"] and row["within"] for row in rows), rows


@pytest.mark.slow
def test_both_checks_catch_a_skipped_reduction():
    with patch.object(routine, "largest", lambda bits: 2**bits):
        careless = generate(*OURS)
    with pytest.raises(neon_ranges.Overflow):
        recomputed(*careless)
    assert not all(row["agrees"] for row in at_the_bounds(*careless))


@pytest.mark.parametrize("case", [OURS, ("good-rader-bruun", "sntrup761")], ids="-".join)
def test_a_sum_of_products(case):
    kernel, _ = built(*case)
    ring, rows = kernel.ring, [0, 1, 2, 2, 2, 2, 2, 2]
    a, b = (x[rows] for x in operands(ring, False, 2))
    total = sum_of_products(kernel, a, b)[: ring.n]
    assert list(total) == list(ring.representatives(sage_products(ring, a, b).sum(0)))


@pytest.mark.slow
@each_kernel
def test_one_trace_for_all_operands_and_no_more_cycles_than_the_mark(case):
    kernel, _ = built(*case)
    pairs = list(zip(*operands(kernel.ring, False, 2), strict=True))[:3]
    seen = [kernel._library.observe([Call("polymul", "cab")], kernel._buffers(*x)) for x in pairs]
    [(_, cycles)] = {(one.traces[0], one.costs[0].cycles) for one in seen}
    assert cycles < MARKS.get(case, np.inf)
    # The model has no instruction cache, so nothing may be gained by outgrowing the real one.
    assert seen[0].costs[0].code < 48 * 1024


@pytest.mark.slow
@pytest.mark.parametrize("ring", ["sntrup653", "sntrup953"])
def test_the_stages_serve_a_chain_with_the_default_merging(ring):
    kernel, uses = built("blocks", ring)
    assert_multiplies(kernel, kernel.ring, *operands(kernel.ring, False))
    assert recomputed(kernel, uses)[-1].max() == kernel.ring.q // 2


def test_a_ring_of_a_few_vectors():
    strategy = Strategy("4591, x^23-x-1").embed("x^72-1").cooley_tukey(3, 2)
    kernel = variant(Kernel(strategy, "cortex-a72"), "small", neon_layers.source(strategy))
    assert_multiplies(kernel, kernel.ring, *operands(kernel.ring, False))


@pytest.mark.parametrize(
    ("ring", "chain", "cause"),
    [
        ("ntruhps2048677", lambda s: s, "odd q below 2¹⁴, not 2048"),
        ("4591, x^24+x+1", lambda s: s, "fold by xⁿ − x − 1"),
        ("4591, x^24-x-1", lambda s: s.embed(), "embedding the ring in a larger one"),
        ("4591, x^24-x-1", lambda s: s.embed("x^60-1"), "60 coefficients fill no vectors"),
        ("4591, x^24-x-1", lambda s: s.embed("x^48-1").cooley_tukey(3).toeplitz(24), "is left"),
        ("4591, x^24-x-1", lambda s: s.embed("x^120-1").cooley_tukey(2), "on vectors of 8 lanes"),
        ("4591, x^48-x-1", lambda s: s.embed("x^96-1").cut(16), "always zero"),
    ],
)
def test_what_the_stages_cannot_do_is_refused(ring, chain, cause):
    with pytest.raises(NotApplicable, match=cause):
        neon_layers.source(chain(Strategy(Ring(ring))))
