"""Good's trick and Rader's together, truncated: a split of Φ_p(y^m) that needs no twist.

With y = x^width, the modulus 1 + y^m + … + y^(m(p−1)) divides y^(mp) − 1. So y = z·w as in Good's
trick, with z^p = w^m = 1, and only z = 1 is missing. For each power of w, p − 1 of the p powers
of z occur. The way back finds the value at z = 1 from the coefficient that does not.
"""

from collections.abc import Sequence
from math import gcd

import numpy as np

from ringlab.arithmetic import modular
from ringlab.errors import NotApplicable
from ringlab.operators.index import Index, loop
from ringlab.operators.notation import relations_text
from ringlab.operators.passes import Pass
from ringlab.operators.products import Product, Relation, Variable
from ringlab.operators.values import ZERO, Value, read, total
from ringlab.transforms.rader import Convolution, weighted_sums
from ringlab.transforms.split import moduli_of
from ringlab.transforms.step import Step


def good_rader(product: Product, p: int, m: int, convolution: Convolution) -> Step:
    """Into p − 1 rings with w^m = 1 and x^width = ω^t·w, for t ≠ 0."""
    rows, q = moduli_of(product, "the truncated Good–Rader split"), product.modulus
    n = rows.shape[1] - 1
    width = max(1, n // (m * (p - 1)))
    cyclotomic = (
        n == width * m * (p - 1) and not ((rows - (np.arange(n + 1) % (m * width) == 0)) % q).any()
    )
    if not cyclotomic or product.count > 1 or gcd(p, m) > 1:
        raise NotApplicable(
            f"the truncated Good–Rader split needs one modulus 1 + y^{m} + … + y^{m * (p - 1)}, "
            f"with y a power of x and {m} prime to {p}, not {relations_text(product)}"
        )
    omega, j = modular.root_of_unity(p, q), loop("j", width)

    def sums(u: Sequence[Value], sign: int) -> list[Value]:
        return weighted_sums(u, lambda e: pow(omega, sign * e, q), convolution)

    there, back = dict[Index, Value](), dict[Index, Value]()
    for column in range(m):
        places = {e % p: e * width + j for e in range(column, m * (p - 1), m)}
        images = [(t * m + column) * width + j for t in range(p - 1)]
        u = [read(places[s]) if s in places else ZERO for s in range(p)]
        there |= {at: u[0] + one for at, one in zip(images, sums(u[1:], 1), strict=True)}
        values = list(map(read, images))
        blocks = [total(values), *sums(values, -1)]
        [missing] = set(range(p)).difference(places)
        back |= {at: blocks[s] - blocks[missing] for s, at in places.items()}
    [w], x = product.fresh_names(1), product.variables[0].name
    variables = (
        Variable(w, m, Relation.monomial([1] * (p - 1), [0, 0])),
        Variable(x, width, Relation.monomial(modular.powers(omega, np.arange(1, p), q), [1, 0])),
    )
    name = f"truncated Good–Rader, {p} × {m}"
    forward, inverse = [Pass(name, n, n, there)], [Pass(f"inverse {name}", n, n, back)]
    return Step(name, product, (Product(q, p - 1, variables),), forward, forward, inverse, scale=p)
