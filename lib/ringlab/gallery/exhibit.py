"""One figure or table, with the data behind it."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, NamedTuple

from ringlab.figures.style import Picture
from ringlab.figures.tables import table_picture
from ringlab.gallery.latex import figure, latex
from ringlab.report import Table

FORMATS = "svg", "pdf", "png", "csv", "tex"
CAPTIONS = "caption.txt", "figure.tex"
PAGE = 48
"""The most rows that a page of print holds."""

_DETAILS = "conditions", "warning", "why", "note"
"""Columns of the CSV file alone. The other formats say these things in their notes."""

TRANSCRIBED = "The published figures are model-transcribed."


def _csv_cell(value: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{value}" if isinstance(value, str) and value[:1] in tuple("=+-@\t\r") else value


class Style(NamedTuple):
    """What a paper or a talk may want of the files."""

    bare: bool = False
    """The pictures leave their titles and notes to captions."""
    cite: bool = False
    """The LaTeX tables cite the source of each row."""

    @property
    def suffixes(self) -> tuple[str, ...]:
        return FORMATS + CAPTIONS if self.bare else FORMATS


@dataclass(frozen=True)
class Exhibit:
    """One figure or table: its rows of data, the notes below it, and how to draw it.

    A notebook shows `picture()` or `table`, and `files` gives every format.
    """

    name: str
    section: str
    title: str
    rows: Sequence[Mapping[str, Any]] = field(repr=False)
    notes: Sequence[str] = field(repr=False)
    draw: Callable[..., Picture] | None = field(default=None, repr=False)
    """Draws the picture, given the keyword `bare`. If it is None, the table is drawn."""
    cells: Sequence[Mapping[str, Any]] = field(default=(), repr=False)
    """The rows as people read them, if those of the CSV file will not do."""
    cites: Sequence[str] = field(default=(), repr=False)
    """A key of BibTeX for each row, or the empty text."""

    @property
    def table(self) -> Table:
        shown = self.cells or self.rows
        rows = ({key: row[key] for key in row if key not in _DETAILS} for row in shown)
        return Table(rows, self.title, "\n".join(self.notes))

    def picture(self, bare: bool = False) -> Picture:
        return self.draw(bare=bare) if self.draw else table_picture(self.name, self.table, bare)

    @property
    def caption(self) -> str:
        """What a bare picture leaves out."""
        return " ".join([f"{self.title}.", *self.notes])

    def csv(self) -> str:
        text = io.StringIO()
        lines: list[Iterable[Any]] = [self.rows[0].keys(), *(row.values() for row in self.rows)]
        # With every text quoted, no guess at the separator can make a formula of its tail.
        writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_STRINGS)
        writer.writerows(map(_csv_cell, line) for line in lines)
        return text.getvalue()

    def files(self, style: Style) -> dict[str, bytes]:
        picture = self.picture(style.bare)
        found = {suffix: picture.for_print(f".{suffix}") for suffix in FORMATS[:3]}
        texts = {
            "csv": self.csv(),
            "tex": latex(self.table, self.name, self.cites if style.cite else ()),
        }
        if style.bare:
            captions = f"{self.caption}\n", figure(self.name, self.caption)
            texts |= zip(CAPTIONS, captions, strict=True)
        found |= {suffix: text.encode() for suffix, text in texts.items()}
        return {f"{self.name}.{suffix}": data for suffix, data in found.items()}


class Footnotes:
    """Letters that tie rows to their warnings."""

    def __init__(self) -> None:
        self._marks: dict[str, str] = {}

    def mark(self, *warnings: str) -> str:
        """Give these warnings letters, and return what follows their row's label: " [a,c]"."""
        for text in filter(None, warnings):
            laps, letter = divmod(len(self._marks), 26)
            self._marks.setdefault(text, chr(ord("a") + letter) * (laps + 1))
        marks = sorted({self._marks[text] for text in warnings if text})
        return f" [{','.join(marks)}]" if marks else ""

    def notes(self) -> list[str]:
        return [f"[{mark}] {text}" for text, mark in self._marks.items()]


def fixed(value: float, places: int = 2) -> Decimal:
    return Decimal(f"{value:.{places}f}")


def pages[T](items: Iterable[T], most: int = PAGE) -> Iterator[tuple[str, str, list[T]]]:
    """Split the items into pages of about equal length.

    Each comes as (suffix of the name, suffix of the title, items), such as ("-2", " (2 of 3)", …).
    A single page has empty suffixes.
    """
    items = list(items)
    count = -(-len(items) // most)
    for i in range(count):
        part = items[len(items) * i // count : len(items) * (i + 1) // count]
        yield (f"-{i + 1}", f" ({i + 1} of {count})", part) if count > 1 else ("", "", part)
