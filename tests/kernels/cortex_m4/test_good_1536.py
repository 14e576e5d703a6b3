"""Good's trick in Cortex-M4 assembly."""

import re
from dataclasses import replace
from fractions import Fraction
from functools import cache

import numpy as np
import pytest

from ringlab import Kernel, Ring, Strategy
from ringlab.arithmetic.modular import root_of_unity
from ringlab.kernels.cortex_m4.good import Good, suits, tuned
from ringlab.operators import maps
from ringlab.targets.library import Call
from support.cortex_m4 import traces
from support.oracle import assert_multiplies, operands, sage_products
from support.parts import sum_of_products

PRIME = 6984193
both_rings = pytest.mark.parametrize("name", ["sntrup761", "sntrup653"])


def permuted(ring, prime=PRIME):
    return Strategy(ring, small=True).lift(prime).embed("x^1536-1").good_thomas(3, 512)


@cache
def kernel_for(ring, prime=PRIME, root=None):
    return Kernel(permuted(ring, prime).cooley_tukey(2, 9, root), "cortex-m4")


def good_for(name):
    return Good(Ring(name), PRIME, root_of_unity(512, PRIME))


def passes(steps, side):
    return [one for step in steps for one in getattr(step, side)]


def signs(matrix, count):
    """The signs that maximise the heaviest rows, the first row, and a few others."""
    heaviest = np.argsort(-abs(matrix).sum(axis=1), kind="stable")[:count]
    rows = matrix[[0, *heaviest, *np.random.default_rng(0).integers(0, matrix.shape[0], count)]]
    return np.where(rows.toarray() < 0, -1, 1)


@pytest.mark.slow
@both_rings
def test_the_inputs_that_maximise_each_forward_stage(name):
    kernel = kernel_for(name)
    ring, steps = kernel.ring, kernel.strategy.steps[1:]
    matrices = (maps.matrix(passes(steps[: 2 + n], "a"), ring.n, PRIME) for n in (3, 6, 9))
    b = np.vstack([signs(matrix, 2) for matrix in matrices])
    a = b * (ring.q // 2)
    assert kernel.tuned
    assert_multiplies(kernel, ring, np.vstack([a, -a]), np.vstack([b, b]))
    stages = kernel.stages(a, b)
    assert len(stages.rows) == 11
    assert all(stages["agrees"] + stages["within"]), stages


@both_rings
def test_the_inputs_that_maximise_each_coefficient_of_the_integer_product(name):
    ring = Ring(name)
    a = np.full((2, ring.n), ring.q // 2) * [[1], [-1]]
    # Every term is positive, so equal signs maximise all coefficients at once.
    for b in np.ones_like(a), -np.ones_like(a):
        assert_multiplies(kernel_for(name), ring, a, b)


@pytest.mark.slow
def test_each_later_stage_is_right_on_inputs_at_the_bound_of_the_one_before():
    # No operands reach these values, so they are put straight into the stage's buffer.
    kernel, good = kernel_for("sntrup761"), good_for("sntrup761")
    bounds = good.bounds
    forward = passes(good.strategy.steps[-9:], "a")
    inverse = passes(good.twisted.steps[:-10:-1], "inverse")
    for symbol, operators, before, after in [
        ("good_layers_3_to_5", forward[3:6], "FIRST_A", "MIDDLE_A"),
        ("good_layers_3_to_5", forward[3:6], "FIRST_B", "MIDDLE_B"),
        ("good_layers_6_to_8", forward[6:], "MIDDLE_B", "B"),
        ("good_inverse_layers_8_to_6", inverse[:3], "PRODUCT", "FIRST_INVERSE"),
        ("good_inverse_layers_5_to_3", inverse[3:6], "FIRST_INVERSE", "MIDDLE_INVERSE"),
        ("good_inverse_layers_2_to_0", inverse[6:], "MIDDLE_INVERSE", "INVERSE"),
    ]:
        matrix = maps.matrix(operators, 1536, PRIME)
        x = bounds[before] * np.vstack(
            [signs(matrix, 2), np.random.default_rng(0).choice([-1, 1], (4, 1536))]
        )
        buffers = {str(i): row.astype(np.int32) for i, row in enumerate(x)}
        y = np.array([*kernel._library.run([Call(symbol, [i]) for i in buffers], buffers).values()])
        assert not ((matrix @ (x.T % PRIME) - y.T) % PRIME).any()
        assert bounds[after] / 2 < abs(y).max() <= bounds[after]


def test_the_fold_is_right_with_the_largest_words_and_integers():
    kernel, good = kernel_for("sntrup761"), good_for("sntrup761")
    random, t = np.random.default_rng(0), np.arange(1521)
    for sign in 1, -1:
        # Three of these meet in a coefficient, whose integer is then at or near its limit.
        integers = sign * (2295 * 1521 // 3 - random.integers(0, 2, 1521))
        words = integers * pow(good.scale, -1, PRIME) % PRIME
        words += sign * ((good.bounds["INVERSE"] - sign * words) // PRIME * PRIME)
        table = np.zeros((512, 3), np.int32)
        table[t % 512, t % 3] = words
        buffers = {"c": np.zeros(761, np.int16), "p": table}
        c = kernel._library.run([Call("good_fold", "cp")], buffers)["c"]
        expected = integers[:761] + np.r_[integers[761:], 0] + np.r_[0, integers[761:]]
        assert c.tolist() == ((expected + 2295) % 4591 - 2295).tolist()


@both_rings
def test_the_bounds_follow_from_the_butterflies_row_by_row(name):
    # One bound for each of the 512 rows, by the rules that arithmetic.inc states.
    good, half = good_for(name), Fraction(PRIME, 2)

    def layers(bound, distances, only_adds):
        for distance in distances:
            for i in (i for i in range(512) if not i & distance):
                a, b = bound[i], bound[i + distance]
                product = b if only_adds(i, distance) else int(half + Fraction(b * PRIME, 2**33))
                bound[i] = bound[i + distance] = a + product
        return bound

    def forward(first):
        middle = layers([first] * 512, [32, 16, 8], lambda i, d: i < d)
        return max(middle), max(layers(middle[:], [4, 2, 1], lambda i, d: False))

    # Layer 0 only moves signs. For a ternary b, an output sums one input and three roots.
    found = {"FIRST_A": max(layers([good.ring.q // 2] * 512, [128, 64], lambda i, d: i < d))}
    found["FIRST_B"] = 1 + 3 * (PRIME // 2)
    for side in "AB":
        found[f"MIDDLE_{side}"], found[side] = forward(found[f"FIRST_{side}"])
    found["PRODUCT"] = int(Fraction(3 * found["A"] * found["B"], 2**32) + half)
    bound = [found["PRODUCT"]] * 512
    for key, distances in [
        ("FIRST_INVERSE", [1, 2, 4]),
        ("MIDDLE_INVERSE", [8, 16, 32]),
        ("INVERSE", [64, 128, 256]),
    ]:
        found[key] = max(layers(bound, distances, lambda i, d: d < 64 and i % d == 0))
    assert found == good.bounds
    assert 3 * found["INVERSE"] < 2**31


def test_the_inverse_follows_another_factorisation_of_the_same_map():
    good = good_for("sntrup761")

    def inverse_matrix(strategy, layers):
        return maps.matrix(passes(strategy.steps[::-1][:layers], "inverse"), 1536, PRIME)

    assert (inverse_matrix(good.twisted, 9) != inverse_matrix(good.strategy, 9)).nnz == 0
    assert (inverse_matrix(good.twisted, 6) != inverse_matrix(good.strategy, 6)).nnz > 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ring", "prime", "power"),
    [
        ("4591, x^576-x-1", PRIME, 1),
        ("3, x^577-x-1", 7681, 3),
        ("5167, x^640-x-1", PRIME, 511),
        ("4095, x^705-x-1", PRIME, 77),
        ("4549, x^768-x-1", PRIME, 5),
        ("5167, x^767-x-1", 8380417, 1),
    ],
)
def test_other_rings_primes_and_roots(ring, prime, power):
    kernel = kernel_for(ring, prime, pow(root_of_unity(512, prime), power, prime))
    assert kernel.tuned
    assert_multiplies(kernel, kernel.ring, *operands(kernel.ring, True))


@pytest.mark.parametrize(
    "ring", ["4591, x^575-x-1", "4591, x^769-x-1", "4591, x^761-x+1", "4096, x^761-x-1"]
)
def test_rings_that_it_is_not_written_for(ring):
    assert not suits(Ring(ring))


@pytest.mark.slow
def test_a_prime_that_would_overflow_goes_to_the_compiler():
    prime, ring = 998244353, Ring("sntrup761")
    good, kernel = Good(ring, prime, root_of_unity(512, prime)), kernel_for("sntrup761", prime)
    a, b = operands(ring, True, 1)
    assert "could overflow" in good.obstacle()
    assert tuned(kernel.strategy) is None
    assert_multiplies(kernel, ring, a[:3], b[:3])
    forced = Kernel(kernel.strategy, "cortex-m4")
    forced._source = good.source()
    assert (forced(a, b) != sage_products(ring, a, b)).any()


@pytest.mark.parametrize(
    "chain",
    [
        lambda s: s.gentleman_sande(2, 9),
        lambda s: s.cooley_tukey(2, 8),
        lambda s: s.cooley_tukey(2, 8).embed(),
        lambda s: s.cooley_tukey(2, 8).gentleman_sande(),
    ],
)
def test_a_similar_chain_is_left_to_the_compiler(chain):
    assert tuned(chain(permuted("sntrup761"))) is None


@pytest.mark.slow
@both_rings
def test_one_trace_for_all_inputs_and_no_division(name):
    kernel = kernel_for(name)
    a, b = (np.vstack([0 * x[0], x[:5]]).astype(np.int16) for x in operands(kernel.ring, True, 2))
    [call] = traces(kernel._library, a, b)
    assert call.divisions == 0


@pytest.mark.slow
def test_products_accumulate_up_to_the_limit_of_the_prime():
    kernel = kernel_for("761, x^761-x-1")
    ring, terms = kernel.ring, PRIME // 2 // (380 * 1521)
    assert kernel.tuned
    assert f"#define POLYMUL_TERMS {terms}\n" in kernel.files["polymul.h"]
    a, b = operands(ring, True, terms)
    for rows in np.arange(terms), [terms] * terms, [terms + 1] * terms:
        expected = ring.representatives(sage_products(ring, a[rows], b[rows]).sum(axis=0))
        assert sum_of_products(kernel, a[rows], b[rows]).tolist() == expected.tolist()


@pytest.mark.slow
def test_a_wrong_root_in_a_table_shows_in_its_stage():
    kernel = Kernel(kernel_for("sntrup761").strategy, "cortex-m4")
    files, last_root = kernel.files, r"(inverse_layers_5_to_3_roots[^}]*),"
    files["roots.c"] = re.sub(last_root, r"\1 + 1,", files["roots.c"])
    kernel._source = replace(kernel._source, files=files)
    a, b = operands(kernel.ring, True, 1)
    assert kernel.stages(a[0], b[0]).where(agrees=False)["stage"] == ["good_inverse_layers_5_to_3"]


@both_rings
def test_cycles_and_memory(name):
    found = kernel_for(name).measure()
    assert (found.basis, found.kernel) == ("modelled", "good-1536")
    assert found.instructions < found.cycles <= 150_000
    assert 2 * 1536 * 4 <= found.stack + found.static <= 12_384
