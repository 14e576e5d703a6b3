"""A product in a ring as a Toeplitz matrix, made of a, times the vector b.

A matrix is stored as its 2n − 1 diagonals, from the top right corner to the bottom left. Modulo
x^n − c, row i and column j hold a[i − j], or c·a[n + i − j] above the diagonal, and nothing is
left to fold.

Modulo x^n − c·x − d, the matrix of the product is Toeplitz in every row but the first. It becomes
so there too once c times the last row is added to the first, and the inverse subtracts that again.

Both are cases of one rule. For a polynomial modulus f, expand x^n·a/f in falling powers of x, and
put the coefficient of x^e on the diagonal i − j = e. Row i then gives the coefficient of x^i in
x^n·ab/f. For i < n, that depends only on ab modulo f, which a multiplication by f/x^n recovers.
"""

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.errors import NotApplicable
from ringlab.operators.index import Within, loop
from ringlab.operators.maps import Map
from ringlab.operators.notation import relations_text, typeset
from ringlab.operators.passes import Pass
from ringlab.operators.products import Product, Variable
from ringlab.operators.values import constant, dot, read
from ringlab.transforms.embed import LENGTH_LIMIT
from ringlab.transforms.fold import resize
from ringlab.transforms.split import moduli_of
from ringlab.transforms.step import Step, only_variable

_TRICK = "a Toeplitz form"
_MOST_TERMS = 8
"""The most values that one diagonal, or one coefficient of the result, may be a sum of."""

type _Series = dict[int, Ints]
"""For some exponents s, the coefficient of x^−s in each sibling. All others are zero."""


def _modulus(product: Product) -> _Series:
    """The polynomial modulus f, divided by x^n."""
    rows = moduli_of(product, _TRICK)[:, ::-1] % product.modulus
    return {int(s): rows[:, s] for s in np.flatnonzero(rows.any(axis=0))}


def _reciprocal(product: Product, f: _Series) -> _Series:
    """x^n/f by long division, as far as the matrix reaches or until it has too many terms."""
    n, m = product.b_shape[0], product.modulus
    quotient: _Series = {}
    remainder = {0: f[0]}
    while remainder and len(quotient) <= _MOST_TERMS:
        s = min(remainder)
        leading = remainder.pop(s)
        if leading.any():
            quotient[s] = leading
            for t, c in f.items():
                if t and s + t <= max(n, 2 * n - 2):
                    remainder[s + t] = (remainder.get(s + t, 0) - leading * c) % m
    return quotient


def _diagonals(product: Product, reciprocal: _Series, size: int) -> Map:
    """The forward map of a, which lays out the diagonals of a matrix of `size` rows."""
    n, k, i = product.b_shape[0], loop("k", product.count), loop("i", 2 * size - 1)
    diagonal = i - (size - 1)
    value = dot(
        (
            constant("c", c, k, product.modulus) if s else 1,
            read(k * n + diagonal + s, Within(diagonal, max(-s, 1 - n), n - s)),
        )
        for s, c in reciprocal.items()
    )
    outputs = product.count * (2 * size - 1)
    return [Pass("lay out the diagonals", product.a_size, outputs, {k * (2 * size - 1) + i: value})]


def _repair(product: Product, f: _Series, size: int) -> Map:
    """The inverse map. A term x^e of the modulus has mixed the last e rows into the first e."""
    n, count = product.b_shape[0], product.count
    if f.keys() <= {0, n}:
        return resize("drop the padding", count, (size,), (n,))
    k, i = loop("k", count), loop("i", n)
    value = dot(
        (constant("c", c, k, product.modulus), read(k * size + i + s, Within(i, 0, n - s)))
        for s, c in f.items()
    )
    return [Pass("repair the first rows", count * size, product.c_size, {k * n + i: value})]


def toeplitz(product: Product, size: int | None) -> Step:
    """The matrix is padded with zero diagonals to `size` rows, of which the first n count."""
    x, count = only_variable(product, _TRICK), product.count
    if x.relation is None:
        raise NotApplicable(
            f"{_TRICK} needs a polynomial modulus, such as x^n − c or x^n − x − 1, and "
            f"{typeset(product)} has none; call toeplitz() in place of embed()"
        )
    n, f = x.length, _modulus(product)
    reciprocal = _reciprocal(product, f)
    if max(len(f), len(reciprocal)) > _MOST_TERMS:
        raise NotApplicable(
            f"modulo {relations_text(product)}, {_TRICK} would need sums of more than "
            f"{_MOST_TERMS} terms. It suits x^n − c, and x^n − c·x^k − d with k ≤ n/2; "
            "embed the product in such a ring first"
        )
    size = size or n
    if not n <= size <= LENGTH_LIMIT:
        raise NotApplicable(
            f"the matrix has {n} rows, so a padded length lies between that and {LENGTH_LIMIT}, "
            f"and {size} does not"
        )
    child = Product(product.modulus, count, (Variable(x.name, size),), toeplitz=True)
    a, b = _diagonals(product, reciprocal, size), resize("pad with zeros", count, (n,), (size,))
    return Step("Toeplitz form", product, (child,), a, b, _repair(product, f, size))
