"""The Chinese remainder theorem: multiply modulo each coprime factor of the polynomial modulus."""

from collections.abc import Sequence
from itertools import groupby
from math import gcd

import numpy as np

from ringlab.arithmetic.modular import Ints, invert_matrix
from ringlab.errors import NotApplicable
from ringlab.operators.index import Index, loop
from ringlab.operators.notation import relations_text, typeset
from ringlab.operators.passes import Pass
from ringlab.operators.products import Product
from ringlab.operators.values import Value, constant, dot, read
from ringlab.transforms.step import Step, only_variable

_MOST_BLOCKS = 64


def matrix_times(
    name: str, matrices: Ints, sibling: Index, vector: Sequence[Value], modulus: int
) -> list[Value]:
    """matrices[sibling] · vector."""
    return [
        dot((constant(name, matrices[:, r, c], sibling, modulus), x) for c, x in enumerate(vector))
        for r in range(matrices.shape[1])
    ]


def _remainders(factor: Ints, length: int, modulus: int) -> Ints:
    """Column s holds x^s modulo the factor."""
    columns = [np.eye(len(factor) - 1, dtype=np.int64)[0]]
    while len(columns) < length:
        shifted = np.concatenate([[0], columns[-1]])
        columns.append((shifted - shifted[-1] * factor)[:-1] % modulus)
    return np.stack(columns, axis=1)


def moduli_of(product: Product, trick: str) -> Ints:
    """Each sibling's monic polynomial modulus, lowest degree first."""
    variable = only_variable(product, trick)
    if variable.relation is None:
        raise NotApplicable(
            f"{trick} needs a polynomial modulus to factor, and {typeset(product)} has none"
        )
    rows = np.zeros((product.count, variable.length + 1), np.int64)
    rows[:, -1] = 1
    rows[:, variable.relation.exponents[0, :, 0]] = -variable.relation.coefficients
    return rows


def split(product: Product, factors: Sequence[Ints], strict: bool) -> Step:
    """Split by monic factors. Each is one row of coefficients, or one row for each sibling.

    Neighbouring factors of one degree become siblings; the others become separate products.
    """
    whole, m, count = moduli_of(product, "a CRT split"), product.modulus, product.count
    name, n = product.variables[0].name, whole.shape[1] - 1
    factors = [np.broadcast_to(f, (count, f.shape[-1])) for f in factors]
    degrees = [f.shape[1] - 1 for f in factors]
    if sum(degrees) != n or len(factors) < 2:
        raise NotApplicable(
            f"a split needs two or more factors whose degrees add up to {n}, not {degrees}"
        )
    # All are polynomials in x^width, so one small matrix acts on blocks of that many coefficients.
    width = gcd(*(int(e) for f in (whole, *factors) for e in np.flatnonzero(f.any(axis=0))))
    blocks = n // width
    if blocks > _MOST_BLOCKS:
        raise NotApplicable(
            f"this split is a dense map on {blocks} blocks, and the limit is {_MOST_BLOCKS}; "
            "split in several steps"
        )
    evaluations, interpolations = [], []
    for k in range(count):
        parts = [_remainders(f[k, ::width], blocks + 1, m) for f in factors]
        for f, part in zip(factors, parts, strict=True):
            if strict and (part.astype(object) @ whole[k, ::width] % m).any():
                divisor, dividend = (Product.modulo(m, p[k : k + 1], name) for p in (f, whole))
                raise NotApplicable(
                    f"{relations_text(divisor)} does not divide {relations_text(dividend)} "
                    f"modulo {m}"
                )
        evaluations.append(np.vstack(parts)[:, :-1])
        interpolation = invert_matrix(evaluations[-1], m)
        if interpolation is None:
            raise NotApplicable(
                f"the factors are not coprime modulo {m}, so remainders do not determine a product"
            )
        interpolations.append(interpolation)

    k_loop, j = loop("k", count), loop("j", width)
    inside = [k_loop * n + s * width + j for s in range(blocks)]
    children, outside = [], list[Index]()
    for degree, group in groupby(factors, lambda f: f.shape[1] - 1):
        rows = np.stack(list(group), axis=1)
        size, start = rows.shape[1] * degree, len(outside) * width * count
        outside += [start + k_loop * size + s + j for s in range(0, size, width)]
        children.append(Product.modulo(m, rows.reshape(-1, degree + 1), name))

    def as_pass(title: str, matrices: list[Ints], source: list[Index], target: list[Index]) -> Pass:
        values = matrix_times("crt", np.array(matrices), k_loop, list(map(read, source)), m)
        return Pass(title, count * n, count * n, dict(zip(target, values, strict=True)))

    forward = [as_pass("remainders", evaluations, inside, outside)]
    inverse = [as_pass("Chinese remainders", interpolations, outside, inside)]
    return Step("CRT split", product, tuple(children), forward, forward, inverse)
