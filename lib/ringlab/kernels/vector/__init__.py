"""Kernels for vector instructions: Neon, and AVX2."""

from ringlab.kernels.tuning import Tuning
from ringlab.kernels.vector import good, rader, wrapping

NEON: list[Tuning] = [*good.NEON, *rader.NEON, *wrapping.NEON]
