"""Reading a kernel's stages back, to hold them against the strategy."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ringlab.arithmetic.modular import Ints
from ringlab.errors import InputError
from ringlab.kernels.source import Stage
from ringlab.report import Table
from ringlab.targets.library import Buffers, Call, Library


def _arrays(buffer: NDArray[Any], n: int) -> list[Ints]:
    """The arrays of a structure, or a polynomial without its tail."""
    parts = [buffer[name][0] for name in buffer.dtype.names] if buffer.dtype.names else [buffer[:n]]
    return [part.astype(np.int64) for part in parts]


def read_back(
    library: Library, stages: Sequence[Stage], inputs: Sequence[Buffers], n: int
) -> Table:
    """Run the stages in order on all the inputs, and give a table with a row for each stage."""
    if not inputs:
        raise InputError("reading stages back needs at least one pair of operands")
    states, rows = list(inputs), []
    for stage in stages:
        calls = [
            Call(stage.symbol, [f"{name} {i}" for name in stage.buffers], stage.outputs)
            for i in range(len(states))
        ]
        given = {f"{name} {i}": s[name] for i, s in enumerate(states) for name in stage.buffers}
        written = library.run(calls, given)
        agrees, within, seen = True, True, 0
        for i, state in enumerate(states):
            expected = stage.expected({name: _arrays(state[name], n) for name in stage.buffers})
            states[i] = {**state, stage.buffers[0]: written[f"{stage.buffers[0]} {i}"]}
            got = _arrays(states[i][stage.buffers[0]], n)
            for x, y, m, worst in zip(got, expected, stage.moduli, stage.worst, strict=True):
                agrees &= not ((x - y) % m).any()
                if worst is not None:
                    # An entry whose modulus is 1 is padding, which may hold anything.
                    largest = int(abs(np.where(m == 1, 0, x)).max())
                    within = within and largest <= worst
                    seen = max(seen, largest)
        bound = max((worst for worst in stage.worst if worst is not None), default=None)
        rows.append(
            {
                "stage": stage.symbol,
                "writes": stage.buffers[0],
                "agrees": agrees,
                "largest seen": None if bound is None else seen,
                "stated bound": bound,
                "within": within,
            }
        )
    return Table(rows, "Each stage against the strategy's maps")
