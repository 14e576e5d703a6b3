"""Portable C: any ring, its parts, the sanitizers, and measuring on the host."""

import re
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from ringlab import InputError, Kernel, MissingTool, Ring, Strategy
from ringlab.kernels import export, stored
from ringlab.strategies.general import general
from ringlab.targets import cache
from ringlab.targets.tools import ARM_CC, CC, QEMU_ARM
from support.oracle import assert_multiplies, operands, sage_products
from support.parts import sum_of_products

CHAINS = {
    "Montgomery in 16 bits": ("16381, x^12-1", lambda s: s.cooley_tukey(3).gentleman_sande(2, 2)),
    "Montgomery in 32 bits": ("1073741789, x^8-1", lambda s: s.cooley_tukey(2, 2)),
    "exact, near 2^31": ("2147483647, x^18-1", lambda s: s.cooley_tukey(3, 2).twist()),
    "exact, even": ("16382, x^9+x^2+8191", lambda s: s),
    "wrapping in 16 bits": ("2^16, x^9-x-1", lambda s: s.embed().karatsuba(3)),
    "wrapping in 32 bits": ("2^30, x^9+12345678", lambda s: s),
    "lost bits": ("2048, x^23-1", lambda s: s.toeplitz(24).toom(4).karatsuba()),
    "one prime": ("17, x^5-x-1", lambda s: s.lift(7681).embed("x^12-1").good_thomas(3, 4)),
    "two primes": ("1024, x^8+1", lambda s: s.lift(7681, 12289).cooley_tukey(2, 2)),
    "three primes, long division": ("2147483646, (x+5)^65", lambda s: general(s.ring, False)),
    "three variables": ("61, x^30-1", lambda s: s.good_thomas(2, 3, 5).cooley_tukey(5)),
    "unequal factors": (
        "97, x^12-1",
        lambda s: s.split("x^4-1", "x^8+x^4+1").branch(lambda t: t.cooley_tukey(2, 2), None),
    ),
}


def built(name):
    ring, chain = CHAINS[name]
    return Kernel(chain(Strategy(ring)).schedule(design="portable"))


def sanitized(kernel, change=lambda text: text):
    """The kernel's own test program, under the address and undefined-behaviour sanitizers."""
    files = kernel.files | export.product_tests(kernel.strategy, "host")
    files = {name.split("/")[-1]: text for name, text in files.items()}
    files["parts.c"] = change(files["parts.c"])
    flags = ["-std=c11", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
    # Leak detection needs ptrace, which containers forbid, and kernels allocate nothing.
    command, options = [cache.build(CC, flags, files, ".out")], {"ASAN_OPTIONS": "detect_leaks=0"}
    return subprocess.run(command, env=options, capture_output=True, text=True, timeout=120)


@pytest.mark.slow
@pytest.mark.parametrize("name", CHAINS)
def test_every_kind_of_arithmetic_is_right_and_clean(name):
    kernel = built(name)
    a, b = operands(kernel.ring, False, 20)
    assert_multiplies(kernel, kernel.ring, a, b)
    stages = kernel.stages(a, b)
    assert all(stages["agrees"] + stages["within"]), stages
    done = sanitized(kernel)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.slow
def test_goods_chain_is_clean():
    good = Kernel.named("sntrup761", "good-1536", small=True).strategy
    done = sanitized(Kernel(good.schedule(design="portable")))
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.slow
def test_the_sanitizers_catch_a_short_array_and_an_overflow():
    kernel = built("Montgomery in 32 bits")
    short = sanitized(kernel, lambda text: re.sub(r"(work0)\[\d+\];", r"\1[1];", text))
    assert "stack-buffer-overflow" in short.stderr
    narrow = sanitized(kernel, lambda text: text.replace("(int64_t)x1", "x1"))
    assert "signed integer overflow" in narrow.stderr


@pytest.mark.slow
def test_reading_back_finds_the_stage_that_is_wrong():
    kernel = built("Montgomery in 16 bits")
    files = kernel.files
    files["parts.c"] = files["parts.c"].replace("* x2[", "* -x2[")
    kernel._source = replace(kernel._source, files=files)
    assert kernel.stages(*operands(kernel.ring, False))["agrees"] == [True, True, False, True]


def test_reading_back_finds_a_bound_that_is_too_low():
    kernel = built("Montgomery in 16 bits")
    first, *rest = kernel._source.stages
    kernel._source = replace(kernel._source, stages=[replace(first, worst=[100]), *rest])
    assert kernel.stages(*operands(kernel.ring, False))["within"] == [False, True, True, True]


def most_terms(kernel):
    return int(re.search(r"POLYMUL_TERMS (\d+)", kernel.files["polymul.h"])[1])


@pytest.mark.slow
@pytest.mark.parametrize("name", CHAINS)
def test_products_accumulate(name):
    kernel = built(name)
    ring, terms = kernel.ring, min(most_terms(kernel), 40)
    a, b = operands(ring, False, 40)
    for rows in np.arange(terms), [40] * terms:
        expected = ring.representatives(sage_products(ring, a[rows], b[rows]).sum(axis=0))
        assert sum_of_products(kernel, a[rows], b[rows]).tolist() == expected.tolist()


def test_polymul_terms_is_the_exact_limit():
    # One product reaches 8·8·4 = 256, and 7681 tells integers apart up to 15·256.
    kernel = Kernel(Strategy("17, x^4-1").lift(7681).cooley_tukey(2, 2))
    assert most_terms(kernel) == 15
    for terms, right in (15, True), (16, False):
        eights = np.full((terms, 4), 8)
        assert ((sum_of_products(kernel, eights, eights)[0] - terms * 256) % 17 == 0) == right


@st.composite
def rings(draw):
    q = draw(
        st.sampled_from([2, 3, 4, 6, 2**14 + 1, 2**15, 65535, 65537, 2**30, 2**31 - 2])
        | st.integers(2, 2**31 - 1)
    )
    n = draw(st.sampled_from([1, 2, 3, 64, 65, 129]) | st.integers(1, 140))
    terms = draw(st.sampled_from([0, 1, 2, 5, n]))
    random, low = np.random.default_rng(draw(st.integers(0, 99))), np.zeros(n, np.int64)
    low[random.integers(0, n, terms)] = random.integers(0, q, terms)
    return Ring(q, [*low, 1])


@pytest.mark.slow
@settings(max_examples=8)
@given(rings(), st.booleans())
@example(Ring("2, x"), True)
@example(Ring("2, x^65+x^64+1"), True)
@example(Ring("2147483647, x-1073741823"), False)
@example(Ring("2147483647, x^2+1073741823x+1073741823"), False)
@example(Ring("2147483647, (x+3)^70"), False)
@example(Ring("65536, x^66"), True)
@example(Ring("15015, x^64-7507x^40-7507"), False)
def test_the_general_strategy_serves_any_ring(ring, small):
    kernel = Kernel.named(ring, "general", small=small)
    assert kernel.strategy.verify().rows
    assert_multiplies(kernel, ring, *operands(ring, small))


@pytest.mark.slow
def test_the_largest_ring():
    ring = Ring("2147483647, x^16384-x-1")
    a, b = operands(ring, False, 1)
    assert_multiplies(Kernel.named(ring, "general"), ring, a[:2], b[:2])


@pytest.mark.slow
def test_choosing_a_kernel():
    assert Kernel.named("ntrulpr761", None, "cortex-m4", small=True).name == "mirrored-1530"
    assert Kernel.named("sntrup761", None, "cortex-m4").name != "good-1536"
    for arguments, message in [
        (["good-1536"], "only for a ternary"),
        (["good1536"], "Did you mean good-1536"),
        ([None, "z80"], "no target is named"),
    ]:
        with pytest.raises(InputError, match=message):
            Kernel.named("sntrup761", *arguments)
    with pytest.raises(InputError, match="made from a Strategy"):
        Kernel(Ring("sntrup761"))


@pytest.mark.slow
def test_a_timed_measurement_is_consistent():
    found = Kernel.named("kyber768", "ntt").measure()
    assert (found.basis, found.instructions, found.kernel) == ("timed", None, "ntt")
    assert sum(found.stages.values()) == found.cycles == found.median
    assert found.minimum <= found.median <= found.maximum
    # Both transformed operands are on the stack.
    assert 2 * 512 <= found.stack < 8192
    assert not found.static


@pytest.mark.slow
@pytest.mark.parametrize("tool", [ARM_CC, QEMU_ARM], ids=lambda tool: tool.command)
def test_without_a_tool_stored_figures_say_that_they_are(tool, monkeypatch):
    monkeypatch.setenv(tool.variable, "no-such-program")
    lifted = Strategy("sntrup761", small=True).lift(6984193).embed("x^1536-1")
    kernel = Kernel(lifted.good_thomas(3, 512).cooley_tukey(2, 9), "cortex-m4")
    found = kernel.measure(or_stored=True)
    assert (found.label, found.kernel) == ("modelled, stored", "good-1536")
    assert all(tool.install in text for text in (found.stored, repr(found), found._repr_html_()))
    with pytest.raises(MissingTool, match=re.escape(tool.install)):
        kernel.measure()
    with pytest.raises(MissingTool):
        Kernel(Strategy("17, x^4+1"), "cortex-m4").measure(or_stored=True)


def test_stored_measurements_survive_a_round_trip(tmp_path):
    stored.write(stored.read(), tmp_path / "copy.csv")
    assert (tmp_path / "copy.csv").read_bytes() == stored.FILE.read_bytes()
