"""Many sparse polynomials at once, multiplied by a product's definition.

This is the specification that proofs compare against. It knows relations, and no trick.
"""

from dataclasses import dataclass, replace
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ringlab.arithmetic.modular import Ints
from ringlab.operators import matrices
from ringlab.operators.products import Product


@dataclass(frozen=True)
class Terms:
    """The terms of many sparse polynomials, as arrays with one entry for each term.

    Term t is coefficient[t] times the monomial with exponents[t]. It lies in sibling[t] of the
    polynomial whose number is row[t].
    """

    row: Ints
    sibling: Ints
    exponents: Ints
    coefficient: NDArray[Any]

    def __len__(self) -> int:
        return len(self.row)

    def __getitem__(self, which: Any) -> "Terms":
        return Terms(
            self.row[which], self.sibling[which], self.exponents[which], self.coefficient[which]
        )

    @classmethod
    def basis(cls, positions: Ints, shape: tuple[int, ...]) -> "Terms":
        """One polynomial for each position in a batch of this shape: its monomial."""
        sibling, inner = np.divmod(positions, prod(shape))
        exponents = np.stack(np.unravel_index(inner, shape), axis=1)
        return cls(np.arange(len(positions)), sibling, exponents, np.ones_like(positions))

    @classmethod
    def of(cls, matrix: matrices.Matrix, shape: tuple[int, ...]) -> "Terms":
        """One polynomial for each row of a matrix."""
        entries = matrix.tocoo()
        terms = cls.basis(entries.col.astype(np.int64), shape)
        return replace(terms, row=entries.row.astype(np.int64), coefficient=entries.data)

    @classmethod
    def joined(cls, parts: list["Terms"]) -> "Terms":
        return cls(*map(np.concatenate, zip(*(vars(p).values() for p in parts), strict=True)))

    def positions(self, shape: tuple[int, ...]) -> Ints:
        """Where each term's coefficient lies in a batch of siblings of this shape."""
        inner = np.ravel_multi_index(tuple(self.exponents.T), shape)
        return np.asarray(self.sibling * prod(shape) + inner)

    def matrix(self, rows: int, count: int, shape: tuple[int, ...], modulus: int) -> Any:
        """The polynomials as a sparse matrix, with one row for each."""
        size = rows, count * prod(shape)
        return matrices.sparse(self.coefficient, self.row, self.positions(shape), size, modulus)

    def collected(self, modulus: int | None) -> "Terms":
        """The same polynomials, with like terms added up and zero terms left out."""
        if not len(self):
            return self
        keys = np.column_stack([self.row, self.sibling, self.exponents])
        key = np.ravel_multi_index(tuple(keys.T), tuple(keys.max(axis=0) + 1))
        by_key = np.argsort(key, kind="stable")
        starts = np.flatnonzero(np.diff(key[by_key], prepend=-1))
        sums = np.add.reduceat(self.coefficient[by_key], starts)
        sums = sums % modulus if modulus else sums
        return replace(self[by_key[starts]], coefficient=sums)[sums != 0]


def normal_form(product: Product, terms: Terms, modulus: int | None) -> Terms:
    """Apply the relations until none applies. With no modulus, this is over the integers."""
    while True:
        for axis, variable in enumerate(product.variables):
            over = terms.exponents[:, axis] >= variable.length
            if variable.relation is None or not over.any():
                continue
            high, width = terms[over], variable.relation.coefficients.shape[1]
            exponents = high.exponents[:, None, :] + variable.relation.exponents[high.sibling]
            exponents[:, :, axis] -= variable.length
            weights = high.coefficient[:, None] * variable.relation.coefficients[high.sibling]
            rewritten = Terms(
                np.repeat(high.row, width),
                np.repeat(high.sibling, width),
                exponents.reshape(-1, len(product.variables)),
                (weights % modulus if modulus else weights).ravel(),
            )
            terms = Terms.joined([terms[~over], rewritten])
            terms = terms.collected(modulus) if width > 1 else terms
            break
        else:
            return terms


def multiply(product: Product, left: Terms, right: Terms, modulus: int, by_row: bool) -> Terms:
    """Each left polynomial times the right one with its row number, or times the only one."""
    stride = product.count if by_row else 0
    keys = right.row * stride + right.sibling
    by_key = np.argsort(keys, kind="stable")
    wanted = left.row * stride + left.sibling
    first = np.searchsorted(keys[by_key], wanted, "left")
    matches = np.searchsorted(keys[by_key], wanted, "right") - first
    within = np.arange(matches.sum()) - np.repeat(np.cumsum(matches) - matches, matches)
    u = left[np.repeat(np.arange(len(left)), matches)]
    v = right[by_key[np.repeat(first, matches) + within]]
    terms = Terms(
        u.row, u.sibling, u.exponents + v.exponents, u.coefficient * v.coefficient % modulus
    )
    return normal_form(product, terms, modulus)


def result(product: Product, terms: Terms) -> Terms:
    """What counts of a product in normal form, with exponents as positions in `c_shape`."""
    exponents = terms.exponents - np.array(product.c_start)
    kept = ((exponents >= 0) & (exponents < np.array(product.c_shape))).all(axis=1)
    return replace(terms, exponents=exponents)[kept]
