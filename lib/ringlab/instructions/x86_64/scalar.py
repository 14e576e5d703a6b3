"""x86-64's instructions on general registers. Reading a flag that is left out here stops a run."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ringlab.instructions.flags import Flags, addition, of_logic, of_result, undefined
from ringlab.instructions.lanes import number, reversed_lanes, shifted, truncated_quotient
from ringlab.instructions.stops import Stop, Unknown, known, public
from ringlab.instructions.x86_64.machine import CONDITIONS, TABLE, X86, Place
from ringlab.instructions.x86_64.operands import REGISTERS, Address, Operand, Register
from ringlab.symbolic.division import floor
from ringlab.symbolic.values import Value
from ringlab.symbolic.words import Word, selected

type _Flagged = Callable[[X86, Word, Word], tuple[Word, Flags]]

TABLE["mov"] = TABLE["movabs"] = lambda m, d, x: m.write(d, m.read(x, d.bits))
TABLE["movzx"] = lambda m, d, x: m.write(d, m.read(x).extended(d.bits))
TABLE["movsx"] = TABLE["movsxd"] = lambda m, d, x: m.put(d, m.read(x).signed)
TABLE["lea"] = lambda m, d, at: m.put(d, m.sum_of(at, d.bits))
TABLE["not"] = lambda m, d: m.write(d, ~m.read(d))
TABLE["bswap"] = lambda m, d: m.write(d, reversed_lanes(m.read(d), 8))


@TABLE.define("xchg")
def _exchange(m: X86, x: Place, y: Register) -> None:
    u, v = m.read(x), m.read(y)
    m.write(x, v)
    m.write(y, u)


def _sum(x: Word, y: Word, carry: Value) -> tuple[Word, Flags]:
    result, flags = addition(x, y, carry)
    return result, replace(flags, carry=lambda: 1 - flags.carry(), unsigned_sum=None, addends=None)


def _logic(result: Word) -> tuple[Word, Flags]:
    return result, of_logic(result, carry=1)


def _define_binary(name: str, operation: _Flagged, test: str = "") -> None:
    """Enter an operation that sets the flags, and as `test` its form that writes no result."""

    def meaning(m: X86, d: Place, x: Operand, *, writes: bool) -> None:
        result, m.flags = operation(m, m.read(d), m.read(x, d.bits))
        if writes:
            m.write(d, result)

    TABLE[name] = partial(meaning, writes=True)
    if test:
        TABLE[test] = partial(meaning, writes=False)


_define_binary("add", lambda m, x, y: _sum(x, y, 0))
_define_binary("adc", lambda m, x, y: _sum(x, y, 1 - m.flags.carry()))
_define_binary("sub", lambda m, x, y: addition(x, ~y, 1), test="cmp")
_define_binary("sbb", lambda m, x, y: addition(x, ~y, m.flags.carry()))
_define_binary("and", lambda m, x, y: _logic(x & y), test="test")
_define_binary("or", lambda m, x, y: _logic(x | y))
_define_binary("xor", lambda m, x, y: _logic(x ^ y))


@TABLE.define("andn")
def _and_not(m: X86, d: Register, x: Register, y: Place) -> None:
    result, m.flags = _logic(~m.read(x) & m.read(y))
    m.write(d, result)


@TABLE.define("neg")
def _negate(m: X86, d: Place) -> None:
    result, m.flags = addition(Word.of(0, d.bits), ~m.read(d), 1)
    m.write(d, result)


def _count(m: X86, d: Place, *, by: int) -> None:
    result, flags = addition(m.read(d), Word.of(by, d.bits))
    m.flags = replace(flags, carry=m.flags.carry, unsigned_sum=None, addends=None)
    m.write(d, result)


TABLE["inc"], TABLE["dec"] = partial(_count, by=1), partial(_count, by=-1)


def _places(m: X86, count: Operand, bits: int) -> int:
    return known(m.read(count, 8).part(0, 6 if bits == 64 else 5).unsigned, "a shift")


def _shift(m: X86, d: Place, count: Operand = 1, *, kind: str) -> None:
    word, places = m.read(d), _places(m, count, d.bits)
    result = shifted(word, "ror", -places) if kind == "rol" else shifted(word, kind, places)
    m.write(d, result)
    if places and kind in ("rol", "ror"):
        m.flags = Flags(m.flags.negative, m.flags.zero)
    elif places:
        if places < d.bits:
            last = word.part(d.bits - places if kind == "lsl" else places - 1, 1)
            m.flags = of_result(result, lambda: 1 - last.unsigned, undefined)
        else:
            m.flags = of_result(result, undefined, undefined)


def _shift_apart(m: X86, d: Register, x: Place, count: Operand, *, kind: str) -> None:
    m.write(d, shifted(m.read(x), kind, _places(m, count, d.bits)))


for _name, _kind in ("shl", "lsl"), ("shr", "lsr"), ("sar", "asr"), ("ror", "ror"):
    TABLE[_name] = partial(_shift, kind=_kind)
    TABLE[f"{_name}x"] = partial(_shift_apart, kind=_kind)
TABLE["rol"] = partial(_shift, kind="rol")


def _shift_double(m: X86, d: Place, x: Register, count: Operand, *, left: bool) -> None:
    if (places := _places(m, count, d.bits)) > d.bits:
        raise Unknown("shifts by more than its word, with an undefined result")
    pair = Word.join([m.read(x), m.read(d)] if left else [m.read(d), m.read(x)])
    result = pair.part(d.bits - places if left else places, d.bits)
    m.write(d, result)
    if places:
        m.flags = of_result(result, undefined, undefined)


TABLE["shld"], TABLE["shrd"] = partial(_shift_double, left=True), partial(_shift_double, left=False)


@TABLE.define("bt")
def _test_bit(m: X86, x: Place, place: Operand) -> None:
    if isinstance(x, Address) and not isinstance(place, int):
        raise Unknown("tests a bit of memory by a register")
    bit = m.read(x).part(_places(m, place, x.bits) % x.bits, 1)
    m.flags = Flags(zero=m.flags.zero, carry=lambda: 1 - bit.unsigned)


@TABLE.define("bextr")
def _extract(m: X86, d: Register, x: Place, control: Register) -> None:
    start, bits = (known(one.unsigned, "a bit field") for one in m.read(control).lanes(8)[:2])
    m.write(d, (m.read(x) >> start).part(0, min(bits, d.bits)).extended(d.bits))
    m.flags = Flags()


@TABLE.define("bzhi")
def _clear_high_bits(m: X86, d: Register, x: Place, count: Register) -> None:
    bits = known(m.read(count).part(0, 8).unsigned, "a bit field")
    m.write(d, m.read(x).part(0, min(bits, d.bits)).extended(d.bits))
    m.flags = Flags()


def _count_bits(m: X86, d: Register, x: Place, *, count: Callable[[str], int]) -> None:
    m.put(d, count(f"{known(m.read(x).unsigned, 'an operand'):0{x.bits}b}"))
    m.flags = Flags()


TABLE["popcnt"] = partial(_count_bits, count=lambda digits: digits.count("1"))
TABLE["lzcnt"] = partial(_count_bits, count=lambda digits: len(digits) - len(digits.lstrip("0")))
TABLE["tzcnt"] = partial(_count_bits, count=lambda digits: len(digits) - len(digits.rstrip("0")))


def _scan_bits(m: X86, d: Register, x: Place, *, lowest: bool) -> None:
    if not (bits := known(m.read(x).unsigned, "an operand")):
        raise Unknown("looks for a bit in 0, with an undefined result")
    m.put(d, (bits & -bits if lowest else bits).bit_length() - 1)
    m.flags = Flags(zero=lambda: 0)


TABLE["bsf"], TABLE["bsr"] = partial(_scan_bits, lowest=True), partial(_scan_bits, lowest=False)


def _pair(bits: int) -> tuple[Register, Register]:
    """The registers for the low and high halves of a product or dividend of double width."""
    return Register("rax", bits), REGISTERS["ah"] if bits == 8 else Register("rdx", bits)


def _multiply_long(m: X86, x: Place, *, signed: bool) -> None:
    low, high = _pair(x.bits)
    product = Word.of(number(m.read(low), signed) * number(m.read(x), signed), 2 * x.bits)
    for register, half in zip((low, high), product.lanes(x.bits), strict=True):
        m.write(register, half)
    m.flags = Flags()


TABLE["mul"] = partial(_multiply_long, signed=False)


@TABLE.define("imul")
def _multiply(m: X86, d: Place, x: Operand | None = None, y: Operand | None = None) -> None:
    if x is None:
        _multiply_long(m, d, signed=True)
    else:
        m.write(d, m.read(x) * m.read(d if y is None else y, d.bits))
        m.flags = Flags()


@TABLE.define("mulx")
def _multiply_apart(m: X86, high: Register, low: Register, x: Place) -> None:
    product = m.read(Register("rdx", x.bits)).unsigned * m.read(x).unsigned
    for register, half in zip((low, high), Word.of(product, 2 * x.bits).lanes(x.bits), strict=True):
        m.write(register, half)


def _divide(m: X86, x: Place, *, signed: bool) -> None:
    low, high = _pair(x.bits)
    words = Word.join([m.read(low), m.read(high)]), m.read(x)
    dividend, divisor = (public(number(word, signed), "division") for word in words)
    quotient = truncated_quotient(dividend, divisor) if divisor else 0
    if not divisor or number(Word.of(quotient, x.bits), signed) != quotient:
        raise Stop("divides by zero, or has a quotient that is too large")
    m.put(low, quotient)
    m.put(high, dividend - quotient * divisor)
    m.flags = Flags()


TABLE["div"], TABLE["idiv"] = partial(_divide, signed=False), partial(_divide, signed=True)


def _widen(m: X86, *, bits: int) -> None:
    m.put(Register("rax", bits), m.read(Register("rax", bits // 2)).signed)


def _spread_sign(m: X86, *, bits: int) -> None:
    m.put(Register("rdx", bits), floor(m.read(Register("rax", bits)).signed, bits))


for _widening, _spreading, _bits in ("cbw", "cwd", 16), ("cwde", "cdq", 32), ("cdqe", "cqo", 64):
    TABLE[_widening] = partial(_widen, bits=_bits)
    TABLE[_spreading] = partial(_spread_sign, bits=_bits)


def _move_if(m: X86, d: Register, x: Place, *, condition: str) -> None:
    m.write(d, selected(m.flags.holds(condition), m.read(x), m.read(d)))


def _set_if(m: X86, d: Place, *, condition: str) -> None:
    m.put(d, m.flags.holds(condition))


for _name, _condition in CONDITIONS.items():
    TABLE[f"cmov{_name}"] = partial(_move_if, condition=_condition)
    TABLE[f"set{_name}"] = partial(_set_if, condition=_condition)


def string(m: X86, d: Address, x: Place, *, repeats: bool) -> None:
    """`stos` and `movs`, which run upwards, since nothing in the table sets the direction flag."""
    pointers = [one.terms[0][0] for one in (d, x) if isinstance(one, Address)]
    for _ in range(public(m.registers["rcx"].unsigned, "branch") if repeats else 1):
        m.write(d, m.read(x))
        for pointer in pointers:
            m.put(pointer, m.read(pointer).value + d.bits // 8)
    if repeats:
        m.set_known("rcx", 0)


for _size in "bwdq":
    TABLE[f"rep stos{_size}"] = TABLE[f"rep movs{_size}"] = partial(string, repeats=True)
    TABLE[f"stos{_size}"] = partial(string, repeats=False)
    # `movsd` is also a move of a double, and `shuffles` enters both.
    if _size != "d":
        TABLE[f"movs{_size}"] = partial(string, repeats=False)
