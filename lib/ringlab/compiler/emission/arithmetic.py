"""A graph's nodes as a routine's instructions."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from ringlab.compiler.ir import graph
from ringlab.compiler.ir.graph import Call, Dot, Negation, Node, Result, Sum
from ringlab.compiler.ir.routine import Routine, largest
from ringlab.compiler.ir.values import Lanes, Vector, Wide

_LONG = 4
"""The terms of a sum from which it may pay to make several at once."""

type _Terms = Sequence[tuple[Vector, Lanes]]


def _is_small(routine: Routine, terms: _Terms) -> bool:
    """Whether the sum needs no reduction, as for an operand of −1, 0 and 1."""
    if len(terms) == 1 and abs(terms[0][1].entries).max() <= 1:
        return True
    bound = sum(x.bound * abs(c.entries).astype(float) for x, c in terms)
    return bool(np.max(bound) <= largest(routine.word) // 2)


def _dot(routine: Routine, terms: _Terms, plus: Vector | None) -> Vector:
    """plus + Σ x·c."""
    by_halves = routine.width == 32 and terms[0][0].bits == 16 and len(terms) > 1
    y: Vector | None
    if routine.q is None and by_halves:
        y = routine.finish(routine.accumulate(None, terms))
    elif routine.q is None or (_is_small(routine, terms) and not by_halves):
        y = plus if routine.q is None else None
        plus = None if y else plus
        for x, c in terms:
            y = routine.mul(x, c, y)
        assert y
    elif len(terms) == 1 or routine.q % 2 == 0:
        for x, c in terms:
            plus = routine.times(x, c, plus)
        assert plus
        return plus
    else:
        y = routine.dot(terms)
    return y if plus is None else plus + y


def _side_by_side(routine: Routine, sums: Sequence[_Terms]) -> list[Vector]:
    """Sums of products of the same vectors, which then pass through the registers only once."""
    totals: list[Wide | None] = [None] * len(sums)
    for first in range(0, len(sums[0]), routine.terms_at_once):
        for i, terms in enumerate(sums):
            chunk = terms[first : first + routine.terms_at_once]
            forms = [(x, routine.montgomery(c, routine.word)) for x, c in chunk]
            totals[i] = routine.accumulate(totals[i], forms)
    return [routine.finish(total) for total in totals if total]


def _by_pressure(nodes: Sequence[Node], outputs: Sequence[Node]) -> Iterator[Node]:
    """In the order of their birth, but a sum that frees a register goes as soon as it can."""
    users: dict[Node, list[Node]] = {x: [] for x in nodes}
    for x in nodes:
        for operand in dict.fromkeys(x.operands):
            users[operand].append(x)
    done, touched = {x for x in nodes if type(x) is Node}, set[Node]()

    def frees(x: Node) -> bool:
        """Alone, or together with a sum of the same operands."""
        ready = touched.issuperset(x.operands) and isinstance(x, Sum | Negation)
        rivals = (
            [u for u in users[y] if u not in done and u.operands != x.operands] for y in x.operands
        )
        return ready and not all(rivals)

    for first in nodes:
        waiting = [first]
        while waiting:
            x = waiting.pop()
            if x not in done and (x is first or frees(x)):
                done.add(x)
                touched.update([x, *x.operands])
                yield x
                near = (u for y in [x, *x.operands] if not isinstance(y, Call) for u in users[y])
                waiting += sorted(set(near) - done, key=lambda u: -u.birth)


def recorded(
    routine: Routine, loaded: dict[Node, Vector], outputs: Sequence[Node]
) -> Iterator[tuple[Node, Vector]]:
    """Record what the outputs need, and give each node with its value as soon as it has one."""
    nodes, values = graph.needed(outputs), dict(loaded)
    uses = Counter([*outputs, *(x for node in nodes for x in node.operands)])
    results = {(x.operands[0], x.number): x for x in nodes if isinstance(x, Result)}
    # A product that is only added to something is made with that sum.
    merged = {
        x.operands[1]
        for x in nodes
        if isinstance(x, Sum) and x.sign > 0 and isinstance(y := x.operands[1], Dot)
        if uses[y] == 1 and y.modulus == x.modulus and y.birth == x.birth - 1
    }

    rows = defaultdict[tuple[Node, ...], list[Node]](list)
    """The long sums that are still to be made, by their operands."""
    for x in nodes:
        if isinstance(x, Dot) and len(x.operands) >= _LONG and x.modulus.value % 2:
            routine.has_long_sums = True
            if routine.sums_at_once > 1:
                rows[x.operands].append(x)
                merged.discard(x)

    def terms(node: Node) -> _Terms:
        assert isinstance(node, Dot)
        return [(values[x], Lanes(c)) for x, c in zip(node.operands, node.constants, strict=True)]

    yield from loaded.items()
    for node in _by_pressure(nodes, outputs):
        routine.modulo(node.modulus.reducing)
        match node:
            case Sum((x, y)) if y in merged:
                values[node] = _dot(routine, terms(y), values[x])
            case Sum((x, y), _, sign):
                values[node] = routine.add(values[x], values[y], sign)
            case Negation((x,)):
                values[node] = -values[x]
            case Dot(operands) if node in rows[operands]:
                batch = [node, *(x for x in rows[operands] if x is not node)][
                    : routine.sums_at_once
                ]
                rows[operands] = [x for x in rows[operands] if x not in batch]
                values |= zip(batch, _side_by_side(routine, list(map(terms, batch))), strict=True)
            case Dot() if node not in merged and node not in values:
                values[node] = _dot(routine, terms(node), None)
            case Call(function=function, arguments=arguments):
                given = [values[x] if x else None for x in arguments]
                for number, value in function(routine, given):
                    if result := results.get((node, number)):
                        values[result] = value
                        yield result, value
                        routine.modulo(node.modulus.reducing)
        if node in values and not isinstance(node, Result):
            yield node, values[node]
