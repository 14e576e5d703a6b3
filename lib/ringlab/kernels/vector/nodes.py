"""Arithmetic on whole vectors as a graph, in which zeros and signs cost nothing.

`neon_layers` and `blocks` both run a strategy's passes on these nodes in place of numbers. They
then find the butterflies in the graph, and record those of one form as the iterations of a loop.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import numpy as np

from ringlab.arithmetic.modular import centre
from ringlab.compiler.ir.routine import Routine
from ringlab.compiler.ir.values import Lanes, Vector
from ringlab.operators.passes import Pass
from ringlab.operators.values import Add, Dot, Negate, Value, factor_on

_serials = count()

type Factor = tuple[int, ...]
"""A constant for each lane."""


@dataclass(frozen=True, eq=False)
class VectorNode:
    """One operation on whole vectors.

    Its kind is "load", "add", "sub" or "negate"; "dot", for a sum of products by constants; or
    "low" or "high", which joins those halves of two vectors.
    """

    kind: str
    operands: tuple["VectorNode", ...] = ()
    factors: tuple[Factor, ...] = ()
    """For "dot": the constant of each operand."""
    at: int = 0
    """For "load": its place in the array."""
    serial: int = field(default_factory=lambda: next(_serials))
    """When it was made. The butterflies of one pass all make their nodes in the same order."""


type Vectors = list[VectorNode | None]
"""An array, vector by vector. None stands for a vector of zeros."""


def add(x: VectorNode | None, y: VectorNode | None, sign: int) -> VectorNode | None:
    """x + sign·y. A negation moves outwards, until a later sum or product absorbs it."""
    if y is None:
        return x
    if y.kind == "negate":
        return add(x, y.operands[0], -sign)
    if x is None:
        return y if sign > 0 else VectorNode("negate", (y,))
    if x.kind == "negate":
        return add(None, add(x.operands[0], y, -sign), -1)
    return VectorNode("add" if sign > 0 else "sub", (x, y))


def lanewise(first: Factor, second: Factor, q: int) -> Factor:
    """The product of two constants, lane by lane, centred modulo q."""
    return tuple((u * v + q // 2) % q - q // 2 for u, v in zip(first, second, strict=True))


def dot(terms: Iterable[tuple[Factor, VectorNode | None]], q: int) -> VectorNode | None:
    """Σ factor·x. If x is itself a negation or a single product, the two constants merge."""
    kept: dict[VectorNode, Factor] = {}
    for factor, x in terms:
        while x and len(x.operands) == 1:
            inner = x.factors[0] if x.kind == "dot" else (-1,) * len(factor)
            factor = lanewise(factor, inner, q)
            x = x.operands[0]
        if x in kept:
            factor = tuple(centre(u + v, q) for u, v in zip(factor, kept.pop(x), strict=True))
        if x and any(factor):
            kept[x] = factor
    if len(kept) == 1 and set(*kept.values()) in ({1}, {-1}):
        [(x, factor)] = kept.items()
        return add(None, x, factor[0])
    return VectorNode("dot", tuple(kept), tuple(kept.values())) if kept else None


def arithmetic(
    one: Pass, value: Value, done: Mapping[Value, Vectors], by_lane: Callable[[Any], Any], q: int
) -> Vectors | None:
    """The nodes of a sum, a negation or a product in a pass; None for any other value.

    `done` has the nodes of its operands, and `by_lane` sorts the pass's iterations into vectors.
    """
    match value:
        case Add(left, right, sign):
            return [add(x, y, sign) for x, y in zip(done[left], done[right], strict=True)]
        case Negate(operand, None):
            return [add(None, y, -1) for y in done[operand]]
        case Dot(terms):
            columns = []
            for constant, operand in terms:
                factors = by_lane(centre(factor_on(constant, one.grid), q)).tolist()
                columns.append(zip(map(tuple, factors), done[operand], strict=True))
            return [dot(row, q) for row in zip(*columns, strict=True)]
    return None


def form(nodes: Sequence[VectorNode], outputs: Iterable[VectorNode | None]) -> tuple[object, ...]:
    """A butterfly without its places and constants. Those of equal form can share a loop."""
    number: dict[VectorNode | None, int] = {node: i for i, node in enumerate(nodes)}
    operations = ((node.kind, *map(number.get, node.operands)) for node in nodes)
    return *operations, *map(number.get, outputs)


def record(f: Routine, iterations: Sequence[VectorNode], operands: Sequence[Vector]) -> Vector:
    """Record any operation but a load in a loop's body, given its node in each iteration."""
    kind = iterations[0].kind
    if kind == "dot":
        factors = np.array([node.factors for node in iterations]).swapaxes(0, 1)
        return f.dot(list(zip(operands, map(Lanes, factors), strict=True)))
    if kind == "negate":
        return -operands[0]
    x, y = operands
    if kind in ("low", "high"):
        low, high = f.zip(x, y, f.lanes() // 2)
        return low if kind == "low" else high
    return x + y if kind == "add" else x - y
