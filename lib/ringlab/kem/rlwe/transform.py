"""The transform that a scheme prescribes, computed slowly and straight from its definition."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.rings.ring import Ring


@dataclass(frozen=True, eq=False)
class SchemeTransform:
    """Maps a polynomial to its remainders modulo xᵈ − r for these roots r, as one vector.

    The entries of that vector are the polynomial's *values*. The inverse transform is the CRT.
    """

    ring: Ring
    roots: Sequence[int]
    by_degree: bool = False
    """Whether all the constant terms come first, and not each remainder whole."""

    @property
    def degree(self) -> int:
        return self.ring.n // len(self.roots)

    @cached_property
    def places(self) -> Ints:
        """Row j: where the coefficients of remainder j lie among the values."""
        order = np.arange(self.ring.n)
        return (
            order.reshape(self.degree, -1).T if self.by_degree else order.reshape(-1, self.degree)
        )

    def values(self, a: Ints) -> Ints:
        """`forward` for an array of coefficients, without Sage."""
        rows, roots = np.zeros_like(self.places), np.array(self.roots)[:, None]
        for piece in a.reshape(-1, self.degree)[::-1]:
            rows = (rows * roots + piece) % self.ring.q
        return rows.ravel()[np.argsort(self.places, axis=None)]

    @cached_property
    def sage(self) -> Any:
        """The ring in Sage."""
        return self.ring.sage()

    @cached_property
    def _moduli(self) -> list[Any]:
        return [self.sage.cover_ring().gen() ** self.degree - r for r in self.roots]

    @cached_property
    def _idempotents(self) -> list[Any]:
        """Each is 1 modulo its own factor of f, and 0 modulo the others."""
        cofactors = ((self.sage.modulus() // m, m) for m in self._moduli)
        return [cofactor / (cofactor % m)[0] for cofactor, m in cofactors]

    def vector(self, values: Iterable[Any]) -> Any:
        from sage.all import vector

        return vector(self.sage.base_ring(), list(values))

    def _joined(self, polynomials: Iterable[Any]) -> Any:
        remainders = (a % m for a, m in zip(polynomials, self._moduli, strict=True))
        flat = [one[i] for one in remainders for i in range(self.degree)]
        return self.vector(flat[i] for i in np.argsort(self.places, axis=None).tolist())

    def _remainders(self, values: Any) -> list[Any]:
        return [self.sage.cover_ring()([values[i] for i in row]) for row in self.places.tolist()]

    def forward(self, a: Any) -> Any:
        """The values of an element of the ring, or of a list of coefficients."""
        return self._joined([self.sage(a).lift()] * len(self.roots))

    def inverse(self, values: Any) -> Any:
        pairs = zip(self._remainders(values), self._idempotents, strict=True)
        return self.sage(sum(remainder * idempotent for remainder, idempotent in pairs))

    def times(self, a: Any, b: Any) -> Any:
        """Multiply two vectors of values, remainder by remainder. The papers write a ∘ b."""
        pairs = zip(self._remainders(a), self._remainders(b), strict=True)
        return self._joined(x * y for x, y in pairs)
