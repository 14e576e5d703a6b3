"""The Neon instructions of a vector routine."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from ringlab.arithmetic.modular import Ints, centre
from ringlab.compiler.ir.code import Access, ExecutionUnit, Instruction
from ringlab.compiler.ir.routine import UNKNOWN, Halves, Pair, Routine, Signed
from ringlab.compiler.ir.values import Constant, Factor, Lane, Lanes, Vector, entries
from ringlab.compiler.machines import aarch64
from ringlab.compiler.machines.aarch64 import LOAD, LONG, MULTIPLY, SHIFT, SIMPLE, STORE

_LETTERS = {8: "b", 16: "h", 32: "s", 64: "d"}
_MULTIPLIES = {"mul": "mul", "mla": "mla", "mls": "mls", "mulh": "sqdmulh", "mulhr": "sqrdmulh"}
_SHIFTS = {"left": "shl", "right": "sshr", "logical": "ushr", "rounded": "srshr"}


def shape(bits: int, half: bool = False) -> str:
    """8h for a register of 16-bit lanes, and 4h for half of one."""
    return f"{(64 if half else 128) // bits}{_LETTERS[bits]}"


class Neon(Routine):
    """A routine in AArch64 assembly."""

    width, room, unrolled = 128, 16, 64
    methods: ClassVar = dict.fromkeys((16, 32), ("barrett", "montgomery"))

    @classmethod
    def files(cls, routines: Sequence[Any]) -> dict[str, str]:
        return aarch64.assembly(routines)

    def cycles(self) -> float:
        return aarch64.cycles(self)

    def raw(
        self,
        text: str,
        *operands: Vector,
        bits: int,
        bound: Any = UNKNOWN,
        unit: ExecutionUnit = SIMPLE,
        tied: bool = False,
        low: Vector | None = None,
    ) -> Vector:
        """Any instruction with one result. The caller answers for its bound."""
        result = Vector(self, bits, np.atleast_2d(bound))
        self.block.instructions.append(Instruction(text, unit, result, operands, None, tied, low))
        return result

    def begin(self, iterations: int) -> None:
        super().begin(iterations)
        self._scalars: dict[tuple[int, bytes], Lane] = {}
        self._last: dict[tuple[int, int], Lane] = {}

    def _factor(self, y: Factor, bits: int) -> Vector | Lane:
        """Constants that all lanes share are packed into vectors, and used by lane."""
        if isinstance(y, Vector | Lane):
            return y
        words = centre(entries(y), 1 << bits)
        if words.shape[1] > 1 or bits == 8:
            return self.constant(y, bits)
        key, kind, count = (bits, words.tobytes()), (bits, len(words)), self.lanes(bits)
        if key not in self._scalars:
            last = self._last.get(kind)
            if last and last.index + 1 < count:
                lane = Lane(last.vector, last.index + 1)
            else:
                lane = Lane(Vector(self, bits, UNKNOWN, np.zeros((len(words), count), np.int64)), 0)
            assert lane.vector.table is not None
            lane.vector.table[:, lane.index] = words[:, 0]
            self._scalars[key] = self._last[kind] = lane
        return self._scalars[key]

    def _multiply(
        self, name: str, plus: Vector | None, x: Vector, y: Factor, long: bool = False
    ) -> Vector:
        """plus + x·y, by the instruction with this name.

        A long form reads the lower halves of its factors, or the upper ones if its name ends in 2.
        """
        factor, first = self._factor(y, x.bits), int(plus is not None)
        narrow = shape(x.bits, half=long and not name.endswith("2"))
        bits = 2 * x.bits if long else x.bits
        if isinstance(factor, Lane):
            vector, last = factor.vector, f"{_LETTERS[x.bits]}[{factor.index}]"
        else:
            vector, last = factor, narrow
        return self.raw(
            f"{name} {{d}}.{shape(bits)}, {{{first}}}.{narrow}, {{{first + 1}}}.{last}",
            *([plus] if plus else []),
            x,
            vector,
            bits=bits,
            unit=LONG if long else MULTIPLY,
            tied=plus is not None,
            low=vector if isinstance(factor, Lane) and x.bits == 16 else None,
        )

    def _plain(self, name: str, lanes: str, *operands: Vector, bits: int = 0) -> Vector:
        text = ", ".join(f"{{{i}}}.{lanes}" for i in ["d", *range(len(operands))])
        return self.raw(f"{name} {text}", *operands, bits=bits or operands[0].bits)

    def _op(self, name: str, *operands: Any) -> Vector:
        if name in _MULTIPLIES:
            plus = operands[0] if len(operands) == 3 else None
            return self._multiply(_MULTIPLIES[name], plus, *operands[-2:])
        bits = operands[0].bits
        vectors = (x if isinstance(x, Vector) else self.constant(x, bits) for x in operands)
        return self._plain(name, shape(8 if name == "and" else bits), *vectors)

    def _shift(self, name: str, x: Vector, count: int) -> Vector:
        text = f"{_SHIFTS[name]} {{d}}.{shape(x.bits)}, {{0}}.{shape(x.bits)}, #{count}"
        return self.raw(text, x, bits=x.bits, unit=SHIFT)

    def _shuffle(self, name: str, x: Vector, y: Vector, group: int) -> Pair:
        stem, lanes = name.replace("unzip", "uzp"), shape(x.bits * group)
        return self._plain(f"{stem}1", lanes, x, y), self._plain(f"{stem}2", lanes, x, y)

    def _window(self, low: Vector, high: Vector, start: int) -> Vector:
        text = f"ext {{d}}.16b, {{0}}.16b, {{1}}.16b, #{start * low.bits // 8}"
        return self.raw(text, low, high, bits=low.bits)

    def _products(self, terms: Sequence[Signed], plus: Halves | None) -> Halves:
        halves: Sequence[Vector | None] = plus or (None, None)
        for x, y, sign in terms:
            if not isinstance(y, Vector | Lane):
                words = sign * entries(y)
                # A constant and its negative share a lane.
                sign = -1 if halves[0] and words.flat[0] < 0 else 1
                y = Lanes(sign * words)
            elif sign < 0 and not halves[0]:
                x = -x
            name = "smull" if not halves[0] else "smlal" if sign > 0 else "smlsl"
            halves = [
                self._multiply(name + suffix, half, x, y, long=True)
                for half, suffix in zip(halves, ["", "2"], strict=True)
            ]
        low, high = halves
        assert low
        assert high
        return low, high

    def _narrow(self, halves: Halves) -> Vector:
        q, bits = self.modulus, halves[0].bits // 2
        low = self._plain("uzp1", shape(bits), *halves, bits=bits)
        multiple = self._op("mul", low, -pow(q, -1, 1 << bits))
        cleared = self._products([(multiple, q, 1)], halves)
        return self._plain("uzp2", shape(bits), *cleared, bits=bits)

    def _load(self, access: Access) -> Vector:
        result = Vector(self, access.buffer.bits, UNKNOWN)
        text = f"ldr {{d:{'q' if access.size == 16 else 'd'}}}, {{at}}"
        self.block.instructions.append(Instruction(text, LOAD, result, (), access))
        return result

    def _store(self, access: Access, x: Vector) -> None:
        text = f"str {{0:{'q' if access.size == 16 else 'd'}}}, {{at}}"
        self.block.instructions.append(Instruction(text, STORE, None, (x,), access))

    def _widened(self, x: Vector) -> Vector:
        return self.widen(x)[0]

    def _shortened(self, x: Vector) -> Vector:
        text = f"xtn {{d}}.{shape(x.bits // 2, half=True)}, {{0}}.{shape(x.bits)}"
        return self.raw(text, x, bits=x.bits // 2)

    def times(self, x: Vector, c: Constant, plus: Vector | None = None) -> Vector:
        """plus + x·c. Montgomery's method takes one instruction more than Barrett's."""
        if self.method != "montgomery" or self.modulus % 2 == 0:
            return super().times(x, c, plus)
        q, words = self.modulus, entries(self.montgomery(c, x.bits))
        multiple = self._op("mul", x, Lanes(words * pow(q, -1, 1 << x.bits)))
        doubled = self._op("mulh", x, Lanes(words)), self._op("mulh", multiple, q)
        y = self._plain("shsub", shape(x.bits), *doubled)
        y = self._checked(y, x.bound * abs(words) + (q << x.bits - 1) >> x.bits)
        return y if plus is None else plus + y

    def widen(self, x: Vector) -> Pair:
        """The lower and the upper lanes, in words of twice the width."""
        bounds: list[Ints] = np.hsplit(self._side_by_side(x, x), 4)
        low, high = (
            self.raw(
                f"sxtl{'2' * i} {{d}}.{shape(2 * x.bits)}, {{0}}.{shape(x.bits, not i)}",
                x,
                bits=2 * x.bits,
                bound=bounds[i],
                unit=SHIFT,
            )
            for i in range(2)
        )
        return low, high

    def add_long(self, x: Vector, y: Vector, sign: int = 1) -> Pair:
        """x ± y, widened."""
        name, bounds = "saddl" if sign > 0 else "ssubl", np.hsplit(self._side_by_side(x, y), 4)
        low, high = (
            self.raw(
                f"{name}{'2' * i} {{d}}.{shape(2 * x.bits)}, {{0}}.{lanes}, {{1}}.{lanes}",
                x,
                y,
                bits=2 * x.bits,
                bound=bounds[i] + bounds[2 + i],
            )
            for i, lanes in enumerate([shape(x.bits, half=True), shape(x.bits)])
        )
        return low, high

    def pack(self, low: Vector, high: Vector) -> Vector:
        """Two vectors in one, in words of half the width."""
        bits = low.bits // 2
        packed = self._plain("uzp1", shape(bits), low, high, bits=bits)
        return self._checked(packed, self._side_by_side(low, high))
