"""A routine's arithmetic: operations on vectors that record instructions and keep ranges.

Every value carries a bound on its absolute value, lane by lane and iteration by iteration. A sum
reduces an operand only where it could overflow, and a range that cannot be met raises
`NotApplicable`. The bounds ignore cancellation, so they are safe but not tight. This file knows
arithmetic and ranges, and a subclass in `machines` knows an instruction set.
"""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import numpy as np

from ringlab.arithmetic.modular import Ints, centre
from ringlab.arithmetic.words import largest
from ringlab.compiler.ir.code import Access
from ringlab.compiler.ir.recording import Recording
from ringlab.compiler.ir.values import (
    Buffer,
    Constant,
    Factor,
    Lanes,
    Term,
    Vector,
    Wide,
    entries,
    magnitude,
)
from ringlab.errors import NotApplicable

type Pair = tuple[Vector, Vector]
type Halves = tuple[Vector, ...]
type Signed = tuple[Vector, Factor, int]

UNKNOWN = np.zeros((1, 1), np.int64)
"""Stands for the bound of a value that wraps, or that only a back end sees."""


class Routine(Recording):
    """The function `symbol`, whose arguments are these buffers. It writes to the first.

    It computes modulo q. With q = None, words wrap around and no range is kept. This routine
    multiplies 64 coefficients by 17 modulo 3329:

        y, x = Buffer("y", 64), Buffer("x", 64, bound=1664)
        routine = Neon("times_17", 3329, y, x)
        for i in routine.loop(8):
            routine.store(y, 8 * i, routine.times(routine.load(x, 8 * i), 17))
        Neon.files([routine])  # Its assembly. Now y.bound has the range of each result.
    """

    methods: ClassVar[dict[int, tuple[str, ...]]]
    """For each word size, the ways in which it can multiply by a constant modulo q."""
    room: ClassVar[int]
    """How many vectors of data it can hold while it computes on them."""
    terms_at_once: ClassVar[int] = 1
    """How many products one instruction adds to a sum."""
    unrolled: ClassVar[int]
    """How many instructions a loop's body needs for the loop's own cost not to matter."""

    def __init__(self, symbol: str, q: int | None, *buffers: Buffer) -> None:
        super().__init__(symbol, q, *buffers)
        self.word = 16
        """The bits of the kernel's words. A register may hold such a word in a wider lane."""
        self.bits = 16
        """The bits of a lane."""
        self.method: str | None = None
        """One of `methods`. Without one, each product takes the cheapest."""
        self.may_reduce = True
        """Whether a sum that could overflow reduces its operands, or is refused."""
        self.sums_at_once = 1
        """How many sums of products are made side by side."""
        self.has_long_sums = False
        """Whether it has sums for which `sums_at_once` matters."""
        self.forced = 0
        """How many reductions it has had to add, to keep its values within their limits."""

    # What an instruction set supplies.

    @abstractmethod
    def _op(self, name: str, *operands: Factor) -> Vector:
        """One of add, sub, neg, and; mul, and mla or mls (z ± x·y); mulh and mulhr, which are
        2xy / 2^bits rounded down and to nearest. The last factor may be a constant."""

    @abstractmethod
    def _shift(self, name: str, x: Vector, count: int) -> Vector:
        """One of left, right, logical (right) and rounded (right)."""

    @abstractmethod
    def _shuffle(self, name: str, x: Vector, y: Vector, group: int) -> Pair:
        """One of zip, unzip and trn."""

    @abstractmethod
    def _window(self, low: Vector, high: Vector, start: int) -> Vector:
        """The instructions of `window`."""

    @abstractmethod
    def _products(self, terms: Sequence[Signed], plus: Halves | None) -> Halves:
        """The instructions of `products`."""

    @abstractmethod
    def _narrow(self, halves: Halves) -> Vector:
        """The instructions of `narrow`."""

    @abstractmethod
    def _load(self, access: Access) -> Vector: ...

    @abstractmethod
    def _store(self, access: Access, x: Vector) -> None: ...

    @abstractmethod
    def _widened(self, x: Vector) -> Vector:
        """The lower half of the lanes, in words of twice the width."""

    @abstractmethod
    def _shortened(self, x: Vector) -> Vector:
        """The lanes in words of half the width, in the lower half of a vector."""

    # Memory and constants.

    def begin(self, iterations: int) -> None:
        super().begin(iterations)
        self._reduced: dict[Vector, Vector] = {}
        self._constants: dict[tuple[Any, ...], Vector] = {}

    def load(self, buffer: Buffer, at: Any, half: bool = False) -> Vector:
        """The vector that starts at this entry. With `half`, its upper lanes are zero."""
        access, places = self._access(buffer, at, half, False)
        bound = buffer.bound[places]
        return self._bounded(self._load(access), np.hstack([bound, 0 * bound]) if half else bound)

    def store(self, buffer: Buffer, at: Any, x: Vector, half: bool = False) -> None:
        access, places = self._access(buffer, at, half, True)
        buffer.bound[places] = x.bound[:, : places.shape[1]]
        self._store(access, x)

    def load_words(self, buffer: Buffer, at: Any, bits: int, bound: Ints) -> Vector:
        """A vector in lanes of so many bits, perhaps twice the buffer's, with this bound."""
        access, _ = self._access(buffer, at, bits > buffer.bits, False)
        x = self._widened(self._load(access)) if bits > buffer.bits else self._load(access)
        x.bound = bound
        return x

    def store_words(self, buffer: Buffer, at: Any, x: Vector) -> None:
        """Store all lanes. They may be twice as wide as the buffer's words, if the values fit."""
        access, _ = self._access(buffer, at, x.bits > buffer.bits, True)
        self._store(access, self._shortened(x) if x.bits > buffer.bits else x)

    def constant(self, value: Constant, bits: int = 16) -> Vector:
        """A vector of constants, which is loaded where it is needed."""
        words = centre(entries(value), 1 << bits)
        table = np.broadcast_to(words, (len(words), self.lanes(bits)))
        key = bits, table.tobytes()
        return self._constants.setdefault(key, Vector(self, bits, abs(table), table))

    def zero(self) -> Vector:
        return self.constant(0, self.bits)

    # Ranges.

    def modulo(self, q: int | None) -> None:
        """Compute modulo this from now on."""
        if q != self.q:
            self.q, self._reduced = q, {}

    @property
    def modulus(self) -> int:
        if self.q is None:
            raise ValueError(f"{self.symbol} has no modulus to reduce by")
        return self.q

    def _bounded(self, x: Vector, bound: Ints) -> Vector:
        x.bound = UNKNOWN if self.q is None else bound
        return x

    def _checked(self, x: Vector, bound: Ints) -> Vector:
        """Give x this bound, and refuse one that its words cannot hold."""
        if self.q is not None and bound.max() > largest(x.bits):
            raise self._too_large(int(bound.max()), largest(x.bits))
        return self._bounded(x, bound)

    def _too_large(self, worst: int, limit: int) -> NotApplicable:
        return NotApplicable(
            f"modulo {self.q}, a value in {self.symbol} can reach {worst}, past its limit {limit}"
        )

    def _fitted(
        self, xs: Sequence[Vector], bound: Callable[[list[Vector]], Ints], limit: int
    ) -> list[Vector]:
        """The operands, with the largest reduced until their result is within the limit."""
        # A reduction that another sum has paid for is free.
        fitted = [self._reduced.get(x, x) for x in xs]
        while self.q is not None and (worst := int(bound(fitted).max())) > limit:
            x = max(fitted, key=lambda one: one.worst)
            if x.worst <= self.q // 2 or not self.may_reduce:
                raise self._too_large(worst, limit)
            goal = max(self.q, x.worst // 3) if x.worst > self.q else self.q // 2
            self._reduced[x] = self.within(x, goal)
            self.forced += 1
            fitted = [self._reduced[x] if one is x else one for one in fitted]
        return fitted

    # Plain words.

    def add(self, x: Vector, y: Vector, sign: int = 1) -> Vector:
        x, y = self._fitted([x, y], lambda v: v[0].bound + v[1].bound, largest(x.bits))
        return self._bounded(self._op("add" if sign > 0 else "sub", x, y), x.bound + y.bound)

    def negate(self, x: Vector) -> Vector:
        return self._checked(self._op("neg", x), x.bound)

    def mul(self, x: Vector, y: Factor, plus: Vector | None = None, sign: int = 1) -> Vector:
        """plus ± x·y, with no reduction."""
        bound = x.bound * magnitude(y)
        if plus is None:
            return self._checked(self._op("mul", x if sign > 0 else -x, y), bound)
        return self._checked(self._op("mla" if sign > 0 else "mls", plus, x, y), bound + plus.bound)

    def shift_left(self, x: Vector, count: int) -> Vector:
        return self._checked(self._shift("left", x, count), x.bound << count) if count else x

    def shift_right(self, x: Vector, count: int, signed: bool = True) -> Vector:
        if not count:
            return x
        if signed:
            return self._bounded(self._shift("right", x, count), -(-x.bound >> count))
        return self._bounded(self._shift("logical", x, count), entries((1 << x.bits - count) - 1))

    def mask(self, x: Vector, pattern: Constant) -> Vector:
        """x & pattern. A lane of −1 keeps x."""
        words = centre(entries(pattern), 1 << x.bits)
        bound = np.where(words == -1, x.bound, np.where(words < 0, 1 << x.bits - 1, words))
        return self._bounded(self._op("and", x, pattern), bound)

    # Residues modulo q.

    def _barrett(self, x: Vector, c: Ints, shift: int = 0) -> tuple[Ints, Ints]:
        """The m ≈ c·2^k/q that estimates the quotient of x·c, and the bound on the remainder."""
        q, k = self.modulus, x.bits - 1 + shift
        m = ((c << k) + q // 2) // q
        # |x·c − round(x·m / 2^k)·q| ≤ q/2 + |x|·|c·2^k − m·q| / 2^k.
        return m, (q + (x.bound * abs((c << k) - m * q) >> k - 1)) // 2

    def times(self, x: Vector, c: Constant, plus: Vector | None = None) -> Vector:
        """plus + x·c, by Barrett's multiplication."""
        words = centre(entries(c), self.modulus)
        m, bound = self._barrett(x, words)
        quotient = self._op("mulhr", x, Lanes(m))
        if plus is None:
            low = self._op("mul", x, Lanes(words))
        else:
            [plus] = self._fitted([plus], lambda v: v[0].bound + bound, largest(x.bits))
            low, bound = self._op("mla", plus, x, Lanes(words)), bound + plus.bound
        return self._checked(self._op("mls", low, quotient, self.modulus), bound)

    def _rough(self, x: Vector) -> tuple[int, Ints]:
        """The k with 2^k nearest to q, and what x − round(x / 2^k)·q can reach."""
        k = (self.modulus * 2 // 3).bit_length()
        half = 1 << k - 1
        return k, half + (x.bound + half >> k) * abs(self.modulus - 2 * half)

    def reduce(self, x: Vector, rough: bool = False) -> Vector:
        """The same residue, made small. A rough reduction takes its quotient from a shift."""
        if rough:
            k, bound = self._rough(x)
            quotient = self._shift("rounded", x, k)
        else:
            m, bound = self._barrett(x, entries(1))
            quotient = self._op("mulhr", x, Lanes(m))
        return self._checked(self._op("mls", x, quotient, self.modulus), bound)

    def within(self, x: Vector, limit: int) -> Vector:
        """The same residue within ±limit, by the cheapest reduction that is sure to get there."""
        x = self._reduced.get(x, x)
        if x.worst <= limit:
            return x
        if self._rough(x)[1].max() <= limit:
            return self.reduce(x, rough=True)
        if self._barrett(x, entries(1))[1].max() <= limit:
            return self.reduce(x)
        if limit < self.modulus // 2:
            raise self._too_large(self.modulus // 2, limit)
        return self.freeze(x)

    def freeze(self, x: Vector) -> Vector:
        """The centred residue."""
        q = self.modulus
        if x.worst <= q // 2:
            return x
        shift = q.bit_length() - 1
        m, bound = self._barrett(x, entries(1), shift)
        if bound.max() > q // 2:
            if x.worst <= q:
                raise self._too_large(int(bound.max()), q // 2)
            return self.freeze(self.reduce(x))
        quotient = self._shift("rounded", self._op("mulh", x, Lanes(m)), shift)
        return self._bounded(self._op("mls", x, quotient, q), bound)

    def capacity(self, bits: int) -> int:
        """The largest sum that Montgomery's reduction can take."""
        return largest(2 * bits) - ((self.q or 0) << bits - 1)

    @property
    def room_for_sums(self) -> int:
        """The `capacity` for the kernel's words, cut down so that bounds fit NumPy's 64 bits."""
        return min(self.capacity(self.word), 2**62 - 2)

    def room_for_each(self, terms: int) -> int:
        """How large each of so many products may be, if their sum is to have room for one more.

        That last product is one of two residues, as when an earlier result is added.
        """
        return max(0, self.room_for_sums - self.modulus**2) // terms

    def products(self, terms: Sequence[Term], plus: Wide | None = None) -> Wide:
        """plus + Σ ±x·y, in wide words."""
        signed = [(term[0], term[1], term[2] if len(term) == 3 else 1) for term in terms]
        magnitudes = [magnitude(y) for _, y, _ in signed]

        def bound(xs: list[Vector]) -> Ints:
            total = UNKNOWN if plus is None else plus.bound
            for x, y in zip(xs, magnitudes, strict=True):
                # The cap keeps the sum in 64 bits, and is still too large to pass.
                total = np.minimum(total + x.bound * y, 2**62 - 1)
            return total

        limit = min(self.capacity(terms[0][0].bits), 2**62 - 2)
        xs = self._fitted([x for x, _, _ in signed], bound, limit)
        signed = [(x, y, sign) for x, (_, y, sign) in zip(xs, signed, strict=True)]
        return Wide(self._products(signed, plus.halves if plus else None), bound(xs))

    def add_wide(self, x: Wide, y: Wide, sign: int = 1) -> Wide:
        bound, limit = x.bound + y.bound, min(self.capacity(x.halves[0].bits // 2), 2**62 - 2)
        if self.q is not None and bound.max() > limit:
            raise self._too_large(int(bound.max()), limit)
        name = "add" if sign > 0 else "sub"
        pairs = zip(x.halves, y.halves, strict=True)
        return Wide(tuple(self._op(name, u, v) for u, v in pairs), bound)

    def narrow(self, x: Wide) -> Vector:
        """x / 2^bits modulo q, by Montgomery's reduction."""
        bits = x.halves[0].bits // 2
        return self._checked(self._narrow(x.halves), (self.modulus + (x.bound >> bits - 1)) // 2)

    def montgomery(self, c: Constant, bits: int = 16) -> Lanes:
        """The constant times what `narrow` will divide by, so that the two cancel modulo q."""
        q = self.modulus
        return Lanes(centre(entries(c) % q * (self.divisor(bits, self.method) % q), q))

    @classmethod
    def divisor(cls, word: int, method: str | None) -> int:
        """What `narrow` divides by."""
        return 1 << word

    def accumulate(self, total: Wide | None, terms: Sequence[tuple[Vector, Factor]]) -> Wide:
        """total + Σ x·y. A total that has no room for these terms is made small first."""
        if self.q is None:
            x = total.halves[0] if total else None
            for u, v in terms:
                x = self.mul(u, v, x)
            assert x
            return Wide((x,), UNKNOWN)
        more = (x.worst * int(magnitude(y).max()) for x, y in terms)
        if total and int(total.bound.max()) + sum(more) > self.room_for_sums:
            total = self.products([(self.narrow(total), self.montgomery(1, self.word))])
        return self.products(terms, total)

    def finish(self, total: Wide) -> Vector:
        """What `accumulate` has summed, in a word again. Modulo q it is divided by `divisor`."""
        return total.halves[0] if self.q is None else self.narrow(total)

    def finish_times(self, total: Wide, factor: int = 1) -> Vector:
        """What `accumulate` has summed, times this factor modulo q, and not divided by anything."""
        c = centre(factor * self.divisor(self.word, self.method), self.modulus)
        return self.narrow(total) if c == 1 else self.times(self.narrow(total), int(c))

    def expect_products(self, factors: Sequence[Vector]) -> None:
        """A hint that these values, which have just been loaded, go into sums of products."""
        return

    def dot(self, terms: Sequence[tuple[Vector, Constant]]) -> Vector:
        """Σ x·c, with one reduction."""
        if len(terms) == 1:
            return self.times(*terms[0])
        return self.narrow(self.products([(x, self.montgomery(c, x.bits)) for x, c in terms]))

    # Moving lanes.

    def _side_by_side(self, x: Vector, y: Vector) -> Ints:
        shape = max(len(x.bound), len(y.bound)), self.lanes(x.bits)
        return np.hstack([np.broadcast_to(v.bound, shape) for v in (x, y)])

    def window(self, low: Vector, high: Vector, start: int) -> Vector:
        """One vector out of two that lie side by side, from this lane on."""
        n = self.lanes(low.bits)
        if start in (0, n):
            return high if start else low
        bound = self._side_by_side(low, high)[:, start : start + n]
        return self._bounded(self._window(low, high, start), bound)

    def _shuffled(self, name: str, x: Vector, y: Vector, group: int) -> Pair:
        places = np.arange(2 * self.lanes(x.bits))
        order = {
            "zip": places.reshape(2, -1, group).transpose(1, 0, 2),
            "unzip": places.reshape(-1, 2, group).transpose(1, 0, 2),
            "trn": places.reshape(2, -1, 2, group).transpose(2, 1, 0, 3),
        }[name]
        low, high = np.hsplit(self._side_by_side(x, y)[:, order.ravel()], 2)
        first, second = self._shuffle(name, x, y, group)
        return self._bounded(first, low), self._bounded(second, high)

    def zip(self, x: Vector, y: Vector, group: int = 1) -> Pair:
        """x0 y0 x1 y1 …, where each stands for a group of lanes."""
        return self._shuffled("zip", x, y, group)

    def unzip(self, x: Vector, y: Vector, group: int = 1) -> Pair:
        """x0 x2 … y0 y2 …, and x1 x3 … y1 y3 …."""
        return self._shuffled("unzip", x, y, group)

    def trn(self, x: Vector, y: Vector, group: int = 1) -> Pair:
        """x0 y0 x2 y2 …, and x1 y1 x3 y3 …."""
        return self._shuffled("trn", x, y, group)

    def transpose(self, rows: Sequence[Vector], group: int = 1) -> list[Vector]:
        """Transpose each square of len(rows) groups of lanes."""
        rows, step = list(rows), 1
        while step < len(rows):
            for i in range(len(rows)):
                if not i & step:
                    rows[i], rows[i + step] = self.trn(rows[i], rows[i + step], step * group)
            step *= 2
        return rows

    def transpose_square(self, rows: Sequence[Vector]) -> list[Vector]:
        """Transpose as many vectors as each has lanes."""
        return self.transpose(rows)
