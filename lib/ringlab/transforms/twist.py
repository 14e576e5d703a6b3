"""Twisting: y ↦ ξ·y with ξ^d = c turns the polynomial modulus y^d − c into y^d − 1."""

from math import gcd

import numpy as np

from ringlab.arithmetic import modular
from ringlab.arithmetic.modular import Ints
from ringlab.errors import NotApplicable
from ringlab.operators.index import loop
from ringlab.operators.passes import Pass
from ringlab.operators.products import Product, Relation, Variable
from ringlab.operators.values import constant, read
from ringlab.transforms.layers import Roots, binomial_constants
from ringlab.transforms.step import Step


def twist_by(product: Product, psi: Roots, xi: Ints, target: int = 1) -> Step:
    """Twist each sibling by ψ^xi, which leaves y^d = target."""
    first, size, count = product.variables[0], product.b_size, product.count
    inner = size // count // first.length
    i, j = loop("i", count * first.length), loop("j", inner)
    exponents = np.outer(xi, np.arange(first.length))

    def multiply(title: str, sign: int) -> list[Pass]:
        factor = constant(title, psi[sign * exponents], i, product.modulus)
        return [Pass(title, size, size, {i * inner + j: factor * read(i * inner + j)})]

    unit = np.eye(len(product.variables), dtype=np.int64)[0]
    twisted = Variable(first.name, first.length, Relation.monomial([target] * count, 0 * unit))
    forward, child = multiply("twist", 1), product.substitute((twisted,), psi[xi], unit)
    return Step("twist", product, (child,), forward, forward, multiply("untwist", -1))


def twist(product: Product, target: int, root: int | None, strict: bool) -> Step:
    """Give the first variable the relation y^d = target in every sibling."""
    constants, m = binomial_constants(product, "twisting"), product.modulus
    if gcd(target, m) > 1:
        raise NotApplicable(f"twisting cannot reach y^d = {target}, which is no unit modulo {m}")
    target, degree = modular.centre(target, m), product.variables[0].length
    ratios = modular.centre(constants * pow(target, -1, m), m)
    # If a prime p does not divide the order of a constant, then a power of that constant is its
    # p-th root. So only the part of the degree whose primes divide the order needs a new root.
    order = modular.common_order(ratios, m) if modular.is_prime(m) else degree
    hard = gcd(degree, order ** degree.bit_length())
    try:
        psi = Roots.to_extract(hard, ratios, m, root, strict)
    except NotApplicable as cause:
        wanted = f"ξ^{degree} = {ratios[0] if len(set(ratios)) == 1 else 'c'}"
        raise NotApplicable(f"twisting needs a ξ with {wanted}: {cause}") from None
    xi = psi.logarithms // hard * pow(degree // hard, -1, psi.order) % psi.order
    return twist_by(product, psi, xi, target)
