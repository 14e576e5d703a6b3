"""Compare an answer with the wanted value, and say in words where they first differ."""

from fractions import Fraction
from numbers import Real
from typing import Any

from ringlab.course.forms import shaped


def brief(value: Any, width: int = 120) -> str:
    """A value as text for a verdict, cut off at `width` characters."""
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
    for kind, name in kinds.items():
        if isinstance(value, kind):
            return name
    return "another object"


def difference(got: Any, wanted: Any, modulus: int | None, tell: bool, at: str = "") -> str | None:
    """Say where two results of `forms.plain` first differ, or return None if they are equal.

    Numbers are compared modulo `modulus`, if there is one. The wanted value is named only if `tell`
    is set. `at` holds the indices that the recursion has followed, such as "[2][0]".
    """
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
        for key in wanted:
            if fault := difference(got[key], wanted[key], modulus, tell, f"{at}[{key!r}]"):
                return fault
        return None
    if modulus and isinstance(got, Fraction):
        return f"{subject} is {got}, and {got.denominator} has no inverse modulo {modulus}"
    if modulus and _kind(wanted) == "a number":
        same = (got - wanted) % modulus == 0
        suffix = f" modulo {modulus}"
    else:
        same = got == wanted
        suffix = ""
    if same:
        return None
    if tell:
        return f"{subject} is {brief(got)}, and should be {brief(wanted)}{suffix}"
    return f"{subject} should not be {brief(got)}{suffix}"
