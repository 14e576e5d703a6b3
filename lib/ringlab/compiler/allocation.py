"""Register allocation for one block, in two steps with the scheduler between them.

`spill` makes the code fit the registers in the order in which it was written. The scheduler keeps
it so, and `assign` then only has to hand out numbers.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from ringlab.compiler.ir.code import Instruction
from ringlab.compiler.ir.values import Vector

_SLACK = 5
"""The registers that resident constants must leave free, so that the scheduler has a choice."""
_NEAR = 64
"""A constant gives up its register if its next use is more instructions away than this."""


@dataclass(frozen=True)
class Moves:
    """The instructions with which a machine moves values.

    `copy(new, old)` goes from one register to another, and `save(x)` spills a value. `restore(new,
    old)` loads a spilled value or a constant.
    """

    copy: Callable[[Vector, Vector], Instruction]
    save: Callable[[Vector], Instruction]
    restore: Callable[[Vector, Vector], Instruction]


def _uses(code: Sequence[Instruction]) -> dict[Vector, list[int]]:
    """For each value, the numbers of the instructions that read it, from the last to the first."""
    uses = defaultdict(list)
    for i in reversed(range(len(code))):
        for x in set(code[i].operands):
            uses[x].append(i)
    return uses


def _renamed(one: Instruction, names: dict[Vector, Vector]) -> Instruction:
    operands = tuple(names.get(x, x) for x in one.operands)
    if operands == one.operands:
        return one
    low = one.low and names.get(one.low, one.low)
    return Instruction(
        one.text, one.unit, one.result, operands, one.access, one.tied, low, one.second
    )


def untied(code: Sequence[Instruction], moves: Moves) -> Iterator[Instruction]:
    """The same code, with a copy of each value that is overwritten but is still needed."""
    uses = _uses(code)
    for i, one in enumerate(code):
        for k, x in enumerate(one.overwritten):
            if uses[x][0] > i or x.table is not None:
                copy = replace(x, table=None)
                yield moves.copy(copy, x)
                one = replace(one, operands=(*one.operands[:k], copy, *one.operands[k + 1 :]))
        yield one


def low_values(code: Sequence[Instruction]) -> set[Vector]:
    """The values that must lie in the lower half of the registers.

    If such a value is written over an operand, then that operand must lie there too.
    """
    low = {one.low for one in code if one.low}
    for one in reversed(code):
        if one.tied and one.result in low:
            low.add(one.operands[0])
    return low


def resident(code: Sequence[Instruction], registers: int) -> list[Vector]:
    """The constants that are worth a register for the whole loop, with the most used ones first."""
    uses = _uses(code)
    live = most_live = 0
    for i, one in enumerate(code):
        if one.result is not None:
            live += 1
        live -= sum(x.table is None and uses[x][0] == i for x in set(one.operands))
        most_live = max(most_live, live)
    fixed = Counter(x for one in code for x in one.operands if x.table is not None)
    ranked = [x for x, _ in fixed.most_common() if x.table is not None and len(x.table) == 1]
    return ranked[: min(max(1, registers - most_live - _SLACK), registers // 3)]


def spill(
    code: Sequence[Instruction], kept: Collection[Vector], room: tuple[int, int], moves: Moves
) -> list[Instruction]:
    """The same code, with loads of its constants, and with spills where the registers run out.

    The value that is spilled is the one whose next use is farthest away. The constants in `kept`
    have registers of their own. `room` says how many other registers there are, and how many of
    those are in the lower half.
    """
    uses, low = _uses(code), low_values(code)
    result: list[Instruction] = []
    saved: set[Vector] = set()
    # Each value that is in a register, with its present name: every restore gives it a new one.
    held: dict[Vector, Vector] = {}

    def make_room(new: Vector, busy: Collection[Vector]) -> None:
        limits = [(low, room[1]), (held, room[0])] if new in low else [(held, room[0])]
        for among, limit in limits:
            if len(held) < limit:
                continue
            competing = [x for x in held if x in among]
            if len(competing) >= limit:
                x = max((x for x in competing if x not in busy), key=lambda x: uses[x][-1])
                if x.table is None and x not in saved:
                    saved.add(x)
                    result.append(moves.save(x))
                del held[x]

    for i, one in enumerate(code):
        operands = [x for x in dict.fromkeys(one.operands) if x not in kept]
        for x in operands:
            if x not in held:
                if x.table is None and x not in saved:
                    raise ValueError("a vector cannot cross the edge of a loop")
                make_room(x, operands)
                held[x] = Vector(x.routine, x.bits, x.bound)
                result.append(moves.restore(held[x], x))
        renamed = _renamed(one, held)
        for x in operands:
            uses[x].pop()
            if not uses[x] or (x.table is not None and uses[x][-1] > i + _NEAR):
                del held[x]
        for x in one.results:
            if uses[x]:
                make_room(x, [*operands, *one.results])
                held[x] = x
        result.append(renamed)
    return result


def assign(
    code: Sequence[Instruction], kept: dict[Vector, int], registers: int, moves: Moves
) -> Iterator[tuple[Instruction, dict[Vector, int]]]:
    """Each instruction, with the number of the register of each of its values.

    The code must already fit the registers. If it has low values, one register must always be free.
    """
    uses, low, where = _uses(code), low_values(code), dict(kept)
    free = [r for r in range(registers) if r not in kept.values()]
    for i, one in enumerate(code):
        dying = [x for x in dict.fromkeys(one.operands) if uses[x][0] == i and x not in kept]
        soon = free + [where[x] for x in dying]
        if one.result in low and not one.tied and min(soon) >= registers // 2:
            # The lower half is full, so a value that need not lie there moves to the upper half.
            evicted = next(
                x for x, r in where.items() if r < registers // 2 and x not in low and x not in kept
            )
            moved, old = replace(evicted), where[evicted]
            where[evicted] = free.pop()
            free.append(old)
            yield moves.copy(moved, evicted), {evicted: old, moved: where[evicted]}
        places = {x: where[x] for x in one.operands}
        free += [where.pop(x) for x in dying]
        for k, x in enumerate(one.results):
            chosen = min(free) if x in low else max(free)
            places[x] = where[x] = places[one.operands[k]] if one.tied else chosen
            free.remove(where[x])
        # Of two results, one may be of no use.
        free += [where.pop(x) for x in one.results if not uses[x]]
        yield one, places
