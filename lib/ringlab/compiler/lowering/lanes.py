"""Which iterations of a pass share a vector, and in what order the coefficients lie.

Near the top of a strategy there are few rings, and long ones: the lanes run *along* a ring's
coefficients. Further down there are many short ones, and each lane holds a ring of its own: the
lanes run *across* the rings. A transposition leads from the one to the other.
"""

from dataclasses import dataclass

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.errors import NotApplicable

HOLE = -1
"""In place of an iteration or a coefficient: a lane that has none."""


@dataclass(frozen=True, eq=False)
class Along:
    """A layout in which the lanes of a vector hold coefficients that are neighbours in memory."""

    positions: Ints
    """Where each coefficient of the array lies. There may be gaps."""
    size: int
    """The length of the array, with its gaps."""
    permuted: bool = False
    """Whether a permutation has left the coefficients where they were."""

    @classmethod
    def in_order(cls, size: int, rings: int = 1, lanes: int = 1) -> "Along":
        """The natural order. Where several rings each fill a vector, each starts a new vector."""
        length = size // rings
        if size % rings or rings == 1 or length < lanes:
            return cls(np.arange(size), size)
        padded = length + -length % lanes
        positions = padded * np.arange(rings)[:, None] + np.arange(length)
        return cls(positions.ravel(), rings * padded)

    def part(self, portion: slice) -> "Along":
        """The layout of some of the coefficients, as an array of their own."""
        ranks = self.positions[portion].argsort().argsort()
        return Along(ranks, len(ranks), self.permuted)

    def is_gap(self, positions: Ints) -> Ints:
        """Whether each position lies within the array, but holds no coefficient."""
        gaps = np.ones(self.size + 1, bool)
        gaps[self.positions] = gaps[self.size] = False
        return np.asarray(gaps[np.minimum(positions, self.size)])

    def packed(self, writes: Ints, lanes: int) -> Ints:
        """The iterations, by butterfly and lane. `writes` has the coefficients that each writes.

        A vector takes iterations whose results are all neighbours. Where a run of such iterations
        does not fill its last vector, and no gap follows, that vector starts earlier and computes
        some of them again.
        """
        order = self.positions[writes[:, 0]].argsort(kind="stable")
        places = self.positions[writes[order]]
        starts = np.flatnonzero((np.diff(places, axis=0, prepend=-2) != 1).any(axis=1))
        lengths = np.diff(starts, append=len(order))
        counts = -(-lengths // lanes)
        run = np.repeat(np.arange(len(starts)), counts)
        first = starts[run] + lanes * (np.arange(len(run)) - (counts.cumsum() - counts)[run])
        ends = (starts + lengths)[run]
        overrun = ~self.is_gap(places[first] + lanes - 1).all(axis=1)
        first = np.where(overrun & (lengths[run] >= lanes), np.minimum(first, ends - lanes), first)
        ranks = first[:, None] + np.arange(lanes)
        iterations = np.where(ranks < ends[:, None], order[ranks % len(order)], HOLE)
        return np.asarray(iterations[iterations[:, 0].argsort(kind="stable")])

    def holds(self, vectors: Ints) -> bool:
        """Whether these vectors of coefficients can be stored whole, with their holes in gaps."""
        vectors = vectors[vectors[:, 0] != HOLE]
        places = self.positions[vectors[:, :1]] + np.arange(vectors.shape[1])
        fitting = np.where(vectors == HOLE, self.is_gap(places), self.positions[vectors] == places)
        return bool(fitting.all())


@dataclass(frozen=True)
class Across:
    """A layout in which each lane belongs to one of so many rings, and to that ring's factors."""

    rings: int
    group: int = 1
    """So many neighbouring lanes hold neighbouring coefficients of one ring."""

    def part(self, portion: slice) -> "Across":
        return self

    def packed(self, writes: Ints, lanes: int) -> Ints:
        """The iterations, by butterfly and lane. A vector takes the same one from several rings."""
        if len(writes) % self.rings:
            raise NotApplicable("a step treats the rings in different ways")
        iterations = np.arange(len(writes)).reshape(self.rings, -1)
        side = lanes // self.group
        iterations = np.pad(iterations, [(0, -self.rings % side), (0, 0)], constant_values=HOLE)
        squares = iterations.reshape(-1, side, iterations.shape[1] // self.group, self.group)
        return squares.swapaxes(1, 2).reshape(-1, lanes)


type Layout = Along | Across


def by_lane(table: Ints, iterations: Ints, hole: int) -> Ints:
    """A table with a row for each iteration, arranged by butterfly, column and lane."""
    return np.where(iterations[..., None] == HOLE, hole, table[iterations]).swapaxes(1, 2)
