"""Each paper's tables as printed, and its costs beside ours."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import partial

from ringlab.figures.costs import Panel, Row, bars
from ringlab.gallery.exhibit import TRANSCRIBED, Exhibit, Footnotes, pages
from ringlab.papers import as_printed, compare
from ringlab.papers.caveats import distinct, settings, warnings
from ringlab.papers.comparison import Comparison
from ringlab.papers.costs import conditions_of
from ringlab.papers.records import Published, heading, published
from ringlab.papers.tables import shown

_PAIRS = 27
"""The most pairs of bars in one picture."""
_SAME_METHOD = " The products of ringlab follow the same methods, and need not be its fastest."


def _joined(texts: Iterable[str]) -> str:
    return " | ".join(distinct(texts))


def _plain(value: Published) -> int | Decimal | str:
    """A value for the CSV file: a number as a number, and a formula in ASCII."""
    number = shown(value)
    return value.value if isinstance(number, str) else number


def printed(paper: str, number: str) -> Exhibit:
    """One of a paper's tables, with every digit as the paper has it."""
    table, values = as_printed(paper, number), published(paper, number)
    lines, footnotes = warnings(values), Footnotes()
    rows, cells = [], []
    for row in table.rows:
        its = [value for value in values if value.row == row[""]]
        details = {
            "conditions": _joined(str(value.conditions) for value in its),
            "warning": _joined(lines[value.warning] for value in its if value.warning),
            "note": _joined(t for v in its for t in ("published", v.transcription, v.unit, v.note)),
        }
        blank = {"row": row[""]} | dict.fromkeys(list(row)[1:])
        rows.append(blank | {v.column: _plain(v) for v in its} | details)
        mark = footnotes.mark(*(lines.get(value.warning, "") for value in its))
        cells.append(row | {"": row[""] + mark})
    notes = [note for note in table.note.splitlines() if note not in lines.values()]
    name = f"{paper.lower()}-table-{number}"
    return Exhibit(name, paper, table.title, rows, [*footnotes.notes(), *notes], cells=cells)


def _remarks(one: Comparison) -> list[str]:
    return [*(f"Warning: {text}" for text in one.warnings), *one.theirs.notes]


def _notes(found: Sequence[Comparison]) -> tuple[list[str], list[str]]:
    """The mark of each row, and the notes. A remark that holds for every row needs no mark."""
    common = [text for text in _remarks(found[0]) if all(text in _remarks(one) for one in found)]
    footnotes = Footnotes()
    marks = [footnotes.mark(*(t for t in _remarks(one) if t not in common)) for one in found]
    costs = [one.cost for one in found if one.cost]
    timers = {one.timer for one in found if one.timer}
    notes = [
        *footnotes.notes(),
        *common,
        TRANSCRIBED + _SAME_METHOD if any(one.theirs.kernel for one in found) else TRANSCRIBED,
        *(f"A gap allows for about {n} cycles of timer in the published count." for n in timers),
        *settings([one.theirs for one in found]),
        *(f"ringlab, {cost.label}: {conditions_of(cost)}." for cost in costs),
    ]
    return marks, distinct(notes)


def _beside(name: str, title: str, found: Sequence[Comparison], left_out: list[str]) -> Exhibit:
    marks, notes = _notes(found)
    notes += left_out
    rows, cells, panels = [], [], defaultdict(list)
    for one, mark in zip(found, marks, strict=True):
        theirs, basis = one.theirs, one.basis or ""
        row = (
            {"row": theirs.row, "column": theirs.column, "unit": one.unit}
            | {"published": one.shown[0], "ringlab": one.shown[1], "basis": basis}
            | {"ringlab takes": one.verdict}
        )
        cells.append(row | {"column": theirs.column + mark})
        rows.append(
            row
            | {"kernel": one.cost and one.cost.kernel, "conditions": " ".join(_conditions(one))}
            | {"warning": _joined(one.warnings), "note": theirs.note}
        )
        shared = len({other.theirs.column for other in found if other.unit == one.unit}) == 1
        label = (theirs.row if shared else f"{theirs.row}, {theirs.column}") + mark
        texts = *(f"{number:,}" for number in one.shown), one.verdict
        above = f"The paper's column “{theirs.column}”" if shared else theirs.metric.capitalize()
        pair = [("published", one.published), (basis, one.ours or 0)]
        panels[above, one.unit].append(Row(label, pair, texts))
    headings = "published", "ringlab", "ringlab takes"
    drawn = [Panel(above, unit, headings, its) for (above, unit), its in panels.items()]
    draw = partial(bars, name, title, drawn, notes)
    return Exhibit(name, found[0].theirs.paper, title, rows, notes, draw, cells)


def _conditions(one: Comparison) -> list[str]:
    ours = [f"ringlab: {conditions_of(one.cost)}."] if one.cost else []
    return [f"Published: {one.theirs.conditions}.", *ours]


def _parts(found: Sequence[Comparison]) -> list[list[Comparison]]:
    """Split a long table into pictures: first by unit, and then by column."""
    groups = defaultdict(list)
    for one in found:
        groups[one.unit if len(found) > _PAIRS else ""].append(one)
    parts = []
    for group in groups.values():
        columns = list(dict.fromkeys(one.theirs.column for one in group))
        by_column = [[one for one in group if one.theirs.column == c] for c in columns]
        split = len(group) > _PAIRS and min(map(len, by_column)) > _PAIRS / 3
        for some in by_column if split else [group]:
            parts += [part for _, _, part in pages(some, _PAIRS)]
    return parts


def beside_ours(paper: str, number: str, found: Sequence[Comparison]) -> Iterator[Exhibit]:
    """Those of a table's costs that have a figure of ours. The notes count the others."""
    works = [one.theirs.work for one in found if one.ours is None]
    rivals = f"{len(works)} of the table's costs, quoted from {'; '.join(distinct(works))}"
    left_out = [f"Not shown: {rivals}."] if works else []
    parts = _parts([one for one in found if one.ours is not None])
    for i, part in enumerate(parts, 1):
        end, count = (f"-{i}", f" ({i} of {len(parts)})") if len(parts) > 1 else ("", "")
        name = f"{paper.lower()}-table-{number}-beside-ours{end}"
        yield _beside(name, f"{heading(part[0].theirs)}, beside ringlab{count}", part, left_out)


def exhibits(paper: str) -> Iterator[Exhibit]:
    found = compare(paper)
    for number in sorted({value.table for value in published(paper)}, key=int):
        yield printed(paper, number)
        yield from beside_ours(paper, number, [one for one in found if one.theirs.table == number])
