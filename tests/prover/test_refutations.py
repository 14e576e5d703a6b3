"""A broken kernel is never proved, and a rare overflow is refuted on the real binary."""

import numpy as np
import pytest

import bench_refutations as bench
from ringlab import Strategy
from support.oracle import sage_products
from support.proofs import PROVED_TARGETS, proof_of


@pytest.mark.slow
@pytest.mark.parametrize("target", PROVED_TARGETS)
def test_an_overflow_that_random_operands_miss_is_refuted(target):
    kernel = bench.lacking(Strategy("3329, x^64+1").gentleman_sande(2, 5), 1, target)
    a, b = np.random.default_rng(0).integers(-1664, 1665, (2, 50, 64))
    np.testing.assert_array_equal(kernel(a, b), sage_products(kernel.ring, a, b))
    proof = kernel.prove()
    assert (proof.status, bool(proof)) == ("refuted", False)
    assert "does not fit a signed word of 16 bits" in proof.reason
    a, b = (np.array([proof.input[name]]) for name in "ab")
    assert (kernel(a, b) != sage_products(kernel.ring, a, b)).any()


@pytest.mark.slow
def test_no_wrong_mutant_is_proved(capsys):
    refuted = 0
    for job in bench.mutants(24):
        _, target, wrong, status = bench.mutant(job)
        # On the host, what lies outside the binary differs from run to run, and may be harmless.
        strays = "where there is no memory" in capsys.readouterr().out and target == "host"
        assert not wrong or status == "refuted" or (status == "open" and strays), job
        refuted += wrong and status == "refuted"
    assert refuted


def test_a_multiplier_is_not_taken_for_a_modulus():
    """The overflow's weight is a multiple of 433, which must not hide it."""
    source = """#include <stdint.h>
    static int16_t montgomery(int32_t a) { return (a - (int16_t)(a * 15631LL) * 4591) >> 16; }
    void polymul(int16_t *c, const int16_t *a, const int16_t *b) {
      for (int k = 0; k < 16; k++) {
        int16_t sum = 0;
        for (int i = 0; i < 16; i++) sum += montgomery(a[i] * b[(k - i) & 15]);
        int16_t r = montgomery(sum * -433);
        c[k] = r - 4591 * ((r * 14617 + (1 << 25)) >> 26);
      }
    }"""
    proof = proof_of({"sum.c": source}, "4591, x^16-1", "cortex-m4")
    assert proof.status == "refuted", proof.reason
    assert "does not fit a signed word of 16 bits" in proof.reason


@pytest.mark.slow
@pytest.mark.parametrize(("target", "k"), [("cortex-m4", 1), ("cortex-m4", 14), ("cortex-a72", 3)])
def test_an_overflow_is_refuted_in_a_sum_that_the_compiler_has_regrouped(target, k):
    assert bench.lacking(bench.REDUCING["Karatsuba"](), k, target).prove().status == "refuted"


@pytest.mark.slow
def test_a_pointer_that_is_cut_to_32_bits_is_not_proved():
    source = """#include <stdint.h>
    void polymul(int16_t *c, const int16_t *a, const int16_t *b) {
      c = (int16_t *)(uintptr_t)(CUT)(uintptr_t)c;
      c[0] = (a[0] * b[0] + a[1] * b[1]) & 255;
      c[1] = (a[0] * b[1] + a[1] * b[0]) & 255;
    }"""
    whole, cut = (
        proof_of({"cut.c": source}, "256, x^2-1", "cortex-a72", [f"-DCUT=uint{bits}_t"])
        for bits in (64, 32)
    )
    assert whole.status == "proved"
    assert cut.status != "proved"
    assert "which is not its own" in cut.reason
