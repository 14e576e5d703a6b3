"""The bitsliced inversions modulo 2 and 3, as each target has them, against Sage."""

import numpy as np
import pytest
from sage.all import GF

from ringlab.kem import parts
from ringlab.kem.inversion import inversions_mod2_mod3
from ringlab.kernels.catalogue import TARGETS
from ringlab.targets.library import Call

CALLER = """
#include "mod2.h"
#include "mod3.h"
void call_2(int8_t *out, const int8_t *a) { out[0] = (int8_t)invert_mod2(out + 1, a); }
void call_3(int8_t *out, const int8_t *a) { out[0] = (int8_t)invert_mod3(out + 1, a); }
"""


def trinomial(degree):
    return [-1, -1] + [0] * (degree - 2) + [1]


def built(target, modulus, sliced=True):
    files = inversions_mod2_mod3(target, modulus, sliced) | parts.common(target)
    return TARGETS[target](files | {"caller.c": CALLER})


def operands(modulus, p):
    """Zero, both ends, a random one, and a multiple of a factor of the modulus if it has any."""
    ring, d = GF(p)["x"], len(modulus) - 1
    dense = ring(np.random.default_rng(d).integers(0, p, d).tolist())
    factor = ring(modulus).factor()[0][0]
    return [ring(0), ring(-1), ring.gen() ** (d - 1), dense, dense * factor % ring(modulus)]


def buffers(a, d):
    values = [-1 if c == 2 else c for c in map(int, a.padded_list(d))]
    return {"out": np.zeros(d + 1, np.int8), "a": np.array(values, np.int8)}


def check(library, modulus, p, traced):
    """Each result is Sage's. Returns the distinct traces."""
    d, calls, traces = len(modulus) - 1, [Call(f"call_{p}", ["out", "a"])], set()
    for a in operands(modulus, p):
        if traced:
            after, _, [trace] = library.observe(calls, buffers(a, d))
            traces.add(trace)
        else:
            after = library.run(calls, buffers(a, d))
        status, *inverse = after["out"].tolist()
        common, expected, _ = a.xgcd(a.parent()(modulus))
        assert status == (0 if common == 1 else -1)
        if common == 1:
            assert inverse == buffers(expected, d)["a"].tolist()
    return traces


@pytest.mark.slow
@pytest.mark.parametrize(
    ("target", "degree"), [*((target, 128) for target in TARGETS), ("cortex-a72", 127)]
)
def test_degrees_at_the_end_of_a_word_invert_with_one_trace(target, degree):
    library, traced = built(target, trinomial(degree)), target != "host"
    for p in 2, 3:
        assert len(check(library, trinomial(degree), p, traced)) == traced


@pytest.mark.slow
@pytest.mark.parametrize("target", TARGETS)
def test_a_modulus_of_ntru_prime(target):
    check(built(target, trinomial(653)), trinomial(653), 3, traced=False)


@pytest.mark.slow
def test_one_coefficient_to_a_word_is_the_same_and_slower():
    modulus = [1] * 101
    libraries = [built("cortex-m4", modulus, sliced) for sliced in (True, False)]
    for p in 2, 3:
        assert len(check(libraries[1], modulus, p, traced=True)) == 1
    calls, given = [Call("call_3", ["out", "a"])], buffers(operands(modulus, 3)[3], 100)
    fast, slow = (library.observe(calls, given).costs[0].cycles for library in libraries)
    assert slow > 10 * fast


def test_a_step_too_few_is_noticed():
    files = inversions_mod2_mod3("host", trinomial(20))
    files["slices.h"] = files["slices.h"].replace("(2 * DEGREE - 1)", "(2 * DEGREE - 2)")
    with pytest.raises(AssertionError):
        check(TARGETS["host"](files | {"caller.c": CALLER}), trinomial(20), 3, traced=False)
