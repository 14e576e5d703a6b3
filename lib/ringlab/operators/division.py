"""Long division: the one linear map that is a recurrence, not a pass."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ringlab.arithmetic.modular import Ints, centre
from ringlab.operators import matrices
from ringlab.operators.products import Relation


@dataclass(frozen=True, eq=False)
class Remainder:
    """Each sibling's `length` coefficients, reduced to `degree` from the top down.

    It takes any relation in one variable, however dense, at one product per term and degree.
    """

    relation: Relation
    degree: int
    length: int

    title = "long division"

    @property
    def count(self) -> int:
        return len(self.relation.coefficients)

    @property
    def inputs(self) -> int:
        return self.count * self.length

    @property
    def outputs(self) -> int:
        return self.count * self.degree

    def apply(self, x: Ints, modulus: int) -> Ints:
        """The map on a vector, or on each column of a matrix; centred."""
        work = x.reshape(self.count, self.length, -1) % modulus
        exponents = self.relation.exponents[0, :, 0]
        weights = self.relation.coefficients[:, :, None]
        for top in range(self.length - 1, self.degree - 1, -1):
            at = top - self.degree + exponents
            work[:, at] = (work[:, at] + weights * work[:, top, None]) % modulus
        return np.asarray(centre(work[:, : self.degree].reshape(-1, *x.shape[1:]), modulus))

    def matrix(self, modulus: int) -> Any:
        """The map as a sparse matrix. It is cubic work, which no proof of a fold needs."""
        dense = self.apply(np.eye(self.inputs, dtype=np.int64), modulus)
        rows, columns = np.nonzero(dense)
        return matrices.sparse(dense[rows, columns], rows, columns, dense.shape, modulus)
