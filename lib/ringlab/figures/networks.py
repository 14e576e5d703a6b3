"""Butterfly networks and permutations, drawn from the record of a computation."""

from collections.abc import Sequence
from itertools import product
from typing import Any, SupportsIndex

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from ringlab.errors import InputError
from ringlab.figures.style import BLUE, FAINT, GREY, INK, PALE_ORANGE, RED, Picture, signed

type Butterfly = tuple[Sequence[SupportsIndex], object]
"""The positions that it reads and writes, and its twiddle factor or None."""

_PLAIN = {"boxstyle": "round,pad=0.2", "facecolor": "white", "edgecolor": "none"}
_ROUND = {"boxstyle": "circle,pad=0.12", "facecolor": "white", "linewidth": 0.8}
_BOXED = {"boxstyle": "round,pad=0.2", "facecolor": PALE_ORANGE, "edgecolor": RED, "linewidth": 0.7}


def _write(axes: Axes, x: float, y: float, text: object, **options: Any) -> None:
    options = {"ha": "center", "va": "center", **options}
    axes.text(x, y, signed(text), **options)


def _layer(axes: Axes, left: int, layer: Sequence[Butterfly], state: str, after: bool) -> None:
    start, end, twiddle_at = (0.16, 0.52, 0.7) if after else (0.46, 0.78, 0.28)
    colour, width = {"done": (GREY, 1.0), "latest": (BLUE, 1.6), "to do": (FAINT, 0.8)}[state]
    wires: list[list[tuple[float, float]]] = []
    for positions, twiddle in layer:
        rows = [int(position) for position in positions]
        wires += [[(left, i), (left + 1, i)] for i in rows]
        wires += [[(left + start, i), (left + end, j)] for i, j in product(rows, rows) if i != j]
        if len(rows) == 2 and state != "to do":
            for row, sign in zip(rows, "+−", strict=True):
                _write(axes, left + end, row, sign, size=7, bbox=_ROUND | {"edgecolor": colour})
        if twiddle is not None and state != "to do":
            _write(axes, left + twiddle_at, rows[-1], f"×{signed(twiddle)}", size=8, bbox=_BOXED)
    axes.add_collection(LineCollection(wires, colors=colour, linewidths=width))


def butterfly_network(
    name: str,
    layers: Sequence[Sequence[Butterfly]],
    values: Sequence[Sequence[object]] = (),
    *,
    done: SupportsIndex | None = None,
    inputs: Sequence[object] = (),
    outputs: Sequence[object] = (),
    twiddle_after: bool = False,
) -> Picture:
    """Layers of butterflies of any radix, from left to right.

    `values` holds the array before each layer and after the last. Layers beyond the first `done`
    are faint. Gentleman–Sande butterflies have their `twiddle_after` the crossing.
    """
    count = len(layers)
    shown = count if done is None else int(done)
    if not any(layers) or not 0 <= shown <= count:
        raise InputError(
            f"a network needs butterflies, and {shown} of {count} layers can't be done"
        )
    size = 1 + max(int(i) for layer in layers for positions, _ in layer for i in positions)
    alt = f"A butterfly network on {size} positions, with {shown} of its {count} layers done."
    if size == 2:
        alt = f"One butterfly, which multiplies {'after' if twiddle_after else 'before'} it adds."
    if outputs:
        alt += f" Its outputs are {', '.join(map(signed, outputs))}."
    if values:
        alt += f" The array then holds {', '.join(map(signed, values[shown]))}."
    with Picture(name, alt, height=0.6 + 0.36 * size) as picture:
        top = -1.1 if count > 1 else -0.5
        axes = picture.diagram(xlim=(-0.15, count + 0.15), ylim=(size - 0.5, top))
        for number, layer in enumerate(layers, 1):
            latest = number == shown and done is not None
            state = "latest" if latest else "done" if number <= shown else "to do"
            _layer(axes, number - 1, layer, state, twiddle_after)
            heading = f"layer {number}" if count > 1 else ""
            _write(axes, number - 0.5, -0.8, heading, weight="bold" if latest else None)
        for column, array in enumerate(values[: shown + 1]):
            for row, value in enumerate(array):
                weight = "bold" if column == shown else None
                _write(axes, column, row, value, bbox=_PLAIN, weight=weight)
        for x, side, labels in (-0.15, "right", inputs), (count + 0.15, "left", outputs):
            for row, label in enumerate(labels):
                _write(axes, x, row, label, ha=side)
    return picture


def permutation(
    name: str, targets: Sequence[SupportsIndex], before: Sequence[object], after: Sequence[object]
) -> Picture:
    """Lines from each position i of the top row to `targets[i]` of the bottom one, with labels."""
    places = [int(target) for target in targets]
    if sorted(places) != list(range(len(places))):
        raise InputError(f"{places} is not a permutation of 0..{len(places) - 1}")
    alt = f"A permutation that sends positions 0, 1, 2, … to {', '.join(map(str, places))}."
    with Picture(name, alt, height=2.5) as picture:
        axes = picture.diagram(xlim=(-0.5, len(places) - 0.5), ylim=(-0.4, 1.4))
        for i, place in enumerate(places):
            colour, dashes = (INK, ":") if i == place else (BLUE, "-")
            axes.plot([i, place], [1, 0], color=colour, linestyle=dashes, marker="o", linewidth=1)
            _write(axes, i, 1.08, before[i], va="bottom")
            _write(axes, i, -0.08, after[i], va="top")
    return picture
