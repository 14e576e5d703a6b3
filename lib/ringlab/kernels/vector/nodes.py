"""Arithmetic on whole vectors as a graph, in which zeros and signs cost nothing."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import count

from ringlab.arithmetic.modular import centre

_births = count()

type Factor = tuple[int, ...]
"""By lane."""


@dataclass(frozen=True, eq=False)
class Node:
    """One of "load", "add", "sub", "negate" and "dot"; or "low" or "high" halves of two."""

    kind: str
    operands: tuple["Node", ...] = ()
    factors: tuple[Factor, ...] = ()
    at: int = 0
    """Of a load: its place in the array."""
    birth: int = field(default_factory=lambda: next(_births))
    """Butterflies of one pass make their nodes in the same order."""


type Vectors = list[Node | None]
"""An array, vector by vector. None is zero."""


def add(x: Node | None, y: Node | None, sign: int) -> Node | None:
    if y is None:
        return x
    if y.kind == "negate":
        return add(x, y.operands[0], -sign)
    if x is None:
        return y if sign > 0 else Node("negate", (y,))
    if x.kind == "negate":
        return add(None, add(x.operands[0], y, -sign), -1)
    return Node("add" if sign > 0 else "sub", (x, y))


def lanewise(first: Factor, second: Factor, q: int) -> Factor:
    return tuple((u * v + q // 2) % q - q // 2 for u, v in zip(first, second, strict=True))


def dot(terms: Iterable[tuple[Factor, Node | None]], q: int) -> Node | None:
    """Σ factor·x. A product of a product is one product."""
    kept: dict[Node, Factor] = {}
    for factor, x in terms:
        while x and len(x.operands) == 1:
            factor, x = (
                lanewise(factor, x.factors[0] if x.factors else (-1,) * len(factor), q),
                x.operands[0],
            )
        if x in kept:
            factor = tuple(centre(u + v, q) for u, v in zip(factor, kept.pop(x), strict=True))
        if x and any(factor):
            kept[x] = factor
    if len(kept) == 1 and set(*kept.values()) in ({1}, {-1}):
        [(x, factor)] = kept.items()
        return add(None, x, factor[0])
    return Node("dot", tuple(kept), tuple(kept.values())) if kept else None
