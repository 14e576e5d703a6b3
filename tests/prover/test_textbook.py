"""C with the reductions of the textbooks is proved, as each target's compiler optimises it."""

import pytest

from support.proofs import PROVED_TARGETS, WIDEST_VECTORS, proof_of
from support.textbook import METHODS, textbook

# The two optimisation levels take turns. scripts/bench_prover.py tries them all.
BUILDS = [
    (method, target, ("-O2", "-O3")[(i + j) % 2])
    for i, method in enumerate(method for method in METHODS if "remainder" not in method)
    for j, target in enumerate(PROVED_TARGETS)
]


@pytest.mark.slow
@pytest.mark.parametrize(("method", "target", "level"), BUILDS)
def test_each_reduction_is_proved(method, target, level):
    vectors = WIDEST_VECTORS if (target, level) == ("host", "-O3") else ()
    proof = proof_of(*textbook(method), target, [level, *vectors])
    assert proof.status == "proved", proof.reason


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
