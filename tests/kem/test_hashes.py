"""The C versions of SHA-512 and AES-256 against library ones, on every target."""

import hashlib
from functools import cache

import numpy as np
import pytest

from ringlab.kem import parts
from ringlab.kem.aes import aes
from ringlab.kem.drbg import aes256_ctr
from ringlab.kem.sha512 import sha512
from ringlab.kernels.catalogue import TARGETS
from ringlab.targets.library import Call

CALLERS = """
#include "aes.h"
#include "sha512.h"
void digest(uint8_t *out, const uint8_t *in, const uint16_t *n) { sha512(out, in, *n); }
void digest_in_pieces(uint8_t *out, const uint8_t *in, const uint16_t *n) {
  sha512_state s;
  sha512_init(&s);
  sha512_absorb(&s, in, 1);
  sha512_absorb(&s, in + 1, *n - 1u);
  sha512_finish(&s, out);
}
void secret(uint8_t *out, const uint8_t *key, const uint16_t *n) { aes256_ctr(out, *n, key); }
void open_key(uint8_t *out, const uint8_t *key, const uint16_t *n) {
  public_aes256_ctr(out, *n, key);
}
"""


@cache
def library(target):
    files = sha512(target) | aes(target) | parts.common(target)
    return TARGETS[target](files | {"callers.c": CALLERS})


def observe(target, symbol, inputs, sizes, lengths):
    buffers, calls = {}, []
    for i, (data, size, n) in enumerate(zip(inputs, sizes, lengths, strict=True)):
        buffers |= {f"out{i}": np.zeros(size, np.uint8), f"n{i}": np.array([n], np.uint16)}
        buffers[f"in{i}"] = np.frombuffer(data + b"\0", np.uint8)
        calls.append(Call(symbol, [f"out{i}", f"in{i}", f"n{i}"]))
    seen = library(target).observe(calls, buffers)
    return [seen.buffers[f"out{i}"].tobytes() for i in range(len(calls))], seen


@pytest.mark.slow
@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("symbol", ["digest", "digest_in_pieces"])
def test_sha512_at_every_kind_of_padding(target, symbol):
    lengths = [0] * (symbol == "digest") + [1, 111, 112, 127, 128, 129, 400]
    messages = [np.random.default_rng(n).bytes(n) for n in lengths]
    digests, _ = observe(target, symbol, messages, [64] * len(lengths), lengths)
    assert digests == [hashlib.sha512(message).digest() for message in messages]


@pytest.mark.slow
@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("symbol", ["secret", "open_key"])
def test_aes_past_the_counters_first_carry(target, symbol):
    lengths = [1, 130, 4 * 1277]
    keys = [np.random.default_rng(n).bytes(32) for n in lengths]
    streams, _ = observe(target, symbol, keys, lengths, lengths)
    assert streams == list(map(aes256_ctr, keys, lengths))


@pytest.mark.slow
@pytest.mark.parametrize("target", [target for target in TARGETS if target != "host"])
@pytest.mark.parametrize("symbol", ["digest", "secret"])
def test_no_trace_depends_on_the_input(target, symbol):
    inputs = bytes(32), np.random.default_rng(1).bytes(32)
    first, second = (observe(target, symbol, [x], [64], [32])[1].traces for x in inputs)
    assert first == second
