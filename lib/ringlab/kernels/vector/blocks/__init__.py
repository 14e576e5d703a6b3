"""AVX2 kernels for chains of layers modulo 16-bit primes, on blocks of 16 coefficients."""

from ringlab.kernels.vector.blocks.kernel import TUNINGS, lowered, tuned

__all__ = ["TUNINGS", "lowered", "tuned"]
