"""Counts of cycles and bytes, with the thousands marks and decimal marks of any locale."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal

from ringlab.files.cells import Cell, Unreadable
from ringlab.report import excerpt

LIMIT = 10**15
_EMPTY = re.compile(r"[-–—?]*|n/?a|n\.a\.|#n/a|nan|none|null", re.IGNORECASE)


def _pattern(decimal: str, other: str) -> re.Pattern[str]:
    # Groups of two are Indian: 1,59,176.
    marks = rf"(?P<mark>[{other} '’_])"
    grouped = rf"[1-9][0-9]{{0,2}}{marks}(?:(?:[0-9]{{3}}(?P=mark))*|(?:[0-9]{{2}}(?P=mark))*)"
    return re.compile(
        rf"\+?(?P<whole>{grouped}[0-9]{{3}}|[0-9]+)(?:[{decimal}](?P<places>[0-9]+))?"
        r"(?:e(?P<power>[+-]?[0-9]{1,2}))?(?: ?(?:cycles|bytes|b))?",
        re.IGNORECASE,
    )


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}


def _readings(cell: Cell) -> dict[str, re.Match[str]]:
    """By decimal mark."""
    text = unicodedata.normalize("NFKC", cell.text).removeprefix("'")
    matches = {mark: form.fullmatch(text) for mark, form in _PATTERNS.items()}
    # A number with an exponent has no thousands marks.
    return {mark: m for mark, m in matches.items() if m and not (m["mark"] and m["power"])}


def decimal_marks(cells: Iterable[Cell]) -> set[str]:
    """The decimal marks that these cells prove to be in use, as 1.234.567 proves a comma."""
    return {mark for found in map(_readings, cells) if len(found) == 1 for mark in found}


def _value(cell: Cell, found: re.Match[str]) -> Decimal:
    places, power = found["places"] or "", int(found["power"] or 0)
    # 1.59E+05 is how a narrow column shows 159176.
    if places and power > len(places):
        raise Unreadable(
            cell.line, f"{excerpt(cell.text)} may have been rounded; save it with all its digits"
        )
    return Decimal(f"{re.sub('[^0-9]', '', found['whole'])}.{places}e{power}")


def count(cell: Cell, unit: str, marks: set[str], separator: str) -> int | float | None:
    """A number of "cycles" or "bytes", or None for an empty cell. Only cycles may be a mean.

    `marks` are the file's decimal marks.
    """
    if _EMPTY.fullmatch(cell.text):
        return None
    shown = excerpt(cell.text, 40)
    values = {mark: _value(cell, found) for mark, found in _readings(cell).items()}
    if not values:
        raise Unreadable(cell.line, f"{shown} is not a number of {unit}; write one such as 159176")
    value = max(values.values())
    if value != min(values.values()):
        # As in 159.176. Counts are whole, unless the file gives a reason to doubt it.
        mark = min(values, key=values.__getitem__)
        english = unit == "cycles" and not marks and (mark, separator) == (".", ",")
        if english or mark in marks:
            raise Unreadable(
                cell.line,
                f"the mark in {shown} may be a thousands mark or a decimal mark; "
                f"write {value:f}, or {values[mark]:f}0",
            )
    if value >= LIMIT:
        raise Unreadable(cell.line, f"{shown} is too large for a number of {unit}")
    if unit == "bytes" and value % 1:
        raise Unreadable(cell.line, f"{shown} is not a whole number of bytes")
    return float(value) if value % 1 else int(value)
