"""One ring or KEM at a time: the papers' costs, ours and the user's, and cycles against memory."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from ringlab.figures.costs import Design, Panel, Row, bars, scatter
from ringlab.figures.style import Picture
from ringlab.gallery.exhibit import TRANSCRIBED, Exhibit, Footnotes, fixed, pages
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

type _Draw = Callable[[str, str, Sequence[Cost], list[str], list[str]], Picture]

_NEAR, _LEADERS = 2, 4
_CHOSEN = (
    f"Of our kernels within a factor of {_NEAR} of the fastest, this shows the {_LEADERS} fastest, "
    "the one with the least RAM and the one with the least code. It adds the fastest for any "
    "operands, and those that follow a published method."
)
_FASTEST = "On the other targets, this shows our fastest and the fastest published."
_MEMORY = "RAM is stack and static data. Published RAM is stack alone. Code includes tables."


def slug(text: str) -> str:
    """A part of a file's name. Where that drops anything, a digest keeps two texts apart."""
    name = text.lower().replace(" ", "-")
    if re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name) and len(name) < 40:
        return name
    words = re.findall("[a-z0-9]+", name[:30])
    return "-".join([*words, hashlib.sha256(text.encode()).hexdigest()[:6]])


def _chosen(costs: Sequence[Cost], methods: set[str]) -> list[Cost]:
    """Of the costs of one operation on one target: others' and the best of ours, fastest first."""
    ordered = sorted(costs, key=lambda cost: cost.cycles)
    ours = [cost for cost in ordered if cost.ours]
    general = [cost for cost in ours if cost.general]
    near = [cost for cost in general if cost.cycles <= _NEAR * general[0].cycles]
    kept = near[:_LEADERS]
    kept += sorted(near, key=lambda cost: cost.ram or 0)[:1]
    kept += sorted(near, key=lambda cost: cost.flash or 0)[:1]
    kept += [cost for cost in general if not cost.small][:1]
    for method in methods:
        kept += [cost for cost in ours if cost.kernel == method][:1]
    return [cost for cost in ordered if not cost.ours or cost in kept or cost.operation in OF_A_KEM]


def _target(target: str) -> str:
    return TARGET_NAMES.get(target, target)


def _label(cost: Cost) -> str:
    who = {PUBLISHED: cost.source, YOURS: "yours"}.get(cost.basis, "ours")
    return f"{who}: {cost.label}"


def _cycles(cost: Cost) -> Any:
    return fixed(cost.cycles, 1) if cost.cycles % 1 else int(cost.cycles)


def _row(cost: Cost) -> dict[str, Any]:
    return (
        {"ring": cost.subject, "target": _target(cost.target), "operation": cost.operation}
        | {"label": cost.label, "source": cost.source, "basis": cost.basis}
        | {"cycles": _cycles(cost), "RAM, B": cost.ram, "code, B": cost.flash}
        | {"conditions": cost.conditions, "warning": cost.warning}
    )


def _exhibit(name: str, section: str, title: str, costs: Sequence[Cost], draw: _Draw) -> Exhibit:
    footnotes = Footnotes()
    marks = [footnotes.mark(cost.warning and f"Warning: {cost.warning}") for cost in costs]
    rows = list(map(_row, costs))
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
    notes += [_FASTEST] if elsewhere else [_CHOSEN] * chosen
    notes += [TRANSCRIBED] * any(cost.basis == PUBLISHED for cost in costs)
    labels = [
        f"{_target(cost.target)}, " * elsewhere + _label(cost) + mark
        for cost, mark in zip(costs, marks, strict=True)
    ]
    drawn = partial(draw, name, title, costs, labels, notes)
    return Exhibit(name, section, title, rows, notes, drawn, cells)


def _size(size: float | None) -> str:
    return "–" if size is None else f"{size:,}"


def _bars(
    name: str, title: str, costs: Sequence[Cost], labels: list[str], notes: list[str]
) -> Picture:
    groups = defaultdict(list)
    for cost, label in zip(costs, labels, strict=True):
        cells = f"{_cycles(cost):,}", _size(cost.ram), _size(cost.flash)
        groups[cost.operation].append(Row(label, [(cost.basis, cost.cycles)], cells))
    unit = "ticks or cycles" if any(cost.basis == "timed" for cost in costs) else "cycles"
    panels = [
        Panel(OPERATIONS[operation].capitalize(), unit, ("cycles", "RAM, B", "code, B"), members)
        for operation, members in groups.items()
    ]
    return bars(name, title, panels, notes)


def _points(
    name: str, title: str, costs: Sequence[Cost], labels: list[str], notes: list[str]
) -> Picture:
    designs = [
        Design(label, cost.basis, cost.cycles, [cost.ram, cost.flash])
        for cost, label in zip(costs, labels, strict=True)
    ]
    return scatter(name, title, designs, ["RAM", "code"], notes)


def _groups(costs: Sequence[Cost]) -> dict[tuple[str, str, str], list[Cost]]:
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


def _side_by_side(start: str, section: str, what: str, costs: Sequence[Cost]) -> Iterator[Exhibit]:
    subject, target = costs[0].subject, costs[0].target
    for end, count, part in pages(costs):
        title = f"{subject} on {_target(target)}: {what}{count}"
        yield _exhibit(f"{start}-{slug(subject)}-{slug(target)}{end}", section, title, part, _bars)


def yours(costs: Sequence[Cost]) -> Iterator[Exhibit]:
    """For each ring or scheme and each target of the user's: the operations that they measured."""
    groups = _groups(costs)
    for place in dict.fromkeys((c.subject, c.target) for c in costs if c.basis == YOURS):
        theirs = [
            g for k, g in groups.items() if k[:2] == place and any(c.basis == YOURS for c in g)
        ]
        found = [cost for group in theirs for cost in group]
        if all(cost.basis == YOURS for cost in found):
            # No one else has this target, so the fastest on each of the others stand beside it.
            wanted = {(cost.subject, cost.operation) for cost in found}
            others = [c for c in costs if (c.subject, c.operation) in wanted and c.general]
            best = {
                (c.target, c.operation, c.basis): c
                for c in sorted(others, key=lambda c: (not c.warning, -c.cycles))
                if c.basis != YOURS
            }
            found += [best[key] for key in sorted(best)]
        who = {"the papers'" if c.basis == PUBLISHED else "ours" for c in found if c.basis != YOURS}
        what = "yours" + f" beside {' and '.join(sorted(who, reverse=True))}" * bool(who)
        yield from _side_by_side("yours", "Yours", what, found)


def products(costs: Sequence[Cost]) -> Iterator[Exhibit]:
    """For each ring and target with a published product."""
    for (_, _, operation), group in _groups(costs).items():
        if operation == "polymul" and any(cost.basis == PUBLISHED for cost in group):
            yield from _side_by_side("products", "Products", "the papers' products and ours", group)


def memory(costs: Sequence[Cost]) -> Iterator[Exhibit]:
    """For each ring and board that a paper or the user measured."""
    studied = {(cost.subject, cost.target) for cost in costs if not cost.ours}
    for (subject, target, operation), group in _groups(costs).items():
        sized = [cost for cost in group if (cost.ram, cost.flash) != (None, None)]
        asked = any(cost.basis == YOURS for cost in sized)
        usual = (subject, target) in studied and not is_timed(target) and len(sized) > 1
        for end, count, part in pages(sized if asked or usual else [], 24):
            name = f"memory-{slug(subject)}-{slug(target)}-{operation}".removesuffix("-polymul")
            title = (
                f"{subject} on {_target(target)}, {OPERATIONS[operation]}: cycles against memory"
            )
            yield _exhibit(name + end, "Cycles against memory", title + count, part, _points)
