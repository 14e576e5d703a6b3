"""The moves and permutations of SSE and AVX2. Those named for floats only move bits too."""

from functools import partial
from itertools import groupby

from ringlab.instructions.lanes import blended, interleaved, looked_up, repeated
from ringlab.instructions.stops import Unknown, known
from ringlab.instructions.x86_64.forms import LANES, define, in_halves
from ringlab.instructions.x86_64.machine import TABLE, X86, Place
from ringlab.instructions.x86_64.operands import Address, Register
from ringlab.instructions.x86_64.scalar import string
from ringlab.symbolic.logic import less
from ringlab.symbolic.values import Form, Value, span
from ringlab.symbolic.words import Word


def _move(m: X86, d: Place, x: Place, *, aligned: bool, sse: bool) -> None:
    alignment = d.bits // 8 if aligned else 1
    m.write(d, m.read(x, alignment=alignment), keeps=sse, alignment=alignment)


def _move_low(m: X86, d: Place, x: Place, *, bits: int, sse: bool) -> None:
    m.write(d, m.read(x).part(0, bits).extended(d.bits), keeps=sse)


def _move_float(
    m: X86, d: Place, x: Place, y: Place | None = None, *, bits: int, sse: bool
) -> None:
    """`movss` and `movsd`. Between registers they keep the other lanes, which a load clears.

    From memory to memory, `movsd` is another instruction of the same name.
    """
    if isinstance(d, Address) and isinstance(x, Address):
        string(m, d, x, repeats=False)
    elif isinstance(d, Address) or isinstance(x, Address):
        _move_low(m, d, x, bits=bits, sse=sse)
    else:
        m.write(d, m.read(x if y else d).replaced(0, m.read(y or x).part(0, bits)), keeps=sse)


def _move_half(
    m: X86, d: Place, x: Place, y: Place | None = None, *, start: int, sse: bool
) -> None:
    if isinstance(d, Address):
        m.write(d, m.read(x).part(start, 64))
    else:
        m.write(d, m.read(x if y else d).replaced(start, m.read(y or x)), keeps=sse)


for _v, _sse in ("", True), ("v", False):
    for _name in "movdqa", "movaps", "movapd", "movdqu", "movups", "movupd", "lddqu":
        TABLE[_v + _name] = partial(_move, aligned="a" in _name, sse=_sse)
    for _whole, _float, _bits in ("movd", "movss", 32), ("movq", "movsd", 64):
        TABLE[_v + _whole] = partial(_move_low, bits=_bits, sse=_sse)
        TABLE[_v + _float] = partial(_move_float, bits=_bits, sse=_sse)
    for _name in "movlps", "movlpd", "movhps", "movhpd":
        TABLE[_v + _name] = partial(_move_half, start=64 if "h" in _name else 0, sse=_sse)


@TABLE.define("vzeroupper")
def _clear_upper_halves(m: X86) -> None:
    for n in range(16):
        half = Register(f"ymm{n}", 128)
        m.write(half, m.read(half))


@TABLE.define("vzeroall")
def _clear_vectors(m: X86) -> None:
    for n in range(16):
        m.set_known(f"ymm{n}", 0)


def _fields(control: int, bits: int, count: int) -> list[int]:
    """The selectors in a constant's 8 bits, which start again if more are needed."""
    return [control >> bits * i % 8 & (1 << bits) - 1 for i in range(count)]


def _chosen(x: Word, control: int) -> Word:
    """Each quarter of the result is the quarter of x that two bits of the constant name."""
    return looked_up(x.lanes(x.bits // 4), _fields(control, 2, 4))


def _chosen_half(x: Word, control: int, *, start: int) -> Word:
    return x.replaced(start, _chosen(x.part(start, 64), control))


def _chosen_pairs(x: Word, y: Word, control: int) -> Word:
    u, v, bits = x.lanes(64), y.lanes(64), _fields(control, 1, x.bits // 64)
    return Word.join([(v if i % 2 else u)[i - i % 2 + bit] for i, bit in enumerate(bits)])


def _constant(control: Word | int) -> int:
    if not isinstance(control, int):
        raise Unknown("has a form that is not in the table of instructions")
    return control


def _indices(control: Word, bits: int) -> list[int]:
    return [known(lane.unsigned, "an index") for lane in control.lanes(bits)]


def _bytes_chosen(x: Word, control: Word) -> Word:
    return looked_up(x.lanes(8), [None if i >= 128 else i % 16 for i in _indices(control, 8)])


def _halves_chosen(x: Word, y: Word, control: int) -> Word:
    places = [None if field >= 8 else field % 4 for field in _fields(control, 4, 2)]
    return looked_up(x.lanes(128) + y.lanes(128), places)


def _unpacked(x: Word, y: Word, *, bits: int, start: int) -> Word:
    return interleaved(x.part(start, 64).lanes(bits), y.part(start, 64).lanes(bits))


def _doubled(size: int, x: Word, *, bits: int, first: int) -> Word:
    lanes = x.lanes(bits)[first::2]
    return interleaved(lanes, lanes).part(0, size)


define("pshufd", in_halves(_chosen), unary=True)
define("vpermilps", lambda x, n: in_halves(_chosen)(x, _constant(n)))
define("vpermilpd", lambda x, n: _chosen_pairs(x, x, _constant(n)))
define("pshuflw", in_halves(partial(_chosen_half, start=0)), unary=True)
define("pshufhw", in_halves(partial(_chosen_half, start=64)), unary=True)
define("vpermq vpermpd", lambda x, n: _chosen(x, _constant(n)))
define("shufps", in_halves(lambda x, y, n: _chosen(y, n).replaced(0, _chosen(x, n).part(0, 64))))
define("shufpd", _chosen_pairs)
define("pshufb", in_halves(_bytes_chosen))
define("vpermd vpermps", lambda i, x: looked_up(x.lanes(32), [n % 8 for n in _indices(i, 32)]))
define("vperm2i128 vperm2f128", _halves_chosen)
define("palignr", in_halves(lambda x, y, n: (Word.join([y, x]) >> 8 * (n % 256)).part(0, 128)))
define("pslldq", in_halves(lambda x, n: x << 8 * (n % 256)))
define("psrldq", in_halves(lambda x, n: x >> 8 * (n % 256)))
define("movlhps", partial(_unpacked, bits=64, start=0))
define("movhlps", lambda x, y: _unpacked(y, x, bits=64, start=64))
define("movddup", partial(_doubled, bits=64, first=0), unary=True, sized=True)
define("movsldup", partial(_doubled, bits=32, first=0), unary=True, sized=True)
define("movshdup", partial(_doubled, bits=32, first=1), unary=True, sized=True)
for _end, _start in ("l", 0), ("h", 64):
    for _lanes, _floats, _bits in (
        ("bw", "", 8),
        ("wd", "", 16),
        ("dq", "ps", 32),
        ("qdq", "pd", 64),
    ):
        _names = f"punpck{_end}{_lanes}" + (f" unpck{_end}{_floats}" if _floats else "")
        define(_names, in_halves(partial(_unpacked, bits=_bits, start=_start)))


def _broadcast(size: int, x: Word, *, bits: int) -> Word:
    return repeated(x.part(0, bits), size)


def _inserted(x: Word, y: Word, place: int, *, bits: int) -> Word:
    return x.replaced(place * bits % x.bits, y.part(0, bits))


def _extracted(size: int, x: Word, place: int, *, bits: int) -> Word:
    return x.part(place * bits % x.bits, bits).extended(size)


def _signs(size: int, x: Word, *, bits: int) -> Word:
    return Word.join([lane.part(bits - 1, 1) for lane in x.lanes(bits)]).extended(size)


def _inserted_float(x: Word, y: Word, control: int) -> Word:
    lanes = _inserted(x, _extracted(32, y, control >> 6, bits=32), control >> 4, bits=32).lanes(32)
    return looked_up(lanes, [None if control >> i & 1 else i for i in range(4)])


for _letter, _bits in LANES.items():
    define(f"vpbroadcast{_letter}", partial(_broadcast, bits=_bits), sized=True)
    define(f"pinsr{_letter}", partial(_inserted, bits=_bits))
    define(f"pextr{_letter}", partial(_extracted, bits=_bits), unary=True, sized=True)
define("vbroadcastss", partial(_broadcast, bits=32), sized=True)
define("vbroadcastsd", partial(_broadcast, bits=64), sized=True)
define("vbroadcasti128 vbroadcastf128", partial(_broadcast, bits=128), sized=True)
define("vinserti128 vinsertf128", partial(_inserted, bits=128))
define("vextracti128 vextractf128", partial(_extracted, bits=128), sized=True)
define("extractps", partial(_extracted, bits=32), unary=True, sized=True)
define("insertps", _inserted_float)
for _name, _bits in ("pmovmskb", 8), ("movmskps", 32), ("movmskpd", 64):
    define(_name, partial(_signs, bits=_bits), unary=True, sized=True)


def _blended(x: Word, y: Word, control: int, *, bits: int) -> Word:
    lanes = zip(x.lanes(bits), y.lanes(bits), _fields(control, 1, x.bits // bits), strict=True)
    return Word.join([v if bit else u for u, v, bit in lanes])


def _is_negative(lane: Word) -> Value:
    """A lane that ends in the top of a value has that value's sign, which all its bytes share."""
    x, start, width = lane.slices[-1]
    (low, high), half = span(x), 1 << start + width - 1
    return less(x if -half <= low and high < half else lane.signed, 0)


def _blended_by_signs(x: Word, y: Word, control: Word, *, bits: int) -> Word:
    """Neighbours with the same sign make one slice of the mask, so that no value is cut in two."""
    signs = [-_is_negative(lane) for lane in control.lanes(bits)]
    runs = (list(run) for _, run in groupby(signs, lambda s: s.key if isinstance(s, Form) else s))
    return blended(Word.join([Word.of(run[0], bits * len(run)) for run in runs]), y, x)


define("pblendw", partial(_blended, bits=16))
define("vpblendd blendps", partial(_blended, bits=32))
define("blendpd", partial(_blended, bits=64))
for _name, _bits in ("pblendvb", 8), ("blendvps", 32), ("blendvpd", 64):
    define(_name, partial(_blended_by_signs, bits=_bits))
