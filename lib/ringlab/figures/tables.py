"""A table as a picture, with three rules as in print."""

import re
from collections.abc import Sequence

from ringlab.figures.page import MARGIN, Page, height, width, wrapped
from ringlab.figures.style import FAINT, WIDTH
from ringlab.report import Table

_GAP, _NARROWEST = 0.17, 5.2


def _widths(columns: Sequence[Sequence[str]]) -> list[float]:
    """Headings wrap first, and then the longest cells, until the table fits a page."""
    bodies = [max(map(width, column[1:]), default=0) for column in columns]
    whole = [width(column[0], bold=True) for column in columns]
    words = [width(re.sub(" (?!=)", "\n", column[0]), bold=True) for column in columns]
    for heads, limit in (whole, 9.0), (words, 9.0), (words, 2.4), (words, 1.9):
        widths = [
            max(head, min(body, limit), 0.01) for head, body in zip(heads, bodies, strict=True)
        ]
        if sum(widths) + _GAP * len(widths) + 2 * MARGIN <= WIDTH:
            break
    return widths


def table_picture(name: str, table: Table, bare: bool = False) -> Page:
    """The title, the rows and the notes."""
    cells, numeric = table.grid()
    widths = _widths(list(zip(*cells, strict=True)))
    inches = max(sum(widths) + _GAP * len(widths) + 2 * MARGIN, _NARROWEST)
    gap = (inches - 2 * MARGIN - sum(widths) - _GAP) / max(len(widths) - 1, 1)
    alt = f"{table.title}: a table of {len(table.rows)} rows."
    with Page(name, alt, inches, bare) as page:
        page.title(table.title)
        page.rule(1.1)
        for i, row in enumerate(cells):
            texts = [wrapped(t, room, bold=not i) for t, room in zip(row, widths, strict=True)]
            tall = max(map(height, texts)) + (0.04 if i else 0.1)
            x, weight = MARGIN + _GAP / 2, "normal" if i else "bold"
            for text, room, right in zip(texts, widths, numeric, strict=True):
                side = "right" if right else "left"
                anchor = x + room if right else x
                page.text(anchor, page.y + tall / 2, text, ha=side, weight=weight)
                x += room + gap
            page.y += tall
            if 0 < i < len(table.rows):
                page.rule(0.3, FAINT)
            elif i < len(table.rows):
                page.rule(0.6)
        page.rule(1.1)
        page.notes(table.note.splitlines())
    return page
