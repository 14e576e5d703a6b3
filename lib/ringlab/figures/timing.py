"""Times on this machine, with every sample shown."""

from collections.abc import Mapping, Sequence
from typing import Any, SupportsFloat

import numpy as np
from matplotlib.ticker import FuncFormatter

from ringlab.figures.style import BASES, INK, SERIES, Picture

_BAR: dict[str, Any] = {"color": INK, "marker": "o", "markersize": 3, "capsize": 3}
_LEFT: dict[str, Any] = {"ha": "right", "va": "center"}


def spread(name: str, title: str, times: Mapping[str, Any], conditions: str) -> Picture:
    """A row of marks for each label, one for each round, under a bar across the quartiles."""
    quartiles = {label: np.percentile(one, [25, 50, 75]) for label, one in times.items()}
    listed = "; ".join(f"{label}: {q[1]:,.2f}" for label, q in quartiles.items())
    alt = f"{title}: timed microseconds for one product, in every turn. Medians: {listed}."
    with Picture(name, alt, height=1.3 + 0.42 * len(times)) as picture:
        axes = picture.axes("microseconds for one product (timed)", "", xscale="log", title=title)
        for row, (one, (low, median, high)) in enumerate(
            zip(times.values(), quartiles.values(), strict=True)
        ):
            heights = row + np.linspace(0.05, 0.35, len(one))
            axes.plot(one, heights, **BASES["timed"].points, markersize=3.5, alpha=0.6)
            axes.errorbar(median, row - 0.12, xerr=[[median - low], [high - median]], **_BAR)
            text = f"{median:,.{2 if median < 10 else 0}f}"
            axes.annotate(text, (min(one), row + 0.1), (-7, 0), textcoords="offset points", **_LEFT)
        axes.set_yticks(range(len(times)), list(times))
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,g}"))
        axes.margins(x=0.12)
        axes.invert_yaxis()
        axes.grid(axis="x")
        legend = "A triangle is one turn. The black mark is the median, between its quartiles."
        picture.small_print([legend, conditions])
    return picture


def timelines(orders: Mapping[str, Sequence[tuple[str, SupportsFloat]]]) -> Picture:
    """Invented times, each with its program's name, in the order in which they were taken."""
    alt = "Invented times of two programs, in the order of their runs: " + "; ".join(orders)
    with Picture("timing-spell", f"{alt}.", height=2.9) as picture:
        for place, (title, runs) in enumerate(orders.items(), 1):
            axes = picture.axes("run", "time (invented)", (1, len(orders), place), title=title)
            for look, program in zip(SERIES, sorted({name for name, _ in runs}), strict=False):
                own = {i: float(time) for i, (name, time) in enumerate(runs) if name == program}
                axes.plot(list(own), list(own.values()), **look.points, label=program)
            axes.set_ylim(0, 1.35 * max(float(time) for _, time in runs))
            axes.locator_params(axis="x", integer=True)
            axes.legend(loc="upper right", ncols=2)
    return picture
