"""Where the cycles of a key exchange go."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any, SupportsFloat, SupportsIndex

from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from ringlab.figures import style
from ringlab.figures.page import MARGIN, Page, width
from ringlab.figures.style import GREY, INK, Picture
from ringlab.papers.caveats import grouped
from ringlab.papers.costs import conditions_of
from ringlab.papers.kems import COUNTED
from ringlab.targets.measurement import Measurement

_ROW = 0.28
"""Inches."""
_PARTS = {
    "multiplication": (style.BLUE, ""),
    "inversion": (style.PALE_ORANGE, "\\\\\\"),
    "hashing": (style.PALE_GREEN, "..."),
    "sorting": (style.PURPLE, "|||"),
    "sampling": (style.ORANGE, "---"),
    "encoding": (style.PALE_BLUE, "xxx"),
    "other": (style.FAINT, ""),
}


def shares_of(cost: Measurement) -> dict[str, float]:
    """The share of the cycles that goes to multiplication, to hashing and so on."""
    cycles = Counter[str]()
    for part, spent in cost.stages.items():
        cycles[part if part in _PARTS else "other"] += int(spent)
    return {part: cycles[part] / cost.cycles for part in _PARTS if cycles[part]}


def _look(part: str) -> dict[str, Any]:
    colour, hatch = _PARTS[part]
    return {"facecolor": colour, "hatch": hatch, "edgecolor": GREY, "linewidth": 0.5}


def share_notes(costs: Mapping[str, Measurement]) -> list[str]:
    stated = ((f"ringlab, {cost.label}", conditions_of(cost)) for cost in costs.values())
    return [COUNTED, *grouped(stated)]


def _stacked(axes: Axes, y: int, shares: Mapping[str, float]) -> None:
    left = 0.0
    for part, share in shares.items():
        axes.barh(y, share, 0.76, left=left, **_look(part))
        if share > 0.06:
            box = {"facecolor": "white", "edgecolor": "none", "pad": 0.6}
            at = left + share / 2, y
            axes.text(*at, f"{share:.0%}", ha="center", va="center", size=7.5, bbox=box)
        left += share


def where_cycles_go(
    name: str, title: str, costs: Mapping[str, Measurement], bare: bool = False
) -> Picture:
    """A bar of shares for each labelled cost, such as those of `Exchange` or `kem.stored.find`."""
    shares = {label: shares_of(cost) for label, cost in costs.items()}
    alt = f"{title}. Shares of multiplication: " + "; ".join(
        f"{label}, {shares[label].get('multiplication', 0):.0%} of {cost.cycles:,} cycles"
        for label, cost in costs.items()
    )
    used = [part for part in _PARTS if any(part in parts for parts in shares.values())]
    totals = [f"{cost.cycles:,}" for cost in costs.values()]
    with Page(name, f"{alt}.", bare=bare) as page:
        page.title(title)
        page.legend([Patch(**_look(part)) for part in used], used, columnspacing=1.1, fontsize=8)
        left = MARGIN + max(map(width, costs)) + 0.12
        right = page.width - MARGIN - max(map(width, [*totals, "cycles"])) - 0.2
        page.text(page.width - MARGIN, page.y + 0.08, "cycles", ha="right", weight="bold")
        top = page.y = page.y + 0.18
        axes = page.box(left, right, top, top + _ROW * len(costs), xlim=(0, 1), yticks=[])
        for y, ((label, parts), total) in enumerate(zip(shares.items(), totals, strict=True)):
            page.text(MARGIN, page.y + _ROW / 2, label)
            page.text(page.width - MARGIN, page.y + _ROW / 2, total, ha="right")
            _stacked(axes, y, parts)
            page.y += _ROW
        basis = ", ".join(dict.fromkeys(cost.basis for cost in costs.values()))
        axes.set_ylim(len(costs) - 0.5, -0.5)
        axes.set_xlabel(f"share of the cycles ({basis})", size=8.5, labelpad=2)
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        page.y += 0.37
        page.notes(share_notes(costs))
    return page


def amdahl(costs: Mapping[str, Measurement], saved: SupportsFloat) -> Picture:
    """What each operation saves, against what its multiplier saves. `saved` is marked."""
    saved = float(saved)
    shares = {label: shares_of(cost).get("multiplication", 0) for label, cost in costs.items()}
    alt = f"Straight lines. If the products take {saved:.0%} fewer cycles, then " + "; ".join(
        f"{label} takes {share * saved:.1%} fewer" for label, share in shares.items()
    )
    with Picture("kems-amdahl", f"{alt}.", height=3.6) as picture:
        basis = ", ".join(dict.fromkeys(cost.label for cost in costs.values()))
        axes = picture.axes("cycles saved in the products", "cycles saved in the operation")
        for look, (label, share) in zip(cycle(style.SERIES), shares.items()):
            ends, text = [0, saved, 1], f"{label}: {share * saved:.1%}"
            axes.plot(ends, [share * x for x in ends], **look.line, markevery=[1], label=text)
        axes.axvline(saved, color=style.FAINT, zorder=0)
        axes.set(xlim=(0, 1), ylim=(0, None), title=f"From the shares of cycles ({basis})")
        for axis in axes.xaxis, axes.yaxis:
            axis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.legend(loc="upper left")
    return picture


def noise(values: Sequence[SupportsIndex], q: SupportsIndex, bound: SupportsIndex) -> Picture:
    """The largest absolute values that decryption meets, against q/2 and their bound."""
    counts, limit = Counter(map(int, values)), int(q) / 2
    wrapped = sum(n for size, n in counts.items() if size > limit)
    alt = f"A histogram. In {wrapped} of {len(values)} decryptions, a coefficient exceeds {limit}."
    with Picture("kems-noise", alt, height=2.7) as picture:
        axes = picture.axes("largest absolute value of a coefficient of gr + 3fm", "decryptions")
        for look, label, fits in (style.SERIES[0], "fits", True), (style.SERIES[1], "wraps", False):
            if sizes := [size for size in counts if (size < limit) == fits]:
                total = sum(counts[size] for size in sizes)
                axes.bar(sizes, [counts[s] for s in sizes], **look.bar, label=f"{label}: {total}")
        axes.axvline(limit, color=INK, label=f"q/2 = {limit}")
        axes.axvline(int(bound), color=GREY, linestyle=":", label=f"the bound, 8w = {bound}")
        axes.set_xlim(0, max(limit, int(bound)) + 2)
        picture.figure.legend(loc="outside upper center", ncols=4)
    return picture
