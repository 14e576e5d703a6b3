"""Rader's algorithm, which turns a butterfly of prime radix p into a cyclic convolution.

Inputs and outputs are ordered by the powers of a generator modulo p. The butterfly is then a
convolution of length p − 1 with constants, which any strategy can shorten.
"""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from ringlab.arithmetic import modular
from ringlab.errors import NotApplicable
from ringlab.operators.index import loop
from ringlab.operators.notation import relations_text
from ringlab.operators.passes import Pass
from ringlab.operators.products import Product
from ringlab.operators.values import Value, read, scaled, total
from ringlab.transforms.cooley_tukey import cooley_tukey
from ringlab.transforms.layers import RADIX_LIMIT
from ringlab.transforms.split import moduli_of
from ringlab.transforms.step import Step

type Convolution = Callable[[Sequence[Value], Sequence[int]], list[Value]]
"""The cyclic convolution of values with constants."""


def check_prime(p: int, modulus: int) -> None:
    """Refuse a radix that Rader's algorithm cannot take here."""
    if p > RADIX_LIMIT:
        raise NotApplicable(f"the radix must be at most {RADIX_LIMIT}, not {p}")
    if p == 2 or not modular.is_prime(p):
        raise NotApplicable(
            f"Rader's algorithm needs an odd prime radix, so that one element generates "
            f"1..{p - 1}, and {p}" + (" is even" if p == 2 else f" = {modular.factorisation(p)}")
        )
    modular.root_of_unity(p, modulus)


def _sums(
    u: Sequence[Value], weight: Callable[[int], int], convolution: Convolution
) -> list[Value]:
    """Σ weight(s·t)·u_s for each t, where s and t run through 1..p − 1 and weight has period p."""
    p = len(u) + 1
    g = modular.root_of_unity(p - 1, p)
    cycle = [pow(g, e, p) for e in range(p - 1)]
    # With s = g^(−i) and t = g^j, the weight depends on j − i alone.
    sums = convolution([u[cycle[-i] - 1] for i in range(p - 1)], list(map(weight, cycle)))
    return [sums[cycle.index(t)] for t in range(1, p)]


def _butterfly(
    convolution: Convolution, u: Sequence[Value], omega: int, modulus: int
) -> list[Value]:
    sums = _sums(u[1:], lambda e: pow(omega, e, modulus), convolution)
    return [total(u), *(u[0] + one for one in sums)]


def rader(
    product: Product, p: int, convolution: Convolution, root: int | None, strict: bool
) -> list[Step]:
    """One Cooley–Tukey layer of radix p, with Rader's butterfly."""
    return cooley_tukey(product, p, 1, root, strict, "Rader", partial(_butterfly, convolution))


def truncated_rader(product: Product, p: int, convolution: Convolution) -> Step:
    """Split 1 + y + … + y^(p−1), where y = x^width, into the y − ω^t for t ≠ 0.

    The convolution gives ω^t times each residue. That is no ring map, but a product only carries
    the factor twice, and the inverse divides one of them out.
    """
    rows, m, count = moduli_of(product, "truncated Rader"), product.modulus, product.count
    n = rows.shape[1] - 1
    width = n // (p - 1)
    if n % (p - 1) or ((rows - (np.arange(n + 1) % width == 0)) % m).any():
        raise NotApplicable(
            f"truncated Rader needs a polynomial modulus 1 + y + … + y^{p - 1} with y a power "
            f"of x, not {relations_text(product)}"
        )
    omega = modular.root_of_unity(p, m)
    k, j = loop("k", count), loop("j", width)
    places = [k * n + s * width + j for s in range(p - 1)]
    inputs, roots = list(map(read, places)), modular.powers(omega, np.arange(1, p), m)
    values = _sums(inputs, lambda e: pow(omega, e, m), convolution)
    # Summed over t ≠ 0, (ω^(−st) − 1)·ω^(s't) is p where s = s' and 0 elsewhere.
    once = scaled(modular.inverses(roots, m).tolist(), inputs)
    blocks = _sums(once, lambda e: pow(omega, -e, m) - 1, convolution)
    forward, inverse = (
        [Pass(title, count * n, count * n, dict(zip(places, outputs, strict=True)))]
        for title, outputs in [("truncated Rader", values), ("inverse truncated Rader", blocks)]
    )
    factors = np.zeros((count * (p - 1), width + 1), np.int64)
    factors[:, 0], factors[:, -1] = -np.tile(roots, count), 1
    child = Product.modulo(m, factors, product.variables[0].name)
    return Step(
        f"truncated Rader, radix {p}", product, (child,), forward, forward, inverse, scale=p
    )
