"""The operands that a kernel is tried on, the most telling ones first."""

from collections.abc import Iterator
from itertools import chain, zip_longest
from typing import NamedTuple

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.report import power
from ringlab.rings.ring import Ring

RANDOM, EXTREME, ZERO = "random operands", "extreme operands", "zero operands"
_LONGEST_SWEEP = 32


class Case(NamedTuple):
    name: str
    a: Ints
    b: Ints


class _Maker:
    def __init__(self, ring: Ring, small: bool) -> None:
        self.ring, self.small, self.random = ring, small, np.random.default_rng(0)
        self.at, self.ones = np.arange(ring.n), np.ones(ring.n, np.int64)
        q = ring.q
        # For even q, 0 and q − 1 are the extremes as stored, and these two once centred.
        self.ends = (q // 2, -(q // 2)) if q % 2 else (q // 2 - 1, q // 2)

    def uniform(self) -> Ints:
        return self.ring.representatives(self.random.integers(0, self.ring.q, self.ring.n))

    def uniform_b(self) -> Ints:
        return self.random.integers(-1, 2, self.ring.n) if self.small else self.uniform()

    def monomial(self, degree: int) -> Ints:
        return np.asarray(self.at == degree, np.int64)

    def signs(self, share: float = 0.5) -> Ints:
        return np.where(self.random.random(self.ring.n) < share, 1, -1)

    def extreme(self, name: str, a: Ints, b: Ints, stored: bool = False) -> Case:
        """The largest coefficients with these signs."""
        high, low = (self.ring.q - 1, 0) if stored else self.ends
        full_a, full_b = (np.select([x > 0, x < 0], [high, low]) for x in (a, b))
        return Case(f"{EXTREME}, {name}", full_a, b if self.small else full_b)

    def randoms(self) -> Iterator[Case]:
        for _ in range(24):
            yield Case(RANDOM, self.uniform(), self.uniform_b())

    def sums(self) -> Iterator[Case]:
        """For sums of products."""
        ones, n = self.ones, self.ring.n
        if self.ring.q % 2 == 0:
            yield self.extreme("all q − 1", ones, ones, stored=True)
            yield self.extreme("all q − 1 in a", ones, -ones if self.small else ones, stored=True)
        yield self.extreme("all positive", ones, ones)
        yield self.extreme("a negative and b positive", -ones, ones)
        yield self.extreme("all negative", -ones, -ones)
        yield self.extreme("a positive and b negative", ones, -ones)
        # Row j is a·xʲ, so its signs are those of b that add up in a coefficient of the product.
        degrees, row, rows = sorted({0, min(1, n - 1), n // 2, n - 1}), ones, []
        tail = np.array(self.ring.modulus[:-1])
        for _ in range(n):
            rows.append(self.ring.representatives(row[degrees]))
            row = (np.append(0, row[:-1]) - row[-1] * tail) % self.ring.q
        for degree, column in zip(degrees, np.transpose(rows), strict=True):
            signs = np.where((column >= 0) & (column <= self.ring.q // 2), 1, -1)
            for a in ones, -ones:
                yield self.extreme(f"with signs that add up in coefficient {degree}", a, signs)

    def patterns(self) -> Iterator[Case]:
        """For the additions of forward transforms, and for evaluation at ±1 and ±2."""
        n = self.ring.n
        blocks = {2**i for i in range(n.bit_length())} | {
            -(-n // parts) for parts in (2, 3, 4, 5, 8)
        }
        for block in sorted((size for size in blocks if size < n), key=lambda s: (s > 1, -s)):
            signs = 1 - 2 * (self.at // block % 2)
            yield self.extreme(f"with signs in blocks of {block}", signs, signs)
            if self.ring.q % 2 == 0:
                yield self.extreme(f"q − 1 and 0 in blocks of {block}", signs, signs, stored=True)
        for period in 3, 5:
            signs = np.where(self.at % period, -1, 1)
            yield self.extreme(f"with signs of period {period}", signs, signs)

    def random_signs(self) -> Iterator[Case]:
        for share in [0.5, 0.5, 0.9, 0.1] * 5:
            yield self.extreme("with random signs", self.signs(share), self.signs(share))

    def sparse(self) -> Iterator[Case]:
        n, zero, one = self.ring.n, 0 * self.ones, self.monomial(0)
        yield Case(ZERO, zero, zero)
        yield Case("a = 1 and b = 1", one, one)
        top = self.monomial(n - 1)
        yield self.extreme("in the highest degree only", -top, top)
        yield Case("a = 0 and a random b", zero, self.uniform_b())
        yield Case("a random a and b = 0", self.uniform(), zero)
        minus_one = self.ring.representatives(-one)
        yield Case("a = −1 and b = 1", minus_one, one)
        for degree in sorted({min(1, n - 1), n // 2, n - 1} - {0}):
            x, name = self.monomial(degree), power("x", degree)
            yield Case(f"a = {name} and a random b", x, self.uniform_b())
            yield Case(f"a random a and b = {name}", self.uniform(), x)
        for signs in self.ones, -self.ones:
            yield Case("an extreme a and b = 1", self.extreme("", signs, signs).a, one)

    def flat(self) -> Iterator[Case]:
        """A constant has the same value at every root, so an inverse transform's sums all agree."""
        yield self.extreme("in the lowest degree only", self.monomial(0), self.monomial(0))
        for i in range(24):
            low = self.at < (1, 2, 8)[i % 3]
            b = self.monomial(0) if self.small else self.uniform() * self.monomial(0)
            yield Case("random operands of low degree", self.uniform() * low, b)

    def sweep(self) -> Iterator[Case]:
        """Every residue, where they are few enough: in a, in b and in the product."""
        q, n = self.ring.q, self.ring.n
        for start in range(0, q, n) if q <= n * _LONGEST_SWEEP else ():
            run = self.ring.representatives(self.at + start)
            yield Case(f"a counting up from {run[0]} and b = 1", run, self.monomial(0))
            if not self.small:
                yield Case(f"a = 1 and b counting up from {run[0]}", self.monomial(0), run)


def product_cases(ring: Ring, small: bool) -> list[Case]:
    """The families take turns, so a slow kernel that gets only the first few still meets each."""
    m = _Maker(ring, small)
    families = m.randoms(), m.sums(), m.sparse(), m.patterns(), m.flat(), m.random_signs()
    return [case for case in chain(*zip_longest(*families, m.sweep())) if case]


def transform_cases(ring: Ring, small: bool) -> list[Case]:
    """A random operand, all the monomials in order, and then each first operand of a product."""
    m = _Maker(ring, small)
    first, *rest = (
        Case(case.name.replace(" and b = 1", ""), case.b if small else case.a, 0 * case.b)
        for case in product_cases(ring, small)
    )
    units = (Case(f"a 1 at position {i}", m.monomial(i), 0 * m.ones) for i in range(ring.n))
    return [first, *units, *rest]
