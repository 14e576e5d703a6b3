"""CCHLY23's two Neon kernels of length 1536, which both start with Good's trick."""

from ringlab.kernels.tuning import Tuning
from ringlab.kernels.vector.neon_1536 import schoenhage, thomas

NEON = [
    Tuning("good-thomas", thomas.suits, True, thomas.source),
    # It has a path of its own for a ternary operand.
    Tuning("good-schoenhage-bruun", schoenhage.suits, True, schoenhage.source),
    Tuning("good-schoenhage-bruun", schoenhage.suits, False, schoenhage.source),
]
