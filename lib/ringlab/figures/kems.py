"""Where the cycles of a key exchange go."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from ringlab.figures import style
from ringlab.figures.style import GREY, INK, Picture
from ringlab.papers.kems import COUNTED
from ringlab.papers.tables import caveats
from ringlab.targets.measurement import Measurement

_PARTS = {
    "multiplication": (style.BLUE, ""),
    "inversion": (style.PALE_ORANGE, "\\\\\\"),
    "hashing": (style.PALE_GREEN, "..."),
    "sorting": (style.PURPLE, "|||"),
    "sampling": (style.ORANGE, "---"),
    "encoding": (style.PALE_BLUE, "xxx"),
    "other": (style.FAINT, ""),
}


def _shares(cost: Measurement) -> dict[str, float]:
    cycles = Counter[str]()
    for part, spent in cost.stages.items():
        cycles[part if part in _PARTS else "other"] += int(spent)
    return {part: cycles[part] / cost.cycles for part in _PARTS if cycles[part]}


def _look(part: str) -> dict[str, Any]:
    colour, hatch = _PARTS[part]
    return {"facecolor": colour, "hatch": hatch, "edgecolor": GREY, "linewidth": 0.5}


def where_cycles_go(name: str, title: str, costs: Mapping[str, Measurement]) -> Picture:
    """A bar of shares for each labelled cost, such as those of `Exchange` or `kem.stored.find`."""
    shares = {label: _shares(cost) for label, cost in costs.items()}
    alt = f"{title}. Shares of multiplication: " + "; ".join(
        f"{label}, {shares[label].get('multiplication', 0):.0%} of {cost.cycles:,} cycles"
        for label, cost in costs.items()
    )
    with Picture(name, f"{alt}.", height=1.95 + 0.33 * len(costs)) as picture:
        basis = ", ".join(dict.fromkeys(cost.basis for cost in costs.values()))
        axes = picture.axes(f"share of the cycles ({basis})", "")
        for y, parts in enumerate(shares.values()):
            left = 0.0
            for part, share in parts.items():
                axes.barh(y, share, 0.72, left=left, **_look(part))
                if share > 0.055:
                    box = {"facecolor": "white", "edgecolor": "none", "pad": 1}
                    middle = left + share / 2
                    axes.text(middle, y, f"{share:.0%}", ha="center", va="center", size=8, bbox=box)
                left += share
        axes.set(xlim=(0, 1), ylim=(len(costs) - 0.5, -0.5))
        axes.set_yticks(range(len(costs)), list(costs))
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        totals = axes.secondary_yaxis("right")
        totals.set_yticks(range(len(costs)), [f"{cost.cycles:,}" for cost in costs.values()])
        totals.set_ylabel("cycles in all", color=INK)
        for one in axes, totals:
            one.tick_params(axis="y", length=0)
        used = [part for part in _PARTS if any(part in parts for parts in shares.values())]
        keys = [Patch(**_look(part), label=part) for part in used]
        options = {"columnspacing": 0.9, "handletextpad": 0.4, "fontsize": 8.5}
        axes.legend(handles=keys, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=4, **options)
        picture.figure.suptitle(title, size=10.5, weight="bold")
        picture.small_print([COUNTED, *caveats([], list(costs.values()))])
    return picture
