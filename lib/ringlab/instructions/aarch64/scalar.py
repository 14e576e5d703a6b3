"""AArch64's instructions on general registers."""

from collections.abc import Callable
from functools import partial

from ringlab.instructions.aarch64.machine import TABLE, AArch64, Source
from ringlab.instructions.aarch64.operands import Modified, Register
from ringlab.instructions.flags import Flags, addition, of_logic, selected_flags
from ringlab.instructions.lanes import number, reversed_lanes, shifted, truncated_quotient
from ringlab.instructions.stops import known, public
from ringlab.symbolic.division import floor
from ringlab.symbolic.values import Value
from ringlab.symbolic.words import Word, selected

type _Terms = Callable[[AArch64, Word, Word], tuple[Word, Word, Value]]


def _zero(like: Register) -> Register:
    return Register("zr", like.bits, like.bits)


TABLE["mov"] = TABLE["movz"] = lambda m, d, x: m.write(d, m.source(x, d.bits))
TABLE["mvn"] = TABLE["movn"] = lambda m, d, x: m.write(d, ~m.source(x, d.bits))
TABLE["adr"] = TABLE["adrp"] = lambda m, d, address: m.put(d, address)


@TABLE.define("movk")
def _move_keeping(m: AArch64, d: Register, x: int | Modified) -> None:
    start = 0 if isinstance(x, int) else x.count
    m.write(d, m.read(d).replaced(start, m.source(x, d.bits).part(start, 16)))


def _define_sum(name: str, terms: _Terms, compare: str = "", negate: str = "") -> None:
    """Enter an addition, its flag-setting form, and their aliases that use the zero register."""

    def plain(m: AArch64, d: Register, x: Register, y: Source) -> None:
        u, v, carry = terms(m, m.read(x), m.source(y, d.bits))
        m.put(d, u.value + v.value + carry)

    def flagged(m: AArch64, d: Register, x: Register, y: Source) -> None:
        result, m.flags = addition(*terms(m, m.read(x), m.source(y, d.bits)))
        m.write(d, result)

    def compare_if(m: AArch64, x: Register, y: Source, otherwise: int, condition: str) -> None:
        n, z, c, v = (partial(int, otherwise >> bit & 1) for bit in (3, 2, 1, 0))
        _, flags = addition(*terms(m, m.read(x), m.source(y, x.bits)))
        m.flags = selected_flags(m.flags.holds(condition), flags, Flags(n, z, c, v))

    TABLE[name], TABLE[f"{name}s"] = plain, flagged
    if compare:
        TABLE[compare] = lambda m, x, y: flagged(m, _zero(x), x, y)
        TABLE[f"c{compare}"] = compare_if
    if negate:
        TABLE[negate] = lambda m, d, y: plain(m, d, _zero(d), y)
        TABLE[f"{negate}s"] = lambda m, d, y: flagged(m, d, _zero(d), y)


_define_sum("add", lambda m, x, y: (x, y, 0), compare="cmn")
_define_sum("sub", lambda m, x, y: (x, ~y, 1), compare="cmp", negate="neg")
_define_sum("adc", lambda m, x, y: (x, y, m.flags.carry()))
_define_sum("sbc", lambda m, x, y: (x, ~y, m.flags.carry()), negate="ngc")


def _define_bitwise(
    name: str, operation: Callable[[Word, Word], Word], flags: bool = False
) -> None:
    @TABLE.define(name)
    def meaning(m: AArch64, d: Register, x: Register, y: Source) -> None:
        result = operation(m.read(x), m.source(y, d.bits))
        m.write(d, result)
        if flags:
            m.flags = of_logic(result)


for _suffix in "", "s":
    _define_bitwise(f"and{_suffix}", lambda x, y: x & y, flags=bool(_suffix))
    _define_bitwise(f"bic{_suffix}", lambda x, y: x & ~y, flags=bool(_suffix))
_define_bitwise("orr", lambda x, y: x | y)
_define_bitwise("orn", lambda x, y: x | ~y)
_define_bitwise("eor", lambda x, y: x ^ y)
_define_bitwise("eon", lambda x, y: x ^ ~y)
TABLE["tst"] = lambda m, x, y: TABLE["ands"](m, _zero(x), x, y)


def _shift(m: AArch64, d: Register, x: Register, y: Source, *, kind: str) -> None:
    count = known(m.source(y, d.bits).unsigned, "a shift") % d.bits
    m.write(d, shifted(m.read(x), kind, count))


for _kind in "lsl", "lsr", "asr", "ror":
    TABLE[_kind] = partial(_shift, kind=_kind)


def _define_fields(prefix: str) -> None:
    def extract(m: AArch64, d: Register, x: Register, start: int, bits: int) -> None:
        m.write(d, m.read(x).part(start, bits).extended(d.bits, prefix == "s"))

    def insert(m: AArch64, d: Register, x: Register, start: int, bits: int) -> None:
        m.write(d, m.read(x).part(0, bits).extended(d.bits, prefix == "s") << start)

    TABLE[f"{prefix}bfx"], TABLE[f"{prefix}bfiz"] = extract, insert
    for letter, size in {"b": 8, "h": 16, "w": 32}.items():
        if (prefix, letter) != ("u", "w"):
            TABLE[f"{prefix}xt{letter}"] = partial(extract, start=0, bits=size)


_define_fields("s")
_define_fields("u")


@TABLE.define("bfi")
def _insert_field(m: AArch64, d: Register, x: Register, start: int, bits: int) -> None:
    m.write(d, m.read(d).replaced(start, m.read(x).part(0, bits)))


TABLE["bfc"] = lambda m, d, start, bits: _insert_field(m, d, _zero(d), start, bits)


@TABLE.define("bfxil")
def _insert_low_field(m: AArch64, d: Register, x: Register, start: int, bits: int) -> None:
    m.write(d, m.read(d).replaced(0, m.read(x).part(start, bits)))


@TABLE.define("extr")
def _extract(m: AArch64, d: Register, high: Register, low: Register, start: int) -> None:
    m.write(d, Word.join([m.read(low), m.read(high)]).part(start, d.bits))


def _reverse(m: AArch64, d: Register, x: Register, *, bits: int, within: int) -> None:
    groups = m.read(x).lanes(min(within, d.bits))
    m.write(d, Word.join([reversed_lanes(group, bits) for group in groups]))


TABLE["rbit"] = partial(_reverse, bits=1, within=64)
for _name, _within in ("rev", 64), ("rev32", 32), ("rev16", 16):
    TABLE[_name] = partial(_reverse, bits=8, within=_within)


@TABLE.define("clz")
def _leading_zeros(m: AArch64, d: Register, x: Register) -> None:
    m.put(d, d.bits - known(m.read(x).unsigned, "an operand").bit_length())


def _define_products(prefix: str, suffix: str, product: Callable[[Word, Word], Value]) -> None:
    def adding(m: AArch64, d: Register, x: Register, y: Register, z: Register, sign: int) -> None:
        m.put(d, m.read(z).value + product(m.read(x), m.read(y)) * sign)

    TABLE[f"{prefix}madd{suffix}"] = partial(adding, sign=1)
    TABLE[f"{prefix}msub{suffix}"] = partial(adding, sign=-1)
    TABLE[f"{prefix}mul{suffix}"] = lambda m, d, x, y: adding(m, d, x, y, _zero(d), 1)
    TABLE[f"{prefix}mneg{suffix}"] = lambda m, d, x, y: adding(m, d, x, y, _zero(d), -1)


_define_products("", "", lambda x, y: (x * y).value)
_define_products("s", "l", lambda x, y: x.signed * y.signed)
_define_products("u", "l", lambda x, y: x.unsigned * y.unsigned)


def _high_product(m: AArch64, d: Register, x: Register, y: Register, *, signed: bool) -> None:
    m.put(d, floor(number(m.read(x), signed) * number(m.read(y), signed), 64))


def _divide(m: AArch64, d: Register, x: Register, y: Register, *, signed: bool) -> None:
    u, v = (public(number(m.read(one), signed), "division") for one in (x, y))
    m.put(d, truncated_quotient(u, v) if v else 0)


for _prefix in "su":
    TABLE[f"{_prefix}mulh"] = partial(_high_product, signed=_prefix == "s")
    TABLE[f"{_prefix}div"] = partial(_divide, signed=_prefix == "s")


def _define_selection(name: str, change: Callable[[Word], Word], short: str = "") -> None:
    """Enter a selection that gives x if the condition holds, and otherwise `change(y)`.

    Its alias `short` has one source, and changes that if the condition holds.
    """

    @TABLE.define(name)
    def select(m: AArch64, d: Register, x: Register, y: Register, condition: str) -> None:
        m.write(d, selected(m.flags.holds(condition), m.read(x), change(m.read(y))))

    def change_if(m: AArch64, d: Register, x: Register, condition: str) -> None:
        m.write(d, selected(m.flags.holds(condition), change(m.read(x)), m.read(x)))

    if short:
        TABLE[short] = change_if


_define_selection("csel", lambda x: x)
_define_selection("csinc", lambda x: Word.of(x.value + 1, x.bits), "cinc")
_define_selection("csinv", lambda x: ~x, "cinv")
_define_selection("csneg", lambda x: -x, "cneg")
TABLE["cset"] = lambda m, d, condition: m.put(d, m.flags.holds(condition))
TABLE["csetm"] = lambda m, d, condition: m.put(d, -m.flags.holds(condition))
