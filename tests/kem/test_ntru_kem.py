"""What is particular to NTRU: each ground for rejection, and its two multipliers on each target."""

from functools import cache
from hashlib import sha3_256

import pytest

from ringlab.kem import Drbg, Kem, record_seed, scheme
from ringlab.kem.ntru import MEASURED
from ringlab.kem.ntru.algorithms import x
from ringlab.kem.scheme import Choice

HPS, HRSS = "ntruhps2048509", "ntruhrss701"
built = cache(Kem)


@cache
def in_sage(name, record=0):
    """pk, sk, ct and ss."""
    random = Drbg(record_seed(record))
    pk, sk = scheme(name).keygen(random)
    return pk, sk, *scheme(name).encaps(pk, random)


@cache
def forgeries(name):
    """A valid ciphertext, its message, and others that each break one rule and keep the rest."""
    ntru, pk = scheme(name).algorithms, in_sage(name)[0]
    r, m = ntru.sample(Drbg(record_seed(1))(*scheme(name).draws("encaps", Choice())), keys=False)
    good = ntru.encrypt(pk, r, m)
    forged = {"padding": good[:-1] + bytes([good[-1] | 0x80])}
    for value in 2, -2:
        forged[f"r holds {value}"] = ntru.encrypt(pk, r + (value - r[7]) * x**7, m)
    if ntru.weight:
        # m must still vanish at 1, or the ciphertext would stand for another polynomial.
        zero, other = [i for i in range(ntru.n) if m[i] == 0][:2]
        forged["m is heavy"] = ntru.encrypt(pk, r, m + x**zero - x**other)
        forged["m is empty"] = ntru.encrypt(pk, r, 0 * m)
    return good, ntru.trits(r) + ntru.trits(m), forged


@pytest.mark.slow
@pytest.mark.parametrize("name", [HPS, HRSS])
@pytest.mark.parametrize("make", [scheme, built])
def test_each_rule_rejects_by_itself(name, make):
    sk, (good, message, forged) = in_sage(name)[1], forgeries(name)
    assert make(name).decaps(sk, good) == sha3_256(message).digest()
    for rule, ct in forged.items():
        assert make(name).decaps(sk, ct) == sha3_256(sk[-32:] + ct).digest(), rule


@pytest.mark.slow
@pytest.mark.parametrize("name", [HPS, HRSS])
def test_sage_and_c_agree_on_other_seeds_and_on_arbitrary_bytes(name):
    sage, c = scheme(name), built(name)
    for record in range(1, 5):
        random = Drbg(record_seed(record))
        pk, sk = c.keygen(random)
        assert (pk, sk, *c.encaps(pk, random)) == in_sage(name, record)
    pk, sk, ct = map(random, c.sizes[:3])
    assert c.decaps(sk, ct) == sage.decaps(sk, ct)
    for byte in b"\0", b"\1", b"\xff":
        stuck = byte.__mul__
        assert c.keygen(stuck) == sage.keygen(stuck)
        assert c.encaps(pk, stuck) == sage.encaps(pk, stuck)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "target", "kernel"),
    [
        (HPS, "cortex-m4", "ntt+toom"),
        (HRSS, "cortex-m4", "tmvp-looped"),
        (HPS, "cortex-a72", None),
    ],
)
def test_a_target_agrees_with_sage_and_its_traces_hide_the_secrets(name, target, kernel):
    kem = built(name, target, kernel)
    first, second = (kem.exchange(record_seed(record)) for record in (0, 1))
    assert (first.pk, first.sk, first.ct, first.ss) == in_sage(name)
    assert first.traces == second.traces
    assert len(set(first.traces.values())) == 6
    assert kem.decaps_trace(first.sk, second.ct) == first.traces["decaps"]

    costs = first.costs
    for whole, bare in ("keygen", "cpa-keygen"), ("encaps", "encrypt"), ("decaps", "decrypt"):
        assert costs[whole].cycles > costs[bare].cycles
    assert {"multiplication", "inversion", "sampling", "encoding"} < set(costs["keygen"].stages)
    assert ("sorting" in costs["encaps"].stages) == (name != HRSS)


@pytest.mark.slow
def test_the_smallest_set_runs_on_the_avr_and_rejects_in_the_same_time():
    kem, random = Kem(HPS, "avr", "schoolbook"), Drbg(record_seed(0))
    pk, sk = kem.keygen(random)
    ct, ss = kem.encaps(pk, random)
    assert (pk, sk, ct, ss) == in_sage(HPS)
    assert kem.decaps(sk, ct) == ss
    assert kem.decaps_trace(sk, ct) == kem.decaps_trace(in_sage(HPS, 1)[1], ct)


@pytest.mark.slow
def test_a_branch_on_rejection_shows_in_the_trace():
    kem, (_, sk, ct, _) = Kem(HPS, "cortex-m4", "schoolbook"), in_sage(HPS)
    kem.files["kem.c"] = kem.files["kem.c"].replace("keccak_squeeze", "if (invalid) keccak_squeeze")
    assert kem.decaps_trace(sk, ct) != kem.decaps_trace(sk, forgeries(HPS)[2]["padding"])


def test_only_a_ternary_kernel_needs_a_second_one():
    def names(kernel):
        chosen = scheme(HPS).multipliers(Choice("cortex-m4", kernel))
        return [(one.name, one.small) for one in chosen.values()]

    assert names("tmvp") == [("tmvp", False)]
    assert names("ntt+toom") == [("toom", False), ("ntt", True)]
    assert [small for _, small in names("ntt")] == [False, True]


def test_the_measured_rows_name_kernels_that_exist():
    for name, choice in MEASURED:
        assert choice.kernel in [None, *scheme(name).kernels(choice.target)]
