"""Pictures for the chapter that sets the tricks, and the papers' chains, side by side."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from math import prod
from typing import Any, SupportsIndex

from matplotlib.patches import Rectangle

from ringlab.figures.style import (
    FAINT,
    GREY,
    PALE_BLUE,
    PALE_GREEN,
    PALE_ORANGE,
    SERIES,
    THOUSANDS,
    Picture,
)
from ringlab.operators.products import Product
from ringlab.report import Table, power
from ringlab.strategies.strategy import Strategy
from ringlab.strategies.tree import Node

_SHORT = {
    "Cooley–Tukey": "CT",
    "Gentleman–Sande": "GS",
    "Good–Thomas": "Good",
    "symbolic FFT": "rotations",
    "truncated Rader": "tr. Rader",
    "trinomial split": "trinomial",
    "CRT split": "split",
    "Toeplitz form": "Toeplitz",
}
_KINDS = {
    "changes the problem": (PALE_ORANGE, "--", 0.8, "embed lift Schönhage Nussbaumer Toeplitz"),
    "rearranges": ("white", ":", 0.8, "Good twist separate"),
    "evaluates and interpolates": (PALE_GREEN, "-", 1.6, "Toom Karatsuba TMVP"),
    "splits by the CRT": (PALE_BLUE, "-", 0.6, ""),
}
"""The fill and the border of a box, and the tricks that get them. The last kind takes the rest."""

type _Row = list[tuple[str, str] | None]
"""The trick and the lengths in each box. A branch has none before its fork."""


def trick_map(refusals: Mapping[str, Mapping[str, str | None]]) -> Picture:
    """A column for each ring and a row for each trick, ticked where there was no refusal."""
    tricks = list(next(iter(refusals.values())))
    alt = "Which tricks apply to which ring. " + " ".join(
        f"{ring}: {'; '.join(trick for trick in tricks if not found[trick])}."
        for ring, found in refusals.items()
    )
    with Picture("together-map", alt, height=1.5 + 0.25 * len(tricks)) as picture:
        axes = picture.axes("ring", "trick")
        axes.set(xlim=(-0.5, len(refusals) - 0.5), ylim=(len(tricks) - 0.5, -0.5))
        axes.set_xticks(range(len(refusals)), list(refusals), rotation=40, ha="right")
        axes.set_yticks(range(len(tricks)), tricks)
        for x, found in enumerate(refusals.values()):
            for y, trick in enumerate(tricks):
                fill, mark = ("white", "") if found[trick] else (PALE_BLUE, "✓")
                axes.add_patch(Rectangle((x - 0.5, y - 0.5), 1, 1, facecolor=fill, edgecolor=FAINT))
                axes.text(x, y, mark, ha="center", va="center")
    return picture


def lengths(
    ring: str, needed: SupportsIndex, options: Iterable[Sequence[SupportsIndex]]
) -> Picture:
    """Plot the length of each option (leaves, their degree, largest radix) against its degree."""
    least, found = int(needed), [tuple(map(int, option)) for option in options]
    alt = f"For {ring}, lengths of at least {least}: " + ", ".join(f"{d}×{m}" for d, m, _ in found)
    with Picture("together-lengths", alt + ".", height=3.6) as picture:
        axes = picture.axes("degree d of a leaf", "length N·d", title=ring, xscale="log")
        axes.axhline(least, color=GREY, linestyle="--", linewidth=1, label="2n − 1")
        for look, large in zip(SERIES, (False, True), strict=False):
            points = [(m, d * m) for d, m, radix in found if (radix > 5) == large]
            label = "needs a radix above 5" if large else "radices 2, 3 and 5"
            axes.plot([m for m, _ in points], [n for _, n in points], label=label, **look.points)
        for d, m, radix in found:
            # Labels go both ways, so that neighbours do not collide.
            lowest = all(d <= other for other, size, _ in found if size == m)
            shift, side = (-6, "top") if radix > 5 and lowest else (6, "bottom")
            place: dict[str, Any] = {"textcoords": "offset points", "ha": "center", "va": side}
            axes.annotate(f"{d}×{m}", (m, d * m), (0, shift), size=7.5, rotation=90, **place)
        axes.margins(x=0.06, y=0.3)
        axes.xaxis.set_major_formatter(THOUSANDS)
        axes.set_xticks([2**i for i in range(1, 7)])
        axes.minorticks_off()
        picture.figure.legend(loc="outside lower right", ncols=3)
    return picture


def sizes_text(products: Iterable[Product]) -> str:
    """How many products there are of each length: 192×8 + 6×16."""
    counts = Counter[int]()
    for product in products:
        counts[prod(product.b_shape)] += product.count
    return " + ".join(f"{count}×{size}" for size, count in sorted(counts.items()))


def _family(name: str) -> str:
    head = re.split(r",| from|-\d", name)[0].removeprefix("3-way ")
    return _SHORT.get(head, head)


def _label(names: Sequence[str]) -> str:
    """Cooley–Tukey layers of radix 2, 2 and 3 are CT 2²·3."""
    family = _family(names[0])
    ways = [re.findall(r"radix (\d+)|Toom-(\d)|(\d)-way", name) for name in names]
    if family not in ("TMVP", "Karatsuba", "Bruun", "rotations") and not ways[0]:
        return family
    runs = groupby("".join(found[0]) if found else "2" for found in ways)
    return f"{family} {'·'.join(power(radix, len(list(run))) for radix, run in runs)}"


def _rows(node: Node) -> list[_Row]:
    """One row for each branch, with a run of steps of one family as one box."""
    if node.step is None:
        return [[]]
    names = [node.step.name]
    if names[0].startswith("cut"):
        return _rows(node.children[0])
    while len(node.children) == 1 and (step := node.children[0].step):
        if _family(step.name) != _family(names[0]):
            break
        node, names = node.children[0], [*names, step.name]
    return [
        [None if i else (_label(names), sizes_text([child.product])), *row]
        for child in node.children
        for i, row in enumerate(_rows(child))
    ]


def _look(kind: str) -> dict[str, Any]:
    fill, dashes, width, _ = _KINDS[kind]
    return {"facecolor": fill, "edgecolor": GREY, "linestyle": dashes, "linewidth": width}


def _kind(label: str) -> str:
    word = label.partition(" ")[0]
    return next(kind for kind, (*_, words) in _KINDS.items() if not words or word in words.split())


def chain_rows(name: str, chains: Mapping[str, Strategy]) -> Picture:
    """Each chain as a row of boxes: a trick, and under it the products that it leaves."""
    rows = [
        ("" if i else label, row)
        for label, chain in chains.items()
        for i, row in enumerate(_rows(chain.tree))
    ]
    alt = "Each chain is a row of boxes, with a trick and the products that it leaves. " + " ".join(
        f"{label or 'Its next branch'}: {', '.join(' to '.join(box) for box in row if box)}."
        for label, row in rows
    )
    with Picture(name, alt, height=0.95 + 0.4 * len(rows)) as picture:
        longest = max(6, *(len(row) for _, row in rows))
        axes = picture.axes("trick, and the products that it leaves (count × length)", "chain")
        axes.set(xlim=(0, longest), ylim=(len(rows) - 0.5, -0.5), xticks=[])
        axes.set_yticks(range(len(rows)), [text.replace(": ", "\n") for text, _ in rows], size=7.5)
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
        size = min(8, 60 / longest)
        for y, (_, row) in enumerate(rows):
            for x, box in enumerate(row):
                if box:
                    axes.add_artist(
                        Rectangle((x + 0.02, y - 0.43), 0.95, 0.86, **_look(_kind(box[0])))
                    )
                    text = axes.text(
                        x + 0.5, y, "\n".join(box), ha="center", va="center", size=size
                    )
                    # Measuring so many texts would make the selector slow.
                    text.set_in_layout(False)
        handles = [Rectangle((0, 0), 1, 1, label=kind, **_look(kind)) for kind in _KINDS]
        picture.figure.legend(handles=handles, loc="outside lower right", ncols=4, fontsize=8)
    return picture


def totals(chains: Mapping[str, Strategy]) -> Table:
    """A row for each chain, with its base products and the totals of its `cost()`."""
    costs = {label: chain.cost() for label, chain in chains.items()}
    rows = (
        {"chain": label, "base products": sizes_text(chains[label].leaves)}
        | {column: count for column, count in cost.rows[-1].items() if column != "step"}
        for label, cost in costs.items()
    )
    first = next(iter(costs.values()))
    return Table(rows, first.title, first.note)
