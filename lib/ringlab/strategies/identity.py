"""The exact check of one step: inverse(children(a(u), b(v))) = scale·parent(u, v), for all u, v.

Both sides are bilinear, so pairs of monomials decide it. Most pairs need no look, by *sliding*.
Suppose some g in the children satisfies a(x^(i+1)) = g·a(x^i) and b(x^(j+1)) = g·b(x^j). The
children are commutative, so the pairs (i+1, j) and (i, j+1) give the same left side; they give
the same right side in any case. So it is enough to check the pairs that cannot slide any
further. For a ring map that is one row and one column of the multiplication table.

Candidates for g are guessed, and every use of one is checked. A bad guess costs time only.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from math import prod
from typing import Any

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.operators import maps, matrices, terms
from ringlab.operators.division import Remainder
from ringlab.operators.products import Product
from ringlab.operators.terms import Terms
from ringlab.strategies.tree import operator_map, portions, size
from ringlab.transforms.step import Step

_PAIRS_AT_ONCE = 2**16


def _shape(product: Product, side: str) -> tuple[int, ...]:
    return product.a_shape if side == "a" else product.b_shape


@dataclass(frozen=True)
class _Images:
    """The images of one operand's monomials in one child, with a row for each monomial."""

    parent: Product
    child: Product
    side: str
    rows: matrices.Matrix

    def of(self, positions: Ints) -> Terms:
        return Terms.of(self.rows[positions], _shape(self.child, self.side))

    @cached_property
    def positions(self) -> Ints:
        shape = self.parent.count, *_shape(self.parent, self.side)
        return np.arange(prod(shape)).reshape(shape)

    def slides(self, axis: int, g: Terms) -> Any:
        """For each exponent of this variable: does raising it multiply every image by g?"""
        child, m = self.child, self.child.modulus
        by_exponent = np.moveaxis(self.positions, axis + 1, 0)
        low, high = by_exponent[:-1].ravel(), by_exponent[1:].ravel()
        moved, target = terms.multiply(child, self.of(low), g, m, by_row=False), self.of(high)
        difference = Terms.joined([moved, replace(target, coefficient=-target.coefficient)])
        failing = difference.collected(m).row // by_exponent[0].size
        return ~np.isin(np.arange(len(by_exponent) - 1), failing)

    def guesses(self, axis: int) -> Iterator[Terms]:
        """The image of the variable itself, and each variable of the child."""
        shape, child = _shape(self.parent, self.side), self.child
        if shape[axis] > 1:
            yield self.of(np.arange(self.parent.count) * prod(shape) + prod(shape[axis + 1 :]))
        siblings = np.arange(child.count)
        for unit in np.eye(len(child.variables), dtype=np.int64):
            yield Terms(0 * siblings, siblings, np.tile(unit, (child.count, 1)), 0 * siblings + 1)

    def owners(self) -> Ints:
        """The pairs (sibling of the child, sibling of the parent) that this map connects."""
        entries = self.rows.tocoo()
        inner = self.rows.shape[1] // self.child.count
        parent = entries.row // (self.rows.shape[0] // self.parent.count)
        return np.asarray(np.unique(entries.col // inner * np.int64(self.parent.count) + parent))


def _images(step: Step, side: str) -> list[_Images]:
    """The images of operand "a" or "b" in each child."""
    whole = maps.matrix(operator_map(step, side), size(step.parent, side), step.modulus)
    return [
        _Images(step.parent, child, side, whole[portion].T.tocsr())
        for child, portion in zip(step.children, portions(step, side), strict=True)
    ]


def _stuck_pairs(images: list[tuple[_Images, _Images]], axis: int) -> tuple[Ints, Ints]:
    """The exponent pairs (i, j) of one variable that do not slide to (i − 1, j + 1)."""
    parent = images[0][0].parent
    a_slides, b_slides = (np.ones(s[axis] - 1, bool) for s in (parent.a_shape, parent.b_shape))
    for a, b in images:
        best = None
        for g in b.guesses(axis):
            found = a.slides(axis, g), b.slides(axis, g)
            if best is None or sum(map(np.sum, found)) > sum(map(np.sum, best)):
                best = found
            if found[0].all() and found[1].all():
                break
        assert best is not None
        a_slides, b_slides = a_slides & best[0], b_slides & best[1]
    i_stuck, j_stuck = ~np.append(False, a_slides), ~np.append(b_slides, False)
    rows = np.meshgrid(np.flatnonzero(i_stuck), np.arange(len(j_stuck)))
    columns = np.meshgrid(np.flatnonzero(~i_stuck), np.flatnonzero(j_stuck))
    i, j = (np.append(r, c) for r, c in zip(rows, columns, strict=True))
    return i, j


def _pairs(images: list[tuple[_Images, _Images]]) -> Iterator[tuple[Ints, Ints]]:
    """The positions of all the pairs of monomials that decide the identity, in batches."""
    parent = images[0][0].parent
    siblings = np.arange(parent.count)
    axes = [(siblings, siblings)]
    if any(_mixes_siblings(a, b) for a, b in images):
        axes = [(np.repeat(siblings, parent.count), np.tile(siblings, parent.count))]
    axes += [_stuck_pairs(images, axis) for axis in range(len(parent.variables))]
    shape = tuple(len(i) for i, _ in axes)
    for start in range(0, prod(shape), _PAIRS_AT_ONCE):
        chosen = np.unravel_index(np.arange(start, min(start + _PAIRS_AT_ONCE, prod(shape))), shape)
        i, j = (
            images[0][side].positions[tuple(x[side][c] for x, c in zip(axes, chosen, strict=True))]
            for side in (0, 1)
        )
        yield i, j


def _mixes_siblings(a: _Images, b: _Images) -> bool:
    """Whether some sibling of the child depends on two siblings of the parent."""
    children = np.union1d(a.owners(), b.owners()) // a.parent.count
    return bool((np.diff(children) == 0).any())


def _without_division(step: Step) -> Step:
    """The step without a final long division by f, which is the ring's definition."""
    last, parent = step.inverse[-1] if step.inverse else None, step.parent
    if (
        isinstance(last, Remainder)
        and [last.relation] == parent.relations
        and (last.degree, last.length) == (*parent.b_shape, *parent.full_shape)
    ):
        return replace(step, parent=parent.unreduced(), inverse=step.inverse[:-1])
    return step


def check(step: Step) -> tuple[int, tuple[int, int] | None]:
    """How many pairs of monomials were multiplied, and the positions of one that fails."""
    step = _without_division(step)
    parent, m = step.parent, step.modulus
    images = list(zip(_images(step, "a"), _images(step, "b"), strict=True))
    results = portions(step, "c")
    inverse = maps.matrix(step.inverse, results[-1].stop, m).T.tocsr()
    factor, done = (step.scale << step.shift) % m, 0

    def table(product: Product, u: Terms, v: Terms, rows: int) -> matrices.Matrix:
        found = terms.result(product, terms.multiply(product, u, v, m, by_row=True))
        return found.matrix(rows, product.count, product.c_shape, m)

    for i, j in _pairs(images):
        monomials = Terms.basis(i, parent.a_shape), Terms.basis(j, parent.b_shape)
        difference = table(parent, *monomials, len(i)) * -factor
        for (left, right), portion in zip(images, results, strict=True):
            products = table(left.child, left.of(i), right.of(j), len(i))
            difference = difference + matrices.times(products, inverse[portion], m)
        wrong = matrices.reduced(difference, m).tocoo().row
        done += len(i)
        if len(wrong):
            return done, (int(i[wrong[0]]), int(j[wrong[0]]))
    return done, None
