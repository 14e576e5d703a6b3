"""Schönhage and Nussbaumer: symbolic roots of unity, where the coefficients have none.

Both start from y = x^width, and give one of the two variables room for a whole product, so that
its relation can be chosen freely. The last variable then satisfies z^n = −1: it is a root of
order 2n, and multiplying by its powers only rotates coefficients and flips signs.

Schönhage's radix-3 form takes z^(2n) + z^n + 1 = 0 instead. That root has order 3n, and its
transform never divides by 2.
"""

from dataclasses import replace

import numpy as np

from ringlab.arithmetic.modular import centre
from ringlab.errors import NotApplicable
from ringlab.operators.index import flat, loop
from ringlab.operators.notation import relations_text, typeset
from ringlab.operators.passes import Pass
from ringlab.operators.products import Product, Relation, Variable
from ringlab.operators.values import read
from ringlab.transforms.cut import cut, into_blocks
from ringlab.transforms.fold import fold, resize
from ringlab.transforms.step import Step, only_variable
from ringlab.transforms.symbolic_3 import is_cyclotomic_trinomial


def _binomial(variable: Variable, length: int, constant: int, count: int) -> Variable:
    return Variable(variable.name, length, Relation.monomial([constant] * count, [0, 0]))


def _trinomial(variable: Variable, half: int, count: int) -> Variable:
    exponents = np.tile([[0, 0], [0, half]], (count, 1, 1))
    return Variable(variable.name, 2 * half, Relation(np.full((count, 2), -1), exponents))


def _cut_for_radix_3(product: Product, width: int) -> Step:
    """Cut x^n − c into blocks, or else x^(2n) + x^n + 1, so that the trick can be repeated."""
    relation = only_variable(product, "Schönhage's trick").relation
    if not is_cyclotomic_trinomial(product, 0) and (
        relation is None or relation.constants() is None
    ):
        raise NotApplicable(
            "Schönhage's trick of radix 3 needs a polynomial modulus x^n − c or "
            f"x^(2n) + x^n + 1, and {typeset(product)} has neither; "
            "embed it in such a ring first"
        )
    return into_blocks(product, width)


def schoenhage(product: Product, width: int, radix: int = 2) -> list[Step]:
    """Replace x^width = y by x^(2·width) = −1, or by x^(2·width) = −x^width − 1 for radix 3.

    The transform will be in y.
    """
    if radix not in (2, 3):
        raise NotApplicable(
            f"Schönhage's trick has radix 2, for an odd coefficient modulus, or radix 3, for one "
            f"that 3 does not divide; it has no radix {radix}"
        )
    count = product.count
    first = cut(product, width) if radix == 2 else _cut_for_radix_3(product, width)
    [blocks] = first.children
    y, x = blocks.variables
    root = _binomial(x, 2 * width, -1, count) if radix == 2 else _trinomial(x, width, count)
    child = replace(blocks, variables=(y, root))
    pad = resize("pad each block", count, blocks.b_shape, child.b_shape)
    inverse = fold(blocks, child.c_shape, box=(y.length, 2 * width - 1))
    name = "Schönhage" if radix == 2 else "Schönhage, radix 3"
    return [first, Step(name, blocks, (child,), pad, pad, inverse)]


def nussbaumer(product: Product, width: int) -> list[Step]:
    """Replace x^width = y by x^(2·width) = 1. The transform will be in x, with y as its root."""
    relation = product.variables[0].relation
    constants = relation.constants() if relation else None
    if constants is None or centre(constants + 1, product.modulus).any():
        raise NotApplicable(
            f"Nussbaumer's trick needs a polynomial modulus x^n + 1, not {relations_text(product)}"
        )
    first, count = cut(product, width), product.count
    [blocks] = first.children
    y, x = blocks.variables
    variables = _binomial(x, 2 * width, 1, count), _binomial(y, y.length, -1, count)
    child, padded = replace(blocks, variables=variables), (y.length, 2 * width)
    k, i, j, size = loop("k", count), loop("i", y.length), loop("j", 2 * width), child.b_size
    by_y, by_x = flat([k, i, j], (count, *padded)), flat([k, j, i], (count, *child.b_shape))
    forward = [
        *resize("pad each block", count, blocks.b_shape, padded),
        Pass("transpose", size, size, {by_x: read(by_y)}),
    ]
    inverse = [
        Pass("transpose back", size, size, {by_y: read(by_x)}),
        *fold(blocks, padded, box=(y.length, 2 * width - 1)),
    ]
    return [first, Step("Nussbaumer", blocks, (child,), forward, forward, inverse)]
