"""What the strategy's maps make of a stage's input, in the form that the stage stores.

The stages differ from the maps in two ways. Each product's weight has moved, as the chain's
`weights` says. And no step shifts: a result carries the powers of two of all the steps below it,
until the last stage drops them.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.kernels.vector.wrapping.chain import BilinearChain
from ringlab.kernels.vector.wrapping.circuits import WORD
from ringlab.operators import maps
from ringlab.strategies import tree


def _twos(weights: Ints) -> Ints:
    return np.gcd(weights, WORD)


def _divided(rows: Ints, weights: Ints) -> Ints:
    """Each row over its weight. The top bits that a power of two takes are left as zeros."""
    twos = _twos(weights)
    units = np.array([pow(int(odd) | 1, -1, WORD) for odd in weights // twos])
    return np.asarray(rows * units[:, None] % WORD // twos[:, None])


@dataclass(frozen=True)
class Expected:
    """The strategy's maps for one chain, on arrays that have a row for each product.

    A stage's buffer may hold only the first few products.
    """

    chain: BilinearChain
    swapped: bool
    """Whether b's transforms have each two neighbours exchanged."""

    @property
    def widest(self) -> int:
        return self.chain.steps[-1].modulus

    def _order(self, side: str, depth: int) -> Ints:
        """Where each of the strategy's entries lies in a row."""
        width = self.chain.width(side, depth)
        if self.chain.halves(side) == 2:
            return np.arange(1, width) if self.chain.toeplitz else np.arange(width - 1)
        if self.swapped and side == "b" and depth > 0:
            return np.arange(width) ^ 1
        return np.arange(width)

    def read(self, side: str, depth: int, count: int, held: Ints) -> Ints:
        """All the rows at this depth, with zeros after the `count` that are held."""
        width, rows = self.chain.width(side, depth), self.chain.count(0, depth)
        whole = np.pad(held[: count * width], (0, rows * width))[: rows * width]
        return whole.reshape(rows, width)[:, self._order(side, depth)]

    def stored(self, side: str, depth: int, rows: Ints, size: int, spare: int = 0) -> Ints:
        """A buffer of this size, with `spare` wherever no entry of the rows lies."""
        placed = np.full((len(rows), self.chain.width(side, depth)), spare)
        placed[:, self._order(side, depth)] = rows
        return np.pad(placed.ravel(), (0, size - placed.size), constant_values=spare)

    def padded(self, side: str, x: Ints) -> Ints:
        """The one row at depth 0, from a polynomial of the ring."""
        return maps.apply(tree.operator_map(self.chain.padding, side), x, WORD)[None]

    def _mapped(self, side: str, start: int, end: int, rows: Ints) -> Ints:
        """The strategy's own maps between two depths, with no weight moved."""
        steps = self.chain.steps[start:end]
        if side == "c":
            count = self.chain.count(0, start)
            operators = [one for step in reversed(steps) for one in step.inverse]
        else:
            count = self.chain.count(0, end)
            operators = [one for step in steps for one in tree.operator_map(step, side)]
        return maps.apply(operators, rows.ravel(), WORD).reshape(count, -1)

    def transform(self, side: str, start: int, end: int, rows: Ints) -> Ints:
        """An operand from depth `start` to `end`, or the result from `end` to `start`."""
        magnitudes, signs = self.chain.weights(start, end)
        toeplitz = self.chain.toeplitz
        if side == "c":
            rows = rows * signs[:, None] if toeplitz else _divided(rows, magnitudes)
            return self._mapped(side, start, end, rows)
        rows = self._mapped(side, start, end, rows)
        if side == "b":
            return np.asarray(rows * magnitudes[:, None])
        return _divided(rows, magnitudes * signs) if toeplitz else rows

    def moduli(self, side: str, start: int, end: int) -> Ints:
        """For each row that `transform` gives, the modulus up to which the strategy fixes it."""
        if side == "c":
            return np.full(self.chain.count(0, start), self.widest)
        magnitudes, _ = self.chain.weights(start, end)
        m = self.chain.steps[start].modulus
        divided = side == "a" and self.chain.toeplitz
        return np.maximum(m // _twos(magnitudes), 1) if divided else np.full(len(magnitudes), m)

    def product(self, depths: Mapping[str, int], a: Ints, b: Ints) -> Ints:
        """The result at its depth, from operands at theirs: a's is the deepest, and then b's."""
        end = self.chain.depth
        [(_, leaf)] = self.chain.strategy.tree.leaves()
        magnitudes, signs = self.chain.weights(depths["b"], depths["a"])
        a = self._mapped("a", depths["a"], end, a * (magnitudes * signs)[:, None])
        b = self._mapped("b", depths["b"], end, b)
        c = self._mapped("c", depths["b"], end, tree.multiply(leaf, a.ravel(), b.ravel()))
        return self.transform("c", depths["c"], depths["b"], c)

    def finished(self, c: Ints) -> Ints:
        """The product in the ring, from the padded one."""
        whole = c.ravel() % self.widest >> self.chain.bits_lost
        return maps.apply(self.chain.padding.inverse, whole, self.chain.strategy.ring.q)
