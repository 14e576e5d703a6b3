"""The sampled inputs reach rare faults, and keep to the contract."""

from dataclasses import replace

import numpy as np
import pytest

from ringlab import Ring, Workload
from ringlab.judge import check
from ringlab.judge.inputs.cases import sampled_cases
from ringlab.prover.contracts import of_product
from ringlab.targets.host import has_avx2
from support.judged import AVR, M4, RING, SCHOOLBOOK, after, in_c, kinds


@pytest.mark.slow
def test_an_overflow_that_random_operands_miss_is_found_with_its_input(monkeypatch):
    monkeypatch.setattr("ringlab.judge.running.tracing.BUDGET", 1)
    # 256 products of 1664 by 1664 need 31 bits and a sign, and random ones need 27.
    lazy = in_c(RESULT="c[k] = centred(r) + (((sum + (1u << 29)) >> 30) != 0)")
    [fault] = check(lazy, "kyber768", flags="-O3", proof_time=0.1).faults
    assert "none of them uniformly random" in fault.message
    a, b = (fault.details["input"][name] for name in "ab")
    sage = Ring("kyber768").sage()
    true = (sage(a) * sage(b)).list()[fault.details["index"]].lift_centered()
    assert fault.details["expected"] == true != fault.details["got"]


@pytest.mark.slow
def test_a_branch_on_one_value_in_thousands_is_found():
    source = after("static volatile int n; for (int i = 0; i < N; i++) if (a[i] == 1234) n += n")
    assert kinds(check(source, "3329, x^128+1", M4)) == ["branch"]


@pytest.mark.slow
def test_small_promises_a_ternary_operand():
    source = in_c(RESULT="c[k] = centred(r) + ((unsigned)(b[k] + 1) > 2)")
    assert check(source, RING, M4, small=True).sound
    assert kinds(check(source, RING, M4)) == ["wrong"]


@pytest.mark.slow
def test_a_slow_kernel_gets_fewer_inputs_and_the_verdict_says_so(monkeypatch):
    monkeypatch.setattr("ringlab.judge.running.tracing.BUDGET", 1)
    monkeypatch.setattr("ringlab.judge.running.avr.BUDGET", 1)
    assert check(SCHOOLBOOK, RING, M4).inputs == 14
    verdict = check(SCHOOLBOOK, RING, AVR)
    assert verdict.inputs == 14
    shown = str(replace(verdict, measurement=None))
    assert "passed on 14 random and worst-case inputs. A passed sample is not a proof" in shown


@pytest.mark.slow
@pytest.mark.skipif(not has_avx2(), reason="the kernel is for AVX2")
def test_a_gather_is_an_address():
    gather = "_mm256_i32gather_epi32(table, _mm256_set1_epi32(a[0] & 1), 4)"
    source = "#include <immintrin.h>\n" + after(
        f"static int table[2]; volatile __m256i x = {gather}"
    )
    assert kinds(check(source, RING, flags="-O2 -mavx2")) == ["address"]


def test_a_division_that_one_value_changes_is_found():
    source = after("volatile int x = 100, y = 1 + (a[0] == -1); x /= y")
    assert kinds(check(source, RING, M4)) == ["division"]


def test_canaries_guard_the_inputs_that_are_not_traced(monkeypatch):
    monkeypatch.setattr("ringlab.judge.running.tracing.BUDGET", 1)
    verdict = check(after("if (a[0] == -1 && !a[1]) c[N + 1] ^= 1"), RING)
    assert verdict.traced < verdict.inputs
    assert verdict.faults[-1].message == "a write outside the output, to c[5]"


@pytest.mark.parametrize("ring", ["2, x+1", "2048, x^5-1", "2147483647, x^3-x-1", "15, x^2+x+7"])
@pytest.mark.parametrize(
    "workload", [Workload(), Workload(b=1), Workload(b=(-1, 0), b_weight=1, shape=(2, 3))], ids=str
)
def test_the_operands_keep_to_the_interface(ring, workload):
    ring = Ring(ring)
    cases = sampled_cases(ring, of_product(ring, workload, 32, ring.n, ring.n))
    a, b = (np.array([case.operands[name] for case in cases]) for name in "ab")
    assert a.shape[1] == workload.rows * workload.columns * ring.n
    assert (a == ring.representatives(a)).all()
    assert (abs(b) <= 1 if workload.small else b == ring.representatives(b)).all()
    assert not workload.b.broken(ring.q, b.reshape(-1, ring.n) % ring.q).any()
    assert {a.min(), a.max()} == ({-(ring.q // 2), ring.q // 2} if ring.q % 2 else {0, ring.q - 1})
