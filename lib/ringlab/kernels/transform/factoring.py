"""The layers that lead to a transform's factors: of radix 2 and 3, or a trinomial's split."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from math import prod
from typing import Any

from ringlab.arithmetic import modular
from ringlab.arithmetic.modular import Ints, integer
from ringlab.errors import InputError, NotApplicable
from ringlab.report import excerpt
from ringlab.rings.ring import Ring
from ringlab.strategies.strategy import Strategy

type Radices = tuple[int, ...]


def _is_binomial(ring: Ring) -> bool:
    return ring.product.relations[0].constants() is not None


def roots(strategy: Strategy) -> Ints:
    """The r of each factor x^d − r."""
    constants = strategy.leaves[0].relations[0].constants()
    if constants is None:
        raise NotApplicable(f"{strategy.ring!r} has the factor x, whose root is no power")
    return constants


def root_order(strategy: Strategy) -> int:
    """The order of the root of unity of which all the factors' constants are powers."""
    return modular.common_order(roots(strategy), strategy.ring.q)


def _split(ring: Ring, radices: Radices, root: int | None) -> Strategy:
    """The first layer of a trinomial, which splits it into two binomials.

    If layers of radix 3 follow, the first binomial is the one whose constant is the lower power.
    """
    if ring.n % 2 or any(ring.modulus[1 : ring.n // 2] + ring.modulus[ring.n // 2 + 1 : -1]):
        raise NotApplicable(f"a transform splits x^n − c or x^(2h) + γ·x^h + δ, and not {ring!r}")
    if radices[0] != 2:
        raise NotApplicable(f"the first layer of {ring!r} splits the trinomial, and has radix 2")
    split, q = Strategy(ring).split_trinomial(), ring.q
    if 3 not in radices:
        return split
    order = root_order(split) * prod(radices[1:])
    root = modular.root_of_unity(order, q) if root is None else root
    if cause := modular.wrong_order(root, order, q):
        raise NotApplicable(cause)
    exponents = modular.logarithms(roots(split), root, order, q) % order
    return Strategy(ring).split_trinomial(first=int(roots(split)[exponents.argmin()]))


def layered(ring: Ring, radices: Radices, root: int | None) -> Strategy:
    """Cooley–Tukey layers of these radices, whose twiddle factors are powers of the root."""
    if ring.n % prod(radices):
        raise NotApplicable(f"these layers make {prod(radices)} factors, and n is {ring.n}")
    strategy, left = Strategy(ring), list(radices)
    if not _is_binomial(ring):
        strategy, left = _split(ring, radices, root), left[1:]
    if root is None and 3 in left:
        root = modular.root_of_unity(root_order(strategy) * prod(left), ring.q)
    for radix, run in groupby(left[:]):
        layers = len(list(run))
        left = left[layers:]
        power = None if root is None else pow(root, prod(left), ring.q)
        strategy = strategy.cooley_tukey(radix, layers, power)
    return strategy


def _candidates(ring: Ring, with_threes: bool) -> Iterator[Radices]:
    """The possible layers, with the most halvings first. Radix 3 comes early, as in NTRU+."""
    powers = modular.factors(ring.n)
    head = () if _is_binomial(ring) else (2,)
    most_threes = powers.get(3, 0) if with_threes else 0
    for threes in range(most_threes + 1):
        for twos in range(powers.get(2, 0) - len(head), -1, -1):
            radices = head + (3,) * threes + (2,) * twos
            if radices:
                yield radices


def checked_layers(layers: Any) -> int | Radices | None:
    """A number of layers, or their radices, as a user gives them."""
    if isinstance(layers, str) and re.fullmatch(r"[\s,]*([0-9]{1,9}([\s,]+|$))+", layers):
        numbers = list(map(int, layers.replace(",", " ").split()))
        layers = numbers if "," in layers or len(numbers) > 1 else numbers[0]
    if not isinstance(layers, list | tuple):
        return None if layers is None else integer(layers, "the number of layers", least=1)
    radices = tuple(integer(one, "a radix") for one in layers)
    if not radices or not {*radices} <= {2, 3}:
        raise InputError(f"each layer has radix 2 or 3, as in 2,3,2, and not {excerpt(layers)}")
    return radices


def chosen(ring: Ring, layers: int | Radices | None, root: int | None) -> tuple[Strategy, Radices]:
    """The strategy for these layers, and its radices.

    If `layers` is None, there are as many as the root allows, or without a root as many halvings as
    q allows.
    """
    if isinstance(layers, tuple):
        return layered(ring, layers, root), layers
    possible = list[Radices]()
    for radices in _candidates(ring, with_threes=root is not None):
        if layers in (None, len(radices)):
            with suppress(NotApplicable):
                strategy = layered(ring, radices, None)
                if root is None:
                    return strategy, radices
                if not modular.wrong_order(root, root_order(strategy), ring.q):
                    return layered(ring, radices, root), radices
                possible.append(radices)
    # No candidate works. Building the likeliest one raises an error that gives the reason.
    most = (ring.n & -ring.n).bit_length() - 1
    if not possible and (layers or 1) > most:
        allowed = {0: "none", 1: "at most 1 layer"}.get(most, f"at most {most} layers")
        raise NotApplicable(f"a layer of radix 2 halves the degree, and {ring!r} allows {allowed}")
    radices = possible[0] if possible else (2,) * (layers or 1)
    return layered(ring, radices, root), radices
