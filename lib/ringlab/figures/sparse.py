"""Pictures for the chapter on small and sparse operands."""

from collections.abc import Mapping, Sequence
from typing import Any, SupportsIndex

import numpy as np
from matplotlib.patches import Rectangle

from ringlab.arithmetic.words import largest
from ringlab.figures.style import (
    FAINT,
    GREY,
    INK,
    PALE_ORANGE,
    SERIES,
    THOUSANDS,
    Picture,
    signed,
)
from ringlab.report import power
from ringlab.strategies import Strategy

type _Terms = Sequence[tuple[SupportsIndex, SupportsIndex]]
type _Keys = Sequence[Sequence[SupportsIndex]]


def _worst_cases(strategy: Strategy) -> list[int]:
    rows = strategy.bounds().where(part="forward_b").rows
    start = 1 if strategy.small else strategy.ring.q // 2
    # Only the passes that split a ring name a degree.
    return [start, *(int(row["worst case"]) for row in rows if "degree" in row["pass"])]


def growth(strategies: Mapping[str, Strategy]) -> Picture:
    """The worst case of b before the first layer and after each, against two words."""
    series = {label: _worst_cases(strategy) for label, strategy in strategies.items()}
    listed = "; ".join(f"{label}: {', '.join(map(str, row))}" for label, row in series.items())
    alt = f"The worst case of b, layer by layer, on a logarithmic scale. {listed}."
    with Picture("sparse-growth", alt, height=3.6) as picture:
        axes = picture.axes("layers done", "worst case of b, logarithmic", yscale="log")
        for (label, row), look in zip(series.items(), SERIES, strict=False):
            axes.plot(row, label=label, **look.line)
        for bits in 8, 16:
            axes.axhline(largest(bits), color=GREY, linewidth=0.8)
            axes.text(1.2, 1.2 * largest(bits), f"a word of {bits} bits is full", color=INK)
        axes.set_ylim(0.7, 10**5)
        axes.yaxis.set_major_formatter(THOUSANDS)
        axes.locator_params(axis="x", integer=True)
        picture.figure.legend(loc="outside lower center", ncols=2)
    return picture


def _term(position: int, sign: int) -> str:
    return ("+" if sign > 0 else "−") + (power("x", position) if position else "1")


def landings(f1: _Terms, f2: _Terms, f3: _Terms, modulus: Any) -> Picture:
    """Where each term of f1·f2 + f3 lands modulo a Sage polynomial over the integers."""
    n, x = int(modulus.degree()), modulus.parent().gen()
    one, two, three = ([(int(j), int(sign)) for j, sign in terms] for terms in (f1, f2, f3))
    terms = {f"({_term(i, s)})({_term(j, t)})": (i + j, s * t) for i, s in one for j, t in two}
    terms |= {_term(j, sign): (j, sign) for j, sign in three}
    rows = [[int(c) for c in (s * x**j % modulus).padded_list(n)] for j, s in terms.values()]
    total = np.sum(rows, axis=0).tolist()
    alt = (
        f"A row for each of the {len(rows)} terms of f1·f2 + f3, with its sign under the degrees "
        f"where it lands. Columns where terms meet are shaded. The sums are {total}."
    )
    with Picture("sparse-landings", alt, height=1.1 + 0.27 * len(rows)) as picture:
        axes = picture.axes("degree after the fold", "term")
        for k in np.flatnonzero(np.count_nonzero(rows, axis=0) > 1).tolist():
            axes.add_patch(Rectangle((k - 0.5, -0.5), 1, len(rows) + 1, color=PALE_ORANGE, lw=0))
        for i, k in np.argwhere(rows).tolist():
            axes.text(k, i, signed(f"{rows[i][k]:+}"), ha="center", va="center")
        for k, value in enumerate(total):
            axes.text(k, len(rows), signed(value), ha="center", va="center", weight="bold")
        axes.hlines(np.arange(len(rows)) + 0.5, -0.5, n - 0.5, FAINT, linewidth=0.6)
        axes.axhline(len(rows) - 0.5, color=INK, linewidth=1)
        axes.set(xlim=(-0.5, n - 0.5), ylim=(len(rows) + 0.5, -0.5), xticks=range(n))
        axes.set_yticks(range(len(rows) + 1), [*terms, "sum"])
    return picture


def key_statistics(keys: _Keys, wanted: SupportsIndex, title: str) -> Picture:
    """Histograms of the weight and of the largest coefficient of expanded operands."""
    absolute, target = abs(np.array(keys, np.int64)), int(wanted)
    weights, tops = np.count_nonzero(absolute, axis=1), absolute.max(axis=1)
    alt = (
        f"{title}. The weights of {len(absolute)} operands run from {weights.min()} to "
        f"{weights.max()}, with mean {weights.mean():.0f}; {target} is wanted. Their largest "
        f"coefficients run from {tops.min()} to {tops.max()}, and {(tops == 1).sum()} are ternary."
    )
    with Picture("sparse-statistics", alt, height=3.0) as picture:
        left = picture.axes("weight of b", "operands", (1, 2, 1), title=title)
        edges = range(0, max(absolute.shape[1] * 2 // 3, weights.max() + 9), 8)
        left.hist(weights, edges, linewidth=0.6, **SERIES[0].bar)
        left.axvline(target, color=INK, linestyle="--", label=f"wanted: {target}")
        left.legend(loc="best")
        right = picture.axes("largest absolute value in b", "operands", (1, 2, 2))
        counts = np.bincount(tops, minlength=7)[1:]
        places = range(1, len(counts) + 1)
        right.bar_label(right.bar(places, counts, **SERIES[0].bar), padding=2)
        right.set_xticks(places, ["1\nternary", *map(str, places[1:])])
        right.margins(y=0.12)
    return picture


def density(keys: Mapping[str, _Keys]) -> Picture:
    """How often the coefficient of each degree is not zero, with a fitted line."""
    shares = {label: (np.array(rows, np.int64) != 0).mean(axis=0) for label, rows in keys.items()}
    ends = {}
    for label, share in shares.items():
        # Degree 0 is off the line: only one of the two terms of x + 1 can land there.
        slope, offset = np.polyfit(np.arange(1, len(share)), share[1:], 1)
        ends[label] = offset + slope, offset + slope * (len(share) - 1)
    texts = {label: f"{label}: {first:.2f} to {last:.2f}" for label, (first, last) in ends.items()}
    alt = f"The share of non-zero coefficients, by degree. {'; '.join(texts.values())}."
    with Picture("sparse-density", alt, height=3.3) as picture:
        axes = picture.axes("degree", "share that is not zero")
        for (label, share), look in zip(shares.items(), SERIES, strict=False):
            axes.plot(share, markersize=2, alpha=0.45, **look.points)
            axes.plot([1, len(share) - 1], ends[label], label=texts[label], **look.line)
        axes.set_ylim(0, 0.6)
        axes.legend(loc="lower right")
    return picture
