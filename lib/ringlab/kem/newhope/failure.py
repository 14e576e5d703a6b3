"""How seldom NewHope decrypts a wrong message. `log2_failure` is the sharpest of three bounds.

Decryption meets the noise e′s − ey − e″, and the rounding of v. A bit has c copies, and can flip
only if the absolute values of their noises sum to about cq/4. That sum is the largest of 2ᶜ signed
sums, so we take Chernoff's bound for each, and add up over signs and bits. The copies' noises are
not taken as independent: with z = xᵍ, they lie in one element of a small ring Z[z]/(f), a sum of 2g
products.
"""

from collections.abc import Iterator
from functools import cache
from itertools import product
from math import gcd, log

import numpy as np
from numpy.typing import NDArray
from scipy.special import comb, logsumexp

from ringlab.arithmetic.modular import Ints, centre
from ringlab.errors import InputError
from ringlab.kem.newhope.newhope import NewHope

type _Reals = NDArray[np.float64]

_TILTS = np.geomspace(1e-4, 1, 200)
"""Every t gives a bound, P(X ≥ L) ≤ E[exp(tX)] / exp(tL). We take the best of these."""


def _binomial(eta: int, weights: Ints) -> _Reals:
    """log E[exp(twb)] for a binomial b, by weight w and tilt t."""
    return np.asarray(2 * eta * np.log(np.cosh(np.multiply.outer(weights, _TILTS) / 2)))


def _moments(eta: int, form: Ints) -> _Reals:
    """log E[exp(tX)] for X = w·b and for X = w·w, where w = a·form and a and b are binomial."""
    a = np.indices([2 * eta + 1] * len(form)).reshape(len(form), -1).T
    chances = (comb(2 * eta, np.arange(2 * eta + 1)) / 4**eta)[a].prod(axis=1)
    w = np.sort(abs((a - eta) @ form), axis=1)
    keys = w @ (int(w.max()) + 1) ** np.arange(len(form))
    _, firsts, kinds = np.unique(keys, return_index=True, return_inverse=True)
    w, chances = w[firsts], np.bincount(kinds, chances)
    dot = _binomial(eta, np.arange(w.max() + 1))[w].sum(axis=1)
    square = np.outer((w * w).sum(axis=1), _TILTS)
    return np.array([logsumexp(x, axis=0, b=chances[:, None]) for x in (dot, square)])


def _forms(scheme: NewHope, g: int) -> Iterator[Ints]:
    """Yield, for each bit and each choice of signs, the signed sum of the bit's copies in zᵏ."""
    f = np.array(scheme.ring.modulus[::g])
    powers = list(np.eye(len(f) - 1, dtype=np.int64))
    for _ in f[1:]:
        powers.append(np.append(0, powers[-1][:-1]) - powers[-1][-1] * f[:-1])
    for first, signs in product(range(256 // g), product((1, -1), repeat=scheme.ring.n // 256 - 1)):
        yield np.array(powers)[:, first :: 256 // g] @ (1, *signs)


@cache
def _sums(scheme: NewHope) -> _Reals:
    """The moments of e′s − ey, for each bit and each choice of signs that starts with +."""
    g = gcd(256, *np.flatnonzero(scheme.ring.modulus).tolist())
    exponents = np.add.outer(*[np.arange(scheme.ring.n // g)] * 2)
    # Coefficient i of a product has i + 1 plain terms. The other g − i − 1 carry a factor z.
    plain, rows = np.arange(1, g + 1)[:, None, None], []
    for form in _forms(scheme, g):
        low, high = (_moments(scheme.eta, form[exponents + carry]) for carry in range(2))
        rows.append(2 * (plain * low + (g - plain) * high))
    return np.concatenate(rows).swapaxes(0, 1)


def _rounding(q: int, bits: int) -> Ints:
    """The error that compression adds to each residue."""
    y = np.arange(q)
    return np.asarray(centre((q * (((y << bits) + q // 2) // q) + 2 ** (bits - 1) >> bits) - y, q))


def _union(logs: _Reals) -> float:
    """Add these chances up, and double them for the signs that start with −. Return log₂."""
    return min(0.0, 1 + float(logsumexp(logs)) / log(2))


def log2_failure(scheme: NewHope, q: int | None = None) -> float:
    """Bound log₂ of the chance that one honest exchange fails, with v taken as uniform.

    With `q`, the bound is for the same scheme with that modulus.
    """
    q, copies = scheme.ring.q if q is None else int(q), scheme.ring.n // 256
    if q < 3 or q % 2 == 0 or q >= 2**15:
        raise InputError(f"the modulus q is odd and lies between 2 and 2¹⁵, so it cannot be {q}")
    errors, counts = np.unique(_rounding(q, scheme.dv), return_counts=True)
    tilted = (sign * np.outer(errors, _TILTS) for sign in (1, -1))
    rounding = np.max([logsumexp(x, axis=0, b=counts[:, None] / q) for x in tilted], axis=0)
    moments = _sums(scheme)[0] + copies * (_binomial(scheme.eta, np.array(1)) + rounding)
    return _union((moments - (copies * q // 4 - copies) * _TILTS).min(axis=1))


def log2_in_two_steps(scheme: NewHope) -> float:
    """A cruder bound: the worst rounding, a limit on w·w, and then a Gaussian tail for w·b."""
    q, copies = scheme.ring.q, scheme.ring.n // 256
    room = copies * q // 4 - copies * (1 + int(abs(_rounding(q, scheme.dv)).max()))
    squares, limits = _sums(scheme)[1], room**2 / scheme.eta / np.arange(10, 400, 2)
    exceeds = np.array([(squares - limit * _TILTS).min(axis=1) for limit in limits])
    tails = -(room**2) / (scheme.eta * (limits + copies))
    return _union(np.logaddexp(exceeds, tails[:, None]).min(axis=0))


def _law(values: Ints, chances: _Reals) -> _Reals:
    """The distribution of these values, as the chance of each integer from −m to m."""
    most = int(abs(values).max())
    return np.asarray(np.bincount(values.ravel() + most, chances.ravel(), 2 * most + 1), float)


def _added(x: _Reals, y: _Reals) -> _Reals:
    """The distribution of a sum, less tails below 2⁻⁵⁰⁰. An FFT's rounding would drown them."""
    law = np.convolve(x, y)
    law[law < 2.0**-500] = 0
    cut = np.flatnonzero(law + law[::-1])[0]
    return law[cut : len(law) - cut]


def log2_any_coefficient(scheme: NewHope) -> float:
    """A bound that ignores the copies: n times the worst coefficient's chance to pass q/4."""
    ring, eta = scheme.ring, scheme.eta
    values, chances = np.arange(-eta, eta + 1), comb(2 * eta, np.arange(2 * eta + 1)) / 4**eta
    if ring.modulus[ring.n // 2]:
        # Modulo a trinomial, the upper coefficients pair their terms as ab + (a + c)d.
        a, b, c, d = at = np.indices([len(values)] * 4)
        terms = values[a] * values[b] + (values[a] + values[c]) * values[d]
        term, count = _law(terms, chances[at].prod(axis=0)), ring.n
    else:
        term, count = _law(np.outer(values, values), np.outer(chances, chances)), 2 * ring.n
    law = term
    for bit in f"{count:b}"[1:]:
        law = _added(_added(law, law), term) if bit == "1" else _added(law, law)
    rounding = _law(_rounding(ring.q, scheme.dv), np.full(ring.q, 1 / ring.q))
    law = _added(_added(law, chances), rounding)
    absolute = abs(np.arange(len(law)) - len(law) // 2)
    return float(np.log2(ring.n * law[absolute >= ring.q // 4].sum()))
