"""Host kernels against FLINT, timed in turns in one process."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ringlab.errors import Fault, InputError
from ringlab.kernels.kernel import Kernel
from ringlab.rings.samples import random_operands
from ringlab.targets.flint import Flint
from ringlab.targets.host import Host
from ringlab.targets.library import Call


class Ratio(NamedTuple):
    """How many times faster than FLINT a kernel ran: the median and quartiles over the turns."""

    ratio: float
    low: float
    high: float
    quiet: float
    """Of the two fastest turns, which other work on the machine has disturbed least."""
    ticks: float
    """The kernel's median time."""
    flint: float
    """FLINT's."""


def _ratio(ours: NDArray[np.float64], flint: NDArray[np.float64]) -> Ratio:
    figures = *np.percentile(flint / ours, [50, 25, 75]), flint.min() / ours.min()
    return Ratio(*map(float, [*figures, np.median(ours), np.median(flint)]))


def against_flint[Label](kernels: Mapping[Label, Kernel], turns: int = 501) -> dict[Label, Ratio]:
    """Time `polymul` of some host kernels for one ring against `nmod_poly_mul` and the fold.

    A busy machine slows both sides of a turn, so ratios hold far better than times do.
    """
    rings = {kernel.ring for kernel in kernels.values()}
    if len(rings) != 1 or turns < 1 or any(k.target != "host" for k in kernels.values()):
        raise InputError("timing against FLINT takes host kernels of one ring, and a turn or more")
    ring, small = rings.pop(), any(kernel.small for kernel in kernels.values())
    [a], [b] = random_operands(ring, small, 1)
    with Flint(ring.q, ring.modulus, a, b) as flint:
        timers, expected = [flint.timer], ring.representatives(flint.product())
        for label, kernel in kernels.items():
            if not np.array_equal(kernel(a, b), expected):
                raise Fault(f"the product of {label} is not FLINT's, so it is not timed")
            assert isinstance(kernel._library, Host)
            call = Call("polymul", ["c", "a", "b"])
            timers.append(kernel._library.timer(call, kernel._buffers(a, b)))
        baseline, *ours = np.array([[timer() for timer in timers] for _ in range(turns)]).T
    return {label: _ratio(ticks, baseline) for label, ticks in zip(kernels, ours, strict=True)}
