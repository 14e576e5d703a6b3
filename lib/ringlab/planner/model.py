"""The cost model: rough cycles for a chain from its lengths alone, so that hundreds can be ranked.

The compiler's rates are its own estimates on small chains, which scripts/bench_rates.py stores.
Those of the special generators and of portable C were fitted to the stored measurements. The rates
need only be good enough to put the winner among the few chains that are then compiled and measured.
"""

import csv
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from ringlab.compiler.ir.routine import Routine
from ringlab.resources import DATA

RATES = DATA / "measured" / "rates.csv"
NARROW, WIDE = 2**14, 2**30
"""The limits on a prime in words of 16 and of 32 bits."""
RADICES = 2, 3, 5, 7, 11, 13, 17
RADER = 7
"""From this radix on, a butterfly is cheaper by Rader's algorithm."""
COMPILER = "compiler"
"""It stands for the compiler wherever a family of special generators can be named."""


@dataclass(frozen=True)
class Engine:
    """What one kind of code for transforms can do, and its cycles for each coefficient.

    The cycles of a layer cover both forward transforms and the inverse transform.
    """

    family: str | None
    """A family of special generators, or `COMPILER`, or None for portable C."""
    limit: int
    """Its primes lie below this."""
    radices: Mapping[int, float]
    """The cycles of a layer, by its radix."""
    leaves: Mapping[int, float]
    """The cycles of the base products, by their degree."""
    edge: float
    """The cycles outside the transforms, for each prime: residues, Garner's digits and the fold."""
    lanes: int | None = None
    """Good's trick pays if it moves whole vectors of so many lanes. With None it never does."""

    def layers(self, radices: Sequence[int]) -> float:
        """The cycles of layers with these radices, for each coefficient."""
        # A large radix is cheap only as the first layer, which has zeros to skip.
        surcharge = 1.5 * self.radices[2] * sum(radix > 3 for radix in radices[1:])
        if self.family == COMPILER:
            # Its rates leave out twiddle factors, which a second layer of one odd radix needs.
            repeated = sum(r == s > 2 for r, s in pairwise(radices))
            surcharge += repeated * self.radices[2] / 2
        return surcharge + sum(self.radices[radix] for radix in radices)

    def crowding(self, prime: int) -> float:
        """A factor on the cycles: a prime near the limit leaves less room for lazy reduction."""
        return 1 + 0.15 * prime / self.limit

    @property
    def word(self) -> int:
        """The bytes of one value."""
        return 2 if self.limit == NARROW else 4


def _radices(layer: float) -> dict[int, float]:
    """The rates of all radices from that of radix 2."""
    return {r: layer * {2: 1, 3: 1.5}.get(r, 0.38 * r + 0.2) for r in RADICES}


SPECIAL = [
    Engine("blocks", NARROW, _radices(0.22), {16: 1.05, 32: 2.3, 48: 3.3, 64: 4.5}, 0.9, 16),
    Engine("neon-layers", NARROW, _radices(1.1), {16: 6.5, 24: 9.5, 32: 12.5, 48: 16}, 2, 8),
]


@dataclass(frozen=True)
class Splitter:
    """The cycles of one kind of code for Toom's and Karatsuba's bilinear algorithms."""

    family: str | None
    leaves: Sequence[int]
    """The lengths that a leaf may have."""
    product: float
    """The cycles of one product of two coefficients in a leaf."""
    algorithms: Mapping[str, float]
    """The cycles of a layer, for each coefficient that it leaves, by the names of `products`."""


def products(algorithm: str) -> int:
    """How many smaller products it makes of one. T4 is Toom-4, and K3 is 3-way Karatsuba."""
    ways = int(algorithm[1])
    return 2 * ways - 1 if algorithm[0] == "T" else ways * (ways + 1) // 2


_VECTOR = {"T5": 2.3, "K5": 1.5, "T4": 1.8, "T3": 1.3, "K3": 1, "K2": 1}
SPLITTERS = {
    "Avx2": Splitter("wrapping", [16], 0.028, {w: 0.24 * x for w, x in _VECTOR.items()}),
    "Neon": Splitter("wrapping", [8, 16, 24], 0.26, {w: 0.7 * x for w, x in _VECTOR.items()}),
    "CortexM4": Splitter("packed", range(6, 17), 0.8, {"T4": 12, "T3": 7.6, "K3": 3.2, "K2": 5}),
}
"""The special generators for x^n − c modulo a power of two, by instruction set."""


@dataclass(frozen=True)
class Rates:
    """All the rates of the compiler's code or of portable C, in one word size."""

    engine: Engine
    splitter: Splitter
    """The bilinear algorithms modulo an odd q."""
    wrapping: Splitter
    """The bilinear algorithms modulo a power of two, where words may wrap around."""

    @property
    def layer(self) -> float:
        return self.engine.radices[2]

    @property
    def product(self) -> float:
        return self.splitter.product


@cache
def _stored() -> Mapping[tuple[str, int, str], Mapping[str, float]]:
    rates = defaultdict[tuple[str, int, str], dict[str, float]](dict)
    for row in csv.DictReader(RATES.read_text("utf-8").splitlines()):
        rates[row["machine"], int(row["word"]), row["part"]][row["which"]] = float(row["cycles"])
    return rates


def compiled(machine: type[Routine], word: int) -> Rates:
    """The compiler's rates for an instruction set, in words of so many bits."""

    def rates(part: str) -> dict[str, float]:
        return dict(_stored()[machine.__name__, word, part])

    def splitter(part: str) -> Splitter:
        algorithms = rates(part)
        return Splitter(COMPILER, range(6, 25), algorithms.pop("product"), algorithms)

    radices, leaves = ({int(k): v for k, v in rates(x).items()} for x in ("layer", "leaf"))
    limit = NARROW if word == 16 else WIDE
    engine = Engine(COMPILER, limit, radices, leaves, rates("edge")[""], machine.lanes(word))
    return Rates(engine, splitter("scheme"), splitter("wrapping scheme"))


_PORTABLE = {
    "host": (3.5, 0.3, 1.8),
    "cortex-m4": (40, 7, 1.1),
    "cortex-a72": (4.5, 0.6, 1.8),
    "avr": (360, 28, 2.8),
}
"""The rates of portable C: the cycles of a radix-2 layer for each coefficient, those of one term
of a long schoolbook product, and the factor by which 32-bit words are slower than 16-bit ones."""


def portable(target: str, word: int) -> Rates:
    """The rates of portable C. A target with none of its own is ranked as a Cortex-M4."""
    layer, product, wide = _PORTABLE.get(target, _PORTABLE["cortex-m4"])
    if word == 32:
        layer, product = wide * layer, wide * product
    leaves = {d: layer * (1 + 0.35 * d) for d in range(1, 17)}
    engine = Engine(None, NARROW if word == 16 else WIDE, _radices(layer), leaves, 3 * layer)
    algorithms = {"T4": 2.2 * layer, "T3": 1.6 * layer, "K2": 0.6 * layer}
    splitter = Splitter(None, range(8, 65), 1.3 * product, algorithms)
    return Rates(engine, splitter, splitter)
