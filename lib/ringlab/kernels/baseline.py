"""Timing host kernels against FLINT, and calls from Python against calls from C.

The rivals are timed in turns, in one process. A busy machine then slows them all alike, so their
ratios hold far better than their times do.
"""

import time
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ringlab.errors import Fault, InputError
from ringlab.kernels.catalogue import is_timed
from ringlab.kernels.header import coefficient_type
from ringlab.kernels.kernel import Kernel
from ringlab.rings.samples import random_operands
from ringlab.targets.flint import Flint
from ringlab.targets.host import Host, Timer, aligned_rows
from ringlab.targets.library import Call

type Clock = Callable[[], float]
"""A function that does some work, and says how long one product took."""
type Times = NDArray[np.float64]

BATCH = 256
"""Rows of a batch: enough to hide the call, and few enough for the second-level cache."""


class Speedup(NamedTuple):
    """How many times faster than FLINT a kernel ran: the median and quartiles over the turns."""

    ratio: float
    low: float
    high: float
    quiet: float
    """The ratio of each side's fastest time, which other work has disturbed least."""
    ticks: float
    """The kernel's median time."""
    flint: float
    """FLINT's median time."""


def in_turns[Label](clocks: Mapping[Label, Clock], turns: int) -> dict[Label, Times]:
    """The readings of each clock, from so many rounds in each of which every clock is read once."""
    if turns < 1:
        raise InputError(f"timing needs at least one turn, not {turns}")
    readings = np.array([[clock() for clock in clocks.values()] for _ in range(turns)])
    return dict(zip(clocks, readings.T, strict=True))


def in_c(kernel: Kernel) -> Timer:
    """A timer for `polymul`, called from C on random operands."""
    if not is_timed(kernel.target):
        raise InputError(f"only host kernels are timed, and this one is for {kernel.target}")
    assert isinstance(kernel._library, Host)
    [a], [b] = random_operands(kernel.ring, kernel.small, 1)
    return kernel._library.timer(Call("polymul", ["c", "a", "b"]), kernel._buffers(a, b))


def in_python(work: Callable[[], Any], repeats: int = 1, products: int = 1) -> Clock:
    """Microseconds for each product of a Python call, with warm caches."""

    def clock() -> float:
        work()
        start = time.perf_counter_ns()
        for _ in range(repeats):
            work()
        return (time.perf_counter_ns() - start) / 1000 / repeats / products

    return clock


def ways_to_call(kernel: Kernel, rows: int = BATCH) -> dict[str, Clock]:
    """Microseconds for each product: from C, and from Python on aligned rows of polymul_t."""
    wide = random_operands(kernel.ring, kernel.small, rows)
    a, b, c = (aligned_rows(x.astype(coefficient_type(kernel.ring))) for x in (*wide, wide[0]))
    u, v, wide_u, wide_v = a[0], b[0], wide[0][0], wide[1][0]
    return {
        "C": in_c(kernel).microseconds,
        "batch, with out=": in_python(lambda: kernel(a, b, out=c), products=rows),
        "batch": in_python(lambda: kernel(a, b), products=rows),
        "one call": in_python(lambda: kernel(u, v), repeats=10),
        "one call, int64": in_python(lambda: kernel(wide_u, wide_v), repeats=10),
    }


def _speedup(ours: Times, flint: Times) -> Speedup:
    figures = *np.percentile(flint / ours, [50, 25, 75]), flint.min() / ours.min()
    return Speedup(*map(float, [*figures, np.median(ours), np.median(flint)]))


def against_flint[Label](kernels: Mapping[Label, Kernel], turns: int = 501) -> dict[Label, Speedup]:
    """Time `polymul` of some host kernels for one ring against `nmod_poly_mul` and the fold."""
    rings = {kernel.ring for kernel in kernels.values()}
    if len(rings) != 1:
        raise InputError(f"timing against FLINT takes kernels of one ring, not of {len(rings)}")
    ring, small = rings.pop(), any(kernel.small for kernel in kernels.values())
    timers, ([a], [b]) = list(map(in_c, kernels.values())), random_operands(ring, small, 1)
    with Flint(ring.q, ring.modulus, a, b) as flint:
        for label, kernel in kernels.items():
            if not np.array_equal(kernel(a, b), ring.representatives(flint.product())):
                raise Fault(f"the product of {label} is not FLINT's, so it is not timed")
        baseline, *ours = in_turns(dict(enumerate([flint.timer, *timers])), turns).values()
    return {label: _speedup(ticks, baseline) for label, ticks in zip(kernels, ours, strict=True)}
