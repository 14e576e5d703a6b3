"""The AVX2 instructions of a vector routine."""

from collections.abc import Sequence
from itertools import batched
from typing import Any, ClassVar

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.arithmetic.words import largest
from ringlab.compiler import allocation
from ringlab.compiler.ir.code import Access, ExecutionUnit, Instruction
from ringlab.compiler.ir.routine import UNKNOWN, Halves, Pair, Routine, Signed
from ringlab.compiler.ir.values import Buffer, Constant, Factor, Lane, Lanes, Vector, entries
from ringlab.compiler.machines import intrinsics
from ringlab.errors import NotApplicable

_ANY = ExecutionUnit((), 1, 1)
"""The unit of every instruction, since the processor orders them itself."""
_REGISTERS = 16
_MOVES = allocation.Moves(
    lambda new, old: Instruction("copy", _ANY, new, (old,)),
    lambda x: Instruction("save", _ANY, None, (x,)),
    lambda new, _: Instruction("restore", _ANY, new),
)
"""Stand-ins by which `cycles` counts spills. The C compiler makes the real ones."""
_NAMES = {"add": "add", "sub": "sub", "mul": "mullo", "mulhr": "mulhrs", "high": "mulhi"}
_OTHER_WIDTHS = {
    ("add", 8),
    ("sub", 8),
    ("add", 32),
    ("sub", 32),
    ("mul", 32),
    ("add", 64),
    ("sub", 64),
}
"""What AVX2 offers for lanes that are not of 16 bits."""
_SHIFTS = {"left": "slli", "right": "srai", "logical": "srli"}


class Avx2(Routine):
    """A routine in AVX2 intrinsics."""

    width, room, unrolled, terms_at_once = 256, 8, 24, 2
    methods: ClassVar = dict.fromkeys((16, 32), ("montgomery", "barrett"))

    @classmethod
    def files(cls, routines: Sequence[Any]) -> dict[str, str]:
        return intrinsics.source(routines)

    def cycles(self) -> float:
        """An estimate for a core that runs two products, or 3.5 instructions, in a cycle."""
        total = 0.0
        for block in self.blocks:
            code = allocation.spill(block.needed(), (), (_REGISTERS, _REGISTERS), _MOVES)
            products = sum("_mul" in one.text or "_madd" in one.text for one in code)
            total += block.iterations * max(products / 2, (len(code) + 2) / 3.5)
        return total

    def begin(self, iterations: int) -> None:
        super().begin(iterations)
        self._known: dict[tuple[Any, ...], Vector] = {}

    def raw(self, text: str, *operands: Vector, bits: int = 0, bound: Any = UNKNOWN) -> Vector:
        """Any expression in {0}, {1}, …. The caller answers for its bound."""
        result = Vector(self, bits or operands[0].bits, np.atleast_2d(bound))
        self.block.instructions.append(Instruction(text, _ANY, result, operands))
        return result

    def _call(self, name: str, *operands: Vector | int, bits: int = 0) -> Vector:
        """An intrinsic, of vectors and then perhaps an immediate."""
        texts = (f"{{{i}}}" if isinstance(x, Vector) else str(x) for i, x in enumerate(operands))
        vectors = (x for x in operands if isinstance(x, Vector))
        return self.raw(f"_mm256_{name}({', '.join(texts)})", *vectors, bits=bits)

    def _vector(self, y: Factor, bits: int) -> Vector:
        if isinstance(y, Lane):
            half, index = divmod(y.index, self.lanes(bits) // 2)
            both = self._call("permute2x128_si256", y.vector, y.vector, 0x11 * half)
            return self.permute(both, [index] * (self.lanes(bits) // 2))
        return y if isinstance(y, Vector) else self.constant(y, bits)

    def _op(self, name: str, *operands: Any) -> Vector:
        x, bits = operands[0], operands[0].bits
        if name in ("mla", "mls"):
            return self._op("add" if name == "mla" else "sub", x, self._op("mul", *operands[1:]))
        if name == "neg":
            return self._op("sub", self.constant(0, bits), x)
        if name in ("mulh", "mulhr") and bits == 32:
            return self._doubled_high(x, operands[1], rounded=name == "mulhr")
        y = self._vector(operands[1], bits)
        if name == "and":
            return self._call("and_si256", x, y)
        if name not in _NAMES or (bits != 16 and (name, bits) not in _OTHER_WIDTHS):
            raise NotApplicable(f"AVX2 has no {name} for lanes of {bits} bits")
        return self._call(f"{_NAMES[name]}_epi{bits}", x, y)

    def _shift(self, name: str, x: Vector, count: int) -> Vector:
        if name == "rounded" and x.bits == 32:
            return self._shift("right", self._op("add", x, 1 << count - 1), count)
        if name == "rounded":
            return self._op("mulhr", x, 1 << 15 - count)
        return self._call(f"{_SHIFTS[name]}_epi{x.bits}", x, count)

    # Lanes of 32 bits. An instruction multiplies the even ones, into 64 bits.

    def _odd(self, y: Factor) -> Vector:
        """A vector with the odd lanes in the even places."""
        if not isinstance(y, Vector | Lane):
            return self.constant(Lanes(np.roll(entries(y), -1, axis=1)), 32)
        x = self._vector(y, 32)
        if ("odd", x) not in self._known:
            self._known["odd", x] = self._call("srli_epi64", x, 32)
        return self._known["odd", x]

    def _long_products(self, x: Vector, y: Factor) -> Pair:
        """The 64-bit products of the even lanes, and those of the odd ones."""
        even = self._call("mul_epi32", x, self._vector(y, 32), bits=64)
        return even, self._call("mul_epi32", self._odd(x), self._odd(y), bits=64)

    def _doubled_high(self, x: Vector, y: Factor, rounded: bool) -> Vector:
        even, odd = self._long_products(x, y)
        if rounded:
            half = self.constant(Lanes([1 << 30, 0] * 4), 32)
            even, odd = self._op("add", even, half), self._op("add", odd, half)
        even, odd = self._shift("logical", even, 31), self._shift("left", odd, 1)
        return self._call("blend_epi32", even, odd, 0xAA, bits=32)

    def _long_sums(self, terms: Sequence[Signed], plus: Halves | None) -> Halves:
        for x, y, sign in terms:
            halves = self._long_products(x if sign > 0 else -x, y)
            if plus:
                halves = self._op("add", plus[0], halves[0]), self._op("add", plus[1], halves[1])
            plus = halves
        assert plus
        return plus

    def _long_narrow(self, halves: Halves) -> Vector:
        q, cleared = self.modulus, []
        for half in halves:
            multiple = self._call("mul_epi32", half, self.constant(pow(q, -1, 1 << 32), 32))
            excess = self._call("mul_epi32", multiple, self.constant(q, 32))
            cleared.append(self._op("sub", half, excess))
        even, odd = cleared
        return self._call("blend_epi32", self._shift("logical", even, 32), odd, 0xAA, bits=32)

    def _widened(self, x: Vector) -> Vector:
        return self.raw("_mm256_cvtepi16_epi32(_mm256_castsi256_si128({0}))", x, bits=32)

    def _shortened(self, x: Vector) -> Vector:
        lower_words = self._bytes(x, np.arange(16).reshape(4, 2, 2).swapaxes(0, 1))
        return self._call("permute4x64_epi64", lower_words, 0xD8, bits=16)

    # Memory.

    def _read(self, text: str, access: Access, bits: int) -> Vector:
        result = Vector(self, bits, UNKNOWN)
        self.block.instructions.append(Instruction(f"{text}({{at}})", _ANY, result, (), access))
        return result

    def _load(self, access: Access) -> Vector:
        return self._read("LOAD" if access.size == 32 else "LOAD_HALF", access, access.buffer.bits)

    def _store(self, access: Access, x: Vector) -> None:
        text = "STORE({at}, {0})" if access.size == 32 else "STORE_HALF({at}, {0})"
        self.block.instructions.append(Instruction(text, _ANY, None, (x,), access))

    def broadcast(self, buffer: Buffer, at: Any, bits: int = 16) -> Vector:
        """The 16 or 32 bits at this entry, all along a vector. With 32 it is just a load."""
        starts, count = np.zeros(self.block.iterations, np.int64) + at, bits // buffer.bits
        if starts.min() < 0 or starts.max() + count > buffer.size:
            raise ValueError(f"{self.symbol} reaches outside {buffer.name}")
        places = starts[:, None] + np.arange(self.lanes(buffer.bits)) % count
        self._touched.append((buffer, places, False))
        access = Access(buffer, starts * buffer.bits // 8, bits // 8)
        x = self._read(f"BROADCAST{bits}", access, buffer.bits)
        return self._bounded(x, buffer.bound[places])

    # Residues modulo q.

    def times(self, x: Vector, c: Constant, plus: Vector | None = None) -> Vector:
        """plus + x·c. Montgomery's way costs what Barrett's does here, and leaves less."""
        q = self.modulus
        if q % 2 == 0 or self.method == "barrett":
            return super().times(x, c, plus)
        if x.bits == 32:
            y = self.narrow(self.products([(x, self.montgomery(c, 32))]))
            return y if plus is None else plus + y
        words = entries(self.montgomery(c))
        multiple = self._op("mul", x, Lanes(words * pow(q, -1, 1 << 16)))
        y = self._op("sub", self._op("high", x, Lanes(words)), self._op("high", multiple, q))
        y = self._checked(y, x.bound * abs(words) + (q << 15) >> 16)
        return y if plus is None else plus + y

    def within(self, x: Vector, limit: int) -> Vector:
        """The same residue within ±limit. A rough reduction would cost as much as Barrett's."""
        x = self._reduced.get(x, x)
        if x.worst <= limit:
            return x
        if self._barrett(x, entries(1))[1].max() <= limit:
            return self.reduce(x)
        if limit < self.modulus // 2:
            raise self._too_large(self.modulus // 2, limit)
        y = self.times(x, 1) if self.modulus % 2 else x
        return y if y.worst <= limit else self.freeze(x)

    def freeze(self, x: Vector) -> Vector:
        """The centred residue, for odd q."""
        if x.bits == 16:
            return self.residue(x, -(self.modulus // 2))
        # The rounding of the quotient needs room in its word.
        return super().freeze(self.reduce(x) if x.worst > max(2**30, self.modulus) else x)

    def residue(self, x: Vector, low: int) -> Vector:
        """The residue in low..low + q − 1, for a q below 2¹⁴ and a low of 0 or −(q // 2)."""
        q, bound = self.modulus, entries(max(-low, low + self.modulus - 1))
        if low and x.worst <= (q - 1) // 2:
            return x
        if q & q - 1 == 0:
            if not low:
                return self.mask(x, q - 1)
            unused = 17 - q.bit_length()
            return self._bounded(
                self._shift("right", self._shift("left", x, unused), unused), bound
            )
        # Whether an estimate of the quotient is exact is settled by trying every value.
        values, shift = np.arange(-x.worst, x.worst + 1), (q - 1).bit_length() - 2
        m = ((1 << 16 + shift) + q // 2) // q
        if low and shift and m <= largest(16):
            estimates = (values * m >> 16) + (1 << shift - 1) >> shift
            if np.array_equal(estimates, (values - low) // q):
                quotient = self._shift("rounded", self._op("high", x, m), shift)
                return self._bounded(self._op("mls", x, quotient, q), bound)
        while x.worst > q:
            x = self.reduce(x)
        if x.worst >= q + low:
            above = self._call("cmpgt_epi16", x, self.constant(low + q - 1))
            x = self._op("sub", x, self._op("and", above, q))
        below = self._call("cmpgt_epi16", self.constant(low), x)
        return self._bounded(self._op("add", x, self._op("and", below, q)), bound)

    def pair_products(self, x: Vector, y: Vector) -> Vector:
        """x0·y0 + x1·y1, x2·y2 + x3·y3, …, in lanes of 32 bits."""
        sizes = self._side_by_side(x, y)
        bound = (sizes[:, :16] * sizes[:, 16:]).reshape(-1, 8, 2).sum(axis=2)
        return self._checked(self._call("madd_epi16", x, y, bits=32), bound)

    def _interleaved(self, x: Factor, y: Factor) -> Pair:
        if isinstance(x, Vector | Lane) or isinstance(y, Vector | Lane):
            return self.zip_halves(self._vector(x, 16), self._vector(y, 16))
        both = np.stack(np.broadcast_arrays(entries(x), entries(y), np.zeros(16, int))[:2], axis=-1)
        low, high = both.reshape(-1, 2, 2, 8).transpose(2, 0, 1, 3).reshape(2, -1, 16)
        return self.constant(Lanes(low)), self.constant(Lanes(high))

    def _products(self, terms: Sequence[Signed], plus: Halves | None) -> Halves:
        """Two terms to an instruction. The halves have their lanes as `zip_halves` leaves them."""
        if terms[0][0].bits == 32:
            return self._long_sums(terms, plus)
        factors: list[tuple[Vector, Factor]] = []
        for x, y, sign in terms:
            if isinstance(y, Vector | Lane):
                factors.append((x if sign > 0 else -x, y))
            else:
                factors.append((x, Lanes(sign * entries(y))))
        if len(factors) % 2:
            factors.append((factors[-1][0], 0))
        for (x, c), (y, d) in batched(factors, 2, strict=True):
            pairs = zip(self.zip_halves(x, y), self._interleaved(c, d), strict=True)
            low, high = (self._call("madd_epi16", u, v, bits=32) for u, v in pairs)
            if plus:
                low, high = self._op("add", plus[0], low), self._op("add", plus[1], high)
            plus = low, high
        assert plus
        return plus

    def _montgomery(self, low: Vector, high: Vector) -> Vector:
        multiple = self._op("mul", low, pow(self.modulus, -1, 1 << 16))
        return self._op("sub", high, self._op("high", multiple, self.modulus))

    def _narrow(self, halves: Halves) -> Vector:
        if halves[0].bits == 64:
            return self._long_narrow(halves)
        x, y = (self._bytes(half, np.arange(16).reshape(4, 2, 2).swapaxes(0, 1)) for half in halves)
        words = (self._call(f"unpack{end}_epi64", x, y, bits=16) for end in ("lo", "hi"))
        return self._montgomery(*words)

    def narrow_alternating(self, even: Vector, odd: Vector) -> Vector:
        """Like `narrow`, for sums that belong in the even and in the odd lanes."""
        low = self._call("blend_epi16", even, self._call("slli_si256", odd, 2), 0xAA, bits=16)
        high = self._call("blend_epi16", self._call("srli_si256", even, 2), odd, 0xAA, bits=16)
        sums = self._side_by_side(even, odd).reshape(-1, 2, 8).swapaxes(1, 2).reshape(-1, 16)
        return self._checked(self._montgomery(low, high), sums + (self.modulus << 15) >> 16)

    # Moving lanes. Most instructions treat the two halves of a register apart.

    def _bytes(self, x: Vector, order: Ints) -> Vector:
        return self._call("shuffle_epi8", x, self.constant(Lanes(np.tile(order.ravel(), 2)), 8))

    def permute(self, x: Vector, order: Sequence[int]) -> Vector:
        """The lanes of each half, in this order."""
        places, size = np.array(order), x.bits // 8
        bound = self._side_by_side(x, x)[:, np.concatenate([places, places + len(places)])]
        return self._bounded(self._bytes(x, places[:, None] * size + np.arange(size)), bound)

    def zip_halves(self, x: Vector, y: Vector, group: int = 1) -> Pair:
        """`zip`, in each half apart."""
        places = np.arange(2 * self.lanes(x.bits)).reshape(2, 2, 2, -1, group)
        for end, order in zip(["lo", "hi"], places.transpose(2, 1, 3, 0, 4), strict=True):
            if (end, x, y, group) not in self._known:
                zipped = self._call(f"unpack{end}_epi{x.bits * group}", x, y)
                bound = self._side_by_side(x, y)[:, order.ravel()]
                self._known[end, x, y, group] = self._bounded(zipped, bound)
        return self._known["lo", x, y, group], self._known["hi", x, y, group]

    def _halves(self, x: Vector, y: Vector) -> Pair:
        low, high = (self._call("permute2x128_si256", x, y, which) for which in (0x20, 0x31))
        return low, high

    def _shuffle(self, name: str, x: Vector, y: Vector, group: int) -> Pair:
        size = x.bits * group // 8
        if size == 16:
            return self._halves(x, y)
        if name == "zip":
            return self._halves(*self.zip_halves(x, y, group))
        if name == "unzip":
            x, y = self._halves(x, y)
        if size < 8:
            order = np.arange(16).reshape(-1, 2, size).swapaxes(0, 1)
            x, y = self._bytes(x, order), self._bytes(y, order)
        return self.zip_halves(x, y, group if name == "trn" else 64 // x.bits)

    def transpose_square(self, rows: Sequence[Vector]) -> list[Vector]:
        """Each half of the rows is transposed within the registers' halves, which then swap."""
        half, squares = len(rows) // 2, []
        for square in list(rows[:half]), list(rows[half:]):
            for _ in range(half.bit_length() - 1):
                pairs = zip(square[: half // 2], square[half // 2 :], strict=True)
                square = [x for pair in pairs for x in self.zip_halves(*pair)]
            squares.append(square)
        columns = [self.zip(x, y, group=half) for x, y in zip(*squares, strict=True)]
        return [low for low, _ in columns] + [high for _, high in columns]

    def _window(self, low: Vector, high: Vector, start: int) -> Vector:
        middle = self._call("permute2x128_si256", low, high, 0x21)
        upper, count = divmod(start * low.bits // 8, 16)
        pair = (high, middle) if upper else (middle, low)
        return self._call("alignr_epi8", *pair, count) if count else middle
