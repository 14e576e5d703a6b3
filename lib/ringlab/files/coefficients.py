"""A file of coefficients: titles, and then either a list in brackets or lines of values."""

import re
from itertools import islice

from ringlab.errors import InputError
from ringlab.files import columns, lists, prose, rows
from ringlab.files.cells import Unreadable, integers, is_hexadecimal
from ringlab.files.text import File, display_name, read_text
from ringlab.rings.ring import DEGREE_LIMIT

# Far more than any form of the longest polynomial needs, and few enough to parse in a moment.
_MOST_PIECES = 20 * DEGREE_LIMIT
_LABEL = re.compile(r"[ \t]*[^\W\d][\w() ]{0,60}[=:]|\"?(?i:coef\w*|values?)\"?[,;\t]")


def _trimmed(text: str) -> str:
    """Without the empty rows that a spreadsheet may add, by the million."""
    end = text.find("\n", len(text.rstrip(' \t\n,;"')))
    return text if end < 0 else text[:end]


def _plain(lines: list[str], originals: list[str], first: int) -> list[int]:
    declared = re.fullmatch(r'"?sep=([,;\t|: ])"?[,;]*', lines[0])
    separator = declared[1] if declared else None
    # A line that held only a comment is not an empty line.
    found = [
        rows.split(i + 1, line, separator)
        for i, line in enumerate(lines)
        if line.strip() or not originals[i].strip()
    ]
    above = [row for row in found[bool(declared) :] if row.line <= first]
    cells = columns.read(above, [row for row in found if row.line > first])
    values = integers(cells)
    if re.search(r"\bhex(adecimal)?\b", "\n".join(originals[:first]), re.IGNORECASE):
        for cell, value in zip(cells, values, strict=True):
            if abs(value) > 9 and not is_hexadecimal(cell.text):
                raise Unreadable(
                    cell.line, f"the title speaks of hexadecimal; if {cell.text} is, write 0x"
                )
    return values


def parse(text: str) -> list[int]:
    """The coefficients in a file's text; none if it has only titles and comments."""
    text = prose.keyboard(text)
    originals, text = text.split("\n"), _trimmed(prose.without_comments(text))
    lines, offset, letters = text.split("\n"), 0, 0
    for i, line in enumerate(lines):
        if line.strip() and (head := lists.start(text, offset)):
            return lists.read(text, head)
        # One letter is a column's name; a second may be hexadecimal.
        letters += bool(re.fullmatch("[a-fA-F]", line.strip()))
        if letters > 1 or not prose.is_title(line):
            if i == len(lines) - 1 and (label := _LABEL.match(line)):
                lines[i] = line[label.end() :]
            return _plain(lines, originals, i) if re.search(r'[^\s,;"]', text[offset:]) else []
        offset += len(line) + 1
    return []


def read_coefficients(path: File) -> list[int]:
    """The integers in a file, in its order and not reduced. "-" is standard input.

    docs/coefficient-files.md lists the forms. Anything else raises InputError, with the line.
    """
    name, text = display_name(path), _trimmed(read_text(path))
    if any(islice(re.finditer(r"\w+|[^\w ]", text), _MOST_PIECES, None)):
        raise InputError(f"{name} is too long: no ring has more than {DEGREE_LIMIT:,} coefficients")
    try:
        values = parse(text)
    except Unreadable as error:
        raise InputError(f"{name}, {error}") from None
    if not values:
        advice = "a Sage polynomial with f.list()" if re.search(r"\^|\*x", text) else "zero as 0"
        raise InputError(f"{name} holds no coefficients; write them as integers, and {advice}")
    return values
