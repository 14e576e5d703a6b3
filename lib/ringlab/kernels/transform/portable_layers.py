"""A transform's layers in portable C, which are those of a portable kernel but for a scale."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ringlab.arithmetic.modular import Ints, centre
from ringlab.kernels.portable import portable
from ringlab.kernels.source import Source, Stage
from ringlab.kernels.transform.definition import Definition


class PortableLayers(NamedTuple):
    """A portable kernel, and the two factors that lead between its words and the values.

    A value is `forward` times its word of a_hat. The value times `inverse` is its word of c_hat.
    """

    source: Source
    forward: int
    inverse: int


def _through(stages: Sequence[Stage], given: str, x: Ints, wanted: str, q: int) -> int:
    """The first word of the buffer `wanted`, after the stages have run on x as `given`."""
    held = {given: [x]}
    for stage in stages:
        if held.keys() >= set(stage.buffers[1:] or stage.buffers):
            held[stage.buffers[0]] = [centre(y, q) for y in stage.expected(held)]
    return int(held[wanted][0][0])


def portable_layers(definition: Definition) -> PortableLayers:
    """The portable kernel for these layers. Both factors are found from the polynomial 1."""
    source, n, q = portable(definition.strategy), definition.ring.n, definition.ring.q
    stages, one = source.stages, (np.arange(n) == 0).astype(np.int64)
    products = max(k for k, stage in enumerate(stages) if "b_hat" in stage.buffers)
    word = _through(stages[:products], "a", one, "a_hat", q)
    constant = _through(stages[products + 1 :], "c_hat", centre(definition.values(one), q), "c", q)
    return PortableLayers(source, definition.scale * pow(word, -1, q) % q, pow(constant, -1, q))
