"""Small Cortex-M4 kernels, written in the tests."""

import numpy as np

from ringlab.targets.cortex_m4 import CortexM4
from ringlab.targets.library import Call


def assembled(timeout=60, **bodies):
    """A word-aligned function for each body. `bx lr` is appended."""
    text = ".syntax unified\n.thumb\n.text\n" + "".join(
        f".p2align 2\n.global {name}\n.type {name}, %function\n"
        f"{name}:\n{body}\nbx lr\n.ltorg\n.size {name}, . - {name}\n"
        for name, body in bodies.items()
    )
    return CortexM4({"test.S": text}, timeout)


def called(board, symbol="f"):
    """The meter's report on symbol(output, input), with 16 words in each."""
    buffers = {"c": np.zeros(16, np.int32), "a": np.arange(16, dtype=np.int32)}
    return board.metered([Call(symbol, "ca")], buffers)[1]


def traces(board, a, b):
    """The distinct traces of polymul over these rows, each at the same addresses."""
    rows = ({"c": 0 * u, "a": u, "b": v} for u, v in zip(a, b, strict=True))
    return {board.metered([Call("polymul", "cab")], row)[1].calls[0] for row in rows}
