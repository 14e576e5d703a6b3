"""Kernels for vector instructions: Neon, and AVX2."""

from ringlab.kernels.tuning import Tuning
from ringlab.kernels.vector import neon_1536, neon_layers, wrapping

NEON: list[Tuning] = [*neon_1536.NEON, *neon_layers.NEON, *wrapping.NEON]
