"""Pictures for the chapter on Toom–Cook."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, SupportsIndex

from ringlab.figures.cells import draw_cells
from ringlab.figures.style import (
    BLUE,
    INK,
    PALE_BLUE,
    PALE_ORANGE,
    RED,
    SERIES,
    Picture,
    signed,
)

type _Cell = tuple[SupportsIndex, SupportsIndex]

_WORD = 16


def inverse_matrix(inverse: Any, points: Iterable[object]) -> Picture:
    """A Sage matrix over the rationals that interpolates. Even denominators are marked."""
    names = ["∞" if "inf" in str(point).lower() else signed(point) for point in points]
    rows, denominator = [list(row) for row in inverse], int(inverse.denominator())
    alt = (
        f"The interpolation matrix for the points {', '.join(names)}. Its common denominator is "
        f"{denominator}. Entries with an even denominator are shaded and bold."
    )
    with Picture("toom-inverse-matrix", alt, height=1.2 + 0.3 * len(rows)) as picture:
        axes = picture.axes("point (non-zero entries in its column)", "part of c")
        draw_cells(axes, rows, lambda i, j: rows[i][j].denominator() % 2 == 0)
        used = [sum(entry != 0 for entry in column) for column in zip(*rows, strict=True)]
        axes.set_xticklabels(f"{name}  ({n})" for name, n in zip(names, used, strict=True))
        axes.set_title(f"common denominator {denominator}; shaded entries divide by an even number")
    return picture


def bit_budget(
    losses: Sequence[tuple[str, SupportsIndex]], needed: SupportsIndex, got: Any, wanted: Any
) -> Picture:
    """The bits that each named layer drops, and the bits in which two polynomials differ."""
    flips = [int(u) ^ int(wanted[i]) for i, u in enumerate(got.list())]
    shares = [100 * sum(f >> bit & 1 for f in flips) / len(flips) for bit in range(_WORD)]
    bits, left = int(needed), _WORD - sum(int(lost) for _, lost in losses)
    verdict = f"{left - bits} to spare" if bits <= left else f"overspent by {bits - left}"
    title = f"q needs {bits} bits, and the chain leaves {left}: {verdict}"
    lowest = next((bit for bit, share in enumerate(shares) if share), None)
    alt = f"A 16-bit word: {title}. In a random product, the lowest wrong bit is bit {lowest}."
    with Picture("toom-bit-budget", alt, height=3.3) as picture:
        axes = picture.axes("bit of the word", "coefficients with this bit wrong, %", title=title)
        axes.bar_label(axes.bar(range(_WORD), shares, 0.7, **SERIES[1].bar), fmt="{:.0f}")
        axes.barh(72, bits, 9, -0.5, facecolor=PALE_BLUE, edgecolor=BLUE)
        axes.text(bits / 2 - 0.5, 72, "needed modulo q", ha="center", va="center")
        start = left - 0.5
        for name, lost in ((name, int(lost)) for name, lost in losses):
            axes.barh(85, lost, 9, start, facecolor=PALE_ORANGE, edgecolor=RED)
            axes.text(start + lost / 2, 85, name, ha="center", va="center")
            start += lost
        axes.text(left - 0.7, 85, "lost", va="center")
        axes.vlines(bits - 0.5, 0, 77, color=INK, linestyle="--", linewidth=1)
        axes.set(xlim=(_WORD - 0.4, -0.6), ylim=(0, 92), xticks=range(_WORD), yticks=[0, 25, 50])
    return picture


def block_and_snake(duals: Iterable[tuple[_Cell, _Cell]], order: Sequence[_Cell]) -> Picture:
    """The pairs of a 4 × 4 block that share an instruction, and the order of the blocks."""
    pairs = [[(int(i), int(j)) for i, j in pair] for pair in duals]
    paired = {cell for pair in pairs for cell in pair}
    path = [(int(i), int(j)) for i, j in order]
    side = range(1 + max(map(max, path)))
    alt = (
        f"Left: the 16 products of a block, as {len(pairs)} joined pairs and {16 - len(paired)} "
        f"single ones. Right: {len(path)} blocks, visited diagonal by diagonal, to and fro."
    )
    link = {"color": BLUE, "shrinkA": 11, "shrinkB": 11, "linewidth": 2}
    with Picture("toom-block-and-snake", alt, height=3.5) as picture:
        axes = picture.axes("coefficient of b", "coefficient of a", (1, 2, 1), aspect="equal")
        axes.set_title("a block: where each product goes")
        targets = [[f"$c_{i + j}$" for j in range(4)] for i in range(4)]
        draw_cells(axes, targets, lambda i, j: (i, j) not in paired)
        for first, second in pairs:
            axes.annotate("", first[::-1], second[::-1], arrowprops=link | {"arrowstyle": "-"})
        axes = picture.axes("block of b", "block of a", (1, 2, 2), aspect="equal")
        axes.set_title("the snake: the order of the blocks")
        draw_cells(axes, [[path.index((i, j)) + 1 for j in side] for i in side], lambda i, j: False)
        for old, new in pairwise(path):
            arrow = {"arrowstyle": "->", "linestyle": "-" if sum(old) == sum(new) else ":"}
            axes.annotate("", new[::-1], old[::-1], arrowprops=link | arrow)
    return picture
