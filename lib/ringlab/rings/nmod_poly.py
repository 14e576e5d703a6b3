"""Sage's polynomials modulo a small number, read and made without an object for each coefficient.

Sage keeps such a polynomial as a FLINT `nmod_poly_struct`, and its `list()` takes longer than a
whole product. So the words are copied from that structure, as Cython code would copy them. If a
version of Sage lays the object out otherwise, `words` declines, and the caller uses `list()`.
"""

import ctypes
from functools import cache
from typing import Any

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.rings.foreign import belongs_to


class _Fields(ctypes.Structure):
    """What Sage's `Polynomial_template` adds to its base class."""

    _fields_ = (
        ("coefficients", ctypes.c_void_p),
        ("allocated", ctypes.c_int64),
        ("length", ctypes.c_int64),
        ("modulus", ctypes.c_uint64),
        ("inverse", ctypes.c_uint64),
        ("norm", ctypes.c_uint64),
        ("parent_modulus", ctypes.c_uint64),
    )


@cache
def _offset(kind: type) -> int | None:
    """Where the fields begin in an object of this class, if it has room for exactly those."""
    sizes = {base.__name__: base.__basicsize__ for base in kind.__mro__}
    start = sizes["Polynomial"]
    return start if sizes.get("Polynomial_template") == start + ctypes.sizeof(_Fields) else None


def words(polynomial: Any, q: int) -> Ints | None:
    """The coefficients, lowest degree first, if this is such a polynomial modulo q."""
    kind: type = type(polynomial)
    if not belongs_to(polynomial, "sage", "Polynomial_zmod_flint"):
        return None
    start = _offset(kind)
    if not start:
        return None
    fields, length = _Fields.from_address(id(polynomial) + start), int(polynomial.degree()) + 1
    # The pointer is followed only if the fields around it hold what Sage itself reports.
    if (fields.length, fields.modulus, fields.parent_modulus) != (length, q, q):
        return None
    return np.frombuffer(ctypes.string_at(fields.coefficients, 8 * length), np.int64)


def element(parent: Any, row: Ints, q: int) -> Any:
    """The element of a Sage ring that has these coefficients, lowest degree first."""
    quotient = belongs_to(parent, "sage", "PolynomialQuotientRing_generic")
    polynomials = parent.polynomial_ring() if quotient else parent
    if words(polynomials.zero(), q) is None:
        return parent(row.tolist())
    return parent(polynomials((row % q).tolist(), check=False))
