"""The sorting network, with which NTRU and NTRU Prime shuffle a polynomial of fixed weight.

It is Batcher's merge exchange on unsigned words; see native/kem/sort/network.h. The Cortex-M4 and
the AVR have it in assembly. The Cortex-A72 sorts four Neon lanes apart, and regroups them for the
last two passes.
"""

from ringlab.kem.parts import defines
from ringlab.targets.cache import native

_PORTABLE = 1, "sort.c network.h portable/exchange.h"
_TUNED = {
    "cortex-m4": (4, "cortex-m4/sort.S"),
    "cortex-a72": (8, "cortex-a72/sort.c network.h cortex-a72/exchange.h"),
    "avr": (1, "avr/sort.S"),
}
"""For each target, the number whose multiple the length must be, and the files."""


def sorting(target: str, n: int) -> dict[str, str]:
    """The files behind sort.h, for 2 to 2048 words."""
    multiple, names = _TUNED.get(target, _PORTABLE)
    length = n + -n % multiple
    top = 1 << (length - 1).bit_length() - 1
    files = native(*(f"kem/sort/{name}" for name in ["sort.h", *names.split()]))
    return files | defines("sort_size.h", SORT_N=n, SORT_LEN=length, SORT_TOP=top)
