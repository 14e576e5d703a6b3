"""A trinomial as a quadratic in x^h: x^768 − x^384 + 1 = (x^384 − ζ)(x^384 − (1 − ζ)).

The two roots add up to −γ, so where γ = ±1 one product serves both remainders.
"""

import numpy as np

from ringlab.arithmetic import modular
from ringlab.errors import NotApplicable
from ringlab.operators.products import Product
from ringlab.operators.values import constant
from ringlab.transforms import trinomials
from ringlab.transforms.layers import Layer
from ringlab.transforms.step import Step

_NAME = "trinomial split"


def split_trinomial(product: Product, first: int | None = None) -> Step:
    """Split into two binomials. The root `first` leads, or else the smaller one in 0..q − 1."""
    m = product.modulus
    gamma, delta = trinomials.coefficients(product, f"a {_NAME}", 2)
    pairs = []
    for k, (g, d) in enumerate(zip(gamma.tolist(), delta.tolist(), strict=True)):
        discriminant = modular.centre(g * g - 4 * d, m)
        root = modular.square_root(discriminant, m)
        if not root:
            cause = "is 0, so its factors are equal" if root == 0 else "is no square"
            raise NotApplicable(
                f"{trinomials.sibling_text(product, k)} does not split modulo {m}: "
                f"its discriminant {discriminant} {cause}"
            )
        pairs.append(sorted((sign * root - g) * (m + 1) // 2 % m for sign in (1, -1)))
        if first is not None and first % m == pairs[-1][1]:
            pairs[-1].reverse()
    if first is not None and all(first % m != root for root, _ in pairs):
        raise NotApplicable(
            f"{first} is no root; the first trinomial has {pairs[0][0]} and {pairs[0][1]}"
        )
    roots, layer = np.array(pairs), Layer(product, 2)
    zeta, middle = constant("zeta", roots[:, 0], layer.k, m), constant("gamma", gamma, layer.k, m)
    gap = constant("gap_inv", modular.inverses(roots[:, 0] - roots[:, 1], m), layer.k, m)
    u, v = layer.inputs
    t, high = zeta * v, gap * (u - v)
    forward = layer.writing(_NAME, [u + t, u - middle * v - t])
    inverse = layer.writing(f"inverse {_NAME}", [u + v + middle * high, high + high])
    child = trinomials.with_coefficients(product, layer.length, {0: -roots})
    return Step(_NAME, product, (child,), forward, forward, inverse, scale=2)
