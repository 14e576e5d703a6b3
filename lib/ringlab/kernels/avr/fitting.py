"""What any kernel needs before it can run on the AVR."""

from dataclasses import replace

from ringlab.errors import TooLarge
from ringlab.kernels.header import coefficient_type
from ringlab.kernels.source import Source
from ringlab.rings.ring import Ring
from ringlab.targets.avr.simulator import RAM
from ringlab.targets.cache import native

_FRAMES = 400
"""Bytes for saved registers and small variables, and for the gaps between buffers."""


def fitted(source: Source, ring: Ring, polynomials: int = 3) -> Source:
    """The source, or `TooLarge` if its stack and the polynomials of a call do not fit the RAM.

    Portable C also gets our routines for wide products, since libgcc's do not take constant time.
    """
    buffers = polynomials * (ring.n + source.tail) * coefficient_type(ring).itemsize
    if buffers + source.stack + _FRAMES > len(RAM):
        raise TooLarge(
            f"this kernel is too large for 16 kB, the RAM of the ATmega1284: it keeps "
            f"{source.stack:,} bytes on the stack, beside {buffers:,} for c, a and b"
        )
    if source.tuned:
        return source
    return replace(source, files=source.files | native("avr/runtime.S", "avr/macros.inc"))
