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
"""Registers that constants leave to the scheduler."""
_NEAR = 64
"""A constant that waits for more instructions than this is loaded again."""


@dataclass(frozen=True)
class Moves:
    """How a machine moves a value: (new, old) for a copy and for a load from the stack or table."""

    copy: Callable[[Vector, Vector], Instruction]
    save: Callable[[Vector], Instruction]
    restore: Callable[[Vector, Vector], Instruction]


def _uses(code: Sequence[Instruction]) -> dict[Vector, list[int]]:
    """Where each value is read, the last place first."""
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
    """With a copy of each accumulator that is needed again."""
    uses = _uses(code)
    for i, one in enumerate(code):
        for k, x in enumerate(one.operands[: len(one.results)] if one.tied else ()):
            if uses[x][0] > i or x.table is not None:
                copy = replace(x, table=None)
                yield moves.copy(copy, x)
                one = replace(one, operands=(*one.operands[:k], copy, *one.operands[k + 1 :]))
        yield one


def low_values(code: Sequence[Instruction]) -> set[Vector]:
    """Those that need a low register, with the accumulators that become them."""
    low = {one.low for one in code if one.low}
    for one in reversed(code):
        if one.tied and one.result in low:
            low.add(one.operands[0])
    return low


def resident(code: Sequence[Instruction], registers: int) -> list[Vector]:
    """The constants that are worth a register for the whole loop."""
    uses, alive, most = _uses(code), 0, 0
    for i, one in enumerate(code):
        dying = sum(x.table is None and uses[x][0] == i for x in set(one.operands))
        alive += (one.result is not None) - dying
        most = max(most, alive)
    fixed = Counter(x for one in code for x in one.operands if x.table is not None)
    ranked = [x for x, _ in fixed.most_common() if x.table is not None and len(x.table) == 1]
    return ranked[: min(max(1, registers - most - _SLACK), registers // 3)]


def spill(
    code: Sequence[Instruction], kept: Collection[Vector], room: tuple[int, int], moves: Moves
) -> list[Instruction]:
    """Load constants, and where there is no room put away the value that is needed last.

    `room` counts all registers and the low ones, apart from those of the constants in `kept`.
    """
    uses, low, result = _uses(code), low_values(code), list[Instruction]()
    held, saved = dict[Vector, Vector](), set[Vector]()

    def make_room(new: Vector, busy: Collection[Vector]) -> None:
        limits = [(low, room[1]), (held, room[0])] if new in low else [(held, room[0])]
        for among, limit in limits:
            if len(held) >= limit and len(rivals := [x for x in held if x in among]) >= limit:
                x = max((x for x in rivals if x not in busy), key=lambda x: uses[x][-1])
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
    """Each instruction with the registers of its values. One register must always be free."""
    uses, low, where = _uses(code), low_values(code), dict(kept)
    free = [r for r in range(registers) if r not in kept.values()]
    for i, one in enumerate(code):
        dying = [x for x in dict.fromkeys(one.operands) if uses[x][0] == i and x not in kept]
        soon = free + [where[x] for x in dying]
        if one.result in low and not one.tied and min(soon) >= registers // 2:
            guest = next(
                x for x, r in where.items() if r < registers // 2 and x not in low and x not in kept
            )
            moved, old, where[guest] = replace(guest), where[guest], free.pop()
            free.append(old)
            yield moves.copy(moved, guest), {guest: old, moved: where[guest]}
        places = {x: where[x] for x in one.operands}
        free += [where.pop(x) for x in dying]
        for k, x in enumerate(one.results):
            chosen = (min if x in low else max)(free)
            places[x] = where[x] = places[one.operands[k]] if one.tied else chosen
            free.remove(where[x])
        # Of two results, one may be of no use.
        free += [where.pop(x) for x in one.results if not uses[x]]
        yield one, places
