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
from ringlab.rings.workload import Workload
from ringlab.strategies.tree import BASE_PRODUCT, Node, operator_map, portions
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
            factors = [abs(factor_on(factor, one.grid)) for factor, _ in value.terms]
            pairs = list(zip(parts, factors, strict=True))
            counts[_CONSTANT] += sum(int((part & (factor > 1)).sum()) for part, factor in pairs)
            parts = [part & (factor > 0) for part, factor in pairs]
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
            iterations = operator.length - operator.degree
            factors = abs(operator.relation.coefficients)
            counts[_CONSTANT] += iterations * int((factors > 1).sum())
            counts[_ADDITIONS] += iterations * int((factors > 0).sum())
            live = np.ones(operator.outputs, bool)
        else:
            live = _count_pass(operator, live, counts)
    return live


def _counts(node: Node, a: Any, b: Any, workload: Workload) -> Iterator[tuple[str, Counter[str]]]:
    """Each step's name and counts. `a` and `b` tell which coefficients can be non-zero."""
    product, step, counts = node.product, node.step, Counter[str]()
    rows, columns = workload.rows, workload.columns
    if step is None:
        terms = rows * columns * product.b_size * prod(product.b_shape)
        counts[_GENERAL] = 0 if node.by_signs else terms
        counts[_ADDITIONS] = terms - rows * columns * product.c_size
        yield "schoolbook by signs" if node.by_signs else "schoolbook", counts
        return

    def count(operators: Map, live: Any, times: int) -> Any:
        once = Counter[str]()
        live = _count_map(operators, live, once)
        counts.update({column: times * n for column, n in once.items()})
        return live

    if isinstance(step, Lift):
        k = len(step.children)
        counts[_CONSTANT] = counts[_ADDITIONS] = rows * product.c_size * (k * (k - 1) // 2 + k - 1)
        parts = [[a] * k, [b] * k]
    else:
        parts = []
        for side, live, times in ("a", a, rows * columns), ("b", b, columns):
            is_free = side in workload.transformed + workload.reused
            live = count(operator_map(step, side), live, 0 if is_free else times)
            parts.append([live[portion] for portion in portions(step, side)])
        # The fold of a small ring is part of each base product, and comes before the sum.
        times = rows * columns if step.name == BASE_PRODUCT else rows
        count(step.inverse, np.ones(portions(step, "c")[-1].stop, bool), times)
    yield step.name, counts
    for child, left, right in zip(node.children, *parts, strict=True):
        yield from _counts(child, left, right, workload)


def cost(root: Node, workload: Workload) -> Table:
    """One row for each kind of step, with both operands and the inverse, and then the total."""
    totals: dict[str, Counter[str]] = {}
    a, b = (np.ones(size, bool) for size in (root.product.a_size, root.product.b_size))
    for name, counts in _counts(root.closed(), a, b, workload):
        totals.setdefault(name, Counter()).update(counts)
    if workload.columns > 1:
        sums = workload.rows * (workload.columns - 1)
        held = sum(leaf.product.c_size for _, leaf in root.leaves())
        totals["accumulate"] = Counter({_ADDITIONS: sums * held})
    totals["total"] = sum(totals.values(), Counter())
    rows = ({"step": name} | {c: counts[c] for c in _COLUMNS} for name, counts in totals.items())
    note = "Counted, not timed. Reductions and the final scaling are not included."
    whole = f"a {workload.rows}×{workload.columns} matrix times a vector"
    whole = whole if workload.is_matrix else "one product"
    return Table(rows, f"Operations on coefficients in {whole}", note)
