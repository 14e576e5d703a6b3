"""A strategy: a chain of tricks as a value."""

import copy
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ringlab.arithmetic.modular import Ints, checked_modulus, integer
from ringlab.errors import InputError
from ringlab.operators.products import Product
from ringlab.report import Table
from ringlab.rings.operands import multiply_with
from ringlab.rings.polynomials import monic
from ringlab.rings.ring import Ring
from ringlab.strategies import cost, display, program, proof, tree
from ringlab.strategies.tree import Node, Path
from ringlab.transforms import (
    cooley_tukey,
    cut,
    embed,
    gentleman_sande,
    good_thomas,
    lift,
    split,
    twist,
)
from ringlab.transforms.step import Lift, Step

type _Steps = Step | Lift | Sequence[Step]


def _root(root: Any) -> int | None:
    return None if root is None else integer(root, "the root")


def _layers(radix: Any, layers: Any) -> tuple[int, int]:
    return integer(radix, "the radix", least=2), integer(layers, "the number of layers", least=1)


class Strategy:
    """A way to multiply in a ring. Each trick returns a new strategy, one step longer.

    A trick applies to every product that is still open; `branch` treats them one by one. What
    is open at the end is done by the schoolbook method.

    `small=True` promises that the second operand is −1, 0 or 1. `strict=False` lets a wrong root
    or a modulus that is too small pass, so that `verify()` can show what goes wrong.
    """

    def __init__(self, ring: Ring | str, small: bool = False, *, strict: bool = True) -> None:
        self.ring, self.small, self.strict = Ring(ring), bool(small), bool(strict)
        self.tree = Node(self.ring.product)
        self._focus: Path = ()

    def _with(self, root: Node, focus: Path) -> "Strategy":
        other = copy.copy(self)
        other.tree, other._focus = root, focus
        return other

    def _open(self) -> list[tuple[Path, Node]]:
        depth = len(self._focus)
        return [(path, leaf) for path, leaf in self.tree.leaves() if path[:depth] == self._focus]

    def _grow(self, trick: Callable[[Product, Path], _Steps]) -> "Strategy":
        root = self.tree
        for path, leaf in self._open():
            steps = trick(leaf.product, path)
            root = root.grafted(path, Node.chain(steps if isinstance(steps, Sequence) else [steps]))
        return self._with(root, self._focus)

    def then(self, trick: Callable[[Product], _Steps]) -> "Strategy":
        """Apply a trick of your own: a function from a product to a step, or to several."""
        return self._grow(lambda product, _: trick(product))

    def branch(self, *continuations: Callable[["Strategy"], "Strategy"] | None) -> "Strategy":
        """Continue each open product in its own way. None leaves one as it is."""
        places, root = self._open(), self.tree
        if len(continuations) != len(places):
            raise InputError(f"{len(places)} products are open, not {len(continuations)}")
        for (path, _), continuation in zip(places, continuations, strict=True):
            root = continuation(self._with(root, path)).tree if continuation else root
        return self._with(root, self._focus)

    def lift(self, *moduli: int) -> "Strategy":
        """Multiply over the integers, by way of one auxiliary modulus or of several and the CRT."""
        checked = [checked_modulus(m, "an auxiliary modulus") for m in moduli]
        return self._grow(
            lambda product, path: lift.lift(
                product, checked, *tree.operand_bounds(self.tree, self.small, path), self.strict
            )
        )

    def embed(self, into: Any = None) -> "Strategy":
        """Multiply where nothing wraps around, then fold back.

        `into` is a monic polynomial of high enough degree. Without one the product is a plain
        one, and an integer pads its operands to that many coefficients.
        """
        if into is None:
            return self.then(embed.embed_plain)
        if isinstance(into, int | np.integer) or type(into).__name__ == "Integer":
            return self.then(lambda product: embed.embed_padded(product, int(into)))
        return self.then(
            lambda product: embed.embed(
                product, monic(into, product.modulus, embed.LENGTH_LIMIT), self.strict
            )
        )

    def split(self, *factors: Any) -> "Strategy":
        """Multiply modulo each of these coprime factors of the modulus."""

        def trick(product: Product) -> Step:
            rows = [np.array(monic(f, product.modulus, embed.LENGTH_LIMIT)) for f in factors]
            return split.split(product, rows, self.strict)

        return self.then(trick)

    def cooley_tukey(self, radix: int = 2, layers: int = 1, root: int | None = None) -> "Strategy":
        """Split y^d − c into `radix` factors, `layers` times.

        `root` fixes the order of the factors. Its order must be radix^layers times that of c.
        """
        shape, psi = _layers(radix, layers), _root(root)
        return self.then(lambda p: cooley_tukey.cooley_tukey(p, *shape, psi, self.strict))

    def gentleman_sande(
        self, radix: int = 2, layers: int = 1, root: int | None = None
    ) -> "Strategy":
        """Split y^d − c and twist every factor to be cyclic, `layers` times.

        The order of `root` must be d times that of c. To get by with less, `cut` first.
        """
        shape, psi = _layers(radix, layers), _root(root)
        return self.then(lambda p: gentleman_sande.gentleman_sande(p, *shape, psi, self.strict))

    def twist(self, root: int | None = None) -> "Strategy":
        """Turn y^d − c into y^d − 1. The order of `root` must be d times that of c."""
        return self.then(lambda product: twist.twist(product, _root(root), self.strict))

    def cut(self, width: int) -> "Strategy":
        """Name y = x^width, so that the following tricks act on blocks of that width."""
        return self.then(lambda product: cut.cut(product, integer(width, "the width", least=1)))

    def good_thomas(self, *sizes: int) -> "Strategy":
        """Turn y^(mn) − 1 into one cyclic variable for each coprime size, the largest first."""
        checked = [integer(size, "a size", least=2) for size in sizes]
        return self.then(lambda product: good_thomas.good_thomas(product, checked))

    @property
    def steps(self) -> list[Step | Lift]:
        """All the steps, each before those that follow from it."""
        return [node.step for _, node in self.tree.walk() if node.step]

    @property
    def leaves(self) -> list[Product]:
        """The products that are left to the schoolbook method."""
        return [leaf.product for _, leaf in self.tree.leaves()]

    def verify(self) -> Table:
        """Prove every step for all operands, or raise `Refuted` with a counterexample."""
        return proof.verify(self.ring, self.small, self.tree.closed())

    def bounds(self, bits: int | None = None) -> Table:
        """The worst case after every pass of the portable C, and where it must reduce.

        Words have 16 bits where the modulus allows, and 32 elsewhere; `bits` asks for one size.
        """
        return program.bounds(program.Program.of(self.ring, self.small, self.tree, bits))

    def cost(self) -> Table:
        """How many products and additions each step takes."""
        return cost.cost(self.tree.closed())

    def multiply(self, a: Any, b: Any) -> Any:
        """The product by these very maps, in NumPy. A `Kernel` is the fast way."""

        def rows(left: Ints, right: Ints) -> Ints:
            products = tree.multiply(self.tree, left.T, right.T).T if len(left) else left
            return self.ring.representatives(products)

        return multiply_with(rows, self.ring, self.small, a, b)

    def __repr__(self) -> str:
        return display.text(self.tree, self.small)

    def _latex_(self) -> str:
        return display.latex(self.tree, self.small)

    def _ipython_display_(self) -> None:
        from IPython.display import publish_display_data

        publish: Any = publish_display_data
        publish({"text/plain": repr(self), "text/latex": f"$${self._latex_()}$$"})
        alt = display.description(self.tree)
        picture = {"text/plain": alt, "image/svg+xml": display.svg(self.tree)}
        publish(picture, {"image/svg+xml": {"alt": alt}})
