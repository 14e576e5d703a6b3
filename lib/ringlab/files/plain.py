"""Values without brackets: a row, a column, rows that wrap, or a table with one column of data."""

import re
from collections.abc import Collection, Sequence
from itertools import chain, pairwise

from ringlab.files import delimited
from ringlab.files.delimited import Row
from ringlab.files.text import Piece
from ringlab.files.values import GROUPED, HEX, MISSING, is_number, refusal
from ringlab.rings.foreign import numbered_in_order

# An index that starts at 1 may have lost degree 0, unless its name says that it numbers rows.
_ROW_NUMBER = r"(?i:#|id|n[or]\.?|row)"
_INDEX = (
    rf"(?i:[ijkn]|idx|index|unnamed: 0.*|deg(ree)?|exp(onent)?|power|pos(ition)?|{_ROW_NUMBER})"
)
_BRACKETS = "put the coefficients alone in brackets"


def _split(line: Piece) -> Row:
    """The cells of a line, without the empty ones at its end."""
    mark = delimited.separator(line.text)
    text = line.text.strip().removesuffix(";") if mark in ", " else line.text
    [row] = delimited.rows(line.saying(text), mark)
    while len(row) > 1 and not row[-1].text:
        row.pop()
    return row


def _counts_up(cells: Sequence[Piece], first: int = 0, step: int = 1) -> bool:
    """Whether these are 0, 1, 2, …, also as floats or with a colon after each."""
    texts = [cell.text.removesuffix(":").replace(",", ".") for cell in cells]
    numbers = [float(t) if re.fullmatch(r"\d+(\.\d+)?([eE]\+\d+)?", t) else None for t in texts]
    return numbers == list(range(first, first + step * len(cells), step))


def _check_no_gap(cells: Sequence[Piece]) -> None:
    """Refuse values that are not on consecutive lines."""
    for before, cell in pairwise(cells):
        if cell.line > before.line + 1:
            raise Piece(cell.file, before.line + 1, "").refusal(
                "an empty line or a comment among the values may be a missing value or the start "
                f"of another polynomial; remove it, write 0 there, or {_BRACKETS}"
            )


def _is_index(name: str, column: Row, leftmost: bool) -> bool:
    """Whether a column numbers the rows. One whose name says so must leave no number out."""
    if not (re.fullmatch(_INDEX, name) or (leftmost and not name)):
        return leftmost and len(column) > 2 and name not in ("a", "b") and _counts_up(column)
    first = 1 if column[0].text == "1" and re.fullmatch(_ROW_NUMBER, name) else 0
    for due, cell in enumerate(column, first):
        if not _counts_up([cell], due):
            raise cell.refusal(
                f"the index is {cell.quoted} where {due} is due; "
                "give every coefficient a row, from degree 0 up"
            )
    return True


def _table(header: Row, rows: Sequence[Row]) -> Row:
    """The one column that is neither an index nor notes."""
    width = max(map(len, [header, *rows]))
    padded = [row + [row[0].saying("")] * (width - len(row)) for row in [header, *rows]]
    columns = [column for column in zip(*padded, strict=True) if any(c.text for c in column)]
    data: list[Row] = []
    indexed = False
    for i, (name, *column) in enumerate(columns):
        # Words in the first column are no notes: they may name the degrees, in any order.
        if i > 0 and not any(re.match(rf"\W*\d|({HEX}|{MISSING})$", cell.text) for cell in column):
            name.skip("the column")
        elif len(columns) > 1 and _is_index(name.text, column, leftmost=i == 0):
            indexed = True
        else:
            data.append(column)
    if len(data) != 1:
        raise rows[0][0].refusal(
            f"there are {len(data)} columns of data; keep one, after an index 0, 1, 2, … if you "
            f"like, or {_BRACKETS}"
        )
    if not indexed:
        _check_no_gap(data[0])
    return data[0]


def _row(header: Row, row: Row) -> Row:
    """A single row, which may have a label. Names with numbers in them must be in order."""
    if len(header) == len(row) and not header[0].text:
        row[0].skip("the row's label")
        header, row = header[1:], row[1:]
    names = [name.text for name in header]
    if len(row) > 1 and re.search(r"\d", "".join(names)) and not numbered_in_order(names):
        raise header[0].refusal(f"the columns are not named 0, 1, 2, … in order; {_BRACKETS}")
    return row


def _wrapped(lines: Sequence[Piece], rows: Sequence[Row], commented: Collection[int]) -> Row:
    """A column, or rows that are read one after another, unless they are more likely a table."""
    width = max(map(len, rows))
    starts = [row[0] for row in rows]
    cells = [cell for row in rows for cell in row]
    for cell in cells:
        if not (is_number(cell.text) or re.fullmatch(HEX, cell.text)):
            raise refusal(cell)
    _check_no_gap(starts)
    if width == 1:
        # The header that pandas gives a nameless series shows only if it is unlike the values.
        first, *others = (line.text for line in lines)
        among_floats = first == "0" and all(text.endswith(".0") for text in others)
        if among_floats or (first == '"0"' and '"' not in others[0]):
            raise cells[0].refusal(f"0 may be a header or a coefficient; remove it, or {_BRACKETS}")
        return cells
    numbered = _counts_up(starts) or _counts_up(starts, 1) or _counts_up(starts, step=width - 1)
    address = re.fullmatch("(0x)?0{4,}", cells[0].text) and len(cells[0].text) > len(cells[1].text)
    if (numbered and len(rows) > 2) or address:
        raise cells[0].refusal(f"the first column may be an index or addresses; {_BRACKETS}")
    if len(rows[0]) > 2 and _counts_up(rows[0]) and not _counts_up(rows[0] + rows[1]):
        raise cells[0].refusal(f"0, 1, 2, … may be a header or values; remove it, or {_BRACKETS}")
    # A list ends a line with a comma when it goes on, and a spreadsheet when a cell is empty.
    ends = [line.text.rstrip().endswith((",", ";")) for line in lines]
    if all(ends[:-1]) and (not ends[-1] or ", " in lines[0].text):
        return cells
    for line, row, ended in zip(lines[:-1], rows, ends, strict=False):
        if ended and len(row) < width:
            raise refusal(line.saying(""))
        if len(row) < 3 or line.line in commented:
            raise line.refusal(
                f"{line.quoted} may be a length, a row of a table or a polynomial of its own; "
                f"keep one column, or {_BRACKETS}"
            )
    return cells


def _header(title: Piece | None, lines: Sequence[Piece]) -> tuple[Row, Sequence[Piece]]:
    """The names of the columns, if they have any, and the lines below them."""
    first = _split(lines[0])
    second = _split(lines[1]) if len(lines) > 1 else first
    # pandas numbers its columns, names no index, and prints a series with its type at the end.
    if len(lines) > 1 and lines[-1].text.startswith(("dtype: ", "Name: ")):
        return [first[0].saying("")] * 2, lines[:-1]
    if not first[0].text and second[0].text and _counts_up(first[1:]):
        return first, lines[1:]
    # A printed frame has an indented header, with no name above its index.
    if lines[0].text[0] == " " and second[0].text == "0" and len(second) == len(first) + 1:
        title, lines, first = lines[0], lines[1:], second
    mark = delimited.separator(lines[0].text)
    if title and delimited.separator(title.text) == mark:
        names = _split(title)
        if mark == title.text[0] == " " and first[0].text == "0" and len(names) == len(first) - 1:
            return [title.saying(""), *names], lines
        typed = mark == " " or ", " in title.text
        if len(names) == len(first) or (len(names) > len(first) and not typed):
            return names, lines
    return [], lines


def cells(title: Piece | None, lines: Sequence[Piece], commented: Collection[int]) -> Row:
    """The coefficients' cells, in lines that are not blank. `title` is the last line above them."""
    # If every line could be one number with thousands marks, we cannot split at those marks.
    if all(re.fullmatch(rf"[+-]?\d{{1,3}}|{GROUPED}", line.text.strip()) for line in lines):
        marked = [line for line in lines if re.search(r"\d[, ]\d", line.text)]
        if marked and (len(lines) > 1 or re.match(r"[+-]?\d\d?,", lines[0].text)):
            raise refusal(marked[0].saying(marked[0].text.strip()))
    header, lines = _header(title, lines)
    rows = list(map(_split, lines))
    for cell in chain.from_iterable(rows):
        if ".." in cell.text:
            raise refusal(cell)
    indexed = len(header) == 2 or any(re.fullmatch(_INDEX, name.text) for name in header)
    if len(rows) == 1 and not (indexed and len(header) > 1):
        return _row(header, rows[0])
    if len(header) > 1:
        return _table(header, rows)
    if (
        header
        and header[0].text.lower() in ("degree", "index")
        and _counts_up([r[0] for r in rows])
    ):
        raise header[0].refusal("there is only an index; add the column of coefficients")
    # A spreadsheet may have empty columns to the left of the data.
    margin = min(next((i for i, cell in enumerate(row) if cell.text), 0) for row in rows)
    rows = [row[margin:] for row in rows]
    if max(map(len, rows)) == 2 and len(rows) > 2 and _counts_up([row[0] for row in rows]):
        return _table([lines[0].saying("")] * 2, rows)
    return _wrapped(lines, rows, commented)
