"""A merged pass as a routine: its loads, its arithmetic and its stores, loop by loop."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.arithmetic.words import largest
from ringlab.compiler.emission.arithmetic import recorded
from ringlab.compiler.emission.loops import Loop, loops
from ringlab.compiler.ir import graph
from ringlab.compiler.ir.graph import Node
from ringlab.compiler.ir.routine import Routine
from ringlab.compiler.ir.values import Lanes, Vector
from ringlab.compiler.lowering.operations import Builder, Operation
from ringlab.compiler.merging import MergedPass
from ringlab.compiler.storage import Storage
from ringlab.errors import NotApplicable

_MOST_COPIES = 8
"""The most iterations that are unrolled into one body, unless the schedule says otherwise."""
_SUMS_AT_ONCE = 2, 4
"""The numbers of sums that are tried side by side, besides one at a time."""
_TOO_LONG_TO_SEARCH = 8000
"""A pass with more instructions than this has long sums, which are best made side by side."""
_WORTH_UNROLLING = 0.02
"""The share of its cycles that a loop must save to be made twice as long."""


@dataclass(frozen=True)
class Choices:
    """What the schedule has fixed for one direction of the transform."""

    reduce_after: Sequence[int] | None = None
    """The layers after which everything is reduced. If they are given, nothing else is."""
    unroll: int | None = None
    unrolled: int | None = None
    """The instructions that a loop's body should have, in place of the machine's usual number."""
    methods: Sequence[str] = ()
    """Further ways to multiply by a constant, which each pass tries for itself."""


class _Tuning(NamedTuple):
    """The choices that are searched for in each pass."""

    sums_at_once: int
    unrolled: float
    """The instructions that a loop's body should have."""
    method: str | None


def _piece(shift: int, mask: Ints | None, routine: Routine, x: Vector) -> Vector:
    """One piece of a gathered vector: x, moved up by `shift` lanes and masked."""
    zero, lanes = routine.zero(), routine.lanes(x.bits)
    if shift:
        x = routine.window(zero, x, lanes - shift) if shift > 0 else routine.window(x, zero, -shift)
    return x if mask is None else routine.mask(x, Lanes(mask))


def _small(routine: Routine, x: Vector) -> Vector:
    """The reduction that a schedule asks for. Every machine has a cheap one to within 3q/4."""
    return routine.within(x, routine.modulus * 3 // 4)


class Emitter:
    """Records one merged pass as a routine. It can do so again and again, to compare choices.

    With several `terms`, each buffer that the pass reads stands for a row of so many buffers. The
    body then gets the inputs from the first of them, followed by those from the second, and so on.
    """

    def __init__(
        self,
        builder: Builder,
        storage: Storage,
        bounds: Ints,
        merged_pass: MergedPass,
        choices: Choices,
        terms: int = 1,
    ) -> None:
        self.builder, self.storage, self.merged_pass, self.choices = (
            builder,
            storage,
            merged_pass,
            choices,
        )
        self.bounds = bounds
        """For each address, its word's largest absolute value. Recording updates it for results."""
        self.tuning = _Tuning(1, choices.unrolled or builder.machine.unrolled, builder.method)
        self.loops = loops(merged_pass, storage, builder.machine.room)
        self.target = storage.buffer(merged_pass.last.array.start)
        self.buffers = list(
            dict.fromkeys([self.target, *storage.buffers_at(merged_pass.loads()[0])])
        )
        self.terms = terms
        self._rows = {one: one.repeated(terms) for one in self.buffers[1:]}
        self.buffers[1:] = self._rows.values()

    @property
    def is_long(self) -> bool:
        """Whether recording it again would take seconds."""
        return self.terms * sum(one.instructions for one in self.loops) > _TOO_LONG_TO_SEARCH

    def record(self, symbol: str, limit: int | None = None, accumulating: bool = False) -> Routine:
        """A routine none of whose results exceeds the limit in absolute value.

        When `accumulating`, the routine adds its results to what their buffer holds.
        """
        last, builder = self.merged_pass.last, self.builder
        routine = builder.routine(symbol, last.work.modulus, *self.buffers)
        routine.bits, routine.sums_at_once = last.bits, self.tuning.sums_at_once
        routine.method = self.tuning.method
        routine.may_reduce = self.choices.reduce_after is None or accumulating
        self._routine, self._accumulating = routine, accumulating
        self._limit = min(limit or np.inf, largest(self.target.bits))
        self._written = np.zeros(len(last.array), np.int64)
        for loop in self.loops:
            iterations, copies = len(loop.butterflies), self._copies(loop)
            whole = iterations - iterations % copies
            self._block([loop.take(slice(first, whole, copies)) for first in range(copies)])
            if whole < iterations:
                self._block([loop.take(slice(i, i + 1)) for i in range(whole, iterations)])
        routine.modulo(last.work.modulus.reducing)
        # A padding word may overflow, since it only ever affects other padding words.
        real = np.zeros(len(last.array), bool)
        real[last.targets[last.targets >= 0] - last.array.start] = True
        routine.bound = self._written * real
        if not accumulating:
            self.bounds[last.array] = routine.bound
        return routine

    def tuned(self, symbol: str, limit: int | None = None) -> Routine:
        """Record it with the best number of sums at once, and unrolled further if that pays."""
        if self.is_long:
            self.tuning = self.tuning._replace(sums_at_once=_SUMS_AT_ONCE[-1])
            return self.record(symbol, limit)
        best = self.record(symbol, limit)

        def keep_if_faster(trial: _Tuning, gain: float) -> bool:
            nonlocal best
            before, self.tuning = self.tuning, trial
            routine = self.record(symbol, limit)
            faster = routine.estimate < best.estimate * (1 - gain)
            if faster:
                best = routine
            else:
                self.tuning = before
            return faster

        for method in self.choices.methods:
            keep_if_faster(self.tuning._replace(method=method), 0)
        if best.has_long_sums:
            for sums in _SUMS_AT_ONCE:
                if not keep_if_faster(self.tuning._replace(sums_at_once=sums), 0):
                    break
        longest, unrolled = max(one.instructions for one in self.loops), self.tuning.unrolled
        if not self.choices.unroll and unrolled / 2 < longest < 2 * unrolled:
            keep_if_faster(self.tuning._replace(unrolled=2 * longest), _WORTH_UNROLLING)
        self.bounds[self.merged_pass.last.array] = best.bound
        return best

    def _copies(self, loop: Loop) -> int:
        """How many iterations the unrolled body holds.

        A *run* is a stretch of iterations over which the addresses move evenly, and if possible the
        constants stay the same. A number that divides the length of the runs keeps the loop
        regular.
        """
        iterations = len(loop.butterflies)
        if self.choices.unroll:
            return min(self.choices.unroll, iterations)
        wanted = min(
            iterations, _MOST_COPIES, round(self.tuning.unrolled / (self.terms * loop.instructions))
        )
        steps = np.diff(loop.table(lambda one: one.stores).max(axis=1))
        run = np.gcd.reduce([iterations, *np.flatnonzero(steps != steps[:1].sum()) + 1])
        constants = loop.table(lambda one: one.constants)
        steady = np.gcd.reduce([run, *np.flatnonzero(np.diff(constants, axis=0).any(axis=1)) + 1])
        run = next(one for one in (steady, run, 0) if one != 1)
        fitting = [n for n in range(1, max(1, wanted) + 1) if run % n == 0]
        # A run of prime length is written out whole if the loop would cost as much as its body.
        is_short = 0 < run * loop.instructions <= 2 * self.tuning.unrolled
        if is_short and fitting == [1] and wanted == _MOST_COPIES:
            return int(run)
        return fitting[-1] if 2 * fitting[-1] > wanted or run < iterations else wanted

    def _block(self, copies: Sequence[Loop]) -> None:
        """Record one loop, whose body is the bodies of these copies one after another."""
        self._routine.begin(len(copies[0].butterflies))
        for one in copies:
            self._body(one)
        self._routine.block.sink_loads()

    def _load(self, addresses: Ints, bits: int, term: int = 0) -> Vector:
        buffer, lanes = self.storage.buffer(addresses[0]), np.arange(self._routine.lanes(bits))
        bound = self.bounds[addresses[:, None] + lanes]
        buffer = self._rows.get(buffer, buffer)
        offsets = self.storage.offsets[addresses] + term * (buffer.size // self.terms)
        return self._routine.load_words(buffer, offsets, bits, bound)

    def _body(self, loop: Loop) -> None:
        """Build the graph of one group of butterflies, and record it with its loads and stores."""
        # For each term, the vectors by their addresses in the first iteration.
        held: list[dict[int, Node | None]] = [{} for _ in range(self.terms)]
        loaded, stores = dict[Node, Vector](), defaultdict[Node | None, list[Ints]](list)
        for one, numbers in zip(loop.operations, loop.butterflies.T, strict=True):
            inputs = [
                self._input(one, numbers, i, term, held[term], loaded)
                for term in range(self.terms)
                for i in range(one.loads.starts.shape[1])
            ]
            outputs = one.work.body(inputs, list(one.constants[numbers].swapaxes(0, 1)))
            if one.layer in (self.choices.reduce_after or ()) and not one.work.modulus.wraps:
                outputs = [graph.apply(_small, x, one.work.modulus) for x in outputs]
            for x, addresses in zip(outputs, one.stores[numbers].T, strict=True):
                if addresses[0] >= 0:
                    held[0][int(addresses[0])] = x
                    if one is self.merged_pass.last:
                        stores[x].append(addresses)
        for addresses in stores.pop(None, []):
            self._store(addresses, self._routine.zero())
        results = [x for x in stores if x]
        for node, value in recorded(self._routine, loaded, results):
            for addresses in stores.pop(node, []):
                self._store(addresses, value)
        assert not any(stores.values()), "every result is stored"

    def _input(
        self,
        one: Operation,
        numbers: Ints,
        i: int,
        term: int,
        held: dict[int, Node | None],
        loaded: dict[Node, Vector],
    ) -> Node | None:
        """Input i of these butterflies, put together from pieces that are held or are loaded."""
        total, m, first = None, one.work.modulus, numbers[0]
        for piece in np.flatnonzero(one.loads.starts[first, i] >= 0):
            address = int(one.loads.starts[first, i, piece])
            if address not in held:
                held[address] = node = Node((), m)
                loaded[node] = self._load(one.loads.starts[numbers, i, piece], one.bits, term)
            x = held[address]
            shift = int(one.loads.shifts[first, i, piece])
            is_masked = not one.loads.masks[first, i, piece].all()
            if shift or is_masked:
                masks = one.loads.masks[numbers, i, piece] if is_masked else None
                x = graph.apply(partial(_piece, shift, masks), x, m)
            total = graph.add(total, x, 1, m)
        return total

    def _store(self, addresses: Ints, x: Vector) -> None:
        """Store a result, which is first reduced if it could exceed the limit."""
        routine, last, limit = self._routine, self.merged_pass.last, self._limit
        places = addresses[:, None] + np.arange(last.lanes)
        routine.modulo(last.work.modulus.reducing)
        if self._accumulating:
            x = x + self._load(addresses, last.bits)
            limit = self.bounds[places].max()
        if routine.q and x.worst > limit:
            if not routine.may_reduce and any(one.layer for one in self.merged_pass.operations):
                raise NotApplicable(
                    f"modulo {routine.q}, a result of “{last.work.title}” can reach {x.worst}, "
                    f"past its limit {limit}"
                )
            x = routine.within(x, int(limit))
            routine.forced += 1
        routine.store_words(self.target, self.storage.offsets[addresses], x)
        bound = x.bound if routine.q else 1 << self.target.bits - 1
        np.maximum.at(
            self._written, places - last.array.start, np.broadcast_to(bound, places.shape)
        )
