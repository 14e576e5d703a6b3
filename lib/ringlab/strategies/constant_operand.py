"""A strategy with one operand fixed is a linear map. Rader's butterflies are made that way."""

from collections.abc import Iterator, Sequence

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.errors import NotApplicable
from ringlab.operators.maps import Map
from ringlab.operators.passes import Pass
from ringlab.operators.values import Value, dot
from ringlab.strategies import tree
from ringlab.strategies.tree import Node
from ringlab.transforms.step import Step

_LINEAR = "a product by constants must stay linear: no lift, lost bit or long division"


def _unrolled(operators: Map, x: Sequence[Value]) -> list[Value]:
    for operator in operators:
        if not isinstance(operator, Pass):
            raise NotApplicable(_LINEAR)
        x = operator.unrolled(x)
    return list(x)


def _leaf_matrices(root: Node, constants: Sequence[int]) -> Iterator[Ints]:
    """What each leaf does to its first operand. The scales are in it, so they cost nothing."""
    pending, fixed = tree.pending_scales(root), tree.forward(root, "b", np.array(constants))
    for (_, leaf), b in zip(root.leaves(), fixed, strict=True):
        basis = np.eye(leaf.product.a_size, dtype=np.int64) * pending[leaf]
        yield tree.multiply(leaf, basis, np.repeat(b[:, None], len(basis), axis=1))


def times_constants(root: Node, x: Sequence[Value], constants: Sequence[int]) -> list[Value]:
    """The product of x and the constants, as straight-line arithmetic that follows the tree."""
    matrices = _leaf_matrices(root, constants)

    def run(node: Node, values: Sequence[Value]) -> list[Value]:
        step = node.step
        if step is None:
            return [dot(zip(row, values, strict=True)) for row in next(matrices)]
        if not isinstance(step, Step) or step.shift:
            raise NotApplicable(_LINEAR)
        values = _unrolled(step.a, values)
        parts = zip(node.children, tree.portions(step, "a"), strict=True)
        return _unrolled(step.inverse, [y for child, at in parts for y in run(child, values[at])])

    return run(root, x)
