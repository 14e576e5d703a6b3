"""A table of values drawn cell by cell, as several chapters show their matrices."""

from collections.abc import Callable, Sequence

from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from ringlab.figures.style import GREY, PALE_ORANGE, signed


def draw_cells(
    axes: Axes, rows: Sequence[Sequence[object]], marked: Callable[[int, int], bool]
) -> None:
    """A table of values, with row 0 on top. Marked cells are shaded and bold."""
    for i, row in enumerate(rows):
        for j, value in enumerate(row):
            fill, weight = (PALE_ORANGE, "bold") if marked(i, j) else ("white", None)
            box = Rectangle((j - 0.5, i - 0.5), 1, 1, facecolor=fill, edgecolor=GREY, lw=0.5)
            axes.add_patch(box).set_clip_on(False)
            axes.text(j, i, signed(value), ha="center", va="center", weight=weight)
    width, height = len(rows[0]), len(rows)
    axes.set(xlim=(-0.5, width - 0.5), ylim=(height - 0.5, -0.5))
    axes.set(xticks=range(width), yticks=range(height))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
