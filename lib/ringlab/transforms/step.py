"""What a trick returns: smaller products, with the forward maps and the inverse map."""

from dataclasses import dataclass

from ringlab.errors import NotApplicable
from ringlab.operators.maps import Map
from ringlab.operators.notation import typeset
from ringlab.operators.products import Product, Variable


@dataclass(frozen=True, eq=False)
class Step:
    """One step of a strategy, which computes the `parent` product from smaller ones, its children.

    `a` and `b` are the forward maps of the two operands, and `inverse` maps the children's results
    back. For all operands u and v,

    inverse(children(a(u), b(v))) = scale · 2^shift · parent(u, v).

    The maps are linear modulo the children's modulus. The children's coefficients lie one child
    after another.
    """

    name: str
    parent: Product
    children: tuple[Product, ...]
    a: Map
    b: Map
    inverse: Map
    scale: int = 1
    """A unit that the inverse leaves on the result. The base products cancel all such scales."""
    shift: int = 0
    """Bits that the inverse map drops, and that the children's modulus must therefore add."""

    @property
    def modulus(self) -> int:
        return self.children[0].modulus


@dataclass(frozen=True, eq=False)
class Lift:
    """The same product over the integers, found from its residues modulo the children's moduli."""

    name: str
    parent: Product
    children: tuple[Product, ...]


def only_variable(product: Product, trick: str) -> Variable:
    """The variable of an ordinary product in one variable."""
    if len(product.variables) > 1 or product.toeplitz:
        raise NotApplicable(f"{trick} needs polynomials in one variable, not {typeset(product)}")
    return product.variables[0]
