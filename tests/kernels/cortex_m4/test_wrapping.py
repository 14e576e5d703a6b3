"""KPC22's Toeplitz and Toom kernels in Cortex-M4 assembly, and ours that grew from them."""

import subprocess
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from ringlab import Kernel, Ring, Strategy
from ringlab.errors import NotApplicable
from ringlab.kernels import catalogue, stored
from ringlab.kernels.cortex_m4 import lanes
from ringlab.kernels.cortex_m4.tmvp import Packed
from ringlab.kernels.kernel import variant
from ringlab.papers import kpc22, published
from ringlab.strategies.named.entry import plain, toeplitz
from ringlab.targets.library import Call
from support.cortex_m4 import traces
from support.oracle import assert_multiplies, operands, sage_products
from support.parts import sum_of_products

RINGS = kpc22.RINGS
FAMILIES = [
    ("tmvp", RINGS[3]),
    ("tmvp-looped", RINGS[0]),
    ("toom", RINGS[2]),
    ("tmvp-toom-3", RINGS[1]),
    ("tmvp-lanes", RINGS[0]),
]


@cache
def kernel_for(name, ring):
    return Kernel.named(ring, name, "cortex-m4", small=name == "tmvp-lanes")


def figures(name, ring):
    """Stored, and held to a fresh measurement by test_named_kernels.py."""
    return stored.find(name, Ring(ring), "cortex-m4", True)


def broken(kernel, file, old, new):
    assert old in kernel.files[file]
    files = kernel.files | {file: kernel.files[file].replace(old, new, 1)}
    return variant(kernel, "broken", replace(kernel._source, files=files))


@pytest.mark.parametrize(
    ("ring", "cycles", "stack", "toom", "ours"),
    [
        (RINGS[0], 83_700, 7_024, 108_717, 75_000),
        (RINGS[1], 148_600, 10_652, 182_150, 130_000),
        (RINGS[2], 148_600, 10_652, 179_994, 139_900),
        (RINGS[3], 198_800, 12_772, 239_133, 182_165),
    ],
)
def test_cycles_and_memory(ring, cycles, stack, toom, ours):
    unrolled, looped = figures("tmvp", ring), figures("tmvp-looped", ring)
    assert unrolled.cycles <= cycles
    assert unrolled.stack + unrolled.static <= 1.1 * stack
    assert looped.cycles <= 1.25 * unrolled.cycles
    assert looped.code + looped.tables < 16_000
    assert figures("toom", ring).cycles <= 1.1 * toom
    assert figures("tmvp-lanes" if ring == RINGS[0] else "tmvp-toom-3", ring).cycles < ours
    assert figures(catalogue.fastest(Ring(ring), "cortex-m4", True).name, ring).cycles < ours


@pytest.mark.slow
@pytest.mark.parametrize(("name", "ring"), FAMILIES)
def test_one_trace_for_all_inputs_and_no_division(name, ring):
    kernel = kernel_for(name, ring)
    a, b = (np.vstack([0 * x[0], x[:3]]) for x in operands(kernel.ring, kernel.small, 1))
    [call] = traces(kernel._library, kernel._padded(a), kernel._padded(b))
    assert call.divisions == 0


@pytest.mark.slow
@pytest.mark.parametrize(("name", "ring"), FAMILIES)
def test_the_parts_sum_products(name, ring):
    kernel = kernel_for(name, ring)
    a, b = (x[:4] for x in operands(kernel.ring, kernel.small, 2))
    c = sum_of_products(kernel, kernel._padded(a), kernel._padded(b))[: kernel.ring.n]
    assert c.tolist() == (sage_products(kernel.ring, a, b).sum(axis=0) % kernel.ring.q).tolist()


@pytest.mark.slow
@pytest.mark.parametrize(("name", "ring"), [("tmvp-looped", RINGS[2]), ("tmvp-lanes", RINGS[0])])
def test_an_export_builds_and_checks_itself(name, ring, tmp_path):
    kernel_for(name, ring).export(tmp_path)
    done = subprocess.run(["make", "check"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ring", "chain", "unroll", "inline"),
    [
        ("8192, x^15-1", toeplitz(16, "T4 K2"), None, 0),
        ("8192, x^53-1", toeplitz(56, "T4 K2"), 8, 0),
        ("2, x^107-1", toeplitz(108, "T3 K3 K2"), 8, 1),
        ("1024, x^107-1", toeplitz(120, "T4 T3 K2"), 30, 2),
        ("4096, x^71-1", plain(72, "T4 K2"), 8, 0),
        ("32768, x^83-1", plain(84, "T3 K2 K2"), None, 1),
    ],
)
def test_other_sizes_and_loops(ring, chain, unroll, inline):
    strategy = chain(Strategy(ring))
    source = Packed(strategy, unroll, inline).source()
    kernel = variant(Kernel(strategy, "cortex-m4"), "packed", source)
    assert_multiplies(kernel, kernel.ring, *operands(kernel.ring, False))


@pytest.mark.parametrize(
    "chain", [plain(72, "T4 K3 K2"), toeplitz(72, "K2 K2"), toeplitz(72, "T4 K3"), toeplitz(72, "")]
)
def test_a_chain_with_no_packed_formula_is_refused(chain):
    with pytest.raises(NotApplicable, match="packed code needs"):
        Packed(chain(Strategy("2048, x^71-1")))


def test_a_wrong_instruction_shows_in_its_stage():
    kernel = broken(kernel_for("tmvp-looped", RINGS[0]), "stages.S", "smladx", "smlad")
    a, b = operands(kernel.ring, False, 1)
    assert kernel.stages(a[0], b[0]).where(agrees=False)["stage"] == ["polymul_multiply"]


def leaf_is_right(largest_b):
    """On every pattern of extreme lanes, and on random ones."""
    random, buffers, expected = np.random.default_rng(0), {}, []
    ends = [(0, 2047), (-1024, 1023), (-largest_b, largest_b), (-largest_b, largest_b)]
    cases = [
        [np.full(63, end[i]) for end, i in zip(ends, k, strict=True)]
        for k in np.ndindex(2, 2, 2, 2)
    ]
    cases += [[random.choice(end, 63) for end in ends] for _ in range(4)]
    for i, (a0, a1, b0, b1) in enumerate(cases):
        a, b = (a0 + (a1 << 21)).astype(np.int32), (b0 + (b1 << 21))[:32].astype(np.int32)
        buffers |= {f"c{i}": np.zeros(66, np.uint16), f"a{i}": a, f"b{i}": b}
        plain_product = np.convolve(np.c_[a0, a1].ravel(), np.c_[b0, b1][:32].ravel())
        expected.append(plain_product[64:126] % 2048)
    kernel = kernel_for("tmvp-lanes", RINGS[0])
    leaf = broken(kernel, "stages.S", "bl lanes_512", "bl lanes_64")._library
    calls = [Call("polymul_multiply", [f"{x}{i}" for x in "cab"]) for i in range(len(cases))]
    after = leaf.run(calls, buffers)
    got = [(after[f"c{i}"][2:64] >> np.tile([0, 5], 31)) % 2048 for i in range(len(cases))]
    return np.array_equal(got, expected)


def test_the_lanes_hold_the_largest_sums_and_no_more():
    # The middle lane sums 32 terms a0·b1 and 32 terms a1·b0, and b has doubled three times.
    assert lanes.largest_lane(512) == 32 * 8 * (2047 + 1024) < 2**20
    assert leaf_is_right(8)
    assert not leaf_is_right(11)
    assert not lanes.suits(Ring("ntruhps2048677"))


def test_the_operands_that_fill_the_lanes():
    # The leaf of all the sums sees a as it is, and eight times b.
    kernel, at = kernel_for("tmvp-lanes", RINGS[0]), np.arange(509)
    a = [np.where(at % 2 == odd, high, 2047) for odd in (0, 1) for high in (1023, 1024)]
    b = [np.where(at % 2, u, v) for u in (-1, 1) for v in (-1, 1)]
    assert_multiplies(kernel, kernel.ring, np.repeat(a, 4, axis=0), np.tile(b, (4, 1)))


def printed(table, row):
    return [value.number for value in published("KPC22", table, row=row)]


def test_kpc22s_table_2_has_the_sizes_and_primes_of_our_chains():
    assert [len(published("KPC22", table)) for table in range(1, 5)] == [4, 24, 24, 144]
    for name in RINGS:
        ring, (n, q, length, prime, size, same_q) = Ring(name), printed(2, name)
        assert (n, q, same_q) == (ring.n, ring.q, ring.q)
        assert Kernel.named(name, "tmvp").strategy.steps[0].children[0].b_size == size
        [leaf] = Kernel.named(name, "ntt", small=True).strategy.leaves
        assert (leaf.modulus, leaf.b_size) == (prime, {1725: 1728}.get(length, length))


def test_kpc22s_tables_3_and_4_give_its_own_percentages():
    toom, ntt, tmvp, toom_stack, ntt_stack, stack = np.array([printed(3, name) for name in RINGS]).T
    assert 100 * (1 - tmvp / ntt) == pytest.approx([19.8, 7.6, 7.5, 3.1], abs=0.1)
    assert round(100 * max(1 - tmvp / toom), 1) == 25.3
    assert 100 * (1 - stack[0] / ntt_stack[0]) == pytest.approx(15.5, abs=0.1)
    assert 100 * (1 - stack[0] / toom_stack[0]) == pytest.approx(7.9, abs=0.1)
    values = published("KPC22", 4)
    for before, after, change in zip(values[::3], values[1::3], values[2::3], strict=True):
        agrees = abs(100 * (after.number / before.number - 1) - change.number) < 0.1
        assert agrees != bool(change.note), change


@pytest.mark.slow
def test_the_comparison_says_which_figures_are_stored():
    fresh = kernel_for("tmvp", RINGS[3]).measure()
    table = kpc22.comparison(kpc22.tuned([fresh]))
    assert table.where(kernel="tmvp")["our basis"] == ["modelled, stored"] * 3 + ["modelled"]
    assert table.where(kernel="tmvp", ring=RINGS[3])["published cycles"] == [192_983]
