"""Gentleman–Sande: split y^(rh) − 1 into the y^h − ω^t, and twist each back to y^h − 1.

The forward butterfly adds, then multiplies. The inverse multiplies, then adds, as a Cooley–Tukey
butterfly does. Run to the end, it is the same map as Cooley–Tukey with the same root.
"""

import numpy as np

from ringlab.operators.products import Product
from ringlab.operators.values import constant, scaled
from ringlab.transforms.butterflies import butterfly
from ringlab.transforms.layers import Layer, Roots, binomial_constants, check_layers
from ringlab.transforms.step import Step
from ringlab.transforms.twist import twist_by

_NAME = "Gentleman–Sande"


def gentleman_sande(
    product: Product, radix: int, layers: int, root: int | None, strict: bool
) -> list[Step]:
    """Split the first variable, `layers` times, after a twist if it is not cyclic."""
    constants, m = binomial_constants(product, _NAME), product.modulus
    check_layers(product, radix, layers, _NAME)
    degree = product.variables[0].length
    psi = Roots.to_extract(degree, constants, m, root, strict)
    steps = []
    if (constants != 1).any():
        steps.append(twist_by(product, psi, psi.logarithms // degree))
    log_omega = psi.order // radix
    for _ in range(layers):
        product = steps[-1].children[0] if steps else product
        layer = Layer(product, radix)
        twists = np.arange(radix) * (log_omega // layer.length)
        exponents = np.outer(twists, np.arange(layer.length))
        at = layer.j // (layer.part // layer.length)
        twiddles = [constant("zeta", psi[row], at, m) for row in exponents]
        inverses = [constant("zeta_inv", psi[-row], at, m) for row in exponents]
        values = scaled(twiddles, butterfly(layer.inputs, int(psi[log_omega]), m))
        parts = butterfly(scaled(inverses, layer.inputs), int(psi[-log_omega]), m)
        forward, inverse = layer.writing(_NAME, values), layer.writing(f"inverse {_NAME}", parts)
        twists = np.tile(twists, product.count)
        child = layer.child(np.ones_like(twists), psi[twists])
        steps.append(
            Step(f"{_NAME}, radix {radix}", product, (child,), forward, forward, inverse, radix)
        )
    return steps
