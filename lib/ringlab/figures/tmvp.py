"""Pictures for the chapter on Toeplitz matrix–vector products."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, SupportsIndex

from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from ringlab.figures.style import BLUE, GREY, INK, PALE_BLUE, SERIES, THOUSANDS, Picture, signed
from ringlab.figures.toom import grid

type _Route = Sequence[tuple[str, Iterable[object]]]
"""Each map with the vector that it gives. The first entry names the vector that goes in."""

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉", "*")


def _symbol(value: object) -> str:
    return str(value).translate(_SUBSCRIPTS) if value else "0"


def _outline(axes: Axes, width: int, height: int) -> None:
    axes.add_patch(Rectangle((-0.5, -0.5), width, height, fill=False, lw=2.5, clip_on=False))


def padded_matrix(matrix: Any, vector: Any, n: SupportsIndex) -> Picture:
    """A Toeplitz matrix and a vector of Sage symbols, both padded from size n."""
    size, kept = int(matrix.nrows()), int(n)
    alt = (
        f"A Toeplitz matrix of size {kept}, padded to {size}, beside its vector. Each diagonal "
        "runs on into the padding, and the new diagonals are zero. The vector is padded with zeros."
    )
    with Picture("tmvp-padding", alt, height=3.6) as picture:
        axes = picture.axes("column", "row")
        rows = [[*map(_symbol, row), "", _symbol(v)] for row, v in zip(matrix, vector, strict=True)]
        grid(axes, rows, lambda i, j: i < j < size and matrix[i, j] != 0)
        gap = Rectangle((size - 0.48, -0.55), 0.96, size + 0.1, color="white", zorder=3)
        axes.add_patch(gap).set_clip_on(False)
        axes.text(size, (size - 1) / 2, "×", ha="center", va="center", size=16, zorder=4)
        axes.set_xticks([*range(size), size + 1], [*map(str, range(size)), "b"])
        axes.set_title("thick frame: the matrix before padding; shaded: entries from the fold")
        _outline(axes, kept, kept)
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
    grid(axes, rows, lambda i, j: i >= len(matrix))
    axes.set(
        title=f"{title}: {len(rows)} registers", yticklabels=[f"v{i}" for i in range(len(rows))]
    )


def register_layouts(matrix: Any, vector: Any) -> Picture:
    """The operand registers for a small Toeplitz product of Sage symbols, in two layouts."""
    lanes = range(len(vector))
    columns = [list(map(_symbol, column)) for column in matrix.columns()]
    diagonals = list(dict.fromkeys(entry for column in columns for entry in column))
    b = list(map(_symbol, vector))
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


def padded_sizes(n: SupportsIndex, found: Iterable[Sequence[SupportsIndex]]) -> Picture:
    """Triples (padded size, size of the base products, operations) for a matrix of n rows."""
    plans = [tuple(map(int, plan)) for plan in found]
    listed = "; ".join(f"{size}, base {base}: {count:,}" for size, base, count in plans)
    alt = f"Operations for each size to which {int(n)} may be padded. {listed}."
    with Picture("tmvp-padded-sizes", alt, height=3.3) as picture:
        axes = picture.axes("padded size", "operations, by KPC22's Table 1")
        axes.set_title("each label is: padded size → size of the base products")
        axes.axvline(int(n), color=GREY, linestyle=":", label=f"n = {int(n)}")
        for parity, look in enumerate(SERIES[:2]):
            chosen = [plan for plan in plans if plan[1] % 2 == parity]
            x, y = [plan[0] for plan in chosen], [plan[2] for plan in chosen]
            axes.plot(x, y, label=f"{('even', 'odd')[parity]} base", **look.points)
        for size, base, count in plans:
            label: dict[str, Any] = {"textcoords": "offset points", "ha": "center", "size": 8.5}
            axes.annotate(f"{size} → {base}", (size, count), (0, 6), **label)
        axes.yaxis.set_major_formatter(THOUSANDS)
        axes.margins(x=0.08, y=0.15)
        picture.figure.legend(loc="outside lower right", ncols=3)
    return picture
