"""A sheet with named columns, as spreadsheets save it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ringlab.files.cells import Cell, Unreadable
from ringlab.report import excerpt

_SEPARATORS = ",;\t|"
_UNIT = re.compile(r"(.+?)\s*(?:\((.*)\)|\[(.*)\]|(?:,| in |[ _/-])\s*(bytes?|[kmg]i?b|b))")
_WHOLE_UNITS = {"", "b", "byte", "bytes", "cycle", "cycles", "cc", "mean", "median", "avg", "min"}

type _Row = tuple[int, list[str]]


@dataclass(frozen=True)
class Sheet:
    separator: str
    rows: list[dict[str, Cell]]
    """Each has a cell for every column that was found."""
    ignored: list[str]
    """The headings of the other columns."""


def plain(text: str) -> str:
    """Letters and digits in lower case, by which names are compared."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).casefold())


def tidy(cell: str) -> str:
    """On one line, and without the invisible marks that can reorder a line of text."""
    kept = (c for c in " ".join(cell.split()) if unicodedata.category(c) not in ("Cc", "Cf"))
    return unicodedata.normalize("NFC", "".join(kept)).strip()


def _rows(lines: Sequence[str], separator: str, first: int) -> Iterator[_Row]:
    """Rows that hold something, from this line on, each with the number of its first line."""
    # Typed files have spaces after a closing quote, which the strict reader refuses.
    text = re.sub(rf'(?m)(?<=") +(?={re.escape(separator)}|$)', "", "\n".join(lines[first - 1 :]))
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    line = first
    try:
        for cells in reader:
            if any(map(tidy, cells)):
                yield line, list(map(tidy, cells))
            line = first + reader.line_num
    except csv.Error:
        raise Unreadable(
            line, 'a quoted cell does not end at a separator; close it, and write "" for a quote'
        ) from None


def _column(heading: str, names: Mapping[str, str]) -> tuple[str | None, str]:
    """Which column a heading such as "Stack (bytes)" names, and its unit."""
    if plain(heading) not in names and (found := _UNIT.fullmatch(heading.lower())):
        return names.get(plain(found[1])), found[found.lastindex or 0].strip()
    return names.get(plain(heading)), ""


def _header(lines: Sequence[str], names: Mapping[str, str], needed: set[str]) -> tuple[int, str]:
    """The first line that names the needed columns, and its separator."""
    best: tuple[int, set[str]] = 1, set()
    for number, line in enumerate(lines[:200], 1):
        for separator in _SEPARATORS:
            cells = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True))
            found = {_column(tidy(cell), names)[0] or "" for cell in cells} - {""}
            if needed <= found:
                return number, separator
            best = max(best, (number, found), key=lambda candidate: len(candidate[1]))
    missing = " or ".join(sorted(needed - best[1]))
    raise Unreadable(
        best[0],
        f"found no column named {missing}; one line must name {', '.join(sorted(needed))}, "
        "with commas, semicolons or tabs between them",
    )


def _places(header: _Row, names: Mapping[str, str], counts: Sequence[str]) -> dict[str, int]:
    """Where each column is. Of two headings for one column, its own name wins."""
    line, headings = header
    places = {}
    for key in dict.fromkeys(names.values()):
        found = [i for i, heading in enumerate(headings) if _column(heading, names)[0] == key]
        found = [i for i in found if plain(headings[i]) == key] or found
        if len(found) > 1:
            both = " and ".join(excerpt(headings[i]) for i in found[:2])
            raise Unreadable(line, f"{both} may both be the {key}; rename or remove one")
        for i in found:
            if key in counts and _column(headings[i], names)[1] not in _WHOLE_UNITS:
                cause = f"{excerpt(headings[i])} has a unit; give whole cycles and bytes"
                raise Unreadable(line, f"{cause}, under the heading {key}")
            places[key] = i
    return places


def _check_width(row: _Row, headings: Sequence[str], counted: Sequence[int], comma: bool) -> None:
    """Refuse a row whose cells may have slipped, as they do after a bare 159,176."""
    line, cells = row
    for i in counted:
        pair = ",".join(cells[i : i + 2])
        # Two small sizes side by side are usual, and a count of under 1,000 cycles is not.
        suspect = len(cells) > len(headings) or i == counted[0]
        if comma and suspect and re.fullmatch(r"[1-9][0-9]{0,2},[0-9]{3}", pair):
            raise Unreadable(
                line,
                f"{pair} may be one number or two; write {pair.replace(',', '')} for one, "
                f"or {cells[i]}.0 for the first of two",
            )
    if any(cells[len(headings) :]):
        raise Unreadable(
            line,
            f"there are {len(cells)} cells under {len(headings)} headings; "
            "put quotes around a cell that holds the separator",
        )


def read(
    text: str, columns: Mapping[str, Sequence[str]], needed: set[str], counts: Sequence[str]
) -> Sheet:
    """The rows below the header. `columns` gives each column's other names.

    `counts` are the columns of numbers, and the first of them is needed.
    """
    lines = text.split("\n")
    names = {plain(name): key for key, others in columns.items() for name in (key, *others)}
    first, separator = _header(lines, names, needed)
    header, *body = _rows(lines, separator, first)
    places, headings = _places(header, names, counts), header[1]
    rows = []
    for line, cells in body:
        filled = [cell for cell in cells if cell]
        comment = filled[0].startswith("#") and len(filled) < len(needed)
        if not comment and list(map(plain, cells)) != list(map(plain, headings)):
            counted = [places[key] for key in counts if key in places]
            _check_width((line, cells), headings, counted, separator == ",")
            cells += [""] * len(headings)
            rows.append({key: Cell(line, cells[i]) for key, i in places.items()})
    ignored = [name for i, name in enumerate(headings) if name and i not in places.values()]
    return Sheet(separator, rows, ignored)
