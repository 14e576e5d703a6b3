"""The prover runs on the judged binary, and its answer agrees with the faults."""

import re
from dataclasses import replace

import pytest

from ringlab import InputError
from ringlab.judge import check
from ringlab.prover import Proof
from support.judged import A72, AVR, HOST, M4, RING, SCHOOLBOOK, in_c, kinds

SMALL = """
#include "polymul.h"
void polymul(polymul_t *c, const polymul_t *a, const polymul_b_t *b) {
  c[0] = (a[0] * b[0] - a[1] * b[1]) % POLYMUL_Q;
  c[1] = (a[0] * b[1] + a[1] * b[0]) % POLYMUL_Q;
  RARE;
}
"""


def with_rare(code, target=M4, **options):
    source = f"#define RARE {code}\n{SMALL}"
    return check(source, "3329, x^2+1", target, output_range=3328, **options)


@pytest.mark.slow
@pytest.mark.parametrize("target", [HOST, M4, A72])
def test_only_a_proved_kernel_is_called_sound(target):
    verdict = with_rare("", target)
    assert verdict.proof.status == "proved"
    shown = " ".join(str(replace(verdict, measurement=None)).split())
    assert f"on {target}: sound It is proved for every a in -1664..1664, and every b in" in shown


@pytest.mark.slow
@pytest.mark.parametrize(
    ("target", "options", "says"),
    [
        (AVR, {}, "instruction set"),
        (M4, {"proof_time": 1e-9}, "time ran out"),
        (M4, {"proof_time": 0}, "no proof was asked for"),
    ],
)
def test_an_open_proof_says_why_and_is_no_fault(target, options, says):
    verdict = check(SCHOOLBOOK, RING, target, **options)
    assert (verdict.sound, verdict.proof.status) == (True, "open")
    shown = " ".join(str(replace(verdict, measurement=None)).split())
    assert "sound" not in shown
    assert re.search(f"not proved for every a in -1664..1664.*{says}", shown)


@pytest.mark.slow
def test_a_wrong_result_that_no_sample_reaches_is_a_fault_and_can_be_replayed(tmp_path):
    # This sum reaches 2¹⁵ only where all eight coefficients are extreme, with these signs.
    total = "a[0] - a[1] - a[2] - a[3] + b[0] - b[1] + b[2] + b[3] + 32768 - 8 * 1664"
    rare = in_c(RESULT=f"c[k] = centred(r) + (({total}) >> 15)")
    verdict = check(rare, RING, M4)
    [fault] = verdict.faults
    assert (fault.kind, verdict.sound, verdict.proof.status) == ("wrong", False, "refuted")
    assert "No sampled input showed it" in fault.message
    assert fault.details["instruction"] == verdict.proof.instruction
    assert (fault.details["got"] - fault.details["expected"]) % 3329 == 1
    verdict.save_input(tmp_path / "input.json")
    [again] = check(rare, RING, M4, replay=tmp_path / "input.json", proof_time=1e-9).faults
    assert again.details["input"] == verdict.proof.input | {"name": "the replayed input"}
    assert check(SCHOOLBOOK, RING, M4, replay=verdict.proof.input).sound


@pytest.mark.slow
@pytest.mark.parametrize(
    ("given", "says"),
    [
        ({"a": [0, 0]}, "needs a list b of 2 integers"),
        ({"a": [0, 1665], "b": [0, 0]}, r"has a\[1\] = 1665, and the options ask for every a"),
        ({"a": [0, 0], "b": [10**30, 0]}, r"has b\[0\]"),
    ],
)
def test_an_input_outside_the_contract_is_not_replayed(given, says):
    with pytest.raises(InputError, match=says):
        with_rare("", replay=given)


@pytest.mark.slow
@pytest.mark.parametrize("target", [HOST, M4])
def test_a_branch_that_no_sample_takes_is_refuted_on_the_binary(target):
    rare = "static volatile int n; if (a[1] == 1234) for (int i = 0; i < 9; i++) n += n"
    assert with_rare(rare, target, proof_time=1e-9).sound
    verdict = with_rare(rare, target)
    assert (kinds(verdict), verdict.proof.status) == (["branch"], "refuted")
    assert verdict.proof.input["a"][1] == 1234


@pytest.mark.slow
def test_a_proof_never_stands_beside_a_fault(monkeypatch):
    def credulous(_elf, contract, _run, **_options):
        return Proof("proved", contract.symbol, "everything", output_range=(0, 1))

    monkeypatch.setattr("ringlab.judge.proving.prove", credulous)
    verdict = with_rare("c[1] += 1")
    assert (kinds(verdict), verdict.proof.status) == (["wrong"], "refuted")
