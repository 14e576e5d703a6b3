"""The compiler's code for each function of a transform, and the ranges that it needs and gives."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ringlab.arithmetic.modular import centre
from ringlab.arithmetic.words import largest
from ringlab.compiler.ir.routine import Routine
from ringlab.compiler.ir.values import Buffer
from ringlab.compiler.lowering.pointwise import Form
from ringlab.compiler.standalone import layers, products
from ringlab.errors import NotApplicable
from ringlab.kernels.transform.definition import Definition
from ringlab.operators.products import Product
from ringlab.strategies.strategy import Strategy

_MARGIN = 16
"""What is added to the stated bound of a lazy result."""


class Interface(NamedTuple):
    """What a transform's functions are asked for, beside the values' definition."""

    lazy_values: bool
    lazy_inverse: bool
    terms: int
    """The products that `dot` sums."""


class TunedCalls(NamedTuple):
    """The calls that make up one function."""

    calls: list[tuple[Routine, tuple[str, ...]]]
    scratch: list[Buffer]


@dataclass
class Tuned:
    """The compiler's code for a transform. A function that has no body here is portable C."""

    values: int
    """A bound on what the forward transform gives, and on what the base products take."""
    sums: int
    """A bound on what the base products give, and on what the inverse takes."""
    coefficients: int
    """A bound on what the inverse gives."""
    bodies: dict[str, TunedCalls] = field(default_factory=dict)

    @property
    def routines(self) -> list[Routine]:
        return [routine for body in self.bodies.values() for routine, _ in body.calls]


def coefficient_bound(definition: Definition) -> int:
    """The bound on the forward transform's inputs: q − 1 if their words hold that, or else q/2."""
    q = definition.ring.q
    return q - 1 if q - 1 <= largest(definition.coefficient_bits) else q // 2


def _inverses(d: Definition) -> Iterator[Strategy]:
    """Strategies with the same values, whose inverses differ in their cost."""
    yield d.strategy
    with suppress(NotApplicable):
        # Its inverse has Cooley–Tukey butterflies, many of them with no product, and one twist.
        start = Strategy(d.ring).cut(d.degree) if d.degree > 1 else Strategy(d.ring)
        other = start.gentleman_sande(2, d.layers, d.root)
        if d.is_computed_by(other):
            yield other


def _stated(bound: int, form: Form) -> int:
    """The bound that the header states. A lazy one gets a margin, as the prover rounds outwards."""
    return bound + _MARGIN if form == "lazy" else bound


def _limit(most: int, q: int, form: Form) -> int:
    """The limit on a result whose stated bound is to be `most`. No reduction gets below q/2."""
    return max(most - _stated(0, form), q // 2)


def _add_layers(found: Tuned, name: str, layered: layers.Layers) -> None:
    calls = [(one.routine, one.buffers) for one in layered.functions]
    found.bodies[name] = TunedCalls(calls, layered.scratch)


def _add_forward(found: Tuned, d: Definition, machine: type[Routine], form: Form) -> None:
    q, word = d.ring.q, d.value_bits
    given = Buffer("a", d.ring.n, d.coefficient_bits, coefficient_bound(d))
    limit = _limit(products.largest_operand(machine, word, q, d.degree), q, form)
    asked = layers.TransformRequest("polymul_ntt_forward", False, given, word, d.scale, form, limit)
    layered = layers.compiled([d.strategy], machine, word, asked)
    _add_layers(found, "forward", layered)
    found.values = max(_stated(layered.bound, form), q - 1)


def _add_products(
    found: Tuned, d: Definition, machine: type[Routine], form: Form, name: str, terms: int
) -> None:
    q, moduli = d.ring.q, np.zeros((len(d.exponents), d.degree + 1), np.int64)
    moduli[:, 0], moduli[:, -1] = centre(-d.powers(d.exponents), q), 1
    asked = products.ProductsRequest(
        symbol=f"polymul_ntt_{name}_1",
        leaves=Product.modulo(q, moduli),
        terms=terms,
        adding=name == "accumulate",
        bound=found.values,
        factor=pow(d.scale, -1, q),
        form=form,
    )
    routine = products.compiled(machine, d.value_bits, asked)
    found.bodies[name] = TunedCalls([(routine, ("c", "a", "b"))], [])
    found.sums = max(found.sums, _stated(int(routine.bound.max()), form))


def _add_inverse(found: Tuned, d: Definition, machine: type[Routine], form: Form) -> None:
    q, word = d.ring.q, d.value_bits
    given, unscale = Buffer("values", d.ring.n, word, found.sums), pow(d.scale, -1, q)
    limit, bits = _limit(coefficient_bound(d), q, form), d.coefficient_bits
    asked = layers.TransformRequest("polymul_ntt_inverse", True, given, bits, unscale, form, limit)
    layered = layers.compiled([*_inverses(d)], machine, word, asked)
    _add_layers(found, "inverse", layered)
    found.coefficients = min(max(_stated(layered.bound, form), q // 2), largest(bits))


def tuned(d: Definition, interface: Interface, machine: type[Routine] | None) -> Tuned:
    """The code of all functions. Each is compiled for the range that the one before it gives."""
    q = d.ring.q
    sums = q // 2 if interface.lazy_values and not d.positive else q - 1
    found = Tuned(values=q - 1, sums=sums, coefficients=q // 2)
    if machine is None:
        return found
    form: Form = "lazy" if interface.lazy_values else "positive" if d.positive else "centred"
    with suppress(NotApplicable):
        _add_forward(found, d, machine, form)
    for name, terms in ("multiply", 1), ("accumulate", 1), ("dot", interface.terms):
        if name != "dot" or terms > 1:
            with suppress(NotApplicable):
                _add_products(found, d, machine, form, name, terms)
    with suppress(NotApplicable):
        _add_inverse(found, d, machine, "lazy" if interface.lazy_inverse else "centred")
    return found
