"""Cutting: name y = x^width, so that later tricks act on whole blocks. No coefficient moves."""

import numpy as np

from ringlab.errors import NotApplicable
from ringlab.operators.notation import typeset
from ringlab.operators.products import Product, Relation, Variable
from ringlab.transforms.layers import binomial_constants
from ringlab.transforms.step import Step, only_variable


def cut(product: Product, width: int) -> Step:
    """From x^(d·width) = c to y^d = c and x^width = y."""
    x, constants = only_variable(product, "cutting"), binomial_constants(product, "cutting")
    if x.length % width or not 1 < width < x.length:
        raise NotApplicable(f"{typeset(product)} has no two or more blocks of {width} coefficients")
    [y] = product.fresh_names(1)
    variables = (
        Variable(y, x.length // width, Relation.monomial(constants, [0, 0])),
        Variable(x.name, width, Relation.monomial(np.ones_like(constants), [1, 0])),
    )
    child = Product(product.modulus, product.count, variables)
    return Step(f"cut into blocks of {width}", product, (child,), [], [], [])
