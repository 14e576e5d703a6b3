"""Pictures of the chapter on the cycle model, and of any kernel's profile."""

from collections.abc import Mapping, Sequence
from typing import SupportsIndex

from ringlab.figures.style import BASES, SERIES, THOUSANDS, Picture


def cycle_shares(
    name: str, functions: Mapping[str, int], kinds: Mapping[str, int], title: str
) -> Picture:
    """A profile's `by_function()` and `by_kind()`, side by side."""
    total, most = sum(functions.values()), max(*functions.values(), *kinds.values())
    function, kind = (max(part, key=part.__getitem__) for part in (functions, kinds))
    alt = (
        f"{title}: {total:,} modelled cycles as bars, by function and by kind. The largest are "
        f"{function} with {functions[function]:,}, and {kind} with {kinds[kind]:,}."
    )
    with Picture(name, alt, 1.2 + 0.25 * max(len(functions), len(kinds))) as picture:
        picture.figure.suptitle(f"{title}: {total:,} modelled cycles", fontsize=10)
        for place, (label, part) in enumerate({"function": functions, "kind": kinds}.items(), 1):
            axes = picture.axes("modelled cycles", label, (1, 2, place), xlim=(0, 1.3 * most))
            bars = axes.barh(list(part), list(part.values()), **BASES["modelled"].bar)
            axes.bar_label(bars, [f"{n / total:.1%}" for n in part.values()], padding=2)
            axes.invert_yaxis()
            axes.locator_params(axis="x", nbins=3)
            axes.xaxis.set_major_formatter(THOUSANDS)
    return picture


def line_by_line(name: str, lines: Sequence[str], cycles: Sequence[SupportsIndex]) -> Picture:
    """The cycles of each line of a snippet, with those beyond the first marked as stalls."""
    costs = [int(cost) for cost in cycles]
    stalls, places = [max(cost - 1, 0) for cost in costs], range(len(costs))
    title = f"{len(costs)} instructions take {sum(costs)} modelled cycles; stalls: {sum(stalls)}"
    with Picture(name, f"A bar for the cycles of each instruction. {title}.", 2.6) as picture:
        axes = picture.axes("instruction, in order", "modelled cycles", title=title, ylim=(0, 3.8))
        axes.bar(places, [min(cost, 1) for cost in costs], label="work", **BASES["modelled"].bar)
        stall = SERIES[1].bar
        stalled = [place for place in places if stalls[place]]
        axes.bar(stalled, [stalls[place] for place in stalled], bottom=1, label="stall", **stall)
        axes.set_xticks(places, [line.split()[0].removesuffix(".w") for line in lines], fontsize=8)
        axes.set_yticks(range(4))
        axes.legend(ncols=2, loc="upper right")
    return picture
