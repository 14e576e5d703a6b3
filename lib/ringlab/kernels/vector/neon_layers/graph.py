"""A strategy's passes as nodes on Neon's vectors. The passes may move half vectors too."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np

from ringlab.arithmetic.modular import centre
from ringlab.errors import NotApplicable
from ringlab.kernels.vector.nodes import VectorNode, Vectors, add, arithmetic, dot, lanewise
from ringlab.operators.maps import Map
from ringlab.operators.passes import Pass
from ringlab.operators.values import Read, Value

LANES = 8
_HALF = LANES // 2


def _follow(one: Pass, x: Vectors, q: int) -> Vectors:
    """What a pass makes of an array, with its own sums and products, 8 iterations at a time."""
    refusal = NotApplicable(f"the pass “{one.title}” does not act on vectors of {LANES} lanes")
    order = np.argsort(one.spread(next(iter(one.writes)).on(one.grid)))
    if len(order) % LANES:
        raise refusal

    def by_lane(values: Any) -> Any:
        return one.spread(values)[order].reshape(-1, LANES)

    def halves(positions: Any, taken: Any = True) -> Any:
        """The number of the half vector that each four iterations access, or −1 if they do not.

        A half vector may reach into the zeros that follow the operand.
        """
        at, used = (by_lane(values).reshape(-1, _HALF) for values in (positions, taken))
        whole = at[:, :1] // _HALF * _HALF + np.arange(_HALF)
        if not np.where(used, at == whole, whole >= one.inputs)[used.any(axis=1)].all():
            raise refusal
        return np.where(used[:, 0], at[:, 0] // _HALF, -1)

    def gathered(array: Vectors, places: Any) -> Iterator[VectorNode | None]:
        """The vectors that these half vectors make, two by two."""
        for first, second in places.reshape(-1, 2).tolist():
            u, v = array[first // 2], array[second // 2]
            if first == second == -1:
                yield None
            elif first % 2 == 0 and second in (first + 1, -1):
                yield u
            elif u and v and min(first, second) >= 0 and first % 2 == second % 2:
                yield VectorNode("high" if first % 2 else "low", (u, v))
            else:
                raise refusal

    done: dict[Value, Vectors] = {}
    for value in one.values:
        if isinstance(value, Read):
            done[value] = list(gathered(x, halves(*one.locate(value))))
            continue
        nodes = arithmetic(one, value, done, by_lane, q)
        if nodes is None:
            raise refusal
        done[value] = nodes
    targets = np.concatenate([halves(at.on(one.grid)) for at in one.writes])
    if len(targets) * _HALF != one.outputs:
        raise refusal
    return list(gathered([y for v in one.writes.values() for y in done[v]], np.argsort(targets)))


def follow(operators: Map, x: Vectors, q: int) -> Vectors:
    """What these passes make of an array."""
    for one in operators:
        if not isinstance(one, Pass):
            raise NotApplicable("long division does not act on whole vectors")
        x = _follow(one, x, q)
    return x


def scaled(y: Vectors, scale: int, q: int) -> Vectors:
    """Each vector times a constant, which goes into the last products before it."""
    if scale == 1:
        return y
    factor = (centre(scale, q),) * LANES

    @cache
    def multiplies(x: VectorNode) -> bool:
        summed = x.kind in ("add", "sub", "negate")
        return x.kind == "dot" or (summed and any(map(multiplies, x.operands)))

    @cache
    def times(x: VectorNode | None) -> VectorNode | None:
        if x is None or not multiplies(x):
            return dot([(factor, x)], q)
        if x.kind == "dot":
            return dot(zip((lanewise(c, factor, q) for c in x.factors), x.operands, strict=True), q)
        *first, last = map(times, x.operands)
        return add(first[0] if first else None, last, 1 if x.kind == "add" else -1)

    for x in sorted(filter(None, y), key=lambda node: node.serial):
        times(x)
    return list(map(times, y))


def ancestry(
    outputs: Iterable[VectorNode], known: Iterable[VectorNode] = ()
) -> Sequence[VectorNode]:
    """All that the outputs depend on and is not known yet, each after its operands."""
    seen = set(known)

    def visit(node: VectorNode) -> Iterator[VectorNode]:
        if node not in seen:
            seen.add(node)
            for operand in node.operands:
                yield from visit(operand)
            yield node

    return [node for output in outputs for node in visit(output)]
