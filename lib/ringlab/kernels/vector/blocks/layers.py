"""Layers of butterflies, merged as far as the registers allow. Like butterflies share a loop."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from ringlab.compiler.ir.values import Vector
from ringlab.compiler.machines.avx2 import Avx2
from ringlab.kernels.vector.blocks.graph import follow, multiply_out
from ringlab.kernels.vector.blocks.place import LANES, Place, guarded_scratch, whole_vectors
from ringlab.kernels.vector.nodes import VectorNode, Vectors, form, record
from ringlab.operators.passes import Pass
from ringlab.operators.values import Read

_MOST_VECTORS = 16
"""The most outputs of merged layers. A few spill, which costs less than one more pass."""
_DENSE = 5
"""From this radix on, one sum of products for each output costs less than a butterfly."""

type _Map = Callable[[Vectors], Vectors]


class _Group(NamedTuple):
    """A butterfly: outputs that share their inputs, by place, and the nodes that lead to them."""

    nodes: list[VectorNode]
    outputs: dict[int, VectorNode | None]

    def inputs(self) -> list[int]:
        return [node.at for node in self.nodes if node.kind == "load"]


def _groups(y: Vectors) -> list[_Group]:
    """The array's outputs, divided so that no two groups have a node in common."""
    groups: list[tuple[set[VectorNode], dict[int, VectorNode | None]]] = []
    for i, output in enumerate(y):
        nodes, outputs = set[VectorNode](), {LANES * i: output}
        waiting = [output] if output else []
        while waiting:
            node = waiting.pop()
            if node not in nodes:
                nodes.add(node)
                waiting += node.operands
        for other in [group for group in groups if not nodes.isdisjoint(group[0])]:
            groups.remove(other)
            nodes, outputs = nodes | other[0], outputs | other[1]
        groups.append((nodes, outputs))
    return [
        _Group(sorted(nodes, key=lambda node: node.serial), dict(sorted(outputs.items())))
        for nodes, outputs in groups
    ]


def _maps(passes: Sequence[Pass], q: int) -> Iterator[_Map]:
    """A map for each pass, but a dense pass absorbs the twists and permutations beside it."""
    run: list[Pass] = []

    def reads(one: Pass) -> int:
        return sum(isinstance(value, Read) for value in one.values)

    def flushed() -> Iterator[_Map]:
        if any(reads(one) >= _DENSE for one in run):
            yield partial(multiply_out, run.copy(), q=q)
        else:
            yield from (partial(follow, one, q=q) for one in run)
        run.clear()

    for one in passes:
        if reads(one) > 1 and (reads(one) < _DENSE or any(reads(other) > 1 for other in run)):
            yield from flushed()
        run.append(one)
        if 1 < reads(one) < _DENSE:
            yield from flushed()
    yield from flushed()


def _loads(x: Vectors) -> Vectors:
    """The array after a trip through memory. Its zeros stay known."""
    return [node and VectorNode("load", at=LANES * i) for i, node in enumerate(x)]


def _widest(y: Vectors) -> int:
    return max(len(group.outputs) for group in _groups(y))


def _merged(maps: Iterator[_Map], x: Vectors) -> Iterator[Vectors]:
    """The outputs of each pass over memory. A map joins a pass unless its groups grow too large."""
    y = loaded = _loads(x)
    for apply in maps:
        further = apply(y)
        if y is not loaded and _widest(further) > max(_MOST_VECTORS, _widest(y)):
            yield y
            loaded = _loads(y)
            further = apply(loaded)
        y = further
    yield y


def _loop(f: Avx2, groups: Sequence[_Group], source: Place, target: Place) -> None:
    for iteration in f.loop(len(groups)):
        done: dict[VectorNode | None, Vector] = {None: f.constant(0)}
        places = np.array([list(group.outputs) for group in groups])[iteration].T
        waiting = list(zip(places, groups[0].outputs.values(), strict=True))
        # Every load comes before any store, so a group may work in place.
        for nodes in zip(*(group.nodes for group in groups), strict=True):
            node = nodes[0]
            if node.kind == "load":
                done[node] = source.load(f, np.array([one.at for one in nodes]))
            else:
                done[node] = record(f, nodes, [done[operand] for operand in node.operands])
                for at, output in waiting:
                    if output is node:
                        target.store(f, at, done[node])
        for at, output in waiting:
            if output is None or output.kind == "load":
                target.store(f, at, done[output])


def _pass_over_memory(f: Avx2, groups: Sequence[_Group], source: Place, target: Place) -> None:
    alike = defaultdict(list)
    for group in groups:
        # A loop reduces for its worst iteration, so those with larger inputs get their own.
        starts = [source.start + at for at in group.inputs()]
        worst = max((int(source.buffer.bound[at : at + LANES].max()) for at in starts), default=0)
        growth = (worst // f.modulus).bit_length()
        alike[form(group.nodes, group.outputs.values()), growth].append(group)
    for iterations in alike.values():
        _loop(f, iterations, source, target)


def layers(
    f: Avx2, passes: Sequence[Pass], source: Place, filled: int, target: Place, size: int
) -> None:
    """Record passes modulo f.q that take `size` coefficients from the source to the target.

    Past its first `filled` entries, the source counts as zero.
    """
    given = whole_vectors(filled) // LANES
    x: Vectors = [VectorNode("load") if i < given else None for i in range(size // LANES)]
    for y in _merged(_maps(passes, f.modulus), x):
        groups = _groups(y)
        kept = (node and (node.kind, node.at) == ("load", LANES * i) for i, node in enumerate(y))
        if source == target and all(kept):
            continue
        in_place = all(set(group.inputs()) <= set(group.outputs) for group in groups)
        place = target if source != target or in_place else guarded_scratch(f, size)
        _pass_over_memory(f, groups, source, place)
        source = place
    if source != target:
        layers(f, [], source, size, target, size)
