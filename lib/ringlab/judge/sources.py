"""The user's files or text, and the polymul.h that goes with them."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ringlab.errors import InputError
from ringlab.files.text import read_text
from ringlab.kernels.source import coefficient_type
from ringlab.report import excerpt
from ringlab.rings.ring import Ring

type Source = str | os.PathLike[str]
type Given = Source | Sequence[Source] | Mapping[str, str]

_UNITS, _HEADERS = (".c", ".s", ".S"), (".h", ".inc", ".i")
_ASSEMBLY = re.compile(r"^[ \t]*\.(globa?l|text|syntax|thumb|section|macro)\b(?!\s*=)", re.M)
_LONGEST_TAIL = 2**14


def header(ring: Ring) -> str:
    """polymul.h. Assembly may include it too."""
    return f"""\
#ifndef POLYMUL_H
#define POLYMUL_H
#define POLYMUL_Q {ring.q}
#define POLYMUL_N {ring.n}
#define POLYMUL_LEN {ring.n}
#ifndef __ASSEMBLER__
#include <stdint.h>
typedef {coefficient_type(ring)}_t polymul_t;
typedef polymul_t polymul_b_t;
void polymul(polymul_t *c, const polymul_t *a, const polymul_b_t *b);
#endif
#endif
"""


@dataclass
class Sources:
    units: list[Path] = field(default_factory=list)
    """The files that the compiler is run on."""
    folders: list[Path] = field(default_factory=list)
    """Where their headers may be."""
    header: Path = Path()
    length: int = 0
    """POLYMUL_LEN."""


def _is_text(source: object) -> bool:
    return isinstance(source, str) and ("\n" in source or "{" in source)


def _saved(name: str, text: str, folder: Path) -> Path:
    if not isinstance(text, str) or not isinstance(name, str) or Path(name).name != name:
        raise InputError(
            f"{excerpt(name)} must be a plain file name, with source text as its value"
        )
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(text + "\n", encoding="utf-8")
    return folder / name


def _paths(given: Given, folder: Path) -> list[Path]:
    if isinstance(given, Mapping):
        return [_saved(name, text, folder) for name, text in given.items()]
    paths = []
    for i, one in enumerate(given if isinstance(given, list | tuple) else [given]):
        if not isinstance(one, str | os.PathLike):
            raise InputError(f"a source is a file or source text, not {excerpt(one)}")
        if isinstance(one, str) and _is_text(one):
            name = f"kernel{i + 1 if i else ''}.{'S' if _ASSEMBLY.search(one) else 'c'}"
            one = _saved(name, one, folder)
        paths.append(Path(one))
    return paths


def _own_length(path: Path, ring: Ring) -> int:
    """An exported kernel comes with a polymul.h, and that may ask for longer buffers."""
    stated = dict(re.findall(r"^#define POLYMUL_(Q|N|LEN) +(\d+) *$", read_text(path), re.M))
    for name, value in ("Q", ring.q), ("N", ring.n):
        if int(stated.get(name, value)) != value:
            raise InputError(
                f"{path} has POLYMUL_{name} {stated[name]}, and {ring.name} has {value}; "
                "name the right ring, or remove that header"
            )
    length = int(stated.get("LEN", ring.n))
    if not ring.n <= length <= ring.n + _LONGEST_TAIL:
        raise InputError(f"{path} has POLYMUL_LEN {length}, which does not suit n = {ring.n}")
    return length


def gather(given: Given, ring: Ring, work: Path) -> Sources:
    """Text is saved under `work`, and so is a copy of any file that is not plain UTF-8."""
    found = Sources()
    for i, path in enumerate({p.resolve(): p for p in _paths(given, work / "0")}.values(), 1):
        text = read_text(path)
        # Only for assembly does the case of a suffix mean something.
        suffix = path.suffix if path.suffix == ".S" else path.suffix.lower()
        if suffix not in _UNITS + _HEADERS:
            raise InputError(f"{path.name} is neither C (.c), assembly (.s, .S) nor a header")
        found.folders += [path.parent] * (path.parent not in found.folders)
        if suffix in _UNITS:
            plain = suffix == path.suffix and path.read_bytes() == text.encode()
            found.units.append(path if plain else _saved(path.stem + suffix, text, work / str(i)))
    if not found.units:
        raise InputError("there is nothing to check: give a .c, .s or .S file")
    own = next((p for p in (f / "polymul.h" for f in found.folders) if p.is_file()), None)
    found.header = own or _saved("polymul.h", header(ring), work / "include")
    found.length = _own_length(own, ring) if own else ring.n
    return found
