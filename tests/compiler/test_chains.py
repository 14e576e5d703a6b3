"""Any chain becomes tuned code that gives Sage's product, stage by stage, and is proved."""

import re
from dataclasses import replace

import pytest

from ringlab import Kernel, Strategy, Workload
from ringlab.compiler.ir.routine import Routine
from ringlab.kernels.backends import backend
from ringlab.kernels.kernel import variant
from ringlab.strategies import chains
from ringlab.targets.host import has_avx2
from support.oracle import assert_multiplies, operands, sage_products
from support.parts import sum_of_products

TARGETS = ["cortex-m4", "cortex-a72", *["host"] * has_avx2()]
CHAINS = {
    "radix 2, another root": ("257, x^64+1", "cooley_tukey(2, 5, 11)"),
    "words of 32 bits": ("8380417, x^32+1", "cooley_tukey(2, 4)"),
    "a prime near 2^30": ("1073741441, x^32+1", "cooley_tukey(2, 3)"),
    "Gentleman–Sande": ("3001, x^60-1", "cut(2).gentleman_sande(5).gentleman_sande(3)"),
    "Good and a fold": ("769, x^47-x-1", 'embed("x^96-1").good_thomas(32, 3).cooley_tukey(2, 5)'),
    "Rader": ("4591, x^34-x-1", 'embed("x^68-1").rader(17)'),
    "Bruun": ("383, x^64+1", "bruun(3)"),
    "a trinomial": ("3457, x^48-x^24+1", "split_trinomial().cooley_tukey(2, 3)"),
    "one wide prime": ("8192, x^32+1", "lift(1073741441, 257).cooley_tukey(2, 3)"),
    "narrow primes": ("256, x^32+1", "lift(3329, 7681).cooley_tukey(2, 3)"),
    "Nussbaumer": ("4591, x^32+1", "nussbaumer(4).symbolic_fft()"),
    "Schönhage, radix 3": ("2048, x^81-1", "schoenhage(9, radix=3).symbolic_fft()"),
    "Toeplitz for x^n − x − 1": ("4591, x^47-x-1", "toeplitz(48).toom(3).karatsuba(2)"),
    "Toom with lost bits": ("2048, x^47-x-1", "embed(48).toom(3).karatsuba(2)"),
    "a sparse long division": ("4590, x^40-3*x^37-1", "embed().lift(1073741441).karatsuba(2, 2)"),
    "a dense long division": ("1000003, (x+2)^24", "embed().karatsuba(2, 2)"),
}
# Each chain runs on two targets. scripts/bench_chains.py gives all three a hundred larger chains.
CASES = [(name, TARGETS[(i + j) % len(TARGETS)]) for i, name in enumerate(CHAINS) for j in range(2)]


def compiled(strategy, target):
    """By the compiler, even where a special generator would take the chain."""
    return variant(Kernel(strategy, target), "compiled", backend(target).by_compiler(strategy))


def strategy_of(name):
    ring, chain = CHAINS[name]
    return chains.follow(Strategy(ring), chain)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "target"), CASES)
def test_a_chain_is_tuned_right_and_proved(name, target):
    kernel = compiled(strategy_of(name), target)
    a, b = operands(kernel.ring, False, 2)
    assert_multiplies(kernel, kernel.ring, a, b)
    stages = kernel.stages(a[1:3], b[1:3])
    assert all(stages["agrees"] + stages["within"]), stages
    assert kernel.prove().status == "proved"


@pytest.mark.slow
@pytest.mark.parametrize("target", TARGETS)
def test_products_are_summed_before_the_inverse_transform(target):
    kernel = compiled(strategy_of("Good and a fold"), target)
    ring, (a, b) = kernel.ring, operands(kernel.ring, False, 2)
    expected = ring.representatives(sage_products(ring, a, b).sum(axis=0))
    assert sum_of_products(kernel, a, b).tolist() == expected.tolist()


@pytest.mark.slow
def test_a_matrix_of_small_operands_takes_one_wide_prime():
    start = Strategy("8192, x^32+1", Workload(b=4, shape=(2, 3)))
    kernel = Kernel(start.lift(8380417).cooley_tukey(2, 3), "cortex-m4")
    assert (kernel.tuned, kernel.prove().status) == (True, "proved")


@pytest.mark.slow
def test_the_ranges_are_what_keeps_its_code_right(monkeypatch):
    monkeypatch.setattr(Routine, "_fitted", lambda self, xs, bound, limit: list(xs))
    monkeypatch.setattr(Routine, "_checked", Routine._bounded)
    kernel = compiled(Strategy("12289, x^64+1").cooley_tukey(2, 6), "cortex-a72")
    assert kernel.prove().status == "refuted"


@pytest.mark.slow
@pytest.mark.parametrize("name", ["narrow primes", "a dense long division"])
def test_it_calls_nothing_of_the_c_library(name):
    functions = Kernel(strategy_of(name), "cortex-m4").measure().functions
    assert all(function.startswith("polymul") for function in functions)


def test_each_function_states_its_layers_and_its_ranges():
    text = Kernel(strategy_of("radix 2, another root"), "cortex-m4").files["stages.S"]
    comments = re.findall(r"/\* polymul_forward_a_\d.*?\*/", text, re.S)
    assert re.findall(r"layer (\d)", "".join(comments)) == list("12345")
    assert all("modulo 257 up to" in one for one in comments)


@pytest.mark.parametrize(
    ("strategy", "target", "why"),
    [
        (lambda: Strategy("257, x^256+1").cooley_tukey(), "cortex-m4", "have 128 coefficients"),
        (lambda: Strategy("257, x^16+1"), "cortex-m4", "it has no trick"),
        (lambda: Strategy("257, x^16+1").cooley_tukey(), "cortex-a72", "only 2 of 8 lanes"),
        (lambda: Strategy("257, x^4+1").cooley_tukey(), "cortex-a72", "do not fill a vector of 8"),
        (lambda: Strategy("4590, x^16+1").embed(), "cortex-m4", "modulo 4590, which is even"),
        (lambda: Strategy("257, x^16+1", small=True).by_signs(), "cortex-m4", "by signs"),
        (lambda: Strategy("257, x^16+1", strict=False), "cortex-m4", "strict=False"),
        (lambda: Strategy("257, x^16+1").cooley_tukey(), "avr", "does not know this target's"),
        (lambda: Strategy("257, x^16+1").schedule(design="portable"), "host", "asks for portable"),
    ],
)
def test_portable_c_says_why_it_is(strategy, target, why):
    kernel = Kernel(strategy(), target)
    assert not kernel.tuned
    assert why in kernel.why_portable
    assert why in repr(kernel)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ring", "small", "chain", "most"),
    [
        ("kyber768", False, "cooley_tukey(2, layers=7)", 16_523),
        ("kyber768", False, "cooley_tukey(2, layers=7, root=17)", 16_523),
        (
            "sntrup761",
            True,
            'lift(6984193).embed("x^1536-1").good_thomas(3, 512).cooley_tukey(2, layers=8)',
            165_000,
        ),
    ],
)
def test_one_step_aside_from_a_named_chain_costs_little(ring, small, chain, most):
    kernel = Kernel(chains.follow(Strategy(ring, small), chain), "cortex-m4")
    assert kernel.measure().cycles <= most


@pytest.mark.slow
def test_a_broken_stage_is_noticed():
    kernel = compiled(strategy_of("radix 2, another root"), "cortex-m4")
    files = kernel.files | {"stages.S": kernel.files["stages.S"].replace("usub16", "uadd16", 1)}
    broken = variant(kernel, "broken", replace(kernel._source, files=files))
    assert not broken.stages(*operands(kernel.ring, False, 1))["agrees"][0]


@pytest.mark.slow
@pytest.mark.parametrize("target", TARGETS)
def test_a_function_whose_words_wrap_says_that_in_place_of_a_range(target):
    files = compiled(strategy_of("Toom with lost bits"), target).files
    text = files.get("stages.S") or files["stages.c"]
    comments = re.findall(r"/\* (?:polymul_|- ).*?\*/", text, re.S)
    assert any("wrap around" in one for one in comments)
    assert all(("wrap around" in one) != ("up to" in one) for one in comments)
