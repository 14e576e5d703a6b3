"""What must stand beside a figure: its conditions and its warning, and which cells they are for."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from ringlab.papers.records import Published, published
from ringlab.targets.measurement import Measurement

UNLIKE = "Warning: these figures were not obtained under the same conditions."


def distinct(texts: Iterable[str]) -> list[str]:
    """The texts that are not empty, each once and in their order."""
    return [text for text in dict.fromkeys(texts) if text]


def _listed(noun: str, parts: Sequence[str], count: int) -> str:
    plural = "s" if count > 1 else ""
    return f"{noun}{plural} {', '.join(parts)}"


def _columns(some: Sequence[Published]) -> str:
    names = [f"“{name}”" for name in distinct(value.column for value in some)]
    return _listed("column", names, len(names))


def _rows(some: Sequence[Published]) -> str:
    """Name the rows of these values, as in: rows “a”, “c” to “f”.

    A range refers to the paper's whole table, even where only a part of it is shown.
    """
    names, parts = {value.row for value in some}, []
    printed = distinct(value.row for value in published(some[0].paper, some[0].table))
    for wanted, group in groupby(printed, names.__contains__):
        run = [f"“{name}”" for name in group if wanted]
        parts += [f"{run[0]} to {run[-1]}"] if len(run) > 3 else run
    return _listed("row", parts, len(names))


def where(some: Sequence[Published], table: Sequence[Published]) -> str:
    """Say which cells of `table` are in `some`, as in “ (column “NTT”)”. All cells give ""."""
    cells = {(value.row, value.column) for value in some}
    others = [value for value in table if (value.row, value.column) not in cells]
    if not others:
        return ""
    rows, columns = distinct(v.row for v in some), distinct(v.column for v in some)
    whole = []
    if all(v.column not in columns for v in others):
        whole.append(_columns(some))
    if all(v.row not in rows for v in others):
        whole.append(_rows(some))
    if whole:
        return f" ({min(whole, key=len)})"
    ragged = any(v.row in rows and v.column in columns for v in others)
    blocks = [[v for v in some if v.column == column] for column in columns] if ragged else [some]
    return f" ({'; '.join(f'{_columns(block)} in {_rows(block)}' for block in blocks)})"


def grouped(stated: Iterable[tuple[str, str]]) -> list[str]:
    """Take pairs (source, conditions), and give a line for each distinct set of conditions.

    If there are several sets, a warning comes first.
    """
    found: dict[str, list[str]] = {}
    for whose, conditions in stated:
        found.setdefault(conditions, []).append(whose)
    lines = [UNLIKE] if len(found) > 1 else []
    for conditions, sources in found.items():
        names = "; ".join(distinct(sources)).replace("; Published in", ",")
        lines.append(f"{names}: {conditions}.")
    return lines


def settings(values: Sequence[Published], ours: Sequence[Measurement] = ()) -> list[str]:
    """A line for each set of conditions. If a table has several, each line names its cells."""
    measured = [value for value in values if str(value.conditions)]
    stated = []
    for source, conditions in dict.fromkeys((v.source, v.conditions) for v in measured):
        table = [value for value in measured if value.source == source]
        place = where([value for value in table if value.conditions == conditions], table)
        stated.append((f"Published in {source}{place}", str(conditions)))
    stated += [(f"ringlab, {m.label}", f"{m.machine}; {m.compiler}; {m.flags}") for m in ours]
    return grouped(stated)


def warnings(values: Sequence[Published]) -> dict[str, str]:
    """For each warning, a line that says which of the values it is for."""
    lines = {}
    for text in distinct(value.warning for value in values):
        some = [value for value in values if value.warning == text]
        sources = distinct(value.source for value in some)
        if len(distinct(value.source for value in values)) == 1:
            lines[text] = f"Warning{where(some, values)}: {text}"
        else:
            lines[text] = f"Warning ({', '.join(sources)}): {text}"
    return lines


def caveats(values: Sequence[Published], ours: Sequence[Measurement] = ()) -> list[str]:
    """The notes below a table of these figures: their conditions, and every warning."""
    stored = distinct(one.stored for one in ours)
    return [*settings(values, ours), *warnings(values).values(), *stored]
