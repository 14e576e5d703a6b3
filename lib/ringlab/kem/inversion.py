"""The bitsliced inversion modulo 3, which NTRU and Streamlined NTRU Prime share."""

from collections.abc import Sequence

from ringlab.kem.parts import defines
from ringlab.targets.cache import native


def inversion_mod3(target: str, modulus: Sequence[int], sliced: bool = True) -> dict[str, str]:
    """The files behind mod3.h, for a monic modulus with these coefficients, the lowest first.

    Unless `sliced`, each coefficient has a word to itself, as in the schemes' reference code.
    """
    return native(
        *(f"kem/mod3/{n}" for n in ("mod3.h", "mod3.c", "divsteps.h", "words.h"))
    ) | defines(
        "inversion_size.h",
        INVERT_DEGREE=len(modulus) - 1,
        INVERT_MODULUS=", ".join(str((int(c) + 1) % 3 - 1) for c in modulus),
        INVERT_SLICED=sliced,
        INVERT_WORD={"avr": "uint8_t", "cortex-m4": "uint32_t"}.get(target, "uint64_t"),
    )
