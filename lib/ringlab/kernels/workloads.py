"""A workload's source: code for wider operands where that will do, with the promises stated."""

import copy
from dataclasses import replace

from ringlab.kernels.header import HATS
from ringlab.kernels.source import Source
from ringlab.rings.workload import Workload
from ringlab.strategies import tree
from ringlab.strategies.strategy import Strategy
from ringlab.targets.cache import native


def widened(strategy: Strategy) -> Strategy | None:
    """The same chain for any a, and any b or any ternary one, which is what special code serves.

    It is None if code for those operands would not do. Such code has room for as many products as
    the lifts can sum, and the workload's sums must stay within that. For example, `good-1536` on
    sntrup761 can sum two products with a ternary b of weight 286, but not three.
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


def stated(source: Source, strategy: Strategy) -> Source:
    """The source with the workload in its header, and with `polymul_matrix` if it has a shape."""
    workload = strategy.workload
    if workload.is_plain:
        return source
    assert source.header
    source = source.with_header(replace(source.header, asked=strategy))
    if not workload.has_matrix_function:
        return source
    assert source.header
    a, b, c = (source.layouts[hat].itemsize for hat in HATS)
    rows_of_a = 0
    if workload.reused == "a":
        rows_of_a = workload.rows
    elif source.header.has_dot:
        rows_of_a = 1
    held = c + workload.columns * (b + rows_of_a * a)
    return replace(
        source,
        files=source.files | native("portable/matrix.c", "portable/aligned.h"),
        stack=source.stack + held,
    )
