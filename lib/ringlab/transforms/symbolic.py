"""Radix-2 layers whose roots of unity are powers of the last variable z, where z^n = −1.

y^(2h) − z^(2e) splits into y^h − z^e and y^h + z^e, with no multiplication at all.
"""

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.errors import NotApplicable
from ringlab.operators.index import Index, Within, lookup, loop
from ringlab.operators.notation import relation_text, typeset
from ringlab.operators.products import Product, Relation, Variable
from ringlab.operators.values import Value, negate, read
from ringlab.report import ordinal
from ringlab.transforms import symbolic_3
from ringlab.transforms.layers import Layer, check_layers
from ringlab.transforms.step import Step

_NAME = "symbolic FFT"


def _logarithms(product: Product) -> Ints:
    """The e with y^d = z^e in each sibling, modulo the order of z."""
    y, z = product.variables[0], product.variables[-1]
    constants = z.relation.constants() if z.relation else None
    if y is z or constants is None or (constants != -1).any():
        raise NotApplicable(
            f"a {_NAME} needs a second variable z with z^n = −1, and {typeset(product)} has none; "
            "Schönhage's or Nussbaumer's trick makes one"
        )
    assert y.relation is not None
    signs, exponents = y.relation.coefficients, y.relation.exponents
    if signs.shape[1] != 1 or (abs(signs) != 1).any() or exponents[..., :-1].any():
        raise NotApplicable(
            f"a {_NAME} splits {y.name}^d − {z.name}^e, not {relation_text(product, y)}"
        )
    return np.asarray(exponents[:, 0, -1] + z.length * (signs[:, 0] < 0))


def _layer(product: Product, halves: Ints) -> Step:
    """One layer. In each sibling, the twiddle factor is z to the power that `halves` gives."""
    layer = Layer(product, 2)
    first, n = product.variables[0], product.variables[-1].length
    i, j, e = loop("i", layer.part // n), loop("j", n), lookup("turn", halves, layer.k)
    low, high = ((2 * layer.k + s) * layer.part + i * n for s in (0, 1))

    def rotated(block: Index, by: Index) -> tuple[Value, Within]:
        """Coefficient j of z^by times a block, and where its sign flips."""
        source = (j + 2 * n - by) % (2 * n)
        return read(block + source % n), Within(source, n, 2 * n)

    u, v, t = read(low + j), read(high + j), negate(*rotated(high, e))
    left, flips = rotated(low, -1 * e)
    right, _ = rotated(high, -1 * e)
    places = [low + j, high + j]
    forward = layer.writing(_NAME, [u + t, u - t], places)
    inverse = layer.writing(f"inverse {_NAME}", [u + v, negate(left - right, flips)], places)

    logs = (halves[:, None] + [0, n]).ravel()
    signs, image = np.where(logs < n, 1, -1), np.zeros((len(logs), len(product.variables)), int)
    image[:, -1] = logs % n
    many = product.take(np.repeat(np.arange(product.count), 2))
    if layer.length == 1:
        child = many.substitute((), signs, image[:, 1:])
    else:
        y = Variable(first.name, layer.length, Relation.monomial(signs, image))
        child = many.substitute((y,), 1, np.eye(len(product.variables), dtype=int)[0])
    return Step(_NAME, product, (child,), forward, forward, inverse, scale=2)


def symbolic_fft(product: Product, layers: int | None) -> list[Step]:
    """Split the first variable `layers` times, or as often as its degree halves.

    After Schönhage's radix-3 form, the layers are those of `symbolic_3`.
    """
    if len(product.variables) > 1 and symbolic_3.is_cyclotomic_trinomial(product, -1):
        return symbolic_3.symbolic_fft(product, layers)
    logs, degree, z = _logarithms(product), product.variables[0].length, product.variables[-1]
    layers = layers or max(1, (degree & -degree).bit_length() - 1)
    if product.modulus % 2 == 0:
        why = f"its inverse divides by 2, which has no inverse modulo {product.modulus}"
        if product.modulus % 3:
            why += "; schoenhage(width, radix=3) divides by 3 only"
        raise NotApplicable(why)
    check_layers(product, 2, layers, f"a {_NAME}")
    order = 2 * z.length
    needed = order // int(np.gcd.reduce([order, *logs])) << layers
    if order % needed:
        raise NotApplicable(
            f"{layers} layers need a primitive {ordinal(needed)} root of unity, and {z.name} "
            f"has order {order}; take wider blocks for Schönhage, or narrower ones for Nussbaumer"
        )
    steps: list[Step] = []
    for _ in range(layers):
        steps.append(_layer(product, _logarithms(product) // 2))
        product = steps[-1].children[0]
    return steps
