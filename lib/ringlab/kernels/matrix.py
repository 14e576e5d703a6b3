"""Calling `polymul_matrix`, which multiplies a matrix by a vector: its buffers and its cost."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ringlab.arithmetic.modular import Ints
from ringlab.kernels.header import coefficient_type, stride
from ringlab.kernels.source import Source
from ringlab.rings.workload import Workload
from ringlab.strategies.strategy import Strategy
from ringlab.targets.host import Host
from ringlab.targets.library import ALIGNMENT, Buffers, Call, Library
from ringlab.targets.measurement import Measurement
from ringlab.targets.metering import of_polymul

CALL = Call("polymul_matrix", "cab")

_PARTS = {
    "forward_b": ("b_hat", "b"),
    "forward_a": ("a_hat", "a"),
    "multiply": ("c_hat", "a_hat", "b_hat"),
    "accumulate": ("c_hat", "a_hat", "b_hat"),
    "inverse": ("c", "c_hat"),
}


def buffers(source: Source, strategy: Strategy, a: Ints, b: Ints) -> dict[str, NDArray[Any]]:
    """The arguments c, a and b of `polymul_matrix`, from a matrix's and a vector's polynomials."""
    ring = strategy.ring
    padding = [(0, 0), (0, stride(ring, source.tail) - ring.n)]
    rows = {"c": np.zeros((strategy.workload.rows, ring.n)), "a": a, "b": b}
    return {name: np.pad(x.astype(coefficient_type(ring)), padding) for name, x in rows.items()}


def _counts(workload: Workload) -> Mapping[str, int]:
    """How often the measured call runs each part. A part that it never runs is left out."""
    rows, columns = workload.rows, workload.columns
    counts = {
        "forward_b": columns,
        "forward_a": rows * columns,
        "multiply": rows,
        "accumulate": rows * (columns - 1),
        "inverse": rows,
    }
    left_out = [f"forward_{side}" for side in workload.reused + workload.transformed]
    return {part: count for part, count in counts.items() if count and part not in left_out}


def measure(library: Library, workload: Workload, given: Buffers) -> Measurement:
    """One whole call of `polymul_matrix`, given its buffers and room for transformed values.

    With a reused operand, it is one call of `polymul_reuse`.
    """
    call = CALL
    if side := workload.reused:
        entries = workload.columns * (workload.rows if side == "a" else 1)
        entry = given[f"{side}_hat"].nbytes
        room = {
            "prepared": np.zeros(entries * (entry + -entry % ALIGNMENT), np.uint8),
            side: given[side],
        }
        given = {**given, **library.run([Call("polymul_prepare", list(room))], room)}
        call = Call("polymul_reuse", ("c", "prepared", "b" if side == "a" else "a"))
    if isinstance(library, Host):
        parts = {
            part: (Call(f"polymul_{part}", _PARTS[part]), count)
            for part, count in _counts(workload).items()
        }
        return library.measure_calls(call, parts, given)
    [found] = library.observe([call], {name: given[name] for name in call.buffers}).costs
    return of_polymul(found, call.symbol.removeprefix("polymul_"))
