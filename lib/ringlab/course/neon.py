"""A few Neon instructions, run in the emulator on lanes that the reader gives.

    run("add c.8h, a.8h, b.8h", a=range(8), b=10)   # {"c": [10, 11, 12, 13, 14, 15, 16, 17]}

A register is written as a name with its arrangement, such as `acc.4s` or `b.h[3]`. Each keyword
gives a starting value: a list of 16, 8 or 4 lanes, or one number for all eight 16-bit lanes.
"""

import re
from collections.abc import Mapping
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ringlab.errors import InputError
from ringlab.report import Table
from ringlab.targets.cortex_a72.board import assembled
from ringlab.targets.library import Call

_FREE = [*range(8), *range(16, 32)]
"""The vector registers that a function may change without saving them."""
_OPERAND = re.compile(r"\b([a-z_]\w*)\.\d*([bhsd])\b")
"""A register in a line. The groups are its name and the letter for the width of its lanes."""
_TYPE_BY_LETTER = {"b": "<i1", "h": "<i2", "s": "<i4", "d": "<i8"}
_TYPE_BY_LANES = {16: "<i1", 8: "<i2", 4: "<i4"}


class _LineResult(NamedTuple):
    line: str
    register: str
    """The name of the register that the line wrote."""
    lanes: NDArray[Any]
    """That register's lanes, with a row for each run."""


def _lines(code: str) -> list[str]:
    return [" ".join(line.split()) for line in re.split(r"[;\n]", code) if line.strip()]


def _allocate(code: str, given: Mapping[str, Any]) -> dict[str, int]:
    """The number of the real register behind each name."""
    # Only v0 to v15 can supply a single 16-bit lane, so the names that do so come first.
    by_lane = re.findall(r"(\w+)\.h\[", code)
    used = [operand[1] for operand in _OPERAND.finditer(code)]
    names = dict.fromkeys([*by_lane, *given, *used])
    if len(names) > len(_FREE):
        raise InputError(f"{len(names)} registers are needed, and {len(_FREE)} are free")
    return dict(zip(names, _FREE, strict=False))


def _renamed(line: str, numbers: Mapping[str, int]) -> str:
    return _OPERAND.sub(lambda m: m[0].replace(m[1], f"v{numbers[m[1]]}", 1), line)


def _bytes(name: str, value: Any) -> NDArray[np.uint8]:
    """A register's starting value, as one row of 16 bytes for each run."""
    lanes = np.array(value, np.int64, ndmin=2) if np.ndim(value) else np.full((1, 8), int(value))
    if lanes.ndim != 2 or lanes.shape[1] not in _TYPE_BY_LANES:
        raise InputError(f"{name} must have 16, 8 or 4 lanes, and has {lanes.shape[-1]}")
    bits = 128 // lanes.shape[1]
    if lanes.min() < -(2 ** (bits - 1)) or lanes.max() >= 2**bits:
        raise InputError(f"{name} has a value that does not fit a lane of {bits} bits")
    return lanes.astype(_TYPE_BY_LANES[lanes.shape[1]]).view(np.uint8)


def _results(code: str, given: Mapping[str, Any]) -> list[_LineResult]:
    """Run the lines in a loop over the batch, and store each line's result after it."""
    lines = _lines(code)
    numbers = _allocate(code, given)
    # An instruction writes its first operand.
    destinations = list(filter(None, map(_OPERAND.search, lines)))
    starts = [_bytes(name, given.get(name, 0)) for name in numbers]
    batch_lengths = {len(start) for start in starts} - {1}
    if not lines or len(destinations) < len(lines) or len(batch_lengths) > 1:
        raise InputError("each line must write a vector, and all batches must have one length")
    inputs = np.stack(np.broadcast_arrays(*starts), axis=1)

    # x0 points at the outputs, x1 at the inputs, and x2 at the number of runs.
    body = ["ldr x2, [x2]", "1:", *(f"ldr q{n}, [x1], #16" for n in numbers.values())]
    for line, destination in zip(lines, destinations, strict=True):
        body += [_renamed(line, numbers), f"str q{numbers[destination[1]]}, [x0], #16"]
    library = assembled(lines="\n".join([*body, "subs x2, x2, #1", "b.ne 1b"]))
    buffers: dict[str, NDArray[Any]] = {
        "outputs": np.zeros((len(inputs), len(lines), 16), np.uint8),
        "inputs": inputs,
        "runs": np.array([len(inputs)], "<u8"),
    }
    outputs = library.run([Call("lines", list(buffers))], buffers)["outputs"]

    results = []
    for i, destination in enumerate(destinations):
        name, letter = destination.groups()
        results.append(_LineResult(lines[i], name, outputs[:, i].view(_TYPE_BY_LETTER[letter])))
    return results


def run(code: str, /, **registers: Any) -> dict[str, Any]:
    """The final lanes of each register that is written. A list of lists gives a batch of runs."""
    results = _results(code, registers)
    if any(np.ndim(value) == 2 for value in registers.values()):
        return {result.register: result.lanes.tolist() for result in results}
    return {result.register: result.lanes[0].tolist() for result in results}


def step(code: str, /, **registers: Any) -> Table:
    """A table of what each line leaves in the lanes of its result."""
    results = _results(code, registers)
    width = max(result.lanes.shape[1] for result in results)
    rows = []
    for line, _, lanes in results:
        cells = {f"[{i}]": lane for i, lane in zip_longest(range(width), lanes[0])}
        rows.append({"instruction": line} | cells)
    return Table(rows)


def cycles(code: str, /, repeats: int = 100) -> float:
    """The modelled cycles of one iteration, when the lines are repeated with no loop."""
    numbers = _allocate(code, {})
    body = "\n".join([_renamed(line, numbers) for line in _lines(code)] * int(repeats))
    return assembled(lines=body).observe([Call("lines", [])], {}).costs[0].cycles / int(repeats)
