"""A polynomial modulus and its factors, level by level."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any, SupportsIndex

from ringlab.arithmetic.modular import centre
from ringlab.errors import InputError
from ringlab.figures.style import BLUE, FAINT, GREY, PALE_BLUE, WIDTH, Picture, signed
from ringlab.report import power

_LETTER = 0.075
"""The width of a letter, in inches."""


def polynomial_text(polynomial: Any) -> str:
    """A Sage polynomial with centred coefficients, such as x⁴ − 4."""
    q, variable = int(polynomial.base_ring().characteristic()), polynomial.variable_name()
    text = ""
    for degree, value in reversed(list(enumerate(polynomial.list()))):
        if c := centre(value, q) if q else int(value):
            factor = "" if abs(c) == 1 and degree else abs(c)
            text += f" {'−' if c < 0 else '+'} {factor}{power(variable, degree) if degree else ''}"
    return text.removeprefix(" + ").strip() or "0"


def _node(factor: Any) -> tuple[str, int]:
    if isinstance(factor, tuple):
        return signed(factor[0]), int(factor[1])
    return polynomial_text(factor), int(factor.degree())


def factor_tree(
    name: str, levels: Sequence[Sequence[Any]], depth: SupportsIndex | None = None
) -> Picture:
    """A tree whose levels list Sage polynomials, or pairs (label, degree), from left to right.

    Each factor stands under the one that it came from, so all levels have the same total degree.
    Levels below `depth` are faint and have no labels yet.
    """
    rows = [[_node(factor) for factor in level] for level in levels]
    totals = {sum(degree for _, degree in row) for row in rows}
    shown = len(rows) - 1 if depth is None else int(depth)
    if len(totals) != 1 or not 0 <= shown < len(rows):
        raise InputError("the levels need equal total degrees, and the depth must be one of them")
    (total,) = totals
    alt = (
        f"The factor tree of {rows[0][0][0]}, grown to layer {shown} of {len(rows) - 1}, "
        f"where it has {', '.join(label for label, _ in rows[shown])}."
    )
    with Picture(name, alt, height=0.5 + 0.66 * len(rows)) as picture:
        axes = picture.axes("", "layer", xlim=(0, total), ylim=(len(rows) - 0.35, -0.4), xticks=[])
        axes.set_yticks(range(len(rows)))
        axes.spines[:].set_visible(False)
        parents: list[tuple[int, float]] = []
        for y, row in enumerate(rows):
            ends = list(accumulate(degree for _, degree in row))
            middles = [end - degree / 2 for end, (_, degree) in zip(ends, row, strict=True)]
            upright = all(len(text) * _LETTER < (WIDTH - 0.8) * d / total for text, d in row)
            box = {"boxstyle": "round,pad=0.25", "facecolor": PALE_BLUE if y == shown else "white"}
            box["edgecolor"] = BLUE if y == shown else GREY
            for x, (label, _) in zip(middles, row, strict=True):
                if y:
                    above = next(middle for end, middle in parents if x < end)
                    axes.plot([above, x], [y - 1, y], color=GREY if y <= shown else FAINT, lw=1)
                if y <= shown:
                    angle = 0 if upright else 90
                    axes.text(x, y, label, ha="center", va="center", bbox=box, rotation=angle)
            parents = list(zip(ends, middles, strict=True))
    return picture
