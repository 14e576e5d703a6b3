"""Pictures for the chapter on Schönhage's and Nussbaumer's tricks."""

from collections.abc import Mapping, Sequence
from typing import SupportsIndex

from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from ringlab.figures.style import (
    BLUE,
    GREY,
    PALE_BLUE,
    PALE_ORANGE,
    RED,
    SERIES,
    THOUSANDS,
    Picture,
    signed,
)
from ringlab.report import power
from ringlab.strategies.strategy import Strategy


def _cell(axes: Axes, x: float, y: float, text: object, fill: str, height: float = 0.9) -> None:
    corner = x - 0.45, y - height / 2
    axes.add_patch(Rectangle(corner, 0.9, height, facecolor=fill, edgecolor=GREY, zorder=2))
    axes.text(x, y, signed(text), ha="center", va="center")


def rotation(
    before: Sequence[SupportsIndex], after: Sequence[SupportsIndex], exponent: SupportsIndex
) -> Picture:
    """Where each of the distinct positive numbers `before` has gone, and with which sign."""
    old, new = list(map(int, before)), list(map(int, after))
    monomial = power("x", int(exponent))
    alt = signed(f"Multiplying by {monomial} turns the coefficients {old} into {new}.")
    with Picture("schoenhage-rotation", alt, height=2.6) as picture:
        axes = picture.axes("coefficient of", "block", ylim=(1.25, -0.25))
        axes.set_xticks(range(len(old)), [power("x", i) if i else "1" for i in range(len(old))])
        axes.set_yticks([0, 1], ["a", f"{monomial}·a"])
        for place, value in enumerate(new):
            source, flipped = old.index(abs(value)), value < 0
            colour, dashes = (RED, "--") if flipped else (BLUE, "-")
            axes.plot([source, place], [0.15, 0.85], dashes, color=colour, linewidth=1.2)
            _cell(axes, source, 0, old[source], PALE_BLUE, 0.3)
            _cell(axes, place, 1, value, PALE_ORANGE if flipped else PALE_BLUE, 0.3)
        axes.plot([], [], "-", color=BLUE, label="keeps its sign")
        axes.plot([], [], "--", color=RED, label="changes its sign")
        picture.figure.legend(loc="outside upper right", ncols=2)
    return picture


def layouts(tables: Mapping[tuple[str, str, str], Sequence[Sequence[object]]]) -> Picture:
    """Tables of coefficients, each under (title, variable along a row, variable down the rows)."""
    alt = " ".join(
        f"{title} has {len(rows)} rows, which begin with {' and '.join(map(str, rows[:2]))}."
        for (title, _, _), rows in tables.items()
    )
    with Picture("schoenhage-layouts", alt, height=3.4) as picture:
        for place, ((title, along, down), rows) in enumerate(tables.items(), 1):
            labels = f"power of {along}: a rotation moves along a row", f"power of {down}: the rows"
            axes = picture.axes(*labels, (1, len(tables), place), title=title)
            axes.set(xlim=(-0.55, len(rows[0]) - 0.45), ylim=(len(rows) - 0.45, -0.55))
            axes.set(xticks=range(len(rows[0])), yticks=range(len(rows)))
            for y, row in enumerate(rows):
                for x, entry in enumerate(row):
                    _cell(axes, x, y, entry, PALE_BLUE if entry else "white")
    return picture


def growth(chains: Mapping[str, Mapping[str, Strategy]]) -> Picture:
    """How many coefficients an operand has after each labelled stage of each chain."""
    sizes = {
        name: {stage: sum(leaf.b_size for leaf in s.leaves) for stage, s in stages.items()}
        for name, stages in chains.items()
    }
    alt = "The coefficients of one operand. " + " ".join(
        f"{name}: {', '.join(f'{size} after {stage}' for stage, size in found.items())}."
        for name, found in sizes.items()
    )
    most = max(size for found in sizes.values() for size in found.values())
    with Picture("schoenhage-growth", alt, height=2.9) as picture:
        for place, (name, found) in enumerate(sizes.items()):
            at = 1, len(sizes), place + 1
            axes = picture.axes("after", "coefficients of one operand", at, title=name)
            bars = axes.bar(list(found), list(found.values()), 0.6, **SERIES[0].bar)
            axes.bar_label(bars, fmt="{:,.0f}", padding=2)
            axes.set_ylim(0, 1.12 * most)
            axes.yaxis.set_major_formatter(THOUSANDS)
            axes.tick_params(axis="x", labelsize=8)
    return picture
