"""C with the reductions of the textbooks is proved, as each target's compiler optimises it."""

import os

import pytest

from support.proofs import PROVED_TARGETS, WIDEST_VECTORS, proof_of
from support.textbook import METHODS, textbook

LEVELS = ["-O2", "-O3"]
# The levels take turns, unless RINGLAB_SWEEP asks for every build.
BUILDS = [
    (method, target, level)
    for i, method in enumerate(METHODS)
    for j, target in enumerate(PROVED_TARGETS)
    for level in (LEVELS if os.environ.get("RINGLAB_SWEEP") else [LEVELS[(i + j) % 2]])
]


@pytest.mark.slow
@pytest.mark.parametrize(("method", "target", "level"), BUILDS)
def test_each_reduction_is_proved(method, target, level):
    vectors = WIDEST_VECTORS if (target, level) == ("host", "-O3") else ()
    proof = proof_of(*textbook(method), target, [level, *vectors])
    assert proof.status == "proved", proof.reason


@pytest.mark.slow
@pytest.mark.parametrize(
    ("method", "old", "new"),
    [
        ("signed Montgomery", "return tidy(tidy(a));", "return a;"),
        ("unsigned Barrett", "(a >= Q)", "(a > Q)"),
        ("signed Plantard", ">> 16) + 8) * Q", ">> 16) + 0) * Q"),
    ],
)
def test_a_spoilt_reduction_is_not(method, old, new):
    files, ring = textbook(method)
    assert old in files["textbook.c"]
    files["textbook.c"] = files["textbook.c"].replace(old, new)
    assert proof_of(files, ring, "cortex-m4").status != "proved"
