"""What a named strategy is, and the chains that several papers share."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from ringlab.rings.ring import Ring
from ringlab.strategies.strategy import Strategy

type Chain = Callable[[Strategy], Strategy]


@dataclass(frozen=True)
class Named:
    """A chain of tricks that can be applied to some rings, or with `rings=None` to any."""

    name: str
    rings: tuple[str, ...] | None
    small: bool
    """Whether it needs a ternary second operand."""
    source: str
    """Where the chain comes from: a citation, or "ours"."""
    chain: Chain
    target: str | None = None
    """The target that it was planned for, if any. It is measured only there."""
    plain_only: bool = False
    """Whether a workload with ranges or a shape is planned instead, since a lift may then win."""

    @cached_property
    def _rings(self) -> set[Ring]:
        return set(map(Ring, self.rings or ()))

    def serves(self, ring: Ring) -> bool:
        return self.rings is None or ring in self._rings


def designed(chain: Chain, design: str) -> Chain:
    """The chain, with the choices that its paper made for its code."""
    return lambda s: chain(s).schedule(design=design)


def good(primes: list[int], odd: int, layers: int) -> Chain:
    """Lift, permute into odd × 2^layers, and transform along the power of two."""
    return lambda s: (
        s.lift(*primes)
        .embed(f"x^{odd << layers}-1")
        .good_thomas(odd, 1 << layers)
        .cooley_tukey(2, layers)
    )


def splits(s: Strategy, sequence: str) -> Strategy:
    """One layer for each word: T4 is Toom-4, K2 is Karatsuba, and K3 is its 3-way form."""
    for word in sequence.split():
        s = s.toom(int(word[1:])) if word[0] == "T" else s.karatsuba(int(word[1:]))
    return s


def plain(length: int, sequence: str) -> Chain:
    """A padded plain product, split by this sequence."""
    return lambda s: splits(s.embed(length), sequence)


def toeplitz(size: int, sequence: str) -> Chain:
    """A padded Toeplitz matrix, split by the transposes of this sequence."""
    return lambda s: splits(s.toeplitz(size), sequence)
