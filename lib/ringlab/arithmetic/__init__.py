"""Integers modulo m, as mathematics sees them and as machine words do."""

from ringlab.arithmetic.modular import centre
from ringlab.arithmetic.reductions import Barrett, BarrettProduct, Montgomery, Plantard
from ringlab.arithmetic.words import wrap

__all__ = [
    "Barrett",
    "BarrettProduct",
    "Montgomery",
    "Plantard",
    "centre",
    "wrap",
]
