"""Answers as plain Python values, and the first place where two of them differ."""

import operator
from collections.abc import Callable, Iterable, Mapping, Set
from fractions import Fraction
from numbers import Rational, Real
from typing import Any

import numpy as np

# Sage's classes go by name, so that checking an answer does not need Sage.
_POLYNOMIALS = "Polynomial", "PolynomialQuotientRingElement"


class _Coefficients(list[Any]):
    """A polynomial's coefficients, which may lack zeros at the top."""


def plain(value: Any, integer: Callable[[int], Any] = int) -> Any:
    """A copy made of numbers, text, lists, sets and dictionaries, with no Sage or NumPy type."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if value is None or isinstance(value, bool | str):
        return value
    if any(kind.__name__ in _POLYNOMIALS for kind in type(value).__mro__):
        return _Coefficients(plain(c, integer) for c in value.list())
    try:
        return integer(operator.index(value))
    except TypeError:
        pass
    if isinstance(value, Rational):
        return Fraction(str(value))
    if isinstance(value, Real):
        return float(value)
    if isinstance(value, Mapping):
        return {_key(key): plain(entry, integer) for key, entry in value.items()}
    if isinstance(value, Set):
        return set(map(_key, value))
    # Sage's vectors can be iterated over, but do not declare it.
    if isinstance(value, Iterable) or (hasattr(value, "__len__") and hasattr(value, "__getitem__")):
        return [plain(entry, integer) for entry in value]
    return value


def _key(value: Any) -> Any:
    key = plain(value)
    return tuple(map(_key, key)) if isinstance(key, list) else key


def brief(value: Any, width: int = 120) -> str:
    """A value as a verdict quotes it."""
    text = str(value) if isinstance(value, Fraction) else repr(value)
    return text if len(text) <= width else text[: width - 1] + "…"


def _kind(value: Any) -> str:
    kinds = {
        bool: "True or False",
        Real: "a number",
        str: "text",
        list: "a list",
        set: "a set",
        dict: "a dictionary",
    }
    return next((name for kind, name in kinds.items() if isinstance(value, kind)), "another object")


def difference(got: Any, wanted: Any, modulus: int | None, tell: bool, at: str = "") -> str | None:
    """Where two plain values first differ, or None. With `tell`, it gives the wanted value away."""
    subject = f"entry {at}" if at else "the result"
    if isinstance(wanted, set) and isinstance(got, list):
        got = set(map(_key, got))
    if isinstance(wanted, bool) and got in (0, 1):
        got = bool(got)
    if _kind(got) != _kind(wanted):
        return f"{subject} should be {_kind(wanted)}, and is {brief(got)}"
    if isinstance(wanted, list):
        if isinstance(got, _Coefficients):
            got = got + [0] * (len(wanted) - len(got))
        if len(got) != len(wanted):
            return f"{subject} should have {len(wanted)} entries, and has {len(got)}"
        got, wanted = dict(enumerate(got)), dict(enumerate(wanted))
    if isinstance(wanted, dict):
        if got.keys() != wanted.keys():
            return f"{subject} should have the keys {brief(list(wanted))}"
        found = (difference(got[k], wanted[k], modulus, tell, f"{at}[{k!r}]") for k in wanted)
        return next(filter(None, found), None)
    if modulus and _kind(wanted) == "a number":
        same, suffix = (got - wanted) % modulus == 0, f" modulo {modulus}"
    else:
        same, suffix = got == wanted, ""
    if same:
        return None
    if tell:
        return f"{subject} is {brief(got)}, and should be {brief(wanted)}{suffix}"
    return f"{subject} should not be {brief(got)}{suffix}"
