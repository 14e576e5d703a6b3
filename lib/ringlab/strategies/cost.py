"""Operation counts. Work on coefficients that are known to be zero is left out."""

from collections import Counter
from collections.abc import Iterator
from math import prod
from typing import Any

import numpy as np

from ringlab.operators.division import Remainder
from ringlab.operators.maps import Map
from ringlab.operators.passes import Pass
from ringlab.operators.values import Add, Dot, Read, Value, factor_on
from ringlab.report import Table
from ringlab.strategies.tree import Node, operator_map, portions
from ringlab.transforms.step import Lift

_GENERAL, _CONSTANT, _ADDITIONS = _COLUMNS = "products", "products by constants", "additions"


def _count_pass(one: Pass, live: Any, counts: Counter[str]) -> Any:
    """Count one pass, and return which of its outputs can be non-zero."""
    alive: dict[Value, Any] = {}
    for value in one.values:
        parts = [alive[operand] for operand in value.operands()]
        if isinstance(value, Read):
            places, reads = one.locate(value)
            parts = [live[places] & reads]
        if isinstance(value, Dot):
            sizes = [abs(factor_on(factor, one.grid)) for factor, _ in value.terms]
            parts = [part & (size > 0) for part, size in zip(parts, sizes, strict=True)]
            counts[_CONSTANT] += sum(
                int((part & (size > 1)).sum()) for part, size in zip(parts, sizes, strict=True)
            )
        terms = sum(parts, np.zeros(one.shape, int))
        alive[value] = terms > 0
        if isinstance(value, Add | Dot):
            counts[_ADDITIONS] += int((terms - alive[value]).sum())
    result = np.zeros(one.outputs, bool)
    for at, value in one.writes.items():
        result[one.spread(at.on(one.grid))] = one.spread(alive[value])
    return result


def _count_map(operators: Map, live: Any, counts: Counter[str]) -> Any:
    for operator in operators:
        if isinstance(operator, Remainder):
            turns, sizes = operator.length - operator.degree, abs(operator.relation.coefficients)
            counts[_CONSTANT] += turns * int((sizes > 1).sum())
            counts[_ADDITIONS] += turns * int((sizes > 0).sum())
            live = np.ones(operator.outputs, bool)
        else:
            live = _count_pass(operator, live, counts)
    return live


def _counts(node: Node, a: Any, b: Any) -> Iterator[tuple[str, Counter[str]]]:
    product, step, counts = node.product, node.step, Counter[str]()
    if step is None:
        terms = product.b_size * prod(product.b_shape)
        counts[_GENERAL], counts[_ADDITIONS] = 0 if node.by_signs else terms, terms - product.c_size
        yield "schoolbook by signs" if node.by_signs else "schoolbook", counts
        return
    if isinstance(step, Lift):
        k = len(step.children)
        counts[_CONSTANT] = counts[_ADDITIONS] = product.c_size * (k * (k - 1) // 2 + k - 1)
        parts = [[a] * k, [b] * k]
    else:
        parts = []
        for side, live in ("a", a), ("b", b):
            live = _count_map(operator_map(step, side), live, counts)
            parts.append([live[portion] for portion in portions(step, side)])
        _count_map(step.back, np.ones(portions(step, "c")[-1].stop, bool), counts)
    yield step.name, counts
    for child, left, right in zip(node.children, *parts, strict=True):
        yield from _counts(child, left, right)


def cost(root: Node) -> Table:
    """One row for each kind of step, with both operands and the way back, and then the total."""
    totals: dict[str, Counter[str]] = {}
    everything = (np.ones(size, bool) for size in (root.product.a_size, root.product.b_size))
    for name, counts in _counts(root, *everything):
        totals.setdefault(name, Counter()).update(counts)
    totals["total"] = sum(totals.values(), Counter())
    rows = ({"step": name} | {c: counts[c] for c in _COLUMNS} for name, counts in totals.items())
    note = "Counted, not timed. Reductions and the final scaling are not included."
    return Table(rows, "Operations on coefficients in one product", note)
