"""The C's SHA-3 and SHAKE against hashlib."""

import hashlib
import random

import numpy as np
import pytest

from ringlab.kem.keccak import keccak
from ringlab.kernels.catalogue import TARGETS
from ringlab.targets.library import Call

# Around a lane, and around each rate.
LENGTHS = 0, 1, 7, 8, 9, 71, 72, 73, 135, 136, 137, 167, 168, 300
PIECES = 1, 6, 17, 8, 140, 3, 170
DRIVER = f"""
#include "sha3.h"
static const unsigned lengths[] = {{{str(LENGTHS)[1:-1]}}}, pieces[] = {{{str(PIECES)[1:-1]}}};

void whole(uint8_t *out, const uint8_t *in) {{
  for (unsigned i = 0; i < {len(LENGTHS)}; out += 96 + lengths[i++]) {{
    sha3_256(out, in + 1, lengths[i]);
    sha3_512(out + 32, in + 1, lengths[i]);
    shake256(out + 96, lengths[i], in + 1, lengths[i]);
  }}
}}

void piecewise(uint8_t *out, const uint8_t *in) {{
  keccak_state s;
  keccak_init(&s, SHAKE128_RATE);
  for (unsigned i = 0; i < {len(PIECES)}; in += pieces[i++])
    keccak_absorb(&s, in, pieces[i]);
  keccak_finish(&s, SHAKE_DOMAIN);
  for (unsigned i = 0; i < {len(PIECES)}; out += pieces[i++])
    keccak_squeeze(&s, out, pieces[i]);
}}
"""


@pytest.mark.slow
@pytest.mark.parametrize("target", TARGETS)
def test_digests_of_any_length_in_any_pieces(target):
    data = random.Random(1).randbytes(sum(PIECES))
    expected = {
        "whole": b"".join(
            hashlib.sha3_256(m).digest()
            + hashlib.sha3_512(m).digest()
            + hashlib.shake_256(m).digest(len(m))
            for m in (data[1 : 1 + n] for n in LENGTHS)
        ),
        "piecewise": hashlib.shake_128(data).digest(len(data)),
    }
    library = TARGETS[target](keccak(target) | {"driver.c": DRIVER})
    buffers = {name: np.zeros(len(digests), np.uint8) for name, digests in expected.items()}
    calls = [Call(name, (name, "in")) for name in expected]
    after = library.run(calls, buffers | {"in": np.frombuffer(data, np.uint8)})
    assert {name: after[name].tobytes() for name in expected} == expected
