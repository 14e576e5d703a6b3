"""The operands that a kernel is tried on, the most telling ones first."""

from collections.abc import Iterator
from itertools import chain, zip_longest
from math import ceil
from typing import NamedTuple

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.prover import inputs
from ringlab.prover.core.contract import Contract
from ringlab.report import power
from ringlab.rings.ring import Ring

RANDOM, EXTREME, ZERO = "random operands", "extreme operands", "zero operands"
_MOST_COUNTING_CASES = 32
"""An operand gets every value of its range if that takes no more cases than this."""


class Case(NamedTuple):
    """One input, with the name by which a report describes it."""

    name: str
    operands: dict[str, Ints]
    """The operands as their buffers hold them, with one polynomial after the other."""


def as_values(contract: Contract, case: Case) -> inputs.Inputs:
    """The case as the prover takes it: one column, of values in each operand's range."""
    found = {}
    for name, x in case.operands.items():
        low = contract.operands[name].values[0]
        found[name] = (x - low) % contract.q + low if contract.buffers[name].residues else x
    return {name: x[:, None] for name, x in found.items()}


class _CaseMaker:
    """Makes families of cases, each aimed at one way in which kernels fail.

    A family chooses one polynomial for each operand. A matrix repeats it, unless it is random.
    """

    def __init__(self, ring: Ring, contract: Contract) -> None:
        self.ring, self.contract = ring, contract
        self.random = np.random.default_rng(0)
        self.degrees = np.arange(ring.n)
        self.ones = np.ones(ring.n, np.int64)
        self.zero, self.one = 0 * self.ones, self.monomial(0)
        self.has_b = "b" in contract.operands
        self.stores_residues = any(one.residues for one in contract.buffers.values())

    def case(self, name: str, a: Ints, b: Ints) -> Case:
        """The case whose operands are the nearest to a and b that the contract allows."""
        values = {}
        for (side, operand), x in zip(self.contract.operands.items(), (a, b), strict=False):
            column = np.resize(x, operand.polynomials * self.ring.n)[:, None]
            keep = self.random.permutation(len(column)) if operand.weight else None
            values[side] = inputs.allowed(self.contract, side, column, keep)[:, 0]
        if not self.has_b:
            name = name.partition(" and ")[0]
        return Case(name, dict(inputs.stored(self.contract, values)))

    def uniform(self, side: str) -> Ints:
        operand = self.contract.operands.get(side, self.contract.operands["a"])
        low, high = operand.values
        return self.random.integers(low, high + 1, operand.polynomials * self.ring.n)

    def monomial(self, degree: int) -> Ints:
        return np.asarray(self.degrees == degree, np.int64)

    def signs(self, share: float = 0.5) -> Ints:
        return np.where(self.random.random(self.ring.n) < share, 1, -1)

    def ends(self, side: str, signs: Ints, stored: bool = False) -> Ints:
        """The ends of the operand's range that have these signs.

        With `stored`, they are the extremes of what the buffer holds. Where that is a residue in
        0..q−1, those are the values −1 and 0.
        """
        side = side if self.has_b else "a"
        low, high = self.contract.operands[side].values
        if stored and self.contract.buffers[side].residues:
            low, high = 0, -1
        return np.select([signs > 0, signs < 0], [high, low])

    def extreme(self, name: str, a: Ints, b: Ints, stored: bool = False) -> Case:
        return self.case(f"{EXTREME}, {name}", self.ends("a", a, stored), self.ends("b", b, stored))

    def randoms(self) -> Iterator[Case]:
        for _ in range(24):
            yield self.case(RANDOM, self.uniform("a"), self.uniform("b"))

    def sums(self) -> Iterator[Case]:
        """Extreme operands that make the sums of products as large as possible."""
        ones, n = self.ones, self.ring.n
        if self.stores_residues:
            yield self.extreme("all q − 1", ones, ones, stored=True)
            yield self.extreme("all q − 1 in a", ones, -ones, stored=True)
        yield self.extreme("all positive", ones, ones)
        yield self.extreme("a negative and b positive", -ones, ones)
        yield self.extreme("all negative", -ones, -ones)
        yield self.extreme("a positive and b negative", ones, -ones)
        # Row j is a·xʲ, so its signs are those of b that add up in a coefficient of the product.
        degrees = sorted({0, min(1, n - 1), n // 2, n - 1})
        row, rows = ones, []
        tail = np.array(self.ring.modulus[:-1])
        for _ in range(n):
            rows.append(self.ring.representatives(row[degrees]))
            row = (np.append(0, row[:-1]) - row[-1] * tail) % self.ring.q
        for degree, column in zip(degrees, np.transpose(rows), strict=True):
            signs = np.where((column >= 0) & (column <= self.ring.q // 2), 1, -1)
            for a in ones, -ones:
                yield self.extreme(f"with signs that add up in coefficient {degree}", a, signs)

    def patterns(self) -> Iterator[Case]:
        """Signs that add up in the butterflies of a forward transform, or at the points ±1, ±2."""
        n = self.ring.n
        blocks = {2**i for i in range(n.bit_length())}
        blocks |= {ceil(n / parts) for parts in (2, 3, 4, 5, 8)}
        # Alternating signs come first, and then the blocks from the largest down.
        for block in sorted((size for size in blocks if size < n), key=lambda s: (s > 1, -s)):
            signs = 1 - 2 * (self.degrees // block % 2)
            yield self.extreme(f"with signs in blocks of {block}", signs, signs)
            if self.stores_residues:
                yield self.extreme(f"q − 1 or 0 in blocks of {block}", signs, signs, stored=True)
        for period in 3, 5:
            signs = np.where(self.degrees % period, -1, 1)
            yield self.extreme(f"with signs of period {period}", signs, signs)

    def random_signs(self) -> Iterator[Case]:
        for share in [0.5, 0.5, 0.9, 0.1] * 5:
            yield self.extreme("with random signs", self.signs(share), self.signs(share))

    def sparse(self) -> Iterator[Case]:
        """Zeros and monomials, which make the simplest examples of a wrong result."""
        n, zero, one = self.ring.n, self.zero, self.one
        yield self.case(ZERO, zero, zero)
        yield self.case("a = 1 and b = 1", one, one)
        top = self.monomial(n - 1)
        yield self.extreme("in the highest degree only", -top, top)
        yield self.case("a = 0 and a random b", zero, self.uniform("b"))
        yield self.case("a random a and b = 0", self.uniform("a"), zero)
        if self.contract.operands["a"].values[0] < 0:
            yield self.case("a = −1 and b = 1", -one, one)
        for degree in sorted({min(1, n - 1), n // 2, n - 1} - {0}):
            x, name = self.monomial(degree), power("x", degree)
            yield self.case(f"a = {name} and a random b", x, self.uniform("b"))
            yield self.case(f"a random a and b = {name}", self.uniform("a"), x)
        for signs in self.ones, -self.ones:
            yield self.case("an extreme a and b = 1", self.ends("a", signs), one)

    def low_degrees(self) -> Iterator[Case]:
        """Constants and other operands of low degree, the worst case of an inverse transform.

        A constant has the same value at every root, so the terms of the inverse's sums all agree.
        """
        n, one = self.ring.n, self.one
        yield self.extreme("in the lowest degree only", one, one)
        for i in range(24):
            a, b = self.uniform("a")[:n] * (self.degrees < (1, 2, 8)[i % 3]), self.uniform("b")[:n]
            yield self.case("random operands of low degree", a, one * (b[0] or 1))

    def every_value(self) -> Iterator[Case]:
        """Put every value into a, into b and into the product, where they are few enough."""
        n = self.ring.n
        for side, operand in self.contract.operands.items():
            low, high = operand.values
            if high - low >= n * _MOST_COUNTING_CASES:
                continue
            for start in range(low, high + 1, n):
                run = (self.degrees + start - low) % (high - low + 1) + low
                if side == "a":
                    yield self.case(f"a counting up from {start} and b = 1", run, self.one)
                else:
                    yield self.case(f"a = 1 and b counting up from {start}", self.one, run)


def sampled_cases(ring: Ring, contract: Contract) -> list[Case]:
    """All the sampled inputs, which are the same in every run. The first is random.

    The families are interleaved, so a slow kernel that gets only the first few still meets each.
    """
    maker = _CaseMaker(ring, contract)
    families = [
        maker.randoms(),
        maker.sums(),
        maker.sparse(),
        maker.patterns(),
        maker.low_degrees(),
        maker.random_signs(),
        maker.every_value(),
    ]
    return [case for case in chain(*zip_longest(*families)) if case]


def unit_cases(n: int) -> list[Case]:
    """The n unit vectors in order, whose results identify a transform."""
    return [Case(f"a 1 at position {i}", {"a": x}) for i, x in enumerate(np.eye(n, dtype=np.int64))]
