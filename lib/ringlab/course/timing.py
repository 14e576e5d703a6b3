"""One product by ringlab, FLINT, Sage and NumPy, timed in turns on the reader's machine."""

from contextlib import ExitStack, suppress
from typing import Any, SupportsIndex

import numpy as np

from ringlab.arithmetic.modular import Ints, integer
from ringlab.errors import Fault, InputError, MissingTool
from ringlab.kernels.baseline import BATCH, Clock, Times, in_c, in_python, in_turns, ways_to_call
from ringlab.kernels.kernel import Kernel
from ringlab.report import Table
from ringlab.rings.ring import Ring
from ringlab.rings.samples import random_operands
from ringlab.targets.flint import Flint
from ringlab.targets.host import Host, has_avx2, processor
from ringlab.targets.tools import CC

OURS = "ringlab, from C"
FLINT = "FLINT, from C"


def machine() -> str:
    """The processor, the compiler and the flags with which the times are taken."""
    avx2 = "with" if has_avx2() else "without"
    return f"{processor()}, {avx2} AVX2; {CC.version()}; {' '.join(Host.flags)}"


def _by_numpy(ring: Ring, a: Any, b: Any) -> Ints:
    """The product by a convolution in doubles, which is exact below 2⁵³, and then the fold."""
    plain = np.convolve(a, b).astype(np.int64) % ring.q
    n = ring.n
    [relation] = ring.product.relations
    # In the ring, x^n is the sum of these terms c·x^e, and the last has the highest degree.
    terms = list(zip(relation.exponents.flat, relation.coefficients.flat, strict=True))
    while len(plain) > n:
        high, low = plain[n:], plain[:n]
        plain = np.zeros(max(n, len(high) + terms[-1][0]), np.int64)
        plain[:n] = low
        for e, c in terms:
            plain[e : e + len(high)] += c * high
        plain %= ring.q
    return plain


def contest(kernel: Kernel, turns: SupportsIndex = 41) -> dict[str, Times]:
    """Microseconds for one product in each turn. Every rival's product is checked first.

    FLINT is left out where its headers are not installed.
    """
    ring = kernel.ring
    quotient = kernel.ring.sage()
    if ring.n * (ring.q // 2 + 1) ** 2 >= 2**51 or not any(ring.modulus[:-1]):
        raise InputError(f"NumPy's convolution and fold are not exact in {ring!r}")
    [a], [b] = random_operands(ring, kernel.small, 1)
    u, v = quotient(a.tolist()), quotient(b.tolist())
    f, g = u.lift(), v.lift()
    x, y = a.astype(float), b.astype(float)
    clocks: dict[str, Clock] = {OURS: in_c(kernel).microseconds}
    products = {"Sage": np.array((u * v).list(), np.int64), "NumPy": _by_numpy(ring, x, y)}
    with ExitStack() as stack:
        with suppress(MissingTool):
            flint = stack.enter_context(Flint(ring.q, ring.modulus, a, b))
            clocks[FLINT] = flint.timer.microseconds
            products["FLINT"] = flint.product()
        for name, product in products.items():
            if ((product - kernel(a, b)) % ring.q).any():
                raise Fault(f"the kernel's product is not {name}'s, so it is not timed")
        clocks["Sage, with no fold"] = in_python(lambda: f * g)
        clocks["Sage, in the ring"] = in_python(lambda: u * v)
        clocks["NumPy"] = in_python(lambda: _by_numpy(ring, x, y))
        return in_turns(clocks, integer(turns, "the number of turns"))


def calls(kernel: Kernel, rows: SupportsIndex = BATCH) -> dict[str, Times]:
    """Microseconds for one product, for each way to call the kernel."""
    [a], [b] = random_operands(kernel.ring, kernel.small, 1)
    quotient = kernel.ring.sage()
    lists = (a.tolist(), b.tolist())
    u, v = map(quotient, lists)
    clocks = ways_to_call(kernel, integer(rows, "the number of rows", least=1))
    clocks["lists"] = in_python(lambda: kernel(*lists))
    clocks["Sage elements"] = in_python(lambda: kernel(u, v))
    return in_turns(clocks, 15)


def ratios(times: dict[str, dict[str, Times]]) -> Table:
    """For each ring, how many times longer each rival took than ringlab did in the same turn."""

    def spread(ratio: Times) -> str:
        lower, median, upper = np.percentile(ratio, [25, 50, 75])
        return f"{median:,.1f} ({lower:,.1f} to {upper:,.1f})"

    rows = []
    for ring, by_name in times.items():
        ours = by_name[OURS]
        rivals = {name: spread(theirs / ours) for name, theirs in by_name.items() if name != OURS}
        rows.append({"ring": ring, "ringlab, µs": float(np.median(ours))} | rivals)
    note = f"Timed: the median over the turns, and its quartiles. {machine()}."
    return Table(rows, "Times as long as ringlab", note)
