"""Lines of values: their cells, and whether they can be read one after another."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

from ringlab.files.cells import Cell, Unreadable, refusal
from ringlab.report import excerpt

_THOUSANDS = re.compile(r"[+-]?(?:0|[1-9][0-9]{0,2}(?:[, ][0-9]{3}){0,2}|[1-4](?:,[0-9]{3}){3})")


@dataclass(frozen=True)
class Row:
    line: int
    text: str
    cells: list[str]
    """Without the empty ones at the end."""
    separator: str

    @property
    def typed(self) -> bool:
        """Whether it is spaced as people and programs write lists, and no spreadsheet does."""
        return self.separator == " " or self.separator + " " in self.text

    @property
    def continued(self) -> bool:
        return self.text.endswith((",", ";"))


def split(line: int, text: str, separator: str | None = None) -> Row:
    """A line's cells. Semicolons and tabs outrank commas, which may then be decimal marks."""
    text = text.strip(" ")
    if ", " in text or ",\t" in text:
        text = text.replace("\t", " ").strip().removesuffix(";")
    unquoted = re.sub(r'"[^"]*"', "", text)
    separator = separator or next((mark for mark in ";\t," if mark in unquoted), " ")
    if separator == "\t" and text.startswith("\t") and re.search(r"[0-9][, ]", text):
        return split(line, text.lstrip("\t"))
    try:
        cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        cells = text.split(separator)
    cells = [cell.strip().strip("'") for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return Row(line, text.rstrip(), cells, separator)


def _ordinal(cell: str) -> Decimal | None:
    found = re.fullmatch(r"((?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE]\+[0-9]{1,2})?):?", cell)
    return Decimal(found[1]) if found else None


def counts(cells: Sequence[str], first: int = 0) -> bool:
    """Whether these are 0, 1, 2, ..."""
    return all(_ordinal(cell) == i for i, cell in enumerate(cells, first))


def without_blanks(rows: list[Row]) -> list[Row]:
    """An empty line may be an empty cell, or the end of a polynomial, so it needs a reason."""
    filled = [row for row in rows if row.cells]
    spaced = len(filled) > 2 and not any(a.cells and b.cells for a, b in pairwise(rows))
    indexed = all(len(row.cells) == 2 for row in filled) and counts([r.cells[0] for r in filled])
    for before, row in pairwise(rows):
        wraps = not row.text and before.continued and len(before.cells) > 1
        if before.cells and not (row.cells or indexed or wraps or (spaced and not row.text)):
            raise Unreadable(
                row.line,
                "an empty line may be a missing value or the start of another polynomial; "
                "write 0 there, or remove it",
            )
    return filled


def several_columns(row: Row, count: int) -> Unreadable:
    return Unreadable(
        row.line,
        f"{excerpt(row.text, 40)} has {count} columns of data, or a mark inside a number; "
        "keep one column, after an index 0, 1, 2, ... if you like, or put all in brackets",
    )


def check_marks(rows: Sequence[Row]) -> None:
    """Refuse lines that may each be one number with thousands marks."""
    marked = [row for row in rows if len(row.cells) > 1]
    if not marked or not all(_THOUSANDS.fullmatch(row.text) for row in rows):
        return
    if len(rows) > 1 or re.match(r"[+-]?[0-9]{1,2},", rows[0].text):
        raise refusal(Cell(marked[0].line, marked[0].text))


def check_wrapping(rows: Sequence[Row]) -> None:
    """Refuse rows that are more likely a table than one long line, wrapped."""
    widest = max(rows, key=lambda row: len(row.cells))
    width = len(widest.cells)
    if re.fullmatch(r"(0x)?0{4,}:?", rows[0].cells[0]) and len(rows[0].cells[0]) > max(
        map(len, rows[0].cells[1:]), default=99
    ):
        raise Unreadable(rows[0].line, "the first column looks like addresses; remove it")
    for row in rows[:-1]:
        if row.continued and (widest.typed or not rows[-1].continued) and row.typed:
            continue
        if row.continued and len(row.cells) < width:
            raise refusal(Cell(row.line, ""))
        if row.continued and not rows[-1].continued:
            continue
        if width == 2:
            raise several_columns(widest, 2)
        if len(row.cells) < 3:
            raise Unreadable(
                row.line,
                f"{excerpt(row.text, 40)} is shorter than line {widest.line}, so it may be a "
                "length or a heading; remove it, or put all the values in brackets",
            )
