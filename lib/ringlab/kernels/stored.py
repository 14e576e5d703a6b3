"""Our own stored measurements, which `make bench` rewrites."""

import csv
import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields, replace
from functools import cache
from pathlib import Path

from ringlab.errors import InputError
from ringlab.resources import DATA
from ringlab.rings.ring import Ring
from ringlab.targets.measurement import Measurement

FILE = DATA / "measured" / "kernels.csv"

_FIELDS = [field for field in fields(Measurement) if field.name not in ("stored", "workload")]
LABEL = "Stored figures were measured earlier, by scripts/bench.py."

_TEXT = [field.name for field in _FIELDS if field.type is str]
_FIRST = ["kernel", "ring", "target", "small", "basis"]
_COLUMNS = list(dict.fromkeys(_FIRST + [field.name for field in _FIELDS]))

type Line = tuple[dict[str, str], Measurement]
"""A measurement, after the text of any further columns."""


def digest(files: Mapping[str, str], flags: Iterable[str]) -> str:
    """What `Measurement.sources` holds for these files. Comments and spacing do not count."""
    code = {name: re.sub(r"/\*.*?\*/", " ", text, flags=re.S) for name, text in files.items()}
    lines = {name: list(filter(None, map(str.split, x.splitlines()))) for name, x in code.items()}
    return hashlib.sha256(json.dumps([sorted(lines.items()), *flags]).encode()).hexdigest()[:16]


def read_lines(path: Path) -> Iterator[Line]:
    """The lines of a CSV file of measurements, in which the cells that are not text hold JSON."""
    if path.exists():
        with path.open(encoding="utf-8", newline="") as stream:
            for row in csv.DictReader(stream):
                cells = {k: row.pop(k) for k in _COLUMNS if k in row}
                values = {k: v if k in _TEXT else json.loads(v) for k, v in cells.items()}
                yield row, Measurement.from_dict(values)


def write_lines(lines: Iterable[Line], path: Path, further: Iterable[str] = ()) -> None:
    """Replace the file, whole or not at all. `further` names the columns that come first."""
    partial = path.with_suffix(".partial")
    path.parent.mkdir(parents=True, exist_ok=True)
    with partial.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, [*further, *_COLUMNS], lineterminator="\n")
        writer.writeheader()
        for labels, measurement in lines:
            values = measurement.as_dict()
            cells = {k: values[k] if k in _TEXT else json.dumps(values[k]) for k in _COLUMNS}
            writer.writerow(labels | cells)
    partial.replace(path)


@cache
def read(path: Path = FILE) -> list[Measurement]:
    """Every stored measurement of a kernel."""
    return [measurement for _, measurement in read_lines(path)]


def write(measurements: Iterable[Measurement], path: Path = FILE) -> None:
    write_lines((({}, measurement) for measurement in measurements), path)
    read.cache_clear()


def find(kernel: str, ring: Ring, target: str, small: bool) -> Measurement | None:
    """The stored figures of a kernel. One for any operands also serves a ternary one."""
    wanted = kernel, ring.key, target
    found = [m for m in read() if (m.kernel, m.ring, m.target) == wanted]
    return max((m for m in found if m.small <= small), key=lambda m: m.small, default=None)


def needed(kernel: str, ring: str, target: str, small: bool = True) -> Measurement:
    """Like `find`, but missing figures are an error, and the figures say that they are stored."""
    found = find(kernel, Ring(ring), target, small)
    if found is None:
        raise InputError(f"no figures are stored for {kernel} and {ring} on {target}")
    return replace(found, stored=LABEL)
