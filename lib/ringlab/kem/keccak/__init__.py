"""SHA-3 and SHAKE in C, with the permutation in assembly on the Cortex-M4."""

from ringlab.kem.keccak import constants, cortex_m4
from ringlab.targets.cache import native

__all__ = ["keccak"]

_ASSEMBLY = {"cortex-m4": cortex_m4.source}
_IN_C = {"avr": "permute_bytes.c"}


def keccak(target: str) -> dict[str, str]:
    """The files behind sha3.h."""
    rho, tuned = constants.rho(), target in _ASSEMBLY
    header = (
        "/* Generated from the definitions of FIPS 202. */\n"
        f"#define KECCAK_INTERLEAVED {int(tuned)}\n"
        f"#define KECCAK_IOTA {', '.join(f'{one:#x}u' for one in constants.iota())}\n"
        f"#define KECCAK_RHO {', '.join(str(rho[i % 5, i // 5]) for i in range(25))}\n"
    )
    files = native(*(f"kem/keccak/{name}" for name in ("sha3.h", "sha3.c", "unrolled.h")))
    files["keccak.h"] = header
    if tuned:
        return files | {"permute.S": _ASSEMBLY[target]()}
    return files | native(f"kem/keccak/{_IN_C.get(target, 'permute.c')}")
