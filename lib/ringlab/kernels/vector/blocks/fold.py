"""From a plain product back into a ring with a sparse polynomial modulus, by unaligned loads."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ringlab.arithmetic.modular import centre
from ringlab.compiler.ir.values import Lanes
from ringlab.compiler.machines.avx2 import Avx2
from ringlab.errors import NotApplicable
from ringlab.kernels.vector.blocks.place import LANES, Place, guarded_scratch
from ringlab.operators.products import Product

_MOST_TERMS = 8


class _Term(NamedTuple):
    """A term that adds factor·place[i] to entry i of a sum, for first ≤ i < end."""

    factor: int
    place: Place
    first: int
    end: int


def _add(f: Avx2, base: Place, terms: Sequence[_Term], size: int) -> Place:
    """The sum of `base` and the terms, in a new place.

    A term misses a vector, fills it, or needs a mask there. Vectors alike in this share a loop.
    """
    target = guarded_scratch(f, size)
    lanes = np.arange(LANES)
    kinds = defaultdict(list)
    for at in range(0, size, LANES):
        filled = (min(t.end, at + LANES) - max(t.first, at) for t in terms)
        kinds[tuple(max(0, count) for count in filled)].append(at)
    for counts, starts in kinds.items():
        for i in f.loop(len(starts)):
            where = np.array(starts)[i]
            total = base.load(f, where)
            for term, count in zip(terms, counts, strict=True):
                if not count:
                    continue
                x = term.place.load(f, where)
                if count < LANES:
                    entries = where[:, None] + lanes
                    inside = (term.first <= entries) & (entries < term.end)
                    x = f.mask(x, Lanes(np.where(inside, -1, 0)))
                if abs(term.factor) == 1:
                    total = f.add(total, x, term.factor)
                else:
                    total = f.times(x, term.factor, plus=total)
            target.store(f, where, total)
    return target


def _squared(series: dict[int, int], length: int, q: int) -> dict[int, int]:
    """The square of a sparse power series, cut off at `length`. Its keys are the exponents."""
    square = Counter[int]()
    for d, c in series.items():
        square.update({d + e: c * other for e, other in series.items()})
    return {d: int(centre(c, q)) for d, c in square.items() if d < length and c % q}


def fold(f: Avx2, product: Product, plain: Place) -> Place:
    """Reduce the 2n − 1 coefficients of a plain product, which lie in a `guarded_scratch`.

    Where x^n = Σ c·x^e, the quotient is the upper half over 1 − g, with g = Σ c·x^(e − n). And
    1/(1 − g) = (1 + g)(1 + g²)(1 + g⁴)…, so even x^n − x^(n−1) − 1 takes only log n passes.
    """
    [relation], [n], q = product.relations, product.b_shape, product.modulus
    exponents, factors = relation.exponents[0, :, 0].tolist(), relation.coefficients[0].tolist()
    low = dict(zip(exponents, factors, strict=True))
    f.q = q
    quotient = plain.moved(n)
    series = {n - e: c for e, c in low.items() if e > 1}
    while max(len(series), len(low)) <= _MOST_TERMS:
        if not series:
            terms = [_Term(c, quotient.moved(-e), e, e + n - 1) for e, c in low.items()]
            return _add(f, plain, terms, n)
        terms = [_Term(c, quotient.moved(d), 0, n - 1 - d) for d, c in series.items()]
        quotient = _add(f, quotient, terms, n - 1)
        series = _squared(series, n - 1, q)
    raise NotApplicable(f"the vector fold takes at most {_MOST_TERMS} terms to a pass")
