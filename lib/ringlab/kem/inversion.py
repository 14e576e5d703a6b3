"""Bitsliced inversion: modulo 3 for NTRU and Streamlined NTRU Prime, and modulo 2 for NTRU.

It takes Bernstein and Yang's 2d − 1 division steps, for degree d; see native/kem/mod3/slices.h. A
word holds one bit of each of many coefficients. The portable C skips the words that cannot matter
yet, or any more. The Cortex-M4 does the same in unrolled assembly, and the Cortex-A72 keeps the
polynomials in Neon registers.
"""

from collections.abc import Sequence

from ringlab.kem.parts import defines
from ringlab.targets.cache import native

_PORTABLE = "portable/divsteps.h portable/steps.h"
_TUNED = {
    "cortex-m4": "portable/divsteps.h cortex-m4/steps.h cortex-m4/steps.S",
    "cortex-a72": "cortex-a72/divsteps.h",
}


def inversion_mod3(target: str, modulus: Sequence[int], sliced: bool = True) -> dict[str, str]:
    """The files behind mod3.h, for a monic f with these coefficients, the lowest first.

    Unless `sliced`, each coefficient has a word to itself.
    """
    steps = _TUNED.get(target, _PORTABLE) if sliced else _PORTABLE
    files = native(*(f"kem/mod3/{name}" for name in f"mod3.h mod3.c slices.h {steps}".split()))
    return files | defines(
        "inversion_size.h",
        INVERT_DEGREE=len(modulus) - 1,
        INVERT_MODULUS=", ".join(str((int(c) + 1) % 3 - 1) for c in modulus),
        INVERT_SLICED=sliced,
    )


def inversions_mod2_mod3(
    target: str, modulus: Sequence[int], sliced: bool = True
) -> dict[str, str]:
    """The files behind mod3.h and mod2.h, for an f with coefficients -1, 0 and 1."""
    files = inversion_mod3(target, modulus, sliced) | native("kem/mod3/mod2.h", "kem/mod3/mod2.c")
    if "steps.S" in files:
        files |= native("kem/mod3/cortex-m4/steps_mod2.S")
    return files
