"""What a function must compute, as polynomials in the coefficients of its operands.

An array has one row for each coefficient, and one column for each point at which they are tested.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.prover.core.residues import Array, Residues
from ringlab.symbolic.circuit import Span

_LARGEST_ENTRY = 2**24


class Specification(Protocol):
    """The result that a contract asks for, as a function of the operands' coefficients."""

    @property
    def degree(self) -> int:
        """Its total degree in those coefficients."""

    @property
    def rows(self) -> int:
        """How many polynomials the result has."""

    def at(self, operands: Mapping[str, Array], residues: Residues) -> Array:
        """Its value for these operands, modulo the modulus of `residues`."""


@dataclass(frozen=True)
class Products:
    """A matrix a of polynomials times a vector b, over the integers. One product is 1 × 1."""

    n: int
    modulus: tuple[int, ...] | None
    """A monic polynomial of degree n, lowest degree first, or None for the plain product."""
    rows: int = 1
    columns: int = 1
    apart: bool = False
    """Whether a row's products are listed one by one and not summed, as a lift may need them."""
    degree = 2

    def at(self, operands: Mapping[str, Array], residues: Residues) -> Array:
        n, points = self.n, operands["a"].shape[1]
        a = operands["a"].reshape(self.rows, self.columns, n, points)
        b = operands["b"].reshape(self.columns, n, points)
        each = self.columns if self.apart else 1
        c = np.zeros((self.rows * each, 2 * n - 1, points), residues.dtype)
        for column in range(self.columns):
            own = c[column % each :: each]
            for j in range(n):
                own[:, j : j + n] += residues.reduced(a[:, column] * b[column, j])
        if self.modulus:
            degrees = np.flatnonzero(self.modulus[:-1])
            tail = residues.of(-self.modulus[d] for d in degrees)[:, None]
            for top in range(2 * n - 2, n - 1, -1):
                c[:, top - n + degrees] += residues.reduced(residues.reduced(c[:, [top]]) * tail)
            c = c[:, :n]
        return residues.reduced(c).reshape(-1, points)

    def spans(self, a: Span, b: Span, weight: int | None) -> list[Span] | None:
        """The range of each coefficient, given those of the coefficients of a and b.

        One of the operands has at most `weight` nonzero coefficients in each polynomial. The result
        is None if reducing by the polynomial modulus makes the coefficients too large for 64 bits.
        """
        n, ends = self.n, [0, *(u * v for u in a for v in b)]
        terms = n if weight is None else min(n, weight)
        if self.modulus is None:
            counts = [min(k + 1, 2 * n - 1 - k, terms) for k in range(2 * n - 1)]
            sums = [(count * min(ends), count * max(ends)) for count in counts]
        else:
            powers = self._powers()
            if powers is None or max(map(abs, ends)) * n * n >= 2**62 // int(abs(powers).max()):
                return None
            # Row j sums the coefficients of x^j, …, x^(j + n − 1), which b[j] meets.
            running = [
                np.cumsum(np.vstack([0 * powers[0], x.clip(0)]), 0) for x in (powers, -powers)
            ]
            plus, minus = (x[n:] - x[:n] for x in running)
            lows = np.sort(plus * min(ends) - minus * max(ends), axis=0)[:terms].sum(0)
            highs = np.sort(plus * max(ends) - minus * min(ends), axis=0)[-terms:].sum(0)
            sums = list(zip(lows.tolist(), highs.tolist(), strict=True))
        if self.apart:
            return sums * (self.rows * self.columns)
        return [(self.columns * low, self.columns * high) for low, high in sums] * self.rows

    def _powers(self) -> Ints | None:
        """Row i is x^i modulo the polynomial modulus, over the integers."""
        assert self.modulus
        n, tail = self.n, np.array(self.modulus[:-1], np.int64)
        powers = np.eye(2 * n - 1, n, dtype=np.int64)
        for i in range(n, 2 * n - 1):
            powers[i] = np.append(0, powers[i - 1, :-1]) - powers[i - 1, -1] * tail
            if abs(powers[i]).max() > _LARGEST_ENTRY:
                return None
        return powers


@dataclass(frozen=True, eq=False)
class Linear:
    """A linear map of the polynomial a, such as a transform."""

    matrix: Ints
    """Row i is the image of the unit vector i."""
    degree, rows = 1, 1

    def at(self, operands: Mapping[str, Array], residues: Residues) -> Array:
        a = operands["a"]
        c = np.zeros((self.matrix.shape[1], a.shape[1]), residues.dtype)
        for row, x in zip(self.matrix % residues.modulus, a, strict=True):
            c += residues.reduced(row.astype(residues.dtype)[:, None] * x)
        return residues.reduced(c)


@dataclass(frozen=True, eq=False)
class BaseProducts:
    """`scale` times the products of a and b in small rings, each modulo x^k − root.

    If a and b have several polynomials, their products are summed.
    """

    positions: Ints
    """Row i has the positions of the k coefficients of ring i, lowest degree first."""
    roots: Ints
    scale: int = 1
    adding: bool = False
    """Whether the operand c is added."""
    degree, rows = 2, 1

    def at(self, operands: Mapping[str, Array], residues: Residues) -> Array:
        k, points = self.positions.shape[1], operands["a"].shape[1]
        a, b = (operands[name].reshape(-1, self.positions.size, points) for name in "ab")
        c, roots = np.zeros_like(a[0]), residues.of(self.roots.tolist())[:, None]
        for pair, i, j in np.ndindex(len(a), k, k):
            term = residues.reduced(a[pair, self.positions[:, i]] * b[pair, self.positions[:, j]])
            c[self.positions[:, (i + j) % k]] += (
                residues.reduced(term * roots) if i + j >= k else term
            )
        c = residues.times(residues.reduced(c), self.scale)
        return residues.reduced(c + operands["c"]) if self.adding else c


@dataclass(frozen=True, eq=False)
class OfValues:
    """Products in which some operands arrive already transformed.

    Such an operand stands for the polynomial that the `inverse` transform makes of it.
    """

    products: Products
    inverse: Linear
    transformed: str
    """The names of those operands, one letter each, such as "a" or "ab"."""
    degree = 2

    @property
    def rows(self) -> int:
        return self.products.rows

    def at(self, operands: Mapping[str, Array], residues: Residues) -> Array:
        found = dict(operands)
        for name in self.transformed:
            each = operands[name].reshape(-1, self.products.n, operands[name].shape[1])
            found[name] = np.vstack([self.inverse.at({"a": x}, residues) for x in each])
        return self.products.at(found, residues)
