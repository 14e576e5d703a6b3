"""A strategy's passes as arithmetic on whole vectors, in which zeros and signs cost nothing."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import count
from typing import Any

import numpy as np

from ringlab.arithmetic.modular import centre
from ringlab.errors import NotApplicable
from ringlab.operators.maps import Map
from ringlab.operators.passes import Pass
from ringlab.operators.values import Add, Dot, Negate, Read, Value, factor_on

LANES = 8
_HALF = LANES // 2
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
    """Of a load: which vector of the array."""
    birth: int = field(default_factory=lambda: next(_births))
    """Butterflies of one pass make their nodes in the same order."""


type Vectors = list[Node | None]
"""An array, vector by vector. None is zero."""


def _add(x: Node | None, y: Node | None, sign: int) -> Node | None:
    if y is None:
        return x
    if y.kind == "negate":
        return _add(x, y.operands[0], -sign)
    if x is None:
        return y if sign > 0 else Node("negate", (y,))
    if x.kind == "negate":
        return _add(None, _add(x.operands[0], y, -sign), -1)
    return Node("add" if sign > 0 else "sub", (x, y))


def _times(first: Factor, second: Factor, q: int) -> Factor:
    return tuple((u * v + q // 2) % q - q // 2 for u, v in zip(first, second, strict=True))


def _dot(terms: Iterable[tuple[Factor, Node | None]], q: int) -> Node | None:
    """Σ factor·x. A product of a product is one product."""
    kept: dict[Node, Factor] = {}
    for factor, x in terms:
        while x and len(x.operands) == 1:
            factor, x = (
                _times(factor, x.factors[0] if x.factors else (-1,) * LANES, q),
                x.operands[0],
            )
        if x in kept:
            factor = tuple(centre(u + v, q) for u, v in zip(factor, kept.pop(x), strict=True))
        if x and any(factor):
            kept[x] = factor
    if len(kept) == 1 and set(*kept.values()) in ({1}, {-1}):
        [(x, factor)] = kept.items()
        return _add(None, x, factor[0])
    return Node("dot", tuple(kept), tuple(kept.values())) if kept else None


def _follow(one: Pass, x: Vectors, q: int) -> Vectors:
    """The pass as it is written, eight turns at a time."""
    refusal = NotApplicable(f"the pass “{one.title}” does not act on vectors of {LANES} lanes")
    order = np.argsort(one.spread(next(iter(one.writes)).on(one.grid)))
    if len(order) % LANES:
        raise refusal

    def by_lane(values: Any) -> Any:
        return one.spread(values)[order].reshape(-1, LANES)

    def halves(positions: Any, taken: Any = True) -> Any:
        """Which half vectors these are, or −1. One may reach into the operand's zero tail."""
        at, used = (by_lane(values).reshape(-1, _HALF) for values in (positions, taken))
        whole = at[:, :1] // _HALF * _HALF + np.arange(_HALF)
        if not np.where(used, at == whole, whole >= one.inputs)[used.any(axis=1)].all():
            raise refusal
        return np.where(used[:, 0], at[:, 0] // _HALF, -1)

    def gathered(array: Vectors, places: Any) -> Iterator[Node | None]:
        for first, second in places.reshape(-1, 2).tolist():
            u, v = array[first // 2], array[second // 2]
            if first == second == -1:
                yield None
            elif first % 2 == 0 and second in (first + 1, -1):
                yield u
            elif u and v and min(first, second) >= 0 and first % 2 == second % 2:
                yield Node("high" if first % 2 else "low", (u, v))
            else:
                raise refusal

    done: dict[Value, Vectors] = {}
    for value in one.values:
        match value:
            case Read():
                done[value] = list(gathered(x, halves(*one.locate(value))))
            case Add(left, right, sign):
                done[value] = [_add(*xy, sign) for xy in zip(done[left], done[right], strict=True)]
            case Negate(operand, None):
                done[value] = [_add(None, y, -1) for y in done[operand]]
            case Dot(terms):
                tables = (by_lane(centre(factor_on(c, one.grid), q)).tolist() for c, _ in terms)
                columns = (
                    zip(map(tuple, table), done[v], strict=True)
                    for table, (_, v) in zip(tables, terms, strict=True)
                )
                done[value] = [_dot(row, q) for row in zip(*columns, strict=True)]
            case _:
                raise refusal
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
    def multiplies(x: Node) -> bool:
        summed = x.kind in ("add", "sub", "negate")
        return x.kind == "dot" or (summed and any(map(multiplies, x.operands)))

    @cache
    def times(x: Node | None) -> Node | None:
        if x is None or not multiplies(x):
            return _dot([(factor, x)], q)
        if x.kind == "dot":
            return _dot(zip((_times(c, factor, q) for c in x.factors), x.operands, strict=True), q)
        *first, last = map(times, x.operands)
        return _add(first[0] if first else None, last, 1 if x.kind == "add" else -1)

    for x in sorted(filter(None, y), key=lambda node: node.birth):
        times(x)
    return list(map(times, y))


def ancestry(outputs: Iterable[Node], known: Iterable[Node] = ()) -> Sequence[Node]:
    """All that the outputs depend on and is not known yet, each after its operands."""
    seen = set(known)

    def visit(node: Node) -> Iterator[Node]:
        if node not in seen:
            seen.add(node)
            for operand in node.operands:
                yield from visit(operand)
            yield node

    return [node for output in outputs for node in visit(output)]
