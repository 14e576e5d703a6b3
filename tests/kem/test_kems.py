"""Every KEM against the known answers, and what all of them must do alike.

data/known-answers.json credits the source of each scheme's values. Keys and ciphertexts stand as
their SHA-256, and "rejection" is the secret for a ciphertext whose lowest bit was inverted.
"""

import hashlib
import json
import os
from functools import cache
from random import SystemRandom

import pytest

from ringlab import Fault, InputError
from ringlab.cli import main
from ringlab.kem import SCHEMES, Drbg, Kem, record_seed, scheme
from support.paths import DATA

KNOWN = json.loads((DATA / "known-answers.json").read_text())
RECORDS = [(name, int(record)) for name, known in KNOWN.items() for record in known["records"]]
ONE_OF_EACH = "sntrup653", "ntrulpr653", "ntruhps2048509", "ml-kem-512", "newhope512cca"
built = cache(Kem)


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def altered(ct):
    return bytes([ct[0] ^ 1]) + ct[1:]


def test_every_parameter_set_is_there():
    assert set(SCHEMES) == set(KNOWN)
    assert len(SCHEMES) == 29


@pytest.mark.slow
@pytest.mark.parametrize(("name", "record"), RECORDS)
def test_sage_and_c_give_the_known_answers(name, record):
    known, seed = KNOWN[name], record_seed(record)
    assert list(scheme(name).sizes()) == known["sizes"]
    for version in scheme(name), built(name):
        random = Drbg(seed)
        pk, sk = version.keygen(random)
        ct, ss = version.encaps(pk, random)
        found = {"pk": sha256(pk), "sk": sha256(sk), "ct": sha256(ct), "ss": ss.hex()}
        found["rejection"] = version.decaps(sk, altered(ct)).hex()
        assert found == known["records"][str(record)], version
        assert version.decaps(sk, ct) == ss
    if record == 0:
        values = {"seed": seed, "pk": pk, "sk": sk, "ct": ct, "ss": ss}
        text = "count = 0\n" + "".join(f"{k} = {v.hex().upper()}\n" for k, v in values.items())
        assert sha256(text.encode()) == known["nistkat_sha256"]


@pytest.mark.parametrize("name", ONE_OF_EACH)
@pytest.mark.parametrize("make", [scheme, built])
def test_a_wrong_length_is_refused(name, make):
    version = make(name)
    pk, sk = built(name).keygen(os.urandom)
    ct, _ = built(name).encaps(pk, os.urandom)
    with pytest.raises(InputError, match=f"public key .* has {len(pk) - 1:,}"):
        version.encaps(pk[1:], os.urandom)
    with pytest.raises(InputError, match="secret key"):
        version.decaps(sk + b"\0", ct)
    with pytest.raises(InputError, match="ciphertext"):
        version.decaps(sk, b"")
    with pytest.raises(InputError, match="bytes, not str"):
        version.decaps(sk, ct.hex())


def test_a_generator_that_cannot_be_copied_is_accepted():
    kem, random = built("ml-kem-512"), SystemRandom().randbytes
    pk, sk = kem.keygen(random)
    ct, ss = kem.encaps(pk, random)
    assert kem.decaps(sk, ct) == ss


def test_a_generator_behind_a_function_advances_only_by_what_is_used():
    kem, direct, hidden = built("ml-kem-512"), Drbg(record_seed()), Drbg(record_seed())

    def wrapper(size):
        return hidden(size)

    assert kem.keygen(wrapper) == kem.keygen(direct)
    assert hidden(32) == direct(32)


def test_a_generator_that_gives_too_little_is_refused():
    with pytest.raises(InputError, match="random bytes"):
        built("ml-kem-512").keygen(lambda size: bytes(size - 1))


@pytest.mark.slow
def test_an_exchange_that_fails_is_a_fault():
    kem = Kem("ntruhps2048509")
    broken = "int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk)"
    kem.files = {
        name: text.replace("crypto_kem_dec(", "unused_dec(") if name != "kem.h" else text
        for name, text in kem.files.items()
    } | {"broken.c": f'#include "kem.h"\n{broken} {{ return ss[0] = ct[0] ^ sk[0]; }}\n'}
    with pytest.raises(Fault, match="another secret"):
        kem.exchange(record_seed())


def run(capsys, *arguments):
    status = main(["kem", *arguments])
    return status, *capsys.readouterr()


@pytest.mark.slow
def test_the_command_gives_the_known_answers_and_the_costs(capsys):
    seed = record_seed().hex().upper()
    status, out, _ = run(capsys, "kyber512-r2", "--target", "cortex-m4", "--seed", seed, "--json")
    found = json.loads(out)
    assert status == 0
    assert found["ss"] == KNOWN["kyber512-r2"]["records"]["0"]["ss"]
    assert sha256(bytes.fromhex(found["sk"])) == KNOWN["kyber512-r2"]["records"]["0"]["sk"]
    assert list(found["costs"]) == ["keygen", "encaps", "decaps"]
    for cost in found["costs"].values():
        assert cost["cycles"] == sum(cost["stages"].values()) > cost["stack"] > 0
        assert cost["basis"] == "modelled"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["sntrup760", "--seed", "00" * 48], "Did you mean sntrup761"),
        (["sntrup761", "--seed", "00" * 47], "48 bytes, and this one has 47"),
        (["sntrup761", "--seed", "0g" * 48], "hexadecimal"),
        (["sntrup761", "--seed", "00" * 48, "--variant", "seed"], "no variant named 'seed'"),
        (["sntrup761", "--seed", "00" * 48, "--kernel", "tmvp"], "no kernel named 'tmvp'"),
        (["sntrup761", "--seed", "00" * 48, "--target", "z80"], "no target"),
    ],
)
def test_the_command_names_what_is_wrong(capsys, arguments, cause):
    status, out, error = run(capsys, *arguments)
    assert (status, out) == (2, "")
    assert cause in error
