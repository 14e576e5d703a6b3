"""Pictures for CCHLY23: our Neon kernels beside its Table 8."""

from collections.abc import Sequence
from typing import Any

from matplotlib.patches import Patch

from ringlab.figures.style import BASES, BLUE, PALE_BLUE, THOUSANDS, Picture
from ringlab.papers import cchly23, published
from ringlab.papers.caveats import caveats
from ringlab.targets.measurement import Measurement

_LOOKS: dict[str, dict[str, Any]] = {
    "published": BASES["published"].bar,
    "the authors' code, modelled": {"facecolor": PALE_BLUE, "edgecolor": BLUE},
    "ours, modelled": BASES["modelled"].bar,
}


def against_table_8(marks: Sequence[cchly23.Baseline], own: Sequence[Measurement] = ()) -> Picture:
    """Three bars for each published multiplier, and one for each of our `own` designs."""
    rows: list[tuple[Measurement, Sequence[float | None]]] = [
        *((mark.ours, [mark.published, mark.modelled, mark.ours.cycles]) for mark in marks),
        *((one, [None, None, one.cycles]) for one in own),
    ]
    rings = list(dict.fromkeys(one.ring for one, _ in rows))
    rows.sort(key=lambda row: (rings.index(row[0].ring), -row[0].cycles))
    labels = [f"{one.kernel}{', ternary b' if one.small else ''}\n{one.ring}" for one, _ in rows]
    alt = (
        "Bars of cycles on a Cortex-A72: published, the authors' code modelled, and ours. "
        + " ".join(
            f"{one.kernel} for {one.ring}: {', '.join(f'{n:,}' for n in bars if n)}."
            for one, bars in rows
        )
    )
    with Picture("cchly23-table-8", alt, height=1.7 + 0.5 * len(rows)) as picture:
        axes = picture.axes("cycles for one product on a Cortex-A72", "")
        for y, (_, bars) in enumerate(rows):
            for k, (cycles, look) in enumerate(zip(bars, _LOOKS.values(), strict=True)):
                if cycles:
                    # A design of our own has one bar, in the middle of its row.
                    shift = 0.28 * (k - 1) if bars[0] else 0
                    bar = axes.barh(y + shift, cycles, 0.26, **look)
                    axes.bar_label(bar, fmt="{:,.0f}", padding=3, size=7.5)
        axes.set_yticks(range(len(rows)), labels, size=8.5)
        axes.set_ylim(len(rows) - 0.45, -0.55)
        axes.margins(x=0.1)
        axes.xaxis.set_major_formatter(THOUSANDS)
        keys = [Patch(**look, label=label) for label, look in _LOOKS.items()]
        picture.figure.legend(handles=keys, loc="outside upper center", ncols=3)
        theirs = [value for value in published("CCHLY23", 8) if value.own]
        picture.small_print([cchly23.RULE, *caveats(theirs, [one for one, _ in rows])])
    return picture
