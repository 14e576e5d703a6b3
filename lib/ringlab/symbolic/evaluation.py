"""The value of every node of a circuit for given inputs."""

from collections.abc import Mapping

from ringlab.symbolic.circuit import Circuit, Kind, Node
from ringlab.symbolic.values import Value


class OutOfRange(AssertionError):
    """A node has left the range that was proved for it, which is a fault of ringlab's."""


class Evaluation:
    """A circuit run on one input. Calling it with a symbolic value gives that value's integer.

    An unknown that is not in `inputs` takes the value nearest to 0 in its range. Every node is
    checked against its proved range, and `OutOfRange` is raised if it lies outside.
    """

    def __init__(self, circuit: Circuit, inputs: Mapping[Node, int]) -> None:
        values = self.values = list[int]()
        for node in circuit.nodes:
            if node.kind is Kind.SUM:
                value = 0
                for inner, c in node.terms:
                    value += c * values[inner.index]
            elif node.kind is Kind.PRODUCT:
                value = values[node.operands[0].index] * values[node.operands[1].index]
            elif node.kind is Kind.QUOTIENT and node.ratio:
                inner, factor, constant, shift = node.ratio
                value = factor * values[inner.index] + constant >> shift
            elif node.kind is Kind.AND:
                value = self(node.operands[0]) & self(node.operands[1])
            else:
                value = inputs.get(node, min(max(0, node.low), node.high))
            if not node.low <= value <= node.high:
                raise OutOfRange(f"node {node.index} is {value}, outside {node.low}..{node.high}")
            values.append(value)

    def __call__(self, x: Value) -> int:
        return x if isinstance(x, int) else x.factor * self.values[x.node.index] + x.constant
