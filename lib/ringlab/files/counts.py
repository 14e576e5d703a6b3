"""Counts of cycles and bytes, with the thousands marks and decimal marks of any locale."""

import re
import unicodedata
from collections.abc import Iterable

from ringlab.files.text import Piece
from ringlab.files.values import unrounded

LIMIT = 10**15
_EMPTY = re.compile(r"(?i)[-–—?]*|n/?a|n\.a\.|#n/a|nan|none|null")


def _readings(cell: Piece) -> dict[str, str]:
    """The number as Python writes it, for each decimal mark that the cell allows."""
    text = unicodedata.normalize("NFKC", cell.text).lower()
    text = re.sub(r"^['+]| ?(cycles|bytes|b)$", "", text)
    readings = {}
    for decimal, other in ".,", ",.":
        # Groups of two are Indian: 1,59,176.
        grouped = rf"[1-9]\d{{0,2}}([{other} '’_])((\d{{3}}\1)*|(\d\d\1)*)\d{{3}}([{decimal}]\d+)?"
        if re.fullmatch(rf"{grouped}|\d+([{decimal}]\d+)?(e[+-]?\d\d?)?", text):
            readings[decimal] = re.sub(f"[{other} '’_]", "", text).replace(decimal, ".")
    return readings


def decimal_marks(cells: Iterable[Piece]) -> set[str]:
    """The decimal marks that these cells prove to be in use, as 1.234.567 proves a comma."""
    return {mark for found in map(_readings, cells) if len(found) == 1 for mark in found}


def count(cell: Piece, unit: str, marks: set[str], separator: str) -> int | float | None:
    """A number of "cycles" or "bytes", or None for an empty cell. Only cycles may have a fraction.

    `marks` are the decimal marks that the file is known to use, and `separator` is between its
    cells.
    """
    if _EMPTY.fullmatch(cell.text):
        return None
    readings = _readings(cell)
    if not readings:
        raise cell.refusal(f"{cell.quoted} is not a number of {unit}; write one such as 159176")
    if max(map(float, readings.values())) >= LIMIT:
        raise cell.refusal(f"{cell.quoted} is too large for a number of {unit}")
    values = {mark: unrounded(cell, text) for mark, text in readings.items()}
    # 159.176 has two readings. We take the larger, in which the mark is for thousands, unless the
    # file gives a reason to think that it is a decimal mark.
    value = max(values.values())
    mark = min(values, key=lambda decimal: values[decimal])
    english = unit == "cycles" and not marks and (mark, separator) == (".", ",")
    if value != values[mark] and (english or mark in marks):
        raise cell.refusal(
            f"the mark in {cell.quoted} may be a thousands mark or a decimal mark; "
            f"write {value:f}, or {values[mark]:f}0"
        )
    if unit == "bytes" and value % 1:
        raise cell.refusal(f"{cell.quoted} is not a whole number of bytes")
    return float(value) if value % 1 else int(value)
