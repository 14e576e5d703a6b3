"""Pictures for ABCG20: ranges layer by layer, and our kernels beside its Table 6."""

from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.patches import Patch

from ringlab.figures.style import BASES, INK, PALE_BLUE, SERIES, THOUSANDS, Picture
from ringlab.papers import abcg20
from ringlab.papers.caveats import caveats
from ringlab.report import Table
from ringlab.targets.measurement import Measurement

_LIMIT = 2**15 - 1
_LABEL: dict[str, Any] = {"textcoords": "offset points", "size": 8, "ha": "center"}
_LABEL["bbox"] = {"facecolor": "white", "edgecolor": "none", "pad": 0.5}


def range_walk(ranges: Table) -> Picture:
    """The worst case through a product, from `NttGenerator.ranges()`, and its reductions."""
    bounds, shares = ranges["bound"], ranges["reduced first"]
    reduced = [i for i, share in enumerate(shares) if share and not share.startswith("0")]
    alt = f"{ranges.title}. The bound peaks at {max(bounds):,}; {len(reduced)} steps reduce words."
    with Picture("abcg20-ranges", alt, height=3.9) as picture:
        axes = picture.axes("", "largest possible half", title=ranges.title)
        axes.plot(bounds, **SERIES[0].line, label="worst case")
        marks = [bounds[i] for i in reduced]
        axes.plot(reduced, marks, **SERIES[1].points, label="this share is reduced first")
        for i in reduced:
            axes.annotate(shares[i], (i, bounds[i]), (0, -13), **_LABEL)
        axes.axhline(_LIMIT, color=INK, linewidth=0.8)
        axes.set_xticks(range(len(bounds)), ranges["after"], rotation=55, ha="right", size=8)
        axes.set_ylim(0, 1.2 * _LIMIT)
        axes.yaxis.set_major_formatter(THOUSANDS)
        axes.legend(loc="upper left", ncols=2, borderaxespad=0)
    return picture


def against_table_6(faithful: Sequence[Measurement], own: Sequence[Measurement]) -> Picture:
    """For each ring and stage: the paper, our kernel after its design, and our own design."""
    alt = "Bars of cycles for a whole product: ABCG20 Table 6, ntt and ntt-plantard. " + " ".join(
        f"{one.ring}: {abcg20.whole_call(one):,}, {one.cycles:,} and {other.cycles:,}."
        for one, other in zip(faithful, own, strict=True)
    )
    looks = {
        "published": BASES["published"].bar,
        f"{faithful[0].kernel}, modelled": BASES["modelled"].bar,
        f"{own[0].kernel}, modelled": BASES["modelled"].bar | {"facecolor": PALE_BLUE},
    }
    with Picture("abcg20-table-6", alt, height=7.2) as picture:
        for place, (one, other) in enumerate(zip(faithful, own, strict=True), 1):
            axes = picture.axes(
                "cycles" if place > 3 else "", "", (2, 3, place), title=one.ring, xticks=[]
            )
            pairs = abcg20.stages(one)
            series = [
                [*(pair.theirs.number for pair in pairs), abcg20.whole_call(one)],
                *([*(pair.ours for pair in abcg20.stages(m)), m.cycles] for m in (one, other)),
            ]
            for i, (cycles, look) in enumerate(zip(series, looks.values(), strict=True)):
                bars = axes.barh([y + 0.28 * (i - 1) for y in range(4)], cycles, 0.25, **look)
                axes.bar_label(bars, fmt="{:,.0f}", padding=3, size=8)
            names = "NTT", "inverse", "base products", "whole product"
            axes.set_yticks(range(4), names if place % 3 == 1 else [""] * 4)
            axes.set(xlim=(0, 1.45 * series[0][-1]), ylim=(3.5, -0.5))
        keys = [Patch(**look, label=label) for label, look in looks.items()]
        picture.figure.legend(handles=keys, loc="outside upper center", ncols=3)
        picture.small_print(caveats([pair.theirs for pair in pairs], [*faithful, *own]))
    return picture


def trade_offs(designs: Mapping[str, Measurement]) -> Picture:
    """Cycles against RAM and against code, for labelled kernels of one ring."""
    found = list(designs.values())
    sizes = {
        "stack and static RAM, bytes": [m.ram for m in found],
        "code and tables, bytes": [m.flash for m in found],
    }
    alt = f"Modelled cycles against RAM and against code, for {found[0].ring}. " + " ".join(
        f"{label}: {m.cycles:,} cycles, {ram:,} and {flash:,} bytes."
        for label, m, ram, flash in zip(designs, found, *sizes.values(), strict=True)
    )
    with Picture("abcg20-trade-offs", alt, height=4.0) as picture:
        for place, (what, values) in enumerate(sizes.items(), 1):
            label = f"cycles for {found[0].ring} ({found[0].label})" if place == 1 else ""
            axes = picture.axes(
                what, label, (1, 2, place), xscale="log" if place == 2 else "linear"
            )
            for name, one, size, marker in zip(designs, found, values, "osD^vPX*", strict=False):
                look: dict[str, Any] = {**BASES[one.basis].points, "marker": marker}
                axes.plot(size, one.cycles, **look, label=name)
            axes.set_ylim(0, 1.1 * max(one.cycles for one in found))
            axes.set_xlim((0, 1.5 * max(values)) if place == 1 else (1000, 100_000))
            axes.xaxis.set_major_formatter(THOUSANDS)
            axes.yaxis.set_major_formatter(THOUSANDS)
        picture.figure.legend(
            *axes.get_legend_handles_labels(), loc="outside upper center", ncols=3
        )
        picture.small_print(caveats([], found))
    return picture
