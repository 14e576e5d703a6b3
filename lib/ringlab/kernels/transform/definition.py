"""Which values a transform has: the remainders modulo x^d − r, in an order and at a scale."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from ringlab.arithmetic import modular
from ringlab.arithmetic.modular import Ints, centre, integer
from ringlab.errors import InputError, NotApplicable
from ringlab.report import excerpt
from ringlab.rings.ring import Ring
from ringlab.strategies.strategy import Strategy

BIT_REVERSED, NATURAL = ORDERS = "bit-reversed", "natural"


def _halved(ring: Ring, layers: int, root: int | None) -> Strategy:
    if ring.product.relations[0].constants() is not None:
        return Strategy(ring).cooley_tukey(2, layers, root)
    if ring.n % 2 or any(ring.modulus[1 : ring.n // 2] + ring.modulus[ring.n // 2 + 1 : -1]):
        raise NotApplicable(f"a transform splits x^n − c or x^(2h) + γ·x^h + δ, and not {ring!r}")
    split = Strategy(ring).split_trinomial()
    return split.cooley_tukey(2, layers - 1, root) if layers > 1 else split


def _strategy(ring: Ring, layers: int | None, root: int | None) -> Strategy:
    """By default with as many layers as the root allows, or else as q does."""
    most = (ring.n & -ring.n).bit_length() - 1
    if (layers or 1) > most:
        allowed = f"at most {most} layer{'s' * (most > 1)}" if most else "none"
        raise NotApplicable(f"each layer halves the degree, and {ring!r} allows {allowed}")
    if layers is not None:
        return _halved(ring, layers, root)
    possible = []
    for count in range(most, 0, -1):
        with suppress(NotApplicable):
            strategy = _halved(ring, count, None)
            possible.append(count)
            if root is None:
                return strategy
            if not modular.wrong_order(root, _root_order(strategy), ring.q):
                return _halved(ring, count, root)
    # It is refused, with the reason.
    return _halved(ring, max(possible, default=1), root)


def _roots(strategy: Strategy) -> Ints:
    constants = strategy.leaves[0].relations[0].constants()
    if constants is None:
        raise NotApplicable(f"{strategy.ring!r} has the factor x, whose root is no power")
    return constants


def _root_order(strategy: Strategy) -> int:
    return modular.common_order(_roots(strategy), strategy.ring.q)


def _scale(value: Any, q: int) -> int:
    if isinstance(value, str):
        found = re.fullmatch(
            r"\s*([-+]?)([0-9]{1,40})\s*(?:(?:\^|\*\*)\s*(-?[0-9]{1,9})\s*)?", value
        )
        if not found:
            raise InputError(f"a scale is written as 2285, 2^16 or 2^-16, not {excerpt(value)}")
        sign, base, exponent = -1 if found[1] == "-" else 1, int(found[2]), int(found[3] or 1)
        value = sign * pow(base, exponent, q) if base % q else 0
    if (scale := integer(value, "the scale") % q) == 0:
        raise InputError(f"the scale must not be 0 modulo {q}, which nothing could undo")
    return scale


def _arranged(order: Any, exponents: Ints, period: int) -> Ints:
    if isinstance(order, str) and re.fullmatch(r"[\s,]*([0-9]{1,18}[\s,]+)+[0-9]{0,18}", order):
        order = map(int, order.replace(",", " ").split())
    if isinstance(order, str) and order in ORDERS:
        return np.sort(exponents) if order == NATURAL else exponents
    if isinstance(order, str) or not hasattr(order, "__iter__"):
        raise InputError(
            f"the order is {BIT_REVERSED}, {NATURAL} or a list of the root's exponents, "
            f"not {excerpt(order)}"
        )
    listed = [integer(e, "an exponent") % period for e in order]
    if sorted(listed) != sorted(exponents):
        first = ", ".join(map(str, np.sort(exponents)[:4])) + ", …" * (len(exponents) > 4)
        raise InputError(
            f"the order must list each of the {len(exponents)} exponents {first} once, "
            f"and {excerpt(listed)} does not"
        )
    return np.array(listed)


@dataclass(frozen=True, eq=False)
class Definition:
    """Value d·j + i is `scale` times coefficient i of the remainder modulo x^d − root^e[j]."""

    strategy: Strategy
    """Radix-2 layers that find those remainders."""
    root: int
    period: int
    """The order of the root."""
    split: Ints
    """The exponents as the layers leave them."""
    exponents: Ints
    order: str | None
    """Its name, if it has one."""
    scale: int
    positive: bool

    @classmethod
    def of(
        cls, ring: Ring, root: Any, layers: Any, order: Any, scale: Any, positive: bool
    ) -> "Definition":
        q = ring.q
        if q == 2 or not modular.is_prime(q):
            raise NotApplicable(f"a transform with base inversion needs an odd prime q, not {q}")
        root = None if root is None else integer(root, "the root") % q
        layers = None if layers is None else integer(layers, "the number of layers", least=1)
        strategy = _strategy(ring, layers, root)
        period = _root_order(strategy)
        root = modular.root_of_unity(period, q) % q if root is None else root
        if cause := modular.wrong_order(root, period, q):
            raise NotApplicable(cause)
        split = modular.logarithms(_roots(strategy), root, period, q) % period
        name = order if isinstance(order, str) and order in ORDERS else None
        exponents = _arranged(order, split, period)
        return cls(strategy, root, period, split, exponents, name, _scale(scale, q), bool(positive))

    @property
    def ring(self) -> Ring:
        return self.strategy.ring

    @property
    def degree(self) -> int:
        return self.ring.n // len(self.exponents)

    @property
    def layers(self) -> int:
        return len(self.exponents).bit_length() - 1

    def powers(self, exponents: Ints) -> Ints:
        """Of the root, in 0..q−1."""
        return modular.powers(self.root, exponents % self.period, self.ring.q) % self.ring.q

    def written(self, residues: Ints) -> Ints:
        """Centred, or in 0..q−1."""
        q = self.ring.q
        return np.asarray(residues % q if self.positive else centre(residues, q))

    def values(self, a: Ints) -> Ints:
        """By Horner's rule, with no butterfly."""
        q, roots = self.ring.q, self.powers(self.exponents)[:, None]
        remainders = np.zeros((len(roots), self.degree), np.int64)
        for piece in a.reshape(-1, self.degree)[::-1]:
            remainders = (remainders * roots + piece) % q
        return self.written(remainders.ravel() * self.scale)

    @property
    def span(self) -> str:
        q = self.ring.q
        return f"0..{q - 1}" if self.positive else f"{-(q // 2)}..{q // 2}"

    @property
    def exponent_rule(self) -> str:
        """What e(j) is, in ASCII."""
        count = len(self.exponents)
        j, bits = np.arange(count), f"br(j), with br reversing {self.layers} bits"
        reversal = bit_reversed(self.layers)
        rules = {"2*j + 1": 2 * j + 1, "j": j, f"1 + 2*{bits}": 2 * reversal + 1, bits: reversal}
        found = (f"e(j) = {text}" for text, e in rules.items() if (e == self.exponents).all())
        return next(found, f"e = {', '.join(map(str, self.exponents))}")


def bit_reversed(bits: int) -> Ints:
    """0, 1, … with so many bits in the other order."""
    return np.arange(1 << bits).reshape([2] * bits).T.ravel()
