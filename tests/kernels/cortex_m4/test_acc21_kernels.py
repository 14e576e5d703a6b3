"""ACC21's multipliers that stay modulo q, in Cortex-M4 assembly."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from ringlab import Kernel, NotApplicable, Ring
from ringlab.errors import InputError
from ringlab.kernels.cortex_m4.modulo_4591.body import LoopBody
from ringlab.kernels.cortex_m4.modulo_4591.mixed_radix import DESIGNS, MixedRadix
from ringlab.kernels.cortex_m4.modulo_4591.routines import fold
from ringlab.kernels.cortex_m4.modulo_4591.toom import Toom
from ringlab.kernels.kernel import variant
from ringlab.papers import acc21, published
from ringlab.targets.library import Call
from ringlab.transforms.rotate import rotate
from support.cortex_m4 import traces
from support.oracle import assert_multiplies, operands, sage_products
from support.parts import sum_of_products

RING = Ring("sntrup761")
LIMITS = {
    "mirrored-1530": (142_472, 6_815),
    "mixed-radix-1530": (156_700, 6_815),
    "mixed-radix-1620": (190_600, 7_185),
    "toom": (244_400, 24_528),
}
"""Cycles, and bytes of RAM."""
each = pytest.mark.parametrize("name", LIMITS)


@cache
def kernel_for(name):
    return Kernel.named(RING, name, "cortex-m4", small=True)


@cache
def multiplier_for(name):
    return DESIGNS.get(name, Toom)(kernel_for(name).strategy).multiplier()


def sign_patterns(routine, size):
    """Equal signs, random ones, and for a transform those that maximise each butterfly output."""
    patterns = [np.ones(size, int), -np.ones(size, int)]
    patterns += list(np.random.default_rng(size).choice([-1, 1], (8, size)))
    if "radix" in routine.symbol:
        matrix = (routine.does(np.eye(size, dtype=int)) + RING.q // 2) % RING.q - RING.q // 2
        # Butterflies share no input, so one pattern serves an output of each of them.
        butterfly, rank = (matrix != 0).argmax(axis=1), np.zeros(len(matrix), int)
        for first in np.unique(butterfly):
            rank[butterfly == first] = np.arange((butterfly == first).sum())
        patterns += [np.sign(matrix[rank == t]).sum(axis=0) for t in range(rank.max() + 1)]
    return patterns


def at_the_bounds(name, routine, takes):
    """What a stage makes of inputs of these sizes, and what it should."""
    kernel, zero = kernel_for(name), np.zeros(RING.n, int)
    empty = {key: one.view(np.int16) for key, one in kernel._buffers(zero, zero).items()}
    to, reads = routine.buffers[0], routine.reads
    size = RING.n if reads[0] in "ab" else len(empty[reads[0]])
    calls, buffers, expected = [], {}, []
    for i, signs in enumerate(sign_patterns(routine, size)):
        inputs = [bound * np.roll(signs, k) for k, bound in enumerate(takes)]
        if routine.symbol == "fold":
            inputs[0][2 * RING.n - 1 :] = 0
        if routine.symbol.startswith("interpolate"):
            padded = int(routine.symbol.split("_")[1]) // 2
            inputs[0][padded - 1 :: padded] = 0
        buffers[f"{to} {i}"] = empty[to]
        for key, x in zip(reads, inputs, strict=True):
            buffers[f"{key} {i}"] = np.pad(x, (0, len(empty[key]) - size)).astype(np.int16)
        calls.append(Call(routine.symbol, [f"{key} {i}" for key in routine.buffers]))
        expected.append(routine.does(*inputs))
    written = kernel._library.run(calls, buffers)
    got = [written[f"{to} {i}"][: len(x)] for i, x in enumerate(expected)]
    return np.array(got, int), np.array(expected)


@pytest.mark.slow
@each
def test_each_stage_is_right_on_inputs_at_its_bound(name):
    for routine in {one.symbol: one for one in multiplier_for(name).routines}.values():
        got, expected = at_the_bounds(name, routine, routine.takes)
        assert not ((got - expected) % RING.q).any(), routine.symbol
        assert routine.gives / 2 < abs(got).max() <= routine.gives, routine.symbol


@each
def test_no_stage_gives_more_than_the_next_takes(name):
    held = {"a": RING.q // 2, "b": 1}
    for routine in multiplier_for(name).routines:
        assert all(held[x] <= bound for x, bound in zip(routine.reads, routine.takes, strict=True))
        held[routine.buffers[0]] = routine.gives
    assert held["c"] == RING.q // 2


def test_the_unreduced_rader_stage_reaches_its_bound_and_fails_beyond_it():
    routine = multiplier_for("mixed-radix-1530").forward_b[0]
    basis = np.zeros((9, RING.n), int)
    basis[np.arange(9), 90 * np.arange(9)] = 1
    kernel, buffers = kernel_for("mixed-radix-1530"), {}
    for i, b in enumerate(basis):
        buffers |= {f"{key}{i}": one for key, one in kernel._buffers(b, b).items()}
    calls = [Call(routine.symbol, [f"b_hat{i}", f"b{i}"]) for i in range(9)]
    written = kernel._library.run(calls, buffers)
    columns = np.array([written[f"b_hat{i}"].view(np.int16) for i in range(9)])
    # It never reduces, so it is linear over the integers, and its worst case is a row sum.
    assert abs(columns.astype(int)).sum(axis=0).max() == routine.gives
    got, expected = at_the_bounds("mixed-radix-1530", routine, [3])
    assert ((got - expected) % RING.q).any()


def test_overflows_and_an_uncentred_result_are_refused():
    body = LoopBody(RING.q, 1)
    pair = body.load_pair(0, 0, 2**14)
    with pytest.raises(NotApplicable, match="sadd16 could overflow"):
        body.add_pairs(pair, pair)
    with pytest.raises(NotApplicable, match="not written for"):
        fold(Ring("4591, x^760-x-1"), "c_hat", 2295, lambda x: x)


@pytest.mark.slow
@each
def test_one_trace_for_all_inputs_and_no_division(name):
    kernel = kernel_for(name)
    a, b = (kernel._padded(np.vstack([0 * x[0], x[:4]])) for x in operands(RING, True, 2))
    [call] = traces(kernel._library, a, b)
    assert call.divisions == 0


@pytest.mark.slow
@each
def test_products_accumulate(name):
    kernel, (a, b) = kernel_for(name), operands(RING, True, 12)
    c = sum_of_products(kernel, a, b)
    expected = RING.representatives(sage_products(RING, a, b).sum(axis=0))
    assert c[: RING.n].tolist() == expected.tolist()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "merges", "montgomery"),
    [("mixed-radix-1530", (1, 1, 1), False), ("mixed-radix-1620", (1, 1, 1, 1, 1), True)],
)
def test_the_other_design_choices_multiply_too(name, merges, montgomery):
    kernel = kernel_for(name)
    source = MixedRadix(kernel.strategy, merges, montgomery).multiplier().source()
    assert_multiplies(variant(kernel, "other", source), RING, *operands(RING, True))


def test_only_a_cyclic_ring_rotates():
    with pytest.raises(NotApplicable, match="needs a cyclic ring"):
        rotate(Ring("97, x^6+1").product, 2)


@pytest.mark.slow
def test_a_wrong_constant_shows_in_its_stage():
    kernel = kernel_for("mixed-radix-1620")
    files, label = kernel.files, "inverse_radix_5_pass_3_table_0:\n  .word "
    files["stages.S"] = files["stages.S"].replace(label, f"{label}1 + ")
    broken = variant(kernel, "broken", replace(kernel._source, files=files))
    a, b = operands(RING, True, 1)
    assert broken.stages(a[0], b[0]).where(agrees=False)["stage"] == ["inverse_radix_5_pass_3"]


@each
def test_cycles_and_memory(name):
    found, (cycles, ram) = kernel_for(name).measure(), LIMITS[name]
    assert kernel_for(name).tuned
    assert found.instructions < found.cycles <= cycles
    assert found.stack + found.static <= ram


@pytest.mark.slow
def test_every_figure_of_table_5_meets_the_kernel_of_its_method():
    ours = [kernel_for(name).measure() for name in ["good-1536", *LIMITS]]
    found = {(p.theirs.column, p.theirs.row): p.ours for p in acc21.matches(ours)}
    assert len(found) == len(published("ACC21", 5)) == 13
    assert found["Mixed Radix (1)", "Basemul"] == ours[2].stages["multiply"]
    assert found["Mixed Radix (2)", "invNTT"] == ours[3].stages["inverse"]
    assert found["Toom-Cook", "Polymul"] == ours[4].cycles
    with pytest.raises(InputError, match="with a ternary b"):
        acc21.matches([replace(ours[2], small=False)])
