"""Rows of cells, as the csv module splits them."""

import csv
import re
from collections.abc import Iterator

from ringlab.files.text import Piece

type Row = list[Piece]


def separator(line: str) -> str:
    """The first of semicolon, tab, comma and | that stands between cells, or else a space."""
    bare = re.sub(r'"[^"]*"|(?<=,)\s+', "_", line)
    # A mark at either end of the line counts only if there is none inside it.
    for text in bare.strip(" \t;"), bare:
        for mark in ";\t,|":
            if mark in text:
                return mark
    return " "


def rows(body: Piece, delimiter: str) -> Iterator[Row]:
    """Every row, with its cells stripped. A quoted cell may span lines."""
    # Typed files have spaces after a closing quote, which the strict reader refuses.
    lines = re.sub(r'(?m)(?<=") +(?=[;\t,|]|$)', "", body.text).split("\n")
    reader = csv.reader(
        (line + "\n" for line in lines), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    start = body
    try:
        for cells in reader:
            yield [start.saying(cell.strip()) for cell in cells or [""]]
            start = Piece(body.file, body.line + reader.line_num, "")
    except csv.Error:
        raise start.refusal(
            'a quoted cell does not end at a separator; close it, and write "" for a quote'
        ) from None
