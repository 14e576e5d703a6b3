"""What is particular to Kyber, ML-KEM, NewHope and NewHope-Compact. test_kems.py has the rest."""

from functools import cache
from random import Random

import numpy as np
import pytest
from pqcrypto.kem import ml_kem_512, ml_kem_768, ml_kem_1024
from scipy.signal import fftconvolve

from ringlab import InputError, Kernel
from ringlab.kem import Drbg, Kem, kyber, newhope, record_seed, scheme
from ringlab.kem.newhope.failure import log2_any_coefficient, log2_failure, log2_in_two_steps
from ringlab.kem.packing import pack, unpack
from ringlab.kem.rlwe import fields, multiplier
from ringlab.papers import abcg20, published
from ringlab.targets.cortex_m4 import CortexM4
from ringlab.targets.library import Call

built = cache(Kem)
PUBLIC = {"public_sample_start", "public_sample_uniform", "public_sample_span"}
"""All that the traces leave out: the rejection sampling from the seed in the public key."""
ON_THE_CORTEX_M4 = [
    ("kyber512-r2", "cortex-m4", "ntt", "stack"),
    ("newhope512cca", "cortex-m4", None, "stack"),
    ("newhopecompact768", "cortex-m4", None, "seed"),
    # This kernel does not have the scheme's own values.
    ("ml-kem-512", "cortex-m4", "ntt-plantard", "seed"),
]


def transcript(version, record=1):
    random = Drbg(record_seed(record))
    pk, sk = version.keygen(random)
    ct, ss = version.encaps(pk, random)
    # Junk also has fields of q or more, which no honest ciphertext has.
    forged = ct[:-1] + bytes([ct[-1] ^ 0x80]), Random(record).randbytes(len(ct))
    assert version.decaps(sk, ct) == ss
    return {"pk": pk, "sk": sk, "ct": ct, "secrets": [ss, *(version.decaps(sk, x) for x in forged)]}


def edited(kem, name, old, new):
    other = Kem(kem.scheme.name, kem.choice.target, kem.choice.kernel, kem.choice.variant)
    assert old in kem.files[name]
    other.files = kem.files | {name: kem.files[name].replace(old, new)}
    return other


@pytest.mark.slow
@pytest.mark.parametrize(
    "build",
    [*ON_THE_CORTEX_M4, ("newhopecompact512", "host", "general", "stack")],
    ids=str,
)
def test_variants_and_kernels_agree_with_sage(build):
    kem = built(*build)
    found, expected = transcript(kem), transcript(kem.scheme)
    if kem.choice.variant == "seed":
        # Only the inner secret key differs.
        assert found.pop("sk")[32:] == expected.pop("sk")[-kem.sizes.pk - 64 :]
    assert found == expected


def test_a_seed_saves_the_bytes_that_the_paper_says():
    saved = {
        one.name: one.sizes().sk - one.sizes("seed").sk
        for one in kyber.SCHEMES[:3] + newhope.SCHEMES
    }
    assert list(saved.values()) == [736, 1120, 1504, 864, 1760, 736, 1120, 1504]  # ABCG20 §3.3


def test_which_kernels_need_no_conversion():
    transform = scheme("newhope512cca").transform
    kernels = (Kernel.named(transform.ring, n, "cortex-m4") for n in ("ntt", "ntt-plantard"))
    own, other = (multiplier.fit(transform, kernel) for kernel in kernels)
    assert own.order.tolist() == [fields.brv(j, 9) for j in range(512)]
    assert own.factor * 2**16 % 12289 == 1
    assert other is None
    for one in kyber.SCHEMES[:1] + newhope.SCHEMES:
        assert "plantard" in multiplier.default(one.transform, "cortex-m4").kernel.name


@pytest.mark.parametrize("name", ["newhopecompact768", "newhope512cca"])
def test_rounding_and_reduction_without_division(name):
    q, widths = scheme(name).ring.q, (1, 3, 4, 5, 10, 11)
    y = np.arange(-2 * q, 2 * q + 1, dtype=np.int32)
    wide = np.concatenate([y, y + (q << 15) - 2 * q, y - (q << 15) + 2 * q])
    rows = "".join(f"*out++ = down(y[i], {d}), *out++ = up(y[i], {d});" for d in widths)
    driver = f"""#include "poly.h"
        void rounded(int32_t *out, int32_t *y) {{ for (int i = 0; i < {len(y)}; i++) {{ {rows} }} }}
        void reduced(int32_t *x) {{ for (int i = 0; i < {len(wide)}; i++) x[i] = canonical(x[i]); }}
    """
    headers = {k: v for k, v in Kem(name, "cortex-m4").files.items() if k.endswith(".h")}
    buffers = {"out": np.zeros(2 * len(widths) * len(y), np.int32), "y": y, "x": wide}
    calls = [Call("rounded", ["out", "y"]), Call("reduced", ["x"])]
    after = CortexM4(headers | {"driver.c": driver}).run(calls, buffers)
    assert (after["x"] == wide % q).all()
    for d, (down, up) in zip(
        widths, after["out"].reshape(len(y), -1, 2).transpose(1, 2, 0), strict=True
    ):
        assert (down == ((y % q << d) + q // 2) // q % 2**d).all()
        assert not ((up - (q * (y % 2**d) + 2 ** (d - 1) >> d)) % q).any()
        assert abs(up).max() <= q // 2


def leaks(kem):
    """Where the traces differ between two keys, or between acceptance and rejection."""
    one, other = (kem.exchange(record_seed(record)) for record in range(2))
    assert list(one.traces) == ["keygen", "encaps", "decaps"]
    functions = {name for cost in one.costs.values() for name in cost.functions}
    left_out = (name for name in functions if name.startswith("public_"))
    assert {name.partition(".")[0] for name in left_out} <= PUBLIC
    found = [name for name in one.traces if one.traces[name] != other.traces[name]]
    rejected = kem.decaps_trace(one.sk, Random(0).randbytes(len(one.ct)))
    return found + ["rejection"] * (rejected != one.traces["decaps"])


@pytest.mark.slow
@pytest.mark.parametrize(
    "build",
    [
        *ON_THE_CORTEX_M4,
        ("ml-kem-512", "cortex-a72", None, "speed"),
        ("newhopecompact512", "avr", None, "stack"),
    ],
    ids=str,
)
def test_no_trace_depends_on_a_secret(build):
    assert leaks(built(*build)) == []


@pytest.mark.slow
def test_a_branch_on_the_comparison_and_an_unlisted_sampler_are_caught():
    kem = built("kyber512-r2", "cortex-m4", "ntt", "stack")
    branching = edited(kem, "poly.c", '__asm__("" : "+r"(mask));', "if (!mask) return;")
    assert leaks(branching) == ["rejection"]
    unlisted = edited(
        kem, "parameters.h", "#define K ", "#define public_sample_span span\n#define K "
    )
    assert leaks(unlisted) == ["keygen", "encaps", "decaps"]


@pytest.mark.parametrize(
    ("size", "peer"), {512: ml_kem_512, 768: ml_kem_768, 1024: ml_kem_1024}.items()
)
def test_ml_kem_exchanges_keys_with_pqcrypto(size, peer):
    random = Drbg(record_seed(2))
    for ours in scheme(f"ml-kem-{size}"), built(f"ml-kem-{size}"):
        pk, sk = ours.keygen(random)
        ct, ss = peer.encaps(pk)
        assert ours.decaps(sk, ct) == ss
        assert ours.decaps(sk, ct[::-1]) == peer.decaps(sk, ct[::-1]) != ss
        pk, sk = peer.keygen()
        ct, ss = ours.encaps(pk, random)
        assert peer.decaps(sk, ct) == ss


def with_field(key, value):
    """The last 12-bit field of a public key with k = 2."""
    return pack([*unpack(key[:768], 12)[:-1], value], 12) + key[768:]


@pytest.mark.parametrize("make", [scheme, built])
def test_ml_kem_checks_its_keys(make):
    version, random = make("ml-kem-512"), Drbg(record_seed())
    pk, sk = version.keygen(random)
    ct, _ = version.encaps(with_field(pk, 3328), random)
    with pytest.raises(InputError, match="below 3329, and this one has 3329"):
        version.encaps(with_field(pk, 3329), random)
    for at in 768, len(sk) - 33:
        with pytest.raises(InputError, match="hash in this secret key"):
            version.decaps(sk[:at] + bytes([sk[at] ^ 1]) + sk[at + 1 :], ct)


VERDICTS = """
#include "kem.h"
void verdicts(int8_t *found, uint8_t *ct, uint8_t *ss, const uint8_t *keys) {
  found[0] = (int8_t)crypto_kem_enc(ct, ss, keys);
  found[1] = (int8_t)crypto_kem_dec(ss, ct, keys + 800);
}
"""


@pytest.mark.slow
def test_the_c_of_ml_kem_checks_its_keys_and_counts_that():
    kem = Kem("ml-kem-512", "cortex-m4")
    kem.files = kem.files | {"verdicts.c": VERDICTS}
    done = kem.exchange(record_seed())
    assert done.costs["encaps"].functions["kem_check_public_key"] > 512
    assert "kem_check_secret_key" in done.costs["decaps"].functions

    def verdicts(pk, sk):
        call = Call("verdicts", ["found", "ct", "ss", "keys"], 3)
        given = {"found": b"..", "ct": bytes(768), "ss": bytes(32), "keys": pk + sk}
        after = kem._run(call, given, tape=[bytes(32)]).buffers
        return list(np.frombuffer(after["found"], np.int8)), any(after["ct"] + after["ss"])

    spoilt = done.sk[:-33] + bytes([done.sk[-33] ^ 1]) + done.sk[-32:]
    assert verdicts(with_field(done.pk, 3328), done.sk) == ([0, 0], True)
    assert verdicts(with_field(done.pk, 3329), spoilt) == ([-1, -1], False)
    assert verdicts(b"\x01\x0d" + done.pk[2:], done.sk)[0] == [-1, 0]


def test_round_2_reduces_a_field_that_ml_kem_refuses():
    kem = built("kyber512-r2", "cortex-m4", "ntt", "stack")
    pk = with_field(kem.keygen(Drbg(record_seed()))[0], 4095)
    assert kem.encaps(pk, Drbg(bytes(48))) == kem.scheme.encaps(pk, Drbg(bytes(48)))


def test_the_stored_costs_against_the_paper():
    matches = abcg20.kem_matches()
    assert len(matches) == 72 + 3 * 24
    for match in matches:
        if match.theirs.metric == "share":
            assert abs(match.ours - match.published) <= 6, match
        else:
            assert match.ratio < (1.1 if match.theirs.table == "7" else 1), match
            assert match.default.ratio < 1, match


@pytest.mark.slow
def test_the_published_failure_probabilities_are_upper_bounds():
    for table in 1, 2:
        for value in published("ABCG20", table, row="Decryption error probability"):
            one = scheme(abcg20.kem_name(value))
            theirs = int(value.value.removeprefix("2^"))
            assert log2_failure(one) < log2_in_two_steps(one) < theirs
            if one.name != "newhope1024cca":
                assert abs(log2_any_coefficient(one) - theirs) < (3.5 if "768" in one.name else 0.5)
    with pytest.raises(InputError, match="odd"):
        log2_failure(one, 4096)


@pytest.mark.parametrize(("name", "q"), [("newhopecompact512", 421), ("newhopecompact768", 461)])
def test_the_failure_bound_against_a_modulus_so_small_that_it_fails(name, q):
    one, random = scheme(name), np.random.default_rng(1)
    n, step = one.ring.n, q / 2**one.dv
    s, e, y, e1, e2 = random.binomial(4, 0.5, (5, 1000, n)) - 2
    noise = fftconvolve(e1, s, axes=1) - fftconvolve(e, y, axes=1)
    for k in reversed(range(n - 1)):
        noise[:, k] -= noise[:, n + k]
        noise[:, k + n // 2] -= noise[:, n + k] * one.ring.modulus[n // 2]
    v = random.integers(q, size=e2.shape)
    sizes = abs(noise[:, :n].round() - e2 - (np.round(np.round(v / step) * step) - v))
    failed = sizes.reshape(len(v), -1, 256).sum(axis=1).max(axis=1) >= n // 256 * q // 4
    assert failed.mean() < 2 ** log2_failure(one, q) < 20 * failed.mean()
