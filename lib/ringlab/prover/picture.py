"""How close a proved function comes to an overflow, instruction by instruction."""

from math import ceil, log2
from typing import Any

from matplotlib.axes import Axes

from ringlab.errors import InputError
from ringlab.figures.style import FAINT, INK, PALE_ORANGE, RED, SERIES, THOUSANDS, Picture
from ringlab.prover.proof import Proof
from ringlab.prover.stages import StageRange

_LETTERS_ACROSS, _MOST_LABELS = 100, 16
_FEWEST_BITS = 4
_WRAPPING: dict[str, Any] = {"facecolor": "white", "edgecolor": PALE_ORANGE, "hatch": "///"}


def headroom_along_trace(proof: Proof) -> Picture:
    """Plot the spare bits of the words that a proved function reads, and of those it stores.

    A value that can fill half of its word has one spare bit, and a quarter leaves two.
    """
    if not proof:
        raise InputError(f"only a proved function has ranges to draw, and this is {proof.status}")
    steps = [step for step, _ in proof.fullness]
    spare = [-log2(share) for _, share in proof.fullness]
    stored = [(stage.steps, _spare_bits(stage)) for stage in proof.stages if _is_bounded(stage)]
    wrapping = [stage.steps for stage in proof.stages if stage.fills_words]
    most = ceil(max([_FEWEST_BITS, *spare, *(bits for _, bits in stored)]))

    with Picture(f"proof-of-{proof.instructions}", _alt_text(proof), height=3.8) as picture:
        axes = picture.axes("instructions run", "spare bits in the worst case")
        axes.set(xlim=(0, proof.instructions), ylim=(1.05 * most, -0.06 * most))
        axes.xaxis.set_major_formatter(THOUSANDS)
        axes.locator_params(integer=True, nbins=7)
        axes.axhline(0, color=INK, linestyle="--", linewidth=1, label="the word is full")
        axes.plot(steps, spare, **SERIES[0].points, markersize=2.5, label="fullest word read")
        for i, (stretch, bits) in enumerate(stored):
            label = "what the stage stores" if i == 0 else ""
            axes.hlines(bits, stretch.start, stretch.stop, RED, linewidth=2.5, label=label)
        for i, stretch in enumerate(wrapping):
            label = "stored words may wrap" if i == 0 else ""
            axes.axvspan(stretch.start, stretch.stop, zorder=0, label=label, **_WRAPPING)
        _mark_stages(axes, proof)
        picture.figure.legend(loc="outside lower right", ncols=4)
    return picture


def _is_bounded(stage: StageRange) -> bool:
    return stage.span is not None and not stage.fills_words


def _spare_bits(stage: StageRange) -> float:
    assert stage.span
    assert stage.bits
    least, greatest = stage.span
    return stage.bits - 1 - log2(max(-least, greatest + 1))


def _alt_text(proof: Proof) -> str:
    text = f"The spare bits of {proof.symbol} along its {proof.instructions:,} instructions."
    if not proof.fullness:
        return text
    step, share = max(proof.fullness, key=lambda point: point[1])
    return f"{text} The fullest word can be {share:.0%} full, near instruction {step:,}."


def _mark_stages(axes: Axes, proof: Proof) -> None:
    """Rule off the stages, and name the longest of them above the plot."""
    longest = sorted(proof.stages, key=lambda stage: -len(stage.steps))[:_MOST_LABELS]
    stages = sorted(longest, key=lambda stage: stage.steps.start)
    for edge in {end for stage in stages for end in (stage.steps.start, stage.steps.stop)}:
        axes.axvline(edge, color=FAINT, linewidth=0.8, zorder=1)

    # Each name goes in the lowest row in which it does not run into the name before it.
    letter, ends_of_rows = proof.instructions / _LETTERS_ACROSS, dict[int, float]()
    for stage in stages:
        label = stage.name.removeprefix(f"{proof.symbol}_")
        middle, half = (stage.steps.start + stage.steps.stop) / 2, (len(label) + 1) * letter / 2
        row = 0
        while row in ends_of_rows and ends_of_rows[row] > middle - half:
            row += 1
        ends_of_rows[row] = middle + half
        axes.annotate(
            label,
            (middle, 1),
            (0, 7 + 13 * row),
            xycoords=axes.get_xaxis_transform(),
            textcoords="offset points",
            ha="center",
            size=8.5,
            zorder=_MOST_LABELS - row,
            bbox={"facecolor": "white", "edgecolor": "none", "pad": 0.5},
            arrowprops={"arrowstyle": "-", "color": FAINT, "shrinkA": 0, "shrinkB": 0},
        )
