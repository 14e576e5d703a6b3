"""Our measurements beside the papers' tables."""

import textwrap
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.patches import Patch

from ringlab.figures.style import BASES, GREY, INK, ORANGE, THOUSANDS, Picture
from ringlab.papers import acc21
from ringlab.papers.caveats import caveats
from ringlab.papers.pairs import MODEL_ERROR, RULE
from ringlab.targets.measurement import Measurement

_MULTIPLIERS = {
    "Mixed Radix (1)": "Mixed Radix (1), length 1530",
    "Mixed Radix (2)": "Mixed Radix (2), length 1620",
}
_STAGES = {"NTT": "NTT,\nmean of two", "invNTT": "invNTT,\nwith the fold"}
_ERROR: dict[str, Any] = {"color": ORANGE, "alpha": 0.75, "linewidth": 0}
_LETTERS_IN_A_LINE = 132


def _bar(axes: Axes, y: float, size: float, basis: str, height: float, remark: str = "") -> None:
    axes.barh(y, size, height, **BASES[basis].bar)
    label = axes.annotate(
        f"{size:,.0f}", (size, y), (7, 0), textcoords="offset points", va="center"
    )
    axes.annotate(remark, (1, 0), (5, 0), label, "offset points", va="bottom", color=GREY, size=8.5)


def _error(axes: Axes, cycles: float, top: float, bottom: float) -> None:
    """Shade the counts that would tie with this one."""
    ends = [cycles * (1 + sign * MODEL_ERROR) for sign in (-1, 1)]
    axes.fill_betweenx([top, bottom], ends[0], ends[1], **_ERROR, zorder=2)


def _scale(axes: Axes, title: str, labels: Sequence[str], limit: float, ticks: int) -> None:
    axes.set(xlim=(0, limit), ylim=(len(labels) - 0.45, -0.55))
    axes.set_title(title, weight="bold")
    axes.set_yticks(range(len(labels)), labels)
    axes.tick_params(axis="y", length=0)
    axes.xaxis.set_major_formatter(THOUSANDS)
    axes.locator_params(axis="x", nbins=ticks)


def _whole_calls(axes: Axes, ours: Measurement) -> None:
    pairs = sorted(acc21.whole_calls(ours), key=lambda pair: -pair.theirs.number)
    labels = []
    for y, pair in enumerate(pairs):
        _bar(axes, y, pair.theirs.number, "published", 0.62, f"ours: {pair.verdict}")
        name = pair.theirs.column
        label = _MULTIPLIERS.get(name, name)
        labels.append(f"{label} (see the warning)" if pair.theirs.warning else label)
    _bar(axes, len(pairs), ours.cycles, ours.basis, 0.62)
    _error(axes, ours.cycles, -0.5, len(pairs) + 0.5)
    limit = 1.48 * max(ours.cycles, pairs[0].theirs.number)
    _scale(axes, "The whole call", [*labels, f"ringlab {ours.kernel}"], limit, 7)
    axes.get_yticklabels()[-1].set_fontweight("bold")


def _stages(axes: Axes, ours: Measurement) -> None:
    pairs = acc21.stages(ours)
    for y, pair in enumerate(pairs):
        _bar(axes, y - 0.2, pair.theirs.number, "published", 0.34)
        _bar(axes, y + 0.2, pair.ours, ours.basis, 0.34, pair.verdict)
        _error(axes, pair.ours, y - 0.44, y + 0.44)
    labels = [_STAGES.get(pair.theirs.row, pair.theirs.row) for pair in pairs]
    limit = 1.6 * max(max(pair.theirs.number, pair.ours) for pair in pairs)
    _scale(axes, "Good's trick, stage by stage", labels, limit, 4)


def _memory(ours: Measurement) -> dict[str, int]:
    sizes = {"stack": ours.stack, "static RAM": ours.static, "code": ours.code}
    return {k: v for k, v in (sizes | {"tables": ours.tables}).items() if v is not None}


def _our_memory(axes: Axes, ours: Measurement) -> None:
    sizes = _memory(ours)
    for y, size in enumerate(sizes.values()):
        _bar(axes, y, size, ours.basis, 0.5)
    _scale(axes, "Memory (Table 5 has none)", list(sizes), 1.45 * max(sizes.values()), 2)


def against_acc21(ours: Measurement) -> Picture:
    """The cycles and memory of good-1536 on the Cortex-M4, beside Table 5 of ACC21."""
    theirs = [pair.theirs for pair in acc21.whole_calls(ours)]
    alt = (
        f"Bars of cycles for one sntrup761 product on a Cortex-M4. Ours, {ours.label}: "
        f"{ours.cycles:,}. Published in ACC21 Table 5: "
        + "; ".join(f"{value.column} {value.number:,}" for value in theirs)
        + ". Below are the stages, and our memory in bytes: "
        + "; ".join(f"{name} {size:,}" for name, size in _memory(ours).items())
        + "."
    )
    notes = [RULE, *caveats(theirs, [ours])]
    lines = [line for note in notes for line in textwrap.wrap(note, _LETTERS_IN_A_LINE)]
    heights = [2.45, 2.4, 0.125 * len(lines) + 0.1]
    with Picture("good-1536", alt, height=sum(heights) + 0.35) as picture:
        picture.figure.suptitle(
            r"One product in $\mathbf{Z}_{4591}[x]\,/\,(x^{761} - x - 1)$ on a Cortex-M4, "
            "with a ternary operand",
            size=11.5,
        )
        top, middle, foot = picture.figure.subfigures(3, squeeze=False, height_ratios=heights).flat
        _whole_calls(top.add_subplot(xlabel="cycles"), ours)
        keys = [
            Patch(**BASES["published"].bar, label="published: ACC21 Table 5"),
            Patch(**BASES[ours.basis].bar, label=f"{ours.label}: our kernel"),
            Patch(**_ERROR, label=f"the model's error, ±{MODEL_ERROR:.1%}"),
        ]
        top.legend(handles=keys, loc="outside upper center", ncols=3)
        left, right = middle.add_gridspec(1, 2, width_ratios=[3, 2])
        _stages(middle.add_subplot(left, xlabel="cycles"), ours)
        _our_memory(middle.add_subplot(right, xlabel="bytes"), ours)
        foot.text(0.01, 0.5, "\n".join(lines), size=7.2, va="center", color=INK)
    return picture
