"""Schönhage and Nussbaumer: make roots of unity where the coefficients have none.

Both start from y = x^width, and give one of the two variables room for a whole product, so that
its relation can be chosen freely. The last variable then satisfies z^n = −1: it is a root of
order 2n, and multiplying by its powers only rotates coefficients and flips signs.
"""

from dataclasses import replace

from ringlab.arithmetic.modular import centre
from ringlab.errors import NotApplicable
from ringlab.operators.index import flat, loop
from ringlab.operators.notation import relations_text
from ringlab.operators.passes import Pass
from ringlab.operators.products import Product, Relation, Variable
from ringlab.operators.values import read
from ringlab.transforms.cut import cut
from ringlab.transforms.fold import fold, resize
from ringlab.transforms.step import Step


def _binomial(variable: Variable, length: int, constant: int, count: int) -> Variable:
    return Variable(variable.name, length, Relation.monomial([constant] * count, [0, 0]))


def schoenhage(product: Product, width: int) -> list[Step]:
    """Replace x^width = y by x^(2·width) = −1. The transform will be in y."""
    first = cut(product, width)
    [blocks] = first.children
    y, x = blocks.variables
    child = replace(blocks, variables=(y, _binomial(x, 2 * width, -1, product.count)))
    pad = resize("pad each block", product.count, blocks.b_shape, child.b_shape)
    back = fold(blocks, child.c_shape, box=(y.length, 2 * width - 1))
    return [first, Step("Schönhage", blocks, (child,), pad, pad, back)]


def nussbaumer(product: Product, width: int) -> list[Step]:
    """Replace x^width = y by x^(2·width) = 1. The transform will be in x, with y as its root."""
    relation = product.variables[0].relation
    constants = relation.constants() if relation else None
    if constants is None or centre(constants + 1, product.modulus).any():
        raise NotApplicable(
            f"Nussbaumer's trick needs a modulus x^n + 1, not {relations_text(product)}"
        )
    first, count = cut(product, width), product.count
    [blocks] = first.children
    y, x = blocks.variables
    variables = _binomial(x, 2 * width, 1, count), _binomial(y, y.length, -1, count)
    child, padded = replace(blocks, variables=variables), (y.length, 2 * width)
    k, i, j, size = loop("k", count), loop("i", y.length), loop("j", 2 * width), child.b_size
    by_y, by_x = flat([k, i, j], (count, *padded)), flat([k, j, i], (count, *child.b_shape))
    there = [
        *resize("pad each block", count, blocks.b_shape, padded),
        Pass("transpose", size, size, {by_x: read(by_y)}),
    ]
    back = [
        Pass("transpose back", size, size, {by_y: read(by_x)}),
        *fold(blocks, padded, box=(y.length, 2 * width - 1)),
    ]
    return [first, Step("Nussbaumer", blocks, (child,), there, there, back)]
