"""Where the arrays really lie. A sweep works in place if it can, and dead arrays make room."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.compiler.ir.values import Buffer
from ringlab.compiler.lowering.memory import Memory
from ringlab.compiler.merging import Sweep

_SEVERAL = -1


class Storage:
    """For each address, its buffer and its offset there."""

    def __init__(self, memory: Memory) -> None:
        self.buffers: list[Buffer] = []
        self.numbers, self.offsets = np.zeros(memory.size, np.int8), np.zeros(memory.size, np.int64)

    def put(self, array: range, buffer: Buffer, offset: int = 0) -> None:
        """The buffer replaces an earlier one of its name."""
        names = [one.name for one in self.buffers]
        number = names.index(buffer.name) if buffer.name in names else len(names)
        self.buffers[number : number + 1] = [buffer]
        self.numbers[array.start : array.stop] = number
        self.offsets[array.start : array.stop] = offset + np.arange(len(array))

    def buffer(self, address: int) -> Buffer:
        return self.buffers[int(self.numbers[address])]

    def buffers_at(self, addresses: Ints) -> list[Buffer]:
        return [self.buffers[i] for i in np.unique(self.numbers[addresses[addresses >= 0]])]


@dataclass(eq=False)
class _Space:
    """Memory for one array, and for those that are later written over it."""

    holders: Ints
    """The address of the word that each place holds by now."""
    first: int
    last: int
    """The sweeps from and to which it is in use."""
    arrays: dict[range, int]
    """With their offsets."""
    start: int = 0


def _last_uses(sweeps: Sequence[Sweep], size: int) -> tuple[Ints, Ints]:
    """For each address: the last sweep that loads it, and the only group there that does."""
    readers, groups = np.full(size, -1), np.full(size, _SEVERAL)
    for i, sweep in enumerate(sweeps):
        starts, own = sweep.loads()
        addresses = (starts[:, None] + np.arange(sweep.last.lanes)).ravel()
        own = own.repeat(sweep.last.lanes)
        readers[addresses], groups[addresses] = i, own
        groups[addresses[groups[addresses] != own]] = _SEVERAL
    return readers, groups


def _spaces(
    sweeps: Sequence[Sweep],
    memory: Memory,
    given: Sequence[range],
    kept: Sequence[range],
    outside: range | None,
) -> list[_Space]:
    readers, groups = _last_uses(sweeps, memory.size)
    for array in kept:
        readers[array.start : array.stop] = len(sweeps)

    def last(array: range) -> int:
        return int(readers[array.start : array.stop].max())

    spaces = [_Space(np.array(array), -1, last(array), {array: 0}) for array in given]
    for i, sweep in enumerate(sweeps):
        array, stores, loads = sweep.last.array, sweep.last.stores, sweep.loads()[0]
        if array == outside:
            continue
        written = (stores[stores >= 0][:, None] + np.arange(sweep.last.lanes)).ravel()
        writers = sweep.groups[-1][np.nonzero(stores >= 0)[0]].repeat(sweep.last.lanes)
        for space in spaces:
            loaded = np.flatnonzero(np.isin(space.holders, loads))
            offset = int(loaded[0] - (written.min() - array.start)) if len(loaded) else -1
            if not 0 <= offset <= len(space.holders) - len(array):
                continue
            old = space.holders[written - array.start + offset]
            if ((readers[old] < i) | ((readers[old] == i) & (groups[old] == writers))).all():
                space.holders[written - array.start + offset] = written
                space.arrays[array], space.last = offset, max(space.last, last(array))
                break
        else:
            spaces.append(_Space(np.array(array), i, last(array), {array: 0}))
    return spaces


def _lowest_free(space: _Space, others: Sequence[_Space], alignment: int) -> int:
    start = 0
    rivals = (one for one in others if one.first <= space.last and space.first <= one.last)
    for other in sorted(rivals, key=lambda one: one.start):
        if start + len(space.holders) > other.start:
            start = max(start, -(-(other.start + len(other.holders)) // alignment) * alignment)
    return start


def placed(
    sweeps: Sequence[Sweep],
    memory: Memory,
    storage: Storage,
    names: tuple[str, str],
    bits: int,
    alignment: int,
    given: Sequence[range] = (),
    kept: Sequence[range] = (),
    outside: range | None = None,
) -> tuple[Buffer, Buffer]:
    """Place the arrays that these sweeps write, and give the two buffers with these names.

    The first buffer is a transformed value: it holds the arrays that are `given` at the start, or
    `kept` to the end. The second is working space. The array `outside` is the caller's.
    """
    spaces = _spaces(sweeps, memory, given, kept, outside)
    pinned = [one for one in spaces if any(x in one.arrays for x in [*given, *kept])]
    value, work = list[_Space](), list[_Space]()
    for space in pinned:
        space.start = _lowest_free(space, value, alignment)
        value.append(space)
    size = max(one.start + len(one.holders) for one in value)
    for space in sorted(
        set(spaces).difference(pinned), key=lambda one: (-len(one.holders), one.first)
    ):
        fits = _lowest_free(space, value, alignment) + len(space.holders) <= size
        space.start = _lowest_free(space, value if fits else work, alignment)
        (value if fits else work).append(space)
    buffers = []
    for name, own in zip(names, (value, work), strict=True):
        size = max((one.start + len(one.holders) for one in own), default=0)
        buffers.append(Buffer(name, size + -size % alignment, bits))
        for space in own:
            for array, offset in space.arrays.items():
                storage.put(array, buffers[-1], space.start + offset)
    return buffers[0], buffers[1]
