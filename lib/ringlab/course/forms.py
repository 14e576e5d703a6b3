"""Turn an answer in any of its forms into a plain Python value that can be compared.

`plain` removes the types of Sage and NumPy. `shaped` then settles what depends on the wanted value,
such as how many zeros a polynomial lacks at the top.
"""

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from contextlib import suppress
from fractions import Fraction
from math import gcd
from numbers import Integral, Rational, Real
from typing import Any

import numpy as np

from ringlab.rings.foreign import belongs_to, is_foreign, lowest_first


class Coefficients(list[Any]):
    """A polynomial's coefficients, which may lack zeros at the top."""


class Rows(list[Any]):
    """A matrix's rows. A single row or column may stand for a vector."""


def _simplest(value: Any) -> Any:
    """An element of Sage as a rational number or a polynomial, if it equals one."""
    from sage.all import QQ, ZZ

    conversions: list[Callable[[], Any]] = [lambda: ZZ(value), lambda: QQ(value)]
    if belongs_to(value, "sage", "Expression"):
        value = value.simplify_full()
        conversions = [lambda: QQ["x"](QQ(value)), lambda: value.polynomial(QQ)]
    elif belongs_to(value, "sage", "FractionFieldElement", "FpTElement"):
        conversions = [lambda: value.parent().ring()(value)]
    elif belongs_to(value, "sage", "LaurentPolynomial"):
        conversions = [lambda: value.parent().polynomial_ring()(value)]
    elif belongs_to(value, "sage", "MPolynomial"):
        conversions = [value.univariate_polynomial]
    elif belongs_to(value, "sage", "PowerSeries"):
        conversions = [value.polynomial]
    for convert in conversions:
        with suppress(ArithmeticError, NotImplementedError, TypeError, ValueError):
            return convert()
    return value


def _is_polynomial(value: Any) -> bool:
    return belongs_to(value, "sage", "Polynomial", "PolynomialQuotientRingElement")


def _number(value: Any, integer: Callable[[int], Any]) -> Any:
    """A real number as an integer if possible, or else a fraction or a float. Otherwise None."""
    with suppress(TypeError):
        return integer(operator.index(value))
    if isinstance(value, Rational):
        fraction = Fraction(str(value))
        return integer(fraction.numerator) if fraction.denominator == 1 else fraction
    if isinstance(value, Real):
        # Beyond 53 bits, a float has lost the low digits of an integer.
        real = float(value)
        return integer(int(real)) if real.is_integer() and abs(real) < 2**53 else real
    return None


def plain(value: Any, integer: Callable[[int], Any] = int) -> Any:
    """A copy made of numbers, text, lists, sets and dictionaries, with no Sage or NumPy type.

    Each integer is made by `integer`. A value that has no such form is returned as it is.
    """
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if value is None or isinstance(value, bool | str):
        return value
    if isinstance(value, Integral):
        return integer(int(value))
    if belongs_to(value, "sage", "Factorization"):
        value = value.value()
    elif belongs_to(value, "cypari2", "Gen") and not is_foreign(value):
        value = value.sage()
    if is_foreign(value):
        return Coefficients(plain(c, integer) for c in lowest_first(value, 1, "the answer"))
    is_element = belongs_to(value, "sage", "RingElement")
    if is_element and not isinstance(value, Real) and not _is_polynomial(value):
        value = _simplest(value)
    if _is_polynomial(value):
        return Coefficients(plain(c, integer) for c in value.list())
    number = _number(value, integer)
    if number is not None:
        return number
    if isinstance(value, Mapping):
        return {_hashable(name): plain(entry, integer) for name, entry in value.items()}
    if isinstance(value, Set) or belongs_to(value, "sage", "Set_object_enumerated"):
        return set(map(_hashable, value))
    if belongs_to(value, "sage", "Matrix"):
        return Rows(plain(row, integer) for row in value.rows())
    if belongs_to(value, "sage", "RingElement"):
        return value
    # Sage's vectors can be iterated over, but do not declare it.
    if isinstance(value, Iterable) or (hasattr(value, "__len__") and hasattr(value, "__getitem__")):
        return [plain(entry, integer) for entry in value]
    return value


def arguments_for(function: Callable[..., Any], case: Sequence[Any]) -> Any:
    """A copy of a case's arguments, with the kind of integer that the function expects.

    A function from a Sage cell expects Sage's integers, which divide exactly.
    """
    integer = getattr(function, "__globals__", {}).get("Integer", int)
    return plain(case, integer)


def _hashable(value: Any) -> Any:
    """A plain value that can be a member of a set."""
    found = plain(value)
    return tuple(map(_hashable, found)) if isinstance(found, list) else found


def shaped(got: Any, wanted: Any, modulus: int | None) -> Any:
    """A plain value, in the form of the wanted one wherever that means the same."""
    if type(got) is int and type(wanted) is int:
        return got
    if isinstance(got, Fraction) and modulus and gcd(got.denominator, modulus) == 1:
        return got.numerator * pow(got.denominator, -1, modulus) % modulus
    if isinstance(wanted, bool) and got in (0, 1):
        return bool(got)
    if isinstance(wanted, set) and isinstance(got, list):
        return set(map(_hashable, got))
    if isinstance(wanted, Real) and isinstance(got, Coefficients) and len(got) <= 1:
        return shaped(got[0] if got else 0, wanted, modulus)
    if isinstance(wanted, dict) and isinstance(got, dict):
        return {name: shaped(entry, wanted.get(name), modulus) for name, entry in got.items()}
    if isinstance(wanted, list) and isinstance(got, list):
        return _shaped_list(got, wanted, modulus)
    return got


def _shaped_list(got: list[Any], wanted: list[Any], modulus: int | None) -> list[Any]:
    wants_vector = not any(isinstance(entry, list) for entry in wanted)
    if isinstance(got, Rows) and wants_vector and got and 1 in (len(got), len(got[0])):
        got = [entry for row in got for entry in row]
    if isinstance(got, Coefficients):
        # A polynomial's length means nothing, so zeros at its top come and go.
        got = got + [0] * (len(wanted) - len(got))
        while modulus and len(got) > len(wanted) and shaped(got[-1], 0, modulus) % modulus == 0:
            got.pop()
    # Extra entries are kept, so that the verdict can report the wrong length.
    pairs = zip(got, wanted + [None] * len(got), strict=False)
    return [shaped(entry, like, modulus) for entry, like in pairs]
