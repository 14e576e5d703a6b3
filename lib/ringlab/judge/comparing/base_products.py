"""Identifying a lone base product from its results, up to order and scale.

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
    """Group the positions into rings. Row i of the result has those of ring i, in rising order.

    Row j of `seen` is the product of the unit vector j and a vector of ones.
    """
    groups = sorted({tuple(np.flatnonzero(row).tolist()) for row in seen})
    shared = sorted(j for group in groups for j in group) == list(range(len(seen)))
    if not shared or len(set(map(len, groups))) > 1 or not seen.diagonal().all():
        raise NoBaseProduct("its positions do not fall into small rings of one degree")
    if len(groups[0]) > _LARGEST_DEGREE:
        raise NoBaseProduct(f"its small rings have a degree above {_LARGEST_DEGREE}")
    return np.array(groups)


def _powers(table: Ints, q: int) -> tuple[list[int], int, int] | None:
    """The positions of 1, x, x², … in one ring, its root and its scale, or None if it is no ring.

    `table[i, j]` is the product of the unit vectors i and j.
    """
    k = len(table)
    one = next((i for i in range(k) if table[i].diagonal().all()), 0)
    scale = int(table[one, one, one])
    if gcd(scale, q) != 1:
        return None
    # Try each position as x: its powers must run through all the positions.
    for x in range(k):
        order = [one]
        while len(order) < k and table[order[-1], x].max() == scale:
            order.append(int(table[order[-1], x].argmax()))
        if len(set(order)) == k:
            return order, int(table[order[-1], x, one]) * pow(scale, -1, q) % q, scale
    return None


def identify(ring: Ring, run: Callable[[Sequence[Case]], Ints]) -> BaseProducts:
    """Find out which base product a function computes, or raise `NoBaseProduct`.

    `run` calls the function on some cases, and gives its results as rows.
    """
    q, n = ring.q, ring.n

    def products(pairs: list[tuple[Ints, Ints]]) -> Ints:
        return run([Case("operands of zeros and ones", {"a": a, "b": b}) for a, b in pairs]) % q

    units = np.eye(n, dtype=np.int64)
    rings = _rings(products([(unit, units.sum(0)) for unit in units]))
    # The rings are independent, so one call tries the same pair of positions in all of them.
    k = rings.shape[1]
    members = [units[column].sum(0) for column in rings.T]
    tables = products([(a, b) for a in members for b in members]).reshape(k, k, n)
    found = []
    for positions in rings:
        small_ring = _powers(tables[:, :, positions], q)
        if not small_ring:
            raise NoBaseProduct(f"the ring at position {positions[0]} is none modulo any xᵏ − ζ")
        order, root, scale = small_ring
        found.append((positions[order], root, scale))
    places, roots, scales = map(np.array, zip(*found, strict=True))
    product = BaseProducts(places, roots, Counter(scales.tolist()).most_common(1)[0][0])
    if k > 1 and any(c for i, c in enumerate(ring.modulus) if i % k):
        raise NoBaseProduct(f"its small rings have the degree {k}, and f is no polynomial in x^{k}")
    if k > 1 and (faults := misplaced(ring, k, *_by_position(product))):
        raise NoBaseProduct(faults[min(faults)])
    return product


def _by_position(product: BaseProducts) -> tuple[Ints, Ints]:
    """Each position's root and power."""
    rings, powers = divmod(np.argsort(product.positions.ravel()), product.positions.shape[1])
    return product.roots[rings], powers


def described(ring: Ring, product: BaseProducts) -> tuple[dict[str, Any], str]:
    """What it computes, as data and in words. A product of single values shows no roots."""
    k = product.positions.shape[1]
    roots, powers = _by_position(product)
    data = {"degree": k, "scale": product.scale, "roots": None, "powers": powers.tolist()}
    what = "position by position,"
    if k > 1:
        data["roots"] = roots.tolist()
        what = f"modulo {power('x', k)} − ζ, with ζ in the order {roots_text(roots)}, and"
    return data, f"It multiplies {what} with the scale {factor_name(product.scale, ring)}."
