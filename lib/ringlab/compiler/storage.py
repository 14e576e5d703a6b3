"""Storage: the buffer and the offset at which each array lies.

Lowering gives every array addresses of its own. Here a merged pass writes over its input if it can,
and an array that is no longer needed makes room for later ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.compiler.ir.values import Buffer
from ringlab.compiler.lowering.memory import AddressSpace
from ringlab.compiler.merging import MergedPass

_SEVERAL = -1
"""In place of a group's number: more than one group loads this address."""


class Storage:
    """For each address, its buffer and its offset there."""

    def __init__(self, memory: AddressSpace) -> None:
        self.buffers: list[Buffer] = []
        self.numbers, self.offsets = np.zeros(memory.size, np.int8), np.zeros(memory.size, np.int64)

    def put(self, array: range, buffer: Buffer, offset: int = 0) -> None:
        """Place the array in this buffer, which replaces any earlier buffer of its name."""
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
    """The numbers of the first and the last pass during which it is in use."""
    arrays: dict[range, int]
    """Each array that lies here at some time, with its offset."""
    start: int = 0


def _last_uses(merged_passes: Sequence[MergedPass], size: int) -> tuple[Ints, Ints]:
    """For each address: the last pass that loads it, and the group of that pass that does so."""
    readers, groups = np.full(size, -1), np.full(size, _SEVERAL)
    for i, merged_pass in enumerate(merged_passes):
        starts, own = merged_pass.loads()
        addresses = (starts[:, None] + np.arange(merged_pass.last.lanes)).ravel()
        own = own.repeat(merged_pass.last.lanes)
        readers[addresses], groups[addresses] = i, own
        groups[addresses[groups[addresses] != own]] = _SEVERAL
    return readers, groups


def _spaces(
    merged_passes: Sequence[MergedPass],
    memory: AddressSpace,
    given: Sequence[range],
    kept: Sequence[range],
    outside: range | None,
) -> list[_Space]:
    """The spaces that these passes need, if each writes over what it has loaded where it can."""
    readers, groups = _last_uses(merged_passes, memory.size)
    for array in kept:
        readers[array.start : array.stop] = len(merged_passes)

    def last(array: range) -> int:
        return int(readers[array.start : array.stop].max())

    spaces = [_Space(np.array(array), -1, last(array), {array: 0}) for array in given]
    for i, merged_pass in enumerate(merged_passes):
        array, stores, loads = (
            merged_pass.last.array,
            merged_pass.last.stores,
            merged_pass.loads()[0],
        )
        if array == outside:
            continue
        written = (stores[stores >= 0][:, None] + np.arange(merged_pass.last.lanes)).ravel()
        writers = merged_pass.groups[-1][np.nonzero(stores >= 0)[0]].repeat(merged_pass.last.lanes)
        for space in spaces:
            loaded = np.flatnonzero(np.isin(space.holders, loads))
            offset = int(loaded[0] - (written.min() - array.start)) if len(loaded) else -1
            if not 0 <= offset <= len(space.holders) - len(array):
                continue
            old = space.holders[written - array.start + offset]
            # A word may be overwritten if it is dead, or if only its overwriter's group reads it.
            if ((readers[old] < i) | ((readers[old] == i) & (groups[old] == writers))).all():
                space.holders[written - array.start + offset] = written
                space.arrays[array], space.last = offset, max(space.last, last(array))
                break
        else:
            spaces.append(_Space(np.array(array), i, last(array), {array: 0}))
    return spaces


def _lowest_free(space: _Space, others: Sequence[_Space], alignment: int) -> int:
    """The lowest aligned start at which it overlaps no other space that is in use at the time."""
    start = 0
    concurrent = (one for one in others if one.first <= space.last and space.first <= one.last)
    for other in sorted(concurrent, key=lambda one: one.start):
        if start + len(space.holders) > other.start:
            end = other.start + len(other.holders)
            start = max(start, end + -end % alignment)
    return start


def placed(
    merged_passes: Sequence[MergedPass],
    memory: AddressSpace,
    storage: Storage,
    names: tuple[str, str],
    bits: int,
    alignment: int,
    given: Sequence[range] = (),
    kept: Sequence[range] = (),
    outside: range | None = None,
) -> tuple[Buffer, Buffer]:
    """Place the arrays that these passes write, and give the two buffers with these names.

    The first buffer is a transformed value: it holds the arrays that are `given` at the start, or
    `kept` to the end. The second is working space. The array `outside` is the caller's.
    """
    spaces = _spaces(merged_passes, memory, given, kept, outside)
    pinned = [one for one in spaces if any(x in one.arrays for x in [*given, *kept])]
    value, work = list[_Space](), list[_Space]()
    for space in pinned:
        space.start = _lowest_free(space, value, alignment)
        value.append(space)
    size = max(one.start + len(one.holders) for one in value)
    # The other spaces borrow the value's buffer if they fit in it. The largest choose first.
    others = set(spaces).difference(pinned)
    for space in sorted(others, key=lambda one: (-len(one.holders), one.first)):
        fits = _lowest_free(space, value, alignment) + len(space.holders) <= size
        home = value if fits else work
        space.start = _lowest_free(space, home, alignment)
        home.append(space)
    buffers = []
    for name, own in zip(names, (value, work), strict=True):
        size = max((one.start + len(one.holders) for one in own), default=0)
        buffers.append(Buffer(name, size + -size % alignment, bits))
        for space in own:
            for array, offset in space.arrays.items():
                storage.put(array, buffers[-1], space.start + offset)
    return buffers[0], buffers[1]
