"""Rotation: modulo xⁿ − 1, divide both operands by x^k, and multiply their product by x^(2k).

An operand that fills half of the ring can thus be centred on degree 0. A transform then meets its
coefficients in mirrored pairs, whose sums and differences take half of the products.
"""

from math import gcd

from ringlab.errors import NotApplicable
from ringlab.operators.index import loop
from ringlab.operators.notation import typeset
from ringlab.operators.passes import Pass
from ringlab.operators.products import Product
from ringlab.operators.values import read
from ringlab.transforms.layers import binomial_constants
from ringlab.transforms.step import Step, only_variable


def rotate(product: Product, places: int) -> Step:
    """Move each operand's coefficients down by so many places."""
    n, size = only_variable(product, "a rotation").length, product.b_size
    if (binomial_constants(product, "a rotation") != 1).any():
        raise NotApplicable(f"a rotation needs a cyclic ring, not {typeset(product)}")

    def down(title: str, by: int) -> list[Pass]:
        width = gcd(n, by)
        at = n * loop("k", product.count) + loop("j", width)
        writes = {at + s: read(at + (s + by) % n) for s in range(0, n, width)}
        return [Pass(title, size, size, writes)]

    forward, inverse = down("rotate", places), down("rotate back", -2 * places)
    return Step(f"rotate by {places}", product, (product,), forward, forward, inverse)
