"""CCHLY23's two Neon kernels of length 1536, which both start with Good's trick."""

from ringlab.kernels.tuning import Tuning
from ringlab.kernels.vector.good import schoenhage, thomas

NEON = [
    Tuning("good-thomas", thomas.suits, True, thomas.source),
    Tuning("good-schoenhage-bruun", schoenhage.suits, False, schoenhage.source),
]
