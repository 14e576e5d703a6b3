"""Neon's arithmetic. A name that ends in 2 reads or writes the upper half of its narrow vector."""

from collections.abc import Callable
from functools import partial, reduce
from itertools import batched, product

from ringlab.instructions.aarch64.machine import TABLE, AArch64, Source
from ringlab.instructions.aarch64.operands import Register
from ringlab.instructions.lanes import (
    Lanewise,
    absolute,
    blended,
    lanewise,
    number,
    repeated,
    rounded,
)
from ringlab.instructions.stops import known
from ringlab.symbolic.division import floor
from ringlab.symbolic.logic import equal, less, maximum, minimum, saturated
from ringlab.symbolic.values import Value
from ringlab.symbolic.words import Word

type _OfNumbers = Callable[[Value, Value], Value]


def _vector(m: AArch64, x: Source, bits: int, lane: int) -> Word:
    """A whole vector. A constant, or one lane of a register, is repeated."""
    return repeated(m.source(x, lane), bits)


def _define(name: str, operation: Lanewise, adds: bool = False) -> None:
    """Enter an operation on lanes of one width. With `adds`, it reads the destination first."""

    @TABLE.define(f"{name}.v")
    def meaning(m: AArch64, d: Register, *sources: Source) -> None:
        operands = (d, *sources) if adds else sources
        vectors = [_vector(m, x, d.bits, d.lane) for x in operands]
        m.write(d, lanewise(operation, d.lane, *vectors))


_define("add", lambda x, y: x.value + y.value)
_define("sub", lambda x, y: x.value - y.value)
_define("neg", lambda x: -x.value)
_define("abs", lambda x: absolute(x.signed))
_define("sqneg", lambda x: saturated(-x.signed, x.bits))
_define("sqabs", lambda x: saturated(absolute(x.signed), x.bits))
_define("mul", lambda x, y: (x * y).value)
_define("mla", lambda d, x, y: d.value + (x * y).value, adds=True)
_define("mls", lambda d, x, y: d.value - (x * y).value, adds=True)
_define("sqdmulh", lambda x, y: saturated(floor(x.signed * y.signed, x.bits - 1), x.bits))
_define("sqrdmulh", lambda x, y: saturated(rounded(x.signed * y.signed, x.bits - 1), x.bits))
_define("cmeq", lambda x, y: -equal(x.signed, y.signed))
_define("cmtst", lambda x, y: equal((x & y).signed, 0) - 1)
_define("cmgt", lambda x, y: -less(y.signed, x.signed))
_define("cmge", lambda x, y: less(x.signed, y.signed) - 1)
_define("cmlt", lambda x, y: -less(x.signed, y.signed))
_define("cmle", lambda x, y: less(y.signed, x.signed) - 1)
_define("cmhi", lambda x, y: -less(y.unsigned, x.unsigned))
_define("cmhs", lambda x, y: less(x.unsigned, y.unsigned) - 1)


def _define_bitwise(name: str, operation: Callable[..., Word], adds: bool = False) -> None:
    """Enter a bitwise operation. With `adds` or with a constant, it reads the destination first."""

    @TABLE.define(f"{name}.v")
    def meaning(m: AArch64, d: Register, *sources: Source) -> None:
        reads_destination = adds or not isinstance(sources[0], Register)
        operands = (d, *sources) if reads_destination else sources
        m.write(d, operation(*(_vector(m, x, d.bits, d.lane) for x in operands)))


_define_bitwise("and", lambda x, y: x & y)
_define_bitwise("bic", lambda x, y: x & ~y)
_define_bitwise("orr", lambda x, y: x | y)
_define_bitwise("orn", lambda x, y: x | ~y)
_define_bitwise("eor", lambda x, y: x ^ y)
_define_bitwise("mvn", lambda x: ~x)
_define_bitwise("bsl", blended, adds=True)
_define_bitwise("bit", lambda d, x, mask: blended(mask, x, d), adds=True)
_define_bitwise("bif", lambda d, x, mask: blended(mask, d, x), adds=True)


def _define_shift(name: str, operation: Callable[[Word, Word, int], Word]) -> None:
    """Enter a shift, whose operation takes the destination's lane, the source's, and the count."""

    @TABLE.define(f"{name}.v")
    def meaning(m: AArch64, d: Register, x: Register, count: int) -> None:
        lanes = zip(m.read(d).lanes(d.lane), m.read(x).lanes(d.lane), strict=True)
        m.write(d, Word.join([operation(old, lane, count) for old, lane in lanes]))


_define_shift("shl", lambda _, x, n: x << n)
_define_shift("ushr", lambda _, x, n: x >> n)
_define_shift("sshr", lambda _, x, n: Word.of(floor(x.signed, n), x.bits))
_define_shift("sli", lambda d, x, n: d.replaced(n, x.part(0, x.bits - n)))
_define_shift("sri", lambda d, x, n: d.replaced(0, x.part(n, x.bits - n)))


def _narrow_lanes(m: AArch64, x: Register, d: Register, upper: bool) -> list[Word]:
    """As many lanes of x as the destination has: all, a half, or one of them repeated."""
    count, lanes = d.bits // d.lane, m.read(x).lanes(x.lane)
    if x.index is not None:
        return lanes * count
    return lanes[-count:] if upper else lanes[:count]


def _define_long(name: str, operation: Callable[..., Value], signed: bool, adds: int = 0) -> None:
    """Enter an operation that doubles the width of its lanes.

    If `adds` is 1 or −1, the result is added to the destination or subtracted from it.
    """

    def meaning(m: AArch64, d: Register, *sources: Register | int, upper: bool) -> None:
        columns: list[list[Value]] = []
        for x in sources:
            if isinstance(x, int):
                columns.append([x] * (d.bits // d.lane))
            elif x.lane == d.lane:
                columns.append([lane.value for lane in m.read(x).lanes(d.lane)])
            else:
                columns.append([number(lane, signed) for lane in _narrow_lanes(m, x, d, upper)])
        values = [operation(*lane) for lane in zip(*columns, strict=True)]
        if adds:
            old = m.read(d).lanes(d.lane)
            values = [lane.value + x * adds for lane, x in zip(old, values, strict=True)]
        m.write(d, Word.pack(values, d.lane))

    TABLE[f"{name}.v"] = partial(meaning, upper=False)
    TABLE[f"{name}2.v"] = partial(meaning, upper=True)


def _define_narrow(name: str, operation: Callable[..., Word]) -> None:
    """Enter an operation that keeps the low half of each lane of its result."""

    def meaning(m: AArch64, d: Register, *sources: Register | int, upper: bool) -> None:
        vectors = [m.read(x).lanes(x.lane) for x in sources if isinstance(x, Register)]
        counts = [x for x in sources if isinstance(x, int)]
        lanes = [operation(*lane, *counts).part(0, d.lane) for lane in zip(*vectors, strict=True)]
        m.write(d, Word.join([m.read(d).part(0, 64 if upper else 0), *lanes]))

    TABLE[f"{name}.v"] = partial(meaning, upper=False)
    TABLE[f"{name}2.v"] = partial(meaning, upper=True)


def _rounded_slice(x: Word, count: int) -> Word:
    return (x + Word.of(1 << count - 1, x.bits)) >> count


def _clipped(x: Value, like: Word, signed: bool) -> Word:
    return Word.of(saturated(x, like.bits // 2, signed), like.bits)


_define_narrow("xtn", lambda x: x)
_define_narrow("shrn", lambda x, n: x >> n)
_define_narrow("rshrn", _rounded_slice)
_define_narrow("addhn", lambda x, y: (x + y) >> x.bits // 2)
_define_narrow("subhn", lambda x, y: (x - y) >> x.bits // 2)
_define_narrow("raddhn", lambda x, y: _rounded_slice(x + y, x.bits // 2))
_define_narrow("rsubhn", lambda x, y: _rounded_slice(x - y, x.bits // 2))
_define_narrow("sqxtn", lambda x: _clipped(x.signed, x, True))
_define_narrow("uqxtn", lambda x: _clipped(x.unsigned, x, False))
_define_narrow("sqxtun", lambda x: _clipped(x.signed, x, False))
for _r, _right in ("", floor), ("r", rounded):
    _define_narrow(f"sq{_r}shrn", lambda x, n, by=_right: _clipped(by(x.signed, n), x, True))
    _define_narrow(f"uq{_r}shrn", lambda x, n, by=_right: _clipped(by(x.unsigned, n), x, False))
    _define_narrow(f"sq{_r}shrun", lambda x, n, by=_right: _clipped(by(x.signed, n), x, False))
_define_long("shll", lambda x, n: x * (1 << n), signed=True)


def _define_either_sign(p: str, signed: bool) -> None:
    """Enter the instructions whose prefix `p`, which is s or u, says how they read their lanes."""

    def on_numbers(name: str, operation: _OfNumbers, clips: bool = False) -> None:
        def lane(x: Word, y: Word) -> Value:
            value = operation(number(x, signed), number(y, signed))
            return saturated(value, x.bits, signed) if clips else value

        _define(p + name, lane)

    def by_register(x: Word, y: Word, right: Callable[[Value, int], Value]) -> Value:
        count = known(y.part(0, 8).signed, "a shift")
        return x.value * (1 << count) if count >= 0 else right(number(x, signed), -count)

    def shift(x: Word, count: int, right: Callable[[Value, int], Value] = rounded) -> Word:
        return Word.of(right(number(x, signed), count), x.bits)

    def pair_sums(m: AArch64, d: Register, x: Register, adds: bool) -> None:
        lanes = [number(lane, signed) for lane in m.read(x).lanes(x.lane)]
        sums = [sum(group) for group in batched(lanes, len(lanes) * d.lane // d.bits, strict=True)]
        if adds:
            sums = [u.value + v for u, v in zip(m.read(d).lanes(d.lane), sums, strict=True)]
        m.write(d, Word.pack(sums, d.lane))

    def across(m: AArch64, d: Register, x: Register, operation: _OfNumbers) -> None:
        m.put(d, reduce(operation, [number(lane, signed) for lane in m.read(x).lanes(x.lane)]))

    on_numbers("min", minimum)
    on_numbers("max", maximum)
    on_numbers("abd", lambda x, y: absolute(x - y))
    on_numbers("qadd", lambda x, y: x + y, clips=True)
    on_numbers("qsub", lambda x, y: x - y, clips=True)
    on_numbers("hadd", lambda x, y: floor(x + y, 1))
    on_numbers("hsub", lambda x, y: floor(x - y, 1))
    on_numbers("rhadd", lambda x, y: rounded(x + y, 1))
    _define(f"{p}shl", partial(by_register, right=floor))
    _define(f"{p}rshl", partial(by_register, right=rounded))
    _define_shift(f"{p}rshr", lambda _, x, n: shift(x, n))
    _define_shift(f"{p}sra", lambda d, x, n: d + shift(x, n, floor))
    _define_shift(f"{p}rsra", lambda d, x, n: d + shift(x, n))
    _define_long(f"{p}shll", lambda x, n: x * (1 << n), signed)
    for (name, sign), form in product([("add", 1), ("sub", -1)], "lw"):
        _define_long(p + name + form, lambda x, y, sign=sign: x + y * sign, signed)
    _define_long(f"{p}abdl", lambda x, y: absolute(x - y), signed)
    for name, adds in ("mull", 0), ("mlal", 1), ("mlsl", -1):
        _define_long(p + name, lambda x, y: x * y, signed, adds)
    TABLE[f"{p}addlp.v"] = TABLE[f"{p}addlv.v"] = partial(pair_sums, adds=False)
    TABLE[f"{p}adalp.v"] = partial(pair_sums, adds=True)
    TABLE[f"{p}minv.v"] = partial(across, operation=minimum)
    TABLE[f"{p}maxv.v"] = partial(across, operation=maximum)


_define_either_sign("s", signed=True)
_define_either_sign("u", signed=False)


def _doubling(m: AArch64, d: Register, x: Register, y: Register, *, adds: int, upper: bool) -> None:
    """A doubled long product, which `adds` may add or subtract. Both steps saturate."""
    pairs = zip(_narrow_lanes(m, x, d, upper), _narrow_lanes(m, y, d, upper), strict=True)
    values = [saturated(u.signed * v.signed * 2, d.lane) for u, v in pairs]
    if adds:
        sums = zip(m.read(d).lanes(d.lane), values, strict=True)
        values = [saturated(old.signed + value * adds, d.lane) for old, value in sums]
    m.write(d, Word.pack(values, d.lane))


for _name, _adds in ("mull", 0), ("mlal", 1), ("mlsl", -1):
    TABLE[f"sqd{_name}.v"] = partial(_doubling, adds=_adds, upper=False)
    TABLE[f"sqd{_name}2.v"] = partial(_doubling, adds=_adds, upper=True)


@TABLE.define("addp.v", "addv.v")
def _add_neighbours(m: AArch64, d: Register, *sources: Register) -> None:
    """Each lane of the result sums as many lanes of the sources as it takes to use them all."""
    lanes = [lane.value for x in sources for lane in m.read(x).lanes(d.lane)]
    groups = batched(lanes, len(lanes) * d.lane // d.bits, strict=True)
    m.write(d, Word.pack(map(sum, groups), d.lane))
