"""Pictures for KPC22: a packed leaf, and our kernels beside its Table 3."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import SupportsIndex

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle

from ringlab.figures.style import BASES, GREY, INK, SERIES, THOUSANDS, Picture
from ringlab.papers import kpc22
from ringlab.papers.caveats import caveats
from ringlab.papers.records import Published
from ringlab.targets.measurement import Measurement

_KINDS = "smladx, with b as it lies", "smlad, with b paired anew", "smlabb and its kin: one product"


def leaf_tiles(size: SupportsIndex) -> Picture:
    """Which entries of a Toeplitz matrix share an instruction, if its diagonals lie in words."""
    m = int(size)
    # Two neighbours in a row share a word if the left one's diagonal is odd. The last number of
    # a tile is its place in _KINDS.
    tiles = []
    for i, j in product(range(m), repeat=2):
        is_odd = (i - j + m - 1) % 2 == 1
        if is_odd and j + 1 < m:
            tiles.append((i, j, j % 2))
        elif is_odd or j == 0:
            tiles.append((i, j, 2))
    alt = f"A Toeplitz matrix with {m} rows, tiled by {len(tiles)} multiply instructions."
    with Picture("kpc22-leaf", alt, height=3.9) as picture:
        axes = picture.axes("column j, which meets b[j]", "row i", aspect="equal")
        looks = [SERIES[0].bar, SERIES[2].bar | {"hatch": "//"}, SERIES[1].bar | {"hatch": ""}]
        for i, j, kind in tiles:
            width = 1 if kind == 2 else 2
            axes.add_patch(Rectangle((j - 0.42, i - 0.42), width - 0.16, 0.84, **looks[kind]))
        axes.set(xlim=(-0.6, m - 0.4), ylim=(m - 0.4, -0.6), xticks=range(m), yticks=range(m))
        axes.set_title(f"{m * m} products in {len(tiles)} instructions")
        keys = [Patch(**look, label=kind) for look, kind in zip(looks, _KINDS, strict=True)]
        axes.legend(handles=keys, loc="center left", bbox_to_anchor=(1.04, 0.5))
    return picture


def _conditions(picture: Picture, theirs: Iterable[Published], ours: Sequence[Measurement]) -> None:
    picture.small_print([*caveats(list(theirs), ours), ours[0].error])


def against_table_3(ours: Sequence[Measurement]) -> Picture:
    """For each ring, the table's three methods, and then the fastest kernel that we have."""
    found = kpc22.matches(ours)
    alt = "Bars of cycles, published in KPC22 Table 3 and modelled for our kernels. " + "; ".join(
        f"{one.kernel} for {one.ring}: {count.number:,} and {one.cycles:,}"
        for count, _, one in found
    )
    with Picture("kpc22-table-3", alt + ".", height=6.3) as picture:
        for place, ring in enumerate(kpc22.RINGS, 1):
            axes = picture.axes("cycles", "", (2, 2, place), title=ring)
            pairs = [(count.number, one) for count, _, one in found if one.ring == ring]
            best = min((one for one in ours if one.ring == ring), key=lambda one: one.cycles)
            bars = [(float(len(pairs)), best.cycles, best.basis)]
            for y, (count, one) in enumerate(pairs):
                bars += [(y - 0.2, count, "published"), (y + 0.2, one.cycles, one.basis)]
            for at, cycles, basis in bars:
                bar = axes.barh(at, cycles, 0.36, **BASES[basis].bar)
                axes.bar_label(bar, fmt="{:,.0f}", padding=3, size=8)
            labels = [*(one.kernel for _, one in pairs), f"our fastest:\n{best.kernel}"]
            axes.set_yticks(range(len(labels)), labels)
            axes.set(xlim=(0, 310_000), ylim=(len(labels) - 0.5, -0.6), xticks=[0, 1e5, 2e5])
            axes.xaxis.set_major_formatter(THOUSANDS)
        keys = [Patch(**BASES[basis].bar, label=basis) for basis in ("published", "modelled")]
        picture.figure.legend(handles=keys, loc="outside upper center", ncols=2)
        _conditions(picture, (count for count, _, _ in found), ours)
    return picture


def _shares(one: Measurement) -> dict[str, float]:
    """The whole call in four parts."""
    stages = one.stages
    a = sum(stages.get(name, 0) for name in ("lay_out", "split_matrix", "forward_a"))
    shares = {"prepare a": a, "prepare b": stages["forward_b"], "products": stages["multiply"]}
    return shares | {"recombine, and calls": one.cycles - sum(shares.values())}


def stage_bars(ours: Sequence[Measurement]) -> Picture:
    """Kernels of one ring, stage by stage."""
    alt = f"Bars of modelled cycles for {ours[0].ring}, by stage. " + " ".join(
        f"{one.kernel}: " + ", ".join(f"{k} {v:,}" for k, v in _shares(one).items()) + "."
        for one in ours
    )
    with Picture("kpc22-stages", alt, height=1.7 + 0.3 * len(ours)) as picture:
        for place, part in enumerate(_shares(ours[0]), 1):
            axes = picture.axes("cycles", "", (1, 4, place), title=part, xticks=[])
            cycles = [_shares(one)[part] for one in ours]
            bars = axes.barh(range(len(ours)), cycles, 0.6, **BASES["modelled"].bar)
            axes.bar_label(bars, fmt="{:,.0f}", padding=3, size=8.5)
            axes.set_yticks(range(len(ours)), [one.kernel if place == 1 else "" for one in ours])
            axes.set(xlim=(0, 1.65 * max(cycles)), ylim=(len(ours) - 0.5, -0.5))
        picture.figure.suptitle(f"{ours[0].ring}; each panel has its own scale", size=10)
        _conditions(picture, [], ours)
    return picture


def _scatter(axes: Axes, points: Sequence[tuple[float, float, str, str]], gap: float) -> None:
    """Labels stand in a column on the right, each as near to its point's height as fits."""
    height = 0.0
    for x, y, label, basis in sorted(points, key=lambda point: point[1]):
        height = max(y, height + gap)
        axes.plot(x / 1000, y, **BASES[basis].points, clip_on=False)
        axes.annotate(
            label,
            (x / 1000, y),
            (0.7, height),
            textcoords=("axes fraction", "data"),
            size=8,
            va="center",
            color=INK if basis == "modelled" else GREY,
            arrowprops={"arrowstyle": "-", "color": GREY, "linewidth": 0.4, "relpos": (0, 0.5)},
        )
    axes.set_xlim(0, 1.6e-3 * max(point[0] for point in points))
    axes.margins(y=0.08)
    axes.yaxis.set_major_formatter(THOUSANDS)


def trade_offs(ours: Sequence[Measurement]) -> Picture:
    """Cycles against RAM and against code, for kernels of one ring."""
    found = kpc22.matches(ours)
    alt = f"Modelled cycles against RAM and against code and tables, for {ours[0].ring}."
    for one in ours:
        alt += f" {one.kernel}: {one.cycles:,}; {one.ram:,} and {one.flash:,} bytes."
    with Picture("kpc22-trade-offs", alt, height=4.9) as picture:
        left = picture.axes("stack and static RAM, kB", "cycles", (1, 2, 1), title=ours[0].ring)
        theirs = [
            (stack.number, c.number, c.column.split()[-1], "published") for c, stack, _ in found
        ]
        points = [*theirs, *((m.ram, m.cycles, m.kernel, m.basis) for m in ours)]
        gap = (max(point[1] for point in points) - min(point[1] for point in points)) / 15
        _scatter(left, points, gap)
        right = picture.axes(
            "code and tables, kB", "", (1, 2, 2), title="KPC22 gives no code sizes"
        )
        _scatter(right, [(m.flash, m.cycles, m.kernel, m.basis) for m in ours], gap)
        right.set(ylim=left.get_ylim(), yticks=[])
        keys = [Line2D([], [], **BASES[b].points, label=b) for b in ("published", "modelled")]
        picture.figure.legend(handles=keys, loc="outside upper center", ncols=2)
        _conditions(picture, (value for match in found for value in match[:2]), ours)
    return picture
