"""Toom–Cook, Karatsuba and TMVP against values that the papers print or imply."""

from fractions import Fraction
from math import inf

import numpy as np
import pytest
from sage.all import QQ, Infinity, matrix

from ringlab import Kernel, NotApplicable, Refuted, Ring, Strategy
from ringlab.operators import maps
from ringlab.strategies.named.entry import plain, toeplitz
from ringlab.transforms import bilinear_algorithms
from support.oracle import assert_multiplies, operands, sage_products

HALVES = [0, 1, -1, 2, -2, QQ(1) / 2, Fraction(-1, 2), 3, Infinity]
INTEGERS = [0, 1, -1, 2, -2, 3, -3, 4, inf]


@pytest.mark.parametrize(
    ("ways", "points", "denominator", "bits"),
    [
        (3, None, 6, 1),
        (4, None, 120, 3),
        (4, [0, 1, -1, 2, -2, "1/2", "oo"], 360, 3),
        (4, [0, 1, -1, 2, -2, 4, inf], 720, 4),
        (5, None, 12600, 3),
        (5, HALVES, 12600, 3),
        (5, INTEGERS, 5040, 4),
    ],
)
def test_interpolation_denominators(ways, points, denominator, bits):
    scheme = bilinear_algorithms.toom(ways, points)
    assert (scheme.denominator, scheme.bits_lost) == (denominator, bits)


@pytest.mark.parametrize(
    ("ring", "names", "leaves", "lost", "spare"),
    [
        ("ntruhps2048509", "toom-cook toeplitz-tc", (567, 8), 3, 5),
        ("ntruhps2048677", "toom-cook toeplitz-tc", (675, 8), 5, 5),
        ("ntruhrss701", "toom-cook toeplitz-tc", (972, 8), 3, 3),
        ("ntruhps4096821", "toom-cook toeplitz-tc", (630, 12), 4, 4),
        ("ntruhps40961229", "toom-cook toeplitz-tc", (2187, 8), 3, 4),
        ("ntruhrss1373", "toom-cook toeplitz-tc", (2025, 10), 2, 2),
        ("ntruhps2048509", "tmvp", (189, 16), 3, 5),
        ("ntruhps2048677", "tmvp", (756, 10), 3, 5),
        ("ntruhrss701", "tmvp", (756, 10), 3, 3),
        ("ntruhps4096821", "tmvp", (756, 12), 3, 4),
        ("ntruhrss701", "tmvp-704", (567, 11), 3, 3),
    ],
)
def test_leaves_and_lost_bits(ring, names, leaves, lost, spare):
    for name in names.split():
        strategy = Kernel.named(ring, name).strategy
        [leaf] = strategy.leaves
        assert (leaf.count, *leaf.b_shape) == leaves
        assert (leaf.modulus, 2**16) == (strategy.ring.q << lost, strategy.ring.q << spare)


@pytest.mark.parametrize(("ring", "size"), [("sntrup653", 21), ("sntrup857", 27)])
def test_five_levels_of_karatsuba(ring, size):
    [leaf] = Kernel.named(ring, "karatsuba").strategy.leaves
    assert (leaf.count, leaf.b_shape) == (3**5, (size,))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ring", "chain"),
    [
        ("ntruhps2048677", lambda s: s.embed(720).toom(5, INTEGERS).toom(3, layers=2)),
        ("ntruhps2048677", lambda s: s.toeplitz(720).toom(5, INTEGERS).toom(3, layers=2)),
        ("ntruhps4096821", lambda s: s.embed(864).toom(4, [0, 1, -1, 2, -2, 4, inf]).toom(3)),
        ("16384, x^701-1", toeplitz(720, "T4 K3 K3 K2")),
        ("16384, x^509-1", plain(512, "T4 K2")),
    ],
)
def test_one_bit_too_many_is_refused_and_really_fails(ring, chain):
    with pytest.raises(NotApplicable, match="of the word's 16 are in use"):
        chain(Strategy(ring))
    strategy = chain(Strategy(ring, strict=False))
    with pytest.raises(Refuted, match="drops") as refuted:
        strategy.verify()
    found = refuted.value.counterexample
    [right] = sage_products(strategy.ring, [found.a], [found.b])
    error = (Kernel(strategy)(found.a, found.b) - right) % strategy.ring.q
    assert set(error) - {0} == {strategy.ring.q // 2}


def toeplitz_step(scheme):
    """Over a large prime, with blocks of one coefficient, the maps are the formula's matrices."""
    [_, step] = Strategy(f"1000003, x^{scheme.ways}-2").toeplitz().scheme(scheme).steps
    sizes = 2 * scheme.ways - 1, scheme.ways, scheme.products
    return [
        maps.matrix(getattr(step, side), size, 1000003).toarray()
        for side, size in zip(["a", "b", "inverse"], sizes, strict=True)
    ]


def tensor(a, b, c):
    """How much of A_s·B_j goes into row i."""
    a, b, c = (np.array(m, object) for m in (a, b, c))
    terms = np.einsum("ps,pj,ip->sji", a, b, c)
    return [
        x.numerator * pow(x.denominator, -1, 1000003) % 1000003 for x in map(Fraction, terms.flat)
    ]


def scaled(*rows):
    return [[Fraction(x, denominator) for x in row] for denominator, row in rows]


# Equations (1) to (3) of KPC22: the matrix sides, the vector sides, and the sums.
TMVP = {
    2: ([[0, 1, 0], [1, -1, 0], [0, 1, -1]], [[1, 1], [0, 1], [1, 0]], [[1, 1, 0], [1, 0, -1]]),
    3: (
        [[1, 1, 1, 0, 0], [0, 1, 1, 1, 0], [0, 0, 1, 1, 1], *np.eye(5, dtype=int)[1:4].tolist()],
        [[0, 0, 1], [0, 1, 0], [1, 0, 0], [0, 1, -1], [1, 0, -1], [1, -1, 0]],
        [[1, 0, 0, 1, 1, 0], [0, 1, 0, -1, 0, 1], [0, 0, 1, 0, -1, -1]],
    ),
    4: (
        scaled(
            (12, [0, -1, 3, 5, -15, -4, 12]),
            (12, [0, 1, -2, -7, 8, 12, 0]),
            (24, [0, 1, -4, -1, 16, -12, 0]),
            (24, [0, -1, 1, 7, -1, -6, 0]),
            (120, [0, -1, 5, -5, -5, 6, 0]),
            (120, [0, 1, 0, -5, 0, 4, 0]),
            (1, [1, -3, -5, 15, 4, -12, 0]),
        ),
        [*([t**i for i in range(4)] for t in (0, 1, -1, 2, -2, 3)), [0, 0, 0, 1]],
        [
            [0, 1, -1, 8, -8, 27, 1],
            [0, 1, 1, 4, 4, 9, 0],
            [0, 1, -1, 2, -2, 3, 0],
            [1, 1, 1, 1, 1, 1, 0],
        ],
    ),
}


@pytest.mark.parametrize(
    "scheme",
    [
        bilinear_algorithms.karatsuba(2),
        bilinear_algorithms.karatsuba(3),
        bilinear_algorithms.toom(4),
    ],
)
def test_transposing_a_scheme_gives_the_product_of_kpc22s_formula(scheme):
    k, printed = scheme.ways, TMVP[scheme.ways]
    definition = [int(s == k - 1 + i - j) for s, j, i in np.ndindex(2 * k - 1, k, k)]
    assert tensor(*toeplitz_step(scheme)) == tensor(*printed) == definition
    assert scheme.products == len(printed[0])


def test_the_counts_of_kpc22_table_1():
    overhead = {2: lambda n: 3 * n - 1, 3: lambda n: 5 * n - 1, 4: lambda n: 33 * n // 2 - 21}
    products = {2: 3, 3: 6, 4: 7}

    def operations(n, ways):
        if not ways:
            return 2 * n * n - n
        return products[ways[0]] * operations(n // ways[0], ways[1:]) + overhead[ways[0]](n)

    def counted(n, sequence):
        table = toeplitz(n, sequence)(Strategy(f"2048, x^{n}-1")).cost().rows[-1]
        return table["products"] + table["products by constants"] + table["additions"]

    first = [
        next(n for n in range(k, 99, k) if operations(n, [k]) < operations(n, [])) for k in overhead
    ]
    assert first == [6, 6, 16]
    chains = [(512, [4, 2, 2, 2]), (720, [4, 3, 3, 2]), (864, [4, 3, 3, 2])]
    assert [operations(*chain) for chain in chains] == [114848, 189218, 263414]
    # Our maps share no sums between overlapping blocks, which Table 1 assumes.
    assert counted(16, "") == operations(16, [])
    assert counted(16, "K2") == 3 * operations(8, []) + 7 * 16 // 2 - 2


def test_only_the_first_n_rows_of_a_padded_toeplitz_product_are_the_product():
    strategy = Strategy("ntruhps2048677").toeplitz(720)
    [step], ([a, *_], [b, *_]) = strategy.steps, operands(strategy.ring, False, 1)
    rows = np.convolve(maps.apply(step.a, a, 2048), maps.apply(step.b, b, 2048), "valid") % 2048
    assert rows[:677].tolist() == sage_products(strategy.ring, [a], [b])[0].tolist()
    assert np.count_nonzero(rows[677:]) == 43


@pytest.mark.slow
def test_a_readers_own_scheme_is_proved_or_refuted():
    evaluation = matrix([[1, 0], [1, -1], [0, 1]])
    ring, right = Ring("2048, x^12-1"), [[1, 0, 0], [1, -1, 1], [0, 0, 1]]
    for start in Strategy(ring).embed(), Strategy(ring).toeplitz():
        strategy = start.scheme(
            bilinear_algorithms.Scheme.of("*/ <differences>", evaluation, right), layers=2
        )
        strategy.verify()
        assert_multiplies(Kernel(strategy), ring, *operands(ring, False))
        wrong = bilinear_algorithms.Scheme.of("sign", evaluation, [[1, 0, 0], [1, 1, 1], [0, 0, 1]])
        with pytest.raises(Refuted) as refuted:
            start.scheme(wrong)
        assert refuted.value.counterexample
