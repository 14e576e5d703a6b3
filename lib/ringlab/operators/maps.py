"""A linear map: operators that run one after another."""

from collections.abc import Sequence

from ringlab.arithmetic.modular import Ints, centre
from ringlab.operators import matrices
from ringlab.operators.division import Remainder
from ringlab.operators.passes import Pass

type Operator = Pass | Remainder
type Map = Sequence[Operator]
"""The empty map is the identity."""


def apply(operators: Map, x: Ints, modulus: int) -> Ints:
    """The map on a vector, or on each column of a matrix; centred."""
    x = centre(x, modulus)
    for operator in operators:
        x = operator.apply(x, modulus)
    return x


def matrix(operators: Map, inputs: int, modulus: int) -> matrices.Matrix:
    """The whole map as one sparse matrix."""
    result = matrices.identity(inputs, modulus)
    for operator in operators:
        result = matrices.times(operator.matrix(modulus), result, modulus)
    return result
