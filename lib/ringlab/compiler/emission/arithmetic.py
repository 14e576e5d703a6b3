"""A graph's nodes as a routine's instructions."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from ringlab.arithmetic.words import largest
from ringlab.compiler.ir import graph
from ringlab.compiler.ir.graph import Addition, CallResult, Dot, Negation, Node, OpaqueCall
from ringlab.compiler.ir.routine import Routine
from ringlab.compiler.ir.values import Lanes, Vector, Wide

_LONG = 4
"""If sums have at least this many terms, it may pay to make several of them side by side."""

type _Terms = Sequence[tuple[Vector, Lanes]]


def _is_small(routine: Routine, terms: _Terms) -> bool:
    """Whether the sum needs no reduction, as for an operand of −1, 0 and 1."""
    if len(terms) == 1 and abs(terms[0][1].entries).max() <= 1:
        return True
    bound = sum(x.bound * abs(c.entries).astype(float) for x, c in terms)
    return bool(np.max(bound) <= largest(routine.word) // 2)


def _unreduced(routine: Routine, terms: _Terms, plus: Vector | None) -> Vector:
    """plus + Σ x·c, in plain words."""
    for x, c in terms:
        plus = routine.mul(x, c, plus)
    assert plus
    return plus


def _dot(routine: Routine, terms: _Terms, plus: Vector | None) -> Vector:
    """plus + Σ x·c, in the cheapest way that the machine and the modulus allow."""
    by_halves = routine.width == 32 and terms[0][0].bits == 16 and len(terms) > 1
    if routine.q is None and by_halves:
        y = routine.finish(routine.accumulate(None, terms))
    elif routine.q is None:
        return _unreduced(routine, terms, plus)
    elif _is_small(routine, terms) and not by_halves:
        y = _unreduced(routine, terms, None)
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


def _by_pressure(nodes: Sequence[Node]) -> Iterator[Node]:
    """The nodes in their own order, but a sum that frees a register goes as soon as it can."""
    users: dict[Node, list[Node]] = {x: [] for x in nodes}
    for x in nodes:
        for operand in dict.fromkeys(x.operands):
            users[operand].append(x)
    done, touched = {x for x in nodes if type(x) is Node}, set[Node]()

    def frees(x: Node) -> bool:
        """Whether x can be made now, and is an operand's last use but for sums of the same two."""
        ready = touched.issuperset(x.operands) and isinstance(x, Addition | Negation)
        other_users = (
            [u for u in users[y] if u not in done and u.operands != x.operands] for y in x.operands
        )
        return ready and not all(other_users)

    for first in nodes:
        waiting = [first]
        while waiting:
            x = waiting.pop()
            if x not in done and (x is first or frees(x)):
                done.add(x)
                touched.update([x, *x.operands])
                yield x
                near = (
                    u for y in [x, *x.operands] if not isinstance(y, OpaqueCall) for u in users[y]
                )
                waiting += sorted(set(near) - done, key=lambda u: -u.serial)


def recorded(
    routine: Routine, loaded: dict[Node, Vector], outputs: Sequence[Node]
) -> Iterator[tuple[Node, Vector]]:
    """Record what the outputs need, and give each node with its value as soon as it has one."""
    nodes, values = graph.needed(outputs), dict(loaded)
    uses = Counter([*outputs, *(x for node in nodes for x in node.operands)])
    results = {(x.operands[0], x.number): x for x in nodes if isinstance(x, CallResult)}
    # A product that is only added to something is made with that sum.
    merged = set[Node]()
    for x in nodes:
        if isinstance(x, Addition) and x.sign > 0 and isinstance(x.operands[1], Dot):
            product = x.operands[1]
            is_just_before = product.serial == x.serial - 1
            if uses[product] == 1 and product.modulus == x.modulus and is_just_before:
                merged.add(product)

    # The long sums that are still to be made, by their operands.
    rows = defaultdict[tuple[Node, ...], list[Node]](list)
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
    for node in _by_pressure(nodes):
        routine.modulo(node.modulus.reducing)
        match node:
            case Addition((x, y)) if y in merged:
                values[node] = _dot(routine, terms(y), values[x])
            case Addition((x, y), _, sign):
                values[node] = routine.add(values[x], values[y], sign)
            case Negation((x,)):
                values[node] = -values[x]
            case Dot(operands) if node in rows[operands]:
                others = [x for x in rows[operands] if x is not node]
                batch = [node, *others[: routine.sums_at_once - 1]]
                rows[operands] = [x for x in rows[operands] if x not in batch]
                values |= zip(batch, _side_by_side(routine, list(map(terms, batch))), strict=True)
            case Dot() if node not in merged and node not in values:
                values[node] = _dot(routine, terms(node), None)
            case OpaqueCall(function=function, arguments=arguments):
                given = [values[x] if x else None for x in arguments]
                for number, value in function(routine, given):
                    if result := results.get((node, number)):
                        values[result] = value
                        yield result, value
                        routine.modulo(node.modulus.reducing)
        if node in values and not isinstance(node, CallResult):
            yield node, values[node]
