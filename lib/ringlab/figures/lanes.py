"""Vector registers, drawn lane by lane."""

from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from ringlab.figures.style import BLUE, GREY, PALE_BLUE, PALE_ORANGE, RED, Picture, signed

type Registers = Mapping[str, Sequence[object]]

_CENTRED: dict[str, Any] = {"ha": "center", "va": "center"}
_SIDES = (PALE_BLUE, BLUE, "-"), (PALE_ORANGE, RED, "--")


def _register(
    axes: Axes, x: float, y: float, lanes: Sequence[object], fills: Sequence[str], size: float = 9
) -> None:
    """A register is eight units wide, however many lanes it has."""
    width = 8 / len(lanes)
    for i, (lane, fill) in enumerate(zip(lanes, fills, strict=True)):
        axes.add_patch(Rectangle((x + i * width, y), width, 1, fc=fill, ec=GREY, lw=0.7))
        axes.text(x + (i + 0.5) * width, y + 0.52, signed(lane), size=size, **_CENTRED)


def moves(name: str, sources: Registers, results: Registers) -> Picture:
    """Two registers above, and below what instructions made of them, with a line for each lane."""
    places = {
        str(lane): (side, 9 * side + i + 0.5)
        for side, lanes in enumerate(sources.values())
        for i, lane in enumerate(lanes)
    }
    alt = "; ".join(
        f"{k}: {' '.join(map(str, v))}" for k, v in (dict(sources) | dict(results)).items()
    )
    with Picture(name, f"Lanes before and after. {alt}.", height=2.1) as picture:
        axes = picture.diagram(xlim=(-0.1, 17.1), ylim=(5.6, -1))
        for side, (label, lanes) in enumerate(sources.items()):
            _register(axes, 9 * side, 0, lanes, [_SIDES[side][0]] * len(lanes))
            axes.text(9 * side + 4, -0.45, label, family="monospace", **_CENTRED)
        for k, (label, lanes) in enumerate(results.items()):
            left = 9 * k if len(results) > 1 else 4.5
            origins = [places[str(lane)] for lane in lanes]
            _register(axes, left, 3.6, lanes, [_SIDES[side][0] for side, _ in origins])
            axes.text(left + 4, 5.15, label, family="monospace", **_CENTRED)
            for i, (side, x) in enumerate(origins):
                _, colour, dashes = _SIDES[side]
                axes.plot([x, left + i + 0.5], [1, 3.6], dashes, color=colour, linewidth=0.9)
    return picture


def stacked(name: str, alt: str, *columns: Registers, marked: Sequence[object] = ()) -> Picture:
    """Columns of labelled registers. The `marked` values stand out, in colour and in frame."""
    rows, special = max(map(len, columns)), set(map(str, marked))
    pitch = 9 + 0.13 * len(columns) * max(len(label) for column in columns for label in column)
    with Picture(name, alt, height=0.25 + 0.33 * rows) as picture:
        axes = picture.diagram(xlim=(8 - pitch, pitch * (len(columns) - 1) + 8.1))
        axes.set_ylim(1.2 * rows - 0.1, -0.1)
        for k, column in enumerate(columns):
            for y, (label, lanes) in enumerate(column.items()):
                chosen = [str(lane) in special for lane in lanes]
                fills = [PALE_ORANGE if one else "white" for one in chosen]
                _register(axes, pitch * k, 1.2 * y, lanes, fills, 9 if len(columns) == 1 else 8)
                for i in (i for i, one in enumerate(chosen) if one):
                    corner, width = (pitch * k + 8 * i / len(lanes), 1.2 * y), 8 / len(lanes)
                    axes.add_patch(Rectangle(corner, width, 1, fill=False, ec=RED, lw=1.6))
                text: dict[str, Any] = {"family": "monospace", "ha": "right", "va": "center"}
                axes.text(pitch * k - 0.2, 1.2 * y + 0.52, label, size=8.5, **text)
    return picture
