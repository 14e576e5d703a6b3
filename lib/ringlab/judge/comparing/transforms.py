"""Identifying a lone transform from its results, up to order and scale.

It takes a polynomial to its residues modulo factors xᵏ − ζ of f, or it is the inverse of that map.
Each position of the transformed value has a root ζ and a power r: it holds the coefficient of xʳ
modulo xᵏ − ζ. The results on the n unit vectors tell these, and so the matrix that all other
results must follow. Below, row i of `seen` is the result on the unit vector i.
"""

from collections import Counter
from math import gcd
from typing import Any, NamedTuple

import numpy as np

from ringlab.arithmetic.modular import Ints, powers
from ringlab.judge.comparing.results import factor_name
from ringlab.judge.finding import Finding
from ringlab.judge.inputs.suite import REPEAT, Suite
from ringlab.report import power
from ringlab.rings.ring import Ring

_FIRST_UNIT_CALL = REPEAT + 1


class IdentifiedTransform(NamedTuple):
    direction: str
    degree: int
    scale: int
    roots: Ints
    powers: Ints
    matrix: Ints
    """Row i is the result for the unit vector i."""


def _commonest(values: Ints) -> int:
    return int(Counter(values.tolist()).most_common(1)[0][0])


def _divided(x: Ints | int, y: Ints, q: int) -> Ints:
    """x/y modulo q, entry by entry, and 0 where y has no inverse."""
    return np.asarray(
        x * np.array([pow(v, -1, q) if gcd(v, q) == 1 else 0 for v in y.tolist()]) % q
    )


def _quotients(ring: Ring, k: int, roots: Ints) -> tuple[Ints, Ints]:
    """Write f as F(xᵏ). These are the coefficients of F(y)/(y − ζ) for each root, and F(ζ)."""
    steps = [np.zeros_like(roots)]
    for coefficient in ring.modulus[::-k]:
        steps.append((steps[-1] * roots + coefficient) % ring.q)
    return np.array(steps[-2:0:-1]).T, steps[-1]


def _forward(ring: Ring, k: int, seen: Ints) -> IdentifiedTransform:
    """The forward transform that fits best. The result on xʳ⁺ᵏ is ζ times that on xʳ."""
    q, at = ring.q, np.arange(ring.n)
    r = (seen != 0).argmax(0) % k
    roots, scale = _divided(seen[r + k, at], seen[r, at], q), _commonest(seen[r, at])
    matrix = powers(roots, at[:, None] // k, q) * (at[:, None] % k == r) * scale % q
    return IdentifiedTransform("forward", k, scale, roots, r, matrix)


def _inverse(ring: Ring, k: int, seen: Ints) -> IdentifiedTransform:
    """The inverse transform that fits best.

    Row j is a multiple of xʳ·f/(xᵏ − ζ), whose two highest coefficients tell ζ.
    """
    q, n, at = ring.q, ring.n, np.arange(ring.n)
    r = (seen != 0).argmax(1) % k
    top, below = seen[at, n - k + r], seen[at, n - 2 * k + r]
    roots = (_divided(below, top, q) - ring.modulus[n - k]) % q
    quotients, _ = _quotients(ring, k, roots)
    at_root = (quotients * powers(roots[:, None], np.arange(n // k), q) % q).sum(1) % q
    scale = _commonest(top * at_root % q)
    rows = quotients * _divided(scale, at_root, q)[:, None] % q
    return IdentifiedTransform(
        "inverse", k, scale, roots, r, rows[:, at // k] * (at % k == r[:, None])
    )


def misplaced(ring: Ring, k: int, roots: Ints, exponents: Ints) -> dict[int, str]:
    """A message for each position whose xᵏ − ζ does not divide f, or that repeats another."""
    _, remainders = _quotients(ring, k, roots)
    first: dict[tuple[int, int], int] = {}
    faults = {}
    for j, place in enumerate(zip(roots.tolist(), exponents.tolist(), strict=True)):
        binomial = f"{power('x', k)} − {place[0]}"
        if remainders[j]:
            faults[j] = f"position {j} works modulo {binomial}, which does not divide f"
        elif first.setdefault(place, j) != j:
            faults[j] = f"positions {first[place]} and {j} hold the same part modulo {binomial}"
    return faults


def _no_transform(suite: Suite, seen: Ints) -> Finding:
    """The fault of a function whose results fit neither a forward nor an inverse transform."""
    ring, scale = suite.ring, int(seen[0, 0])
    if scale and (seen == scale * np.eye(ring.n, dtype=np.int64)).all():
        message = "no transform: it returns its input"
        if scale == 1:
            return suite.finding("wrong", message, _FIRST_UNIT_CALL)
        message += f", correct up to the scale {factor_name(scale, ring)}"
        return suite.finding("factor", message, _FIRST_UNIT_CALL, factor=scale)
    message = "a wrong transform: its results are no residues modulo factors xᵏ − ζ of f, and no "
    message += f"inverse of such; a result depends on {_commonest((seen != 0).sum(0))} positions"
    return suite.finding("wrong", message, _FIRST_UNIT_CALL)


def identify(suite: Suite, got: Ints) -> IdentifiedTransform | Finding:
    """Which transform the results on the unit vectors show, or why they show none."""
    ring, q, n = suite.ring, suite.ring.q, suite.ring.n
    seen = got[_FIRST_UNIT_CALL : _FIRST_UNIT_CALL + n] % q
    # With factors of degree k, each result depends on n/k of the inputs.
    k = n // max(1, _commonest((seen != 0).sum(0)))
    if k == n or n % k or any(c for i, c in enumerate(ring.modulus) if i % k):
        return _no_transform(suite, seen)

    def misfit(candidate: IdentifiedTransform) -> int:
        wrong_positions = len(misplaced(ring, k, candidate.roots, candidate.powers))
        return wrong_positions * n + int(np.count_nonzero(candidate.matrix != seen))

    one = min(_forward(ring, k, seen), _inverse(ring, k, seen), key=misfit)
    if gcd(one.scale, q) != 1:
        return _no_transform(suite, seen)
    if faults := misplaced(ring, k, one.roots, one.powers):
        j = min(faults)
        message = f"a wrong {one.direction} transform: {faults[j]}"
        message += f"; {len(faults)} of its {n} positions are amiss"
        showing = int(one.powers[j]) + k if one.direction == "forward" else j
        return suite.finding("wrong", message, _FIRST_UNIT_CALL + showing)
    return one


def roots_text(roots: Ints) -> str:
    """The first four distinct roots, as text."""
    distinct = list(dict.fromkeys(roots.tolist()))
    text = ", ".join(map(str, distinct[:4]))
    return f"{text}, …" if len(distinct) > 4 else text


def described(ring: Ring, one: IdentifiedTransform) -> tuple[dict[str, Any], str]:
    """What it computes, as data and in words."""
    data = one._asdict() | {"roots": one.roots.tolist(), "powers": one.powers.tolist()}
    del data["matrix"]
    words = (
        f"It is {'a forward transform to' if one.direction == 'forward' else 'an inverse from'} "
        f"residues modulo {power('x', one.degree)} − ζ, with ζ in the order "
        f"{roots_text(one.roots)}, and with the scale {factor_name(one.scale, ring)}."
    )
    return data, words
