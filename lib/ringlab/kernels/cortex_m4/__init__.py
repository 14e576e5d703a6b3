"""Special generators for the Cortex-M4.

A special generator takes a strategy of one shape, and gives a `Source` in assembly. These use none
of the general compiler's passes. They differ first of all in what a register holds.

A coefficient modulo an auxiliary prime, in 32 bits. The code is written out in native/cortex-m4,
and `words` has the ranges and twiddle factors that both modules need:
    `good`       Good's trick at length 1536, for xⁿ − x − 1 and a ternary b.
    `lifted`     NTTs for the NTRU rings xⁿ − 1 and a ternary b.

Coefficients modulo a power of two, which wrap around and so need no ranges. Both modules write
their code with the package `wrapping`:
    `tmvp`       KPC22's Toeplitz products and Toom–Cook, with two coefficients to a register.
    `lanes`      our Toeplitz product for a ternary b, with four products to an instruction.

Signed coefficients modulo an odd q, in 16 bits, where each range is followed:
    `modulo_4591`  ACC21's mixed radices and Toom-4 modulo 4591, built instruction by instruction.
    `radix_2_ntt`  ABCG20's radix-2 NTT for Kyber and NewHope, built from macros for butterflies.

`TUNINGS` offers code for named chains, and `kernels/families.py` offers it for all chains of a
shape. Each module says why the compiler does not replace it, and docs/compiler.md compares their
cycles.
"""

from ringlab.kernels.cortex_m4 import good, lanes, lifted, radix_2_ntt, tmvp
from ringlab.kernels.cortex_m4.modulo_4591 import mixed_radix, toom

TUNINGS = [
    *good.TUNINGS,
    *lifted.TUNINGS,
    *mixed_radix.TUNINGS,
    *toom.TUNINGS,
    *tmvp.TUNINGS,
    *lanes.TUNINGS,
    *radix_2_ntt.TUNINGS,
]
