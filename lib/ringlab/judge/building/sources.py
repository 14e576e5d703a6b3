"""The user's files or text, as files that a compiler can take."""

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ringlab.errors import InputError
from ringlab.files.text import read_text
from ringlab.judge.contract.header import HeaderSettings, our_header, own_header
from ringlab.report import excerpt
from ringlab.rings.ring import Ring
from ringlab.rings.workload import Workload

type Source = str | os.PathLike[str]
type Given = Source | Iterable[Source] | Mapping[str, str]

_UNITS, _HEADERS = (".c", ".s", ".S"), (".h", ".inc", ".i")
_ASSEMBLY = re.compile(r"^[ \t]*\.(globa?l|text|syntax|thumb|section|macro)\b(?!\s*=)", re.M)


@dataclass(frozen=True)
class UserSources:
    units: list[Path]
    """The files that the compiler is run on."""
    folders: list[Path]
    """Where their headers may be."""
    headers: list[Path]
    """The user's own headers, in which a prototype is looked for."""
    include: Path
    """The folder of polymul.h."""
    header: HeaderSettings


def _is_text(source: str) -> bool:
    """Whether a string is source text, and not the name of a file."""
    return "\n" in source or ("{" in source and not os.path.exists(source))


def _saved(name: str, text: str, folder: Path) -> Path:
    if isinstance(text, str) and isinstance(name, str) and Path(name).name == name:
        folder.mkdir(exist_ok=True)
        with suppress(ValueError, OSError):
            (folder / name).write_text(text + "\n", encoding="utf-8", errors="replace")
            return folder / name
    raise InputError(f"{excerpt(name)} must be a plain file name, with source text as its value")


def _paths(given: Given, folder: Path) -> list[Path]:
    """The path of each source. Source text is first saved in `folder`."""
    if isinstance(given, Mapping):
        return [_saved(name, text, folder) for name, text in given.items()]
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        given = [given]
    paths = []
    for i, one in enumerate(given):
        if not isinstance(one, str | os.PathLike) or "\0" in str(one):
            raise InputError(f"a source is a file or source text, not {excerpt(one)}")
        if isinstance(one, str) and _is_text(one):
            name = f"kernel{i + 1 if i else ''}.{'S' if _ASSEMBLY.search(one) else 'c'}"
            one = _saved(name, one, folder)
        paths.append(Path(one))
    return paths


def gather(given: Given, ring: Ring, workload: Workload, work: Path) -> UserSources:
    """Collect the user's sources, and find or write the polymul.h that they may include.

    Source text is saved under `work`. So is a copy of any file that the compiler could not take as
    it is, because of its encoding or the case of its suffix.
    """
    units: list[Path] = []
    folders: list[Path] = []
    headers: list[Path] = []
    distinct = {path.resolve(): path for path in _paths(given, work / "0")}
    for i, path in enumerate(distinct.values(), 1):
        text = read_text(path)
        # Only for assembly does the case of a suffix mean something.
        suffix = path.suffix if path.suffix == ".S" else path.suffix.lower()
        if suffix not in _UNITS + _HEADERS:
            raise InputError(f"{path.name} is neither C (.c), assembly (.s, .S) nor a header")
        if path.parent not in folders:
            folders.append(path.parent)
        if suffix == ".h":
            headers.append(path)
        if suffix in _UNITS:
            plain = suffix == path.suffix and path.read_bytes() == text.encode()
            units.append(path if plain else _saved(path.stem + suffix, text, work / str(i)))
    if not units:
        raise InputError("there is nothing to check: give a .c, .s or .S file")
    for folder in folders:
        own = folder / "polymul.h"
        if own.is_file():
            return UserSources(units, folders, [*headers, own], folder, own_header(own, ring))
    ours = _saved("polymul.h", our_header(ring, workload), work / "include")
    return UserSources(
        units, folders, headers, ours.parent, HeaderSettings(ring.n, ring.n, Workload())
    )
