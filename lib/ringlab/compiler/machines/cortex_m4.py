"""The Cortex-M4's instructions of a routine.

A register is a vector of two 16-bit lanes, or of one 32-bit lane. The DSP instructions multiply
either half of a register, so a value of one lane that fits 16 bits can be a factor there too.
"""

from collections.abc import Sequence
from itertools import batched
from typing import Any, ClassVar, NamedTuple

import numpy as np

from ringlab.arithmetic.modular import Ints, centre
from ringlab.arithmetic.words import largest
from ringlab.compiler.ir.code import Access, Instruction
from ringlab.compiler.ir.routine import UNKNOWN, Halves, Pair, Routine, Signed
from ringlab.compiler.ir.values import Constant, Factor, Lanes, Vector, Wide, entries, magnitude
from ringlab.compiler.machines import thumb
from ringlab.compiler.machines.thumb import ARITHMETIC, LOAD, STORE
from ringlab.errors import NotApplicable

_ON_BOTH_HALVES = {"add": "uadd16", "sub": "usub16", "and": "and.w"}
_ON_WORDS = {"add": "add.w", "sub": "sub.w", "and": "and.w", "mul": "mul"}
_SHIFTS = {"left": "lsl.w", "right": "asr.w", "logical": "lsr.w"}
_PLANTARD_OFFSET = 2
"""What the upper half of Plantard's multiple gains, to make up for its lower half."""


class _Half(NamedTuple):
    """Sixteen bits of a register."""

    register: Vector
    top: bool = False

    @property
    def letter(self) -> str:
        return "t" if self.top else "b"


type _Short = _Half | Ints
"""A factor of 16 bits: half of a register, or a constant by iteration."""


class _Unfinished(NamedTuple):
    """A product modulo q before its last instructions, into which a sum can still be merged."""

    multiple: Vector
    """The t of Plantard's round(t·q / 2³²), or the h of Barrett's x·c − h·q."""
    factors: Pair | None = None
    """Barrett's x and c."""


class CortexM4(Routine):
    """A routine in Thumb-2 assembly with the DSP instructions.

    The name of each subclass of `Routine` is its key in data/measured/rates.csv.
    """

    width, room, unrolled, terms_at_once = 32, 8, 100, 2
    methods: ClassVar = dict.fromkeys((16, 32), ("plantard", "barrett", "montgomery"))

    @classmethod
    def files(cls, routines: Sequence[Any]) -> dict[str, str]:
        return thumb.assembly(routines)

    def cycles(self) -> float:
        return thumb.cycles(self)

    def begin(self, iterations: int) -> None:
        super().begin(iterations)
        self._loads: dict[Vector, Access] = {}
        self._halves: dict[Vector, _Half] = {}
        """Values of one lane that half of another register holds too."""
        self._pairs: dict[tuple[_Half, _Half], Vector] = {}
        self._unfinished: dict[Vector, _Unfinished] = {}
        self._unrounded: dict[Vector, tuple[Vector, Constant]] = {}
        """The factors of products that may lie one past the centred residues."""
        self._sums: dict[tuple[Vector, Vector, int], Vector] = {}

    def _raw(self, name: str, *operands: Vector, last: str = "", bits: int = 32) -> Vector:
        """An instruction on registers. `last` is an immediate, or a shift of the last register."""
        texts = ["{d}", *(f"{{{i}}}" for i in range(len(operands)))]
        if last:
            texts.append(last)
        result = Vector(self, bits, UNKNOWN)
        instruction = Instruction(f"{name} {', '.join(texts)}", ARITHMETIC, result, operands)
        self.block.instructions.append(instruction)
        return result

    def _word(self, low: Any, high: Any = None) -> Vector:
        """A register of constants: a word, or two halves. Each is fixed, or varies by iteration."""
        word = np.asarray(low) if high is None else (np.asarray(high) << 16) + low % 2**16
        return self.constant(word, 32)

    def _register(self, y: Factor, bits: int) -> Vector:
        return y if isinstance(y, Vector) else self.constant(y, bits)  # type: ignore[arg-type]

    # Plain words.

    def _op(self, name: str, *operands: Any) -> Vector:
        bits = operands[0].bits
        if name == "neg" and bits == 32:
            return self._raw("rsb.w", operands[0], last="#0")
        if name == "neg":
            return self._op("sub", self.constant(0), operands[0])
        if bits == 16 and name in ("mul", "mla", "mls"):
            product = self._both(*self._products([(operands[-2], operands[-1], 1)], None))
            sums = {"mla": "add", "mls": "sub"}
            return self._op(sums[name], operands[0], product) if name in sums else product
        registers = [self._register(y, bits) for y in operands]
        if name in ("mla", "mls"):
            return self._raw(name, *registers[1:], registers[0])
        names = _ON_WORDS if bits == 32 else _ON_BOTH_HALVES
        return self._raw(names[name], *registers, bits=bits)

    def mul(self, x: Vector, y: Factor, plus: Vector | None = None, sign: int = 1) -> Vector:
        """plus ± x·y. Doubling is a sum, since no instruction multiplies both halves at once."""
        if x.bits == 32 or not isinstance(y, int | Lanes) or set(abs(entries(y)).flat) != {2}:
            return super().mul(x, y, plus, sign)
        signs = set(np.sign(sign * entries(y)).flat)
        if len(signs) > 1:
            return super().mul(x, y, plus, sign)
        [sign] = signs
        if plus:
            return self.add(plus, x + x, sign)
        return x + x if sign > 0 else -(x + x)

    def _shift(self, name: str, x: Vector, count: int) -> Vector:
        shifted = self._raw(_SHIFTS[name], x, last=f"#{count}", bits=x.bits)
        if x.bits == 32:
            return shifted
        kept = {"left": 0xFFFF << count, "logical": 0xFFFF >> count}[name]
        return self._op("and", shifted, kept)

    def _shuffle(self, name: str, x: Vector, y: Vector, group: int) -> Pair:
        return self._both(x, y), self._raw("pkhtb", y, x, last="asr #16", bits=16)

    def _window(self, low: Vector, high: Vector, start: int) -> Vector:
        return self._both(self._raw("lsr.w", low, last="#16"), high)

    def _both(self, low: Vector, high: Vector) -> Vector:
        """The lower halves of two registers, in one."""
        return self._raw("pkhbt", low, high, last="lsl #16", bits=16)

    def _both_tops(self, low: Vector, high: Vector) -> Vector:
        return self._raw("pkhtb", high, low, last="asr #16", bits=16)

    # Memory.

    def _load(self, access: Access) -> Vector:
        result = Vector(self, access.buffer.bits if access.size == 4 else 32, UNKNOWN)
        text = f"{'ldr' if access.size == 4 else 'ldrsh'}.w {{d}}, {{at}}"
        self.block.instructions.append(Instruction(text, LOAD, result, (), access))
        self._loads[result] = access
        return result

    def _store(self, access: Access, x: Vector) -> None:
        text = f"{'str' if access.size == 4 else 'strh'}.w {{0}}, {{at}}"
        self.block.instructions.append(Instruction(text, STORE, None, (x,), access))

    def _widened(self, x: Vector) -> Vector:
        return x

    def _shortened(self, x: Vector) -> Vector:
        return x

    def expect_products(self, factors: Sequence[Vector]) -> None:
        """Neighbouring halfwords are loaded as one word, and their own loads then fall away."""
        for low, high in (pair for pair in batched(factors, 2, strict=False) if len(pair) == 2):
            first, second = self._loads.get(low), self._loads.get(high)
            if self.word > 16 or not (first and second and first.buffer is second.buffer):
                continue
            if first.size == 2 and (second.offsets - first.offsets == 2).all():
                word = self._load(Access(first.buffer, first.offsets, 4))
                self._halves |= {low: _Half(word), high: _Half(word, top=True)}

    # Sums of products. Those of 16-bit words take one register for each lane.

    def _short(self, y: Factor, lane: int) -> _Short:
        if not isinstance(y, Vector):
            table = entries(y)  # type: ignore[arg-type]
            return table[:, min(lane, table.shape[1] - 1)]
        return _Half(y, top=bool(lane)) if y.bits == 16 else self._halves.get(y, _Half(y))

    def _paired(self, x: _Half, y: _Half) -> tuple[Vector, bool]:
        """A register that holds both, and whether it has y in its lower half."""
        if x.register is y.register and x.top != y.top:
            return x.register, x.top
        if (y, x) in self._pairs or (x.top and not y.top):
            return self._paired(y, x)[0], True
        if (x, y) not in self._pairs:
            if x.top == y.top:
                both = (self._both_tops if x.top else self._both)(x.register, y.register)
            else:
                both = self._raw("pkhbt", x.register, y.register)
            self._pairs[x, y] = both
        return self._pairs[x, y], False

    def _short_sum(self, terms: Sequence[tuple[_Half, _Short]], plus: Vector | None) -> Vector:
        """plus + Σ x·y. One instruction takes two terms if both y are constants, or neither is."""
        left = list(terms)
        while left:
            x, y = left.pop(0)
            if left and isinstance(y, _Half) == isinstance(left[0][1], _Half):
                u, v = left.pop(0)
                first, crossed = self._paired(x, u)
                if isinstance(y, _Half) and isinstance(v, _Half):
                    second, swapped = self._paired(y, v)
                else:
                    second, swapped = self._word(y, v), False
                name = "smlad" if plus else "smuad"
                if crossed != swapped:
                    name += "x"
            else:
                other = y if isinstance(y, _Half) else _Half(self._word(y, 0))
                name = ("smla" if plus else "smul") + x.letter + other.letter
                first, second = x.register, other.register
            plus = self._raw(name, first, second, *([plus] if plus else []))
        assert plus
        return plus

    def _long_sum(self, terms: Sequence[tuple[Vector, Vector]], plus: Halves | None) -> Halves:
        for x, y in terms:
            low, high = Vector(self, 32, UNKNOWN), Vector(self, 32, UNKNOWN)
            text = "smlal {d}, {e}, {2}, {3}" if plus else "smull {d}, {e}, {0}, {1}"
            operands = *(plus or ()), x, y
            one = Instruction(text, ARITHMETIC, low, operands, tied=bool(plus), second=high)
            self.block.instructions.append(one)
            plus = low, high
        assert plus
        return plus

    def _products(self, terms: Sequence[Signed], plus: Halves | None) -> Halves:
        pairs = [(x if sign > 0 else -x, y) for x, y, sign in terms]
        if self.word == 32 and self.q is not None:
            return self._long_sum([(x, self._register(y, 32)) for x, y in pairs], plus)

        def is_short(x: Vector, y: Factor) -> bool:
            fits = self.q is None or max(x.worst, int(magnitude(y).max())) <= largest(16)
            return self.word == 16 and bool(fits)

        sums = []
        for lane in range(self.lanes(pairs[0][0].bits)):
            total = plus[lane] if plus else None
            short = [
                (self._short(x, lane), self._short(y, lane)) for x, y in pairs if is_short(x, y)
            ]
            if short:
                total = self._short_sum(short, total)  # type: ignore[arg-type]
            for x, y in (pair for pair in pairs if not is_short(*pair)):
                total = self._op("mla", total, x, y) if total else self._op("mul", x, y)
            assert total
            sums.append(total)
        return tuple(sums)

    def accumulate(self, total: Wide | None, terms: Sequence[tuple[Vector, Factor]]) -> Wide:
        return self.products(terms, total) if self.q is None else super().accumulate(total, terms)

    def finish(self, total: Wide) -> Vector:
        if self.q is None:
            return self._both(*total.halves) if len(total.halves) == 2 else total.halves[0]
        return self.narrow(total)

    def finish_times(self, total: Wide, factor: int = 1) -> Vector:
        """A sum that fills one register takes Barrett's reduction, which leaves no scale."""
        if self.word == 16 and factor == 1 and len(total.halves) == 1:
            return self.within(self._bounded(total.halves[0], total.bound), self.modulus - 1)
        return super().finish_times(total, factor)

    def add_wide(self, x: Wide, y: Wide, sign: int = 1) -> Wide:
        if self.word == 16 or self.q is None:
            return super().add_wide(x, y, sign)
        low, high = Vector(self, 32, UNKNOWN), Vector(self, 32, UNKNOWN)
        first, then = ("adds.w", "adc.w") if sign > 0 else ("subs.w", "sbc.w")
        text = f"{first} {{d}}, {{0}}, {{2}}\n{then} {{e}}, {{1}}, {{3}}"
        operands = *x.halves, *y.halves
        self.block.instructions.append(
            Instruction(text, ARITHMETIC, low, operands, tied=True, second=high)
        )
        bound, limit = x.bound + y.bound, self.capacity(32)
        if bound.max() > limit:
            raise self._too_large(int(bound.max()), limit)
        return Wide((low, high), bound)

    def capacity(self, bits: int) -> int:
        """The largest sum that `narrow` takes. It depends on the kernel's words, not its lanes."""
        plantard = self.divisor(self.word, self.method) < 0
        return largest(32) if plantard else super().capacity(self.word)

    @classmethod
    def divisor(cls, word: int, method: str | None) -> int:
        """Plantard's reduction divides by −2³², and Montgomery's by 2 to the word size."""
        return -(1 << 32) if word == 16 and method in (None, "plantard") else 1 << word

    def montgomery(self, c: Constant, bits: int = 16) -> Lanes:
        return super().montgomery(c, self.word)

    def narrow(self, x: Wide) -> Vector:
        q = self.modulus
        if self.divisor(self.word, self.method) > 0:
            return self._checked(self._narrow(x.halves), (q + (x.bound >> self.word - 1)) // 2)
        inverse = self._word(pow(q, -1, 1 << 32))
        lanes = [self._plantard(self._raw("mul", one, inverse)) for one in x.halves]
        return self._bounded(self._both(*lanes) if len(lanes) == 2 else lanes[0], entries(q // 2))

    def _narrow(self, halves: Halves) -> Vector:
        """Montgomery's reduction."""
        q = self.modulus
        if self.word == 32:
            multiple = self._op("mul", halves[0], -pow(q, -1, 1 << 32))
            return self._long_sum([(multiple, self._word(q))], halves)[1]
        both = self._word(-pow(q, -1, 1 << 16), q)
        tops = [self._raw("smlabt", self._raw("smulbb", one, both), both, one) for one in halves]
        if len(tops) == 2:
            return self._both_tops(*tops)
        result = self._raw("asr.w", tops[0], last="#16")
        self._halves[result] = _Half(tops[0], top=True)
        return result

    # Products by constants, modulo q.

    def _plantard_form(self, c: Constant) -> tuple[Ints, Ints]:
        """The constant times −2³² modulo q, and that divided by q modulo 2³²."""
        q = self.modulus
        residue = centre(entries(c) % q * (-(1 << 32) % q), q)
        return residue, centre(residue * centre(pow(q, -1, 1 << 32), 1 << 32), 1 << 32)

    def _plantard(self, multiple: Vector) -> Vector:
        """If multiple·q is s + k·2³² with |s| < 2³¹, this rounds to k, which is −s/2³² modulo q."""
        result = self._raw("smmulr", multiple, self._word(self.modulus))
        self._unfinished[result] = _Unfinished(multiple)
        return self._bounded(result, entries(self.modulus // 2))

    def _plantard_sum(self, terms: Sequence[tuple[Vector, Constant]]) -> Vector | None:
        """Σ x·c in one lane, if the sum is small enough for Plantard's method."""
        if self.modulus % 2 == 0 or self.method not in (None, "plantard"):
            return None
        forms, multiple = [(x, *self._plantard_form(c)) for x, c in terms], None
        if sum(float((x.bound * abs(residue)).max()) for x, residue, _ in forms) > largest(32):
            return None
        for x, _, form in forms:
            c = Lanes(form)
            multiple = self._op("mla", multiple, x, c) if multiple else self._op("mul", x, c)
        assert multiple
        return self._plantard(multiple)

    def _plantard_on_halves(self, x: Vector, c: Constant, rounded: bool = False) -> Vector:
        """x·c modulo q in both lanes, by Plantard's method (Theorem 37.2 of the course).

        Only the upper half of each multiple is found, so its product by q must be corrected. By
        default an offset is added to the multiple, and shares the register of q. Rounding takes a
        register of its own, but gives exactly the centred residue.
        """
        q, forms = self.modulus, Lanes(self._plantard_form(c)[1])
        # The offset adds 2q to the discarded lower half, and the product itself up to q/4.
        rounded = rounded or _PLANTARD_OFFSET * q + q // 4 + 1 >= 2**16
        both, tops = self._word(_PLANTARD_OFFSET, q), []
        for lane, letter in enumerate("bt"):
            form = self._word(self._short(forms, lane))
            if rounded:
                multiple = self._raw(f"smulw{letter}", form, x)
                tops.append(self._raw("smlabt", multiple, both, self._word(2**15 + q // 2)))
            else:
                tops.append(self._raw("smulbt", self._raw(f"smlaw{letter}", form, x, both), both))
        result = self._bounded(self._both_tops(*tops), entries(q // 2 if rounded else q // 2 + 1))
        self._unrounded[result] = x, c
        return result

    def _barrett_form(self, x: Vector, c: Ints, bits: int) -> tuple[Ints, Ints]:
        """The m ≈ c·2^bits/q that estimates the quotient of x·c, and the bound on the remainder."""
        q = self.modulus
        m = np.minimum(((c << bits) + q // 2) // q, largest(32 if bits > 16 else 16))
        return m, (q + (x.bound * abs((c << bits) - m * q) >> bits - 1)) // 2

    def _barrett_on_halves(self, x: Vector, c: Ints) -> Vector:
        m, bound = self._barrett_form(x, c, 16)
        rounding, minus_q, lanes = self._word(1 << 15), self._word(-self.modulus, 0), []
        for lane, letter in enumerate("bt"):
            both = self._word(self._short(Lanes(c), lane), self._short(Lanes(m), lane))
            quotient = self._raw(f"smla{letter}t", x, both, rounding)
            lanes.append(
                self._raw("smlatb", quotient, minus_q, self._raw(f"smul{letter}b", x, both))
            )
        return self._checked(self._both(*lanes), bound)

    def _barrett_on_word(self, x: Vector, c: Ints) -> Vector:
        m, bound = self._barrett_form(x, c, 32)
        quotient, factor = self._raw("smmulr", x, self._word(m)), self._word(c)
        result = self._op("mls", self._op("mul", x, factor), quotient, self.modulus)
        self._unfinished[result] = _Unfinished(quotient, (x, factor))
        return self._checked(result, bound)

    def times(self, x: Vector, c: Constant, plus: Vector | None = None) -> Vector:
        """plus + x·c."""
        q = self.modulus
        words = centre(entries(c), q)
        if self.method == "montgomery" and q % 2:
            y = self.narrow(self.products([(x, self.montgomery(c))]))
        elif x.bits == 16:
            barrett = self.method == "barrett" or q % 2 == 0
            y = self._barrett_on_halves(x, words) if barrett else self._plantard_on_halves(x, c)
        elif found := self._plantard_sum([(x, c)]):
            y = found
        elif self.method == "plantard":
            raise NotApplicable(
                f"Plantard's method needs products below 2³¹, and modulo {q} a factor in "
                f"{self.symbol} can reach {x.worst}"
            )
        else:
            y = self._barrett_on_word(x, words)
        return y if plus is None else plus + y

    def dot(self, terms: Sequence[tuple[Vector, Constant]]) -> Vector:
        """Σ x·c. Two terms, or terms too large for half a register, go by Plantard's method."""
        if len(terms) > 1 and terms[0][0].bits == 32:
            long = self.word == 32 or any(x.worst > largest(16) for x, _ in terms)
            if (long or len(terms) == 2) and (found := self._plantard_sum(terms)):
                return found
        return super().dot(terms)

    def add(self, x: Vector, y: Vector, sign: int = 1) -> Vector:
        """x ± y. It merges with the end of a product, so a butterfly has 3 or 4 instructions."""
        if sign > 0 and y not in self._unfinished:
            x, y = y, x
        bound = x.bound + y.bound
        if y not in self._unfinished or bound.max() > largest(32) or self.q is None:
            return super().add(x, y, sign)
        multiple, factors = self._unfinished[y]
        q = self._word(self.q)
        if not factors:
            result = self._raw("smmlar" if sign > 0 else "smmlsr", multiple, q, x)
        elif other := self._sums.get((x, y, -sign)):
            # The butterfly's other half is known, and x ± y = 2x − (x ∓ y).
            result = self._raw("rsb.w", other, x, last="lsl #1")
        else:
            first, then = ("mla", "mls") if sign > 0 else ("mls", "mla")
            result = self._raw(then, multiple, q, self._raw(first, *factors, x))
        self._sums[x, y, sign] = result
        return self._bounded(result, bound)

    def modulo(self, q: int | None) -> None:
        if q != self.q:
            self._unfinished, self._unrounded = {}, {}
        super().modulo(q)

    # Reductions.

    def _remainder(self, x: Vector, limit: int) -> Vector | None:
        """Barrett's reduction of a single lane, or None if it is not sure to reach the limit."""
        q = self.modulus
        for shift in 0, max(1, (q - 1).bit_length() - 2):
            m, bound = self._barrett_form(x, entries(1), 32 + shift)
            if bound.max() > limit:
                continue
            if shift:
                raised = self._raw("smmla", x, self._word(m), self._word(1 << shift - 1))
                quotient = self._shift("right", raised, shift)
            else:
                quotient = self._raw("smmulr", x, self._word(m))
            return self._bounded(self._op("mls", x, quotient, q), bound)
        return None

    def within(self, x: Vector, limit: int) -> Vector:
        x, q = self._reduced.get(x, x), self.modulus
        if x.worst <= limit:
            return x
        if limit < q // 2:
            raise self._too_large(q // 2, limit)
        if x.bits == 32:
            if found := self._remainder(x, limit):
                return found
            rough = self._remainder(x, x.worst - 1)
            if not rough:
                raise self._too_large(x.worst, limit)
            return self.within(rough, limit)
        if q % 2:
            return self._plantard_on_halves(*self._unrounded.get(x, (x, 1)), limit == q // 2)
        low, high = self._raw("sxth.w", x), self._raw("asr.w", x, last="#16")
        lanes = [self.within(self._bounded(one, entries(x.worst)), limit) for one in (low, high)]
        return self._bounded(self._both(*lanes), entries(max(one.worst for one in lanes)))

    def reduce(self, x: Vector, rough: bool = False) -> Vector:
        return self.within(x, self.modulus * 3 // 4)

    def freeze(self, x: Vector) -> Vector:
        return self.within(x, self.modulus // 2)
