"""Z_q[x]/(f) for a monic f."""

import difflib
import re
from functools import cache, cached_property
from typing import Any

import numpy as np

from ringlab.arithmetic.convolution import convolve
from ringlab.arithmetic.modular import Ints, centre, checked_modulus
from ringlab.errors import InputError
from ringlab.operators.division import Remainder
from ringlab.operators.notation import typeset
from ringlab.operators.products import Product
from ringlab.report import excerpt
from ringlab.rings import polynomials
from ringlab.rings.names import RINGS

DEGREE_LIMIT = 16384

_Q = re.compile(rf"\+?({polynomials.NUMBER})(?:\s*(?:\^|\*\*)\s*([0-9]{{1,3}}))?")


class Ring:
    """The ring Z_q[x]/(f), for 2 ≤ q < 2³¹ and a monic f of degree up to 16,384.

    It is made from the coefficient modulus q and the polynomial modulus f, or from a name. These
    are all the same ring: `Ring(4591, x^761 - x - 1)` in Sage, `Ring(4591, "x^761-x-1")`,
    `Ring("4591, x^761-x-1")`, `Ring("sntrup761")` and `Ring.named("ntrulpr761")`.

    >>> ring = Ring("kyber768")
    >>> ring.q, ring.n, ring.text
    (3329, 256, '3329, x^256+1')

    `q` is the coefficient modulus, `n` is the degree, and `modulus` holds the centred coefficients
    of f, lowest degree first. Text is parsed and never evaluated, and in it q may be written as
    0x11EF or 2^13. In a name, letter case and hyphens do not matter. The name "smaug-t" stands for
    that scheme's first level.
    """

    def __init__(self, q: Any, modulus: Any = None) -> None:
        self._given_name: str | None = None
        if isinstance(q, Ring) and modulus is None:
            self._given_name, q, modulus = q._given_name, q.q, q.modulus
        elif isinstance(q, str) and "," not in q and modulus is None:
            self._given_name = _known_name(q)
            q, modulus = RINGS[self._given_name]
        elif modulus is None:
            q, modulus = _read(q)
        self.q: int = checked_modulus(q)
        self.modulus: tuple[int, ...] = polynomials.monic(modulus, self.q, DEGREE_LIMIT)
        """The centred coefficients of f, lowest degree first."""
        self.n: int = len(self.modulus) - 1

    @classmethod
    def named(cls, name: str) -> "Ring":
        """The ring of a parameter set, such as sntrup761."""
        return cls(_known_name(name))

    @staticmethod
    def names() -> list[str]:
        """The names of all the parameter sets."""
        return list(RINGS)

    @property
    def name(self) -> str:
        """The name that it was made from, or else its key. `Ring(name)` gives the ring back."""
        return self._given_name or self.key

    @property
    def key(self) -> str:
        """What equal rings share: the first parameter set with this ring, or else its text."""
        return _first_names().get(self, self.text)

    @property
    def text(self) -> str:
        """The ring as the command line takes it, such as "4591, x^761-x-1"."""
        return f"{self.q}, {polynomials.as_text(self.modulus)}"

    @cached_property
    def product(self) -> Product:
        """Multiplication in this ring: the problem that a strategy starts from."""
        return Product.modulo(self.q, np.array([self.modulus]))

    def representatives(self, values: Ints) -> Ints:
        """Residues as kernels take and give them: centred for odd q, in 0..q−1 for even q."""
        return np.asarray(centre(values, self.q) if self.q % 2 else values % self.q)

    def multiply(self, a: Ints, b: Ints) -> Ints:
        """The product of two coefficient arrays by the definition: multiply, then divide by f."""
        plain = (convolve(a % self.q, b % self.q) % self.q).astype(np.int64)
        division = Remainder(self.product.relations[0], self.n, len(plain))
        return self.representatives(division.apply(plain, self.q))

    def times_vector(self, a: Ints, b: Ints) -> Ints:
        """A matrix times a vector, by the definition. `a` holds the entries row after row."""
        rows = a.reshape(-1, *b.shape)
        return self.representatives(np.array([sum(map(self.multiply, row, b)) for row in rows]))

    def sage(self) -> Any:
        """The same ring in Sage, whose elements every kernel takes."""
        from sage.all import PolynomialRing, Zmod

        plain = PolynomialRing(Zmod(self.q), "x")
        return plain.quotient(plain(list(self.modulus)), "x")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Ring) and (self.q, self.modulus) == (other.q, other.modulus)

    def __hash__(self) -> int:
        return hash((self.q, self.modulus))

    def __repr__(self) -> str:
        return typeset(self.product)

    def _latex_(self) -> str:
        return typeset(self.product, latex=True)

    def _repr_latex_(self) -> str:
        return f"${self._latex_()}$"


def _letters(name: str) -> str:
    """What is left of a name without its case and punctuation. NTRU+ is "ntruplus"."""
    return re.sub(r"[\s_‐‑–-]", "", str(name).lower()).replace("ntru+", "ntruplus")


def _known_name(name: str) -> str:
    """The name as `Ring.names` spells it."""
    known = {_letters(one): one for one in RINGS}
    if _letters(name) in known:
        return known[_letters(name)]
    close = difflib.get_close_matches(_letters(name)[:40], known, n=1)
    hint = f"Did you mean {known[close[0]]}?" if close else f"The names are {', '.join(RINGS)}."
    raise InputError(
        f'no ring is named {excerpt(name)}. {hint} Any other is written as "4591, x^761-x-1".'
    )


def _read(text: Any) -> tuple[int, str]:
    if not isinstance(text, str):
        raise InputError('a ring needs q and a polynomial, or a name, or text such as "17, x^4+1"')
    head, _, polynomial = text.partition(",")
    match = _Q.fullmatch(polynomials.plain_text(head).strip())
    if not match or len(match[1]) > 100:
        raise InputError(
            "q must be an integer of at least 2, such as 4591, 0x3001 or 2^13, "
            f"not {excerpt(head.strip())}"
        )
    return polynomials.number(match[1]) ** int(match[2] or 1), polynomial.strip()


@cache
def _first_names() -> dict[Ring, str]:
    return {Ring.named(name): name for name in reversed(RINGS)}
