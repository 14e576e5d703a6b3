"""A strategy as a reader sees it: the chain of rings, and the tree of splits."""

import html
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ringlab.operators.notation import relations_text, typeset
from ringlab.operators.products import Product
from ringlab.rings.workload import Workload
from ringlab.strategies.tree import Node
from ringlab.transforms.step import Lift

_LATEX = str.maketrans(
    {c: rf"\{c}" for c in "#$%&_{}"} | {"\\": "/", "^": "", "~": "", "–": "-", "×": "x"}
)


def _links(node: Node, depth: int = 0) -> Iterator[tuple[int, str, Product]]:
    """(indentation, trick, where it leads), with a run of equal layers as one link."""
    if node.step is None:
        yield from [(depth, "schoolbook by signs", node.product)] * node.by_signs
        return
    name, layers = node.step.name, 1
    while len(node.children) == 1 and (step := node.children[0].step) and step.name == name:
        node, layers = node.children[0], layers + 1
    name += f", {layers} layers" if layers > 1 else ""
    for i, child in enumerate(node.children, 1):
        several = len(node.children) > 1
        yield depth, f"{name} ({i} of {len(node.children)})" if several else name, child.product
        yield from _links(child, depth + several)


def text(root: Node, workload: Workload) -> str:
    """The chain, one ring to a line."""
    links = [("  " * depth + f"→ {name}", product) for depth, name, product in _links(root)]
    width = max((len(name) for name, _ in links), default=0)
    head = typeset(root.product) + workload.description
    return "\n".join([head, *(f"{name:{width}}  {typeset(product)}" for name, product in links)])


def latex(root: Node, workload: Workload) -> str:
    """The chain, typeset."""
    operands = rf"\text{{{workload.description[2:].translate(_LATEX)}}}"
    operands = r"\text{with a ternary } b" * workload.small if workload.is_plain else operands
    lines = [f"& {typeset(root.product, True)} & {operands}"]
    lines += [
        rf"\to & {r'\quad ' * depth}{typeset(product, True)} & \text{{{name.translate(_LATEX)}}}"
        for depth, name, product in _links(root)
    ]
    return r"\begin{array}{rll} " + r" \\ ".join(lines) + r" \end{array}"


_WIDTH, _MARGIN, _ROW, _BAR, _LETTER = 760, 190, 25, 19, 6.4
_FILLS = "#d6e6f4", "#f9e3c3", "#d3eee3"


@dataclass(frozen=True)
class _Bar:
    row: int
    left: float
    right: float
    name: str
    product: Product
    fill: int


def _bars(node: Node, bar: _Bar) -> Iterator[_Bar]:
    yield bar
    if node.step is not None:
        sizes = np.cumsum([0, *(child.product.b_size for child in node.children)])
        edges = pairwise(bar.left + (bar.right - bar.left) * sizes / sizes[-1])
        for i, (child, (left, right)) in enumerate(zip(node.children, edges, strict=True)):
            fill = bar.fill + 1 + i if isinstance(node.step, Lift) else bar.fill
            name = node.step.name
            yield from _bars(child, _Bar(bar.row + 1, left, right, name, child.product, fill))


def _draw(bar: _Bar) -> Iterator[str]:
    product, top, span = bar.product, bar.row * _ROW + 2, bar.right - bar.left
    cell = span / product.count

    def label(centre: float, room: float, *choices: str, boxed: bool = False) -> Iterator[str]:
        for words in [c for c in choices if len(c) * _LETTER + 4 <= room][:1]:
            half = len(words) * _LETTER / 2 + 3
            if boxed:
                yield (
                    f'<rect x="{centre - half:.1f}" y="{top + 2}" width="{2 * half:.1f}" '
                    f'height="{_BAR - 4}" fill="white"/>'
                )
            yield (
                f'<text x="{centre:.1f}" y="{top + 13.5}" text-anchor="middle">'
                f"{html.escape(words)}</text>"
            )

    yield (
        f'<rect x="{bar.left:.1f}" y="{top}" width="{span:.1f}" height="{_BAR}" '
        f'fill="{_FILLS[bar.fill % len(_FILLS)]}" stroke="#555" stroke-width="0.8"/>'
    )
    # Finer than this, the lines would merge on any screen.
    lines = min(product.count, max(1, int(span)))
    path = "".join(f"M{bar.left + span * i / lines:.1f} {top}v{_BAR}" for i in range(1, lines))
    yield f'<path d="{path}" stroke="#555" stroke-width="{min(0.8, span / lines / 4):.2f}"/>'
    rings = [product.take(np.array([k])) for k in range(product.count if product.count < 33 else 0)]
    if rings and all(len(relations_text(ring)) * _LETTER + 4 <= cell for ring in rings):
        for k, ring in enumerate(rings):
            names = [typeset(ring)] * (product.count == 1) + [relations_text(ring)]
            yield from label(bar.left + cell * (k + 0.5), cell, *names)
    else:
        summary = f"{product.count} × ({relations_text(product)})", f"{product.count} ×"
        yield from label(bar.left + span / 2, span, *summary, boxed=True)


def svg(root: Node) -> str:
    """The split tree: a row for each step, and in it a box for each ring."""
    bars = list(_bars(root, _Bar(0, _MARGIN, _WIDTH - 2, "the ring", root.product, 0)))
    names: dict[int, list[str]] = {}
    for bar in bars:
        names.setdefault(bar.row, []).append(bar.name)
    height = len(names) * _ROW
    parts = [part for bar in bars for part in _draw(bar)]
    for row, found in names.items():
        distinct = list(dict.fromkeys(found))
        words = " | ".join(n.split(",")[0] for n in distinct) if distinct[1:] else distinct[0]
        words = words if len(words) < 32 else words[:30] + "…"
        parts.append(
            f'<text x="{_MARGIN - 8}" y="{row * _ROW + 15.5}" text-anchor="end">'
            f"{html.escape(words)}</text>"
        )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{_WIDTH}" height="{height}" '
        f'viewBox="0 0 {_WIDTH} {height}" font-family="DejaVu Sans, sans-serif" font-size="11">'
        f"<title>{html.escape(description(root))}</title>"
        f'<rect width="100%" height="100%" fill="white"/>{"".join(parts)}</svg>'
    )


def description(root: Node) -> str:
    """The tree in one sentence, for readers who do not see it."""
    ends = "; ".join(typeset(leaf.product) for _, leaf in root.leaves())
    return f"Split tree from {typeset(root.product)} to {ends}"
