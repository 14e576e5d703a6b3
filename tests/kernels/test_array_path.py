"""NumPy arrays reach a host kernel through C alone, and behave as they do by way of Python."""

from functools import cache

import numpy as np
import pytest

from ringlab import InputError, Kernel, Strategy
from ringlab.targets.library import aligned
from support.oracle import sage_products

KINDS = np.int8, np.uint8, np.int16, np.uint16, np.int32, np.uint32, np.int64, np.uint64
# The edges of polymul_t: the widest odd and even q in 16 bits, and the first and last in 32.
MODULI = 2, 3329, 32768, 65535, 65537, 2**31 - 2


@cache
def kernel(q, small=False):
    return Kernel(Strategy(f"{q}, x^48-x-1", small))


def rows(values, kind):
    placed = aligned(values.size * np.dtype(kind).itemsize).view(kind).reshape(values.shape)
    placed[...] = values
    return placed


def expected(k, a, b):
    a, b = (np.pad(x.astype(object), [(0, 0), (0, 48 - x.shape[1])]) for x in (a, b))
    return sage_products(k.ring, *np.broadcast_arrays(a, b))


@pytest.mark.slow
@pytest.mark.parametrize("q", MODULI)
def test_every_value_of_every_type_is_reduced(q):
    k, random = kernel(q), np.random.default_rng(q)
    for kind in KINDS:
        low, high = np.iinfo(kind).min, np.iinfo(kind).max
        edges = [s * v + d for v in (0, q // 2, q) for s in (1, -1) for d in (-1, 0, 1)]
        # One odd value in a row of zeros decides that row's way alone.
        lone = [v for v in (*edges, low, high) if low <= v <= high]
        a = rows(np.eye(len(lone), 48, 29, kind) * np.array(lone, kind)[:, None], kind)
        a[-1, -1] = high
        b = rows(random.integers(low, high, a.shape, kind, endpoint=True), kind)
        products = k._arrays(a, b, None)
        narrow = a.itemsize <= 2 and q <= (2**16 if q % 2 else 2**15)
        assert products.dtype == (np.int16 if narrow else np.int64)
        np.testing.assert_array_equal(products, expected(k, a, b))


def test_rows_may_lie_anywhere():
    k = kernel(3329)
    whole = rows(np.random.default_rng(0).integers(-1664, 1665, (6, 64)), np.int16)
    before, b = whole.copy(), whole[:, 16:]
    for a in whole[:, :48], whole[:, 1:49], whole[::-1, :48], whole[:, :5], whole[:, ::2]:
        np.testing.assert_array_equal(k(a, b), expected(k, a, b))
        np.testing.assert_array_equal(k(a[0], b), expected(k, a[:1], b))
        np.testing.assert_array_equal(k(b[0], a[1]), expected(k, b[:1], a[1:2])[0])
    odd = np.frombuffer(b"\0" + b[0].tobytes(), np.int16, offset=1)
    assert k._arrays(odd, b, None) is None
    np.testing.assert_array_equal(k(odd, b), expected(k, b[:1], b))
    np.testing.assert_array_equal(whole, before)
    with pytest.raises(InputError, match="has 64 coefficients"):
        k(whole, b)
    with pytest.raises(InputError, match="a has 1 rows and b has 6"):
        k(b[:1], b)


@pytest.mark.slow
@pytest.mark.parametrize("q", [2, 3, 2048])
def test_a_ternary_operand_is_checked_in_every_row(q):
    k, random = kernel(q, True), np.random.default_rng(1)
    a, b = random.integers(0, q, (4, 48)), rows(random.integers(-1, 2, (4, 48)), np.int16)
    for spelt in b, b % q, b + 5 * q:
        np.testing.assert_array_equal(k._arrays(a, spelt, None), expected(k, a, b))
    if q > 3:
        b[3, 47] = -2
        with pytest.raises(InputError, match="coefficient 47 of row 3 of b is -2"):
            k(a, b)


def test_products_go_to_an_array_of_the_callers():
    k = kernel(3329)
    a, b = rows(np.random.default_rng(2).integers(-1664, 1665, (2, 3, 48)), np.int16)
    products, wide = expected(k, a, b), rows(np.full((3, 64), 7), np.int16)
    for out in (
        np.zeros((3, 48), np.int64),
        np.zeros((3, 48), np.int32),
        wide[:, 1:49],
        wide[:, :48],
    ):
        assert k(a, b, out=out) is out
        np.testing.assert_array_equal(out, products)
    assert (wide[:, 49:] == 7).all()
    assert k(a[0].tolist(), b[0], out=wide[1, :48]).tolist() == products[0].tolist()
    overlapping = expected(k, a[:1], b)
    np.testing.assert_array_equal(k(a[0], b, out=a), overlapping)
    for out, message in [
        (np.zeros((3, 48), np.int8), "products lie in -1664..1664"),
        (np.zeros((3, 48), np.uint16), "products lie in"),
        (np.zeros((2, 48), np.int16), "has the shape"),
        (np.zeros((3, 48)), "array of integers"),
        (np.broadcast_to(np.zeros(48, np.int16), (3, 48)), "writable"),
    ]:
        with pytest.raises(InputError, match=message):
            k(a, b, out=out)
