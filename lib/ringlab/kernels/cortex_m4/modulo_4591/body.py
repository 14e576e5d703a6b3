"""The body of a loop: instructions on signed halfwords, each with its worst case.

A value is known as an integer combination of earlier loads and reductions, so its bound is the sum
of its coefficients' absolute values. It is reduced only if that bound does not fit where it goes
next.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from ringlab.arithmetic.modular import Ints, centre
from ringlab.arithmetic.words import largest
from ringlab.errors import NotApplicable
from ringlab.kernels.cortex_m4.words import bound_after, short_barrett

HALF, WORD = largest(16), largest(32)

type Factor = int | Ints
"""A constant, or one for each iteration of the outermost loop."""
type Form = dict[object, Factor]
"""The coefficients of unknowns that lie between −1 and 1."""
type Part = Literal["whole", "b", "t"]


@dataclass(eq=False)
class VirtualRegister:
    """What a register holds. The text has {d} for it, and {0}, {1}, … for the sources."""

    text: str = ""
    sources: tuple["VirtualRegister", ...] = ()
    entries: tuple[int, ...] = ()
    """For a constant: its value, or its value in each iteration of the outermost loop."""


@dataclass(eq=False)
class Bounded:
    """A number in a whole register, or in its bottom or top half."""

    word: VirtualRegister
    form: Form
    part: Part = "whole"

    def __post_init__(self) -> None:
        self.bound = int(np.max(sum(map(np.abs, self.form.values()))))
        if self.bound > (WORD if self.part == "whole" else HALF):
            raise NotApplicable(f"{self.word.text.split()[0]} could overflow, with {self.bound}")

    @property
    def half(self) -> str:
        return "t" if self.part == "t" else "b"


class HalfPair(NamedTuple):
    """Both halves of one register."""

    low: Bounded
    high: Bounded

    @classmethod
    def of(cls, word: VirtualRegister, low: Form, high: Form) -> "HalfPair":
        return cls(Bounded(word, low, "b"), Bounded(word, high, "t"))

    @property
    def word(self) -> VirtualRegister:
        return self.low.word

    @property
    def bound(self) -> int:
        return max(self.low.bound, self.high.bound)


def unknown(bound: int) -> Form:
    """A new number, of which only a bound on its absolute value is known."""
    return {object(): bound}


def combined(*terms: tuple[Factor, Bounded | None]) -> Form:
    """The form of Σ factor·value. A value of None is zero."""
    form: Form = {}
    for factor, value in terms:
        for name, coefficient in value.form.items() if value else ():
            form[name] = form.get(name, 0) + factor * coefficient
    return form


def _entries(low: Factor, high: Factor) -> tuple[int, ...]:
    words = np.atleast_1d(low & 0xFFFF | (high & 0xFFFF) << 16).tolist()
    return tuple(words if len(set(words)) > 1 else words[:1])


class LoopBody:
    """Records the instructions of a loop's body, in the order in which they are asked for.

    An instruction that repeats an earlier one is not issued again, unless it is a load. A value
    that could overflow raises `NotApplicable`. Places are counted in coefficients from a pointer.
    """

    def __init__(self, q: int, pointers: int) -> None:
        self.q = q
        self.barrett = short_barrett(q)
        self.pointers = [VirtualRegister() for _ in range(pointers)]
        self.words: list[VirtualRegister] = []
        self.constants: dict[tuple[int, ...], VirtualRegister] = {}
        self.stored = 0
        """The worst case of all that it stores."""
        self._known: dict[tuple[object, ...], VirtualRegister] = {}
        self._reduced: dict[Bounded, Bounded] = {}

    def op(self, text: str, *sources: VirtualRegister) -> VirtualRegister:
        key = (text, *sources)
        if key not in self._known or text.startswith("ldr"):
            self._known[key] = VirtualRegister(text, sources)
            self.words.append(self._known[key])
        return self._known[key]

    def constant(self, low: Factor, high: Factor = 0) -> VirtualRegister:
        entries = _entries(low, high)
        return self.constants.setdefault(entries, VirtualRegister(entries=entries))

    def _access(self, text: str, pointer: int, at: int, *value: VirtualRegister) -> VirtualRegister:
        base = self.pointers[pointer]
        page, offset = divmod(2 * at, 4096)
        if page:
            base = self.op(f"add.w {{d}}, {{0}}, #{4096 * page}", base)
        return self.op(f"{text}, [{{0}}, #{offset}]", base, *value)

    def load(self, pointer: int, at: int, bound: int) -> Bounded:
        return Bounded(self._access("ldrsh.w {d}", pointer, at), unknown(bound))

    def load_pair(self, pointer: int, at: int, bound: int) -> HalfPair:
        return HalfPair.of(self._access("ldr.w {d}", pointer, at), unknown(bound), unknown(bound))

    def store(self, at: int, value: Bounded, limit: int = HALF) -> None:
        """Store through the first pointer, after a reduction if the value may exceed the limit."""
        value = self.narrow(value, limit)
        word = self.op("asr.w {d}, {0}, #16", value.word) if value.part == "t" else value.word
        self._access("strh.w {1}", 0, at, word)
        self.stored = max(self.stored, value.bound)

    def store_pair(self, at: int, pair: HalfPair, limit: int = HALF) -> None:
        pair = self.reduce_pair(pair) if pair.bound > limit else pair
        self._access("str.w {1}", 0, at, pair.word)
        self.stored = max(self.stored, pair.bound)

    def _after_barrett(self, bound: int) -> Form:
        return unknown(bound_after(self.barrett, bound))

    def _multiplier(self) -> VirtualRegister:
        return self.constant(self.barrett.multiplier, self.barrett.multiplier >> 16)

    def reduce(self, x: Bounded) -> Bounded:
        """Barrett's reduction of a whole register (Algorithm 7)."""
        if x not in self._reduced:
            t = self.op("smmulr {d}, {0}, {1}", x.word, self._multiplier())
            word = self.op("mls {d}, {0}, {1}, {2}", t, self.constant(self.q), x.word)
            self._reduced[x] = Bounded(word, self._after_barrett(x.bound))
        return self._reduced[x]

    def reduce_pair(self, x: HalfPair) -> HalfPair:
        """Barrett's reduction of both halves, with the same rounded quotients as in `reduce`."""
        v, half, q = self._multiplier(), self.constant(1 << 15), self.constant(self.q)
        tops = [self.op(f"smlaw{h} {{d}}, {{0}}, {{1}}, {{2}}", v, x.word, half) for h in "bt"]
        multiples = [self.op("smultb {d}, {0}, {1}", t, q) for t in tops]
        packed = self.op("pkhbt {d}, {0}, {1}, lsl #16", *multiples)
        word = self.op("ssub16 {d}, {0}, {1}", x.word, packed)
        return HalfPair.of(word, *(self._after_barrett(one.bound) for one in x))

    def montgomery(self, x: Bounded) -> Bounded:
        """x / 2¹⁶, in the top half. Both of its constants share a register."""
        both = self.constant(-pow(self.q, -1, 1 << 16), self.q)
        t = self.op("smulbb {d}, {0}, {1}", x.word, both)
        word = self.op("smlabt {d}, {0}, {1}, {2}", t, both, x.word)
        return Bounded(word, unknown(x.bound + (self.q << 15) >> 16), "t")

    def narrow(self, x: Bounded, limit: int = HALF) -> Bounded:
        """x, reduced only if it may exceed the limit."""
        return self.reduce(x) if x.bound > limit else x

    def pack(self, low: Bounded, high: Bounded) -> HalfPair:
        """Two values in one register. If `low` lies in a top half, `high` must lie in one too."""
        low, high = self.narrow(low), self.narrow(high)
        text = {
            "bb": "pkhbt {d}, {0}, {1}, lsl #16",
            "bt": "pkhbt {d}, {0}, {1}",
            "tt": "pkhtb {d}, {1}, {0}, asr #16",
        }[low.half + high.half]
        return HalfPair.of(self.op(text, low.word, high.word), low.form, high.form)

    def add(self, x: Bounded, y: Bounded) -> Bounded:
        return Bounded(self.op("add.w {d}, {0}, {1}", x.word, y.word), combined((1, x), (1, y)))

    def mirror(self, x: Bounded, total: Bounded) -> Bounded:
        """x − y from x and x + y, as in Algorithm 9."""
        word = self.op("rsb {d}, {1}, {0}, lsl #1", x.word, total.word)
        return Bounded(word, combined((2, x), (-1, total)))

    def add_pairs(self, x: HalfPair, y: HalfPair, sign: int = 1) -> HalfPair:
        word = self.op(f"{'sadd16' if sign > 0 else 'ssub16'} {{d}}, {{0}}, {{1}}", x.word, y.word)
        return HalfPair.of(word, *(combined((1, u), (sign, v)) for u, v in zip(x, y, strict=True)))

    def shift_pair(self, x: HalfPair, bits: int) -> HalfPair:
        """Shift both halves left, and mask what the bottom pushes into the top (Algorithm 17)."""
        if not bits:
            return x
        mask = self.constant(-1, -1 << bits)
        word = self.op(f"and.w {{d}}, {{0}}, {{1}}, lsl #{bits}", mask, x.word)
        return HalfPair.of(word, *(combined((1 << bits, one)) for one in x))

    def _multiply(
        self, name: str, x: VirtualRegister, y: VirtualRegister, start: Bounded | None
    ) -> VirtualRegister:
        if start:
            return self.op(f"{name} {{d}}, {{0}}, {{1}}, {{2}}", x, y, start.word)
        alone = name.replace("smlad", "smuad").replace("smlsd", "smusd").replace("smla", "smul")
        return self.op(f"{alone} {{d}}, {{0}}, {{1}}", x, y)

    def times(self, x: Bounded, c: Factor, start: Bounded | None = None) -> Bounded:
        """start + c·x."""
        c = centre(c, self.q)
        if np.all(c == 1) and x.part == "whole":
            return self.add(start, x) if start else x
        x = self.narrow(x)
        word = self._multiply(f"smla{x.half}b", x.word, self.constant(c), start)
        return Bounded(word, combined((1, start), (c, x)))

    def dot(self, x: HalfPair, factors: Sequence[Factor], start: Bounded | None = None) -> Bounded:
        """start + c·x.low + d·x.high, for the factors (c, d).

        An earlier constant is used again if it has them swapped, or with one sign changed.
        """
        c, d = (centre(factor, self.q) for factor in factors)
        ways = [("smlad", c, d), ("smladx", d, c), ("smlsd", c, -d), ("smlsdx", -d, c)]
        name, *halves = next((w for w in ways if _entries(*w[1:]) in self.constants), ways[0])
        word = self._multiply(name, x.word, self.constant(*halves), start)
        return Bounded(word, combined((1, start), (c, x.low), (d, x.high)))

    def product(self, x: Bounded, y: Bounded, start: Bounded | None) -> Bounded:
        """start + x·y."""
        word = self._multiply(f"smla{x.half}{y.half}", x.word, y.word, start)
        return Bounded(word, unknown(x.bound * y.bound + (start.bound if start else 0)))

    def products(self, x: HalfPair, y: HalfPair, start: Bounded | None, crossed: bool) -> Bounded:
        """start + x.low·y.low + x.high·y.high, or with y's halves swapped if `crossed`."""
        word = self._multiply("smladx" if crossed else "smlad", x.word, y.word, start)
        return Bounded(word, unknown(2 * x.bound * y.bound + (start.bound if start else 0)))
