"""Other libraries' polynomials are read in their own order, or refused with the cause."""

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import sympy
from numpy.polynomial import Chebyshev, Polynomial
from sage.all import Set, ntl, pari

from ringlab import InputError, Kernel, Ring, Strategy, Workload

RING = Ring("17, x^4+3")
x, y = sympy.symbols("x y")

# Each is 3x² + 2x + 1.
POLYNOMIALS = {
    "PARI": pari("Pol([3, 2, 1])"),
    "PARI, modulo q": pari("Pol([3, 2, 1]) * Mod(1, 17)"),
    "PARI's vector": pari("[1, 2, 3]"),
    "PARI's column": pari("[1, 2, 3]~ * Mod(1, 34)"),
    "PARI's small vector": pari("Vecsmall([1, 2, 3])"),
    "poly1d": np.poly1d([3, 2, 1]),
    "poly1d of floats": np.poly1d([3.0, 2.0, 1.0]),
    "numpy.polynomial": Polynomial([1, 2, 3]),
    "SymPy": sympy.Poly(3 * x**2 + 2 * x + 1),
    "SymPy, modulo q": sympy.Poly(3 * x**2 + 2 * x + 1, modulus=17),
    "a series": pd.Series([1, 2, 3]),
    "a row of a frame": pd.DataFrame([[1, 2, 3]], columns=["c0", "c1", "c2"]).iloc[0],
}


@pytest.fixture(scope="module")
def kernel():
    return Kernel(Strategy(RING))


@pytest.mark.parametrize("name", POLYNOMIALS)
def test_each_is_read_from_degree_0_up(kernel, name):
    a, shifted = POLYNOMIALS[name], [0, 1, 2, 3]
    assert list(kernel(a, [0, 1])) == list(kernel([0, 1], a)) == shifted
    assert np.array_equal(kernel([a, a], [0, 1]), [shifted, shifted])
    assert np.array_equal(kernel([[1], a], [0, 1]), [[0, 1, 0, 0], shifted])
    matrix = Strategy(RING, Workload(shape=(1, 2)))
    assert np.array_equal(matrix.multiply([[a, [0]]], [[0, 1], a]), [shifted])


@pytest.mark.parametrize(
    "modulus",
    [
        np.poly1d([1, 0, 0, 0, 3]),
        Polynomial([3, 0, 0, 0, 1]),
        sympy.Poly(x**4 + 3),
        pari("x^4+3"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_each_may_be_a_rings_modulus(modulus):
    assert Ring(17, modulus) == RING


REFUSED = [
    (pd.Series([1, 3], index=[0, 2]), r"the index '\[0, 2\]', and not the degrees"),
    (pd.Series([3, 2, 1], index=[2, 1, 0]), "not the degrees"),
    (pd.Series([1, 2], index=[0, -1]), "not the degrees"),
    (pd.Series([1, 2, 3])[1:], "not the degrees"),
    (pd.Series({"x^2": 3, "x": 2, "1": 1}), "not the degrees"),
    (pd.DataFrame({"degree": [0, 1], "value": [5, 6]}), "has the columns"),
    (pd.DataFrame([[3, 2, 1]], columns=[2, 1, 0]), "has the columns"),
    (pd.DataFrame([1, 2, 3]), "a frame of one column"),
    (Chebyshev([1, 2, 3]), "not written in powers of x"),
    (Polynomial([1, 2, 3], domain=[0, 1]), "not written in powers of x"),
    (Polynomial([1, 2.5]), "coefficient 1 of .* must be an integer"),
    (Polynomial([2**53 + 1]), "must be an integer"),
    (np.poly1d([1, 0, 0, 0, 0]), "5 coefficients"),
    (np.ma.array([1, 2], mask=[0, 1]), "masked"),
    (sympy.Poly(x + y), "not one variable"),
    (sympy.Poly(1 / x + 1), "not one variable"),
    (sympy.Poly(x * y + 1, x), "must be an integer"),
    (sympy.Poly(x / 2), "must be an integer"),
    (sympy.Poly(x + 1, modulus=19), "modulo 19, not modulo 17"),
    (pari("Mod(1, 19) * x"), "modulo 19, not modulo 17"),
    (pari("[Mod(1, 19)]"), "modulo 19, not modulo 17"),
    (pari("(y + 1) * x + y"), "must be an integer"),
    (pari("Mod(x, x^4 + 1)"), "t_POLMOD"),
    (pari("x + O(x^3)"), "t_SER"),
    (pari("[1, 2; 3, 4]"), "t_MAT"),
    ({2: 3, 0: 1}, "not the dict"),
    ({2: 3, 0: 1}.values(), "not the dict_values"),
    (frozenset({1, 2}), "not the frozenset"),
    (Set([1, 2]), "not the Set"),
    (ntl.ZZX([1, 2]), "not the ntl_ZZX"),
    (sympy.ring("x", sympy.ZZ)[1], "not the PolyElement"),
    (scipy.sparse.coo_array([[1, 0, 2]]), "not the coo_array"),
]


@pytest.mark.parametrize(("a", "cause"), REFUSED, ids=lambda value: type(value).__name__)
def test_what_would_be_misread_is_refused_alone_and_in_a_batch(kernel, a, cause):
    for operand in a, [[1], a]:
        with pytest.raises(InputError, match=cause):
            kernel(operand, [1])
