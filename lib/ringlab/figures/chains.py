"""Pictures for the chapter on chains and their proofs."""

from collections.abc import Iterable
from itertools import product
from typing import SupportsIndex

from ringlab.figures.cells import draw_cells
from ringlab.figures.style import BLUE, Picture
from ringlab.report import power


def _monomial(exponent: int) -> str:
    return power("x", exponent) if exponent else "1"


def sliding_table(
    length: SupportsIndex, stuck: Iterable[tuple[SupportsIndex, SupportsIndex]]
) -> Picture:
    """The table of xⁱ·xʲ. Stuck pairs are marked, and the others point to (i − 1, j + 1)."""
    exponents, marked = range(length), {(int(i), int(j)) for i, j in stuck}
    title = f"{len(marked)} stuck pairs decide all {len(exponents) ** 2}"
    alt = (
        f"The multiplication table of {len(exponents)} monomials: {title}. They are shaded, and "
        "an arrow leads up and to the right from every other pair."
    )
    rows = [[_monomial(i + j) if (i, j) in marked else "" for j in exponents] for i in exponents]
    with Picture("chains-sliding", alt, height=3.8) as picture:
        axes = picture.axes("column j: b = xʲ", "row i: a = xⁱ", title=title, aspect="equal")
        draw_cells(axes, rows, lambda i, j: (i, j) in marked)
        for i, j in product(exponents, repeat=2):
            if (i, j) not in marked:
                axes.arrow(
                    j, i, 0.68, -0.68, color=BLUE, head_width=0.14, length_includes_head=True
                )
    return picture
