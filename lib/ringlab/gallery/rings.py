"""One ring or KEM at a time: the papers' costs, ours and the user's, and cycles against memory."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from operator import attrgetter
from typing import Any, NamedTuple

from ringlab.figures.costs import Panel, Row, ScatterPoint, bars, scatter
from ringlab.figures.style import Picture
from ringlab.gallery.exhibit import TRANSCRIBED, Exhibit, Footnotes, fixed, pages
from ringlab.gallery.likeness import STAGES, layers, remark, reported_as
from ringlab.kernels.catalogue import is_timed
from ringlab.papers.costs import (
    OF_A_KEM,
    OPERATIONS,
    PUBLISHED,
    TARGET_NAMES,
    YOURS,
    Cost,
    conditions,
)
from ringlab.papers.kems import COUNTED
from ringlab.report import Table

type _Draw = Callable[..., Picture]

_NUMBERS = "cycles", "ratio", "RAM, B", "code, B"
_NEAR, _LEADERS = 2, 4
_CHOSEN = (
    f"Of ringlab's kernels within a factor of {_NEAR} of the fastest, this shows the {_LEADERS} "
    "fastest, the one with the least RAM and the one with the least code. It adds the fastest for "
    "any operands, and those that follow a published method."
)
_FASTEST = "On the other targets, this shows ringlab's fastest and the fastest published."
_RIVALS = "Of ringlab's kernels and the published ones, this shows the fastest for the same work."
_MEMORY = "RAM is stack and static data. Published RAM is stack alone. Code includes tables."


class _Shown(NamedTuple):
    """What a picture of costs is drawn from. Each cost has a label and a row."""

    name: str
    title: str
    costs: Sequence[Cost]
    labels: Sequence[str]
    rows: Sequence[dict[str, Any]]
    notes: Sequence[str]


def slug(text: str) -> str:
    """A part of a file's name. Where that drops anything, a digest keeps two texts apart."""
    name = text.lower().replace(" ", "-")
    if re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name) and len(name) < 40:
        return name
    words = re.findall("[a-z0-9]+", name[:30])
    return "-".join([*words, hashlib.sha256(text.encode()).hexdigest()[:6]])


def _chosen(costs: Sequence[Cost], methods: set[str]) -> list[Cost]:
    """Choose which costs of one operation on one target to show, and put the fastest first.

    All of other people's are shown, and those of ours that `_CHOSEN` describes.
    """
    ordered = sorted(costs, key=lambda cost: cost.cycles)
    ours = [cost for cost in ordered if cost.ours]
    general = [cost for cost in ours if cost.general]
    near = [cost for cost in general if cost.cycles <= _NEAR * general[0].cycles]
    kept = near[:_LEADERS]
    kept += sorted(near, key=lambda cost: cost.ram or 0)[:1]
    kept += sorted(near, key=lambda cost: cost.flash or 0)[:1]
    kept += [cost for cost in general if not cost.small][:1]
    if ordered[0].operation in STAGES:
        # The fastest with as many layers as the user's, and with as many as a standard would take.
        counts = {cost.layers for cost in ordered} | {
            max((layers(c) or 0 for c in general), default=0)
        }
        for count in filter(None, counts):
            kept += [cost for cost in general if layers(cost) == count][:1]
    for method in methods:
        kept += [cost for cost in ours if cost.kernel == method][:1]
    return [cost for cost in ordered if not cost.ours or cost in kept or cost.operation in OF_A_KEM]


def target_name(target: str) -> str:
    return TARGET_NAMES.get(target, target)


def _label(cost: Cost) -> str:
    return f"{cost.source}: {cost.label}" if cost.source else cost.label


def _cycles(cost: Cost) -> Any:
    return fixed(cost.cycles, 1) if cost.cycles % 1 else int(cost.cycles)


def _ratio(cost: Cost, costs: Sequence[Cost], label: str | None) -> dict[str, Any]:
    """Its cycles over those of the user's row with this label, for the same work on one target."""
    work = attrgetter("subject", "target", "operation")
    found = (c for c in costs if (c.basis, c.label, work(c)) == (YOURS, label, work(cost)))
    base = min((one.cycles for one in found), default=None)
    return {} if label is None else {"ratio": base and fixed(cost.cycles / base)}


def _row(cost: Cost, costs: Sequence[Cost], ratio: str | None) -> dict[str, Any]:
    return (
        {"ring": cost.subject, "target": target_name(cost.target), "operation": cost.operation}
        | {"label": cost.label, "source": cost.source, "basis": cost.shown_basis}
        | {"cycles": _cycles(cost), **_ratio(cost, costs, ratio)}
        | {"RAM, B": cost.ram, "code, B": cost.flash}
        | {"conditions": cost.conditions, "warning": cost.warning, "note": remark(cost, costs)}
    )


def exhibit(
    name: str,
    section: str,
    title: str,
    costs: Sequence[Cost],
    draw: _Draw | None,
    ratio: str | None = None,
) -> Exhibit:
    """These costs as a table, and as the picture that `draw` makes of them."""
    footnotes, rows = Footnotes(), [_row(cost, costs, ratio) for cost in costs]
    marks = [footnotes.mark(r["warning"] and f"Warning: {r['warning']}", r["note"]) for r in rows]
    # The title says what all rows share.
    same = [k for k in ("ring", "target", "operation") if len({row[k] for row in rows}) == 1]
    same = [key for key in same if key != "operation" or costs[0].operation == "polymul"]
    cells = [
        {key: row[key] for key in row if key not in same} | {"label": row["label"] + mark}
        for row, mark in zip(rows, marks, strict=True)
    ]
    elsewhere = "target" not in same
    chosen = any(cost.ours and cost.operation not in OF_A_KEM for cost in costs)
    notes = [*footnotes.notes(), *conditions(costs), _MEMORY]
    if elsewhere:
        notes.append(_FASTEST)
    elif chosen:
        notes.append(_CHOSEN if draw else _RIVALS)
    if any(cost.ours and cost.operation in OF_A_KEM for cost in costs):
        notes.append(COUNTED)
    if ratio is not None:
        notes.append(f"A ratio is a row's cycles over those of “{ratio}”.")
    if any(cost.basis == PUBLISHED for cost in costs):
        notes.append(TRANSCRIBED)
    labels = []
    for cost, mark in zip(costs, marks, strict=True):
        label = _label(cost) + mark
        labels.append(f"{target_name(cost.target)}, {label}" if elsewhere else label)
    drawn = draw and partial(draw, _Shown(name, title, costs, labels, rows, notes))
    return Exhibit(name, section, title, rows, notes, drawn, cells, [cost.cite for cost in costs])


def _bars(shown: _Shown, bare: bool) -> Picture:
    costs, labels = shown.costs, shown.labels
    numbers = ({key: row[key] for key in _NUMBERS if key in row} for row in shown.rows)
    groups, (headings, *texts) = defaultdict(list), Table(numbers).grid()[0]
    for cost, label, cells in zip(costs, labels, texts, strict=True):
        groups[cost.operation].append(Row(label, [(cost.basis, cost.cycles)], cells))
    unit = "ticks or cycles" if any(cost.basis == "timed" for cost in costs) else "cycles"
    panels = [
        Panel(OPERATIONS[operation].capitalize(), unit, headings, members)
        for operation, members in groups.items()
    ]
    return bars(shown.name, shown.title, panels, shown.notes, reported_as(costs), bare)


def _points(shown: _Shown, bare: bool) -> Picture:
    costs, labels = shown.costs, shown.labels
    designs = [
        ScatterPoint(label, cost.basis, cost.cycles, [cost.ram, cost.flash])
        for cost, label in zip(costs, labels, strict=True)
    ]
    return scatter(
        shown.name, shown.title, designs, ["RAM", "code"], shown.notes, reported_as(costs), bare
    )


def grouped(costs: Sequence[Cost]) -> dict[tuple[str, str, str], list[Cost]]:
    """By subject, target and operation: every product, and whatever else the user measured."""
    groups, methods = defaultdict(list), defaultdict(set)
    for cost in costs:
        groups[cost.subject, cost.target, cost.operation].append(cost)
        if cost.basis == PUBLISHED:
            methods[cost.subject, cost.target].add(cost.kernel)
    targets = list(dict.fromkeys([*TARGET_NAMES, *(target for _, target, _ in groups)]))
    order = sorted(groups, key=lambda k: (targets.index(k[1]), k[0], list(OPERATIONS).index(k[2])))
    return {
        key: _chosen(groups[key], methods[key[:2]])
        for key in order
        if key[2] == "polymul" or any(cost.basis == YOURS for cost in groups[key])
    }


def side_by_side(
    start: str, section: str, what: str, costs: Sequence[Cost], ratio: str | None = None
) -> Iterator[Exhibit]:
    subject, target = costs[0].subject, costs[0].target
    for end, count, part in pages(costs):
        title = f"{subject} on {target_name(target)}: {what}{count}"
        yield exhibit(
            f"{start}-{slug(subject)}-{slug(target)}{end}", section, title, part, _bars, ratio
        )


def products(costs: Sequence[Cost]) -> Iterator[Exhibit]:
    """A figure of bars for each ring and target that has a published product."""
    for (_, _, operation), group in grouped(costs).items():
        if operation == "polymul" and any(cost.basis == PUBLISHED for cost in group):
            yield from side_by_side(
                "products", "Products", "published products and ringlab's", group
            )


def memory(costs: Sequence[Cost]) -> Iterator[Exhibit]:
    """A figure of cycles against memory, for each ring and board that others measured."""
    studied = {(cost.subject, cost.target) for cost in costs if not cost.ours}
    for (subject, target, operation), group in grouped(costs).items():
        sized = [cost for cost in group if (cost.ram, cost.flash) != (None, None)]
        asked = any(cost.basis == YOURS for cost in sized)
        usual = (subject, target) in studied and not is_timed(target) and len(sized) > 1
        for end, count, part in pages(sized if asked or usual else [], 24):
            name = f"memory-{slug(subject)}-{slug(target)}-{operation}".removesuffix("-polymul")
            work = f"{subject} on {target_name(target)}, {OPERATIONS[operation]}"
            title = f"{work}: cycles against memory"
            yield exhibit(name + end, "Cycles against memory", title + count, part, _points)
