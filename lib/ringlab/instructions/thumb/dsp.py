"""Thumb's long products, products of halfwords, and arithmetic on packed lanes."""

import operator
from collections.abc import Callable
from functools import partial
from itertools import product

from ringlab.instructions.lanes import number
from ringlab.instructions.stops import Unknown
from ringlab.instructions.thumb.machine import TABLE, Source, Thumb
from ringlab.symbolic.division import floor
from ringlab.symbolic.logic import less, saturated
from ringlab.symbolic.unwrapping import long_product
from ringlab.symbolic.values import Value
from ringlab.symbolic.words import Word, selected

type _Product = Callable[[Word, Word], Value]
type _Operation = Callable[[Value, Value], Value]

_HALVES = {"b": 0, "t": 16}


def _write_long(m: Thumb, low: str, high: str, value: Value) -> None:
    if low == high:
        raise Unknown("puts both halves of its result into one register, which is unpredictable")
    for register, word in zip((low, high), Word.of(value, 64).lanes(32), strict=True):
        m.write(register, word)


def _define_product(of: _Product, plain: str | None, adding: str | None, long: str | None) -> None:
    """Enter a product under up to three names: alone, added to a word, and added to a pair."""

    def add_long(m: Thumb, low: str, high: str, x: str, y: str) -> None:
        before = Word.join([m.read(low), m.read(high)]).value
        _write_long(m, low, high, before + of(m.read(x), m.read(y)))

    if plain:
        TABLE[plain] = lambda m, d, x, y: m.put(d, of(m.read(x), m.read(y)))
    if adding:
        TABLE[adding] = lambda m, d, x, y, z: m.put(d, m.read(z).value + of(m.read(x), m.read(y)))
    if long:
        TABLE[long] = add_long


def _of_halves(x: Word, y: Word, first: int, second: int) -> Value:
    return x.part(first, 16).signed * y.part(second, 16).signed


def _of_word_and_half(x: Word, y: Word, half: int) -> Value:
    return floor(x.signed * y.part(half, 16).signed, 16)


def _of_both_halves(x: Word, y: Word, sign: int, swap: int) -> Value:
    return _of_halves(x, y, 0, swap) + _of_halves(x, y, 16, 16 - swap) * sign


for (_x, _first), (_y, _second) in product(_HALVES.items(), repeat=2):
    _names = (f"{stem}{_x}{_y}" for stem in ("smul", "smla", "smlal"))
    _define_product(partial(_of_halves, first=_first, second=_second), *_names)
for _y, _second in _HALVES.items():
    _define_product(partial(_of_word_and_half, half=_second), f"smulw{_y}", f"smlaw{_y}", None)
for (_op, _sign), (_x, _swap) in product([("a", 1), ("s", -1)], [("", 0), ("x", 16)]):
    _names = (f"{stem}d{_x}" for stem in (f"smu{_op}", f"sml{_op}", f"sml{_op}l"))
    _define_product(partial(_of_both_halves, sign=_sign, swap=_swap), *_names)
_define_product(lambda x, y: long_product(x.signed, y.signed), None, None, "smlal")
_define_product(lambda x, y: x.unsigned * y.unsigned, None, None, "umlal")


@TABLE.define("smull")
def _signed_long(m: Thumb, low: str, high: str, x: str, y: str) -> None:
    _write_long(m, low, high, long_product(m.signed(x), m.signed(y)))


@TABLE.define("umull")
def _unsigned_long(m: Thumb, low: str, high: str, x: str, y: str) -> None:
    _write_long(m, low, high, m.read(x).unsigned * m.read(y).unsigned)


@TABLE.define("umaal")
def _unsigned_long_adding_both(m: Thumb, low: str, high: str, x: str, y: str) -> None:
    u, v, s, t = (m.read(one).unsigned for one in (x, y, low, high))
    _write_long(m, low, high, u * v + s + t)


def _define_high_products(suffix: str, rounding: int) -> None:
    def high(m: Thumb, x: str, y: str, sign: int = 1) -> Value:
        return floor(m.signed(x) * m.signed(y) * sign + rounding, 32)

    TABLE[f"smmul{suffix}"] = lambda m, d, x, y: m.put(d, high(m, x, y))
    TABLE[f"smmla{suffix}"] = lambda m, d, x, y, z: m.put(d, m.read(z).value + high(m, x, y))
    TABLE[f"smmls{suffix}"] = lambda m, d, x, y, z: m.put(d, m.read(z).value + high(m, x, y, -1))


_define_high_products("", 0)
_define_high_products("r", 2**31)


@TABLE.define("pkhbt")
def _pack_bottom_top(m: Thumb, d: str, x: str, y: Source) -> None:
    m.write(d, Word.join([m.read(x).part(0, 16), m.read(y).part(16, 16)]))


@TABLE.define("pkhtb")
def _pack_top_bottom(m: Thumb, d: str, x: str, y: Source) -> None:
    # Up to 16 places, the low half of an arithmetic shift is a slice of the word.
    if not isinstance(y, int | str) and y.count <= 16:
        low = m.read(y.register).part(y.count, 16)
    else:
        low = m.read(y).part(0, 16)
    m.write(d, Word.join([low, m.read(x).part(16, 16)]))


def _define_lanes(name: str, bits: int, operations: list[_Operation], swap: int = 0) -> None:
    """Enter the wrapping, saturating and halving forms of an operation, signed and unsigned."""

    def lanes(m: Thumb, x: str, y: str) -> list[tuple[_Operation, Word, Word]]:
        pairs = m.read(x).lanes(bits), m.read(y).rotated(swap).lanes(bits)
        return list(zip(operations, *pairs, strict=True))

    def exact(operation: _Operation, u: Word, v: Word, signed: bool) -> Value:
        return operation(number(u, signed), number(v, signed))

    def greater(operation: _Operation, u: Word, v: Word, signed: bool) -> Value:
        least = 0 if signed or operation is operator.sub else 1 << bits
        return 1 - less(exact(operation, u, v, signed), least)

    def wrapping(m: Thumb, d: str, x: str, y: str, *, signed: bool) -> None:
        own = lanes(m, x, y)
        m.greater = [partial(greater, *lane, signed) for lane in own]
        m.write(d, Word.pack([operation(u.value, v.value) for operation, u, v in own], bits))

    def saturating(m: Thumb, d: str, x: str, y: str, *, signed: bool) -> None:
        values = (saturated(exact(*lane, signed), bits, signed) for lane in lanes(m, x, y))
        m.write(d, Word.pack(values, bits))

    def halving(m: Thumb, d: str, x: str, y: str, *, signed: bool) -> None:
        m.write(d, Word.pack([floor(exact(*lane, signed), 1) for lane in lanes(m, x, y)], bits))

    for meaning, prefixes in (wrapping, "s u"), (saturating, "q uq"), (halving, "sh uh"):
        for prefix in prefixes.split():
            TABLE[prefix + name] = partial(meaning, signed=not prefix.startswith("u"))


_define_lanes("add16", 16, [operator.add] * 2)
_define_lanes("sub16", 16, [operator.sub] * 2)
_define_lanes("asx", 16, [operator.sub, operator.add], swap=16)
_define_lanes("sax", 16, [operator.add, operator.sub], swap=16)
_define_lanes("add8", 8, [operator.add] * 4)
_define_lanes("sub8", 8, [operator.sub] * 4)

TABLE["qadd"] = lambda m, d, x, y: m.put(d, saturated(m.signed(x) + m.signed(y), 32))
TABLE["qsub"] = lambda m, d, x, y: m.put(d, saturated(m.signed(x) - m.signed(y), 32))


def _add_double(m: Thumb, d: str, x: str, y: str, *, sign: int) -> None:
    m.put(d, saturated(m.signed(x) + saturated(m.signed(y) * 2, 32) * sign, 32))


TABLE["qdadd"], TABLE["qdsub"] = partial(_add_double, sign=1), partial(_add_double, sign=-1)


@TABLE.define("sel")
def _select(m: Thumb, d: str, x: str, y: str) -> None:
    bits = 32 // len(m.greater)
    lanes = zip(m.greater, m.read(x).lanes(bits), m.read(y).lanes(bits), strict=True)
    m.write(d, Word.join([selected(flag(), u, v) for flag, u, v in lanes]))


def _define_byte_extensions(prefix: str) -> None:
    def halves(m: Thumb, x: Source) -> list[Word]:
        return [byte.extended(16, prefix == "s") for byte in m.read(x).lanes(8)[::2]]

    @TABLE.define(f"{prefix}xtab16")
    def adding(m: Thumb, d: str, x: str, y: Source) -> None:
        m.write(d, Word.join(map(operator.add, m.read(x).lanes(16), halves(m, y))))

    @TABLE.define(f"{prefix}sat16")
    def saturate(m: Thumb, d: str, bits: int, x: str) -> None:
        values = (saturated(half.signed, bits, prefix == "s") for half in m.read(x).lanes(16))
        m.write(d, Word.pack(values, 16))

    TABLE[f"{prefix}xtb16"] = lambda m, d, x: m.write(d, Word.join(halves(m, x)))


_define_byte_extensions("s")
_define_byte_extensions("u")
