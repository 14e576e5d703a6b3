"""From a graph of vectors to loops. Butterflies of one form become the iterations of one loop."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.compiler.ir.routine import Routine
from ringlab.compiler.ir.values import Vector
from ringlab.kernels.vector.neon_layers.graph import LANES, ancestry
from ringlab.kernels.vector.nodes import VectorNode, form, record

_BODY = 400
"""A loop is unrolled up to about so many instructions, so that products can overlap its edges."""


class _Butterfly(NamedTuple):
    """Outputs that share their inputs, by place, and the nodes that lead to them."""

    outputs: dict[int, VectorNode]
    nodes: Sequence[VectorNode]


def _butterflies(outputs: Mapping[int, VectorNode]) -> list[_Butterfly]:
    """The connected components of the graph, found by union–find."""
    parent: dict[VectorNode, VectorNode] = {}

    def root(node: VectorNode) -> VectorNode:
        while node in parent:
            node = parent[node]
        return node

    for node in ancestry(outputs.values()):
        for other in set(map(root, node.operands)):
            parent[other] = node
    groups = defaultdict[VectorNode, dict[int, VectorNode]](dict)
    for place, node in sorted(outputs.items(), key=lambda item: item[1].serial):
        groups[root(node)][place] = node
    return [_Butterfly(group, ancestry(group.values())) for group in groups.values()]


def _in_few_registers(butterfly: _Butterfly) -> list[VectorNode]:
    """The nodes, in an order that keeps few of them in registers at once.

    The output that lacks the fewest nodes comes next. Any other node comes as soon as it is the
    last user of one of its operands, since it then frees a register.
    """
    users, order = defaultdict[VectorNode, list[VectorNode]](list), dict[VectorNode, None]()
    for node in butterfly.nodes:
        for operand in node.operands:
            users[operand].append(node)

    def frees_a_register(node: VectorNode) -> bool:
        if node in order or not all(x in order for x in node.operands):
            return False
        return any(all(user in order or user is node for user in users[x]) for x in node.operands)

    def take(node: VectorNode) -> None:
        order[node] = None
        for x in node, *node.operands:
            for user in users[x]:
                if frees_a_register(user):
                    take(user)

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
    if 2 * unroll <= most:
        unroll = most
    rest = count % unroll
    yield from f.loop(count - rest, unroll=unroll)
    if rest:
        yield from (count - rest + iteration for iteration in f.loop(rest))


def _iterations(f: Routine, alike: Sequence[_Butterfly]) -> Iterator[list[_Butterfly]]:
    length = sum(2 * len(node.factors) + 2 for node in alike[0].nodes)
    for iteration in loop(f, len(alike), length):
        yield [alike[i] for i in iteration]


def butterflies(f: Routine, outputs: Mapping[int, VectorNode], limit: int) -> None:
    """Store these vectors, each within ±limit. The routine's buffers are target and source."""
    target, source = f.buffers
    forms = defaultdict(list)
    for butterfly in _butterflies(outputs):
        forms[form(butterfly.nodes, butterfly.outputs.values())].append(butterfly)
    for alike in forms.values():
        first = alike[0]
        order = _in_few_registers(first)
        number = {node: i for i, node in enumerate(first.nodes)}
        for iterations in _iterations(f, alike):
            done: dict[VectorNode, Vector] = {}
            places = LANES * np.array([list(one.outputs) for one in iterations]).T
            for node in order:
                twins = [one.nodes[number[node]] for one in iterations]
                if node.kind == "load":
                    done[node] = f.load(source, LANES * np.array([twin.at for twin in twins]))
                else:
                    done[node] = record(f, twins, [done[operand] for operand in node.operands])
                for at, output in zip(places, first.outputs.values(), strict=True):
                    if output is node:
                        f.store(target, at, f.within(done[node], limit))
