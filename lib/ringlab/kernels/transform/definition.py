"""Which values a transform has: the remainders modulo x^d − r, in an order and at a scale."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from ringlab.arithmetic import modular
from ringlab.arithmetic.modular import Ints, centre, integer
from ringlab.errors import InputError, NotApplicable
from ringlab.kernels.header import coefficient_type
from ringlab.kernels.transform import factoring
from ringlab.report import excerpt
from ringlab.rings.names import ROOTS
from ringlab.rings.ring import Ring
from ringlab.strategies import chains, tree
from ringlab.strategies.strategy import Strategy

BIT_REVERSED, NATURAL = ORDERS = "bit-reversed", "natural"
_BITS = 80
"""Two linear maps that differ agree on the probes with a chance of 2⁻⁸⁰ or less."""


def _scale(value: Any, q: int) -> int:
    """The scale modulo q, from a number or from a text such as "2^-16"."""
    if isinstance(value, str):
        found = re.fullmatch(
            r"\s*([-+]?)([0-9]{1,40})\s*(?:(?:\^|\*\*)\s*(-?[0-9]{1,9})\s*)?", value
        )
        if not found:
            raise InputError(f"a scale is written as 2285, 2^16 or 2^-16, not {excerpt(value)}")
        sign, base, exponent = -1 if found[1] == "-" else 1, int(found[2]), int(found[3] or 1)
        value = sign * pow(base, exponent, q) if base % q else 0
    scale = integer(value, "the scale") % q
    if scale == 0:
        raise InputError(f"the scale must not be 0 modulo {q}, which nothing could undo")
    return scale


def _arranged(order: Any, exponents: Ints, period: int) -> Ints:
    """The exponents in the order that the user has named or listed."""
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
        first = ", ".join(map(str, np.sort(exponents)[:4])) + (", …" if len(exponents) > 4 else "")
        raise InputError(
            f"the order must list each of the {len(exponents)} exponents {first} once, "
            f"and {excerpt(listed)} does not"
        )
    return np.array(listed)


@dataclass(frozen=True, eq=False)
class Definition:
    """Value d·j + i is `scale` times coefficient i of the remainder modulo x^d − root^e[j]."""

    strategy: Strategy
    """The layers that find those remainders."""
    radices: tuple[int, ...]
    root: int
    period: int
    """The order of the root."""
    split: Ints
    """The exponents in the order in which the layers leave the factors."""
    exponents: Ints
    """The exponents e[j] in the order of the values."""
    order: str | None
    """The name of that order, if it has one."""
    scale: int
    positive: bool
    """Whether values lie in 0..q − 1, or else are centred."""

    @classmethod
    def of(
        cls, ring: Ring, root: Any, layers: Any, order: Any, scale: Any, positive: bool
    ) -> "Definition":
        """The definition that `Transform`'s arguments ask for, which are checked here."""
        q = ring.q
        if q == 2 or not modular.is_prime(q):
            raise NotApplicable(f"a transform with base inversion needs an odd prime q, not {q}")
        if root is None and layers is None:
            root = ROOTS.get(ring.name)
        root = None if root is None else integer(root, "the root") % q
        strategy, radices = factoring.chosen(ring, factoring.checked_layers(layers), root)
        period = factoring.root_order(strategy)
        root = modular.root_of_unity(period, q) % q if root is None else root
        if cause := modular.wrong_order(root, period, q):
            raise NotApplicable(cause)
        split = modular.logarithms(factoring.roots(strategy), root, period, q) % period
        name = order if isinstance(order, str) and order in ORDERS else None
        exponents = _arranged(order, split, period)
        return cls(
            strategy,
            radices,
            root,
            period,
            split,
            exponents,
            name,
            _scale(scale, q),
            bool(positive),
        )

    @classmethod
    def of_strategy(cls, strategy: Strategy) -> "Definition":
        """The values that this chain's own forward transform gives."""
        ring, q, [leaf, *others] = strategy.ring, strategy.ring.q, strategy.leaves
        splits = not others and leaf.count > 1 and (leaf.modulus, leaf.b_size) == (q, ring.n)
        if splits and q > 2 and modular.is_prime(q) and len(leaf.relations) == 1:
            roots, period = factoring.roots(strategy), factoring.root_order(strategy)
            is_primitive = not modular.wrong_order(int(roots[0]), period, q)
            root = (int(roots[0]) if is_primitive else modular.root_of_unity(period, q)) % q
            split = modular.logarithms(roots, root, period, q) % period
            ratios = (one.children[0].count // one.parent.count for one in strategy.steps)
            radices = tuple(ratio for ratio in ratios if ratio > 1)
            plain = chains.follow(Strategy(ring), strategy.chain)
            found = cls(plain, radices, root, period, split, split, BIT_REVERSED, 1, False)
            if found.is_computed_by(plain):
                return found
        raise NotApplicable(
            "an operand can arrive transformed only if the chain gives its remainders modulo "
            "factors x^d − r of the ring's own polynomial modulus, and q is an odd prime"
        )

    @property
    def ring(self) -> Ring:
        return self.strategy.ring

    @property
    def degree(self) -> int:
        return self.ring.n // len(self.exponents)

    @property
    def layers(self) -> int:
        return len(self.radices)

    @property
    def coefficient_bits(self) -> int:
        return 8 * coefficient_type(self.ring).itemsize

    @property
    def value_bits(self) -> int:
        return 16 if self.ring.q < 2**15 else 32

    @property
    def leaves(self) -> Ints:
        """For each factor, its position among the leaves of the strategy."""
        ranks = np.argsort(self.split)
        return np.asarray(ranks[np.searchsorted(self.split[ranks], self.exponents)])

    def powers(self, exponents: Ints) -> Ints:
        """These powers of the root, in 0..q − 1."""
        return modular.powers(self.root, exponents % self.period, self.ring.q) % self.ring.q

    def written(self, residues: Ints) -> Ints:
        """These residues as values are written: centred, or in 0..q − 1."""
        q = self.ring.q
        return np.asarray(residues % q if self.positive else centre(residues, q))

    def values(self, a: Ints) -> Ints:
        """The values of a polynomial by Horner's rule, which is a reference without butterflies."""
        q, roots = self.ring.q, self.powers(self.exponents)[:, None]
        remainders = np.zeros((len(roots), self.degree), np.int64)
        for piece in a.reshape(-1, self.degree)[::-1]:
            remainders = (remainders * roots + piece) % q
        return self.written(remainders.ravel() * self.scale)

    def is_computed_by(self, strategy: Strategy) -> bool:
        """Whether both forward maps of the strategy give these remainders, on random operands."""
        n, q = self.ring.n, self.ring.q
        probes = np.random.default_rng(0).integers(q, size=(2 + _BITS // (q.bit_length() - 1), n))
        wanted = np.array(list(map(self.values, probes))).reshape(len(probes), -1, self.degree)
        for side in "ab":
            [found] = tree.forward(strategy.tree, side, probes.T)
            blocks = found.T.reshape(wanted.shape)[:, self.leaves]
            if ((blocks * self.scale - wanted) % q).any():
                return False
        return True

    def matrix(self) -> Ints:
        """The forward transform as a matrix, whose row i has the values of x^i."""
        n, d, q = self.ring.n, self.degree, self.ring.q
        powers = self.powers(np.outer(np.arange(n // d), self.exponents)) * self.scale % q
        return np.kron(powers, np.eye(d, dtype=np.int64))

    def inverse_matrix(self) -> Ints:
        """Row i is the polynomial whose only value other than 0 is a 1 at position i.

        With y = x^d, the polynomial modulus is some g(y), and Lagrange's formula has the
        polynomial g(y) / ((y − r)·g′(r)) for the factor y − r.
        """
        q, roots = self.ring.q, self.powers(self.exponents)
        quotients, slopes = [np.ones_like(roots)], np.ones_like(roots)
        for coefficient in self.ring.modulus[:: self.degree][-2:0:-1]:
            quotients.append((quotients[-1] * roots + coefficient) % q)
            slopes = (slopes * roots + quotients[-1]) % q
        weights = modular.inverses(slopes * self.scale % q, q)[:, None]
        rows = np.array(quotients[::-1]).T * weights % q
        return np.kron(rows, np.eye(self.degree, dtype=np.int64))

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
        rules = {"2*j + 1": 2 * j + 1, "j": j}
        if len(reversal) == count:
            rules |= {f"1 + 2*{bits}": 2 * reversal + 1, bits: reversal}
        found = (f"e(j) = {text}" for text, e in rules.items() if (e == self.exponents).all())
        return next(found, f"e = {', '.join(map(str, self.exponents))}")


def bit_reversed(bits: int) -> Ints:
    """The numbers 0, 1, … of so many bits, each with its bits in the reverse order."""
    return np.arange(1 << bits).reshape([2] * bits).T.ravel()
