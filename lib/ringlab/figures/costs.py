"""Costs from any source in one picture, each in the look of its basis."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from statistics import median_low
from typing import Any

from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.legend_handler import HandlerTuple
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from ringlab.figures.page import MARGIN, Page, height, legible, width, wrapped
from ringlab.figures.style import BASES, FAINT, GREY, INK, YOURS

type Point = tuple[float, float]

_REPORTED = "reported"
"""The basis of a user's rows, unless they name their own."""
_LOOKS = BASES | {_REPORTED: YOURS}
_BAR, _GAP = 0.115, 0.14
_OVER_LEAST, _OVER_MEDIAN = 40, 6
"""If the largest value exceeds the least or the median by these factors, the scale becomes
logarithmic, and bars become points."""
_CLOSE = 0.08
"""Markers that are nearer than so many inches would hide each other."""


@dataclass(frozen=True)
class Row:
    """A label on the left, a bar for each mark, and cells of text on the right."""

    label: str
    marks: Sequence[tuple[str, float]]
    """A basis and a value, for each bar."""
    cells: Sequence[str]


@dataclass(frozen=True)
class Panel:
    """Rows that share a title and a scale."""

    title: str
    unit: str
    headings: Sequence[str]
    """The headings of the cells to the right of the bars."""
    rows: Sequence[Row]


def _short(value: float, _: object) -> str:
    for size, letter in (1e9, "G"), (1e6, "M"), (1e3, "k"):
        if value >= size:
            return f"{value / size:g}{letter}"
    return f"{value:g}"


def _scale(axis: Any, values: Sequence[float], logarithmic: bool) -> Point:
    """Set the ticks, and return the limits."""
    low, high = min(values), max(values)
    if logarithmic:
        steps = (1,) if high > 150 * low else (1, 3) if high > 12 * low else (1, 2, 5)
        axis.set_major_locator(LogLocator(subs=steps, numticks=7))
    else:
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10], integer=True))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(_short))
    axis.grid(True)
    return (low / 1.6, high * 1.6) if logarithmic else (0, 1.06 * high or 1)


def _points(basis: str) -> dict[str, Any]:
    size = {_REPORTED: 9, "published": 6}.get(basis, 5)
    # Ours are filled, and so they stay visible on top of a published square.
    depth = 2 if basis == "published" else 3
    return _LOOKS[basis].points | {"markersize": size, "zorder": depth}


def _key(basis: str, bar: bool, point: bool) -> tuple[Any, ...]:
    handles: list[Any] = []
    if bar:
        handles.append(Patch(**_LOOKS[basis].bar))
    if point:
        handles.append(Line2D([], [], **_points(basis)))
    return tuple(handles)


def _axis_label(text: str, logarithmic: bool) -> str:
    return f"{text}, logarithmic" if logarithmic else text


def _legend(page: Page, bases: Sequence[str], bars: bool, points: bool, reported: str) -> None:
    used = [basis for basis in _LOOKS if basis in bases]
    keys = [_key(basis, bars, points) for basis in used]
    names = {"published": "published", _REPORTED: legible(reported).replace("$", r"\$")}
    labels = [names.get(basis, f"ringlab, {basis}") for basis in used]
    page.legend(keys, labels, handler_map={tuple: HandlerTuple(ndivide=None)})


def _values(panel: Panel) -> list[float]:
    return [value for row in panel.rows for _, value in row.marks]


def _is_wide(values: Sequence[float]) -> bool:
    return min(values) > 0 and max(values) > min(
        _OVER_LEAST * min(values), _OVER_MEDIAN * median_low(values)
    )


def _marks(axes: Axes, panel: Panel, middles: Sequence[float]) -> None:
    wide = _is_wide(_values(panel))
    axes.set(xscale="log" if wide else "linear", yticks=[])
    axes.set_xlim(_scale(axes.xaxis, _values(panel), wide))
    axes.set_xlabel(_axis_label(panel.unit, wide), size=8.5, labelpad=2)
    for basis, look in _LOOKS.items():
        spots = [
            (value, middle + (i - (len(row.marks) - 1) / 2) * _BAR * (0.6 if wide else 1))
            for row, middle in zip(panel.rows, middles, strict=True)
            for i, (its, value) in enumerate(row.marks)
            if its == basis
        ]
        if spots and wide:
            axes.plot(*zip(*spots, strict=True), **_points(basis), gid=basis)
        elif spots:
            d = 0.43 * _BAR
            boxes = [[(0, y - d), (x, y - d), (x, y + d), (0, y + d)] for x, y in spots]
            axes.add_collection(PolyCollection(boxes, **look.bar, linewidth=0.7, gid=basis))


def _panel(page: Page, panel: Panel, room: float) -> None:
    columns = zip(panel.headings, *(row.cells for row in panel.rows), strict=True)
    edges = [page.width - MARGIN]
    for heading, *cells in reversed(list(columns)):
        edges.insert(0, edges[0] - _GAP - max(width(heading, bold=True), *map(width, cells)))
    title = wrapped(panel.title, edges[0] - MARGIN, 9, bold=True)
    tall = max(map(height, [title, *panel.headings])) + 0.08
    page.text(MARGIN, page.y + tall / 2, title, 9, weight="bold")
    for edge, heading in zip(edges[1:], panel.headings, strict=True):
        page.text(edge, page.y + tall / 2, heading, ha="right", weight="bold")
    page.y += tall
    top, middles = page.y, []
    for row in panel.rows:
        page.rule(0.3, FAINT)
        label = wrapped(row.label, room)
        tall = max(height(label) + 0.04, _BAR * len(row.marks) + 0.05)
        middles.append(page.y + tall / 2)
        yours = [basis for basis, _ in row.marks] == [_REPORTED]
        page.text(MARGIN, middles[-1], label, color=YOURS.colour if yours else INK)
        for edge, cell in zip(edges[1:], row.cells, strict=True):
            page.text(edge, middles[-1], cell, ha="right")
        page.y += tall
    axes = page.box(MARGIN + room + _GAP, edges[0] - 0.03, top, page.y, ylim=(page.y, top))
    _marks(axes, panel, middles)
    page.y += 0.45


def bars(
    name: str,
    title: str,
    panels: Sequence[Panel],
    notes: Iterable[str],
    reported: str = _REPORTED,
    bare: bool = False,
) -> Page:
    """Rows of bars, with their numbers beside them. Each panel has a scale of its own."""
    rows = [row for panel in panels for row in panel.rows]
    bases = [basis for row in rows for basis, _ in row.marks]
    wide = [_is_wide(_values(panel)) for panel in panels]
    alt = f"{title}: {len(rows)} rows of {', '.join(dict.fromkeys(bases))} figures."
    with Page(name, alt, bare=bare) as page:
        page.title(title)
        _legend(page, bases, not all(wide), any(wide), reported)
        room = min(max(width(row.label) for row in rows) + 0.01, 2.9)
        for panel in panels:
            _panel(page, panel, room)
        page.y -= 0.08
        page.notes(notes)
    return page


def _column(page: Page, panel: Panel, left: float, right: float, tall: float) -> None:
    page.text(left, page.y - 0.12, panel.title, 9, weight="bold")
    bottom, values = page.y + tall * len(panel.rows), _values(panel) or [1]
    axes = page.box(left, right, page.y, bottom, ylim=(len(panel.rows), 0), yticks=[], xscale="log")
    low, high = axes.set_xlim(_scale(axes.xaxis, values, True))
    inches = (right - left) / math.log(high / low)
    axes.xaxis.set_major_locator(LogLocator(numticks=5))
    axes.set_xlabel(panel.unit, size=8.5, labelpad=2)
    for i, row in enumerate(panel.rows):
        page.text(left + 0.04, page.y + (i + 0.22) * tall, row.cells[0], 7.5)
        places = sorted(inches * math.log(value) for _, value in row.marks)
        crowded = any(y - x < 1.5 * _CLOSE for x, y in pairwise(places))
        step = _CLOSE / tall if crowded else 0
        for k, (basis, value) in enumerate(row.marks):
            y = i + 0.68 + step * (k - (len(row.marks) - 1) / 2)
            axes.plot(value, y, **_points(basis), gid=basis, clip_on=False)


def grid(
    name: str,
    title: str,
    panels: Sequence[Panel],
    notes: Iterable[str],
    reported: str = _REPORTED,
    bare: bool = False,
) -> Page:
    """Panels with the same rows, side by side, on logarithmic scales. Each row has one number."""
    labels, tall = [row.label for row in panels[0].rows], 0.38
    bases = [basis for panel in panels for row in panel.rows for basis, _ in row.marks]
    alt = f"{title}: marks for {len(labels)} rings, on {', '.join(p.title for p in panels)}."
    with Page(name, alt, bare=bare) as page:
        page.title(title)
        _legend(page, bases, False, True, reported)
        page.y += 0.24
        left = MARGIN + min(max(map(width, labels)), 1.9) + _GAP
        step = (page.width - left + 0.05) / len(panels)
        for i, panel in enumerate(panels):
            _column(page, panel, left + i * step, left + (i + 1) * step - 0.22, tall)
        for label in labels:
            page.rule(0.3, FAINT)
            page.text(MARGIN, page.y + tall / 2, wrapped(label, 1.9))
            page.y += tall
        page.y += 0.38
        page.notes(notes)
    return page


@dataclass(frozen=True)
class ScatterPoint:
    """One implementation in a picture of cycles against memory."""

    label: str
    basis: str
    cycles: float
    sizes: Sequence[float | None]
    """Bytes, for each panel."""


def _places(spots: Sequence[Point], box: Point) -> list[Point]:
    """For each point, the nearest spot for its number that is clear of the others. In inches."""
    taken = list(spots)
    for x, y in spots:
        around = product((0.13, 0.22, 0.32, 0.44), (0, 4, 2, 6, 1, 3, 7, 5))
        ring = [
            (x + r * math.cos(k * math.pi / 4), y + r * math.sin(k * math.pi / 4))
            for r, k in around
        ]
        inside = [p for p in ring if 0.07 < p[0] < box[0] and 0.07 < p[1] < box[1]] or ring
        taken.append(max(inside, key=lambda p: min(0.128, *(math.dist(p, q) for q in taken))))
    return taken[len(spots) :]


def _cloud(axes: Axes, designs: Sequence[ScatterPoint], which: int, box: Point) -> None:
    known = [(i, d, size) for i, d in enumerate(designs, 1) if (size := d.sizes[which]) is not None]
    sizes = [size for _, _, size in known] or [1000]
    wide = _is_wide(sizes)
    axes.set(xscale="log" if wide else "linear", xlabel=_axis_label(axes.get_xlabel(), wide))
    low, high = _scale(axes.xaxis, sizes, wide)
    axes.set_xlim(low, 1.1 * high)
    unit = axes.transScale + axes.transLimits
    spots = [tuple(unit.transform((size, d.cycles)) * box) for _, d, size in known]
    for (i, design, size), (x, y), (u, v) in zip(known, spots, _places(spots, box), strict=True):
        look, earlier = _points(design.basis), spots[: [k for k, _, _ in known].index(i)]
        # A marker that would cover earlier ones is drawn as an outline around them.
        if covered := sum(math.dist((x, y), other) < _CLOSE / 2 for other in earlier):
            look |= {"markersize": look["markersize"] + 4 * covered, "markerfacecolor": "none"}
        axes.plot(size, design.cycles, **look, gid=design.basis, clip_on=False)
        at: dict[str, Any] = {"transform": axes.transAxes, "color": _LOOKS[design.basis].colour}
        axes.text(u / box[0], v / box[1], str(i), size=7.5, ha="center", va="center_baseline", **at)
        far = math.dist((x, y), (u, v))
        if far > 0.15:
            u, v = u + (x - u) * 0.07 / far, v + (y - v) * 0.07 / far
            ends = [x / box[0], u / box[0]], [y / box[1], v / box[1]]
            at["color"] = GREY
            axes.add_line(Line2D(*ends, **at, linewidth=0.4, zorder=1))


def scatter(
    name: str,
    title: str,
    designs: Sequence[ScatterPoint],
    sizes: Sequence[str],
    notes: Iterable[str],
    reported: str = _REPORTED,
    bare: bool = False,
) -> Page:
    """Cycles against each of the sizes, with numbered points and a key."""
    cycles = [design.cycles for design in designs]
    wide = max(cycles) > 6 * min(cycles)
    alt = f"{title}: {len(designs)} numbered points, against {' and '.join(sizes)}."
    with Page(name, alt, bare=bare) as page:
        page.title(title)
        _legend(page, [design.basis for design in designs], False, True, reported)
        left, step = 0.75, (page.width - 0.75) / len(sizes)
        box = step - 0.3, 2.7
        for which, size in enumerate(sizes):
            edges = left + which * step, left + which * step + box[0], page.y, page.y + box[1]
            axes = page.box(*edges, yscale="log" if wide else "linear")
            limits = _scale(axes.yaxis, cycles, wide)
            axes.set_ylim(limits if wide else (0.88 * min(cycles), 1.08 * max(cycles)))
            axes.set_xlabel(f"{size}, bytes", size=8.5)
            axes.set_ylabel("" if which else _axis_label("cycles", wide), size=8.5)
            axes.tick_params(labelleft=not which)
            _cloud(axes, designs, which, box)
        top, half, bottom = page.y + box[1] + 0.5, (len(designs) + 1) // 2, 0.0
        for i, design in enumerate(designs):
            if i % half == 0:
                page.y = top
            x = MARGIN + i // half * page.width / 2
            label = wrapped(design.label, page.width / 2 - 0.7)
            y = page.y + height(label) / 2
            page.text(x + 0.16, y, str(i + 1), ha="right")
            page.line([x + 0.27], [y], **_points(design.basis))
            page.text(x + 0.39, y, label)
            page.y += height(label) + 0.01
            bottom = max(bottom, page.y)
        page.y = bottom
        page.notes(notes)
    return page
