"""Pictures for ACC21: the ranges in a kernel, and our four multipliers beside its Table 5."""

from collections.abc import Sequence

from matplotlib.patches import Patch

from ringlab.figures.style import BASES, GREY, INK, SERIES, THOUSANDS, Picture
from ringlab.kernels.cortex_m4.modulo_4591.body import HALF
from ringlab.kernels.cortex_m4.modulo_4591.routines import Multiplier
from ringlab.papers import acc21
from ringlab.papers.caveats import caveats
from ringlab.papers.pairs import RULE
from ringlab.targets.measurement import Measurement

_ROWS = {
    "Polymul": "Polymul: the whole call",
    "NTT": "NTT: the mean of two",
    "Basemul": "Basemul",
    "invNTT": "invNTT, with the fold",
}


def stage_ranges(multiplier: Multiplier) -> Picture:
    """The worst case of what each stage stores, against the 16 bits that it has."""
    labels = [f"{one.symbol} → {one.buffers[0]}" for one in multiplier.routines]
    bounds, half = [one.gives for one in multiplier.routines], multiplier.strategy.ring.q // 2
    alt = "Bars of stated bounds, all below 32,767. " + "; ".join(
        f"{label}: {bound:,}" for label, bound in zip(labels, bounds, strict=True)
    )
    with Picture("acc21-ranges", alt + ".", height=3.1) as picture:
        axes = picture.axes(
            "the largest absolute value that it can store", "stage", xlim=(0, 1.06 * HALF)
        )
        axes.bar_label(axes.barh(labels, bounds, 0.65, **SERIES[0].bar), fmt="{:,.0f}", padding=8)
        for x, name, dashes in (half, "centred", ":"), (HALF, "16 bits", "--"):
            axes.axvline(x, color=INK, linestyle=dashes, linewidth=1)
            axes.text(x, 1.01, name, transform=axes.get_xaxis_transform(), ha="center")
        axes.xaxis.set_major_formatter(THOUSANDS)
        axes.locator_params(axis="x", nbins=4)
        axes.invert_yaxis()
    return picture


def against_table_5(ours: Sequence[Measurement]) -> Picture:
    """One panel for each row of the table, with each column above our kernel of its method."""
    pairs = acc21.matches(ours)
    alt = "Bars of cycles, published in ACC21 Table 5 and modelled for our kernels. " + "; ".join(
        f"{p.theirs.row} of {p.theirs.kernel}: {p.theirs.number:,} and {p.ours:,}" for p in pairs
    )
    with Picture("acc21-table-5", alt + ".", height=6.2) as picture:
        for place, (row, title) in enumerate(_ROWS.items(), 1):
            found = [pair for pair in pairs if pair.theirs.row == row]
            axes = picture.axes("cycles", "", (2, 2, place), title=title)
            for shift, basis, sizes in [
                (-0.2, "published", [pair.theirs.number for pair in found]),
                (0.2, "modelled", [pair.ours for pair in found]),
            ]:
                at = [y + shift for y in range(len(found))]
                bars = axes.barh(at, sizes, 0.36, **BASES[basis].bar)
                axes.bar_label(bars, fmt="{:,.0f}", padding=3, size=8.5)
            axes.set_yticks(range(len(found)), [pair.theirs.kernel for pair in found])
            axes.xaxis.set_major_formatter(THOUSANDS)
            axes.locator_params(axis="x", nbins=3)
            axes.margins(x=0.3)
            axes.invert_yaxis()
        keys = [
            Patch(**BASES["published"].bar, label="published: ACC21 Table 5"),
            Patch(**BASES["modelled"].bar, label=f"{ours[0].label}: our kernel"),
        ]
        picture.figure.legend(handles=keys, loc="outside upper center", ncols=2)
        picture.small_print([RULE, *caveats([pair.theirs for pair in pairs], ours)])
    return picture


def trade_offs(ours: Sequence[Measurement]) -> Picture:
    """Cycles against RAM, and against code and tables."""
    panels = {
        "RAM: stack and static (bytes)": [one.ram for one in ours],
        "flash: code and tables (bytes)": [one.flash for one in ours],
    }
    alt = "Cycles against RAM and flash. " + "; ".join(
        f"{one.kernel}: {one.cycles:,} cycles, {ram:,} and {flash:,} bytes"
        for one, ram, flash in zip(ours, *panels.values(), strict=True)
    )
    with Picture("acc21-trade-offs", alt + ".", height=3.7) as picture:
        for place, (label, sizes) in enumerate(panels.items(), 1):
            axes = picture.axes(label, f"cycles ({ours[0].label})", (1, 2, place))
            axes.plot(sizes, [one.cycles for one in ours], **BASES[ours[0].basis].points)
            for size, one in zip(sizes, ours, strict=True):
                at = size, one.cycles
                axes.annotate(
                    one.kernel, at, (6, 0), textcoords="offset points", va="center", size=8.5
                )
            axes.set_xlim(0, 1.45 * max(sizes))
            axes.grid(color=GREY, alpha=0.15)
            axes.locator_params(axis="x", nbins=4)
            for axis in axes.xaxis, axes.yaxis:
                axis.set_major_formatter(THOUSANDS)
        picture.small_print(caveats([], ours))
    return picture
