"""The first place where two plain values differ, in the words of a verdict."""

from fractions import Fraction
from numbers import Real
from typing import Any

from ringlab.course.forms import shaped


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
    got = shaped(got, wanted, modulus)
    if _kind(got) != _kind(wanted):
        return f"{subject} should be {_kind(wanted)}, and is {brief(got)}"
    if isinstance(wanted, list):
        if len(got) != len(wanted):
            return f"{subject} should have {len(wanted)} entries, and has {len(got)}"
        got, wanted = dict(enumerate(got)), dict(enumerate(wanted))
    if isinstance(wanted, dict):
        if got.keys() != wanted.keys():
            return f"{subject} should have the keys {brief(list(wanted))}"
        found = (difference(got[k], wanted[k], modulus, tell, f"{at}[{k!r}]") for k in wanted)
        return next(filter(None, found), None)
    if modulus and isinstance(got, Fraction):
        return f"{subject} is {got}, and {got.denominator} has no inverse modulo {modulus}"
    if modulus and _kind(wanted) == "a number":
        same, suffix = (got - wanted) % modulus == 0, f" modulo {modulus}"
    else:
        same, suffix = got == wanted, ""
    if same:
        return None
    if tell:
        return f"{subject} is {brief(got)}, and should be {brief(wanted)}{suffix}"
    return f"{subject} should not be {brief(got)}{suffix}"
