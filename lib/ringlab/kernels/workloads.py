"""A workload's source: code for wider operands where that will do, with the promises stated."""

import copy
import re
from dataclasses import replace

from ringlab.kernels.matrix import stride
from ringlab.kernels.source import Source, most_terms, paragraphs
from ringlab.rings.workload import Workload
from ringlab.strategies import tree
from ringlab.strategies.strategy import Strategy
from ringlab.targets.cache import native

_BEFORE = "/* The same in parts"


def widened(strategy: Strategy) -> Strategy | None:
    """The same chain for any a, and any b or any ternary one, which is what tuned code serves.

    None if code for those would not do: it is made for as many of their products as a lift can
    sum, and the workload's sums must stay within that.
    """
    root, workload, wide = strategy.tree, strategy.workload, Workload.of(strategy.small)
    if workload.is_plain:
        return strategy
    needed = tree.room(root, workload)
    for path, (one, terms) in tree.room(root, wide).items():
        if workload.columns * needed[path][0] > one * terms:
            return None
    if any(leaf.by_signs and tree.not_ternary(root, wide, path) for path, leaf in root.leaves()):
        return None
    other = copy.copy(strategy)
    other.workload = wide
    return other


def _promises(strategy: Strategy, tail: int) -> str:
    ring, workload, lines = strategy.ring, strategy.workload, list[str]()
    for side, promise in workload.promises.items():
        limits = (
            dict(zip(("MIN", "MAX"), promise.ends(ring.q), strict=True)) if promise.span else {}
        )
        limits |= {"WEIGHT": promise.weight} if promise.weight else {}
        lines += (f"#define POLYMUL_{side.upper()}_{k} ({v})" for k, v in limits.items())
    if lines:
        note = (
            "The caller promises more: each coefficient is the residue of a value from MIN to "
            "MAX, and at most WEIGHT of a polynomial's are not zero. Nothing checks it, and other "
            "operands may give a wrong product."
        )
        lines = [paragraphs(note), *lines, ""]
    if workload.is_matrix:
        note = (
            "c = a * b for a matrix a, row after row, and vectors b and c. A polynomial starts "
            "every POLYMUL_STRIDE entries, and each is as polymul wants it."
        )
        lines += [
            f"#define POLYMUL_ROWS {workload.rows}",
            f"#define POLYMUL_COLUMNS {workload.columns}",
            f"#define POLYMUL_STRIDE {stride(ring, tail)}",
            "",
            paragraphs(note),
            "void polymul_matrix(polymul_t *c, const polymul_t *a, const polymul_b_t *b);",
            "",
        ]
    return "\n".join([*lines, _BEFORE])


def stated(source: Source, strategy: Strategy) -> Source:
    """The source with the workload in its header, and with `polymul_matrix` if it has a shape."""
    workload, header = strategy.workload, source.files["polymul.h"]
    if workload.is_plain:
        return source
    header = header.replace(_BEFORE, _promises(strategy, source.tail))
    # Code for wider operands has its own count, which holds here too.
    own = int(re.findall(r"POLYMUL_TERMS (\d+)", header)[0])
    terms = max(own, min(workload.columns, most_terms(strategy)))
    header = header.replace(f"POLYMUL_TERMS {own}", f"POLYMUL_TERMS {terms}")
    files = source.files | {"polymul.h": header}
    if not workload.is_matrix:
        return replace(source, files=files)
    held = source.layouts["c_hat"].itemsize + workload.columns * source.layouts["b_hat"].itemsize
    return replace(
        source,
        files=files | native("portable/matrix.c", "portable/aligned.h"),
        stack=source.stack + held,
    )
