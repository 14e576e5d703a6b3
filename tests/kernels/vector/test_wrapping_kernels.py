"""Toom–Cook and Toeplitz products in wrapping lanes, on Neon and AVX2."""

import subprocess
from fractions import Fraction
from functools import cache
from math import inf

import numpy as np
import pytest
from sage.all import QQ, matrix

from ringlab import Kernel, Ring, Strategy
from ringlab.compiler.machines.neon import Neon
from ringlab.course.code import edited
from ringlab.kernels import catalogue, export
from ringlab.kernels.kernel import variant
from ringlab.kernels.vector.wrapping import circuits, merging
from ringlab.kernels.vector.wrapping.chain import BilinearChain
from ringlab.kernels.vector.wrapping.product import WrappingGenerator
from ringlab.rings.samples import random_operands
from ringlab.strategies.named.entry import plain, toeplitz
from ringlab.targets import cache as kernel_cache
from ringlab.targets.host import has_avx2
from ringlab.targets.library import Call
from ringlab.targets.tools import CC
from ringlab.transforms.bilinear_algorithms import Scheme, karatsuba, toom
from support.oracle import assert_multiplies, operands, sage_products
from support.parts import sum_of_products

A72, HPS, HRSS = "cortex-a72", "ntruhps2048677", "ntruhrss701"
RINGS = ["ntruhps2048509", HPS, HRSS, "ntruhps4096821", "ntruhps40961229", "ntruhrss1373"]
ODD_POINTS = [Fraction(2, 3), -1, 0, -3, Fraction(-1, 2)]
CHAINS = {
    "negacyclic": ("8192, x^256+1", toeplitz(256, "T4 K2 K2")),
    "odd leaves": ("2048, x^125-5", toeplitz(132, "T4 T3")),
    "one scheme": ("32768, x^65-16384", toeplitz(72, "K4")),
    "long leaves": ("2, x^100-1", toeplitz(112, "K2")),
    "padding past a block": ("256, x^67+3", toeplitz(120, "T5 K2 K2")),
    "other points": ("64, x^71-1", lambda s: s.toeplitz(72).toom(3, ODD_POINTS).toom(2)),
    "plain": ("1024, x^90+1", plain(90, "T3 K3 K2")),
    "plain, other points": ("64, x^64", lambda s: s.embed(66).toom(3, ODD_POINTS).karatsuba()),
}
needs_avx2 = pytest.mark.skipif(not has_avx2(), reason="this processor has no AVX2")


@cache
def named(ring, name, target):
    return Kernel.named(ring, name, target)


@cache
def custom(label, target):
    ring, chain = CHAINS[label]
    return Kernel(chain(Strategy(ring)), target)


def assert_right(kernel):
    a, b = operands(kernel.ring, False, 2)
    assert kernel.tuned
    assert_multiplies(kernel, kernel.ring, a, b)
    stages = kernel.stages(a[[0, 4]], b[[0, 4]])
    assert all(stages["agrees"] + stages["within"]), stages


def as_matrix(circuit):
    """Run a circuit on the unit vectors."""
    units = [lambda x=x: x for x in np.identity(circuit.inputs, object)]
    return np.array([y() for y in circuit(lambda terms: sum(k * x for k, x in terms), units)])


@pytest.mark.parametrize(
    "scheme",
    [
        *map(toom, range(2, 7)),
        *map(karatsuba, range(2, 6)),
        toom(3, ODD_POINTS),
        toom(4, [inf, 4, -4, Fraction(1, 2), Fraction(-1, 2), 1, 5]),
        Scheme.of("subtractive", [[1, 0], [0, 1], [1, -1]], [[1, 0, 0], [1, 1, -1], [0, 1, 0]]),
        Scheme.of(
            "idle", [[1, 0], [0, 1], [1, 1], [0, 0]], [[1, 0, 0, 0], [-1, -1, 1, 0], [0, 1, 0, 0]]
        ),
    ],
    ids=lambda scheme: scheme.name,
)
def test_circuits_are_the_schemes_matrices(scheme):
    evaluation, (splitting, weights) = circuits.evaluation(scheme), circuits.splitting(scheme)
    assert as_matrix(evaluation).tolist() == list(map(list, scheme.evaluation))
    assert (as_matrix(circuits.evaluation(scheme, True)) == as_matrix(evaluation)[:, ::-1]).all()
    halves = as_matrix(splitting).reshape(scheme.products, 2, -1)
    for column, weight, pair in zip(
        zip(*scheme.interpolation, strict=True), weights, halves, strict=True
    ):
        for wanted, got in zip([*column, 0, 0, *column], pair.ravel(), strict=True):
            assert (wanted * 2**scheme.bits_lost - weight * got).numerator % 2**16 == 0
    for circuit in evaluation, splitting:
        assert (as_matrix(circuit.transposed()) == as_matrix(circuit).T).all()


@pytest.mark.slow
@pytest.mark.parametrize("ring", RINGS)
@pytest.mark.parametrize("name", ["toeplitz-tc", "toeplitz-fused"])
def test_each_ntru_ring_on_neon(ring, name):
    assert_right(named(ring, name, A72))


@pytest.mark.slow
@pytest.mark.parametrize("ring", [HPS, "ntruhps4096821"])
def test_toom_cook_on_neon(ring):
    assert_right(named(ring, "toom-cook", A72))


@pytest.mark.parametrize("target", ["host", A72])
@pytest.mark.parametrize("ring", RINGS)
def test_the_default_is_tuned(ring, target):
    ring = Ring(ring)
    assert catalogue.is_tuned(catalogue.fastest(ring, target, False).name, ring, target, False)


@pytest.mark.slow
@pytest.mark.parametrize("label", CHAINS)
def test_any_chain_on_neon(label):
    assert_right(custom(label, A72))


@pytest.mark.slow
@pytest.mark.parametrize("label", ["negacyclic", "odd leaves", "one scheme", "plain"])
def test_any_chain_on_the_host(label):
    assert_right(custom(label, "host"))


@pytest.mark.parametrize(
    ("ring", "name", "most"),
    [
        # Within 5% of what the authors' code gets in the same model, and ours 15% under its best.
        (HPS, "toeplitz-tc", 25_700),
        (HPS, "toom-cook", 40_200),
        (HRSS, "toeplitz-tc", 32_100),
        (HPS, "toeplitz-fused", 0.85 * 24_490),
    ],
)
def test_modelled_cycles(ring, name, most):
    assert named(ring, name, A72).measure().cycles <= most


@pytest.mark.parametrize(
    ("name", "stages"),
    [
        (
            "toeplitz-tc",
            "corner split_matrix_720_to_144 split_vector_720_to_144 split_matrix_144_to_48 "
            "split_matrix_48_to_8 split_vector_144_to_16 toeplitz_16x16 join_16_to_144 multiply "
            "join_144_to_720",
        ),
        (
            "toom-cook",
            "evaluate_a_720_to_144 evaluate_b_720_to_144 evaluate_a_144_to_16 evaluate_a_16_to_8 "
            "evaluate_b_144_to_16 evaluate_b_16_to_8 schoolbook_8x8 interpolate_8_to_16 "
            "interpolate_16_to_144 multiply interpolate_144_to_720 fold",
        ),
    ],
)
def test_the_stages_are_those_of_table_15(name, stages):
    found = [stage.symbol for stage in named(HPS, name, A72)._source.stages]
    assert found == [f"polymul_{stage}" for stage in stages.split()]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "symbol", "old", "new"),
    [
        ("toeplitz-tc", "split_matrix_720_to_144", "sub", "add"),
        ("toeplitz-tc", "split_vector_144_to_16", "add", "sub"),
        ("toeplitz-tc", "toeplitz_16x16", "mla", "mls"),
        ("toom-cook", "interpolate_16_to_144", "sub", "add"),
    ],
)
def test_reading_back_names_a_stage_with_one_wrong_instruction(name, symbol, old, new):
    pattern = rf"(?s)(FUNCTION\(polymul_{symbol}\).*){old}( v.*END\(polymul_{symbol}\))"
    kernel = edited(named(HPS, name, A72), pattern, rf"\1{new}\2", ".S")
    stages = kernel.stages(*random_operands(kernel.ring, False, 1))
    assert stages["stage"][stages["agrees"].index(False)] == f"polymul_{symbol}"


@pytest.mark.slow
@pytest.mark.parametrize("ring", RINGS)
def test_the_bits_that_are_lost_are_spare(ring):
    for entry in catalogue.serving(Ring(ring)):
        if entry.name in ("toeplitz-tc", "toom-cook", "toeplitz-fused", "toeplitz-16"):
            chain = BilinearChain.of(entry.chain(Strategy(ring)))
            matrices = (matrix(QQ, step.scheme.interpolation) for step in chain.steps)
            lost = sum(one.denominator().valuation(2) for one in matrices)
            assert chain.bits_lost == lost
            assert Ring(ring).q << lost <= 2**16


def test_one_bit_more_is_refused_and_would_be_wrong():
    strategy = toeplitz(72, "T4 T3")(Strategy("8192, x^71-1", strict=False))
    assert not Kernel(strategy, A72).tuned
    forced = BilinearChain(strategy, strategy.steps[0], tuple(strategy.steps[1:]))
    source = WrappingGenerator(Neon, forced, merging.fused(forced)).source()
    a, b = random_operands(strategy.ring, False, 1)
    error = variant(Kernel(strategy, A72), "forced", source)(a, b) - sage_products(
        strategy.ring, a, b
    )
    assert set(error.ravel() % 8192) == {0, 4096}


@pytest.mark.parametrize(
    ("ring", "chain"),
    [
        ("4591, x^64-1", plain(64, "K2")),
        ("2^16, x^64-1", plain(64, "K2")),
        ("2048, x^64-x-1", plain(64, "K2")),
        ("2048, x^60-1", plain(60, "K2")),
        ("2048, x^256-1", toeplitz(256, "K2")),
        ("2048, x^64-1", lambda s: s.toeplitz()),
        ("2048, x^64-1", lambda s: s),
        ("2048, x^66-1", lambda s: s.embed().karatsuba().embed(34).karatsuba()),
        ("16384, x^64-1", lambda s: s.embed().toom(4, bits=30)),
    ],
)
def test_other_chains_are_left_to_portable_c(ring, chain):
    assert BilinearChain.of(chain(Strategy(ring))) is None


@pytest.mark.parametrize("target", ["host", A72])
@pytest.mark.parametrize("label", ["negacyclic", "plain"])
def test_products_accumulate(label, target):
    kernel = custom(label, target)
    a, b = operands(kernel.ring, False, 2)
    a, b = a[:4] % kernel.ring.q, b[:4] % kernel.ring.q
    wanted = sage_products(kernel.ring, a, b).sum(axis=0) % kernel.ring.q
    np.testing.assert_array_equal(sum_of_products(kernel, a, b)[: kernel.ring.n], wanted)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["toeplitz-tc", "toom-cook", "toeplitz-fused"])
def test_any_words_give_the_product_by_one_trace(name):
    kernel, random = named(HPS, name, A72), np.random.default_rng(1)
    pairs = [*random.integers(-(2**15), 2**15, (2, 2, 677)), np.zeros((2, 677), int)]
    pairs.append(np.full((2, 677), -(2**15)))
    traces = []
    for a, b in pairs:
        observed = kernel._library.observe([Call("polymul", "cab")], kernel._buffers(a, b))
        [wanted] = sage_products(kernel.ring, [a], [b])
        np.testing.assert_array_equal(observed.buffers["c"][:677], wanted)
        traces += observed.traces
    assert traces == [traces[0]] * len(pairs)


def sanitized(kernel, old="", new=""):
    """The kernel's own test program, under the address and undefined-behaviour sanitizers."""
    files = kernel.files | export.product_tests(kernel.strategy, "host")
    files = {name.split("/")[-1]: text.replace(old, new) for name, text in files.items()}
    flags = ["-std=c11", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
    # Leak detection needs ptrace, which containers forbid, and kernels allocate nothing.
    program, options = (
        kernel_cache.build(CC, flags, files, ".out"),
        {"ASAN_OPTIONS": "detect_leaks=0"},
    )
    return subprocess.run([program], env=options, capture_output=True, text=True, timeout=120)


@pytest.mark.slow
@needs_avx2
@pytest.mark.parametrize("ring", [HPS, HRSS])
def test_the_host_kernels_are_right_and_clean(ring):
    kernel = named(ring, "toeplitz-16", "host")
    assert_right(kernel)
    done = sanitized(kernel)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.slow
@needs_avx2
def test_vectors_that_reach_past_a_block_stay_in_its_buffer():
    kernel = custom("odd leaves", "host")
    done = sanitized(kernel)
    assert (done.returncode, done.stderr) == (0, "")
    size = kernel._source.layouts["a_11"].itemsize // 2
    short = sanitized(kernel, f"a_11[{size}]", f"a_11[{size - 32}]")
    assert "AddressSanitizer" in short.stderr
