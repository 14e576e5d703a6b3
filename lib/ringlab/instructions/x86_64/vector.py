"""The arithmetic of SSE and AVX2."""

from collections.abc import Callable
from functools import partial
from itertools import combinations

from ringlab.instructions.lanes import Lanewise, absolute, lanewise, number, rounded, shifted
from ringlab.instructions.stops import known
from ringlab.instructions.x86_64.forms import LANES, define, in_halves
from ringlab.symbolic.logic import equal, less, maximum, minimum, saturated, select
from ringlab.symbolic.values import Value
from ringlab.symbolic.words import Word


def _define(stem: str, letters: str, operation: Lanewise, unary: bool = False) -> None:
    for letter in letters:
        define(stem + letter, partial(lanewise, operation, LANES[letter]), unary=unary)


def _times_sign(x: Word, y: Word) -> Value:
    return select(less(y.signed, 0), -x.value, select(less(0, y.signed), x.value, 0))


def _high_products(x: Word, y: Word, *, signed: bool) -> Word:
    """The high halves, as slices, so that joining one to its low half gives the product again."""
    pairs = zip(x.lanes(16), y.lanes(16), strict=True)
    products = (Word.of(number(u, signed) * number(v, signed), 32) for u, v in pairs)
    return Word.join([product.part(16, 16) for product in products])


def _pair_products(x: Word, y: Word, first_signed: bool = True) -> Value:
    pairs = zip(x.lanes(x.bits // 2), y.lanes(x.bits // 2), strict=True)
    return sum(number(u, first_signed) * v.signed for u, v in pairs)


_define("padd", "bwdq", lambda x, y: x.value + y.value)
_define("psub", "bwdq", lambda x, y: x.value - y.value)
_define("padds", "bw", lambda x, y: saturated(x.signed + y.signed, x.bits))
_define("psubs", "bw", lambda x, y: saturated(x.signed - y.signed, x.bits))
_define("paddus", "bw", lambda x, y: saturated(x.unsigned + y.unsigned, x.bits, signed=False))
_define("psubus", "bw", lambda x, y: saturated(x.unsigned - y.unsigned, x.bits, signed=False))
_define("pavg", "bw", lambda x, y: rounded(x.unsigned + y.unsigned, 1))
_define("pmull", "wd", lambda x, y: (x * y).value)
_define("pmulhrs", "w", lambda x, y: rounded(x.signed * y.signed, 15))
_define("pmuld", "q", lambda x, y: x.part(0, 32).signed * y.part(0, 32).signed)
_define("pmulud", "q", lambda x, y: x.part(0, 32).unsigned * y.part(0, 32).unsigned)
_define("pmaddw", "d", _pair_products)
_define("pmaddubs", "w", lambda x, y: saturated(_pair_products(x, y, first_signed=False), 16))
_define("pcmpeq", "bwdq", lambda x, y: -equal(x.signed, y.signed))
_define("pcmpgt", "bwdq", lambda x, y: -less(y.signed, x.signed))
_define("pmins", "bwd", lambda x, y: minimum(x.signed, y.signed))
_define("pmaxs", "bwd", lambda x, y: maximum(x.signed, y.signed))
_define("pminu", "bwd", lambda x, y: minimum(x.unsigned, y.unsigned))
_define("pmaxu", "bwd", lambda x, y: maximum(x.unsigned, y.unsigned))
_define("pabs", "bwd", lambda x: absolute(x.signed), unary=True)
_define("psign", "bwd", _times_sign)

define("pmulhw", partial(_high_products, signed=True))
define("pmulhuw", partial(_high_products, signed=False))
define("pand andps andpd", lambda x, y: x & y)
define("pandn andnps andnpd", lambda x, y: ~x & y)
define("por orps orpd", lambda x, y: x | y)
define("pxor xorps xorpd", lambda x, y: x ^ y)


def _of_neighbours(x: Word, y: Word, *, bits: int, sign: int) -> Word:
    lanes = [lane.value for lane in x.lanes(bits) + y.lanes(bits)]
    return Word.pack([u + v * sign for u, v in zip(lanes[::2], lanes[1::2], strict=True)], bits)


def _packed(x: Word, y: Word, *, bits: int, signed: bool) -> Word:
    lanes = x.lanes(2 * bits) + y.lanes(2 * bits)
    return Word.pack([saturated(lane.signed, bits, signed) for lane in lanes], bits)


for _letter, _narrow in ("w", "b"), ("d", "w"):
    for _name, _sign in ("add", 1), ("sub", -1):
        define(
            f"ph{_name}{_letter}",
            in_halves(partial(_of_neighbours, bits=LANES[_letter], sign=_sign)),
        )
    for _prefix in "su":
        _pack: Callable[..., Word] = partial(_packed, bits=LANES[_narrow], signed=_prefix == "s")
        define(f"pack{_prefix}s{_letter}{_narrow}", in_halves(_pack))


def _shift_all(x: Word, count: Word | int, *, bits: int, kind: str) -> Word:
    places = count % 256 if isinstance(count, int) else known(count.part(0, 64).unsigned, "a shift")
    return Word.join([shifted(lane, kind, min(places, bits)) for lane in x.lanes(bits)])


def _shift_each(x: Word, counts: Word, *, bits: int, kind: str) -> Word:
    places = [min(known(count.unsigned, "a shift"), bits) for count in counts.lanes(bits)]
    return Word.join(map(shifted, x.lanes(bits), [kind] * len(places), places))


for _stem, _kind, _letters in ("psll", "lsl", "wdq"), ("psrl", "lsr", "wdq"), ("psra", "asr", "wd"):
    for _letter in _letters:
        define(_stem + _letter, partial(_shift_all, bits=LANES[_letter], kind=_kind))
    for _letter in _letters[1:]:
        define(f"v{_stem}v{_letter}", partial(_shift_each, bits=LANES[_letter], kind=_kind))


def _widened(size: int, x: Word, *, narrow: int, wide: int, signed: bool) -> Word:
    return Word.join([lane.extended(wide, signed) for lane in x.lanes(narrow)[: size // wide]])


for _from, _to in combinations(LANES, 2):
    for _prefix in "sz":
        _widen = partial(_widened, narrow=LANES[_from], wide=LANES[_to], signed=_prefix == "s")
        define(f"pmov{_prefix}x{_from}{_to}", _widen, unary=True, sized=True)
