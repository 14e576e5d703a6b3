"""Polynomials of other libraries, whose entries are not simply the coefficients from degree 0 up.

Classes are recognised by name, since these libraries take seconds to import.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np

from ringlab.errors import InputError
from ringlab.report import excerpt

_PARI_TYPES = "t_POL", "t_VEC", "t_COL", "t_VECSMALL"


@lru_cache(maxsize=256)
def _ancestry(kind: type) -> frozenset[tuple[str, str]]:
    """The package and the name of the class and of all its bases."""
    return frozenset((base.__module__.partition(".")[0], base.__name__) for base in kind.__mro__)


def belongs_to(value: Any, package: str, *classes: str) -> bool:
    """Whether the value is an instance of one of these classes of that package."""
    kind: type = type(value)
    return any((package, name) in _ancestry(kind) for name in classes)


def check_modulus(modulus: int, q: int, what: str) -> None:
    """Refuse residues that do not determine residues modulo q. Integers have the modulus 0."""
    if modulus % q:
        raise InputError(f"{what} has coefficients modulo {modulus}, not modulo {q}")


def numbered_in_order(labels: Iterable[Any]) -> bool:
    """Whether these labels are 0, 1, 2, … or names such as c0, c1, c2, …"""
    return all(re.fullmatch(rf"\D*(?<!-)0*{i}\]?", str(label)) for i, label in enumerate(labels))


def _whole(values: Iterable[Any]) -> list[Any]:
    """NumPy's polynomials hold floats. Those that are exact integers become integers."""
    return [
        int(v) if isinstance(v, float) and v.is_integer() and abs(v) < 2**53 else v for v in values
    ]


def _from_numpy(series: Any, what: str) -> list[Any]:
    if not isinstance(series, np.polynomial.Polynomial) or series.mapparms() != (0, 1):
        raise InputError(
            f"{what} is not written in powers of x; "
            "pass the result of its convert(kind=np.polynomial.Polynomial)"
        )
    return _whole(series.coef)


def _from_sympy(polynomial: Any, q: int, what: str) -> list[Any]:
    if not (polynomial.is_univariate and polynomial.gen.is_Symbol):
        raise InputError(f"{what} is a polynomial in {excerpt(polynomial.gens)}, not one variable")
    if polynomial.domain.is_FiniteField:
        check_modulus(int(polynomial.get_modulus()), q, what)
    return list(reversed(polynomial.all_coeffs()))


def _from_pari(value: Any, q: int, what: str) -> list[Any]:
    if value.type() not in _PARI_TYPES:
        raise InputError(
            f"{what} is a {value.type()} of PARI; pass a polynomial or a vector, as lift() gives"
        )
    entries = list(value.Vecrev() if value.type() == "t_POL" else value.Vec())
    for residue in (entry for entry in entries if entry.type() == "t_INTMOD"):
        check_modulus(int(residue.mod()), q, what)
    return [entry.lift() if entry.type() == "t_INTMOD" else entry for entry in entries]


def _from_pandas(table: Any, what: str) -> Any:
    axis = "index" if table.ndim == 1 else "columns"
    labels = list(getattr(table, axis))
    if not numbered_in_order(labels):
        raise InputError(
            f"{what} has the {axis} {excerpt(labels, 40)}, and not the degrees 0, 1, 2, …; "
            "use reindex(range(n), fill_value=0) if these are degrees, and to_numpy() if not"
        )
    if table.ndim == 2 and table.shape[0] > table.shape[1] == 1:
        raise InputError(
            f"{what} is a frame of one column, and the rows of a frame are a batch; "
            "pass the column itself for one polynomial, or to_numpy() for a batch of constants"
        )
    return np.asarray(table)


def is_foreign(value: Any) -> bool:
    """Whether it is one polynomial, in a form that `lowest_first` converts."""
    if belongs_to(value, "cypari2", "Gen"):
        return value.type() in _PARI_TYPES
    classes = {"numpy": ("poly1d", "ABCPolyBase"), "sympy": ("Poly",), "pandas": ("Series",)}
    return any(belongs_to(value, package, *names) for package, names in classes.items())


def lowest_first(value: Any, q: int, what: str) -> Any:
    """The coefficients of a polynomial of NumPy, SymPy, PARI or pandas, from degree 0 up.

    Any other value comes back as it is. `what` names the value in a refusal.
    """
    if isinstance(value, np.ma.MaskedArray) and value.mask.any():
        raise InputError(f"{what} has masked coefficients; fill them in first")
    if isinstance(value, np.poly1d):
        return _whole(value.coeffs[::-1])
    if belongs_to(value, "numpy", "ABCPolyBase"):
        return _from_numpy(value, what)
    if belongs_to(value, "sympy", "Poly"):
        return _from_sympy(value, q, what)
    if belongs_to(value, "cypari2", "Gen"):
        return _from_pari(value, q, what)
    if belongs_to(value, "pandas", "Series", "DataFrame"):
        return _from_pandas(value, what)
    return value
