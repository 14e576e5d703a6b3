"""Twisting: y ↦ ζ·y with ζ^d = c turns the modulus y^d − c into y^d − 1."""

import numpy as np

from ringlab.operators.index import loop
from ringlab.operators.passes import Pass
from ringlab.operators.products import Product, Relation, Variable
from ringlab.operators.values import constant, read
from ringlab.transforms.layers import Roots, binomial_constants
from ringlab.transforms.step import Step


def twist_by(product: Product, psi: Roots) -> Step:
    """Twist, given each sibling's c as a power of ψ."""
    first, size, count = product.variables[0], product.b_size, product.count
    zeta, inner = psi.logarithms // first.length, size // count // first.length
    i, j = loop("i", count * first.length), loop("j", inner)
    exponents = np.outer(zeta, np.arange(first.length))

    def multiply(title: str, sign: int) -> list[Pass]:
        factor = constant(title, psi[sign * exponents], i, product.modulus)
        return [Pass(title, size, size, {i * inner + j: factor * read(i * inner + j)})]

    unit = np.eye(len(product.variables), dtype=np.int64)[0]
    cyclic = Variable(first.name, first.length, Relation.monomial([1] * count, 0 * unit))
    there, child = multiply("twist", 1), product.substitute((cyclic,), psi[zeta], unit)
    return Step("twist", product, (child,), there, there, multiply("untwist", -1))


def twist(product: Product, root: int | None, strict: bool) -> Step:
    """Make the first variable cyclic in every sibling."""
    constants, degree = binomial_constants(product, "twisting"), product.variables[0].length
    return twist_by(product, Roots.to_extract(degree, constants, product.modulus, root, strict))
