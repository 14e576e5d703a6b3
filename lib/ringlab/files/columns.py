"""Which cells of a table are coefficients: not its header, its index or its notes."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ringlab.files.cells import BARE_HEX, MISSING, Cell, Unreadable, is_number, refusal
from ringlab.files.rows import (
    Row,
    check_marks,
    check_wrapping,
    counts,
    several_columns,
    without_blanks,
)
from ringlab.report import excerpt

_ROW_NUMBER = re.compile(r"|#|i|id|idx|index|no\.?|nr\.?|row|unnamed: 0.*", re.IGNORECASE)
_DEGREE = re.compile(r"[jkn]|deg(ree)?|exp(onent)?|power|pos(ition)?", re.IGNORECASE)
_VALUE = re.compile(r"[a-h]|coef+(icient)?|value", re.IGNORECASE)


def _has_numbered_header(rows: Sequence[Row]) -> bool:
    """Whether the first row is 0, 1, 2, ... as pandas names the columns."""
    if len(rows) < 2:
        return False
    first, second = rows[0].cells, rows[1].cells
    if first[0] == "" and counts(first[1:]):
        return second[0] != ""
    if not counts(first):
        return False
    if len(second) == len(first) + 1 and second[0] == "0":
        return len(first) != 2 or rows[0].separator == " "
    if len(first) == 1:
        # A lone 0 is a coefficient, unless it is written unlike all that follow.
        if all(re.search(r"\.0$", row.text) for row in rows[1:]) and rows[0].text == "0":
            raise Unreadable(
                rows[0].line, "0 may be a header or a coefficient; remove it, or write 0.0"
            )
        return rows[0].text == '"0"' and '"' not in rows[1].text
    if len(first) == 2 or len(second) != len(first) or counts(second, len(first)):
        return False
    if rows[0].typed and len(rows) == 2 and not rows[0].continued:
        raise Unreadable(
            rows[0].line,
            "0, 1, 2, ... may be a header or coefficients; remove it, or put all in brackets",
        )
    return not rows[0].typed and not rows[0].continued


def _is_index(name: str | None, rows: Sequence[Row]) -> bool:
    column = [row.cells[0] for row in rows]
    if name is not None and _ROW_NUMBER.fullmatch(name):
        label = len(rows) == 1 and not is_number(column[0])
        return label or counts(column) or counts(column, 1)
    named = name is not None and bool(_DEGREE.fullmatch(name))
    return counts(column) and (named or (len(rows) > 2 and name not in ("a", "b")))


def _heading(above: Sequence[Row], rows: Sequence[Row]) -> Row | None:
    """The last title line. Between a column's name and its values, a line is a damaged value."""
    if len(rows) > 1 and len(rows[0].cells) == len(rows[1].cells) == 1 and above:
        last, named = above[-1], len(above) > 1 and _VALUE.fullmatch(above[-2].text.strip('"'))
        if last.text == '""' or (named and re.fullmatch(r"([^\W\d]+ [-0-9]+)?", last.text)):
            raise refusal(Cell(last.line, " ".join(last.cells)))
    return next((row for row in reversed(above) if row.cells), None)


def _names(header: Row | None, first: Row, series: bool) -> list[str]:
    """One for each column, or none if the line above is only a title."""
    width = len(first.cells)
    if series:
        return ["", ""]
    if header is None or header.separator != first.separator:
        return []
    names = header.cells
    # pandas prints no name above the index.
    printed = first.separator == " " and first.cells[0] == "0" and (width == 2 or counts(names))
    if printed and len(names) == width - 1:
        return ["", *names]
    return names if width <= len(names) and (width == len(names) or not header.typed) else []


def _is_note(text: str) -> bool:
    return not (is_number(text) or re.match(r"\W*[0-9]", text) or BARE_HEX.fullmatch(text))


def _arranged(names: list[str], rows: list[Row]) -> tuple[list[str], list[Row]]:
    """Without the columns of notes, and with a column of degrees first."""
    if len(rows) < 2 or any(len(row.cells) > len(names) for row in rows):
        return names, rows
    grid = [row.cells + [""] * (len(names) - len(row.cells)) for row in rows]
    columns = list(zip(*grid, strict=True))
    kept = [
        i
        for i, column in enumerate(columns)
        if not all(map(_is_note, column)) or any(map(MISSING.fullmatch, column))
    ]
    # With the first column gone, nothing would tell the order of the rows.
    if 0 not in kept:
        return names, rows
    kept.sort(key=lambda i: not (_DEGREE.fullmatch(names[i]) or _ROW_NUMBER.fullmatch(names[i])))
    rows = [replace(row, cells=[c[i] for i in kept]) for row, c in zip(rows, grid, strict=True)]
    return [names[i] for i in kept], rows


def _check_index(name: str, rows: Sequence[Row]) -> None:
    """Name the row where a column that calls itself an index stops counting."""
    if _DEGREE.fullmatch(name) or _ROW_NUMBER.fullmatch(name):
        first = int(rows[0].cells[0] == "1" and not _DEGREE.fullmatch(name))
        for i, row in enumerate(rows, first):
            if not counts(row.cells[:1], i):
                raise Unreadable(
                    row.line,
                    f"the index is {excerpt(row.cells[0], 20)} where {i} is due; "
                    "give every coefficient a row, lowest degree first",
                )


def _data(names: list[str], rows: list[Row]) -> list[Row]:
    """The rows without their index, if what is left is one sequence of values."""
    width = max(len(row.cells) for row in rows)
    indexed = False
    while width > 1 and (names or not indexed) and _is_index(names[0] if names else None, rows):
        rows = [replace(row, cells=row.cells[1:] or [""]) for row in rows]
        names, width, indexed = names[1:], width - 1, True
    if width == 1:
        index_only = names and re.fullmatch(r"|degree|index|exponent", names[0].lower())
        if index_only and not indexed and counts([row.cells[0] for row in rows]):
            raise Unreadable(rows[0].line, "there is only an index; add the coefficients' column")
        return rows
    if names and len(rows) > 1:
        _check_index(names[0], rows)
    if len(rows) > 1 and (indexed or names):
        raise several_columns(rows[0], width)
    if names and not indexed and not counts(names) and (width == 2 or any(map(is_number, names))):
        raise several_columns(rows[0], width)
    if not names:
        check_marks(rows)
    if len(rows) > 1:
        check_wrapping(rows)
    return rows


def read(above: Sequence[Row], rows: list[Row]) -> list[Cell]:
    """The cells that hold coefficients. `above` are the title lines."""
    header = _heading(above, rows)
    series = len(rows) > 1 and bool(re.fullmatch(r"(Name: .*, )?dtype: \w+", rows[-1].text))
    rows = without_blanks(rows[:-1] if series else rows)
    if not rows:
        return []
    for row in rows:
        if any(re.fullmatch(r"\.{2,}|…", cell) for cell in row.cells):
            raise refusal(Cell(row.line, "..."))
    # A sheet's empty columns on the left. In a single row, they would be missing values.
    margin = min(next(i for i, cell in enumerate(row.cells) if cell) for row in rows)
    if len(rows) > 1 or len(rows[0].cells) == margin + 1:
        rows = [replace(row, cells=row.cells[margin:]) for row in rows]
        header = header and replace(header, cells=header.cells[margin:])
    if _has_numbered_header(rows):
        header, rows = rows[0], rows[1:]
    names, rows = _arranged(_names(header, rows[0], series), rows)
    for row in rows:
        # A table's only row may have a name.
        for text in row.cells[bool(names) and len(rows) == 1 :]:
            if text and not is_number(text.removesuffix(":")):
                raise refusal(Cell(row.line, text))
    return [Cell(row.line, text) for row in _data(names, rows) for text in row.cells]
