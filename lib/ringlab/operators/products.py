"""A product: the multiplication that is left to do at one point of a strategy.

It is a batch of *siblings*: polynomial rings with the same variables and degrees, which differ
only in their constants. So Good's 512 small rings are one product. Coefficients lie sibling by
sibling, and within a sibling with the first variable outermost.
"""

from dataclasses import dataclass, replace
from math import prod
from typing import Any

import numpy as np

from ringlab.arithmetic.modular import Ints, centre, powers


@dataclass(frozen=True, eq=False)
class Relation:
    """A polynomial modulus as a rule: variable^length = Σ coefficient·monomial, in each sibling."""

    coefficients: Ints
    """They are centred, and indexed by sibling and term."""
    exponents: Ints
    """The monomials' exponents, indexed by sibling, term and variable."""

    @classmethod
    def monomial(cls, coefficients: Any, exponents: Any) -> "Relation":
        """One term for each sibling. The exponents may be one row that all of them share."""
        column = np.asarray(coefficients, np.int64).reshape(-1, 1)
        rows = np.atleast_2d(np.asarray(exponents, np.int64))
        return cls(column, np.broadcast_to(rows, (len(column), rows.shape[1]))[:, None, :])

    def take(self, siblings: Ints) -> "Relation":
        """The relations of these siblings, without the terms that none of them has."""
        coefficients = self.coefficients[siblings]
        used = coefficients.any(axis=0)
        return Relation(coefficients[:, used], self.exponents[siblings][:, used])

    def constants(self) -> Ints | None:
        """The c of each sibling, if all the relations read variable^length = c with c ≠ 0."""
        if self.coefficients.shape[1] != 1 or self.exponents.any() or not self.coefficients.all():
            return None
        return self.coefficients[:, 0]


@dataclass(frozen=True, eq=False)
class Variable:
    """A variable, how many of its powers an operand has, and what the next one equals."""

    name: str
    length: int
    relation: Relation | None = None


@dataclass(frozen=True, eq=False)
class Product:
    """`count` independent products of polynomials with coefficients modulo `modulus`.

    The operands are called a and b, and the result c. Each has a *shape*, which is the number of
    coefficients along each variable in one sibling, and a *size*, which counts all its
    coefficients.
    """

    modulus: int
    count: int
    variables: tuple[Variable, ...]
    toeplitz: bool = False
    """The first operand has 2n − 1 coefficients, and only the middle n of the product count."""

    @classmethod
    def modulo(cls, modulus: int, polynomials: Ints, name: str = "x") -> "Product":
        """Products modulo monic polynomials of one degree, given as rows, lowest degree first."""
        count, degree = len(polynomials), polynomials.shape[1] - 1
        exponents = np.broadcast_to(np.arange(degree)[:, None], (count, degree, 1))
        # −centre(f), not centre(−f): modulo 2, x^n = 1 then reads as it is written.
        relation = Relation(-centre(polynomials[:, :-1], modulus), exponents)
        return cls(modulus, count, (Variable(name, degree, relation.take(np.arange(count))),))

    @classmethod
    def plain(cls, modulus: int, count: int, length: int, name: str = "x") -> "Product":
        """Products of polynomials with `length` coefficients, and no reduction."""
        return cls(modulus, count, (Variable(name, length),))

    @property
    def relations(self) -> list[Relation]:
        return [v.relation for v in self.variables if v.relation is not None]

    @property
    def b_shape(self) -> tuple[int, ...]:
        return tuple(variable.length for variable in self.variables)

    @property
    def a_shape(self) -> tuple[int, ...]:
        return tuple(2 * n - 1 for n in self.b_shape) if self.toeplitz else self.b_shape

    @property
    def full_shape(self) -> tuple[int, ...]:
        """The shape of the product before anything is reduced or dropped."""
        return tuple(m + n - 1 for m, n in zip(self.a_shape, self.b_shape, strict=True))

    @property
    def c_shape(self) -> tuple[int, ...]:
        return tuple(
            v.length if v.relation or self.toeplitz else 2 * v.length - 1 for v in self.variables
        )

    @property
    def c_start(self) -> tuple[int, ...]:
        """The exponents of the first coefficient that counts."""
        return tuple(n - 1 if self.toeplitz else 0 for n in self.b_shape)

    @property
    def a_size(self) -> int:
        return self.count * prod(self.a_shape)

    @property
    def b_size(self) -> int:
        return self.count * prod(self.b_shape)

    @property
    def c_size(self) -> int:
        return self.count * prod(self.c_shape)

    def unreduced(self) -> "Product":
        """The same operands, multiplied with no relation."""
        return replace(self, variables=tuple(Variable(v.name, v.length) for v in self.variables))

    def take(self, siblings: Ints) -> "Product":
        """These siblings, in this order. One may be taken several times."""
        variables = tuple(
            replace(v, relation=v.relation.take(siblings)) if v.relation else v
            for v in self.variables
        )
        return replace(self, count=len(siblings), variables=variables)

    def substitute(self, new: tuple[Variable, ...], factor: Any, image: Any) -> "Product":
        """Replace the first variable by factor·monomial, and put the `new` ones in its place.

        `image` holds the monomial's exponents, of the new variables and then of the others. It
        and `factor` may vary by sibling.
        """
        factors = np.asarray(factor, np.int64).reshape(-1, 1)
        images = np.atleast_2d(np.asarray(image, np.int64))[:, None, :]

        def rewritten(variable: Variable) -> Variable:
            if variable.relation is None:
                return variable
            first, others = np.split(variable.relation.exponents, [1], axis=2)
            scaled = variable.relation.coefficients * powers(factors, first[..., 0], self.modulus)
            exponents = np.pad(others, [(0, 0), (0, 0), (len(new), 0)]) + first * images
            return replace(variable, relation=Relation(centre(scaled, self.modulus), exponents))

        return replace(self, variables=(*new, *map(rewritten, self.variables[1:])))

    def fresh_names(self, how_many: int, choices: str = "ywuvzts") -> list[str]:
        """Names for new variables."""
        taken = {variable.name for variable in self.variables}
        spare = [*choices, *(f"y{i}" for i in range(1, how_many + len(taken) + 1))]
        return [name for name in spare if name not in taken][:how_many]
