"""Special generators for vector instructions: Neon and AVX2.

A special generator takes a strategy of one shape, and gives a `Source`. It records the same
routines as the general compiler does (`compiler/ir/`), and shares its ranges, its choice of
registers and its printing. But it decides for itself how the coefficients lie in the vectors.

`neon_layers`  Neon: layers modulo q, for the rings xⁿ − x − 1 of NTRU Prime.
`neon_1536`    Neon: CCHLY23's two chains of length 1536, in the paper's own stages.
`blocks`       AVX2: layers down to degree 16, 32, 48 or 64, modulo primes below 2¹⁴.
`wrapping`     Both: bilinear algorithms modulo xⁿ − c and a power of two.

`NEON` offers code for named chains, and `kernels/families.py` offers it for all chains of a shape.
Each package says why the compiler does not replace it, and docs/compiler.md compares their cycles.
"""

from ringlab.kernels.tuning import Tuning
from ringlab.kernels.vector import neon_1536, neon_layers, wrapping

NEON: list[Tuning] = [*neon_1536.NEON, *neon_layers.NEON, *wrapping.NEON]
