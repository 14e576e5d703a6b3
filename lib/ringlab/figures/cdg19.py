"""Pictures for the chapter on CDG19."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import SupportsIndex

import numpy as np
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from ringlab.figures.style import BASES, INK, SERIES, THOUSANDS, Picture
from ringlab.papers import cdg19, published
from ringlab.papers.caveats import caveats
from ringlab.targets.measurement import Measurement

type _Keys = Sequence[Sequence[SupportsIndex]]
type _Search = Mapping[str, Mapping[SupportsIndex, Measurement]]


def division_times(cycles: Sequence[SupportsIndex]) -> Picture:
    """The paper's Figure 1: our histogram of these counts, beside that of its Table 1."""
    ours, theirs = Counter(map(int, cycles)), published("CDG19", 1, column="Frequ.")
    alt = (
        f"A bell-shaped histogram of the cycles of one division by 3, from {min(ours)} to "
        f"{max(ours)}, with its peak at {ours.most_common(1)[0][0]}. The published bars stand "
        "beside our simulated ones."
    )
    with Picture("cdg19-division", alt, height=3.3) as picture:
        axes = picture.axes("cycles of __udivmodhi4(x, 3)", "values of x")
        places, counts = [int(v.row) - 0.2 for v in theirs], [v.number for v in theirs]
        axes.bar(places, counts, 0.36, label="published: Table 1", **BASES["published"].bar)
        places, counts = [c + 0.2 for c in ours], list(ours.values())
        axes.bar(places, counts, 0.36, label="simulated: ours", **BASES["simulated"].bar)
        for count, inputs in ours.items():
            axes.text(count, inputs + 200, f"{inputs:,}", ha="center", size=8)
        axes.set_xticks(sorted(ours))
        axes.yaxis.set_major_formatter(THOUSANDS)
        axes.legend(loc="upper left")
        picture.small_print(caveats(theirs))
    return picture


def design_search(searches: Mapping[str, _Search]) -> Picture:
    """For each ring, the cycles of each leaf method by the number of Karatsuba's levels."""
    best = {
        ring: min((m.cycles, how, int(k)) for how, row in search.items() for k, m in row.items())
        for ring, search in searches.items()
    }
    alt = (
        "Simulated cycles against levels, as a U-shaped curve for each method. Fastest: "
        + "; ".join(
            f"in {ring}, {how} under {k} levels, at {cycles:,}"
            for ring, (cycles, how, k) in best.items()
        )
    )
    with Picture("cdg19-search", f"{alt}.", height=3.8) as picture:
        for place, (ring, search) in enumerate(searches.items(), 1):
            at = 1, len(searches), place
            axes = picture.axes("levels of Karatsuba", "million cycles (simulated)", at, title=ring)
            for (how, row), look in zip(search.items(), SERIES, strict=False):
                millions = [m.cycles / 1e6 for m in row.values()]
                label = how if place == 1 else ""
                axes.plot(list(map(int, row)), millions, label=label, **look.line)
            axes.set_ylim(0, None)
            axes.xaxis.set_major_locator(MaxNLocator(integer=True))
            axes.grid(axis="y")
        picture.figure.legend(loc="outside upper center", ncols=4, columnspacing=1.2)
        found = [m for search in searches.values() for row in search.values() for m in row.values()]
        picture.small_print(caveats([], found))
    return picture


def key_shapes(keys: _Keys, wanted: SupportsIndex, title: str) -> Picture:
    """The weights of expanded keys, and how often the coefficient of each degree is not zero."""
    present = np.array(keys, np.int64) != 0
    weights, share, last = present.sum(axis=1), present.mean(axis=0), present.shape[1] - 1
    # Degree 0 is off the line: only one of the two terms of x + 1 can land there.
    ends = np.polyval(np.polyfit(np.arange(1, last + 1), share[1:], 1), [1, last])
    slope = f"from {ends[0]:.2f} to {ends[1]:.2f}"
    alt = (
        f"{title}. The weights of {len(weights):,} keys have the mean {weights.mean():.0f}. "
        f"Along the degrees, the share that is not zero goes {slope}."
    )
    with Picture("cdg19-keys", alt, height=2.9) as picture:
        left = picture.axes("weight of f", "keys", (1, 2, 1), title=title)
        left.hist(weights, range(200, 440, 6), linewidth=0.6, **SERIES[0].bar)
        left.axvline(int(wanted), color=INK, linestyle="--", label=f"w = {wanted}")
        left.legend(loc="upper right")
        right = picture.axes("degree", "share that is not zero", (1, 2, 2), ylim=(0, 0.7))
        right.plot(share, markersize=1.5, alpha=0.4, **SERIES[0].points)
        right.plot([1, last], ends, label=slope, **SERIES[1].line)
        right.legend(loc="lower right")
    return picture


def worst_cases(sizes: Mapping[str, Sequence[SupportsIndex]], q: SupportsIndex) -> Picture:
    """For each kind of key, the largest coefficient that decryption can meet, against q/2."""
    half, found = int(q) // 2, {kind: np.array(row, np.int64) for kind, row in sizes.items()}
    labels = {kind: f"{kind}: {(row > half).mean():.0%} exceed q/2" for kind, row in found.items()}
    alt = f"Histograms of the worst case of each key. {'; '.join(labels.values())}."
    with Picture("cdg19-worst-cases", alt, height=2.8) as picture:
        axes = picture.axes("largest coefficient of gr + 3fm, over all g, r and m", "keys")
        # One edge is at q/2, so that no bar has keys of both sides.
        bins = (np.concatenate(list(found.values())) - half) // 24
        edges = half + 0.5 + 24 * np.arange(bins.min() - 1, bins.max() + 2)
        for (kind, row), look in zip(found.items(), SERIES, strict=False):
            axes.hist(row, edges.tolist(), label=labels[kind], linewidth=0.6, alpha=0.8, **look.bar)
        axes.axvline(half, color=INK, label=f"q/2 = {half:,}")
        axes.xaxis.set_major_formatter(THOUSANDS)
        axes.legend(loc="upper right")
    return picture


def against_table_2(ours: Sequence[Measurement]) -> Picture:
    """Our products for p = 653, each below the published count that it stands against."""
    found = cdg19.matches(ours)
    alt = "Bars of cycles on the ATmega1284. " + " ".join(
        f"{time.row}: published {time.number:,}, our {one.kernel} {one.cycles:,} ({one.label})."
        for time, _, one in found
    )
    with Picture("cdg19-table-2", alt, height=3.9) as picture:
        axes = picture.axes("cycles for one product, p = 653", "")
        y, ticks = 0.0, {}
        for time in dict.fromkeys(time for time, _, _ in found):
            bars = [(time.number, "published", "")]
            bars += [(m.cycles, m.basis, m.kernel) for theirs, _, m in found if theirs == time]
            ticks[y + (len(bars) - 1) / 2] = time.row.replace(" multiplication", "")
            for cycles, basis, name in bars:
                axes.barh(y, cycles, 0.8, **BASES[basis].bar)
                axes.annotate(
                    f"{cycles:,}  {name}",
                    (cycles, y),
                    (5, 0),
                    textcoords="offset points",
                    va="center",
                )
                y += 1
            y += 0.5
        axes.set(xlim=(0, 1.3 * max(time.number for time, _, _ in found)), ylim=(y - 0.8, -0.7))
        axes.set_yticks(list(ticks), list(ticks.values()))
        axes.tick_params(axis="y", length=0)
        axes.xaxis.set_major_formatter(THOUSANDS)
        axes.locator_params(axis="x", nbins=5)
        names = {"published": "published: Table 2", "simulated": f"{ours[0].label}: ours"}
        keys = [Patch(**BASES[basis].bar, label=name) for basis, name in names.items()]
        axes.legend(handles=keys, loc="lower right")
        picture.small_print(caveats([time for time, _, _ in found], ours))
    return picture
