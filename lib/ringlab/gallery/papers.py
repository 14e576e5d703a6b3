"""Each paper's tables as printed, and its costs beside ours."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import partial
from typing import Any

from ringlab.figures.costs import Panel, Row, bars
from ringlab.gallery.exhibit import Exhibit, Footnotes, pages
from ringlab.papers import compare
from ringlab.papers.comparison import Comparison
from ringlab.papers.costs import conditions_of
from ringlab.papers.records import published
from ringlab.papers.tables import as_printed, settings

_PAIRS = 27
"""The most pairs of bars in one picture."""
_METRICS = {
    "cycles": "Cycles",
    "stack": "Stack",
    "code": "Code",
    "calls": "Calls",
    "share": "Share",
}


class _Signed(Decimal):
    """A number that is printed with its plus sign."""

    def __format__(self, form: str, context: Any = None) -> str:
        return format(Decimal(self), f"+{form}")

    def __str__(self) -> str:
        return format(self)


def _exact(digits: str) -> Decimal:
    return _Signed(digits) if digits.startswith("+") else Decimal(digits)


def _joined(texts: Iterable[str]) -> str:
    return " | ".join(filter(None, dict.fromkeys(texts)))


def printed(paper: str, number: str) -> Exhibit:
    """With every digit as the paper has it."""
    table, values = as_printed(paper, number), published(paper, number)
    rows = []
    for row in table.rows:
        its = [value for value in values if value.row == row[""]]
        exact = {v.column: _exact(v.value) for v in its if not isinstance(row[v.column], str)}
        details = {
            "conditions": _joined(str(value.conditions) for value in its),
            "warning": _joined(value.warning for value in its),
            "note": _joined(t for v in its for t in ("published", v.transcription, v.unit, v.note)),
        }
        rows.append(row | exact | details)
    name = f"{paper.lower()}-table-{number}"
    return Exhibit(name, paper, table.title, rows, table.note.splitlines())


def _number(value: float) -> int | Decimal:
    return Decimal(f"{round(value, 3):g}") if value % 1 and value < 1000 else round(value)


def _notes(found: Sequence[Comparison]) -> tuple[list[str], list[str]]:
    """The mark of each row, and the notes. A warning that holds for every row needs no mark."""
    common = [text for text in found[0].warnings if all(text in one.warnings for one in found)]
    footnotes = Footnotes()
    marks = [
        footnotes.mark(*(f"Warning: {text}" for text in one.warnings if text not in common))
        for one in found
    ]
    costs = [one.cost for one in found if one.cost]
    timers = {one.timer for one in found if one.timer}
    notes = [
        *footnotes.notes(),
        *(f"Warning: {text}" for text in common),
        *(f"A gap allows for about {n} cycles of timer in the published count." for n in timers),
        *settings([one.theirs for one in found], []),
        *(f"Ours, {cost.label}: {conditions_of(cost)}." for cost in costs),
    ]
    return marks, list(dict.fromkeys(notes))


def _beside(name: str, title: str, found: Sequence[Comparison], left_out: list[str]) -> Exhibit:
    marks, notes = _notes(found)
    notes += left_out
    rows, panels = [], defaultdict(list)
    for one, mark in zip(found, marks, strict=True):
        theirs, ours, basis = one.theirs, one.ours or 0, one.basis or ""
        rows.append(
            {"row": theirs.row, "column": theirs.column + mark, "unit": one.unit}
            | {"published": _number(one.published), "ours": _number(ours), "basis": basis}
            | {"ours takes": one.verdict, "conditions": " ".join(_conditions(one))}
            | {"warning": _joined(one.warnings), "note": theirs.note}
        )
        kin = [other.theirs for other in found if other.unit == one.unit]
        shared = len({other.column for other in kin}) == 1
        label = theirs.row + f", {theirs.column}" * (not shared) + mark
        cells = f"{_number(one.published):,}", f"{_number(ours):,}", one.verdict
        heading = theirs.column if shared else _METRICS.get(theirs.metric, theirs.metric)
        pair = [("published", one.published), (basis, ours)]
        panels[heading, one.unit].append(Row(label, pair, cells))
    headings = "published", "ours", "ours takes"
    drawn = [Panel(heading, unit, headings, its) for (heading, unit), its in panels.items()]
    section = found[0].theirs.paper
    return Exhibit(name, section, title, rows, notes, partial(bars, name, title, drawn, notes))


def _conditions(one: Comparison) -> list[str]:
    ours = [f"Ours: {conditions_of(one.cost)}."] if one.cost else []
    return [f"Published: {one.theirs.conditions}.", *ours]


def _parts(found: Sequence[Comparison]) -> list[list[Comparison]]:
    """A long table goes by its units, and then by its columns."""
    groups = defaultdict(list)
    for one in found:
        groups[one.unit if len(found) > _PAIRS else ""].append(one)
    parts = []
    for group in groups.values():
        columns = list(dict.fromkeys(one.theirs.column for one in group))
        by_column = [[one for one in group if one.theirs.column == c] for c in columns]
        split = len(group) > _PAIRS and min(map(len, by_column)) > _PAIRS / 3
        parts += [
            part for some in (by_column if split else [group]) for *_, part in pages(some, _PAIRS)
        ]
    return parts


def beside_ours(paper: str, number: str, found: Sequence[Comparison]) -> Iterator[Exhibit]:
    """Those of a table's costs that have a figure of ours. The notes count the others."""
    reasons = Counter(one.why for one in found if one.ours is None)
    left_out = [f"Not shown, {count} of the table's costs: {why}" for why, count in reasons.items()]
    parts = _parts([one for one in found if one.ours is not None])
    for i, part in enumerate(parts, 1):
        end, count = (f"-{i}", f" ({i} of {len(parts)})") if len(parts) > 1 else ("", "")
        name = f"{paper.lower()}-table-{number}-beside-ours{end}"
        yield _beside(name, f"{paper} Table {number}, beside ours{count}", part, left_out)


def exhibits(paper: str) -> Iterator[Exhibit]:
    found = compare(paper)
    for number in sorted({value.table for value in published(paper)}, key=int):
        yield printed(paper, number)
        yield from beside_ours(paper, number, [one for one in found if one.theirs.table == number])
