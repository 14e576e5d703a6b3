"""The transform tricks against values that the papers print, or that their text implies."""

from itertools import product as all_of

import numpy as np
import pytest
from sage.all import GF, PolynomialRing, Zmod, prod

from ringlab import Kernel, NotApplicable, Ring, Strategy
from ringlab.arithmetic.modular import root_of_unity
from ringlab.operators import maps
from ringlab.strategies import tree
from ringlab.transforms.split import moduli_of
from support.oracle import assert_multiplies, operands

F = GF(4591)
P = PolynomialRing(F, "x")
x = P.gen()


def named(ring, name):
    return Kernel.named(ring, name, small=True).strategy


def moduli(product):
    ring = PolynomialRing(Zmod(product.modulus), "x")
    return [ring(row) for row in moduli_of(product, "a test").tolist()]


def leaf_moduli(strategy):
    return [f for leaf in strategy.leaves for f in moduli(leaf)]


def matrix_of(step, side="a"):
    return maps.matrix(getattr(step, side), step.parent.a_size, step.modulus).toarray()


def digit_reversal(k, radices):
    *rest, last = radices
    return k % last * prod(rest) + digit_reversal(k // last, rest) if rest else k


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ring", "name", "leaves"),
    [
        ("sntrup761", "mixed-radix-1530", [(153, 10)]),
        ("sntrup761", "mixed-radix-1620", [(270, 6)]),
        ("sntrup761", "good-thomas", [(384, 4)]),
        ("sntrup761", "good-rader-outer", [(102, 16)]),
        ("sntrup761", "good-rader-bruun", [(96, 8), (96, 8), (6, 16)]),
        ("sntrup761", "good-rader-1530", [(102, 15)]),
        ("sntrup761", "good-schoenhage-bruun", [(384, 8)]),
        ("sntrup761", "truncated-rader", [(96, 8), (48, 16)]),
        ("sntrup761", "truncated-good-rader", [(288, 8)]),
        ("sntrup761", "schoenhage-nussbaumer", [(512, 8), (256, 8)]),
        ("sntrup857", "good-rader", [(246, 8)]),
        ("sntrup857", "good-schoenhage-outer", [(7 * 32, 16)]),
        ("ntruhps4096821", "ntt", [(576, 3)]),
        ("kyber768", "ntt", [(128, 2)]),
        ("newhopecompact512", "ntt", [(128, 4)]),
        ("newhopecompact768", "ntt", [(128, 6)]),
        ("newhopecompact1024", "ntt", [(128, 8)]),
    ],
)
def test_small_products_are_as_many_as_published(ring, name, leaves):
    assert [(leaf.count, *leaf.b_shape) for leaf in named(ring, name).leaves] == leaves


def test_roots_modulo_4591_come_from_the_generator_11():
    assert [root_of_unity(n, 4591) for n in (3, 5, 17, 270)] == [-311, -1815, 1152, -9]
    assert F(-311) ** 2 == 310


def test_size_1620_ends_in_digit_reversed_order_with_a_minus_sign():
    order = [digit_reversal(k, [2, 3, 3, 3, 5]) for k in range(270)]
    assert order[:6] == [0, 54, 108, 162, 216, 18]
    leaves = leaf_moduli(named("sntrup761", "mixed-radix-1620"))
    assert leaves == [x**6 - F(-9) ** e for e in order]
    # With the sign of ACC21 §3.2 no position matches, and yet the product is the same.
    printed = [x**6 + F(-9) ** e for e in order]
    assert not any(f == g for f, g in zip(leaves, printed, strict=True))
    assert prod(printed) == prod(leaves) == x**1620 - 1


def test_shifting_one_operand_gives_the_even_coefficients_of_a_size_6_product():
    zeta, a, b = F(-9) ** 54, P([3, 1, 4, 1, 5, 9]), P([2, 7, 1, 8, 2, 8])
    shifted = P([a[5] * zeta, *a.list()[:5]])
    odd = Strategy(Ring(4591, x**6 - zeta)).multiply(shifted, b).list()[1::2]
    assert odd == (a * b % (x**6 - zeta)).list()[0::2]


def test_rader_17_is_the_transform_in_96_products():
    strategy = Strategy("4591, x^17-1").rader(17)
    expected = [[int(F(1152) ** (s * t)) for s in range(17)] for t in range(17)]
    assert (matrix_of(strategy.steps[0]) % 4591).tolist() == expected

    def constants(one):
        return one.cost()["products by constants"][0] // 3

    assert constants(strategy) == 4 * 4 + 4 * 4 + 8 * 8
    assert constants(Strategy("4591, x^17-1").cooley_tukey(17)) == 256


def test_the_orderings_of_acc21_appendix_b_make_a_convolution_that_halves():
    inputs = [11, 15, 5, 13, 10, 9, 3, 1, 6, 2, 12, 4, 7, 8, 14, 16]
    roots = [1, 3, 9, 10, 13, 5, 15, 11, 16, 14, 8, 7, 4, 12, 2, 6]
    outputs = [14, 8, 7, 4, 12, 2, 6, 1, 3, 9, 10, 13, 5, 15, 11, 16]
    f = np.arange(17) ** 3 % 4591
    left, right = P([int(f[i]) for i in inputs]), P([F(1152) ** e for e in roots])
    values = matrix_of(Strategy("4591, x^17-1").rader(17).steps[0]) @ f
    assert left * right % (x**16 - 1) == P([int(values[j] - f[0]) for j in outputs])
    plus, minus = (left * (right / 2) % (x**8 - c) for c in (1, -1))
    assert plus + minus + (plus - minus) * x**8 == left * right % (x**16 - 1)


def test_the_first_stage_of_size_1530_has_8_or_9_inputs_in_a_column():
    strategy = named("sntrup761", "mixed-radix-1530")
    padded, _ = tree.operand_bounds(strategy.tree, True, (0,))
    inputs = np.count_nonzero(padded.reshape(17, 90), axis=0)
    assert np.bincount(inputs).tolist()[8:] == [49, 41]


def test_radix_3_takes_one_product():
    strategy = Strategy("4591, x^3-1").cooley_tukey(3)
    assert matrix_of(strategy.steps[0]).tolist() == [[1, 1, 1], [1, -311, 310], [1, 310, -311]]
    assert strategy.cost()["products by constants"][0] == 3


@pytest.mark.parametrize(("q", "k"), [*all_of([4591, 5167, 7879], range(2, 7))])
def test_bruun_reaches_the_irreducible_trinomials_of_theorem_1(q, k):
    w = (q + 1 & -(q + 1)).bit_length() - 1
    layers, y = min(k, w) - 1, PolynomialRing(GF(q), "x").gen()
    strategy = Strategy(f"{q}, x^{2**k}+1").bruun(layers)
    leaves = [f.change_ring(GF(q)) for f in leaf_moduli(strategy)]
    assert set(leaves) == {f for f, _ in (y ** (2**k) + 1).factor()}
    assert {(f.degree(), f[0]) for f in leaves} == {(2, 1) if k < w else (2 ** (k - w + 1), q - 1)}
    with pytest.raises(NotApplicable, match="Bruun's split"):
        strategy.bruun()


def test_bruun_on_x32_plus_1_has_the_published_constants():
    first = Strategy("4591, x^32+1").bruun()
    assert F(1229) ** 2 == 2
    assert leaf_moduli(first) == [x**16 + 1229 * x**8 + 1, x**16 - 1229 * x**8 + 1]
    assert leaf_moduli(first.bruun()) == [x**8 + c * x**4 + 1 for c in (58, -58, 2116, -2116)]


@pytest.mark.parametrize(
    ("modulus", "products"),
    [(x**4 + 1, 2), (x**4 + 1229 * x**2 + 1, 3), (x**4 + F(1152), 4)],
)
def test_bruuns_butterfly_is_as_printed_and_cheaper_in_its_special_cases(modulus, products):
    strategy = Strategy(Ring(4591, modulus)).bruun()
    [step], (beta, alpha, _) = strategy.steps, leaf_moduli(strategy)[0]
    rest = alpha**2 - beta
    printed = [
        [1, 0, -beta, alpha * beta],
        [0, 1, -alpha, rest],
        [1, 0, -beta, -alpha * beta],
        [0, 1, alpha, rest],
    ]
    assert (matrix_of(step) % 4591).tolist() == [[int(F(c)) for c in row] for row in printed]
    assert (matrix_of(step, "inverse") @ matrix_of(step) % 4591 == 2 * np.eye(4)).all()
    assert strategy.cost()["products by constants"][0] == 3 * products


def test_good_rader_bruun_splits_x1632_minus_1_as_lemma_3_does():
    strategy, omega = named("sntrup761", "good-rader-bruun"), F(root_of_unity(51, 4591))
    binomials, trinomials, whole = map(moduli, strategy.leaves)
    assert prod(binomials + trinomials + whole) == x**1632 - 1
    assert set(whole) == {x**16 - F(-311) ** i * sign for i in range(3) for sign in (1, -1)}
    exponents = [18 * i0 + 34 * i1 for i0 in range(1, 17) for i1 in range(3)]
    assert set(binomials) == {x**8 + s * omega ** (64 * e) for e in exponents for s in (1, -1)}
    assert set(trinomials) == {
        x**8 + s * 1229 * omega ** (32 * e) * x**4 + omega ** (64 * e)
        for e in exponents
        for s in (1, -1)
    }


def test_goods_permutation_of_102_blocks_has_the_idempotents_18_34_51():
    [step] = Strategy("4591, x^102-1").good_thomas(17, 3, 2).steps
    sources = [(18 * i + 34 * j + 51 * k) % 102 for i, j, k in np.ndindex(17, 3, 2)]
    assert maps.apply(step.a, np.arange(102), 4591).tolist() == sources


def test_good_and_schoenhage_place_coefficients_by_the_mended_formula():
    permuted = Strategy("4591, x^1536-1").schoenhage(16).good_thomas(32, 3)
    [out] = tree.forward(permuted.tree, "a", np.arange(1, 1537))
    for (j, i, k), value in np.ndenumerate(out.reshape(32, 3, 32)):
        assert value == (16 * ((64 * i + 33 * j) % 96) + k + 1 if k < 16 else 0)


@pytest.mark.parametrize(
    ("ring", "chain", "count", "degree"),
    [
        ("7, x^64-1", lambda s: s.schoenhage(4), 16, 8),
        ("7, x^64+1", lambda s: s.nussbaumer(8), 16, 8),
    ],
)
def test_the_examples_of_schoenhage_and_nussbaumer_multiply_nothing(ring, chain, count, degree):
    strategy = chain(Strategy(ring)).symbolic_fft()
    assert [(f.degree(), f[0]) for f in leaf_moduli(strategy)] == [(degree, 1)] * count
    assert not any(strategy.cost()["products by constants"])
    assert_multiplies(strategy.multiply, strategy.ring, *operands(strategy.ring, False))


def test_the_truncation_for_1013_has_273_leaves_of_size_8():
    leaves = leaf_moduli(named("sntrup1013", "good-rader"))
    y = leaves[0].parent().gen()
    assert len(leaves) == 273
    assert all(f.degree() == 8 and (-f[0]) ** 312 == 1 for f in leaves)
    assert prod(leaves) * (y**312 + 1) == y**2496 - 1


def test_the_truncation_for_1277_has_40_leaves_that_split_no_further_than_16():
    steps = named("sntrup1277", "good-rader-toeplitz").steps
    leaves = [f for step in steps if step.name == "Toeplitz form" for f in moduli(step.parent)]
    y = leaves[0].parent().gen()
    assert (len(leaves), prod(leaves)) == (40, (y**2496 + 1) * (y**64 - 1))
    assert {f.degree() for f, _ in leaves[1].change_ring(GF(7879)).factor()} == {16}


@pytest.mark.parametrize(
    ("name", "root", "order"),
    [
        ("newhope512", 10968, 1024),
        ("newhope1024", 7, 2048),
        ("kyber768", 17, 256),
        ("newhopecompact512", 17, 256),
        ("newhopecompact768", 55, 384),
        ("newhopecompact1024", 17, 256),
    ],
)
def test_the_leaves_of_abcg20_multiply_back(name, root, order):
    ring, leaves = Ring(name), leaf_moduli(named(name, "ntt"))
    assert Zmod(ring.q)(root).multiplicative_order() == order
    assert {(-f[0]).multiplicative_order() for f in leaves} == {order}
    assert prod(leaves) == ring.sage().modulus()


def test_the_trinomial_splits_at_the_sixth_roots_with_one_product():
    strategy = Strategy("newhopecompact768").split_trinomial()
    assert [-f[0] for f in leaf_moduli(strategy)] == [723, 2735]
    assert strategy.cost()["products by constants"][0] == 3 * 384


@pytest.mark.parametrize(
    ("name", "prime"),
    [
        ("ntruhps2048509", 1043969),
        ("ntruhps2048677", 1389569),
        ("ntruhrss701", 5747201),
        ("ntruhps4096821", 3365569),
    ],
)
def test_the_ntt_moduli_of_kpc22_exceed_n_times_q(name, prime):
    strategy = named(name, "ntt")
    assert strategy.leaves[0].modulus == prime > strategy.ring.n * strategy.ring.q
    assert GF(prime).is_prime_field()
