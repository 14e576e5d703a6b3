"""Fit a kernel to the transform that a scheme prescribes.

If the kernel's forward transform gives the scheme's values, in any order, then its stages serve as
they are. Otherwise a second kernel, which does give them, converts between values and coefficients.
"""

from dataclasses import dataclass
from functools import cache
from math import inf

import numpy as np

from ringlab.arithmetic.modular import Ints, centre
from ringlab.kem import parts
from ringlab.kem.rlwe.transform import SchemeTransform
from ringlab.kernels import Kernel, catalogue, stored
from ringlab.kernels.cortex_m4.radix_2_ntt.base import SPAN
from ringlab.kernels.kernel import variant
from ringlab.kernels.portable import portable
from ringlab.kernels.source import Source, layout

BLOCK = 32
"""The C handles so many coefficients at a time; see native/kem/rlwe/poly.h."""
_IN_PLACE = {"cortex-m4"}
"""The targets whose tuned transforms may write over their input."""
_ALIGNMENTS = {"cortex-m4": 4, "avr": 1}


@dataclass(frozen=True, eq=False)
class Fit:
    """A kernel whose transformed operands are the scheme's values."""

    kernel: Kernel
    order: Ints
    """Where it keeps each value."""
    factor: int
    """What its base products multiply by, for its inverse transform to cancel."""


def _by_blocks(order: Ints) -> bool:
    """Whether every block is laid out as the first one is."""
    return not np.ptp(order.reshape(-1, BLOCK) - order[::BLOCK, None], axis=0).any()


def initializer(order: Ints) -> str:
    """Write a permutation as the C initializer of an `order` of poly.h."""
    assert _by_blocks(order)
    lists = [order[::BLOCK].tolist(), (order[:BLOCK] - order[0]).tolist()]
    return str(lists).replace("[", "{").replace("]", "}")


def _transformed(source: Source, a: Ints, b: Ints) -> dict[str, Ints]:
    """What the stages up to the base products promise for these operands."""
    held = {"a": [a], "b": [b]}
    for stage in source.stages:
        held[stage.buffers[0]] = stage.expected(held)
        if stage.symbol == "polymul_multiply":
            break
    return {name: held[name][0] for name in ("a_hat", "b_hat", "c_hat")}


def fit(transform: SchemeTransform, kernel: Kernel) -> Fit | None:
    """Return how the kernel holds the scheme's values, or None if it does not compute them.

    We find the order from polynomials whose values all differ, and confirm it on random ones.
    """
    source = kernel._source
    n, q, d = transform.ring.n, transform.ring.q, transform.degree
    hats = [source.layouts[name] for name in ("a_hat", "b_hat", "c_hat")]
    # A kernel that picks its code at run time has no one order.
    if hats != [layout([("int16", n)])] * 3 or source.tail or "dispatch.c" in source.files:
        return None
    # Decoded values are at most q, so the base products must be bounded for those.
    bounds = {stage.buffers[0]: stage.worst[0] for stage in source.stages}
    if min(bounds["a_hat"] or 0, bounds["b_hat"] or 0) < q:
        return None
    # Modulo xᵈ − r, the first polynomial is r(1 + x + …) and the second is 1 + 2x + …. So the
    # two label each value with its root and its degree.
    degree = np.arange(n)
    roots = np.where(degree // d == 1, 1, 0)
    degrees = np.where(degree < d, degree + 1, 0)
    seen = _transformed(source, roots, degrees)
    labels = zip(seen["a_hat"] % q, seen["b_hat"] % q, strict=True)
    places = {label: at for at, label in enumerate(labels)}
    wanted = zip(transform.values(roots), transform.values(degrees), strict=True)
    order = np.array([places.get(label, -1) for label in wanted])
    if order.min() < 0 or not _by_blocks(order):
        return None
    factor = int(seen["c_hat"][order[0]]) * pow(int(_product(transform, roots, degrees)[0]), -1, q)
    a, b = centre(np.random.default_rng(0).integers(q, size=(2, n)), q)
    expected = transform.values(a), transform.values(b), _product(transform, a, b) * factor
    pairs = zip(_transformed(source, a, b).values(), expected, strict=True)
    agrees = not any(((got[order] - one) % q).any() for got, one in pairs)
    return Fit(kernel, order, factor % q) if agrees else None


def _product(transform: SchemeTransform, a: Ints, b: Ints) -> Ints:
    return transform.values(transform.ring.multiply(a, b))


@cache
def default(transform: SchemeTransform, target: str) -> Fit:
    """The fastest kernel that needs no conversion. The portable `ntt` always is one."""
    ring = transform.ring

    def cycles(name: str) -> float:
        found = stored.find(name, ring, target, False)
        return found.cycles if found else inf

    names = (named.name for named in catalogue.valid(ring, False) if named.rings)
    for name in sorted(names, key=cycles):
        if found := fit(transform, Kernel.named(ring, name, target)):
            return found
    ntt = Kernel.named(ring, "ntt", target)
    found = fit(transform, variant(ntt, "ntt", portable(ntt.strategy)))
    assert found
    return found


def files(transform: SchemeTransform, target: str, name: str | None) -> dict[str, str]:
    """The sources of the named or default kernel, and multiplier.h, which ring.h includes."""
    q = transform.ring.q
    chosen = (
        Kernel.named(transform.ring, name, target) if name else default(transform, target).kernel
    )
    direct = fit(transform, chosen)
    own = direct or default(transform, target)
    header = parts.defines(
        "multiplier.h",
        RING_DIRECT=bool(direct),
        RING_IN_PLACE=target in _IN_PLACE and own.kernel.tuned,
        RING_SPAN=SPAN if direct and "_span" in chosen.files.get("stages.S", "") else 0,
        RING_ALIGNMENT=_ALIGNMENTS.get(target, 32),
        RING_BASE_FACTOR=int(centre(own.factor, q)),
        RING_PRODUCT_FACTOR=int(centre(pow(own.factor, -1, q), q)) if direct else 1,
        ORDER_VALUES=initializer(own.order),
        VALUES_IN_ORDER=bool((own.order == np.arange(len(own.order))).all()),
    )
    second = {} if direct else parts.multiplier(own.kernel, "ownmul")
    return header | parts.multiplier(chosen) | second
