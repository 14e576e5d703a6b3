"""Good's trick and Rader's together, truncated: a split of Φ_p(y^m) that needs no twist.

With y = x^width, the polynomial modulus 1 + y^m + … + y^(m(p−1)) divides y^(mp) − 1. So y = z·w as
in Good's trick, with z^p = w^m = 1, and only z = 1 is missing. For each power of w, p − 1 of the p
powers of z occur. The inverse finds the value at z = 1 from the coefficient that does not.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import gcd

import numpy as np

from ringlab.arithmetic import modular
from ringlab.arithmetic.modular import Ints, centre
from ringlab.errors import NotApplicable
from ringlab.operators.index import Index, loop
from ringlab.operators.notation import relations_text
from ringlab.operators.passes import Pass
from ringlab.operators.products import Product, Relation, Variable
from ringlab.operators.values import ZERO, Value, dot, read, total
from ringlab.transforms.rader import check_prime
from ringlab.transforms.split import moduli_of
from ringlab.transforms.step import Step


@dataclass(frozen=True)
class _Convolution:
    """A cyclic convolution, with the negacyclic halves split off down to length 4.

    What is added to all its outputs can then be added to the few cyclic sums.
    """

    matrix: Ints
    inputs: list[Value]
    """The cyclic part."""
    halves: list[list[Value]]
    """The outputs of the negacyclic parts, the shortest first."""

    @classmethod
    def of(cls, x: Sequence[Value], weights: Ints, q: int) -> "_Convolution":
        halves: list[list[Value]] = []
        while len(x) % 2 == 0 and len(x) > 4:
            h, halved = len(x) // 2, weights * pow(2, -1, q) % q
            odd, steps = [x[i] - x[i + h] for i in range(h)], np.arange(h)
            signed = centre(halved - np.roll(halved, h), q)
            halves.insert(0, [dot(zip(signed[j - steps], odd, strict=True)) for j in steps])
            x, weights = [x[i] + x[i + h] for i in range(h)], halved[:h] + halved[h:]
        steps = np.arange(len(x))
        return cls(centre(weights[steps[:, None] - steps], q), list(x), halves)

    def cyclic(self, row: Ints) -> Value:
        return dot(zip(row, self.inputs, strict=True))

    def joined(self, y: list[Value]) -> list[Value]:
        """The outputs, given those of the cyclic part."""
        for half in self.halves:
            pairs = list(zip(y, half, strict=True))
            y = [u + v for u, v in pairs] + [u - v for u, v in pairs]
        return y


def good_rader(product: Product, p: int, m: int) -> Step:
    """Split the ring into p − 1 rings with w^m = 1 and x^width = ω^t·w, one for each t ≠ 0."""
    check_prime(p, product.modulus)
    rows, q = moduli_of(product, "the truncated Good–Rader split"), product.modulus
    n = rows.shape[1] - 1
    width = max(1, n // (m * (p - 1)))
    cyclotomic = (
        n == width * m * (p - 1) and not ((rows - (np.arange(n + 1) % (m * width) == 0)) % q).any()
    )
    if not cyclotomic or product.count > 1 or gcd(p, m) > 1:
        raise NotApplicable(
            f"the truncated Good–Rader split needs one polynomial modulus "
            f"1 + y^{m} + … + y^{m * (p - 1)}, with y a power of x and {m} coprime to {p}, "
            f"not {relations_text(product)}"
        )
    omega, g = modular.root_of_unity(p, q), modular.root_of_unity(p - 1, p)
    j = loop("j", width)
    cycle = [pow(g, e, p) for e in range(p - 1)]
    forward_weights = modular.powers(omega, np.array(cycle), q)
    inverse_weights = modular.powers(omega, -np.array(cycle) % p, q)
    evaluated, interpolated = dict[Index, Value](), dict[Index, Value]()
    for column in range(m):
        places = {e % p: e * width + j for e in range(column, m * (p - 1), m)}
        images = {t: ((t - 1) * m + column) * width + j for t in range(1, p)}
        u = [read(places[s]) if s in places else ZERO for s in range(p)]
        # With s = g^(−i) and t = g^k, the weight ω^(st) depends on k − i alone.
        sums = _Convolution.of([u[cycle[-i]] for i in range(p - 1)], forward_weights, q)
        values = sums.joined([sums.cyclic(row) + u[0] for row in sums.matrix])
        evaluated |= {images[t]: value for t, value in zip(cycle, values, strict=True)}

        # Without the value at z = 1, the inverse leaves the same error in every block. One block
        # is known to be zero, so it shows that error. The cycle is made to start at that block.
        [missing] = set(range(p)).difference(places)
        start = missing or 1
        values = [read(images[cycle[-i] * pow(start, -1, p) % p]) for i in range(p - 1)]
        sums = _Convolution.of(values, inverse_weights, q)
        first = sums.matrix[0] if missing else np.ones_like(sums.matrix[0])
        rest = total(half[0] for half in sums.halves) if missing else ZERO
        blocks = sums.joined([sums.cyclic(centre(row - first, q)) - rest for row in sums.matrix])
        found = {start * s % p: block for s, block in zip(cycle, blocks, strict=True)}
        found[0] = sums.cyclic(centre(1 - first, q)) - rest
        interpolated |= {places[s]: block for s, block in found.items() if s in places}
    [w] = product.fresh_names(1)
    x = product.variables[0].name
    variables = (
        Variable(w, m, Relation.monomial([1] * (p - 1), [0, 0])),
        Variable(x, width, Relation.monomial(modular.powers(omega, np.arange(1, p), q), [1, 0])),
    )
    name = f"truncated Good–Rader, {p} × {m}"
    forward = [Pass(name, n, n, evaluated)]
    inverse = [Pass(f"inverse {name}", n, n, interpolated)]
    return Step(name, product, (Product(q, p - 1, variables),), forward, forward, inverse, scale=p)
