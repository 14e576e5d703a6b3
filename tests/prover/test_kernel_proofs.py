"""Our tuned kernels are proved, and a proof says what it covers."""

import json

import pytest

import bench_proofs
from ringlab import Kernel, Strategy, Workload
from ringlab.prover.proof import operand_text
from ringlab.symbolic.circuit import Circuit
from ringlab.symbolic.division import floor
from ringlab.symbolic.ranges import sharpen
from ringlab.symbolic.values import span, unknown
from support.proofs import PROVED_TARGETS


def test_every_tuned_kernel_has_a_stored_proof_of_its_own_sources():
    stored = {(p["kernel"], p["ring"], p["target"], p["sources"]) for p in bench_proofs.read()}
    tuned = {(r.name, r.ring, r.target, digest) for r, digest in bench_proofs.tuned_rows().items()}
    assert stored == tuned, "run scripts/bench_proofs.py"
    assert {proof["status"] for proof in bench_proofs.read()} == {"proved"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ring", "name", "target"),
    [
        ("kyber768", "ntt", "cortex-m4"),
        ("kyber768", "blocks", "host"),
        ("sntrup761", "truncated-good-rader", "cortex-a72"),
        ("ntruhps2048509", "ntt", "cortex-m4"),
    ],
)
def test_a_sample_is_proved_afresh(ring, name, target):
    proof = Kernel.named(ring, name, target, small=ring.startswith("ntru")).prove()
    assert proof.status == "proved", proof.reason


@pytest.mark.slow
def test_the_stages_ranges_hold_what_the_stages_leave():
    kernel = Kernel.named("kyber768", "ntt-plantard", "cortex-m4")
    proof = kernel.prove()
    assert proof.table()["stage"] == [
        f"polymul_{part}" for part in ("forward_a", "forward_b", "multiply", "inverse")
    ]
    assert proof.output_range == (-1664, 1664)
    assert proof.instructions == kernel.measure().instructions
    seen = kernel.stages([1664] * 256, [-1664] * 256).where(writes="a_hat")
    assert 1664 < seen["largest seen"][-1] <= proof.table()["greatest"][0] < 2**15
    assert json.loads(json.dumps(proof.as_dict()))["status"] == "proved"


@pytest.mark.slow
@pytest.mark.parametrize("target", PROVED_TARGETS)
def test_a_lift_is_proved_only_for_operands_that_it_holds(target):
    def proof(weight):
        start = Strategy("8192, x^8+1", Workload(a=64, b=2, b_weight=weight), strict=False)
        return Kernel(start.lift(769).cooley_tukey(2, 2), target).prove()

    assert proof(3).status == "proved"
    assert (
        "every b in -2..2 (stored modulo 8192, in 0..8191) of weight at most 3" in proof(3).covers
    )
    assert proof(4).status == "refuted"


@pytest.mark.slow
@pytest.mark.parametrize(("prime", "status"), [(4000081, "proved"), (3899977, "refuted")])
def test_a_lift_from_an_even_modulus_that_is_no_power_of_two(prime, status):
    start = Strategy("1000, x^8+1", strict=status == "proved")
    proof = Kernel(start.lift(prime).cooley_tukey(2, 2), "cortex-m4").prove()
    assert proof.status == status, proof.reason


def test_past_its_time_the_answer_is_open():
    proof = Kernel.named("kyber768", "ntt-plantard", "cortex-m4").prove(time_limit=0.01)
    assert (proof.status, bool(proof)) == ("open", False)
    assert "time ran out" in proof.reason
    assert proof.instruction in proof.reason


def test_the_avr_is_open():
    proof = Kernel(Strategy("17, x^4+1"), "avr").prove()
    assert (proof.status, proof.reason) == ("open", "the prover does not read this instruction set")


def test_a_sparse_operand_shows_its_entries():
    assert operand_text([0] * 40 + [7, 0, -3]) == "7 at 40, -3 at 42, and 0 elsewhere"


def test_a_barrett_reduction_that_is_exact_only_by_its_integers_has_that_range():
    x = unknown(Circuit(), -28270, 28270)
    reduced = x - floor(x * 5461 + 2**25, 26) * 12289
    values = [a - 12289 * (a * 5461 + 2**25 >> 26) for a in range(-28270, 28271)]
    assert span(reduced) == (-6145, 6145)
    sharpen(reduced.node)
    assert span(reduced) == (min(values), max(values)) == (-6144, 6144)
