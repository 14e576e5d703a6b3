"""A strategy: a chain of tricks as a value, and what can be asked of it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ringlab.arithmetic.modular import Ints, integer
from ringlab.errors import InputError
from ringlab.operators.products import Product
from ringlab.report import Table
from ringlab.rings.operands import multiply_with
from ringlab.strategies import chains, cost, display, proof, saved, tree
from ringlab.strategies.bounds import Bounds
from ringlab.strategies.program import Program
from ringlab.strategies.recording import recorded
from ringlab.strategies.schedule import Schedule
from ringlab.strategies.tricks import Tricks
from ringlab.transforms.step import Lift, Step


class Strategy(Tricks):
    """A chain of tricks that multiplies in a ring. Each trick returns a new, longer strategy.

    It starts from a `Ring`, or from the name or the text of one. This is an incomplete NTT:

    >>> ntt = Strategy("kyber768").cooley_tukey(2, layers=7)
    >>> ntt.multiply([1, 2], [3, 4])[:3]
    [3, 10, 8]

    `verify()` proves a strategy for all operands, and `Kernel(strategy)` compiles it.

    The products that the chain has left so far are *open*. A trick applies to all of them, and
    `branch` treats them one by one. What is open at the end is done by the schoolbook method. A
    trick that does not apply raises `NotApplicable`, with the reason.

    A `Workload` promises ranges and weights, and may ask for a matrix times a vector. `small=True`
    is the promise that b is −1, 0 or 1. `strict=False` lets a wrong root, a wrong bilinear
    algorithm, a small auxiliary modulus, a short embedding or a lost bit pass, so that `verify()`
    can show what goes wrong. These arguments are kept as `ring`, `workload`, `small` and `strict`.
    """

    scheduled = Schedule()
    """The choices that `schedule` has fixed."""

    @recorded
    def schedule(
        self,
        *,
        word: int | None = None,
        reduction: str | None = None,
        merge: Sequence[int] | None = None,
        reduce_forward: Sequence[int] | None = None,
        reduce_inverse: Sequence[int] | None = None,
        unroll: int | None = None,
        design: str | None = None,
    ) -> "Strategy":
        """Fix how the compiler computes this strategy. It searches for whatever is left open.

        A *layer* is a step that splits rings into more rings, and layers count from 1 at the top.
        `word` is 16 or 32 bits. `reduction` is "barrett", "montgomery" or "plantard", for the
        products by constants. `merge=[3, 3, 1]` merges layers 1 to 3 into one pass over memory
        and 4 to 6 into another, and leaves 7 alone. `reduce_forward` and `reduce_inverse` list the
        layers after which every value is reduced, and then no other sum is. `unroll` is the number
        of groups of butterflies in a loop's body.

        A `Kernel` refuses a schedule that its target cannot follow, and says why.

        `design` stands in place of all these. "portable" asks for portable C. The other designs,
        such as "abcg20", are the choices of named kernels, and apply only to their own chains on
        their own machines.
        """
        if self._origin is not None:
            raise InputError("a schedule is for a whole strategy, and not for one of its branches")
        other = self._with(self.tree, self._focus)
        other.scheduled = Schedule.of(
            word, reduction, merge, reduce_forward, reduce_inverse, unroll, design
        )
        return other

    @property
    def steps(self) -> list[Step | Lift]:
        """All the steps, each before those that follow from it."""
        return [node.step for _, node in self.tree.walk() if node.step]

    @property
    def leaves(self) -> list[Product]:
        """The products that are left to the schoolbook method."""
        return [leaf.product for _, leaf in self.tree.leaves()]

    def largest_coefficient(self) -> int:
        """A bound on the open products over the integers. A lift needs a modulus above twice it.

        If the workload has a shape, the bound covers the sum of a whole row.
        """
        return max(self._largest(path) for path, _ in self._open())

    def verify(self) -> Table:
        """Prove every step for all operands, or raise `Refuted` with a counterexample."""
        return proof.verify(self.ring, self.workload, self.tree.closed())

    def bounds(
        self, bits: int | None = None, *, inputs: int | None = None, without: int | None = None
    ) -> Bounds:
        """The worst case after every pass of the portable C, and where it must reduce.

        Words have 16 bits where q allows, and 32 elsewhere; `bits` asks for one size. The bounds
        start from the workload's ranges, and use a weight only until the first addition. `inputs`
        bounds the absolute values of operands that come unreduced.

        `without` leaves out the reduction that has this number in `bounds().reductions`, and
        searches for operands that then overflow.
        """
        top = None if inputs is None else integer(inputs, "the bound on the inputs")
        size = None if bits is None else integer(bits, "the word size")
        return Bounds(Program.of(self.ring, self.workload, self.tree, size, top), without)

    def cost(self) -> Table:
        """A table of how many products and additions each kind of step takes."""
        return cost.cost(self.tree, self.workload)

    def multiply(self, a: Any, b: Any) -> Any:
        """The product by these very maps, in NumPy. A `Kernel` is the fast way."""

        def rows(left: Ints, right: Ints) -> Ints:
            if not len(left):
                return self.ring.representatives(left)
            right = np.tile(right, (self.workload.rows, 1))
            terms, transformed = self.workload.columns, self.workload.transformed
            products = tree.multiply(self.tree, left.T, right.T, terms, transformed)
            return self.ring.representatives(products.T)

        return multiply_with(rows, self.ring, self.workload, a, b)

    @property
    def chain(self) -> str:
        """The tricks as text, as they would follow `Strategy(ring).` in Python."""
        return ".".join(chains.calls(self))

    def save(self, file: saved.File) -> None:
        """Write a small text file, which `Strategy.load` and the option --kernel read.

        It replaces an earlier strategy file whole or not at all, and refuses to replace anything
        else. A strategy that was made with `then` or with `strict=False` cannot be saved.
        """
        saved.save(self, file)

    @classmethod
    def load(cls, file: saved.File) -> "Strategy":
        """Read what `save` wrote. The file is parsed, never evaluated."""
        return saved.load(cls, file)

    def __repr__(self) -> str:
        text, schedule = display.text(self.tree, self.workload), self.scheduled.text
        return f"{text}\nwith the schedule {schedule}" if schedule else text

    def _latex_(self) -> str:
        return display.latex(self.tree, self.workload)

    def _ipython_display_(self) -> None:
        from IPython.display import publish_display_data

        publish: Any = publish_display_data
        publish({"text/plain": repr(self), "text/latex": f"$${self._latex_()}$$"})
        alt = display.description(self.tree)
        picture = {"text/plain": alt, "image/svg+xml": display.svg(self.tree)}
        publish(picture, {"image/svg+xml": {"alt": alt}})
