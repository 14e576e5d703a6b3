"""The C on either side of the inner kernels: residues in; Garner's digits and the fold out."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from math import prod

import numpy as np

from ringlab.arithmetic.modular import centre
from ringlab.compiler.machines.c_tables import table
from ringlab.kernels.composed.sums import Term, residue
from ringlab.rings.ring import Ring

_MOST_TERMS = 8
"""A modulus with more is folded from a table."""


def _loop(head: str, *body: str) -> str:
    return f"for ({head}) {{\n{textwrap.indent('\n'.join(body), '  ')}\n}}"


def _each(count: int, *body: str) -> str:
    return _loop(f"int i = 0; i < {count}; i++", *body)


@dataclass(frozen=True)
class Edges:
    """For a ring, and the moduli of its inner kernels: auxiliary primes, or q alone."""

    ring: Ring
    primes: Sequence[int]
    long: bool

    def residues(self, p: int, magnitude: int, ternary: bool) -> str:
        """x = the operand `in` modulo p. A ternary b comes with its signs, even where q is even."""
        q, body = self.ring.q, ["int32_t given = in[i];"]
        if q % 2 == 0 and not ternary:
            body.append(f"given -= {q} & (({q // 2 - 1} - given) >> 31);")
        body.append(residue("r", [Term("given", magnitude)], p, self.long))
        return _each(self.ring.n, *body, "x[i] = (int16_t)r;")

    def _whole(self, at: str) -> tuple[list[str], list[Term]]:
        """Garner's digits, each exactly centred, spell the centred integer."""
        lines, digits = list[str](), list[Term]()
        for k, p in enumerate(self.primes):
            weight = prod(self.primes[:k])
            inverse = pow(weight, -1, p)
            terms = [Term(f"x[{k}][{at}]", p // 2, inverse)]
            terms += (digit._replace(weight=-digit.weight * inverse) for digit in digits)
            lines.append(residue(f"d{k}", terms, p, self.long))
            digits.append(Term(f"d{k}", p // 2, weight))
        return lines, digits

    def _finish(self, terms: Sequence[Term]) -> list[str]:
        q = self.ring.q
        return [residue("r", terms, q, self.long, q % 2 == 1), "c[i] = (polymul_t)r;"]

    def recombined(self) -> str:
        """c = the integers that the residues x stand for, modulo q."""
        lines, digits = self._whole("i")
        return _each(self.ring.n, *lines, *self._finish(digits))

    def _sparse(self, low: dict[int, int]) -> str:
        """From the top down, in runs so short that none adds to itself."""
        n, q = self.ring.n, self.ring.q
        run, loops = n - max(low), []
        for e, c in low.items():
            place = f"plain[i - {n - e}]"
            terms = [Term(place, q // 2), Term("plain[i]", q // 2, c)]
            body = residue("r", terms, q, self.long), f"{place} = r;"
            loops.append(_loop("int i = start; i < end; i++", *body))
        start = f"int start = end - {run} < {n} ? {n} : end - {run};"
        return _loop(f"int end = {2 * n - 1}; end > {n}; end -= {run}", start, *loops)

    def _dense(self) -> str:
        """Long division. An estimate is off by less than 1/8, so a remainder is within 5q/8."""
        n, q = self.ring.n, self.ring.q
        low = centre(-np.array(self.ring.modulus[:-1]), q)
        fractions = np.minimum(((low << 32) + q // 2) // q, 2**31 - 1)
        step = [
            "uint32_t quotient = (uint32_t)(((int64_t)top * fractions[i] + 2147483648) >> 32);",
            f"int32_t t = (int32_t)((uint32_t)top * (uint32_t)low[i] - quotient * {q}u);",
            residue("term", [Term("t", q - 1)], q, self.long),
            residue("r", [Term("row[i]", q // 2), Term("term", q // 2)], q, self.long),
            "row[i] = r;",
        ]
        tables = table("int32_t", "low", low), table("int32_t", "fractions", fractions)
        row = f"int32_t top = plain[k + {n}], *row = plain + k;"
        return "\n".join([*tables, _loop(f"int k = {n - 2}; k >= 0; k--", row, _each(n, *step))])

    def folded(self) -> str:
        """The same for a plain product, which is then reduced by the ring's modulus."""
        n, q = self.ring.n, self.ring.q
        low = {e: -c for e, c in enumerate(self.ring.modulus[:-1]) if c}
        lines, digits = self._whole("i")
        code = [f"int32_t plain[{2 * n - 1}];"]
        code.append(_each(2 * n - 1, *lines, residue("r", digits, q, self.long), "plain[i] = r;"))
        if low and n > 1:
            code.append(self._sparse(low) if len(low) <= _MOST_TERMS else self._dense())
        return "\n".join([*code, _each(n, *self._finish([Term("plain[i]", q // 2)]))])
