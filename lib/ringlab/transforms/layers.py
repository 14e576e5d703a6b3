"""What all radix layers share: their conditions, their roots, and the shape of their loops."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import gcd

import numpy as np

from ringlab.arithmetic import modular
from ringlab.arithmetic.modular import Ints
from ringlab.errors import NotApplicable
from ringlab.operators.index import Index, loop
from ringlab.operators.notation import relation_text, typeset
from ringlab.operators.passes import Pass
from ringlab.operators.products import Product, Relation, Variable
from ringlab.operators.values import Value, read

RADIX_LIMIT = 64


def binomial_constants(product: Product, trick: str) -> Ints:
    """The c of each sibling, where the first variable must satisfy y^d = c."""
    first = product.variables[0]
    if first.relation is None:
        raise NotApplicable(
            f"{trick} needs a polynomial modulus {first.name}^d − c, and {typeset(product)} has "
            "none; embed it in a ring first"
        )
    constants = first.relation.constants()
    if constants is None:
        raise NotApplicable(
            f"{trick} needs a polynomial modulus {first.name}^d − c, and "
            f"{relation_text(product, first)} is not of that form"
        )
    return constants


def check_layers(product: Product, radix: int, layers: int, trick: str) -> None:
    """Refuse layers that the degree or the coefficient modulus does not allow."""
    first, m = product.variables[0], product.modulus
    if radix > RADIX_LIMIT:
        raise NotApplicable(f"the radix must be at most {RADIX_LIMIT}, not {radix}")
    if layers > first.length or first.length % radix**layers:
        factors = modular.factorisation(first.length)
        why = ", which is prime" if modular.is_prime(first.length) else f" = {factors}"
        raise NotApplicable(
            f"{trick} cannot take {layers} layer{'s' * (layers > 1)} of radix {radix}, as "
            f"the polynomial modulus in {first.name} has degree {first.length}"
            f"{why if first.length > 3 else ''}"
        )
    if gcd(radix, m) > 1:
        raise NotApplicable(f"its inverse divides by {radix}, which has no inverse modulo {m}")


@dataclass(frozen=True)
class Roots:
    """A root of unity ψ of this order. `roots[e]` is ψ^e, centred."""

    root: int
    order: int
    modulus: int
    logarithms: Ints
    """For each sibling's constant c, the e with ψ^e = c."""

    def __getitem__(self, exponents: Ints | int) -> Ints:
        return modular.powers(self.root, np.asarray(exponents) % self.order, self.modulus)

    @classmethod
    def to_extract(
        cls, degree: int, constants: Ints, modulus: int, root: int | None, strict: bool
    ) -> "Roots":
        """A ψ among whose powers each constant has all its roots of this degree.

        It is `root`, if that is given. A root of the wrong order is refused if `strict`, and
        otherwise used, so that the proof can show what goes wrong.
        """
        if (constants != 1).any() and not modular.is_prime(modulus):
            raise NotApplicable(
                f"roots of the constants need a prime coefficient modulus, "
                f"and {modulus} = {modular.factorisation(modulus)}"
            )
        common = modular.common_order(constants, modulus)
        order = common * degree
        base = modular.root_of_unity(order, modulus)
        if root is not None:
            cause = modular.wrong_order(root, order, modulus)
            if cause and strict:
                raise NotApplicable(cause)
            base = base if cause else root
        logs = degree * modular.logarithms(constants, pow(base, degree, modulus), common, modulus)
        return cls(base if root is None else root, order, modulus, logs)


@dataclass(frozen=True)
class Layer:
    """The loops of one layer: over the siblings k, and over the places j within a part.

    A layer cuts each sibling into `radix` equal parts. One butterfly takes place j of every part.
    """

    product: Product
    radix: int
    factors: int | None = None
    """How many rings each sibling becomes, if not `radix`."""

    @property
    def length(self) -> int:
        """The degree of the first variable after the layer."""
        return self.product.variables[0].length // (self.factors or self.radix)

    @property
    def part(self) -> int:
        """How many coefficients each part has."""
        return self.product.b_size // self.product.count // self.radix

    @property
    def k(self) -> Index:
        return loop("k", self.product.count)

    @property
    def j(self) -> Index:
        return loop("j", self.part)

    @property
    def places(self) -> list[Index]:
        """The positions of one butterfly's coefficients."""
        return [(self.k * self.radix + s) * self.part + self.j for s in range(self.radix)]

    @property
    def inputs(self) -> list[Value]:
        return [read(at) for at in self.places]

    def writing(
        self, title: str, outputs: Sequence[Value], places: Sequence[Index] = ()
    ) -> list[Pass]:
        """The map in which each butterfly writes these outputs, by default over its inputs."""
        size, before = self.product.b_size, self.product.variables[0].length
        title = f"{title}, degree {before} ↔ {self.length}"
        return [Pass(title, size, size, dict(zip(places or self.places, outputs, strict=True)))]

    def child(self, constants: Ints, twists: Ints) -> Product:
        """The product after the layer: in each part, y becomes twist·y and y^length = constant."""
        many = self.product.take(np.repeat(np.arange(self.product.count), self.radix))
        unit = np.eye(len(many.variables), dtype=np.int64)[0]
        if self.length == 1 and len(unit) > 1:
            # The variable is now a number, and drops out.
            return many.substitute((), twists * constants, unit[1:])
        first = Variable(
            many.variables[0].name, self.length, Relation.monomial(constants, 0 * unit)
        )
        return many.substitute((first,), twists, unit)
