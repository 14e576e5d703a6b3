"""A strategy as a chain of bilinear algorithms in 16-bit words, and its values in memory.

A value is at *depth* d once d algorithms have cut it. It is on one of three *sides*: operand "a",
operand "b" or the result "c".
"""

from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np

from ringlab.arithmetic.modular import Ints, centre
from ringlab.kernels.vector.wrapping import circuits
from ringlab.kernels.vector.wrapping.circuits import WORD, LinearCircuit
from ringlab.rings.ring import Ring
from ringlab.strategies.strategy import Strategy
from ringlab.transforms.step import Step
from ringlab.transforms.toom import BilinearStep

LEAST_DEGREE, LEAF_LIMIT = 64, 64
"""Smaller rings do not fill the lanes, and larger leaves are too long to write out."""


def suits(ring: Ring) -> bool:
    """Whether the ring is x^n − c, modulo a power of two whose residues fit an int16_t."""
    binomial = not any(ring.modulus[1:-1])
    return binomial and ring.n >= LEAST_DEGREE and ring.q.bit_count() == 1 and ring.q < WORD


@dataclass(frozen=True)
class BilinearChain:
    """A padded Toeplitz or plain product, and the bilinear algorithms that cut it."""

    strategy: Strategy
    padding: Step
    steps: tuple[BilinearStep, ...]

    @classmethod
    def of(cls, strategy: Strategy) -> "BilinearChain | None":
        """None if the strategy is of another kind, or loses more bits than a word has spare."""
        if not suits(strategy.ring) or len(strategy.steps) < 2:
            return None
        first, *rest = strategy.steps
        steps = tuple(step for step in rest if isinstance(step, BilinearStep))
        if not isinstance(first, Step) or len(steps) < len(rest):
            return None
        chain = cls(strategy, first, steps)
        padded = first.name in ("Toeplitz form", "embed")
        fits = strategy.ring.q << chain.bits_lost == steps[-1].modulus <= WORD
        by_signs = any(leaf.by_signs for _, leaf in strategy.tree.leaves())
        return chain if padded and fits and chain.leaf <= LEAF_LIMIT and not by_signs else None

    @property
    def toeplitz(self) -> bool:
        return self.steps[0].parent.toeplitz

    @property
    def wrap_factor(self) -> int:
        """The c of x^n − c."""
        return int(centre(-self.strategy.ring.modulus[0], self.strategy.ring.q))

    @property
    def depth(self) -> int:
        return len(self.steps)

    @property
    def leaf(self) -> int:
        return self.size(self.depth)

    @property
    def bits_lost(self) -> int:
        return sum(step.shift for step in self.steps)

    def size(self, depth: int) -> int:
        """The rows of a Toeplitz matrix at this depth, or the coefficients of a plain operand."""
        return [self.padding, *self.steps][depth].children[0].variables[0].length

    def count(self, start: int, end: int) -> int:
        """How many products one at depth `start` has become at depth `end`."""
        return prod(step.scheme.products for step in self.steps[start:end])

    def halves(self, side: str) -> int:
        """How many times `size` entries a value on this side takes in memory.

        A matrix or a plain result has 2·size − 1 entries, and takes the room of 2·size. The spare
        entry comes before a matrix's diagonals, and after a result's coefficients.
        """
        return 2 if side == ("a" if self.toeplitz else "c") else 1

    def width(self, side: str, depth: int) -> int:
        """The entries that one value on this side takes in memory, at this depth."""
        return self.halves(side) * self.size(depth)

    @cached_property
    def _splittings(self) -> list[tuple[LinearCircuit, list[int]]]:
        return [circuits.splitting(step.scheme) for step in self.steps]

    def weights(self, start: int, end: int) -> tuple[Ints, Ints]:
        """The constants that `circuits.splitting` leaves out, for each product at depth `end`.

        They are those of the algorithms from depth `start` on, as absolute values and signs. The
        first multiply b, and the second go to the inverse, whose sums can subtract for free.
        """
        magnitudes = signs = np.ones(self.count(0, start), np.int64)
        for _, weights in self._splittings[start:end]:
            magnitudes = np.outer(magnitudes, np.abs(weights)).ravel() % WORD
            signs = np.outer(signs, [-1 if weight < 0 else 1 for weight in weights]).ravel()
        return magnitudes, signs

    def circuit(self, side: str, depth: int) -> LinearCircuit:
        """An operand's map from this depth to the next, or the result's inverse map."""
        splitting, weights = self._splittings[depth]
        halves = self.halves(side)
        evaluation = circuits.evaluation(self.steps[depth].scheme, side == "b" and self.toeplitz)
        forward = splitting if halves == 2 else evaluation
        if side == "c":
            signs = [-1 if weight < 0 else 1 for weight in weights for _ in range(halves)]
            return forward.scaled(signs).transposed()
        return forward.scaled(list(map(abs, weights))) if side == "b" else forward
