"""Cooley–Tukey: y^(rh) − ζ^r is the product of the y^h − ω^t·ζ, where ω has order r.

The forward butterfly multiplies, then adds. The inverse adds, then multiplies, which is a
Gentleman–Sande butterfly. Siblings come out in digit-reversed order.
"""

import numpy as np

from ringlab.operators.products import Product
from ringlab.operators.values import constant, scaled
from ringlab.transforms.butterflies import Butterfly, butterfly
from ringlab.transforms.layers import Layer, Roots, binomial_constants, check_layers
from ringlab.transforms.step import Step


def cooley_tukey(
    product: Product,
    radix: int,
    layers: int,
    root: int | None,
    strict: bool,
    name: str = "Cooley–Tukey",
    transform: Butterfly = butterfly,
) -> list[Step]:
    """Split the first variable, `layers` times."""
    constants, m = binomial_constants(product, name), product.modulus
    check_layers(product, radix, layers, name)
    psi = Roots.to_extract(radix**layers, constants, m, root, strict)
    # Each root is kept as its logarithm to the base ψ.
    log_omega, logs = psi.order // radix, psi.logarithms
    steps = []
    for _ in range(layers):
        layer, log_zeta = Layer(product, radix), logs // radix
        twiddles = [constant("zeta", psi[s * log_zeta], layer.k, m) for s in range(radix)]
        inverses = [constant("zeta_inv", psi[-s * log_zeta], layer.k, m) for s in range(radix)]
        values = transform(scaled(twiddles, layer.inputs), int(psi[log_omega]), m)
        parts = scaled(inverses, transform(layer.inputs, int(psi[-log_omega]), m))
        forward, inverse = layer.writing(name, values), layer.writing(f"inverse {name}", parts)
        logs = (log_zeta[:, None] + log_omega * np.arange(radix)).ravel()
        child = layer.child(psi[logs], np.ones_like(logs))
        steps.append(
            Step(f"{name}, radix {radix}", product, (child,), forward, forward, inverse, radix)
        )
        product = child
    return steps
