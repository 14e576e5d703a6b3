"""The cost model: rough cycles for a chain from its sizes alone, so that hundreds can be ranked.

The rates were fitted to the stored measurements of the named kernels. They need only be good
enough to put the winner among the few that are then compiled and measured.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

NARROW, WIDE = 2**14, 2**30
"""The limits on a prime in words of 16 and of 32 bits."""


@dataclass(frozen=True)
class Engine:
    """Code for transforms: what it can do, and its cycles for each coefficient of a transform.

    Layers are counted for both operands and the way back together.
    """

    family: str | None
    lifted_family: str | None
    """For a chain that starts with an embedding or a lift."""
    limit: int
    radices: Sequence[int]
    leaves: Mapping[int, float]
    """By degree."""
    layer: float
    """Of radix 2."""
    edge: float
    """For each prime and each coefficient of the ring: its residues, Garner's digits, the fold."""
    fewest: int = 1
    """Of the rings that a transform leaves."""

    def layers(self, radices: Sequence[int]) -> float:
        # A large radix is cheap only as the first layer, which has zeros to skip.
        later = 1.5 * sum(radix > 3 for radix in radices[1:])
        return self.layer * (later + sum({2: 1, 3: 1.5}.get(r, 0.38 * r + 0.2) for r in radices))

    def crowding(self, prime: int) -> float:
        """A prime near the limit leaves no room to put reductions off."""
        return 1 + 0.15 * prime / self.limit

    @property
    def word(self) -> int:
        return 2 if self.limit == NARROW else 4


_RADICES = 2, 3, 5, 7, 11, 13, 17
TUNED = [
    Engine("blocks", "blocks", NARROW, _RADICES, {16: 1.05, 32: 2.3, 48: 3.3, 64: 4.5}, 0.22, 0.9),
    Engine(
        "radix-2",
        "lifted radix-2",
        NARROW,
        [2],
        {8: 5.6, 16: 6.9, 24: 9, 32: 11, 40: 15},
        1.5,
        14,
        2,
    ),
    Engine("sweeps", "sweeps", NARROW, _RADICES, {16: 6.5, 24: 9.5, 32: 12.5, 48: 16}, 1.1, 2),
    Engine("halves", "lifted halves", NARROW, [2], {4: 15, 6: 18, 8: 21}, 6.6, 45, 8),
]
WIDE_EDGE = 3.5
"""On AVX2, `edge` where q is too wide for the lanes."""


@dataclass(frozen=True)
class Splitter:
    """Code for Toom's and Karatsuba's schemes."""

    family: str | None
    leaves: Sequence[int]
    product: float
    """One term of a leaf."""
    schemes: Mapping[str, float]
    """For each coefficient that a layer leaves. T4 is Toom-4, and K3 is 3-way Karatsuba."""


_VECTOR = {"T5": 2.3, "K5": 1.5, "T4": 1.8, "T3": 1.3, "K3": 1, "K2": 1}
SPLITTERS = {
    "avx2": Splitter("wrapping", [16], 0.028, {w: 0.24 * x for w, x in _VECTOR.items()}),
    "neon": Splitter("wrapping", [8, 16, 24], 0.26, {w: 0.7 * x for w, x in _VECTOR.items()}),
    "packed": Splitter("packed", range(6, 17), 0.8, {"T4": 12, "T3": 7.6, "K3": 3.2, "K2": 5}),
}


@dataclass(frozen=True)
class Portable:
    """Cycles of the portable C, in words of 16 bits."""

    layer: float
    """As in `Engine`."""
    product: float
    """One term of a long schoolbook product."""
    wide: float
    """The factor for words of 32 bits."""

    def engines(self) -> list[Engine]:
        leaves = {d: self.layer * (1 + 0.35 * d) for d in range(1, 17)}
        narrow = Engine(None, None, NARROW, _RADICES, leaves, self.layer, 3 * self.layer)
        dearer = {d: self.wide * cycles for d, cycles in leaves.items()}
        wide = replace(narrow, limit=WIDE, leaves=dearer, layer=self.wide * self.layer)
        return [narrow, replace(wide, edge=self.wide * narrow.edge)]

    def splitter(self) -> Splitter:
        schemes = {"T4": 2.2 * self.layer, "T3": 1.6 * self.layer, "K2": 0.6 * self.layer}
        return Splitter(None, range(8, 65), 1.3 * self.product, schemes)


PORTABLE = {
    "host": Portable(3.5, 0.3, 1.8),
    "cortex-m4": Portable(40, 7, 1.1),
    "cortex-a72": Portable(4.5, 0.6, 1.8),
    "avr": Portable(360, 28, 2.8),
}
