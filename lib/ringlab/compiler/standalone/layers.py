"""The forward and the inverse transform, each from one array of the caller's to another."""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

import numpy as np

from ringlab.compiler import merging
from ringlab.compiler.emission.emitter import Choices
from ringlab.compiler.functions import Part, RoutineCall, cycles, fastest
from ringlab.compiler.ir.routine import Routine
from ringlab.compiler.ir.values import Buffer
from ringlab.compiler.lowering import passes, pointwise, transposition
from ringlab.compiler.lowering.lanes import Across, Along, Layout
from ringlab.compiler.lowering.operations import Builder, Held, Operation
from ringlab.compiler.lowering.pointwise import Form
from ringlab.compiler.lowering.walk import is_layer
from ringlab.compiler.merging import MergedPass
from ringlab.compiler.storage import Storage, placed
from ringlab.errors import NotApplicable
from ringlab.operators.passes import Pass
from ringlab.strategies.strategy import Strategy
from ringlab.transforms.step import Step

GIVEN, RESULT = "given", "result"
_UNROLLED = 320
"""The instructions that a loop's body should have, so that its groups hide their latencies."""


class TransformRequest(NamedTuple):
    """What is asked of the forward transform, or of the inverse one."""

    symbol: str
    inverse: bool
    given: Buffer
    """The input, with the bound on its words."""
    result_bits: int
    factor: int
    """The constant by which the result is multiplied."""
    form: Form
    limit: int | None = None
    """The bound that a lazily reduced result must keep."""


class Layers(NamedTuple):
    """The code of one transform."""

    functions: list[RoutineCall]
    scratch: list[Buffer]
    """The buffers, other than the caller's two, on which they work."""

    @property
    def bound(self) -> int:
        return int(self.functions[-1].routine.bound.max())


def _choices(builder: Builder) -> Choices:
    """A transform is small, so its code can afford more than a whole kernel's."""
    # On whole registers, Montgomery's product needs half as many constants as Barrett's.
    return Choices(methods=["montgomery"] if builder.lanes == 1 else [], unrolled=_UNROLLED)


class _Compilation:
    """From step `transposed` on, each lane, or each `group` of lanes, has a ring of its own."""

    def __init__(self, builder: Builder, strategy: Strategy, direction: TransformRequest) -> None:
        self.builder, self.ring, self.direction = builder, strategy.ring, direction
        self.steps = [one for one in strategy.steps if isinstance(one, Step)]
        self.memory = builder.memory
        self.transposed, self.group = _transposition(strategy, builder)
        self.given, self.result = (self.memory.array(self.ring.n) for _ in range(2))
        self.operations = self._lowered()
        self.storage, self.scratch = Storage(self.memory), list[Buffer]()

    def _lowered(self) -> list[Operation]:
        builder, steps, inverse, q = self.builder, self.steps, self.direction.inverse, self.ring.q
        along, operations = Along.in_order(self.ring.n), list[Operation]()
        x = Held(np.array(self.given))

        def append(made: tuple[Operation, Held], layer: int | None = None) -> None:
            nonlocal x
            operations.append(made[0].numbered(layer))
            x = made[1]

        def run(numbers: range, layout: Layout) -> None:
            nonlocal x
            for i in reversed(numbers) if inverse else numbers:
                layer = sum(map(is_layer, steps[: i + 1])) if is_layer(steps[i]) else None
                for one in steps[i].inverse if inverse else steps[i].b:
                    assert isinstance(one, Pass)
                    if passes.only_moves(one):
                        x = passes.moved(one, x)
                    else:
                        append(passes.computed(builder, one, q, x, layout), layer)

        def run_across() -> None:
            if self.transposed < len(steps):
                across = Across(steps[self.transposed].parent.count, self.group)
                append(transposition.to_across(builder, q, x, along, across))
                run(range(self.transposed, len(steps)), across)
                append(transposition.to_along(builder, q, x, along, across))

        if inverse:
            run_across()
            run(range(self.transposed), along)
        else:
            run(range(self.transposed), along)
            run_across()
        scale = prod(one.scale for one in steps) if inverse else 1
        pending = pointwise.PendingScale(self.direction.factor * pow(scale, -1, q) % q)
        last = pointwise.finished(
            builder, q, x, pending, self.result, self.direction.form, distribute=inverse
        )
        return [*operations, last]

    def _merged(self, width: int) -> list[MergedPass]:
        room = self.builder.machine.room
        return merging.merged(self.operations, self.memory, [self.result], room, width)

    def _place(self, merged_passes: Sequence[MergedPass]) -> None:
        """The layers work in the result's own array, if that has words of their size."""
        given, bits = self.direction.given, self.direction.result_bits
        sizes = self.builder.word, self.builder.lanes
        self.storage.put(self.given, Buffer(GIVEN, given.size, given.bits))
        if bits == self.builder.word:
            names, kept, outside = (RESULT, "work"), self.result, None
        else:
            self.storage.put(self.result, Buffer(RESULT, given.size, bits))
            if len(merged_passes) == 1:
                return
            names, kept, outside = ("wide", "work"), merged_passes[-2].last.array, self.result
        buffers = placed(
            merged_passes, self.memory, self.storage, names, *sizes, (), [kept], outside
        )
        if buffers[0].name == RESULT and buffers[0].size != given.size:
            raise NotApplicable("its layers need more room than the values have")
        self.scratch = [one for one in buffers if one.name != RESULT and one.size]

    def _check_in_place(self, functions: Sequence[RoutineCall]) -> None:
        """No group of butterflies may write where another one has yet to read."""
        first, *later = (one.merged_pass for one in functions)
        offsets, lanes = self.storage.offsets, np.arange(first.last.lanes)
        starts, groups = first.loads()
        readers = np.full(self.ring.n, -1)
        readers[offsets[starts[:, None] + lanes]] = groups[:, None]
        read_once = (readers[offsets[starts[:, None] + lanes]] == groups[:, None]).all()
        stores, writers = first.last.stores, first.groups[-1][:, None, None]
        writes_own = functions[0].buffers[0] != RESULT or (
            read_once and (readers[offsets[stores[..., None] + lanes]] == writers).all()
        )
        if not writes_own or any(self.given in self.memory.arrays_at(x.loads()[0]) for x in later):
            raise NotApplicable("its layers cannot work in place")

    def compiled(self) -> Layers:
        direction, bounds = self.direction, np.zeros(self.memory.size, np.int64)
        bounds[self.given] = direction.given.bound

        def limit(array: range) -> int | None:
            return direction.limit if array == self.result else None

        part = Part(direction.symbol, self._merged, self._place, limit, _choices(self.builder))
        functions, _ = fastest(part, self.builder, self.storage, bounds)
        self._check_in_place(functions)
        return Layers(functions, self.scratch)


def _transposition(strategy: Strategy, builder: Builder) -> tuple[int, int]:
    """The step before which the vectors are transposed, and how many lanes then stay together."""
    steps, lanes, n = strategy.steps, builder.lanes, strategy.ring.n
    degree = n // strategy.leaves[0].count
    if builder.has_scalars or degree % lanes == 0:
        return len(steps), 1
    # As late as the rings still fill whole vectors, so that the fewest are transposed at once.
    whole = [i for i, one in enumerate(steps) if n // one.parent.count % lanes == 0]
    group = int(np.gcd(degree, lanes))
    found = [(i, group) for i in whole if steps[i].parent.count * group >= lanes]
    if not found:
        raise NotApplicable(f"its rings are too few or too short to fill vectors of {lanes}")
    return found[-1]


def compiled(
    strategies: Sequence[Strategy], machine: type[Routine], word: int, direction: TransformRequest
) -> Layers:
    """The fastest code among these strategies, whose forward maps must all be the same."""
    found, reason = list[Layers](), "it has no layers"
    for strategy in strategies:
        try:
            found.append(_Compilation(Builder(machine, word, None), strategy, direction).compiled())
        except NotApplicable as why:
            reason = str(why)
    if not found:
        raise NotApplicable(reason)
    if len(found) == 1:  # An estimate takes long, so a lone candidate gets none.
        return found[0]
    return min(found, key=lambda one: cycles(one.functions))
