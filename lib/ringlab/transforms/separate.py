"""Separating: sort the siblings into groups, so that each group can take its own trick."""

from collections.abc import Sequence

import numpy as np

from ringlab.errors import NotApplicable
from ringlab.operators.index import lookup, loop
from ringlab.operators.maps import Map
from ringlab.operators.notation import typeset
from ringlab.operators.passes import Pass
from ringlab.operators.products import Product
from ringlab.operators.values import read
from ringlab.transforms.step import Step


def separate(product: Product, labels: Sequence[int]) -> Step:
    """One product for each label, in increasing order, with the siblings that carry it."""
    groups = [np.flatnonzero(np.equal(labels, label)) for label in sorted(set(labels))]
    if len(groups) < 2:
        raise NotApplicable(f"all of {typeset(product)} would fall into one group")
    order, k = np.concatenate(groups), loop("k", product.count)

    def moved(size: int, forward: bool) -> Map:
        if (np.diff(order) > 0).all():
            return []
        inner = size // product.count
        j = loop("j", inner)
        old, new = lookup("order", order, k) * inner + j, k * inner + j
        if forward:
            return [Pass("sort the rings", size, size, {new: read(old)})]
        return [Pass("unsort the rings", size, size, {old: read(new)})]

    a, b = moved(product.a_size, True), moved(product.b_size, True)
    children = tuple(map(product.take, groups))
    return Step("separate", product, children, a, b, moved(product.c_size, False))
