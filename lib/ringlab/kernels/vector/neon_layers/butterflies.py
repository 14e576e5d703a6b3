"""From a graph of vectors to loops. Butterflies of one form become the iterations of one loop."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.compiler.ir.routine import Routine
from ringlab.compiler.ir.values import Lanes, Vector
from ringlab.kernels.vector.nodes import Node
from ringlab.kernels.vector.neon_layers.graph import LANES, ancestry

_BODY = 400
"""A loop is unrolled up to about so many instructions, so that products can overlap its edges."""


class _Butterfly(NamedTuple):
    """Outputs that share their inputs, by place, and all that leads to them."""

    outputs: dict[int, Node]
    nodes: Sequence[Node]

    def form(self) -> tuple[object, ...]:
        number = {node: i for i, node in enumerate(self.nodes)}
        steps = ((node.kind, *map(number.get, node.operands)) for node in self.nodes)
        return *steps, *map(number.get, self.outputs.values())


def _butterflies(outputs: Mapping[int, Node]) -> list[_Butterfly]:
    parent: dict[Node, Node] = {}

    def root(node: Node) -> Node:
        while node in parent:
            node = parent[node]
        return node

    for node in ancestry(outputs.values()):
        for other in set(map(root, node.operands)):
            parent[other] = node
    groups = defaultdict[Node, dict[int, Node]](dict)
    for place, node in sorted(outputs.items(), key=lambda item: item[1].birth):
        groups[root(node)][place] = node
    return [_Butterfly(group, ancestry(group.values())) for group in groups.values()]


def _in_few_registers(butterfly: _Butterfly) -> list[Node]:
    """The output that is nearest comes next, and a sum comes as soon as it frees a register."""
    users, order = defaultdict[Node, list[Node]](list), dict[Node, None]()
    for node in butterfly.nodes:
        for operand in node.operands:
            users[operand].append(node)

    def take(node: Node) -> None:
        order[node] = None
        for other in (user for x in (node, *node.operands) for user in users[x]):
            ready = other not in order and all(x in order for x in other.operands)
            if ready and any(
                all(user in order or user is other for user in users[x]) for x in other.operands
            ):
                take(other)

    while waiting := [node for node in butterfly.outputs.values() if node not in order]:
        for node in min((ancestry([node], order) for node in waiting), key=len):
            if node not in order:
                take(node)
    return list(order)


def loop(f: Routine, count: int, length: int) -> Iterator[Ints]:
    """A loop of so many iterations of about this length, unrolled if it is short and runs often."""
    most = max(1, min(count // 3, -(-_BODY // length)))
    unroll = max(k for k in range(1, most + 1) if count % k == 0)
    # Without a good divisor, a second loop takes the iterations that are left over.
    unroll = unroll if 2 * unroll > most else most
    rest = count % unroll
    yield from f.loop(count - rest, unroll=unroll)
    if rest:
        yield from (count - rest + iteration for iteration in f.loop(rest))


def _iterations(f: Routine, alike: Sequence[_Butterfly]) -> Iterator[list[_Butterfly]]:
    length = sum(2 * len(node.factors) + 2 for node in alike[0].nodes)
    for iteration in loop(f, len(alike), length):
        yield [alike[i] for i in iteration]


def butterflies(f: Routine, outputs: Mapping[int, Node], limit: int) -> None:
    """Store these vectors, each within ±limit. The routine's buffers are target and source."""
    target, source = f.buffers
    forms = defaultdict(list)
    for butterfly in _butterflies(outputs):
        forms[butterfly.form()].append(butterfly)
    for alike in forms.values():
        first = alike[0]
        order, number = _in_few_registers(first), {node: i for i, node in enumerate(first.nodes)}
        for iterations in _iterations(f, alike):
            done: dict[Node, Vector] = {}
            places = LANES * np.array([list(one.outputs) for one in iterations]).T
            for node in order:
                twins = [one.nodes[number[node]] for one in iterations]
                x = [done[operand] for operand in node.operands]
                if node.kind == "load":
                    done[node] = f.load(source, LANES * np.array([twin.at for twin in twins]))
                elif node.kind == "dot":
                    factors = np.array([twin.factors for twin in twins]).swapaxes(0, 1)
                    done[node] = f.dot(list(zip(x, map(Lanes, factors), strict=True)))
                elif node.kind in ("low", "high"):
                    done[node] = f.zip(x[0], x[1], LANES // 2)[node.kind == "high"]
                elif node.kind == "negate":
                    done[node] = -x[0]
                else:
                    done[node] = x[0] + x[1] if node.kind == "add" else x[0] - x[1]
                for at, output in zip(places, first.outputs.values(), strict=True):
                    if output is node:
                        f.store(target, at, f.within(done[node], limit))
