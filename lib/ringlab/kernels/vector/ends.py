"""The two ends of a Neon kernel: an operand as it comes in, and the fold into the ring."""

from collections.abc import Callable

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.compiler.ir.values import Buffer, Lanes, Vector
from ringlab.compiler.machines.neon import Neon
from ringlab.rings.ring import Ring


def polynomial(name: str, size: int, n: int, bound: int) -> Buffer:
    """The buffer of an operand: n coefficients within ±bound, and then zeros up to `size`."""
    return Buffer(name, size, bound=np.where(np.arange(size) < n, bound, 0))


def fold(f: Neon, ring: Ring, finish: Callable[[list[Vector]], Vector]) -> None:
    """Reduce a plain product by x^n = 1 or x^n = x + 1, with unaligned loads.

    The routine's buffers are c and the plain product. `finish` takes the unreduced sums of eight
    coefficients, which fill one vector or two, and gives the vector to store.
    """
    c, whole = f.buffers
    lanes, exponents = f.lanes(whole.bits), np.flatnonzero(ring.modulus[:-1])

    def folded(at: Ints, first: bool) -> Vector:
        total = f.load(whole, at)
        for e in exponents:
            x = f.load(whole, at + ring.n - e)
            if first and e:
                # The first e lanes of this load lie below x^n, and must not be folded.
                x = f.mask(x, Lanes(np.where(np.arange(lanes) >= e, -1, 0)))
            total += x
        return total

    def eight(at: Ints, first: bool = False) -> None:
        f.store(c, at, finish([folded(at + i, first and not i) for i in range(0, 8, lanes)]))

    iterations, peeled = divmod(-(-ring.n // 8) - 1, 4)
    for i in range(peeled + 1):
        eight(np.array([8 * i]), first=not i)
    for i in f.loop(4 * iterations, unroll=4):
        eight(8 * (peeled + 1 + i))
