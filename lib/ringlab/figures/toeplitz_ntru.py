"""Pictures for the chapter on the Toeplitz product for NTRU and NTRU Prime."""

from collections.abc import Iterable, Sequence
from typing import Any, SupportsIndex

from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from ringlab.figures.cells import draw_cells
from ringlab.figures.style import GREY, SERIES, THOUSANDS, Picture
from ringlab.figures.tmvp import symbol


def _outline(axes: Axes, width: int, height: int) -> None:
    axes.add_patch(Rectangle((-0.5, -0.5), width, height, fill=False, lw=2.5, clip_on=False))


def padded_matrix(matrix: Any, vector: Any, n: SupportsIndex) -> Picture:
    """A Toeplitz matrix and a vector of Sage symbols, both padded from n rows."""
    size, kept = int(matrix.nrows()), int(n)
    alt = (
        f"A Toeplitz matrix of {kept} rows, padded to {size}, beside its vector. Each diagonal "
        "runs on into the padding, and the new diagonals are zero. The vector is padded with zeros."
    )
    with Picture("toeplitz-padding", alt, height=3.6) as picture:
        axes = picture.axes("column", "row")
        rows = [[*map(symbol, row), "", symbol(v)] for row, v in zip(matrix, vector, strict=True)]
        draw_cells(axes, rows, lambda i, j: i < j < size and matrix[i, j] != 0)
        gap = Rectangle((size - 0.48, -0.55), 0.96, size + 0.1, color="white", zorder=3)
        axes.add_patch(gap).set_clip_on(False)
        axes.text(size, (size - 1) / 2, "×", ha="center", va="center", size=16, zorder=4)
        axes.set_xticks([*range(size), size + 1], [*map(str, range(size)), "b"])
        axes.set_title("thick frame: the matrix before padding; shaded: entries from the fold")
        _outline(axes, kept, kept)
    return picture


def padded_sizes(n: SupportsIndex, found: Iterable[Sequence[SupportsIndex]]) -> Picture:
    """Triples (padded length, rows of the base products, operations) for a matrix of n rows."""
    plans = [tuple(map(int, plan)) for plan in found]
    listed = "; ".join(f"{size}, base {base}: {count:,}" for size, base, count in plans)
    alt = f"Operations for each length to which {int(n)} may be padded. {listed}."
    with Picture("toeplitz-padded-sizes", alt, height=3.3) as picture:
        axes = picture.axes("padded length", "operations, by KPC22's Table 1")
        axes.set_title("each label is: padded length → rows of the base products")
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


def repaired_row(product: Any, toeplitz: Any) -> Picture:
    """Two Sage matrices of integers side by side, shaded where they differ."""
    n = int(product.nrows())
    differ = {(i, j) for i in range(n) for j in range(n) if product[i, j] != toeplitz[i, j]}
    rows = sorted({i for i, _ in differ})
    alt = (
        f"The matrix of a, with {n} rows, beside a Toeplitz matrix. They differ in "
        f"{len(differ)} entries, in these rows: {', '.join(map(str, rows)) or 'none'}."
    )
    matrices = {"M, the matrix of a": product, "T, which is Toeplitz": toeplitz}
    with Picture("toeplitz-repaired-row", alt, height=3.0) as picture:
        for place, (title, matrix) in enumerate(matrices.items(), 1):
            axes = picture.axes("column", "row", (1, 2, place), title=title)
            draw_cells(axes, [list(map(int, row)) for row in matrix], lambda i, j: (i, j) in differ)
    return picture
