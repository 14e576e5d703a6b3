"""Calls of Cortex-M4 code, as the meter sees them."""

import numpy as np

from ringlab.targets.library import Call


def called(board, symbol="f"):
    """The meter's report on symbol(output, input), with 16 words in each."""
    buffers = {"c": np.zeros(16, np.int32), "a": np.arange(16, dtype=np.int32)}
    return board.metered([Call(symbol, "ca")], buffers)[1]


def traces(board, a, b):
    """The distinct traces of polymul over these rows, each at the same addresses."""
    rows = ({"c": 0 * u, "a": u, "b": v} for u, v in zip(a, b, strict=True))
    return {board.metered([Call("polymul", "cab")], row)[1].calls[0] for row in rows}
