"""Radix-3 layers whose roots of unity are powers of the last variable z, with z^(2w) + z^w + 1 = 0.

Then ω = z^w is a primitive cube root of unity, and z has order 3w. So y^(3h) − z^(3e) splits into
the three factors y^h − ω^s·z^e with no multiplication, and the inverse divides by 3 only. That
works modulo a power of two.

A *block* is a polynomial in z. Its coefficients j and w + j are handled together, as one number
u + v·ω, so an iteration of a loop makes two coefficients of each block.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import gcd

import numpy as np

from ringlab.arithmetic.modular import Ints, centre, factorisation
from ringlab.errors import NotApplicable
from ringlab.operators.index import Index, Within, lookup, loop
from ringlab.operators.notation import relation_text
from ringlab.operators.passes import Pass
from ringlab.operators.products import Product, Relation, Variable
from ringlab.operators.values import Factor, Value, constant, dot, read
from ringlab.report import ordinal
from ringlab.transforms.layers import Layer, check_layers
from ringlab.transforms.step import Step

_NAME, _TRICK = "symbolic FFT, radix 3", "a symbolic FFT"


def is_cyclotomic_trinomial(product: Product, axis: int) -> bool:
    """Whether this variable v satisfies v^(2h) + v^h + 1 = 0 in every sibling."""
    variable = product.variables[axis]
    relation = variable.relation
    if relation is None or variable.length % 2 or relation.coefficients.shape[1] != 2:
        return False
    exponents = np.zeros((2, len(product.variables)), np.int64)
    exponents[1, axis] = variable.length // 2
    differences = (relation.coefficients + 1) % product.modulus
    return bool((relation.exponents == exponents).all() and not differences.any())


@dataclass(frozen=True)
class _Pair:
    """u + v·ω, where ω² = −1 − ω."""

    u: Value
    v: Value

    def __add__(self, other: "_Pair") -> "_Pair":
        return _Pair(self.u + other.u, self.v + other.v)

    def __sub__(self, other: "_Pair") -> "_Pair":
        return _Pair(self.u - other.u, self.v - other.v)

    def times(self, factor: Factor) -> "_Pair":
        return _Pair(dot([(factor, self.u)]), dot([(factor, self.v)]))

    def times_omega(self) -> "_Pair":
        return _Pair(-self.v, self.u - self.v)


def _butterfly(a: _Pair, b: _Pair, c: _Pair) -> list[_Pair]:
    """a + b·t + c·t² at t = 1, ω and ω²."""
    shared = (b - c).times_omega()
    return [a + b + c, a - c + shared, a - b - shared]


class _Blocks:
    """The loops of a layer: sibling k, block i of each part, and pair j of that block."""

    def __init__(self, product: Product, parts: int) -> None:
        self.layer, self.w = Layer(product, parts), product.variables[-1].length // 2
        part, block = self.layer.part, 2 * self.w
        first = parts * part * self.layer.k + block * loop("i", part // block)
        self._starts, self._j = [first + s * part for s in range(parts)], loop("j", self.w)

    def pair(self, part: int) -> _Pair:
        at = self._starts[part] + self._j
        return _Pair(read(at), read(at + self.w))

    def rotated(self, part: int, exponents: Ints) -> _Pair:
        """The pair of z^e times a block: rotate modulo z^(3w) − 1, and subtract the top third."""
        w, order = self.w, 3 * self.w
        if not (exponents % order).any():
            return self.pair(part)
        by = lookup("turn", -exponents % order, self.layer.k)
        sources = ((self._j + by + third * w) % order for third in range(3))
        low, middle, top = (read(self._starts[part] + at, Within(at, 0, 2 * w)) for at in sources)
        return _Pair(low - top, middle - top)

    def writing(self, title: str, pairs: Sequence[_Pair]) -> list[Pass]:
        places: list[Index] = [at + self._j + half for at in self._starts for half in (0, self.w)]
        return self.layer.writing(title, [x for one in pairs for x in (one.u, one.v)], places)

    def child(self, signs: Ints, logarithms: Ints) -> Product:
        """The factors y^h − sign·z^logarithm, with those of one sibling side by side."""
        product, length = self.layer.product, self.layer.length
        image = np.zeros((logarithms.size, len(product.variables)), np.int64)
        image[:, -1] = logarithms.ravel()
        many = product.take(np.repeat(np.arange(product.count), self.layer.radix))
        signs = np.repeat(signs, self.layer.radix)
        if length == 1:
            return many.substitute((), signs, image[:, 1:])
        y = Variable(product.variables[0].name, length, Relation.monomial(signs, image))
        return many.substitute((y,), 1, np.eye(len(product.variables), dtype=int)[0])


def _constants(product: Product) -> tuple[Ints, Ints]:
    """The sign and the e with y^d = sign·z^e in each sibling."""
    y, z = product.variables[0], product.variables[-1]
    assert y.relation is not None
    signs, exponents = centre(y.relation.coefficients, product.modulus), y.relation.exponents
    if signs.shape[1] != 1 or (abs(signs) != 1).any() or exponents[..., :-1].any():
        raise NotApplicable(
            f"{_TRICK} of radix 3 splits {y.name}^d ± {z.name}^e or {y.name}^(2d) + {y.name}^d + 1,"
            f" not {relation_text(product, y)}"
        )
    return np.where((signs[:, 0] - 1) % product.modulus, -1, 1), exponents[:, 0, -1]


def _halves(product: Product) -> Step:
    """The first layer, y^(2h) + y^h + 1 = (y^h − ω)(y^h − ω²).

    Its inverse must divide by ω − ω². Since (ω − ω²)² = −3, it multiplies by ω² − ω instead, and
    leaves a scale of 3.
    """
    blocks, name = _Blocks(product, 2), "symbolic trinomial split"
    low, high = blocks.pair(0), blocks.pair(1)
    rotated = high.times_omega()
    forward = blocks.writing(name, [low + rotated, low - high - rotated])
    difference = high - low
    rotated = difference.times_omega()
    inverse = [low + high + high + rotated, difference + rotated + rotated]
    ones = np.ones(product.count, np.int64)
    child = blocks.child(ones, np.outer(ones, [blocks.w, 2 * blocks.w]))
    return Step(
        name, product, (child,), forward, forward, blocks.writing(f"inverse {name}", inverse), 3
    )


def _thirds(product: Product) -> Step:
    """One layer, which splits y^(3h) − sign·z^(3e) into the three factors y^h − sign·ω^s·z^e.

    The sign passes to the factors unchanged, since it is its own cube root and its own inverse.
    """
    blocks = _Blocks(product, 3)
    signs, logarithms = _constants(product)
    e = logarithms // 3
    sign = constant("sign", signs, blocks.layer.k, product.modulus) if (signs < 0).any() else 1

    def twisted(by: Ints) -> list[_Pair]:
        return [blocks.pair(0), blocks.rotated(1, by).times(sign), blocks.rotated(2, 2 * by)]

    forward = blocks.writing(_NAME, _butterfly(*twisted(e)))
    # Rotating after the butterfly in the same pass would read every block three times.
    inverse = blocks.writing(f"inverse {_NAME}", _butterfly(*map(blocks.pair, (0, 2, 1))))
    if e.any() or sign != 1:
        inverse += blocks.writing("rotate the blocks back", twisted(-e))
    child = blocks.child(signs, e[:, None] + blocks.w * np.arange(3))
    return Step(_NAME, product, (child,), forward, forward, inverse, scale=3)


def symbolic_fft(product: Product, layers: int | None) -> list[Step]:
    """Split the first variable `layers` times, or for as long as 3 divides its degree.

    If it satisfies y^(2d) + y^d + 1 = 0, the first of these layers splits that in two.
    """
    z, m = product.variables[-1], product.modulus
    if m % 3 == 0:
        why = f"its inverse divides by 3, which has no inverse modulo {m} = {factorisation(m)}"
        if m % 2:
            why += "; schoenhage(width) divides by 2 only"
        raise NotApplicable(why)
    steps = []
    if is_cyclotomic_trinomial(product, 0):
        steps.append(_halves(product))
        if layers == 1 or (layers is None and product.variables[0].length % 3):
            return steps
        if product.variables[0].length == 2:
            raise NotApplicable(
                f"{_TRICK} cannot take {layers} layers, as one splits "
                f"{relation_text(product, product.variables[0])} completely"
            )
        product = steps[0].children[0]
        if layers is not None:
            layers -= 1
    _, logarithms = _constants(product)
    degree = product.variables[0].length
    layers = layers or max(1, *(t for t in range(degree.bit_length()) if degree % 3**t == 0))
    check_layers(product, 3, layers, _TRICK)
    order = 3 * z.length // 2
    needed = order // gcd(order, *logarithms.tolist()) * 3**layers
    if order % needed:
        raise NotApplicable(
            f"{len(steps) + layers} layers need a primitive {ordinal(needed)} root of unity, "
            f"and {z.name} has order {order}; take fewer layers, or blocks whose width is a "
            f"multiple of {needed // 3}"
        )
    for _ in range(layers):
        steps.append(_thirds(product))
        product = steps[-1].children[0]
    return steps
