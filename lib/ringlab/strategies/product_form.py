"""Product form: a·(f₁f₂ + f₃) by three sparse products, and with no multiplication."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from random import Random
from typing import Any

import numpy as np

from ringlab.arithmetic.modular import Ints, integer
from ringlab.arithmetic.words import largest
from ringlab.errors import InputError, NotApplicable
from ringlab.report import Table, excerpt, power
from ringlab.rings.operands import multiply_with
from ringlab.rings.ring import Ring
from ringlab.strategies.proof import Counterexample, Refuted

type Terms = list[tuple[int, int]]
"""A sparse polynomial, as (position, sign) for each term ±x^position."""

_BITS = 32


def _listed(value: Any, what: str, length: int | None = None) -> list[Any]:
    entries = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else None
    if entries is None or length not in (None, len(entries)):
        raise InputError(f"{what}, not {excerpt(value)}")
    return entries


def _terms(value: Any, n: int, name: str) -> Terms:
    signs: dict[int, int] = {}
    for term in _listed(value, f"{name} must be a list of pairs (position, sign)"):
        first, second = _listed(term, f"a term of {name} must be a pair (position, sign)", 2)
        position = integer(first, f"a position of {name}")
        if not 0 <= position < n:
            raise InputError(f"{name} has the position {position}, outside 0..{n - 1}")
        if position in signs:
            raise InputError(f"{name} has the position {position} twice")
        signs[position] = integer(second, f"a sign of {name}")
        if abs(signs[position]) != 1:
            raise InputError(f"{name} has the sign {second} at position {position}, not 1 or −1")
    return list(signs.items())


def _monomial(exponent: int) -> str:
    return power("x", exponent) if exponent else "1"


def sparse_product(a: Ints, terms: Terms) -> Ints:
    """The plain product over the integers: one shifted copy of a for each term."""
    n = len(a)
    plain = np.zeros(2 * n - 1, np.int64)
    for position, sign in terms:
        plain[position : position + n] += sign * a
    return plain


def folded(plain: Ints, relation: Terms) -> Ints:
    """Replace xⁿ by `relation`, from the top down. The entries from n on are not cleared."""
    n, work = (len(plain) + 1) // 2, plain.copy()
    # A block of this length never lands on itself.
    block = n - max(position for position, _ in relation)
    for top in range(2 * n - 1, n, -block):
        start = max(n, top - block)
        for position, sign in relation:
            work[start - n + position : top - n + position] += sign * work[start:top]
    return work


class ProductForm:
    """Multiplication by b = f₁f₂ + f₃, where each fᵢ has `weights[i − 1]` terms ±xʲ.

    Such a b is given as three lists of pairs (position, sign), so this is no step of a `Strategy`.
    The ring must have xⁿ = a sum of terms ±xʲ with j ≤ n/2. `relation` puts other terms for xⁿ
    than the ring's own, so that `verify()` can show what goes wrong.
    """

    def __init__(self, ring: Ring | str, weights: Sequence[int], *, relation: Any = None) -> None:
        self.ring = Ring(ring)
        n = self.ring.n
        given = _listed(weights, "the weights must be three integers", 3)
        self.weights = tuple(integer(weight, "a weight", least=1) for weight in given)
        if max(self.weights) > n:
            raise InputError(f"a weight of {max(self.weights)} does not fit in {n} positions")
        own = [(j, -c) for j, c in enumerate(self.ring.modulus[:n]) if c]
        self.relation: Terms = own if relation is None else _terms(relation, n, "the relation")
        if not self.relation or any(abs(sign) > 1 or 2 * j > n for j, sign in self.relation):
            raise NotApplicable(
                f"product form folds by additions, so {power('x', n)} must be a sum of terms ±xʲ "
                f"with j ≤ {n // 2}, and in {self.ring!r} it is not"
            )
        worst = max(self._worst_cases.values())
        if worst > largest(_BITS):
            raise NotApplicable(
                f"with these weights a sum may reach {worst:,}, which does not fit {_BITS} bits"
            )

    def checked(self, b: Any) -> list[Terms]:
        """The three lists of b in plain integers, if they suit the ring and the weights."""
        parts = _listed(b, "b must be three lists of pairs (position, sign)", 3)
        found = [_terms(part, self.ring.n, f"f{i}") for i, part in enumerate(parts, 1)]
        for i, (terms, weight) in enumerate(zip(found, self.weights, strict=True), 1):
            if len(terms) != weight:
                raise InputError(f"f{i} must have {weight} terms, and has {len(terms)}")
        return found

    def sample(self, seed: int = 0) -> list[Terms]:
        """A b with uniform positions and alternating signs. For experiments, and not for keys."""
        random = Random(integer(seed, "the seed"))
        drawn = (random.sample(range(self.ring.n), weight) for weight in self.weights)
        return [[(j, (-1) ** k) for k, j in enumerate(positions)] for positions in drawn]

    def expand(self, b: Any) -> list[int]:
        """The n coefficients of f₁f₂ + f₃, as integers that are not reduced modulo q."""
        return list(self._product(self._basis(0), self.checked(b)).tolist())

    def multiply(self, a: Any, b: Any) -> Any:
        """The product by these very steps, in NumPy. A `ProductFormKernel` is the fast way."""
        parts = self.checked(b)
        return self.each_row(lambda row: self.ring.representatives(self._product(row, parts)), a)

    def each_row(self, product: Callable[[Ints], Ints], a: Any) -> Any:
        """Apply `product` to a, or to each row of a batch, and answer in the form of a."""

        def rows(left: Ints, _: Ints) -> Ints:
            return np.array([product(row) for row in left], np.int64).reshape(left.shape)

        return multiply_with(rows, self.ring, False, a, [0])

    def _basis(self, exponent: int) -> Ints:
        return np.asarray(np.eye(1, self.ring.n, exponent, np.int64)[0])

    def _fold(self, plain: Ints) -> Ints:
        return folded(plain, self.relation)[: self.ring.n]

    def _product(self, a: Ints, b: list[Terms]) -> Ints:
        t = self._fold(sparse_product(a, b[0]))
        return self._fold(sparse_product(t, b[1]) + sparse_product(a, b[2]))

    def _powers(self) -> Iterator[Ints]:
        """1, x, x², … up to x²ⁿ⁻², by the definition of the ring, and without the fold."""
        value, lower = self._basis(0), np.array(self.ring.modulus[:-1])
        for _ in range(2 * self.ring.n - 1):
            yield value
            value = (np.append(0, value[:-1]) - value[-1] * lower) % self.ring.q

    def verify(self) -> Table:
        """Prove the product for all a and all positions, or raise `Refuted`.

        The sparse product puts xⁱ·xʲ at place i + j, and the fold is linear. So one pair for each
        sum i + j decides all pairs of monomials, and they decide all operands.
        """
        n = self.ring.n
        for k, expected in enumerate(self._powers()):
            i, j = min(k, n - 1), max(0, k - n + 1)
            for sign in 1, -1:
                got = self._fold(sparse_product(self._basis(i), [(j, sign)]))
                if ((got - sign * expected) % self.ring.q).any():
                    cause = f"it does not give the product of {_monomial(i)} and {_monomial(j)}"
                    raise Refuted("The folded sparse product", cause, self._counterexample())
        proofs = {
            "sparse product and fold": (
                f"exact on {2 * n - 1:,} pairs of monomials, which decide all {n * n:,}"
            ),
            "product form": "a·(f₁f₂ + f₃) = (a·f₁)·f₂ + a·f₃ in every ring",
            "one reduction": (
                f"integer sums stay within ±{max(self._worst_cases.values()):,}, "
                f"which fits {_BITS} bits"
            ),
        }
        rows = ({"step": step, "proof": proof} for step, proof in proofs.items())
        return Table(rows, f"Proved for all a and all b of weights {self.weights} in {self.ring!r}")

    def _counterexample(self) -> Counterexample | None:
        ring, a = self.ring, self._basis(self.ring.n - 1)
        for seed in range(8):
            parts = self.sample(seed)
            f1, f2, f3 = (sparse_product(self._basis(0), terms)[: ring.n] for terms in parts)
            b = ring.representatives(ring.multiply(f1, f2) + f3)
            got, expected = self.multiply(a, parts), ring.multiply(a, b)
            if (got != expected).any():
                at = np.flatnonzero(got != expected)[0]
                operands = f"a = {_monomial(ring.n - 1)} and b = sample({seed})"
                wrong = int(at), int(got[at]), int(expected[at])
                return Counterexample(operands, a.tolist(), b.tolist(), *wrong)
        return None

    @cached_property
    def _worst_cases(self) -> dict[str, int]:
        n, q, (w1, w2, w3) = self.ring.n, self.ring.q, self.weights
        # The most entries of one shifted copy that the fold adds into one place.
        ones, unsigned = np.ones(n, np.int64), [(j, 1) for j, _ in self.relation]
        growth = max(int(folded(sparse_product(ones, [(j, 1)]), unsigned).max()) for j in range(n))
        a = q // 2 if q % 2 else q - 1
        plain = w2 * growth * w1 * a + w3 * a
        return {
            "a": a,
            "a·f₁": w1 * a,
            "t, its fold": growth * w1 * a,
            "t·f₂ + a·f₃": plain,
            "its fold": growth * plain,
        }

    def bounds(self) -> Table:
        """The worst case after each stage of the portable C, which reduces only at the end."""
        rows = (
            {"stage": stage, "worst case": worst, "bits, with the sign": worst.bit_length() + 1}
            for stage, worst in self._worst_cases.items()
        )
        note = "Bounds hold for all operands and positions, and may be loose."
        return Table(rows, "Worst case after each stage", note)

    def cost(self) -> Table:
        """How many additions each step takes. There is no product."""
        n, (w1, w2, w3) = self.ring.n, self.weights
        folds = 2 * (n - 1) * len(self.relation)
        counts = {"t = a·f₁": n * w1, "t·f₂": n * w2, "a·f₃": n * w3, "two folds": folds}
        counts["total"] = sum(counts.values())
        rows = ({"step": step, "products": 0, "additions": k} for step, k in counts.items())
        note = "Counted, not timed. Additions to zero are included, and the final reduction is not."
        return Table(rows, "Operations on coefficients in one product", note)

    def __repr__(self) -> str:
        return f"Product form of weights {self.weights} in {self.ring!r}"
