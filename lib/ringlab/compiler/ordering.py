"""List scheduling: interleave a block's instructions so that the multiplier seldom waits.

The machine here is a simple one that issues in order. It knows pipes and latencies only, and
nothing of any meter. An instruction moves up only if the rest still fits the registers.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence

import numpy as np

from ringlab.compiler.allocation import low_values
from ringlab.compiler.ir.code import Access, Instruction
from ringlab.compiler.ir.values import Vector

_WINDOW = 96
"""How far an instruction may move up."""


def _predecessors(code: Sequence[Instruction]) -> list[set[int]]:
    """For each instruction, the earlier ones that must stay before it."""
    made, before = dict[Vector, int](), list[set[int]]()
    readers: dict[Vector, list[int]] = defaultdict(list)
    accesses: list[tuple[int, Access, bool]] = []
    for i, one in enumerate(code):
        before.append({made[x] for x in one.operands if x in made})
        for x in one.overwritten:
            before[i].update(readers[x])
        for x in one.operands:
            readers[x].append(i)
        made.update(dict.fromkeys(one.results, i))
        if one.access:
            stores = one.result is None
            for j, other, stored in reversed(accesses):
                if j < i - _WINDOW:
                    break
                # A routine may work in place, so a store waits for loads from any buffer.
                may_conflict = other.buffer is one.access.buffer if stored else stores
                if may_conflict and other.overlaps(one.access):
                    before[i].add(j)
            accesses.append((i, one.access, stores))
    return before


class _Pressure:
    """How many registers, and low ones, are in use before each instruction that is left."""

    def __init__(self, code: Sequence[Instruction], kept: Collection[Vector]) -> None:
        self.code, low = code, low_values(code)
        self.readers: dict[Vector, list[int]] = defaultdict(list)
        for i, one in enumerate(code):
            for x in set(one.operands).difference(kept):
                self.readers[x].append(i)
        self.weight = {x: np.array([1, x in low]) for x in self.readers}
        self.used = np.zeros((len(code), 2), np.int64)
        for i, one in enumerate(code):
            for x in filter(self.weight.__contains__, one.results):
                self.used[i + 1 : self.readers[x][-1] + 1] += self.weight[x]

    def move_up(self, i: int, first: int, room: tuple[int, int]) -> bool:
        """Move instruction i ahead of those from `first` on if there is room, and say if it did."""
        one = self.code[i]
        operands = [x for x in set(one.operands) if x in self.weight]
        used = self.used[first : i + 1].copy()
        for x in filter(self.weight.__contains__, one.results):
            used += self.weight[x]
        for x in operands:
            if self.readers[x][-1] == i:
                since = self.readers[x][-2] + 1 - first if len(self.readers[x]) > 1 else 0
                used[since:] -= self.weight[x]
        if i > first and (used > room).any():
            return False
        self.used[first : i + 1] = used
        for x in operands:
            self.readers[x].remove(i)
        return True


def ordered(
    code: Sequence[Instruction],
    kept: Collection[Vector],
    room: tuple[int, int],
    rate: float,
    stall: Callable[[Instruction, Instruction], float] | None = None,
) -> list[Instruction]:
    """The same instructions in a better order, for a machine that issues `rate` in a cycle.

    `stall` gives the cycles that an instruction loses, or gains, by directly following another.
    """
    pressure = _Pressure(code, kept)
    before = _predecessors(code)
    after = defaultdict(list)
    for i, earlier in enumerate(before):
        for j in earlier:
            after[j].append(i)
    # The instructions whose predecessors have all been placed, with the time of their operands.
    ready = {i: 0.0 for i, earlier in enumerate(before) if not earlier}
    free: dict[str, float] = defaultdict(float)  # When each pipe is free again.
    started: dict[Vector, tuple[float, Instruction]] = {}  # When each value's instruction began.
    order: list[Instruction] = []
    done: set[int] = set()
    first = 0  # The earliest instruction that is not done.
    now = 0.0

    def operands_ready(one: Instruction) -> float:
        times = [0.0]
        for k, x in enumerate(one.operands):
            if x in started:
                time, maker = started[x]
                chained = one.tied and k == 0 and one.unit.pipes == maker.unit.pipes
                if chained and maker.unit.forward:
                    times.append(time + maker.unit.forward)
                else:
                    times.append(time + maker.unit.latency)
        return max(times)

    def start(i: int) -> float:
        return max(now, ready[i], min(map(free.__getitem__, code[i].unit.pipes)))

    def rank(i: int) -> tuple[float, bool, int]:
        lost = stall(order[-1], code[i]) if stall and order else 0
        # Of those that can start soonest, multiplications go first: they have one pipe only.
        return start(i) + lost, code[i].unit.forward is None, i

    while ready:
        near = (i for i in ready if i <= first + _WINDOW)
        i = next(i for i in sorted(near, key=rank) if pressure.move_up(i, first, room))
        one, time = code[i], start(i)
        free[next(p for p in one.unit.pipes if free[p] <= time)] = time + one.unit.busy
        now = time + 1 / rate
        started.update(dict.fromkeys(one.results, (time, one)))
        order.append(one)
        done.add(i)
        del ready[i]
        for j in after[i]:
            before[j].remove(i)
            if not before[j]:
                ready[j] = operands_ready(code[j])
        while first in done:
            first += 1
    return order
