"""Published values as tables. None is shown without its conditions and its warning."""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from ringlab.papers.caveats import caveats, distinct, where
from ringlab.papers.records import Published, heading, published
from ringlab.report import Table, power

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class _Parameter(int):
    """A modulus or a length, which is written without thousands marks."""

    def __format__(self, form: str) -> str:
        return super().__format__(form.replace(",", ""))


class _Change(Decimal):
    """A number that is printed with its sign."""

    def __format__(self, form: str, context: Any = None) -> str:
        return format(Decimal(self), f"+{form}").replace("-", "−")

    def __str__(self) -> str:
        return format(Decimal(self), "+")


def _typeset(text: str) -> str:
    text = re.sub(r"\^(-?[0-9]+)", lambda found: power("", int(found[1])), text)
    return re.sub(r"_([0-9]+)", lambda found: found[1].translate(_SUBSCRIPTS), text)


def shown(value: Published) -> int | Decimal | str:
    """The value as a cell of a table shows it, with every digit as the paper has it."""
    if value.value.isdigit():
        return (_Parameter if value.metric == "parameter" else int)(value.value)
    if re.fullmatch(r"[+-]?[0-9.]+", value.value):
        return (_Change if value.metric == "change" else Decimal)(value.value)
    return _typeset(value.value).replace(" - ", " − ")


def _credit(work: str, values: Sequence[Published]) -> str:
    if len(distinct(value.source for value in values)) > 1:
        return work
    place = where([value for value in values if value.work == work], values)
    # A heading that names the work says it already.
    return work if work in place else work + place


def _remarks(values: Sequence[Published]) -> str:
    works = distinct(value.work for value in values if not value.own)
    quoted = "; ".join(_credit(work, values) for work in works)
    credits = [f"Quoted from {quoted}."] if works else []
    notes = distinct(note for value in values for note in value.notes)
    return "\n".join([*caveats(values), *credits, *notes])


def side_by_side(values: Sequence[Published]) -> Table:
    """A row for each value. Where their conditions differ, each row shows its own."""
    unlike = len(distinct(str(value.conditions) for value in values)) > 1
    rows = (
        {"source": value.source, "row": value.row, "column": value.column}
        | {"published": shown(value), "unit": value.unit}
        | ({"conditions": str(value.conditions)} if unlike else {})
        for value in values
    )
    return Table(rows, "Published values", _remarks(values))


def as_printed(paper: str, table: object, **wanted: object) -> Table:
    """One table in the paper's own rows and columns, or the part with the `wanted` fields."""
    values = published(paper, table, **wanted)
    cells: dict[tuple[str, str], object] = {
        (value.row, value.column): shown(value) for value in values
    }
    lengths = Counter(value.row for value in values)
    # Only a full row has the columns in the order of print.
    columns = distinct(v.column for v in sorted(values, key=lambda v: -lengths[v.row]))
    # A routine stays under its caller, even if only a later column has it.
    callers = distinct(row.partition(": ")[0] for row in lengths)
    order = sorted(lengths, key=lambda row: callers.index(row.partition(": ")[0]))
    rows = ({"": row} | {column: cells.get((row, column)) for column in columns} for row in order)
    units = ", ".join(distinct(value.unit for value in values))
    title = heading(values[0])
    if "thousand" in units:
        title += " (cycles in thousands)"
    about = f"Published, and {', '.join(distinct(value.transcription for value in values))}."
    if units:
        about += f" Units: {units}."
    return Table(rows, title, f"{about}\n{_remarks(values)}".strip())
