"""AVX2 kernels in blocks of 16: any chain that suits, its bounds, and its portable fallback."""

import re
import shutil
import subprocess
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from ringlab import Kernel, NotApplicable, Ring, Strategy
from ringlab.compiler.ir.routine import Routine
from ringlab.kernels import export
from ringlab.kernels.kernel import variant
from ringlab.kernels.vector import blocks
from ringlab.strategies import tree
from ringlab.strategies.blocks import lifted
from ringlab.targets import cache as kernel_cache
from ringlab.targets.host import IS_X86, has_avx2
from ringlab.targets.library import Call
from ringlab.targets.tools import CC
from support.oracle import assert_multiplies, operands, sage_products
from support.parts import sum_of_products

with_avx2 = pytest.mark.skipif(not has_avx2(), reason="this processor has no AVX2")


def by_primes(s):
    return lifted(s.ring, s.small)


CHAINS = {
    "even q, a fold of many passes": ("16382, x^75-8191x^74+8191", by_primes),
    "composite q, four terms, radix 5": ("15015, x^40+777x^21+x^3-5", by_primes),
    "a power of two, no padding": ("8192, x^48+1", by_primes),
    "one prime, a fold before the lift": ("2, x^17-x-1", lambda s: s.lift(769).embed("x^48-1")),
    "the largest prime": ("16381, x^192-1", lambda s: s.cooley_tukey(3).cooley_tukey(2, 2)),
    "twists by lane": ("12289, x^64+1", lambda s: s.gentleman_sande(2, 2)),
    "branches": (
        "7681, x^96-1",
        lambda s: s.split("x^32-1", "x^64+x^32+1").branch(None, Strategy.split_trinomial),
    ),
}


@cache
def alone(name):
    """The AVX2 path with no fallback, which compiles faster."""
    ring, chain = CHAINS[name]
    return with_source(chain(Strategy(ring)))


def with_source(strategy):
    source = blocks.lowered(strategy)
    files = source.files | {"stages.c": '#pragma GCC target("avx2")\n' + source.files["stages.c"]}
    return variant(Kernel(strategy), "blocks", replace(source, files=files))


def assert_stages_hold(kernel, a, b):
    stages = kernel.stages(a, b)
    assert stages["agrees"] + stages["within"] == [True] * 8, stages


@pytest.mark.slow
@with_avx2
@pytest.mark.parametrize("name", CHAINS)
def test_a_chain_gives_sages_product_and_sums_as_many_as_it_promises(name):
    kernel = alone(name)
    ring, (a, b) = kernel.ring, operands(kernel.ring, False, 30)
    assert_multiplies(kernel, ring, a, b)
    assert_stages_hold(kernel, a[28:34], b[28:34])
    terms = min(30, int(re.search(r"POLYMUL_TERMS (\d+)", kernel.files["polymul.h"])[1]))
    for rows in np.arange(terms), [30] * terms:
        expected = ring.representatives(sage_products(ring, a[rows], b[rows]).sum(axis=0))
        assert sum_of_products(kernel, a[rows], b[rows])[: ring.n].tolist() == expected.tolist()


def at_the_bounds(kernel, rounds=12):
    """Whether each later stage is right on buffers that lie at the bound of the stage before."""
    stages, random, right = kernel._source.stages, np.random.default_rng(0), []
    bounds = {stage.buffers[0]: stage.worst[0] for stage in stages}
    for stage in stages[2:]:
        agrees = True
        for attempt in range(rounds):
            buffers = kernel._buffers(*np.zeros((2, kernel.ring.n), int))
            for name in stage.buffers[1:]:
                values = buffers[name]["leaf0"][0]
                signs = random.choice([-1, 1], len(values)) if attempt else 1
                values[:] = signs * (bounds[name] - random.integers(0, 99, len(values)))
            held = {name: [buffers[name]["leaf0"][0].astype(int)] for name in stage.buffers[1:]}
            done = kernel._library.run([Call(stage.symbol, stage.buffers)], buffers)
            got, [expected] = done[stage.buffers[0]], stage.expected(held)
            got = (got["leaf0"][0] if got.dtype.names else got)[: len(expected)].astype(int)
            agrees &= not ((got - expected) % stage.moduli[0]).any()
            agrees &= bool(abs(got).max() <= stage.worst[0])
        right.append(agrees)
    return right


def signs_that_peak(kernel):
    """For some transformed values, the operand of extreme coefficients that adds up in each."""
    unit = np.eye(kernel.ring.n, dtype=np.int64)
    rows = np.vstack(tree.forward(kernel.strategy.tree, "a", unit))[::37]
    return np.where(rows < 0, -1, 1) * (kernel.ring.q // 2)


@pytest.mark.slow
@with_avx2
@pytest.mark.parametrize("ring", ["sntrup761", "kyber768"])
def test_the_default_is_tuned_and_right_on_its_worst_inputs(ring):
    kernel = Kernel.named(ring)
    assert (kernel.name, kernel.tuned) == ("blocks", True)
    peaks = signs_that_peak(kernel)
    assert_multiplies(kernel, kernel.ring, peaks, peaks)
    assert_stages_hold(kernel, peaks[:4], peaks[:4])


@pytest.mark.slow
@with_avx2
def test_the_bounds_are_what_keeps_a_kernel_right(monkeypatch):
    strategy = Strategy("12289, x^128+1").cooley_tukey(2, 3)
    assert at_the_bounds(with_source(strategy)) == [True, True]
    monkeypatch.setattr(Routine, "add", lambda f, x, y, sign=1: unreduced(f, x, y, sign))
    assert not at_the_bounds(with_source(strategy))[1]


def unreduced(f, x, y, sign):
    bound = np.maximum(x.bound, y.bound)
    return f._bounded(f._op("add" if sign > 0 else "sub", x, y), bound)


@pytest.mark.parametrize(
    ("strategy", "cause"),
    [
        (lambda: Strategy("8380417, x^32+1").cooley_tukey(2), "modulo 8380417"),
        (lambda: Strategy("4591, x^32-x-1"), "leaves must be"),
        (lambda: Strategy("3329, x^64+1").cooley_tukey(2, 4), "leaves must be"),
        (lambda: Strategy("7681, x^768-1").good_thomas(256, 3).cooley_tukey(2, 4), "leaves must"),
        (lambda: Strategy("7681, x^16-1").cooley_tukey(2).embed("x^16-1"), "no stage for"),
        (lambda: lifted(Ring("4591, (x+2)^40"), False), "at most 8 terms"),
    ],
)
def test_a_chain_that_does_not_suit_says_why(strategy, cause):
    with pytest.raises(NotApplicable, match=cause):
        blocks.lowered(strategy())


def check_program(kernel, flags, change=lambda files: files):
    files = kernel.files | export.product_tests(kernel.strategy, "host")
    files = change({name.split("/")[-1]: text for name, text in files.items()})
    return kernel_cache.build(CC, ["-std=c11", *flags], files, ".out")


def run(*command):
    # Leak detection needs ptrace, which containers forbid, and kernels allocate nothing.
    options = {"ASAN_OPTIONS": "detect_leaks=0"}
    return subprocess.run(command, env=options, capture_output=True, text=True, timeout=60)


SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]


@pytest.mark.slow
@with_avx2
@pytest.mark.parametrize("name", ["sntrup761", "kyber768", "even q, a fold of many passes"])
def test_it_is_clean_under_the_sanitizers(name):
    kernel = alone(name) if name in CHAINS else with_source(Kernel.named(name, "blocks").strategy)
    done = run(check_program(kernel, SANITIZERS))
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.slow
@with_avx2
def test_the_sanitizers_see_into_the_stages():
    def shortened(files):
        return files | {"stages.c": re.sub(r"scratch1\[\d+\]", "scratch1[32]", files["stages.c"])}

    done = run(check_program(alone("twists by lane"), SANITIZERS, shortened))
    assert "stack-buffer-overflow" in done.stderr


@pytest.mark.slow
@pytest.mark.skipif(not (IS_X86 and shutil.which("qemu-x86_64")), reason="needs qemu-x86_64")
def test_the_library_asks_the_processor():
    def squaring(path):
        return lambda files: (
            files | {path: re.sub(r"(forward_b\(&?b_hat), b", r"\1, a", files[path])}
        )

    kernel, qemu = Kernel.named("kyber768", "blocks"), shutil.which("qemu-x86_64")
    # With one path broken, the vectors pass on just those processors that take the other.
    for broken, passes in ("polymul.c", "Nehalem"), ("portable.c", "max"):
        program = check_program(kernel, [], squaring(broken))
        for cpu in "Nehalem", "max":
            assert run(qemu, "-cpu", cpu, program).returncode == (cpu != passes), (broken, cpu)


@pytest.mark.slow
def test_the_fallback_has_all_the_parts(monkeypatch):
    strategy = Strategy("3329, x^20-x-1").embed("x^64-1").cooley_tukey(2, 2)
    files = Kernel(strategy).files
    monkeypatch.setenv("RINGLAB_AVX2", "0")
    kernel = Kernel(strategy)
    ring, (a, b) = kernel.ring, operands(kernel.ring, False)
    assert (kernel.tuned, kernel.files) == (False, files)
    assert_multiplies(kernel, ring, a, b)
    assert_stages_hold(kernel, a, b)
    expected = ring.representatives(sage_products(ring, a, b).sum(axis=0))
    assert sum_of_products(kernel, a, b)[: ring.n].tolist() == expected.tolist()
