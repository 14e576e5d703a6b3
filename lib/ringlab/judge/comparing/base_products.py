"""A lone base product, judged up to order and scale.

Its positions fall into small rings, each modulo a factor xᵏ − ζ of f. A unit vector times a vector
of ones shows which positions share a ring. The products of pairs of unit vectors then show which
position holds which power of x, and so the root and the scale.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from math import gcd
from typing import Any

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.judge.comparing.results import factor_name
from ringlab.judge.comparing.transforms import misplaced, roots_text
from ringlab.judge.inputs.cases import Case
from ringlab.prover.core.specifications import BaseProducts
from ringlab.report import power
from ringlab.rings.ring import Ring

_LARGEST_DEGREE = 64


class NoBaseProduct(Exception):
    """The results are those of no base product. The message says why."""


def _rings(seen: Ints) -> Ints:
    """Row i has the positions of ring i, in rising order."""
    groups = sorted({tuple(np.flatnonzero(row).tolist()) for row in seen})
    shared = sorted(j for group in groups for j in group) == list(range(len(seen)))
    if not shared or len(set(map(len, groups))) > 1 or not seen.diagonal().all():
        raise NoBaseProduct("its positions do not fall into small rings of one degree")
    if len(groups[0]) > _LARGEST_DEGREE:
        raise NoBaseProduct(f"its small rings have a degree above {_LARGEST_DEGREE}")
    return np.array(groups)


def _powers(table: Ints, q: int) -> tuple[list[int], int, int] | None:
    """The positions of 1, x, x², … in one ring, its root and its scale.

    `table[i, j]` is the product of the unit vectors i and j.
    """
    k = len(table)
    one = next((i for i in range(k) if table[i].diagonal().all()), 0)
    scale = int(table[one, one, one])
    for x in range(k) if gcd(scale, q) == 1 else ():
        order = [one]
        while len(order) < k and table[order[-1], x].max() == scale:
            order.append(int(table[order[-1], x].argmax()))
        if len(set(order)) == k:
            return order, int(table[order[-1], x, one]) * pow(scale, -1, q) % q, scale
    return None


def read(ring: Ring, run: Callable[[Sequence[Case]], Ints]) -> BaseProducts:
    """`run` gives the results on some cases, as rows."""
    q, n = ring.q, ring.n

    def products(pairs: list[tuple[Ints, Ints]]) -> Ints:
        return run([Case("operands of zeros and ones", {"a": a, "b": b}) for a, b in pairs]) % q

    units = np.eye(n, dtype=np.int64)
    rings = _rings(products([(unit, units.sum(0)) for unit in units]))
    # The rings are independent, so one call tries the same pair of positions in all of them.
    k, members = rings.shape[1], [units[column].sum(0) for column in rings.T]
    tables = products([(a, b) for a in members for b in members]).reshape(k, k, n)
    found = []
    for positions in rings:
        if not (one := _powers(tables[:, :, positions], q)):
            raise NoBaseProduct(f"the ring at position {positions[0]} is none modulo any xᵏ − ζ")
        found.append((positions[one[0]], *one[1:]))
    places, roots, scales = map(np.array, zip(*found, strict=True))
    reading = BaseProducts(places, roots, Counter(scales.tolist()).most_common(1)[0][0])
    if k > 1 and any(c for i, c in enumerate(ring.modulus) if i % k):
        raise NoBaseProduct(f"its small rings have the degree {k}, and f is no polynomial in x^{k}")
    if k > 1 and (faults := misplaced(ring, k, *_by_position(reading))):
        raise NoBaseProduct(faults[min(faults)])
    return reading


def _by_position(reading: BaseProducts) -> tuple[Ints, Ints]:
    """Each position's root and power."""
    rings, powers = divmod(np.argsort(reading.positions.ravel()), reading.positions.shape[1])
    return reading.roots[rings], powers


def described(ring: Ring, reading: BaseProducts) -> tuple[dict[str, Any], str]:
    """What it computes, as data and in words. A product of single values shows no roots."""
    k, (roots, powers) = reading.positions.shape[1], _by_position(reading)
    data = {"degree": k, "scale": reading.scale, "roots": None, "powers": powers.tolist()}
    what = "position by position,"
    if k > 1:
        data["roots"] = roots.tolist()
        what = f"modulo {power('x', k)} − ζ, with ζ in the order {roots_text(roots)}, and"
    return data, f"It multiplies {what} with the scale {factor_name(reading.scale, ring)}."
