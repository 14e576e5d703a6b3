"""Good–Thomas: for coprime m and n, x = y·w turns x^(mn) − 1 into y^m − 1 and w^n − 1.

It is a permutation, and needs no root of unity. The longest variable comes first, where the
next split will find it.
"""

from itertools import combinations
from math import gcd, prod

import numpy as np

from ringlab.errors import NotApplicable
from ringlab.operators.index import Index, flat, loop
from ringlab.operators.notation import relation_text
from ringlab.operators.passes import Pass
from ringlab.operators.products import Product, Relation, Variable
from ringlab.operators.values import read
from ringlab.transforms.layers import binomial_constants
from ringlab.transforms.step import Step


def good_thomas(product: Product, sizes: list[int]) -> Step:
    """Replace the first variable by one for each of the coprime lengths in `sizes`."""
    first, count, size = product.variables[0], product.count, product.b_size
    n, shape = first.length, tuple(sorted(sizes, reverse=True))
    if (binomial_constants(product, "Good's trick") != 1).any():
        raise NotApplicable(
            f"Good's trick needs a cyclic polynomial modulus, {first.name}^n − 1, "
            f"not {relation_text(product, first)}"
        )
    if len(shape) < 2 or prod(shape) != n:
        raise NotApplicable(f"Good's trick needs two or more lengths with product {n}, not {sizes}")
    for a, b in combinations(sizes, 2):
        if gcd(a, b) > 1:
            raise NotApplicable(
                f"Good's trick needs coprime lengths, and {a} and {b} share the factor {gcd(a, b)}"
            )
    names, inner = product.fresh_names(len(shape)), size // count // n
    k, i, j = loop("k", count), loop("i", n), loop("j", inner)
    digits = list(map(loop, (f"i{name}" for name in names), shape))
    idempotents = [n // m * pow(n // m, -1, m) for m in shape]
    exponent = sum((e * digit for e, digit in zip(idempotents, digits, strict=True)), Index()) % n

    def line(at: Index) -> Index:
        return flat([k, at, j], (count, n, inner))

    def table(at: list[Index]) -> Index:
        return flat([k, *at, j], (count, *shape, inner))

    forward = [Pass("Good's permutation", size, size, {table(digits): read(line(exponent))})]
    unpermuted = {line(i): read(table([i % m for m in shape]))}
    zeros = np.zeros(len(shape) + len(product.variables) - 1, np.int64)
    cyclic = Relation.monomial([1] * count, zeros)
    variables = tuple(Variable(name, m, cyclic) for name, m in zip(names, shape, strict=True))
    child = product.substitute(variables, 1, np.arange(len(zeros)) < len(shape))
    inverse = [Pass("inverse of Good's permutation", size, size, unpermuted)]
    return Step(
        f"Good–Thomas, {' × '.join(map(str, sizes))}", product, (child,), forward, forward, inverse
    )
