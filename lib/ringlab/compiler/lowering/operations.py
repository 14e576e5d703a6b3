"""An operation: one pass of a strategy, done on whole vectors."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ringlab.arithmetic.modular import Ints
from ringlab.compiler.ir.graph import Modulus, Node
from ringlab.compiler.ir.routine import Routine
from ringlab.compiler.ir.values import Buffer
from ringlab.compiler.lowering.lanes import HOLE, Along, Layout, by_lane
from ringlab.compiler.lowering.memory import ANY, ZERO, AddressSpace, Gather

type Body = Callable[[Sequence[Node | None], Sequence[Ints]], Sequence[Node | None]]
"""From a butterfly's inputs and its constants, each by iteration and lane, to its outputs."""

_MOST_WASTE = 0.15
"""The share of empty lanes and masked loads from which the Cortex-M4 takes single coefficients."""
_MOSTLY = 0.85
"""If more than this share of an operation's outputs can be nonzero, it stores them all."""


class Computation(NamedTuple):
    """What an operation computes."""

    title: str
    modulus: Modulus
    """The modulus of its results."""
    body: Body
    instructions: float
    """About how many instructions the body takes."""
    meaning: Callable[[Ints], Ints]
    """The same map on whole arrays, by the strategy's own definitions, to test the code with."""
    simplifies: bool = False
    """Whether the body is shorter where a constant is 0 or ±1."""
    terms: int = 1
    """For base products: the most products that are summed for one coefficient."""
    valid: int | None = None
    """The modulus to which `meaning` gives the results, if that is not `modulus`."""


class Held(NamedTuple):
    """An array of the strategy, as the machine holds it."""

    addresses: Ints
    """The address of each coefficient. A pass that only moves them changes these, at no cost."""
    vectors: Ints | None = None
    """The coefficients by vector and lane, if an operation has just written them so."""


@dataclass(frozen=True, eq=False)
class Operation:
    """One linear map, or the base products, on whole vectors.

    A *butterfly* is one iteration of it, which loads some vectors, computes, and stores some.
    """

    work: Computation
    bits: int
    """The bits of a lane."""
    loads: Gather
    constants: Ints
    """By butterfly, constant and lane."""
    stores: Ints
    """The address of each output of each butterfly, or `ZERO` if it is not stored."""
    array: range
    """The array that it writes."""
    sources: Ints
    targets: Ints
    """The addresses of the arrays that `work.meaning` takes and gives."""
    layer: int | None = None
    """The number of the layer of the strategy that it belongs to, counted from the top."""

    @property
    def lanes(self) -> int:
        return int(self.loads.masks.shape[-1])

    @cached_property
    def instructions(self) -> float:
        """An estimate for all of its butterflies, with their loads and stores."""
        pieces, masks = (self.loads.starts >= 0).sum(), self.loads.masked.sum()
        by_lane = (self.constants != self.constants[..., :1]).any(axis=-1).sum()
        memory = (pieces + (self.stores >= 0).sum()) / 2 + 2 * masks + by_lane
        return float(len(self.stores) * self.work.instructions + memory)

    def numbered(self, layer: int | None) -> "Operation":
        """The same operation, marked as belonging to this layer."""
        return replace(self, layer=layer) if layer else self

    def keeping(self, wanted: Ints) -> "Operation":
        """The same operation with only the wanted stores, and the butterflies that have one."""
        stores = np.where(wanted, self.stores, ZERO)
        kept = np.flatnonzero((stores >= 0).any(axis=1))
        loads, constants = self.loads.take(kept), self.constants[kept]
        return replace(self, loads=loads, constants=constants, stores=stores[kept])


class Iterations(NamedTuple):
    """A pass on single coefficients. Each table has a row for every iteration."""

    reads: Ints
    """The addresses that an iteration reads."""
    writes: Ints
    """The numbers of the coefficients that it writes."""
    constants: Ints
    depends: Ints | None = None
    """Whether each output depends on each input. By default all do."""


class Builder:
    """Makes operations for one instruction set and one word size."""

    def __init__(self, machine: type[Routine], word: int, method: str | None) -> None:
        self.machine, self.word, self.method, self.memory = machine, word, method, AddressSpace()
        self.lanes = machine.lanes(word)

    @property
    def has_scalars(self) -> bool:
        """Whether a register can also hold a single coefficient, so that nothing is transposed."""
        return self.machine.width == 32

    def modulus(self, m: int) -> Modulus:
        """The modulus in which the machine computes. For a power of two, words just wrap around."""
        return Modulus(1 << self.word, wraps=True) if m & m - 1 == 0 else Modulus(m)

    def routine(self, symbol: str, m: Modulus, *buffers: Buffer) -> Routine:
        routine = self.machine(symbol, m.reducing, *buffers)
        routine.word, routine.method = self.word, self.method
        return routine

    def operation(
        self,
        work: Computation,
        iterations: Iterations,
        sources: Ints,
        layout: Layout,
        packed: Ints | None = None,
        into: range | None = None,
    ) -> tuple[Operation, Held]:
        """The operation that does these iterations several at a time, and its results.

        `packed` says which iterations share a vector, if the layout is not to decide that. The
        results go to a new array, unless `into` names one.
        """
        if packed is None:
            packed = self._packed(iterations, layout)
        reads = by_lane(iterations.reads, packed, ANY)
        writes = by_lane(iterations.writes, packed, HOLE)
        # A lane that has no iteration takes the constants of the first, and so changes no pattern.
        filled = np.where(packed == HOLE, packed[:, :1], packed)
        constants = iterations.constants[filled].swapaxes(1, 2)
        present = (reads >= 0).any(axis=-1)
        if iterations.depends is None or into:
            stored = np.ones(writes.shape[:2], bool)
        else:
            # An output that depends only on known zeros is zero too, and need not be stored.
            stored = present.astype(np.float32) @ iterations.depends.T > 0
        return self.on_vectors(work, reads, writes, constants, stored, sources, layout, into)

    def _packed(self, iterations: Iterations, layout: Layout) -> Ints:
        """The iterations by butterfly and lane: in whole vectors, or singly if that is cheaper."""
        packed = layout.packed(iterations.writes, self.lanes)
        if self.has_scalars and self.lanes > 1:
            gather = Gather.of(by_lane(iterations.reads, packed, ANY), self.memory)
            wasted = packed.size / len(iterations.writes) - 1 + gather.masked.mean()
            vectors = by_lane(iterations.writes, packed, HOLE).reshape(-1, self.lanes)
            if wasted > _MOST_WASTE or not (isinstance(layout, Along) and layout.holds(vectors)):
                return layout.packed(iterations.writes, 1)
        return packed

    def on_vectors(
        self,
        work: Computation,
        reads: Ints,
        writes: Ints,
        constants: Ints,
        stored: NDArray[np.bool],
        sources: Ints,
        layout: Layout,
        into: range | None = None,
    ) -> tuple[Operation, Held]:
        """Like `operation`, for tables that go by butterfly, input or output, and lane."""
        # A few zeros are stored like other values, or every later loop would be split for them.
        stored = stored | (stored.mean() > _MOSTLY)
        lanes, size = writes.shape[-1], int(writes.max()) + 1
        vectors = writes.reshape(-1, lanes)
        places = layout.positions[vectors] if isinstance(layout, Along) else vectors
        places = np.where(vectors == HOLE, HOLE, places)
        if isinstance(layout, Along) and layout.holds(vectors):
            offsets, length = places[:, 0], layout.size
        else:
            # These vectors cannot lie as the layout has it, so each gets a place of its own.
            order = np.lexsort(places.T[::-1])
            fresh = np.diff(places[order], axis=0, prepend=HOLE).any(axis=1)
            offsets, length = np.zeros_like(order), lanes * int(fresh.sum())
            offsets[order] = lanes * (fresh.cumsum() - 1)
        real = np.flatnonzero(vectors[:, 0] != HOLE)
        distinct = real[np.unique(offsets[real], return_index=True)[1]]
        kept = distinct[stored.ravel()[distinct]]
        array = into or self.memory.array(length)
        stores, addresses = np.full(len(vectors), ZERO), np.full(size + 1, ZERO)
        stores[kept] = array.start + offsets[kept]
        # The holes go to the last entry, which is then dropped.
        addresses[vectors[kept]] = stores[kept, None] + np.arange(lanes)
        held = Held(addresses[:size], vectors[np.sort(distinct)])
        loads, bits = Gather.of(reads, self.memory), self.machine.width // lanes
        by_butterfly = stores.reshape(writes.shape[:2])
        made = Operation(work, bits, loads, constants, by_butterfly, array, sources, held.addresses)
        return made, held
