"""Published values as tables. None is shown without its conditions and its warning."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from ringlab.papers.records import Published, published
from ringlab.report import Table
from ringlab.targets.measurement import Measurement

UNLIKE = "Warning: these figures were not obtained under the same conditions."


def _distinct(texts: Iterable[str]) -> list[str]:
    return [text for text in dict.fromkeys(texts) if text]


def _source(value: Published) -> str:
    return f"{value.paper} Table {value.table}"


def _shown(value: Published) -> Any:
    try:
        return value.number
    except ValueError:
        return value.value


def settings(values: Sequence[Published], ours: Sequence[Measurement] = ()) -> list[str]:
    """Each set of conditions, under a warning if there are several."""
    found: dict[str, list[str]] = {}
    for value in values:
        if conditions := str(value.conditions):
            found.setdefault(conditions, []).append(f"Published in {_source(value)}")
    for one in ours:
        conditions = f"{one.machine}; {one.compiler}; {one.flags}"
        found.setdefault(conditions, []).append(f"Ours, {one.label}")
    return [
        *[UNLIKE] * (len(found) > 1),
        *(f"{'; '.join(_distinct(who))}: {conditions}." for conditions, who in found.items()),
    ]


def caveats(values: Sequence[Published], ours: Sequence[Measurement] = ()) -> list[str]:
    """What must stand beside these figures: each set of conditions, and every warning."""
    return [
        *settings(values, ours),
        *(f"Warning: {warning}" for warning in _distinct(value.warning for value in values)),
        *_distinct(one.stored for one in ours),
    ]


def _where(some: Sequence[Published], values: Sequence[Published]) -> str:
    """The columns that these values fill, or else their rows if that says it better."""
    columns, rows = _distinct(v.column for v in some), _distinct(v.row for v in some)
    by_rows = sum(v.row in rows for v in values) < sum(v.column in columns for v in values)
    return "; ".join(rows if by_rows and len(rows) <= len(some) / 2 else columns).rstrip(".")


def _remarks(values: Sequence[Published]) -> str:
    credits = [
        f"Quoted from {work}: {_where([v for v in values if v.work == work], values)}."
        for work in _distinct(value.work for value in values if not value.own)
    ]
    if len(processors := _distinct(value.conditions.processor for value in values)) > 1:
        credits += [
            f"On {name}: {_where([v for v in values if v.conditions.processor == name], values)}."
            for name in processors
        ]
    notes = _distinct(note for value in values for note in value.notes)
    return "\n".join([*caveats(values), *credits, *notes])


def side_by_side(values: Sequence[Published]) -> Table:
    """A row for each value. Where their conditions differ, each row shows its own."""
    unlike = len(_distinct(str(value.conditions) for value in values)) > 1
    rows = (
        {"source": _source(value), "row": value.row, "column": value.column}
        | {"published": _shown(value), "unit": value.unit}
        | ({"conditions": str(value.conditions)} if unlike else {})
        for value in values
    )
    return Table(rows, "Published values", _remarks(values))


def as_printed(paper: str, table: object, **wanted: object) -> Table:
    """One table in the paper's own rows and columns, or the part with the `wanted` fields."""
    values = published(paper, table, **wanted)
    cells = {(value.row, value.column): _shown(value) for value in values}
    lengths = Counter(value.row for value in values)
    # Only a full row has the columns in the order of print.
    columns = _distinct(v.column for v in sorted(values, key=lambda v: -lengths[v.row]))
    rows = ({"": row} | {column: cells.get((row, column)) for column in columns} for row in lengths)
    about = [*_distinct(v.unit for v in values), *_distinct(v.transcription for v in values)]
    return Table(rows, f"{_source(values[0])} (published; {'; '.join(about)})", _remarks(values))
