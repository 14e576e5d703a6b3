"""Pictures for the chapter on Toeplitz matrix–vector products."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, SupportsIndex

from matplotlib.axes import Axes

from ringlab.figures.cells import draw_cells
from ringlab.figures.style import BLUE, INK, PALE_BLUE, Picture, signed, subscripted

type _Route = Sequence[tuple[str, Iterable[object]]]
"""Each map with the vector that it gives. The first entry names the vector that goes in."""


def symbol(value: object) -> str:
    """A product of Sage symbols, with its digits as subscripts."""
    return subscripted(value).replace("*", "") if value else "0"


def block_window(rows: SupportsIndex, parts: SupportsIndex, block: SupportsIndex) -> Picture:
    """A Toeplitz matrix in blocks, above its diagonals. One block and its window are shaded."""
    n, k, d = int(rows), int(parts), int(block)
    h = n // k
    t, window = [symbol(f"t{i}") for i in range(2 * n - 1)], range(d * h, (d + 2) * h - 1)
    title = f"the block {symbol(f'A{d}')} has the diagonals {t[window[0]]} to {t[window[-1]]}"
    alt = f"A Toeplitz matrix of {n} rows, cut into {k} by {k} blocks: {title}."
    with Picture("tmvp-blocks", alt, height=3.9) as picture:
        whole, listed = picture.figure.subplots(2, 1, height_ratios=(7, 1))
        whole.set(xlabel="column", ylabel="row", title=title)
        entries = [[t[i - j + n - 1] for j in range(n)] for i in range(n)]
        draw_cells(whole, entries, lambda i, j: i // h - j // h + k - 1 == d)
        cuts = [h * i - 0.5 for i in range(k + 1)]
        whole.hlines(cuts, -0.5, n - 0.5, INK, linewidth=2, clip_on=False)
        whole.vlines(cuts, -0.5, n - 0.5, INK, linewidth=2, clip_on=False)
        draw_cells(listed, [t], lambda _, j: j in window)
        listed.set(xlabel="the list of diagonals", xticks=[], yticks=[])
    return picture


def _route(axes: Axes, route: _Route, leftwards: bool) -> None:
    box = {"boxstyle": "round,pad=0.3", "facecolor": PALE_BLUE, "edgecolor": BLUE}
    arrow = {"arrowstyle": "->", "color": INK, "shrinkA": 20, "shrinkB": 20}
    for x, (label, vector) in enumerate(route):
        text = "\n".join(map(signed, vector))
        axes.text(x, 0, text, ha="center", va="center", bbox=box, size=9, ma="right")
        if x:
            axes.annotate("", (x, 0), (x - 1, 0), arrowprops=arrow)
            axes.text(x - 0.5, 0.08, label, ha="center", va="bottom")
        else:
            axes.text(-0.22, 0, label, ha="left" if leftwards else "right", va="center")
    ends = -0.5, len(route) - 0.5
    axes.set(xlim=ends[::-1] if leftwards else ends, ylim=(-1, 1))


def maps(name: str, routes: Mapping[str, _Route], leftwards: Iterable[str] = ()) -> Picture:
    """Chains of maps under their titles, each with a vector passing through it."""
    mirrored = set(leftwards)
    alt = " ".join(
        f"{title}: {route[0][0]} goes through {', then '.join(label for label, _ in route[1:])}, "
        f"and gives {', '.join(map(signed, route[-1][1]))}."
        for title, route in routes.items()
    )
    with Picture(name, alt, height=1.5 * len(routes)) as picture:
        for place, (title, route) in enumerate(routes.items(), 1):
            axes = picture.diagram((len(routes), 1, place), title=title)
            _route(axes, route, title in mirrored)
    return picture


def _registers(axes: Axes, title: str, matrix: list[list[str]], vector: list[list[str]]) -> None:
    rows = matrix + vector
    draw_cells(axes, rows, lambda i, j: i >= len(matrix))
    axes.set(
        title=f"{title}: {len(rows)} registers", yticklabels=[f"v{i}" for i in range(len(rows))]
    )


def register_layouts(matrix: Any, vector: Any) -> Picture:
    """The operand registers for a small Toeplitz product of Sage symbols, in two layouts."""
    lanes = range(len(vector))
    columns = [list(map(symbol, column)) for column in matrix.columns()]
    diagonals = list(dict.fromkeys(entry for column in columns for entry in column))
    b = list(map(symbol, vector))
    alt = (
        f"Outer products keep one product in {len(columns) + 1} registers: one for each column and "
        f"one for b. Inner products keep {len(b)} products in {len(diagonals) + len(b)} registers: "
        "one for each diagonal and each entry of b, with one product in each lane."
    )

    def spread(entries: list[str]) -> list[list[str]]:
        return [[f"{entry} of #{lane}" for lane in lanes] for entry in entries]

    with Picture("tmvp-registers", alt, height=3.7) as picture:
        outer, inner = (picture.axes("lane", "register", (1, 2, place)) for place in (1, 2))
        _registers(outer, "outer, one product", columns, [b])
        _registers(inner, f"inner, {len(b)} products", spread(diagonals), spread(b))
        outer.set_ylim(inner.get_ylim())
        terms = "\n+ ".join(f"v{j} × lane {j} of v{len(b)}" for j in lanes)
        outer.text(2.5, len(b) + 3.5, f"c = {terms}", ha="right", va="center", linespacing=1.5)
    return picture
