"""A sheet with named columns, as spreadsheets save it."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

from ringlab.files import delimited, prose
from ringlab.files.delimited import Row
from ringlab.files.text import Piece

_UNIT = re.compile(r"(.+?)\s*(\(.*\)|\[.*\]|(?:,| in |[ _/-])\s*(?:bytes?|[kmg]i?b|b))")
_WHOLE_UNITS = r"(in)?(|b|bytes?|cycles?|cc|mean|median|avg|min)"


def plain(text: str) -> str:
    """The letters and digits of a name in lower case, by which names are compared."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).casefold())


def tidy(cell: str) -> str:
    """A cell's text on one line, without the invisible marks that can reorder a line of text."""
    text = " ".join(cell.split())
    joiners = "\u200c\u200d"
    kept = (c for c in text if c in joiners or unicodedata.category(c) not in ("Cc", "Cf"))
    return unicodedata.normalize("NFC", "".join(kept)).strip()


def _column(heading: str, names: Mapping[str, str]) -> tuple[str | None, str]:
    """Which column a heading such as "Stack (bytes)" names, and its unit."""
    if plain(heading) not in names and (found := _UNIT.fullmatch(heading[:200].lower())):
        return names.get(plain(found[1])), plain(found[2])
    return names.get(plain(heading)), ""


def _from_header(whole: Piece, names: Mapping[str, str], needed: set[str]) -> tuple[Piece, str]:
    """The text from the first line that names the needed columns, and that line's separator."""
    lines = whole.lines()[:200]
    closest, lacking = whole, needed
    offset = 0
    for i, line in enumerate(lines):
        mark = delimited.separator(line.text)
        missing = needed - {_column(cell.strip(' "'), names)[0] for cell in line.text.split(mark)}
        if not missing:
            for title in (above for above in lines[:i] if not prose.is_blank(above.text)):
                title.skip("the text")
            return whole.after(offset), mark
        if len(missing) < len(lacking):
            closest, lacking = line, missing
        offset += len(line.text) + 1
    raise closest.refusal(
        f"found no column named {' or '.join(sorted(lacking))}; one line must name "
        f"{', '.join(sorted(needed))}, with commas, semicolons or tabs between them"
    )


def _places(header: Row, names: Mapping[str, str], counts: Sequence[str]) -> dict[str, int]:
    """Where each column is. Of two headings for one column, its own name wins."""
    places: dict[str, int] = {}
    for key in dict.fromkeys(names.values()):
        found = [i for i, cell in enumerate(header) if _column(cell.text, names)[0] == key]
        exact = [i for i in found if plain(header[i].text) == key]
        for i in exact or found:
            cell = header[i]
            if key in places:
                both = f"{header[places[key]].quoted} and {cell.quoted}"
                raise cell.refusal(f"{both} may both be the {key}; rename or remove one")
            if key in counts and not re.fullmatch(_WHOLE_UNITS, _column(cell.text, names)[1]):
                raise cell.refusal(f"{cell.quoted} has a unit; give whole cycles and bytes")
            places[key] = i
    for i, cell in enumerate(header):
        if cell.text and i not in places.values():
            cell.skip("the column")
    return places


def _check_width(row: Row, width: int, counted: Sequence[int], comma: bool) -> None:
    """Refuse a row whose cells may have slipped, as they do after a bare 159,176."""
    # Two small sizes side by side are usual, and a count of under 1,000 cycles is not.
    suspects = counted if len(row) > width else counted[:1]
    for i in suspects:
        pair = ",".join(cell.text for cell in row[i : i + 2])
        if comma and re.fullmatch(r"[1-9]\d{0,2},\d{3}", pair):
            raise row[0].refusal(
                f"{pair} may be one number or two; write {pair.replace(',', '')} for one, "
                f"or {row[i].text}.0 for the first of two"
            )
    if any(cell.text for cell in row[width:]):
        raise row[0].refusal(
            f"there are {len(row)} cells under {width} headings; "
            "put quotes around a cell that holds the separator"
        )


def read(
    whole: Piece, columns: Mapping[str, Sequence[str]], needed: set[str], counts: Sequence[str]
) -> tuple[list[dict[str, Piece]], str]:
    """The rows below the header, each as a dictionary of cells, and the separator between cells.

    `columns` gives the other names of each column, and the header must have those in `needed`.
    `counts` are the columns of numbers, of which the first must be needed.
    """
    names = {plain(name): key for key, others in columns.items() for name in (key, *others)}
    body, mark = _from_header(whole, names, needed)
    rows = ([cell.saying(tidy(cell.text)) for cell in row] for row in delimited.rows(body, mark))
    header = next(rows)
    found = []
    places = _places(header, names, counts)
    counted = [places[key] for key in counts if key in places]
    for row in rows:
        filled = [cell.text for cell in row if cell.text]
        if not filled or (filled[0].startswith(("#", "```")) and len(filled) < len(needed)):
            continue
        if [plain(cell.text) for cell in row] != [plain(cell.text) for cell in header]:
            _check_width(row, len(header), counted, mark == ",")
            row += [row[0].saying("")] * len(header)
            found.append({key: row[i] for key, i in places.items()})
    return found, mark
