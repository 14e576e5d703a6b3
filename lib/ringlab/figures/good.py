"""Pictures for the chapters on the lift, on Good's trick, and on its kernel in assembly."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, SupportsIndex

from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from ringlab.errors import InputError
from ringlab.figures.style import (
    BLUE,
    GREY,
    INK,
    PALE_BLUE,
    PALE_ORANGE,
    RED,
    SERIES,
    THOUSANDS,
    Picture,
    subscripted,
)
from ringlab.report import power

_WIRES: dict[bool, dict[str, Any]] = {
    True: {"color": BLUE, "linewidth": 1.1},
    False: {"color": GREY, "linewidth": 0.6, "linestyle": ":", "zorder": 1},
}


def lift_window(products: Mapping[str, Sequence[SupportsIndex]], modulus: SupportsIndex) -> Picture:
    """The absolute values in integer products, against half of an auxiliary modulus."""
    half = int(modulus) // 2
    absolute = {label: [abs(int(c)) for c in product] for label, product in products.items()}
    lost = {
        label: [(k, c) for k, c in enumerate(row) if c > half] for label, row in absolute.items()
    }
    alt = f"Absolute values of integer coefficients against half of {int(modulus)}. Too large: "
    alt += "; ".join(f"{len(points)} for {label}" for label, points in lost.items())
    with Picture("good-lift-window", f"{alt}.") as picture:
        axes = picture.axes("position k", "absolute value of the coefficient")
        axes.axhspan(0, half, color=PALE_BLUE, alpha=0.5, linewidth=0)
        axes.axhline(half, color=INK, linestyle=":", label=f"half of q′ = {int(modulus)}")
        for (label, row), look in zip(absolute.items(), SERIES[::2], strict=False):
            text = f"{label}: {len(lost[label])} lost"
            axes.plot(row, color=look.colour, linestyle=look.dashes, linewidth=1.2, label=text)
        if points := [point for row in lost.values() for point in row]:
            axes.plot(*zip(*points, strict=True), "x", color=RED, markersize=7, label="lost")
        axes.set_ylim(0, 1.1 * max(half, *map(max, absolute.values())))
        axes.yaxis.set_major_formatter(THOUSANDS)
        picture.figure.legend(loc="outside lower center", ncols=4, columnspacing=1.2)
    return picture


def _cell(axes: Axes, x: float, y: float, text: str, fill: str, bold: bool = False) -> None:
    axes.add_patch(Rectangle((x - 0.5, y - 0.5), 1, 1, facecolor=fill, edgecolor=GREY, lw=0.8))
    size = 11 if text.count(",") < 2 else 7.5
    axes.text(x, y, text, ha="center", va="center", size=size, weight="bold" if bold else None)


def diagonal_walk(
    name: str, m: SupportsIndex, k: SupportsIndex, last: SupportsIndex | None = None
) -> Picture:
    """Where x = yw sends the exponents 0..last, when y has order m and w has order k."""
    m, k = int(m), int(k)
    last = m * k - 1 if last is None else int(last)
    if min(m, k) < 1 or not 0 <= last < m * k:
        raise InputError(f"a table of {m} × {k} cells has no exponent {last}")
    walk = [(i % m, i % k) for i in range(last + 1)]
    cells = {
        (y, w): [i for i, cell in enumerate(walk) if cell == (y, w)]
        for y in range(m)
        for w in range(k)
    }
    filled, shared = (sum(len(held) > least for held in cells.values()) for least in (0, 1))
    summary = f"Exponents 0 to {last} fill {filled} of the {m * k} cells"
    summary += f", and collide in {shared}." if shared else ", one to a cell."
    with Picture(name, f"A table of {k} rows of {m}. {summary}", 1.5 + 0.55 * k) as picture:
        axes = picture.diagram(xlim=(-1.3, m + 0.3), ylim=(k - 0.15, -1.1), title=summary)
        axes.set_aspect(0.62)
        for (y, w), held in cells.items():
            fill = PALE_ORANGE if len(held) > 1 else PALE_BLUE if held else "white"
            _cell(axes, y, w, ", ".join(map(str, held)), fill, bold=last in held)
        for y in range(m):
            axes.text(y, -0.75, power("y", y), ha="center", va="center", size=11)
        for w in range(k):
            axes.text(-0.62, w, power("w", w), ha="right", va="center", size=11)
        arrow = {"arrowstyle": "->", "color": BLUE}
        for (y, w), (next_y, next_w) in pairwise(walk):
            # A step over an edge is drawn twice: as it leaves, and as it comes back in.
            for left, top in {(y, w), (next_y - 1, next_w - 1)}:
                axes.annotate(
                    "",
                    (left + 0.7, top + 0.7),
                    (left + 0.3, top + 0.3),
                    arrowprops=arrow,
                    annotation_clip=False,
                )
    return picture


def _first_layers(axes: Axes, group: Sequence[int | None]) -> None:
    names = [None if i is None else subscripted(f"a{i}") for i in group]
    box = {"boxstyle": "square,pad=0.1", "facecolor": "white", "edgecolor": "none"}
    for row, name in enumerate(names):
        axes.text(-0.06, row, name or "0", ha="right", va="center", color=INK if name else GREY)
        low, high = names[row % 4], names[row % 4 + 4]
        terms = [low or "", "+−"[row // 4] + high if high else ""]
        text = "".join(terms).removeprefix("+") or "0"
        axes.text(1.25, row, text, ha="center", va="center", bbox=box)
    live = [name is not None for name in names]
    for (left, right), span in zip([(0, 1), (1.5, 2.3), (2.3, 3.1)], (4, 2, 1), strict=True):
        after = [live[row] or live[row ^ span] for row in range(8)]
        for row in range(8):
            axes.plot([left, right - 0.1], [row, row], **_WIRES[live[row]])
            axes.plot([left + 0.1, right - 0.1], [row, row ^ span], **_WIRES[live[row]])
            axes.plot([right - 0.1, right], [row, row], **_WIRES[after[row]])
        live = after


def zero_patterns(patterns: Mapping[str, Sequence[Sequence[SupportsIndex | None]]]) -> Picture:
    """Three layers on the first group of each pattern. A group has eight exponents, or None."""
    counts = "; ".join(f"{len(groups)} like {pattern}" for pattern, groups in patterns.items())
    alt = f"The first three layers on groups of eight entries: {counts}. Layer 1 only copies."
    rows = (len(patterns) + 1) // 2
    with Picture("good-zero-patterns", alt, height=2.3 * rows) as picture:
        for place, (pattern, groups) in enumerate(patterns.items(), 1):
            title = f"{pattern}: {len(groups)} groups, with {pattern.count('0')} zeros"
            axes = picture.diagram(
                (rows, 2, place), xlim=(-0.5, 3.3), ylim=(8.5, -0.6), title=title
            )
            _first_layers(axes, [None if i is None else int(i) for i in groups[0]])
            for number, x in enumerate([0.5, 1.9, 2.7], 1):
                axes.text(x, 8, f"layer {number}", ha="center", va="center", size=8.5, color=GREY)
    return picture
