"""The largest value in each pass of a strategy, against what its word can hold."""

from itertools import groupby

from ringlab.errors import InputError
from ringlab.figures.style import FAINT, INK, RED, SERIES, Picture
from ringlab.report import Table

_SHARE = "of the word, %"
_PARTS = {"forward_a": "transform a", "forward_b": "transform b", "inverse": "inverse transform"}


def headroom(name: str, bounds: Table, title: str = "") -> Picture:
    """Plot `strategy.bounds()`, and mark the passes that reduce to make room."""
    rows = [row for row in bounds.rows if row[_SHARE] is not None]
    if not rows:
        raise InputError("there is no bound to draw: modulo a power of two, words may wrap")
    words = " or ".join(str(bits) for bits in sorted({row["bits"] for row in rows}))
    reducing = [(i, row[_SHARE]) for i, row in enumerate(rows, 1) if row["reductions"]]
    alt = (
        f"The worst case after each of {len(rows)} passes. It reaches "
        f"{max(row[_SHARE] for row in rows):.0f}% of a {words}-bit word, and "
        f"{len(reducing)} of the passes reduce."
    )
    with Picture(name, f"{title}: {alt}" if title else alt, height=3.4) as picture:
        axes = picture.axes("pass", f"worst case, % of a {words}-bit word", title=title)
        axes.set(xlim=(0.5, len(rows) + 0.5), ylim=(0, 116), yticks=range(0, 101, 25))
        axes.locator_params(axis="x", integer=True)
        axes.axhline(100, color=INK, linestyle="--", linewidth=1, label="the word is full")
        for part, group in groupby(enumerate(rows, 1), lambda pair: pair[1]["part"]):
            passes, shares = zip(*((i, row[_SHARE]) for i, row in group), strict=True)
            axes.plot(passes, shares, **SERIES[0].line)
            axes.axvline(passes[-1] + 0.5, color=FAINT, linewidth=0.8)
            label = _PARTS.get(part, part if len(passes) > len(rows) / 12 else "×")
            axes.text((passes[0] + passes[-1]) / 2, 108, label, ha="center", va="center")
        if reducing:
            at, heights = zip(*reducing, strict=True)
            axes.plot(at, heights, "v", color=RED, markersize=9, label="this pass reduces")
        picture.figure.legend(loc="outside lower right", ncols=2)
    return picture
