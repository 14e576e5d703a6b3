"""SHA-512, in assembly on the Cortex-M4 and the AVR, and elsewhere in C."""

from sympy import integer_nthroot, prime

from ringlab.kem.parts import defines
from ringlab.targets.cache import native

_NARROW = {"cortex-m4": "sha512_cortex_m4.S", "avr": "sha512_avr.S"}


def _fractions(degree: int, count: int) -> str:
    """The first 64 bits after the point, in this root of each of the first primes."""
    roots = (integer_nthroot(prime(i + 1) << 64 * degree, degree)[0] for i in range(count))
    return ", ".join(f"UINT64_C({root % 2**64:#018x})" for root in roots)


def sha512(target: str) -> dict[str, str]:
    """`sha512.h`, and what implements it."""
    block = ["sha512_narrow.c", _NARROW[target]] if target in _NARROW else ["sha512_wide.c"]
    files = native(*(f"kem/sha512/{name}" for name in ["sha512.h", "sha512.c", *block]))
    return files | defines(
        "sha512_constants.h", SHA512_START=_fractions(2, 8), SHA512_KEYS=_fractions(3, 80)
    )
