"""Pictures for the chapter on Bruun's FFT."""

from collections.abc import Mapping, Sequence
from typing import Any, SupportsIndex

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle

from ringlab.figures.style import (
    BLUE,
    FAINT,
    GREY,
    INK,
    PALE_BLUE,
    PALE_ORANGE,
    RED,
    Picture,
    signed,
)
from ringlab.figures.trees import polynomial_text
from ringlab.report import power

_ROUNDING = 1e-9

type _Stage = dict[tuple[int, int], str]
"""The weight of the wire from each row to each other."""

_STRAIGHT: _Stage = {(row, row): "1" for row in range(4)}
_SWAP: _Stage = {(0, 0): "1", (1, 1): "1", (2, 3): "1", (3, 2): "1"}
_SUMS: _Stage = _STRAIGHT | {(0, 2): "1", (2, 0): "1", (1, 3): "1", (3, 1): "−1", (2, 2): "−1"}
_FORWARD = {
    "multiply": _STRAIGHT | {(2, 0): "(−β)", (3, 1): "(α² − β)", (2, 2): "α", (3, 3): "αβ"},
    "swap": _SWAP,
    "add and subtract": _SUMS,
}
_INVERSE = {
    "add and subtract": {(target, source): weight for (source, target), weight in _SUMS.items()},
    "swap": _SWAP,
    "divide": _STRAIGHT | {(2, 2): "1/α", (3, 3): "1/(αβ)"},
    "multiply and add": _STRAIGHT | {(2, 0): "β", (3, 1): "(β − α²)"},
}


def _box(fill: str, edge: str, shape: str = "round,pad=0.22") -> dict[str, Any]:
    return {"boxstyle": shape, "facecolor": fill, "edgecolor": edge, "linewidth": 0.8}


def _number(value: complex) -> str:
    parts = [(value.real, ""), (value.imag, "i")]
    return "".join(f"{v:+.3g}{unit}" for v, unit in parts if abs(v) > _ROUNDING).lstrip("+")


def _complex_text(factor: Any) -> str:
    *lower, _ = map(complex, factor.list())
    text = power("x", len(lower))
    for degree, c in reversed(list(enumerate(lower))):
        if abs(c) > _ROUNDING:
            number = _number(c).replace("1i", "i") if abs(c * c + 1) < _ROUNDING else _number(c)
            number = f"({number})" if min(abs(c.real), abs(c.imag)) > _ROUNDING else number
            text += f" + {number}{power('x', degree) if degree else ''}"
    return signed(text.replace("+ -", "- "))


def root_circles(whole: Any, factors: Mapping[str, Any]) -> Picture:
    """The complex roots of `whole`, and among them those of each factor, one panel for each."""
    roots = np.roots([complex(c) for c in reversed(whole.list())])
    texts = {name: _complex_text(factor) for name, factor in factors.items()}
    alt = f"The {len(roots)} roots of {_complex_text(whole)} on the unit circle. " + " ".join(
        f"{name} keeps the roots of {text}." for name, text in texts.items()
    )
    with Picture("bruun-circles", alt, height=3.9) as picture:
        for place, (name, factor) in enumerate(factors.items(), 1):
            axes = picture.axes("real part", "imaginary part", (1, len(factors), place), aspect=1)
            axes.set(title=f"{name}: {texts[name]}", xticks=[-1, 0, 1], yticks=[-1, 0, 1])
            axes.add_patch(Circle((0, 0), 1, fill=False, color=FAINT))
            axes.axhline(0, color=FAINT, linewidth=0.8)
            values = np.polyval([complex(c) for c in reversed(factor.list())], roots)
            kept = roots[abs(values) < _ROUNDING]
            for z in kept:
                if z.imag > 0 and abs(kept - z.conjugate()).min() < _ROUNDING:
                    axes.plot([z.real] * 2, [z.imag, -z.imag], "--", color=RED, linewidth=1)
            axes.plot(roots.real, roots.imag, "o", color=GREY, markerfacecolor="white")
            axes.plot(kept.real, kept.imag, "o", color=BLUE, markersize=9)
    return picture


def _wires(axes: Axes, left: int, stage: _Stage) -> None:
    for (source, target), weight in stage.items():
        dashes = "--" if weight == "−1" else "-"
        axes.plot([left + 0.12, left + 0.88], [source, target], dashes, color=BLUE, linewidth=1.3)
        if weight not in ("1", "−1"):
            # Off centre, where no other wire crosses.
            x, y = left + 0.69, source + 0.75 * (target - source)
            box = _box(PALE_ORANGE, RED)
            axes.text(x, y, f"×{weight}", ha="center", va="center", size=9, bbox=box)
    for row in range(4):
        for start in left, left + 0.88:
            axes.plot([start, start + 0.12], [row, row], color=BLUE, linewidth=1.3)
        if sum(target == row for _, target in stage) > 1:
            box = _box("white", BLUE, "circle,pad=0.12")
            axes.text(left + 0.88, row, "+", ha="center", va="center", size=8, bbox=box)


def circuit(inverse: bool = False) -> Picture:
    """Bruun's butterfly or its inverse, in stages from left to right."""
    quarters, remainders = ["a₀", "a₁", "a₂", "a₃"], ["u₀", "u₁", "v₀", "v₁"]
    name, stages, inputs, outputs = "bruun-butterfly", _FORWARD, quarters, remainders
    if inverse:
        name, stages = "bruun-inverse-butterfly", _INVERSE
        inputs, outputs = remainders, [f"2{quarter}" for quarter in quarters]
    weights = [w for stage in stages.values() for w in stage.values() if w not in ("1", "−1")]
    alt = (
        f"A circuit from {', '.join(inputs)} to {', '.join(outputs)}. Its stages are: "
        f"{'; '.join(stages)}. It multiplies by {', '.join(weights)}."
    )
    with Picture(name, alt, height=2.9) as picture:
        axes = picture.diagram(xlim=(0, len(stages)), ylim=(len(inputs) - 0.6, -0.8))
        for left, (title, stage) in enumerate(stages.items()):
            axes.text(left + 0.5, -0.6, title, ha="center", va="center")
            _wires(axes, left, stage)
        for row, (before, after) in enumerate(zip(inputs, outputs, strict=True)):
            axes.text(-0.03, row, before, ha="right", va="center", size=11)
            axes.text(len(stages) + 0.03, row, after, ha="left", va="center", size=11)
        axes.plot([], [], "--", color=BLUE, label="changes the sign")
        picture.figure.legend(loc="outside lower right")
    return picture


def growing_tree(levels: Sequence[Sequence[Any]], layers: SupportsIndex) -> Picture:
    """Factors that halve from left to right. Asking for more `layers` than exist shows the stop."""
    last, q = len(levels) - 1, levels[0][0].base_ring().characteristic()
    shown, stuck = min(int(layers), last), int(layers) > last
    alt = (
        f"The factor tree of {polynomial_text(levels[0][0])} modulo {q}, grown to layer {shown}, "
        f"where it has {', '.join(map(polynomial_text, levels[shown]))}."
    )
    if stuck:
        alt += " None of these splits again."
    with Picture("bruun-tree", alt, height=3.5) as picture:
        axes = picture.axes("layer", "", title=f"modulo {q}", ylim=(1, 0), yticks=[])
        axes.set(xlim=(-0.4, max(4, last + 1) + 0.3), xticks=range(max(4, last + 1) + 1))
        axes.spines["left"].set_visible(False)
        for x, level in enumerate(levels):
            box = _box(PALE_BLUE, BLUE) if x == shown else _box("white", GREY)
            for i, factor in enumerate(level):
                y, parent = (i + 0.5) / len(level), (i // 2 * 2 + 1) / len(level)
                if x:
                    axes.plot([x - 1, x], [parent, y], color=GREY if x <= shown else FAINT, lw=1)
                if x <= shown:
                    text = polynomial_text(factor)
                    axes.text(x, y, text, ha="center", va="center", size=8.5, bbox=box)
                if stuck and x == last:
                    axes.plot([x, x + 0.7], [y, y], ":", color=RED, linewidth=1)
                    axes.text(x + 0.72, y, "✗ no split", va="center", size=8.5, color=INK)
    return picture
