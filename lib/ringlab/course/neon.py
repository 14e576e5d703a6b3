"""A few Neon instructions, run in the emulator on lanes that the reader gives.

A register is written as a name with its arrangement, such as `acc.4s` or `b.h[3]`. Each keyword
gives a starting value: a list of 16, 8 or 4 lanes, or one number for all eight 16-bit lanes.
"""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ringlab.errors import InputError
from ringlab.report import Table
from ringlab.targets.cortex_a72.board import assembled
from ringlab.targets.library import Call

_FREE = [*range(8), *range(16, 32)]
"""A caller keeps nothing in these."""
_OPERAND = re.compile(r"\b([a-z_]\w*)\.\d*([bhsd])\b")
_TYPES = {"b": "<i1", "h": "<i2", "s": "<i4", "d": "<i8"}
_LANES = {16: "<i1", 8: "<i2", 4: "<i4"}


def _lines(code: str) -> list[str]:
    return [" ".join(line.split()) for line in re.split(r"[;\n]", code) if line.strip()]


def _numbered(code: str, given: Mapping[str, Any]) -> dict[str, int]:
    """Registers that supply a single lane come first, as only v0 to v15 can."""
    names = [*re.findall(r"(\w+)\.h\[", code), *given, *(m[1] for m in _OPERAND.finditer(code))]
    if len(set(names)) > len(_FREE):
        raise InputError(f"{len(set(names))} registers are needed, and {len(_FREE)} are free")
    return dict(zip(dict.fromkeys(names), _FREE, strict=False))


def _real(line: str, numbers: Mapping[str, int]) -> str:
    return _OPERAND.sub(lambda m: m[0].replace(m[1], f"v{numbers[m[1]]}", 1), line)


def _bytes(name: str, value: Any) -> NDArray[np.uint8]:
    """One row of 16 bytes for each run."""
    lanes = np.array(value, np.int64, ndmin=2) if np.ndim(value) else np.full((1, 8), int(value))
    if lanes.ndim != 2 or lanes.shape[1] not in _LANES:
        raise InputError(f"{name} must have 16, 8 or 4 lanes, and has {lanes.shape[-1]}")
    bits = 128 // lanes.shape[1]
    if lanes.min() < -(2 ** (bits - 1)) or lanes.max() >= 2**bits:
        raise InputError(f"{name} has a value that does not fit a lane of {bits} bits")
    return lanes.astype(_LANES[lanes.shape[1]]).view(np.uint8)


def _results(code: str, given: Mapping[str, Any]) -> list[tuple[str, str, NDArray[Any]]]:
    """Each line, the register that it wrote, and that register's lanes in each run."""
    lines, numbers = _lines(code), _numbered(code, given)
    written = [_OPERAND.search(line) for line in lines]
    starts = [_bytes(name, given.get(name, 0)) for name in numbers]
    if not lines or not all(written) or len({len(start) for start in starts} - {1}) > 1:
        raise InputError("each line must write a vector, and all batches must have one length")
    start = np.stack(np.broadcast_arrays(*starts), axis=1)
    body = ["ldr x2, [x2]", "1:", *(f"ldr q{n}, [x1], #16" for n in numbers.values())]
    for line, to in zip(lines, filter(None, written), strict=True):
        body += [_real(line, numbers), f"str q{numbers[to[1]]}, [x0], #16"]
    library = assembled(lines="\n".join([*body, "subs x2, x2, #1", "b.ne 1b"]))
    out, runs = np.zeros((len(start), len(lines), 16), np.uint8), np.array([len(start)], "<u8")
    out = library.run([Call("lines", "osn")], {"o": out, "s": start, "n": runs})["o"]
    return [
        (line, to[1], out[:, i].view(_TYPES[to[2]]))
        for i, (line, to) in enumerate(zip(lines, filter(None, written), strict=True))
    ]


def run(code: str, /, **registers: Any) -> dict[str, Any]:
    """The last lanes of each register that is written. Lists of lists are a batch of runs."""
    batch = any(np.ndim(value) == 2 for value in registers.values())
    return {name: (x if batch else x[0]).tolist() for _, name, x in _results(code, registers)}


def step(code: str, /, **registers: Any) -> Table:
    """What each line leaves in the lanes of its result."""
    results = _results(code, registers)
    width = max(lanes.shape[1] for _, _, lanes in results)
    return Table(
        {"instruction": line}
        | {f"[{i}]": x[0, i] if i < x.shape[1] else None for i in range(width)}
        for line, _, x in results
    )


def cycles(code: str, /, repeats: int = 100) -> float:
    """The modelled cycles of one turn, when the lines are repeated with no loop around them."""
    numbers = _numbered(code, {})
    body = "\n".join([_real(line, numbers) for line in _lines(code)] * int(repeats))
    return assembled(lines=body).observe([Call("lines", [])], {}).costs[0].cycles / int(repeats)
