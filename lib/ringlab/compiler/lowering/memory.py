"""Addresses for the words of all arrays. Where an array really lies is settled much later."""

from typing import NamedTuple

import numpy as np

from ringlab.arithmetic.modular import Ints

ZERO, ANY = -1, -2
"""In place of an address: a coefficient that is known to be zero, and a lane that nothing uses."""

_GAP = 32
"""The unused addresses between two arrays, so that no vector reaches from one into the next."""


class AddressSpace:
    """Hands out arrays, each as a range of addresses of its own."""

    def __init__(self) -> None:
        self.arrays: list[range] = []

    @property
    def size(self) -> int:
        return _GAP + (self.arrays[-1].stop if self.arrays else 0)

    def array(self, size: int) -> range:
        self.arrays.append(range(self.size, self.size + size))
        return self.arrays[-1]

    def numbers(self, addresses: Ints) -> Ints:
        """Which of `arrays` holds each of these addresses."""
        return np.searchsorted([one.start for one in self.arrays], addresses, "right") - 1

    def arrays_at(self, addresses: Ints) -> list[range]:
        """The arrays that hold any of these addresses."""
        return [self.arrays[i] for i in np.unique(self.numbers(addresses[addresses >= 0]))]


class Gather(NamedTuple):
    """How vectors are put together from loads. The axes are butterfly, input, piece and lane.

    A vector whose lanes lie side by side in memory is one piece. Any other is a sum of pieces,
    each loaded whole and masked.
    """

    starts: Ints
    """The address of each piece, or `ZERO` where a vector has no more pieces."""
    shifts: Ints
    """By how many lanes a piece moves up, since a load must not reach outside its array."""
    masks: Ints
    """−1 in the lanes that a piece keeps, and 0 in the others."""

    @classmethod
    def of(cls, addresses: Ints, memory: AddressSpace) -> "Gather":
        """The pieces of vectors whose lanes have these addresses."""
        lanes = addresses.shape[-1]
        ends = np.array([[one.start, one.stop - lanes] for one in memory.arrays])
        origins, left = addresses - np.arange(lanes), addresses >= 0
        starts, shifts, masks = list[Ints](), list[Ints](), list[Ints]()
        while left.any() or not starts:
            first, present = left.argmax(axis=-1)[..., None], left.any(axis=-1)
            origin = np.take_along_axis(origins, first, axis=-1)
            taken = left & (origins == origin)
            limits = ends[memory.numbers(origin + first)[..., 0]]
            start = np.clip(origin[..., 0], limits[..., 0], limits[..., 1])
            starts.append(np.where(present, start, ZERO))
            shifts.append(np.where(present, start - origin[..., 0], 0))
            masks.append(-(taken | (addresses == ANY) | ~present[..., None]).astype(np.int8))
            left = left & ~taken
        return cls(np.stack(starts, axis=2), np.stack(shifts, axis=2), np.stack(masks, axis=2))

    @property
    def masked(self) -> Ints:
        """Whether each piece needs its mask."""
        return np.asarray(~self.masks.all(axis=-1))

    def take(self, butterflies: Ints) -> "Gather":
        return Gather(*(one[butterflies] for one in self))
