"""Operands go in as users hold them, and the product comes back in kind."""

import numpy as np
import pandas as pd
import pytest
from sage.all import (
    GF,
    QQ,
    RR,
    ZZ,
    LaurentPolynomialRing,
    PowerSeriesRing,
    Zmod,
    matrix,
    polygen,
    vector,
)

from ringlab import InputError, Kernel, Ring, Strategy
from support.oracle import sage_products

RING = Ring("17, x^4+3")
A, B = [1, 2, 3, 4], [5, 6, 7, 8]
[C] = sage_products(RING, [A], [B]).tolist()
t = polygen(GF(17), "t")


@pytest.fixture(scope="module")
def kernel():
    return Kernel(Strategy(RING))


def test_lists_give_a_list_of_plain_integers(kernel):
    assert kernel(A, B) == C
    assert {type(value) for value in kernel(A, B)} == {int}


@pytest.mark.parametrize(
    "a",
    [
        tuple(A),
        range(1, 5),
        [ZZ(1), QQ(2), GF(17)(3), np.uint8(4)],
        [value - 17**40 for value in A],
        vector(ZZ, A),
        vector(GF(17), A),
        vector(Zmod(34), A, sparse=True),
    ],
    ids=range(7),
)
def test_other_sequences_do_too(kernel, a):
    assert kernel(a, B) == kernel(B, a) == kernel(iter(a), B) == C


@pytest.mark.parametrize(
    "parent",
    [
        RING.sage(),
        t.parent().quotient(t**4 + 3),
        t.parent().quotient(2 * t**4 + 6),
        GF(17**4, "z", modulus=t**4 + 3),
    ],
    ids=["ours", "quotient", "scaled modulus", "field"],
)
def test_sage_elements_give_their_own_product(kernel, parent):
    a, b = parent(A), parent(B)
    for product in kernel(a, b), kernel(A, b), kernel(a, np.array(B)):
        assert product.parent() is parent
        assert product == a * b
    assert kernel([a, b, parent(0)], b) == [a * b, b * b, 0]


@pytest.mark.parametrize(("q", "n"), [(2, 8), (2, 20), (3, 4)])
def test_each_of_sages_kinds_of_extension_field(q, n):
    field = GF(q**n, "z")
    a, b = field.gen() ** 77, field.gen() ** 45
    assert Strategy(Ring(q, field.modulus())).multiply(a, b) == a * b


@pytest.mark.parametrize("base", [ZZ, QQ, GF(17), Zmod(17)], ids=str)
def test_polynomials_give_the_reduced_polynomial(kernel, base):
    plain = base["y"]
    assert kernel(plain(A), plain(B)) == plain(C)
    assert kernel(plain(0), B) == 0


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("kind", ["i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8"])
def test_every_integer_dtype_is_reduced_and_never_wrapped(kernel, kind, order):
    ends = np.iinfo(kind)
    a = [ends.min, ends.max, ends.max - 1, 1]
    array = np.array(a, order + kind)
    for one in kernel, Strategy(Ring("2147483647, x^4+3")).multiply:
        product = one(array, B)
        assert (product.dtype, product.tolist()) == (np.int64, one(a, B))
    assert array.tolist() == a


def test_two_narrow_arrays_give_a_narrow_one_if_the_residues_fit(kernel):
    a, b = np.array([1, 2, 3], np.int16), np.array([1, -1], np.int8)
    for one in kernel, kernel.strategy.multiply:
        assert (one(a, b).dtype, one(a, b).tolist()) == (np.int16, one([1, 2, 3], [1, -1]))
        assert one(a, b.astype(np.int32)).dtype == np.int64
    assert Strategy(Ring("65537, x^4+1")).multiply(a, b).dtype == np.int64


@pytest.mark.parametrize(
    "a",
    [
        np.array(A, object),
        np.array(A[::-1])[::-1],
        np.repeat(A, 2)[::2],
        pd.Series(A),
        pd.Series(A, dtype="Int16"),
    ],
    ids=range(5),
)
def test_other_arrays_give_an_array(kernel, a):
    assert kernel(a, B).tolist() == C


@pytest.mark.parametrize(
    "form",
    [list, tuple, np.array, np.asfortranarray, pd.DataFrame, lambda rows: matrix(GF(17), rows)],
    ids=["list", "tuple", "array", "fortran", "frame", "matrix"],
)
def test_rows_are_a_batch(kernel, form):
    rows = [A, B, C]
    assert np.array_equal(kernel(form(rows), B), sage_products(RING, rows, [B] * 3))
    assert np.array_equal(kernel(B, form(rows)), sage_products(RING, rows, [B] * 3))
    assert np.array_equal(kernel(form(rows), rows[::-1]), sage_products(RING, rows, rows[::-1]))
    assert np.array_equal(kernel(form([A]), B), [C])


@pytest.mark.parametrize("dtype", [np.int16, object, float])
def test_an_empty_batch_has_no_products(kernel, dtype):
    for multiply in kernel, kernel.strategy.multiply, Kernel(kernel.strategy, "cortex-m4"):
        assert multiply(np.zeros((0, 4), dtype), B).shape == (0, 4)


def test_a_matrix_with_no_rows_is_an_empty_batch(kernel):
    assert kernel(matrix(ZZ, 0, 4), B) == []


def test_missing_high_coefficients_are_zero(kernel):
    assert kernel([1], A) == kernel(np.array([1]), A).tolist() == A
    assert kernel([], A) == [0] * 4
    assert kernel([[1], [], A], B) == [B, [0] * 4, C]


@pytest.mark.parametrize(
    ("a", "message"),
    [
        ([*A, 0], "a has 5 coefficients.* room for 4"),
        (np.zeros((2, 5), int), "5 coefficients"),
        ([A, [*A, 1]], "row 1 of a has 5"),
        (t**4, "5 coefficients"),
        ([1, 2.0], "coefficient 1 of a must be an integer"),
        ([1, QQ(1) / 2], "coefficient 1 of a must be an integer"),
        (RR["x"]([1.5]), "must be an integer"),
        *((np.ones(4, kind), "must be an integer") for kind in ["f2", "f8", "c8", "?", "U1"]),
        (pd.Series([1, None], dtype="Int64"), "must be an integer"),
        (np.ma.array(A, mask=[0, 1, 0, 0]), "masked"),
        (np.zeros((1, 1, 4), int), "one axis, or two"),
        (np.array(3), "one axis, or two"),
        *((a, "must be a Sage polynomial") for a in [3, None, "1234", b"12", {1: 2}, {1, 2}]),
        (ZZ["x, y"](3), "must be a Sage polynomial"),
        (LaurentPolynomialRing(ZZ, "x").gen() ** 2, "must be a Sage polynomial"),
        (PowerSeriesRing(ZZ, "x").gen(), "must be a Sage polynomial"),
        (polygen(GF(19)), "modulo 19, not modulo 17"),
        (vector(GF(19), A), "modulo 19"),
        ([1, GF(19)(18)], "modulo 19"),
        (Ring("17, x^4+1").sage().gen(), r"lives modulo 'x\^4\+1'"),
        (t.parent().quotient(2 * t**4 + 3).gen(), "lives modulo"),
        (GF(17**4, "z").gen(), "lives modulo"),
        ([A, A, A], "a has 3 rows and b has 2"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else type(value).__name__,
)
def test_what_would_be_misread_is_refused(kernel, a, message):
    with pytest.raises(InputError, match=message):
        kernel(a, [B, B])


def test_a_ternary_operand_is_taken_modulo_q_and_checked():
    small = Kernel(Strategy(RING, small=True))
    assert small(A, [16, 18, -17, -1]) == sage_products(RING, [A], [[-1, 1, 0, -1]])[0].tolist()
    with pytest.raises(InputError, match="coefficient 2 of b is -2"):
        small(A, [1, 0, 15, 3])
    with pytest.raises(InputError, match="coefficient 3 of row 1 of b is 2"):
        small(A, np.array([[1, 0, 0, 0], [0, 0, 0, 2]]))
