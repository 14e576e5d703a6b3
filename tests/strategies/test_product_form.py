"""Product form: against Sage, its proof and bounds, its C, and the statistics of CDG19 §3.2."""

import subprocess
from itertools import product

import numpy as np
import pytest
from sage.all import ZZ

from ringlab import InputError, NotApplicable, Refuted, Ring
from ringlab.kernels.product_form import ProductFormKernel
from ringlab.strategies.product_form import ProductForm
from ringlab.targets import cache
from ringlab.targets.library import Call
from ringlab.targets.tools import CC
from support.oracle import operands, sage_products

FORMS = {
    "sntrup653": (18, 16, 8),
    "2048, x^443-1": (18, 16, 10),
    "kyber768": (5, 4, 3),
    "newhopecompact768": (7, 6, 5),  # Its fold takes two blocks.
    "3, x^7-x-1": (7, 7, 7),
    "2, x^8+x^4+x^3+x+1": (3, 2, 1),
    "2^16, x^9+1": (2, 2, 2),
    "2147483647, x-1": (1, 1, 1),  # Its sums fill the word.
}
CDG19 = ProductForm("sntrup653", FORMS["sntrup653"])
X = ZZ["x"].gen()

each_form = pytest.mark.parametrize(
    "form", [ProductForm(*pair) for pair in FORMS.items()], ids=list(FORMS)
)


def polynomials(b):
    return [sum(sign * X**position for position, sign in terms) for terms in b]


def expanded(ring, b):
    f1, f2, f3 = polynomials(b)
    return ((f1 * f2 + f3) % X.parent()(list(ring.modulus))).padded_list(ring.n)


def crowded(form):
    """Equal signs at the lowest, the highest and the lowest wrapping positions."""
    n = form.ring.n
    for sign, first in product([1, -1], [lambda w: 0, lambda w: n - w, lambda w: min(2, n - w)]):
        yield [[(first(w) + k, sign) for k in range(w)] for w in form.weights]


def second_operands(form):
    return [form.sample(0), form.sample(1), *crowded(form)]


@pytest.mark.slow
@each_form
def test_it_is_proved_and_agrees_with_sage(form):
    assert f"decide all {form.ring.n**2:,}" in form.verify()["proof"][0]
    kernel, (a, _) = ProductFormKernel(form), operands(form.ring, False, 2)
    for b in second_operands(form):
        assert form.expand(b) == expanded(form.ring, b)
        expected = sage_products(form.ring, a, [form.expand(b)] * len(a))
        np.testing.assert_array_equal(form.multiply(a, b), expected)
        np.testing.assert_array_equal(kernel(a, b), expected)


def test_the_c_is_right_for_every_monomial_and_position_of_a_small_ring():
    ring, basis = Ring("101, x^4-x^2+1"), np.eye(4, dtype=int)
    kernel = ProductFormKernel(ProductForm(ring, (1, 1, 1)))
    for positions, signs in product(product(range(4), repeat=3), [(1, -1, 1), (-1, 1, -1)]):
        b = [[term] for term in zip(positions, signs, strict=True)]
        expected = sage_products(ring, basis, [expanded(ring, b)] * 4)
        np.testing.assert_array_equal(kernel(basis, b), expected)


def test_it_answers_in_kind():
    ring, kernel, b = CDG19.ring.sage(), ProductFormKernel(CDG19), CDG19.sample(ZZ(3))
    a = ring(list(range(653)))
    assert kernel(a, [np.array(terms) for terms in b]) == a * ring(CDG19.expand(b))
    assert kernel([1], b) == CDG19.expand(b)
    assert kernel(np.zeros((0, 653), int), b).shape == (0, 653)


@pytest.mark.slow
@pytest.mark.parametrize(
    "relation", [[(0, 1)], [(0, -1), (1, -1)], [(0, 1), (2, 1)]], ids=["cyclic", "sign", "place"]
)
def test_a_broken_fold_is_refuted(relation):
    broken = ProductForm("sntrup653", CDG19.weights, relation=relation)
    with pytest.raises(Refuted, match="the product of x⁶⁵² and x") as refuted:
        broken.verify()
    found = refuted.value.counterexample
    assert found.b == expanded(broken.ring, broken.sample(0))
    assert sage_products(broken.ring, [found.a], [found.b])[0, found.position] == found.expected
    got = ProductFormKernel(broken)(found.a, broken.sample(0))[found.position]
    assert got == found.got != found.expected


def test_a_fold_that_misses_only_the_top_coefficient_is_refuted(monkeypatch):
    fold = ProductForm._fold
    monkeypatch.setattr(ProductForm, "_fold", lambda form, p: fold(form, np.append(p[:-1], 0)))
    with pytest.raises(Refuted, match="the product of x⁶⁵² and x⁶⁵²"):
        CDG19.verify()


def largest_seen(form):
    """The largest value at each stage of `bounds()`. Sage's sums are held against the C's."""
    ring, kernel, rows = form.ring, ProductFormKernel(form), []
    modulus = X.parent()(list(ring.modulus))
    calls = [
        Call("polymul_forward_a", ["a_hat", "a"]),
        Call("polymul_forward_b", ["b_hat", "b"]),
        Call("polymul_multiply", ["c_hat", "a_hat", "b_hat"]),
    ]
    for row, b in product(ring.representatives(operands(ring, False, 1)[0]), second_operands(form)):
        a, (f1, f2, f3) = X.parent()(row.tolist()), polynomials(b)
        t = a * f1 % modulus
        plain = t * f2 + a * f3
        read = kernel._library.run(calls, kernel._buffers(row, b))["c_hat"]
        assert read.tolist() == plain.padded_list(2 * ring.n - 1)
        stages = a, a * f1, t, plain, plain % modulus
        rows.append([max(map(abs, stage.list()), default=0) for stage in stages])
    return np.max(rows, axis=0).tolist()


@pytest.mark.slow
@each_form
def test_the_sums_can_be_read_back_and_keep_their_bounds(form):
    assert all(np.less_equal(largest_seen(form), form.bounds()["worst case"]))


def test_the_bounds_are_reached():
    cyclic = ProductForm("2048, x^443-1", (18, 16, 10))
    assert largest_seen(cyclic) == cyclic.bounds()["worst case"]
    assert largest_seen(CDG19)[:3] == CDG19.bounds()["worst case"][:3] == [2310, 41580, 83160]


def test_unsigned_sums_have_17_bits_before_the_fold_and_18_after():
    # An even q has unsigned coefficients, as CDG19 has for q = 4621.
    worst = ProductForm("4622, x^653-x-1", CDG19.weights).bounds()["worst case"]
    assert [bound.bit_length() for bound in worst[1:3]] == [17, 18]


# It multiplies each pair of operands, and prints a hash of the basic blocks that it went through.
DRIVER = """
#include <stdio.h>
#include "polymul.h"
static const polymul_t as[][POLYMUL_N] = {%s};
static const polymul_b_t bs[] = {%s};
static polymul_t c[POLYMUL_N];
uint64_t trace;
int main(void) {
  for (unsigned i = 0; i < sizeof as / sizeof *as; i++)
    for (unsigned j = 0; j < sizeof bs / sizeof *bs; j++) {
      trace = 0;
      polymul(c, as[i], bs + j);
      printf("%%llx\\n", (unsigned long long)trace);
    }
}
#ifdef __clang__
__attribute__((no_sanitize("coverage")))
#else
__attribute__((no_sanitize_coverage))
#endif
void __sanitizer_cov_trace_pc(void) {
  trace = trace * 1000003 + (uintptr_t)__builtin_return_address(0);
}
"""
SANITIZE = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
TRACE = ["-O3", "-fsanitize-coverage=trace-pc"]


def driven(form, flags, old="", new=""):
    """Run the C, with `new` in place of `old`, on random and extreme operands."""
    rows = form.ring.representatives(operands(form.ring, False, 1)[0]).tolist()
    braces = str.maketrans("[]()", "{}{}")
    tables = (str(table)[1:-1].translate(braces) for table in (rows, second_operands(form)))
    files = ProductFormKernel(form).files | {"main.c": DRIVER % tuple(tables)}
    assert old in files["product_form.c"]
    files["product_form.c"] = files["product_form.c"].replace(old, new)
    program = cache.build(CC, ["-std=c11", *flags], files, ".out")
    # Leak detection needs ptrace, which containers forbid, and the kernel allocates nothing.
    options = {"ASAN_OPTIONS": "detect_leaks=0"}
    return subprocess.run([program], env=options, capture_output=True, text=True, timeout=120)


@pytest.mark.slow
@each_form
def test_it_is_clean_under_the_sanitizers(form):
    done = driven(form, SANITIZE)
    assert (done.returncode, done.stderr) == (0, "")


def test_the_sanitizers_catch_a_short_array():
    assert "stack-buffer-overflow" in driven(CDG19, SANITIZE, "t[PLAIN]", "t[PLAIN - 1]").stderr


@pytest.mark.slow
def test_no_branch_depends_on_the_operands():
    def traces(*change):
        done = driven(CDG19, TRACE, *change)
        assert done.returncode == 0
        return set(done.stdout.split())

    assert len(traces() - {"0"}) == 1
    assert len(traces("i < length;", "i < length && f[k].position + i < N;")) > 1
    masked = "shifted[i] += (a[i] ^ negative) - negative;"
    assert len(traces(masked, "if (negative) shifted[i] -= a[i]; else shifted[i] += a[i];")) > 1


def test_the_count_of_additions():
    additions = ProductForm("2048, x^443-1", (18, 16, 10)).cost()["additions"]
    assert (sum(additions[:2]), sum(additions[:3])) == (15062, 19492)
    assert CDG19.cost()["additions"][3:] == [2 * 1304, 653 * 42 + 2 * 1304]


def test_a_measurement_says_that_it_is_timed():
    found = ProductFormKernel(CDG19).measure()
    assert (found.basis, found.kernel, found.ring) == ("timed", "product-form", "sntrup653")
    assert sum(found.stages.values()) == found.cycles > 0
    assert found.stack > 4 * (653 + 2 * 1305)


def test_the_sampler_is_seeded_and_balanced():
    assert CDG19.sample(5) == CDG19.sample(5) != CDG19.sample(6)
    assert [sum(sign for _, sign in terms) for terms in CDG19.checked(CDG19.sample())] == [0, 0, 0]


@pytest.mark.slow
def test_the_statistics_of_cdg19s_weights():
    keys = abs(np.array([CDG19.expand(CDG19.sample(seed)) for seed in range(4000)]))
    weights = (keys != 0).sum(axis=1)
    assert weights.mean() == pytest.approx(283.5, abs=1)
    assert weights.std() == pytest.approx(15.6, abs=0.7)
    assert np.mean((weights >= 280) & (weights <= 300)) == pytest.approx(0.46, abs=0.03)
    assert keys.max(axis=1).min() == 2
    assert keys.sum(axis=1).mean() == pytest.approx(332, abs=1.5)
    # Degree 0 receives only one of the two folded terms, and lies far below the line.
    degrees, density = np.arange(1, 653), (keys != 0).mean(axis=0)[1:]
    line = np.polynomial.Polynomial.fit(degrees, density, 1)
    assert [density[:64].mean(), density[-64:].mean()] == pytest.approx([0.51, 0.35], abs=0.01)
    assert np.std(density - line(degrees)) < 0.01


def test_the_weight_of_a_cyclic_key_is_below_its_298_terms():
    form = ProductForm("2048, x^443-1", (18, 16, 10))
    weights = [np.count_nonzero(form.expand(form.sample(seed))) for seed in range(1000)]
    assert np.mean(weights) == pytest.approx(197, abs=2)


@pytest.mark.parametrize(
    ("f2", "complaint"),
    [
        ([(0, 1), (7, 1)], r"f2 has the position 7, outside 0\.\.6"),
        ([(0, 1), (-3, 1)], "f2 has the position -3, outside"),
        ([(3, 1), (3, -1)], "f2 has the position 3 twice"),
        ([(0, 1), (3, 0)], "f2 has the sign 0 at position 3"),
        ([(0, 1), (2.5, 1)], "a position of f2 must be an integer"),
        ([(0, 1)], "f2 must have 2 terms, and has 1"),
        ([0, 3], r"a term of f2 must be a pair \(position, sign\)"),
        (X**3 - 1, "a term of f2 must be a pair"),
        (None, "f2 must be a list of pairs"),
    ],
)
def test_bad_positions_never_reach_the_c(f2, complaint):
    kernel = ProductFormKernel(ProductForm("17, x^7-x-1", (1, 2, 1)))
    with pytest.raises(InputError, match=complaint):
        kernel([1], [[(0, 1)], f2, [(0, 1)]])


@pytest.mark.parametrize(
    ("ring", "weights", "error", "complaint"),
    [
        ("17, x^7-2", (1, 1, 1), NotApplicable, "x⁷ must be a sum of terms ±xʲ with j ≤ 3"),
        ("17, x^7-x^6-1", (1, 1, 1), NotApplicable, "must be a sum of terms"),
        ("17, x^7", (1, 1, 1), NotApplicable, "must be a sum of terms"),
        ("sntrup653", (600, 600, 1), NotApplicable, "does not fit 32 bits"),
        ("17, x^7-1", (8, 1, 1), InputError, "a weight of 8 does not fit in 7 positions"),
        ("17, x^7-1", (0, 1, 1), InputError, "a weight must be at least 1"),
        ("17, x^7-1", (1, 1), InputError, "three integers"),
    ],
)
def test_it_says_why_it_does_not_apply(ring, weights, error, complaint):
    with pytest.raises(error, match=complaint):
        ProductForm(ring, weights)


def test_an_expanded_b_or_a_ring_in_the_wrong_place_is_refused():
    with pytest.raises(InputError, match="b must be three lists"):
        CDG19.multiply([1], CDG19.expand(CDG19.sample()))
    with pytest.raises(InputError, match="made from a ProductForm"):
        ProductFormKernel("sntrup653")
