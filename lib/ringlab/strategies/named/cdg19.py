"""CDG19: NTRU Prime on an 8-bit microcontroller, in R/q and in R/3."""

from collections.abc import Mapping
from itertools import count
from typing import NamedTuple

from ringlab.rings.ring import Ring
from ringlab.strategies.named.entry import Chain, Named

_DEGREES = 653, 761, 857


def karatsuba(layers: int, width: int = 1) -> Chain:
    """Pad so that the leaves are whole blocks of this width, and halve so many times."""
    return lambda s: s.embed(s.ring.n + -s.ring.n % (width << layers)).karatsuba(layers=layers)


NAMED = [
    Named("karatsuba", tuple(f"sntrup{p}" for p in _DEGREES), False, "CDG19 §3.1", karatsuba(5)),
    Named(
        "karatsuba", tuple(f"3, x^{p}-x-1" for p in _DEGREES), False, "CDG19 §3.1", karatsuba(4, 4)
    ),
]


def product_form_weights(w: int) -> tuple[int, int, int]:
    """The weights of f₁, f₂ and f₃ for a b that should have at least w terms.

    That of f₃ is 8, and the others are the first even and nearly equal pair that is large enough.
    For w = 288 this is the paper's (18, 16, 8). It names no weights for the other two rings.
    """
    even = ((2 * -(-n // 2), 2 * (n // 2), 8) for n in count())
    return next((w1, w2, w3) for w1, w2, w3 in even if w1 * w2 + w3 >= w)


class NamedForm(NamedTuple):
    """The named kernel in product form. Its b is of another kind, so it is never a default."""

    name: str
    source: str
    weights: Mapping[Ring, tuple[int, int, int]]


PRODUCT_FORM = NamedForm(
    "product-form",
    "CDG19 §3.2; b is three lists of positions",
    {
        Ring(f"sntrup{p}"): product_form_weights(w)
        for p, w in zip(_DEGREES, (288, 286, 322), strict=True)
    },
)
