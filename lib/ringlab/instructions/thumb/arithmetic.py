"""Thumb's moves, sums, bitwise operations, shifts, bit fields and plain products.

A flag-setting form ends in s. Where the first source is left out, it is the destination.
"""

from collections.abc import Callable
from functools import partial

from ringlab.instructions.flags import Flag, addition, of_result
from ringlab.instructions.lanes import reversed_lanes, truncated_quotient
from ringlab.instructions.stops import Unknown, known, public
from ringlab.instructions.thumb.machine import TABLE, Source, Thumb
from ringlab.instructions.thumb.operands import Shifted
from ringlab.symbolic.logic import saturated
from ringlab.symbolic.values import Value
from ringlab.symbolic.words import Word

type _Binary = Callable[[Word, Word], Word]


def _sources(m: Thumb, d: str, x: Source, y: Source | None) -> tuple[Word, Word]:
    first, second = (d, x) if y is None else (x, y)
    # With a constant, this is how the disassembler may write `adr`.
    if first == "pc" and isinstance(second, int):
        return m.read(m.address + 4 & ~3), m.read(second)
    return m.read(first), m.read(second)


def _carry_out(m: Thumb, word: Word, kind: str, count: int) -> Flag:
    """The last bit that a shift pushes out."""
    if count == 0:
        return m.flags.carry
    if kind in ("lsl", "lsr") and count > 32:
        return lambda: 0
    if kind == "lsl":
        at = 32 - count
    elif kind == "asr":
        at = min(count, 32) - 1
    else:
        at = count - 1
    return lambda: word.part(at % 32, 1).unsigned


def _operand_carry(m: Thumb, source: Source) -> Flag:
    """The carry after a bitwise operation. A constant sets it if its encoding rotates a byte."""
    if isinstance(source, Shifted):
        return _carry_out(m, m.read(source.register), source.kind, source.count)
    if isinstance(source, int):
        constant = source % 2**32
        byte = max(constant.to_bytes(4))
        if constant not in (byte, byte * 0x00010001, byte * 0x01000100, byte * 0x01010101):
            return lambda: constant >> 31
    return m.flags.carry


def _define_sum(name: str, terms: Callable[[Word, Word], tuple[Word, Word, Value]]) -> None:
    @TABLE.define(name)
    def plain(m: Thumb, d: str, x: Source, y: Source | None = None) -> None:
        u, v, carry = terms(*_sources(m, d, x, y))
        m.put(d, u.value + v.value + carry)

    @TABLE.define(f"{name}s")
    def flagged(m: Thumb, d: str, x: Source, y: Source | None = None) -> None:
        result, m.flags = addition(*terms(*_sources(m, d, x, y)))
        m.write(d, result)


_define_sum("add", lambda x, y: (x, y, 0))
_define_sum("sub", lambda x, y: (x, ~y, 1))
_define_sum("rsb", lambda x, y: (~x, y, 1))
TABLE["addw"], TABLE["subw"] = TABLE["add"], TABLE["sub"]


def _add_carry(
    m: Thumb, d: str, x: Source, y: Source | None = None, *, subtracts: bool, flagged: bool
) -> None:
    u, v = _sources(m, d, x, y)
    v = ~v if subtracts else v
    m.write(d, m.flags.sum_with_carry(u, v))
    if flagged:
        m.flags = m.flags.after_sum_with_carry(u, v)


for _name in "adc", "adcs", "sbc", "sbcs":
    TABLE[_name] = partial(_add_carry, subtracts=_name[0] == "s", flagged=_name[-1] == "s")


@TABLE.define("cmp")
def _compare(m: Thumb, x: str, y: Source) -> None:
    _, m.flags = addition(m.read(x), ~m.read(y), 1)


@TABLE.define("cmn")
def _compare_negative(m: Thumb, x: str, y: Source) -> None:
    _, m.flags = addition(m.read(x), m.read(y))


@TABLE.define("adr")
def _address(m: Thumb, d: str, offset: int) -> None:
    m.put(d, (m.address + 4 & ~3) + offset)


def _define_bitwise(name: str, operation: _Binary, *tests: str) -> None:
    def setting_flags(m: Thumb, d: str, x: Source, y: Source | None) -> Word:
        result = operation(*_sources(m, d, x, y))
        m.flags = of_result(result, _operand_carry(m, x if y is None else y), m.flags.overflow)
        return result

    @TABLE.define(name)
    def plain(m: Thumb, d: str, x: Source, y: Source | None = None) -> None:
        m.write(d, operation(*_sources(m, d, x, y)))

    @TABLE.define(f"{name}s")
    def flagged(m: Thumb, d: str, x: Source, y: Source | None = None) -> None:
        m.write(d, setting_flags(m, d, x, y))

    @TABLE.define(*tests)
    def test(m: Thumb, x: str, y: Source) -> None:
        setting_flags(m, x, y, None)


_define_bitwise("and", lambda x, y: x & y, "tst")
_define_bitwise("eor", lambda x, y: x ^ y, "teq")
_define_bitwise("orr", lambda x, y: x | y)
_define_bitwise("bic", lambda x, y: x & ~y)
_define_bitwise("orn", lambda x, y: x | ~y)
_define_bitwise("mov", lambda _, y: y)
_define_bitwise("mvn", lambda _, y: ~y)
TABLE["movw"] = TABLE["mov"]


@TABLE.define("movt")
def _move_top(m: Thumb, d: str, constant: int) -> None:
    m.write(d, m.read(d).replaced(16, Word.of(constant, 16)))


def _define_shift(kind: str) -> None:
    def operands(m: Thumb, d: str, x: Source, y: Source | None) -> tuple[Word, str, int]:
        if kind == "rrx":
            return m.read(x), kind, 1
        word, count = _sources(m, d, x, y)
        return word, kind, known(count.part(0, 8).unsigned, "a shift")

    @TABLE.define(kind)
    def plain(m: Thumb, d: str, x: Source, y: Source | None = None) -> None:
        m.write(d, m.shifted(*operands(m, d, x, y)))

    @TABLE.define(f"{kind}s")
    def flagged(m: Thumb, d: str, x: Source, y: Source | None = None) -> None:
        shift = operands(m, d, x, y)
        result = m.shifted(*shift)
        m.flags = of_result(result, _carry_out(m, *shift), m.flags.overflow)
        m.write(d, result)


for _kind in "lsl", "lsr", "asr", "ror", "rrx":
    _define_shift(_kind)


def _define_extension(name: str, bits: int, signed: bool) -> None:
    def extended(m: Thumb, x: Source) -> Word:
        return m.read(x).part(0, bits).extended(32, signed)

    TABLE[f"{name[:3]}{name[-1]}"] = lambda m, d, x: m.write(d, extended(m, x))
    TABLE[name] = lambda m, d, x, y: m.write(d, m.read(x) + extended(m, y))


_define_extension("sxtab", 8, signed=True)
_define_extension("sxtah", 16, signed=True)
_define_extension("uxtab", 8, signed=False)
_define_extension("uxtah", 16, signed=False)


def _field(word: Word, start: int, bits: int) -> Word:
    if not 0 < bits <= 32 - start:
        raise Unknown("names a bit field that lies outside the word")
    return word.part(start, bits)


@TABLE.define("ubfx")
def _unsigned_field(m: Thumb, d: str, x: str, start: int, bits: int) -> None:
    m.write(d, _field(m.read(x), start, bits).extended(32))


@TABLE.define("sbfx")
def _signed_field(m: Thumb, d: str, x: str, start: int, bits: int) -> None:
    m.put(d, _field(m.read(x), start, bits).signed)


@TABLE.define("bfi")
def _insert_field(m: Thumb, d: str, x: Source, start: int, bits: int) -> None:
    m.write(d, m.read(d).replaced(start, _field(m.read(x), 0, bits)))


@TABLE.define("bfc")
def _clear_field(m: Thumb, d: str, start: int, bits: int) -> None:
    _insert_field(m, d, 0, start, bits)


@TABLE.define("ssat")
def _saturate(m: Thumb, d: str, bits: int, x: Source) -> None:
    m.put(d, saturated(m.signed(x), bits))


@TABLE.define("usat")
def _saturate_unsigned(m: Thumb, d: str, bits: int, x: Source) -> None:
    m.put(d, saturated(m.signed(x), bits, signed=False))


TABLE["rev"] = lambda m, d, x: m.write(d, reversed_lanes(m.read(x), 8))
TABLE["rbit"] = lambda m, d, x: m.write(d, reversed_lanes(m.read(x), 1))
TABLE["rev16"] = lambda m, d, x: m.write(d, reversed_lanes(m.read(x), 8).rotated(16))
TABLE["revsh"] = lambda m, d, x: m.put(d, reversed_lanes(m.read(x).part(0, 16), 8).signed)


@TABLE.define("clz")
def _leading_zeros(m: Thumb, d: str, x: str) -> None:
    m.put(d, 32 - known(m.read(x).unsigned, "an operand").bit_length())


TABLE["mul"] = lambda m, d, x, y: m.write(d, m.read(x) * m.read(y))
TABLE["mla"] = lambda m, d, x, y, z: m.write(d, m.read(z) + m.read(x) * m.read(y))
TABLE["mls"] = lambda m, d, x, y, z: m.write(d, m.read(z) - m.read(x) * m.read(y))


@TABLE.define("muls")
def _multiply_setting_flags(m: Thumb, d: str, x: str, y: str) -> None:
    result = m.read(x) * m.read(y)
    m.flags = of_result(result, m.flags.carry, m.flags.overflow)
    m.write(d, result)


def _quotient(m: Thumb, x: Value, y: Value) -> int:
    """x / y as the processor gives it: rounded towards zero, and 0 if y is 0."""
    m.unconditional("division")
    u, v = public(x, "division"), public(y, "division")
    return truncated_quotient(u, v) if v else 0


TABLE["sdiv"] = lambda m, d, x, y: m.put(d, _quotient(m, m.signed(x), m.signed(y)))
TABLE["udiv"] = lambda m, d, x, y: m.put(d, _quotient(m, m.read(x).unsigned, m.read(y).unsigned))
