"""Index formulas, which say where a loop reads and writes.

A formula such as `4 * loop("k", 8) + loop("j", 2)` can be evaluated for all iterations at once, on
a NumPy *grid* with one axis for each loop. It can also be printed as C.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ringlab.arithmetic.modular import Ints


@dataclass(frozen=True)
class Loop:
    """A loop variable, which runs through 0..extent−1."""

    name: str
    extent: int


@dataclass(frozen=True)
class Nonlinear:
    """left % right, left / right or left * right, on values that are not negative."""

    symbol: str
    left: "Index"
    right: "Index"


@dataclass(frozen=True)
class Lookup:
    """An entry of a short table, for the few orders that have no formula."""

    name: str
    entries: tuple[int, ...]
    at: "Index"


type Atom = Loop | Nonlinear | Lookup
type Grid = Mapping[Loop, Ints]


@dataclass(frozen=True)
class Index:
    """An integer combination of atoms. Build one from `loop()` with + − * // and %."""

    terms: tuple[tuple[int, Atom], ...] = ()
    offset: int = 0

    def __add__(self, other: "Index | int") -> "Index":
        other = as_index(other)
        weights = {atom: weight for weight, atom in self.terms}
        for weight, atom in other.terms:
            weights[atom] = weights.get(atom, 0) + weight
        terms = sorted(((w, a) for a, w in weights.items() if w), key=lambda term: -term[0])
        return Index(tuple(terms), self.offset + other.offset)

    def __mul__(self, other: "Index | int") -> "Index":
        other = as_index(other)
        if self.terms and other.terms:
            return _atom(Nonlinear("*", self, other))
        formula, factor = (self, other.offset) if self.terms else (other, self.offset)
        scaled = tuple((weight * factor, atom) for weight, atom in formula.terms)
        return Index((), formula.offset * factor) + Index(scaled)

    __radd__, __rmul__ = __add__, __mul__

    def __sub__(self, other: "Index | int") -> "Index":
        return self + as_index(other) * -1

    def __rsub__(self, other: int) -> "Index":
        return self * -1 + other

    def __mod__(self, n: int) -> "Index":
        return self - self._quotient(n) * n if self._settled(n) else self._divide("%", n)

    def __floordiv__(self, n: int) -> "Index":
        return self._quotient(n) if self._settled(n) else self._divide("/", n)

    def _settled(self, n: int) -> bool:
        """Whether the quotient by n needs no division: n is 1, or the quotient never changes."""
        low, high = self.range()
        assert low >= 0, "C and Python divide negative numbers differently"
        return n == 1 or low // n == high // n

    def _quotient(self, n: int) -> "Index":
        return self if n == 1 else as_index(self.range()[0] // n)

    def _divide(self, symbol: str, n: int) -> "Index":
        return _atom(Nonlinear(symbol, self, as_index(n)))

    def loops(self) -> Iterator[Loop]:
        """Its loop variables, the one with the longest stride first."""
        for _, atom in self.terms:
            if isinstance(atom, Loop):
                yield atom
            for inner in _arguments(atom):
                yield from inner.loops()

    def on(self, grid: Grid) -> Ints:
        """Its value at every point of a grid."""
        total: Any = np.int64(self.offset)
        for weight, atom in self.terms:
            if isinstance(atom, Loop):
                value = grid[atom]
            elif isinstance(atom, Lookup):
                value = np.array(atom.entries)[atom.at.on(grid)]
            else:
                value = _OPERATIONS[atom.symbol](atom.left.on(grid), atom.right.on(grid))
            total = total + weight * value
        return np.asarray(total)

    def range(self) -> tuple[int, int]:
        """Its least and greatest value."""
        values = self.on(grid_of(tuple(dict.fromkeys(self.loops()))))
        return int(values.min()), int(values.max())


_OPERATIONS: dict[str, np.ufunc] = {"%": np.mod, "/": np.floor_divide, "*": np.multiply}


def _arguments(atom: Atom) -> tuple[Index, ...]:
    if isinstance(atom, Nonlinear):
        return atom.left, atom.right
    return (atom.at,) if isinstance(atom, Lookup) else ()


def _atom(atom: Atom) -> Index:
    return Index(((1, atom),))


def as_index(value: Index | int) -> Index:
    return value if isinstance(value, Index) else Index((), int(value))


def loop(name: str, extent: int) -> Index:
    """A new loop variable. A loop that runs once is just 0."""
    return _atom(Loop(name, int(extent))) if extent > 1 else Index()


def lookup(name: str, entries: Any, at: Index) -> Index:
    """entries[at]: a plain number if all the entries agree."""
    values = tuple(int(entry) for entry in entries)
    if not at.terms or len(set(values)) == 1:
        return as_index(values[at.range()[0]])
    return _atom(Lookup(name, values, at))


def flat(indices: list[Index], shape: tuple[int, ...]) -> Index:
    """The position of an entry in an array stored row by row."""
    position = Index()
    for index, length in zip(indices, shape, strict=True):
        position = position * length + index
    return position


def grid_of(loops: tuple[Loop, ...]) -> Grid:
    """One axis for each loop, ready to broadcast."""
    return dict(zip(loops, np.ix_(*(np.arange(one.extent) for one in loops)), strict=True))


@dataclass(frozen=True)
class Within:
    """The condition low ≤ index < high. It never depends on data."""

    index: Index
    low: int
    high: int

    def on(self, grid: Grid) -> Any:
        values = self.index.on(grid)
        return (self.low <= values) & (values < self.high)

    def decided(self) -> bool | None:
        """True if it always holds, False if it cannot, and None if it depends on the loops."""
        least, most = self.index.range()
        if self.low <= least and most < self.high:
            return True
        return False if most < self.low or least >= self.high else None
