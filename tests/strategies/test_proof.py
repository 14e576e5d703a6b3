"""verify() accepts what is right and refutes what is wrong, as brute force does."""

import random
from dataclasses import replace
from functools import partial
from itertools import product as all_pairs

import numpy as np
import pytest
from sage.all import PolynomialRing, Zmod

from ringlab import Kernel, Refuted, Ring, Strategy
from ringlab.operators import maps
from ringlab.operators.index import as_index
from ringlab.operators.passes import Pass
from ringlab.operators.products import Product
from ringlab.operators.values import dot, read
from ringlab.strategies import identity, tree
from ringlab.transforms.lift import with_modulus
from ringlab.transforms.rotate import rotate
from ringlab.transforms.step import Step
from support.oracle import sage_products

# The last step of each is the one under test.
CHAINS = {
    "embed": ("97, x^4-x-1", lambda s: s.embed()),
    "pad": ("12, x^3+5", lambda s: s.embed(5)),
    "embed in a ring": ("97, x^4-x-1", lambda s: s.embed("x^8-1")),
    "long division": ("97, (x+2)^6", lambda s: s.embed("x^12+1")),
    "embed two variables": ("97, x^6-5", lambda s: s.cut(2).embed()),
    "split": ("97, x^6-1", lambda s: s.split("x^2-1", "x^4+x^2+1")),
    "Cooley-Tukey": ("97, x^8+1", lambda s: s.cooley_tukey(2, 2)),
    "radix 3": ("97, x^6-1", lambda s: s.good_thomas(2, 3).cooley_tukey(3)),
    "Gentleman-Sande": ("97, x^8-1", lambda s: s.gentleman_sande(2, 2)),
    "twist": ("97, x^6-1", lambda s: s.cooley_tukey().twist()),
    "rotate": ("97, x^6-1", lambda s: s.then(lambda product: rotate(product, 2))),
    "cut": ("97, x^6-5", lambda s: s.cut(2)),
    "Good-Thomas": ("12, x^6-1", lambda s: s.good_thomas(2, 3)),
    "Bruun": ("97, x^8+1", lambda s: s.bruun(2)),
    "Rader": ("11, x^5-1", lambda s: s.rader(5)),
    "truncated Rader": ("11, x^8+x^6+x^4+x^2+1", lambda s: s.truncated_rader(5)),
    "Good-Rader": ("11, x^8+x^6+x^4+x^2+1", lambda s: s.good_rader(5, 2)),
    "Good-Rader, a column without z^0": ("7, x^8+x^4+1", lambda s: s.good_rader(3, 4)),
    "Schoenhage": ("97, x^8-1", lambda s: s.schoenhage(2)),
    "Nussbaumer": ("97, x^8+1", lambda s: s.nussbaumer(2)),
    "symbolic FFT": ("97, x^4-1", lambda s: s.schoenhage(2).symbolic_fft(1)),
    "Schoenhage, radix 3": ("16, x^8+x^4+1", lambda s: s.schoenhage(2, radix=3)),
    "symbolic FFT, radix 3": ("16, x^6+1", lambda s: s.schoenhage(2, radix=3).symbolic_fft()),
    "symbolic trinomial": ("16, x^4+x^2+1", lambda s: s.schoenhage(2, radix=3).symbolic_fft()),
    "Karatsuba": ("12, x^4+5", lambda s: s.embed().karatsuba(2, 2)),
    "Toom": ("16, x^6-1", lambda s: s.embed().toom(3)),
    "Toeplitz": ("97, x^3-5", lambda s: s.toeplitz(4)),
    "Toeplitz, a row to repair": ("12, x^4-5*x-2", lambda s: s.toeplitz(5)),
    "TMVP": ("16, x^6-1", lambda s: s.toeplitz().toom(3)),
    "separate": ("97, x^8-1", lambda s: s.cooley_tukey(2, 2).separate(lambda k: k % 2)),
}


def built(name):
    ring, chain = CHAINS[name]
    return chain(Strategy(ring))


def structure_constants(product):
    """table[i, j] is the product of basis vectors i and j, by Sage's division."""
    ring = PolynomialRing(Zmod(product.modulus), len(product.variables), "v", order="invlex")
    table = np.zeros((product.a_size, product.b_size, product.c_size), np.int64)
    left, right = list(np.ndindex(product.a_shape)), list(np.ndindex(product.b_shape))
    outputs = [
        ring.monomial(*np.add(e, product.c_start).tolist()) for e in np.ndindex(product.c_shape)
    ]
    for k in range(product.count):
        relations = [
            y**v.length
            - sum(
                int(c) * ring.monomial(*e.tolist())
                for c, e in zip(v.relation.coefficients[k], v.relation.exponents[k], strict=True)
            )
            for y, v in zip(ring.gens(), product.variables, strict=True)
            if v.relation
        ]
        for (i, u), (j, v) in all_pairs(
            enumerate(left, k * len(left)), enumerate(right, k * len(right))
        ):
            result = ring.monomial(*u) * ring.monomial(*v)
            result = result.reduce(relations) if relations else result
            for c, monomial in enumerate(outputs, k * len(outputs)):
                table[i, j, c] = result.monomial_coefficient(monomial)
    return table


def dense(step, side):
    back = side == "inverse"
    inputs = tree.portions(step, "c")[-1].stop if back else tree.size(step.parent, side)
    return maps.matrix(getattr(step, side), inputs, step.modulus).toarray()


def wrong_pairs(step, tables):
    """Every pair of basis vectors on which the step's identity fails."""
    a, b, back = (dense(step, side) for side in ("a", "b", "inverse"))
    parts = [
        np.einsum("ui,vj,uvc->ijc", a[u], b[v], table, optimize=True)
        for u, v, table in zip(*(tree.portions(step, s) for s in "ab"), tables[1:], strict=True)
    ]
    difference = np.concatenate(parts, axis=2) @ back.T - (step.scale << step.shift) * tables[0]
    return {tuple(pair) for pair in np.argwhere((difference % step.modulus).any(axis=2)).tolist()}


def as_map(matrix):
    rows = {
        as_index(i): dot((entry, read(j)) for j, entry in enumerate(row))
        for i, row in enumerate(matrix)
    }
    return [Pass("mutant", matrix.shape[1], len(matrix), rows)]


def mutants(step, count):
    """The step with one constant or one index of one map changed."""
    choose = random.Random(step.name)
    for side in "a", "b", "inverse":
        matrix = dense(step, side)
        for row, column in choose.choices(np.argwhere(matrix).tolist(), k=count):
            other = (column + choose.randrange(1, matrix.shape[1])) % matrix.shape[1]
            constant, index, extra = matrix.copy(), matrix.copy(), matrix.copy()
            constant[row, column] += 1
            index[row, [column, other]] = index[row, [other, column]]
            extra[choose.randrange(len(matrix)), other] += 1
            yield from (replace(step, **{side: as_map(m)}) for m in (constant, index, extra))


def sliding_mutants(step):
    """Both operands' maps changed alike, so that many pairs still slide."""

    def changed(x):
        at, middle = np.arange(x.shape[1]), x.shape[1] // 2
        yield from (x * 3**at, x * np.where(at < middle, 1, 2), x * (at != middle))
        yield from (np.roll(x, 1, axis=1), np.roll(x, 1, axis=0), x + np.roll(x, middle, axis=1))

    for a, b in zip(changed(dense(step, "a")), changed(dense(step, "b")), strict=True):
        yield replace(step, a=as_map(a), b=as_map(b))


@pytest.mark.slow
@pytest.mark.parametrize("name", CHAINS)
def test_sliding_decides_what_all_pairs_decide(name):
    step = built(name).steps[-1]
    tables = list(map(structure_constants, (step.parent, *step.children)))
    assert not wrong_pairs(step, tables)
    assert identity.check(step)[1] is None
    refuted = 0
    for mutant in [*mutants(step, 2), *sliding_mutants(step)]:
        wrong, (_, found) = wrong_pairs(mutant, tables), identity.check(mutant)
        assert found in (wrong or [None])
        refuted += bool(wrong)
    assert refuted >= 12


def test_a_step_that_is_wrong_on_one_pair_alone_is_refuted_at_that_pair():
    # One child for each pair: the way back can then spoil any single entry of the table.
    parent = Product.modulo(97, np.array([[1, 0, 0, 0, 1]]))
    eye, table = np.eye(4, dtype=np.int64), structure_constants(parent)
    a, b = as_map(np.repeat(eye, 4, axis=0)), as_map(np.tile(eye, (4, 1)))

    def check(table):
        back = as_map(table.reshape(16, 4).T)
        return identity.check(Step("pairs", parent, (Product.plain(97, 16, 1),), a, b, back))[1]

    assert check(table) is None
    for pair in np.ndindex(4, 4):
        spoilt = table.copy()
        spoilt[pair] += 1
        assert check(spoilt) == pair


def test_a_product_of_two_different_siblings_must_vanish():
    parent, eye = Product.plain(97, 2, 1), np.eye(3, dtype=np.int64)
    a, b = as_map(np.array([[1, 0], [0, 1], [1, 0]])), as_map(np.array([[1, 0], [0, 1], [0, 1]]))
    step = Step("mixed", parent, (Product.plain(97, 3, 1),), a, b, as_map(eye[:2]))
    assert identity.check(step)[1] is None
    assert identity.check(replace(step, inverse=as_map(eye[:2] + eye[2])))[1] == (0, 1)


def refutation(strategy, multiply=None):
    """verify() must refuse, with operands on which the strategy really differs from Sage."""
    with pytest.raises(Refuted) as caught:
        strategy.verify()
    found = caught.value.counterexample
    [expected] = sage_products(strategy.ring, [found.a], [found.b])
    got = (multiply or strategy.multiply)(found.a, found.b)
    assert got[found.position] == found.got != found.expected == expected[found.position]
    return str(caught.value)


careless = partial(Strategy, strict=False)


def with_last(strategy, step):
    return careless(strategy.ring, strategy.small).then(lambda _: [*strategy.steps[:-1], step])


@pytest.mark.slow
@pytest.mark.parametrize("name", CHAINS)
def test_mutants_are_refuted_with_a_counterexample_that_fails(name):
    strategy = built(name)
    step = strategy.steps[-1]
    assert len(with_last(strategy, step).verify().rows) >= len(strategy.steps)
    basis = np.eye(strategy.ring.n, dtype=np.int64)
    a, b = np.repeat(basis, len(basis), axis=0), np.tile(basis, (len(basis), 1))
    expected = sage_products(strategy.ring, a, b)
    for mutant in [*mutants(step, 1), replace(step, scale=5 * step.scale)]:
        # A fault may hide where an earlier step has put zeros.
        if (with_last(strategy, mutant).multiply(a, b) != expected).any():
            message = refutation(with_last(strategy, mutant))
            assert message.startswith(f"Step {len(strategy.steps)} ({step.name}) is wrong")


def good(prime=6984193, length=1536, root=None):
    lifted = Strategy("sntrup761", small=True, strict=False).lift(prime)
    return lifted.embed(f"x^{length}-1").good_thomas(3, length // 3).cooley_tukey(2, 2, root)


def test_a_prime_that_passes_random_tests_is_refuted():
    strategy, random = good(prime=6973441), np.random.default_rng(1)
    kernel = Kernel(strategy)
    a, b = 2295 * random.choice([-1, 1], (4, 761)), random.choice([-1, 1], (4, 761))
    assert (kernel(a, b) == sage_products(strategy.ring, a, b)).all()
    assert "can reach 3490695" in refutation(strategy, kernel)


def test_a_lift_is_proved_exactly_from_twice_the_largest_coefficient_on():
    # 8·8·4 = 256 is reached.
    Strategy("17, x^4-1", strict=False).lift(513).verify()
    assert "above 512" in refutation(Strategy("17, x^4-1", strict=False).lift(512))


def test_a_wrong_root_is_refuted():
    assert "Cooley–Tukey" in refutation(good(root=5))
    assert "twist" in refutation(Strategy("17, x^4+1", strict=False).twist(root=4))


def test_too_short_an_embedding_is_refuted():
    assert "(embed) is wrong" in refutation(good(length=1500))
    Strategy("17, x^4+1").embed("x^7-1").verify()
    assert "x³ and x³" in refutation(Strategy("17, x^4+1", strict=False).embed("x^6-1"))


def test_factors_that_do_not_divide_are_refuted():
    assert "CRT split" in refutation(Strategy("17, x^4+1", strict=False).split("x^2+3", "x^2-3"))


def test_a_right_step_for_another_ring_is_refuted():
    other = Strategy("17, x^4-1").cooley_tukey().steps
    assert "x⁴ − 1" in refutation(careless("17, x^4+1").then(lambda _: other))


def test_a_step_of_another_size_is_refuted_without_being_run():
    other = Strategy("17, x^8-1").cooley_tukey().steps
    with pytest.raises(Refuted, match="not the open product"):
        careless("17, x^4+1").then(lambda _: other).verify()


def test_right_steps_that_do_not_follow_one_another_are_refuted():
    [first], ring = Strategy("17, x^4+1").cooley_tukey().steps, Ring("17, x^4+1")
    _, second = Strategy("17, x^4-1").cooley_tukey(2, 2).steps
    assert "Step 2" in refutation(careless(ring).then(lambda _: [first, second]))


def test_a_lift_to_another_product_is_refuted():
    strategy = Strategy("17, x^4+1").lift(769)
    other = replace(strategy.steps[0], children=(Ring("769, x^4-1").product,))
    assert "not the same product" in refutation(with_last(strategy, other))


def test_a_lift_to_moduli_with_a_common_factor_is_refuted():
    strategy = Strategy("17, x^4+1").lift(23, 29)
    [step] = strategy.steps
    twice = replace(step, children=(with_modulus(step.parent, 29),) * 2)
    with pytest.raises(Refuted, match="coprime"):
        with_last(strategy, twice).verify()


def test_a_lost_bit_and_a_scale_with_no_inverse_are_refuted():
    strategy = Strategy("16, x^3-1").embed()
    [step] = strategy.steps
    doubled = replace(step, inverse=as_map(2 * dense(step, "inverse")), shift=1)
    assert "needs products modulo 32" in refutation(with_last(strategy, doubled))
    wider = replace(doubled, children=(with_modulus(step.children[0], 32),))
    assert with_last(strategy, wider).verify().rows
    with pytest.raises(Refuted, match="scale 2 has no inverse"):
        with_last(strategy, replace(doubled, shift=0, scale=2)).verify()
