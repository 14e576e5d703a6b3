"""The fold by long division by the polynomial modulus, as C that follows the compiler's stages."""

import textwrap

import numpy as np

from ringlab.arithmetic.modular import centre
from ringlab.compiler.machines.c_tables import table
from ringlab.kernels.residues import Term, residue
from ringlab.rings.ring import Ring

SYMBOL = "polymul_divide"
_MOST_TERMS = 8
"""A polynomial modulus with more lower terms than this is folded from a table."""


def _loop(head: str, *body: str) -> str:
    return f"for ({head}) {{\n{textwrap.indent('\n'.join(body), '  ')}\n}}"


def _each(count: int, *body: str) -> str:
    return _loop(f"int i = 0; i < {count}; i++", *body)


def _sparse(ring: Ring, low: dict[int, int], long: bool) -> str:
    """Division from the top down, in runs so short that no run adds to its own coefficients."""
    n, q = ring.n, ring.q
    run, loops = n - max(low), []
    for e, c in low.items():
        place = f"plain[i - {n - e}]"
        terms = [Term(place, q // 2), Term("plain[i]", q // 2, c)]
        loops.append(
            _loop("int i = start; i < end; i++", residue("r", terms, q, long), f"{place} = r;")
        )
    start = f"int start = end - {run} < {n} ? {n} : end - {run};"
    return _loop(f"int end = {2 * n - 1}; end > {n}; end -= {run}", start, *loops)


def _dense(ring: Ring, long: bool) -> str:
    """Division by one row of products for each coefficient, from the top down.

    Each product's quotient by q is estimated to within 1/8, so its remainder lies within 5q/8.
    """
    n, q = ring.n, ring.q
    low = centre(-np.array(ring.modulus[:-1]), q)
    fractions = np.minimum(((low << 32) + q // 2) // q, 2**31 - 1)
    step = [
        "uint32_t quotient = (uint32_t)(((int64_t)top * fractions[i] + 2147483648) >> 32);",
        f"int32_t t = (int32_t)((uint32_t)top * (uint32_t)low[i] - quotient * {q}u);",
        residue("term", [Term("t", q - 1)], q, long),
        residue("r", [Term("row[i]", q // 2), Term("term", q // 2)], q, long),
        "row[i] = r;",
    ]
    tables = table("int32_t", "low", low), table("int32_t", "fractions", fractions)
    row = f"int32_t top = plain[k + {n}], *row = plain + k;"
    return "\n".join([*tables, _loop(f"int k = {n - 2}; k >= 0; k--", row, _each(n, *step))])


def division(ring: Ring, long: bool) -> str:
    """A function from the 2n − 1 coefficients of a plain product to their remainder.

    `long` is for a machine without vectors, where a product of 64 bits costs no more than others.
    """
    n, q = ring.n, ring.q
    low = {e: -c for e, c in enumerate(ring.modulus[:-1]) if c}
    centred = "given[i]" if q % 2 else f"given[i] - ({q} & (({q // 2 - 1} - given[i]) >> 31))"
    last = residue("r", [Term("plain[i]", q // 2)], q, long, centred=q % 2 == 1)
    body = [
        f"int32_t plain[{2 * n - 1}];",
        _each(2 * n - 1, f"plain[i] = {centred};"),
        _sparse(ring, low, long) if len(low) <= _MOST_TERMS else _dense(ring, long),
        _each(n, last, "c[i] = (polymul_t)r;"),
    ]
    return (
        "/* Long division by the polynomial modulus. */\n"
        f"void {SYMBOL}(polymul_t *c, const polymul_t *given) {{\n"
        f"{textwrap.indent('\n'.join(body), '  ')}\n}}\n"
    )
