"""Tables that read well in a terminal and in a notebook, and numbers as prose writes them."""

import html
from collections.abc import Iterable, Mapping
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


def power(base: object, exponent: int) -> str:
    """`power("x", 12)` is x¹², and `power("x", 1)` is x."""
    if exponent == 1:
        return f"{base}"
    return f"{base}{str(exponent).translate(_SUPERSCRIPTS)}"


def ordinal(n: int) -> str:
    """The number with its English suffix: 1st, 2nd, 3rd, 512th."""
    if n % 100 in (11, 12, 13):
        return f"{n}th"
    suffix = {1: "st", 2: "nd", 3: "rd"}.get(n % 10, "th")
    return f"{n}{suffix}"


def excerpt(text: object, width: int = 60) -> str:
    """A user's text, cut short and quoted for an error message."""
    text = str(text)
    return repr(text if len(text) <= width else text[: width - 1] + "…")


def _is_number(value: object) -> bool:
    return isinstance(value, Real | Decimal) and not isinstance(value, bool)


def _cell(value: Any) -> str:
    if value is None:
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Decimal | int):
        return f"{value:,}"
    if isinstance(value, Integral):
        return f"{int(value):,}"
    return f"{float(value):,.2f}" if isinstance(value, Real) else str(value)


class Table:
    """A table that prints as aligned text, and shows as HTML in a notebook.

    It takes dictionaries that have the same keys, one for each row. The keys become the headings,
    `title` stands above the table, and `note` below it.

        table = Table([{"q": 3329, "n": 256}, {"q": 4591, "n": 761}])
        table["q"]                  # [3329, 4591]
        table.where(n=761).rows     # [{'q': 4591, 'n': 761}]
    """

    def __init__(self, rows: Iterable[Mapping[str, Any]], title: str = "", note: str = "") -> None:
        self.rows = [dict(row) for row in rows]
        self.title = title
        self.note = note

    def __getitem__(self, key: str) -> list[Any]:
        return [row[key] for row in self.rows]

    def where(self, **wanted: object) -> "Table":
        """The rows that have these values."""
        rows = [row for row in self.rows if all(row[k] == v for k, v in wanted.items())]
        return Table(rows, self.title, self.note)

    def grid(self) -> tuple[list[list[str]], list[bool]]:
        """The headings and the rows as text, and which columns hold numbers."""
        keys = list(self.rows[0]) if self.rows else []
        cells = [keys, *([_cell(row[key]) for key in keys] for row in self.rows)]
        return cells, [any(map(_is_number, self[key])) for key in keys]

    def __repr__(self) -> str:
        cells, numeric = self.grid()
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        lines = [
            "  ".join(
                cell.rjust(width) if right else cell.ljust(width)
                for cell, width, right in zip(row, widths, numeric, strict=True)
            ).rstrip()
            for row in cells
        ]
        return "\n".join(filter(None, [self.title, *lines, self.note]))

    def _repr_html_(self) -> str:
        cells, numeric = self.grid()

        def row(tag: str, texts: list[str]) -> str:
            inner = "".join(
                f'<{tag} style="text-align:{"right" if right else "left"}">{_escaped(text)}</{tag}>'
                for text, right in zip(texts, numeric, strict=True)
            )
            return f"<tr>{inner}</tr>"

        title = f"<p><b>{_escaped(self.title)}</b></p>" if self.title else ""
        note = f"<p><small>{_escaped(self.note)}</small></p>" if self.note else ""
        body = "\n".join(row("td", texts) for texts in cells[1:])
        return (
            f'<div class="mathjax_ignore tex2jax_ignore">{title}<table class="dataframe">'
            f"<thead>{row('th', cells[0])}</thead><tbody>\n{body}\n</tbody></table>{note}</div>"
        )


def _escaped(text: str) -> str:
    return html.escape(text, quote=False).replace("\n", "<br>")
