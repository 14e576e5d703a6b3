"""Bruun: y⁴ + (2β − α²)·y² + β² = (y² + αy + β)(y² − αy + β), with y a power of x.

It splits x^n + 1 where −1 has no square root, as modulo any prime q ≡ 3 (mod 4). The butterfly
and its inverse are those of CCHLY23 §3.3.3: four products each, and fewer where a constant is ±1.
"""

import numpy as np

from ringlab.arithmetic import modular
from ringlab.errors import NotApplicable
from ringlab.operators.products import Product
from ringlab.operators.values import Factor, constant
from ringlab.transforms import trinomials
from ringlab.transforms.layers import Layer
from ringlab.transforms.step import Step


def _alpha_and_beta(gamma: int, delta: int, q: int) -> tuple[int, int] | str:
    """The constants that split y⁴ + γ·y² + δ, or why there are none."""
    root = modular.square_root(delta, q)
    if root is None:
        return f"β² = {delta} has no solution"
    for beta in root, -root:
        if alpha := modular.square_root(2 * beta - gamma, q):
            return alpha, beta
    first, second = (modular.centre(2 * beta - gamma, q) for beta in (root, -root))
    return f"α² would be {first} or {second}, and neither is a non-zero square"


def _layer(product: Product) -> Step:
    """One layer, which splits each sibling into two trinomials of half its degree."""
    q = product.modulus
    gamma, delta = trinomials.coefficients(product, "Bruun's split", 4)
    found = [_alpha_and_beta(int(g), int(d), q) for g, d in zip(gamma, delta, strict=True)]
    for k, cause in enumerate(found):
        if isinstance(cause, str):
            raise NotApplicable(
                f"Bruun's split of {trinomials.sibling_text(product, k)} fails modulo {q}: {cause}"
            )
    alpha, beta = np.array(found).T
    layer = Layer(product, 4, factors=2)

    def table(name: str, entries: modular.Ints) -> Factor:
        return constant(name, entries, layer.k, q)

    b, rest = table("beta", beta), table("rest", alpha * alpha - beta)
    x0, x1, x2, x3 = layer.inputs
    even, odd = x0 - b * x2, x1 + rest * x3
    low, high = table("alpha_beta", alpha * beta) * x3, table("alpha", alpha) * x2
    forward = layer.writing("Bruun", [even + low, odd - high, even - low, odd + high])
    y2 = table("alpha_inv", modular.inverses(alpha, q)) * (x3 - x1)
    y3 = table("alpha_beta_inv", modular.inverses(alpha * beta, q)) * (x0 - x2)
    inverse = layer.writing("inverse Bruun", [x0 + x2 + b * y2, x1 + x3 - rest * y3, y2, y3])
    terms = {0: np.outer(beta, [1, 1]), layer.length // 2: np.outer(alpha, [1, -1])}
    child = trinomials.with_coefficients(product, layer.length, terms)
    return Step("Bruun", product, (child,), forward, forward, inverse, scale=2)


def bruun(product: Product, layers: int) -> list[Step]:
    """Halve the degree `layers` times."""
    steps = [_layer(product)]
    while len(steps) < layers:
        steps.append(_layer(steps[-1].children[0]))
    return steps
