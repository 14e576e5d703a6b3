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
        if node.by_signs:
            yield depth, "schoolbook by signs", node.product
        return
    name, layers = node.step.name, 1
    while len(node.children) == 1:
        [child] = node.children
        if child.step is None or child.step.name != name:
            break
        node = child
        layers += 1
    if layers > 1:
        name += f", {layers} layers"
    count = len(node.children)
    for i, child in enumerate(node.children, 1):
        yield depth, f"{name} ({i} of {count})" if count > 1 else name, child.product
        yield from _links(child, depth + 1 if count > 1 else depth)


def text(root: Node, workload: Workload) -> str:
    """The chain, one ring to a line."""
    links = [("  " * depth + f"→ {name}", product) for depth, name, product in _links(root)]
    width = max((len(name) for name, _ in links), default=0)
    head = typeset(root.product) + workload.description
    return "\n".join([head, *(f"{name:{width}}  {typeset(product)}" for name, product in links)])


def latex(root: Node, workload: Workload) -> str:
    """The chain, typeset."""
    if workload.is_plain:
        operands = r"\text{with a ternary } b" if workload.small else ""
    else:
        operands = rf"\text{{{workload.description.removeprefix(', ').translate(_LATEX)}}}"
    lines = [f"& {typeset(root.product, True)} & {operands}"]
    lines += [
        rf"\to & {r'\quad ' * depth}{typeset(product, True)} & \text{{{name.translate(_LATEX)}}}"
        for depth, name, product in _links(root)
    ]
    return r"\begin{array}{rll} " + r" \\ ".join(lines) + r" \end{array}"


_WIDTH, _MARGIN, _ROW, _BAND, _LETTER = 760, 190, 25, 19, 6.4
_FILLS = "#d6e6f4", "#f9e3c3", "#d3eee3"


@dataclass(frozen=True)
class _Band:
    """One product in the picture of the tree: a band in its row, with a box for each sibling."""

    row: int
    left: float
    right: float
    name: str
    product: Product
    fill: int


def _bands(node: Node, band: _Band) -> Iterator[_Band]:
    yield band
    if node.step is not None:
        sizes = np.cumsum([0, *(child.product.b_size for child in node.children)])
        edges = pairwise(band.left + (band.right - band.left) * sizes / sizes[-1])
        for i, (child, (left, right)) in enumerate(zip(node.children, edges, strict=True)):
            fill = band.fill + 1 + i if isinstance(node.step, Lift) else band.fill
            name = node.step.name
            yield from _bands(child, _Band(band.row + 1, left, right, name, child.product, fill))


def _draw(band: _Band) -> Iterator[str]:
    product, top, span = band.product, band.row * _ROW + 2, band.right - band.left
    cell = span / product.count

    def label(centre: float, room: float, *choices: str, boxed: bool = False) -> Iterator[str]:
        """The first of the choices that fits, if any does."""
        words = next((c for c in choices if len(c) * _LETTER + 4 <= room), None)
        if words is None:
            return
        half = len(words) * _LETTER / 2 + 3
        if boxed:
            yield (
                f'<rect x="{centre - half:.1f}" y="{top + 2}" width="{2 * half:.1f}" '
                f'height="{_BAND - 4}" fill="white"/>'
            )
        yield (
            f'<text x="{centre:.1f}" y="{top + 13.5}" text-anchor="middle">'
            f"{html.escape(words)}</text>"
        )

    yield (
        f'<rect x="{band.left:.1f}" y="{top}" width="{span:.1f}" height="{_BAND}" '
        f'fill="{_FILLS[band.fill % len(_FILLS)]}" stroke="#555" stroke-width="0.8"/>'
    )
    # Finer than this, the lines would merge on any screen.
    lines = min(product.count, max(1, int(span)))
    path = "".join(f"M{band.left + span * i / lines:.1f} {top}v{_BAND}" for i in range(1, lines))
    yield f'<path d="{path}" stroke="#555" stroke-width="{min(0.8, span / lines / 4):.2f}"/>'
    rings = [product.take(np.array([k])) for k in range(product.count if product.count < 33 else 0)]
    if rings and all(len(relations_text(ring)) * _LETTER + 4 <= cell for ring in rings):
        for k, ring in enumerate(rings):
            names = [relations_text(ring)]
            if product.count == 1:
                names.insert(0, typeset(ring))
            yield from label(band.left + cell * (k + 0.5), cell, *names)
    else:
        summary = f"{product.count} × ({relations_text(product)})", f"{product.count} ×"
        yield from label(band.left + span / 2, span, *summary, boxed=True)


def svg(root: Node) -> str:
    """The split tree: a row for each step, and in it a box for each ring."""
    bands = list(_bands(root, _Band(0, _MARGIN, _WIDTH - 2, "the ring", root.product, 0)))
    names: dict[int, list[str]] = {}
    for band in bands:
        names.setdefault(band.row, []).append(band.name)
    height = len(names) * _ROW
    parts = [part for band in bands for part in _draw(band)]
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
