"""Our own stored measurements, which `make bench` rewrites."""

import csv
import json
from collections.abc import Iterable
from dataclasses import fields
from functools import cache
from pathlib import Path

from ringlab.resources import DATA
from ringlab.rings.ring import Ring
from ringlab.targets.measurement import Measurement

FILE = DATA / "measured" / "kernels.csv"

_TEXT = [
    field.name for field in fields(Measurement) if field.type is str and field.name != "stored"
]
_FIRST = ["kernel", "ring", "target", "small", "basis"]
_COLUMNS = list(dict.fromkeys(_FIRST + [f.name for f in fields(Measurement) if f.name != "stored"]))


@cache
def read(path: Path = FILE) -> list[Measurement]:
    """Every stored measurement. Cells that are not text hold JSON."""
    if not path.exists():
        return []
    with path.open(encoding="utf-8", newline="") as stream:
        return [
            Measurement.from_dict({k: v if k in _TEXT else json.loads(v) for k, v in row.items()})
            for row in csv.DictReader(stream)
        ]


def write(measurements: Iterable[Measurement], path: Path = FILE) -> None:
    """Replace the file, whole or not at all."""
    partial = path.with_suffix(".partial")
    path.parent.mkdir(parents=True, exist_ok=True)
    with partial.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream, lineterminator="\n")
        writer.writerow(_COLUMNS)
        for values in map(Measurement.as_dict, measurements):
            writer.writerow(values[k] if k in _TEXT else json.dumps(values[k]) for k in _COLUMNS)
    partial.replace(path)
    read.cache_clear()


def find(kernel: str, ring: Ring, target: str, small: bool) -> Measurement | None:
    """The stored figures of a kernel. One for any operands also serves a ternary one."""
    found = [m for m in read() if (m.kernel, m.ring, m.target) == (kernel, ring.name, target)]
    return max((m for m in found if m.small <= small), key=lambda m: m.small, default=None)
