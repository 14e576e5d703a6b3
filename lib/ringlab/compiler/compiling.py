"""The compiler's passes in their order: from a strategy and its schedule to routines."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from math import isqrt

import numpy as np

from ringlab.arithmetic.words import largest
from ringlab.compiler import conditions, merging
from ringlab.compiler.emission.emitter import Choices, Emitter
from ringlab.compiler.functions import Part, RoutineCall, cycles, described, fastest
from ringlab.compiler.ir.routine import Routine
from ringlab.compiler.ir.values import Buffer
from ringlab.compiler.lowering.operations import Builder, Operation
from ringlab.compiler.lowering.walk import Walk
from ringlab.compiler.merging import MergedPass
from ringlab.compiler.storage import Storage, placed
from ringlab.errors import NotApplicable
from ringlab.strategies.strategy import Strategy
from ringlab.transforms.step import Step

UNDIVIDED = "undivided"
"""The buffer that takes the place of c where a long division is left to the caller."""
_MOST_COLUMNS = 8
"""The longest row of a matrix whose products are summed in one function."""
_LONGEST_DOT = 4000
"""The most instructions that such a function may have."""


@dataclass(frozen=True)
class CompiledStrategy:
    """The routines of a whole kernel, and the memory on which they work."""

    parts: Mapping[str, Sequence[RoutineCall]]
    """The calls of each function of polymul.h."""
    buffers: Sequence[Buffer]
    """The three transformed values, and the working space."""
    storage: Storage


class _Compilation:
    """A *side* is "a" or "b" for an operand's forward transform, or "c" for the inverse one."""

    def __init__(self, strategy: Strategy, machine: type[Routine], columns: int) -> None:
        self.strategy, self.schedule, self.columns = strategy, strategy.scheduled, columns
        word = conditions.word_size(strategy)
        conditions.check(strategy, machine, word)
        self.builder = Builder(machine, word, self.schedule.reduction)
        walk = Walk(self.builder, strategy)
        self.lowered = walk.lowered()
        self.arrays = walk.arrays
        self.memory = self.builder.memory
        self.storage = Storage(self.memory)
        self.bounds = np.zeros(self.memory.size, np.int64)
        self.buffers: dict[str, Buffer] = {}
        for side, array in self.arrays.items():
            name = side if len(array) == strategy.ring.n else UNDIVIDED
            buffer = Buffer(name, len(array), conditions.outer_bits(strategy))
            self.storage.put(array, buffer)
            if name == UNDIVIDED:
                self.buffers[name] = buffer
        for side in "ab":
            self.bounds[self.arrays[side]] = strategy.workload.word_bound(strategy.ring, side)
        # Going backwards from the product, drop every result that nothing reads.
        parts = self.lowered.parts
        live = np.zeros(self.memory.size, bool)
        live[self.arrays["c"]] = True
        self.operations = {"c": merging.without_dead_stores(parts["inverse"], live)}
        self.leaves = merging.without_dead_stores(parts["multiply"], live)
        for side in "ab":
            self.operations[side] = merging.without_dead_stores(parts[f"forward_{side}"], live)

    def compiled(self) -> CompiledStrategy:
        parts: dict[str, list[RoutineCall]] = {}
        if self._is_symmetric():
            parts["forward_a"], width = self._transform("a", lambda x: self._limit(x, None))
            parts["forward_b"] = self._reused_for_b(parts["forward_a"], self._merged("b", width))
        else:
            parts["forward_b"], _ = self._transform("b", lambda x: self._limit(x, None))
            parts["forward_a"], _ = self._transform("a", lambda x: self._limit(x, "b"))
        self._place("c", [])
        dots = [self._dot(i, one) for i, one in enumerate(self.leaves, 1)]
        pairs = [self._base_products(i, one) for i, one in enumerate(self.leaves, 1)]
        parts["multiply"] = [multiply for multiply, _ in pairs]
        parts["accumulate"] = [accumulate for _, accumulate in pairs]
        one_by_one = parts["multiply"] + parts["accumulate"] * (self.columns - 1)
        dot = [one for one in dots if one]
        if len(dot) == len(dots) and cycles(dot) < cycles(one_by_one):
            parts["dot"] = dot
        parts["inverse"], _ = self._transform("c", lambda _: None)
        a_hat, c_hat = self.buffers["a_hat"], self.buffers["c_hat"]
        if a_hat.size == c_hat.size and not all(map(self._can_overwrite_a, self.leaves)):
            # Equal lengths would tell the caller that it may multiply in place, so pad c_hat.
            c_hat.size += self.builder.lanes
        return CompiledStrategy(
            parts, [one for one in self.buffers.values() if one.size], self.storage
        )

    # The transforms.

    def _transformed(self, side: str) -> list[range]:
        """The arrays that the base products take or give."""
        if side == "c":
            return [one.array for one in self.leaves]
        taken = {x for one in self.leaves for x in self.memory.arrays_at(one.loads.starts)}
        return [one.array for one in self.operations[side] if one.array in taken]

    def _merged(self, side: str, width: int) -> list[MergedPass]:
        """This side's merged passes, whose groups have at most `width` vectors if possible."""
        ends = list(accumulate(self.schedule.merge or ()))

        def together(first: int, second: int) -> bool:
            return not any(min(first, second) <= end < max(first, second) for end in ends)

        kept = [self.arrays["c"]] if side == "c" else self._transformed(side)
        room = self.builder.machine.room
        return merging.merged(
            self.operations[side], self.memory, kept, room, width, together if ends else None
        )

    def _place(self, side: str, merged_passes: Sequence[MergedPass]) -> None:
        """Give the arrays of these passes their places in this side's two buffers."""
        value, names = self._transformed(side), (f"{side}_hat", f"{side}_work")
        given, kept = (value, []) if side == "c" else ([], value)
        sizes = self.builder.word, self.builder.lanes
        buffers = placed(
            merged_passes, self.memory, self.storage, names, *sizes, given, kept, self.arrays["c"]
        )
        self.buffers |= dict(zip(names, buffers, strict=True))

    def _transform(
        self, side: str, limit: Callable[[range], int | None]
    ) -> tuple[list[RoutineCall], int]:
        """This side's routines, and the width to which their layers were merged."""
        part = "inverse" if side == "c" else f"forward_{side}"
        fixed = self.schedule.reduce_inverse if side == "c" else self.schedule.reduce_forward
        merged, place = partial(self._merged, side), partial(self._place, side)
        asked = Part(f"polymul_{part}", merged, place, limit, Choices(fixed, self.schedule.unroll))
        return fastest(asked, self.builder, self.storage, self.bounds)

    def _is_symmetric(self) -> bool:
        """Whether both operands can take the same code."""
        ring, workload = self.strategy.ring, self.strategy.workload
        steps = (one for one in self.strategy.steps if isinstance(one, Step))
        same = workload.word_bound(ring, "a") == workload.word_bound(ring, "b")
        return same and all(list(one.a) == list(one.b) for one in steps)

    def _reused_for_b(
        self, of_a: Sequence[RoutineCall], merged_passes: Sequence[MergedPass]
    ) -> list[RoutineCall]:
        """Calls of a's routines on b's buffers, which do these passes of b."""
        self._place("b", merged_passes)
        calls = []
        for call, merged_pass in zip(of_a, merged_passes, strict=True):
            self.bounds[merged_pass.last.array] = self.bounds[call.merged_pass.last.array]
            buffers = tuple(f"b{name[1:]}" for name in call.buffers)
            calls.append(RoutineCall(call.routine, buffers, merged_pass))
        return calls

    # The base products.

    def _limit(self, array: range, other: str | None) -> int | None:
        """The bound up to which the base products can take this array with no further reduction.

        If the `other` operand has been compiled already, this one gets the room that it has left.
        Otherwise each gets an equal share. An array that is no operand of theirs has no limit.
        """
        limits = []
        for leaf in self.leaves:
            m = leaf.work.modulus
            operands = self.memory.arrays_at(leaf.loads.starts)
            if array not in operands or m.wraps:
                continue
            room = self.builder.routine("", m, Buffer("", 0)).room_for_each(leaf.work.terms)
            of_other = self._transformed(other) if other else []
            known = [int(self.bounds[x].max()) for x in operands if x in of_other]
            limit = room // max(1, *known) if known else isqrt(room)
            limits.append(min(max(limit, m.value // 2), largest(self.builder.word)))
        return min(limits, default=None)

    def _emitter(self, leaf: Operation, terms: int = 1) -> Emitter:
        merged_pass = MergedPass([leaf], [np.arange(len(leaf.stores))])
        choices = Choices(None, self.schedule.unroll)
        return Emitter(self.builder, self.storage, self.bounds, merged_pass, choices, terms)

    def _dot(self, number: int, leaf: Operation) -> RoutineCall | None:
        """The function for a whole row of a matrix, whose sums stay wide until their last term."""
        is_short = self.columns * leaf.work.instructions <= _LONGEST_DOT
        if not (1 < self.columns <= _MOST_COLUMNS and is_short):
            return None
        emitter = self._emitter(leaf, self.columns)
        try:
            return described(emitter, emitter.tuned(f"polymul_dot_{number}"))
        except NotApplicable:
            return None

    def _base_products(self, number: int, leaf: Operation) -> tuple[RoutineCall, RoutineCall]:
        """Two functions for a leaf: one stores its products, and one adds them to earlier ones."""
        of_dot = int(self.bounds[leaf.array].max())
        emitter = self._emitter(leaf)
        plain = described(emitter, emitter.tuned(f"polymul_multiply_{number}"))
        # The inverse takes the results of multiply, dot and accumulate, so one bound covers all.
        # Accumulating reduces to that bound, and no reduction gets below half the modulus.
        self.bounds[leaf.array] = max(
            int(plain.routine.bound.max()), of_dot, leaf.work.modulus.value // 2
        )
        adding = emitter.record(f"polymul_accumulate_{number}", accumulating=True)
        return plain, described(emitter, adding)

    def _can_overwrite_a(self, leaf: Operation) -> bool:
        """Whether each butterfly's results lie just where its own first operand does."""
        starts, offsets = leaf.loads.starts.reshape(len(leaf.stores), -1), self.storage.offsets
        of_a = np.zeros(self.memory.size, bool)
        for array in self._transformed("a"):
            of_a[array] = True
        pairs = zip(np.where(of_a[starts], offsets[starts], -1), offsets[leaf.stores], strict=True)
        return bool((leaf.stores >= 0).all()) and all({-1, *x} == {-1, *y} for x, y in pairs)


def compiled(strategy: Strategy, machine: type[Routine], columns: int = 1) -> CompiledStrategy:
    """The routines that compute this strategy's product in this instruction set.

    With several `columns`, there is also a part "dot" that sums so many products, if that pays. If
    there can be no tuned code for the strategy, `NotApplicable` gives the reason.
    """
    return _Compilation(strategy, machine, columns).compiled()
