"""AVX2 kernels for chains of layers modulo 16-bit primes, on blocks of 16 coefficients."""

from ringlab.kernels.vector.blocks.kernel import lowered

__all__ = ["lowered"]
