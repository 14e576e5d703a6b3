"""A bilinear algorithm on blocks: evaluate, multiply, interpolate; or its transpose, a TMVP.

Modulo a power of two, interpolation cannot divide by 2. It gives 2^s times the product instead,
and the smaller products need s more bits.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import gcd

from ringlab.arithmetic.modular import centre, factorisation
from ringlab.errors import NotApplicable
from ringlab.operators.index import Within, loop
from ringlab.operators.maps import Map
from ringlab.operators.notation import typeset
from ringlab.operators.passes import Pass
from ringlab.operators.products import Product, Variable
from ringlab.operators.values import dot, read
from ringlab.transforms.bilinear_algorithms import Scheme
from ringlab.transforms.step import Step

SIZE_LIMIT = 2**20
"""The most coefficients that the smaller products may have together."""


@dataclass(frozen=True, eq=False)
class BilinearStep(Step):
    """A step that keeps its bilinear algorithm, since tuned code needs the rational entries."""

    scheme: Scheme = field(kw_only=True)


def _working_modulus(scheme: Scheme, m: int, bits: int, strict: bool) -> tuple[int, int]:
    """The coefficient modulus of the smaller products, and the bits that interpolation drops."""
    if m & (m - 1):
        if gcd(scheme.denominator, m) > 1:
            raise NotApplicable(
                f"{scheme.name} divides by {scheme.denominator} = "
                f"{factorisation(scheme.denominator)}, which has no inverse modulo {m}"
            )
        return m, 0
    lost, used = scheme.bits_lost, m.bit_length() - 1
    if lost and used + lost > bits and strict:
        raise NotApplicable(
            f"{scheme.name} at these points divides by {scheme.denominator} and so loses "
            f"{lost} bit{'s' * (lost > 1)}, but {used} of the word's {bits} are in use"
        )
    return max(m, min(m << lost, 1 << bits)), lost


def _combine(
    title: str, count: int, rows: Iterable[Sequence[int]], width: int, stride: int
) -> Pass:
    """Combinations of blocks that are `width` long and start `stride` apart."""
    matrix, k, j = list(rows), loop("k", count), loop("j", width)
    inputs, outputs = (len(matrix[0]) - 1) * stride + width, len(matrix) * width
    blocks = [read(k * inputs + s * stride + j) for s in range(len(matrix[0]))]
    writes = {
        k * outputs + r * width + j: dot(zip(row, blocks, strict=True))
        for r, row in enumerate(matrix)
    }
    return Pass(title, count * inputs, count * outputs, writes)


def _overlap(count: int, blocks: int, h: int) -> Map:
    """Put y = x^h again: blocks of 2h − 1 coefficients overlap by h − 1."""
    if h == 1:
        return []
    width, length = 2 * h - 1, (blocks + 1) * h - 1
    k, j = loop("k", count), loop("j", h)
    x, y = k * blocks * width + j, k * length + j
    writes = {y: read(x)}
    for s in range(1, blocks):
        writes[y + s * h] = read(x + s * width) + read(x + s * width - h + 1, Within(j, 0, h - 1))
    # The tail is one short of h, so it starts one early and copies a coefficient a second time.
    writes[y + blocks * h - 1] = read(x + blocks * width - h)
    return [Pass("overlap and add", count * blocks * width, count * length, writes)]


def _layer(product: Product, scheme: Scheme, bits: int, strict: bool) -> Step:
    variable, count, k = product.variables[0], product.count, scheme.ways
    if product.relations or len(product.variables) > 1:
        raise NotApplicable(
            f"{scheme.name} needs a plain or a Toeplitz product in one variable, not "
            f"{typeset(product)}; call embed() or toeplitz() first"
        )
    n, h = variable.length, variable.length // k
    if n % k:
        raise NotApplicable(
            f"{scheme.name} cuts into {k} equal parts, and {n} is no multiple of {k}; "
            "pad to a length that is, with embed(length) or toeplitz(length)"
        )
    if count * scheme.products * h > SIZE_LIMIT:
        raise NotApplicable(f"{scheme.name} would take the products past {SIZE_LIMIT} coefficients")
    m, shift = _working_modulus(scheme, product.modulus, bits, strict)

    def residues(rows: Iterable[Iterable[Fraction]], factor: int = 1) -> list[list[int]]:
        scaled = [[x * factor for x in row] for row in rows]
        return [[centre(x.numerator * pow(x.denominator, -1, m), m) for x in row] for row in scaled]

    evaluation, interpolation = (
        residues(scheme.evaluation),
        residues(scheme.interpolation, 1 << shift),
    )
    variables = (Variable(variable.name, h),)
    child = replace(product, modulus=m, count=count * scheme.products, variables=variables)
    sizes = f"{scheme.name}, degree {n} ↔ {h}"
    if not product.toeplitz:
        forward = [_combine(f"evaluate for {sizes}", count, evaluation, h, h)]
        solve = _combine(f"interpolate for {sizes}", count, interpolation, 2 * h - 1, 2 * h - 1)
        inverse = [solve, *_overlap(count, 2 * k - 1, h)]
        return BilinearStep(
            scheme.name, product, (child,), forward, forward, inverse, shift=shift, scheme=scheme
        )
    a = _combine(
        f"split the matrix by {sizes}", count, zip(*interpolation, strict=True), 2 * h - 1, h
    )
    b = _combine(f"split the vector by {sizes}", count, (row[::-1] for row in evaluation), h, h)
    c = _combine(f"join the results of {sizes}", count, zip(*evaluation, strict=True), h, h)
    name = f"TMVP from {scheme.name}"
    return BilinearStep(name, product, (child,), [a], [b], [c], shift=shift, scheme=scheme)


def by_scheme(product: Product, scheme: Scheme, layers: int, bits: int, strict: bool) -> list[Step]:
    """Apply the algorithm `layers` times. Modulo a power of two, words have `bits` bits."""
    steps = [_layer(product, scheme, bits, strict)]
    while len(steps) < layers:
        steps.append(_layer(steps[-1].children[0], scheme, bits, strict))
    return steps
