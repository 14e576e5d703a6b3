"""Strategy files: a version, a ring, its operands, and one trick to a line.

The tricks' names, arguments and defaults are part of the format. tests/data/ holds them.
"""

import os
import re
import secrets
import shutil
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from ringlab.errors import InputError
from ringlab.report import excerpt
from ringlab.rings.workload import Workload
from ringlab.strategies import chains

if TYPE_CHECKING:
    from ringlab.strategies.strategy import Strategy

type File = str | os.PathLike[str]

VERSION = 2
"""Format 2 added schedules and more tricks, so a file of format 1 is read just as it is."""
_MOST_BYTES = 2**20
_END = "end"


def head(strategy: "Strategy") -> list[str]:
    """The first lines of its file, which give the format, the ring and the operands."""
    lines = [f"ringlab strategy {VERSION}", f"ring: {strategy.ring.text}"]
    if not strategy.workload.is_plain:
        return [*lines, f"workload: {strategy.workload.text}"]
    return [*lines, f"small: {'yes' if strategy.small else 'no'}"]


def _check_size(data: bytes) -> None:
    if len(data) > _MOST_BYTES:
        raise InputError(f"a strategy file has at most {_MOST_BYTES:,} bytes")


def text(strategy: "Strategy") -> str:
    """The file's contents. A strategy that they would not give back is refused."""
    if not strategy.strict:
        raise InputError("a strategy made with strict=False may be wrong, and is not saved")
    written = "\n".join([*head(strategy), *chains.calls(strategy), _END, ""])
    _check_size(written.encode())
    if repr(parse(type(strategy), written)) != repr(strategy):
        raise InputError("this strategy's tricks do not give it back, so it is not saved")
    return written


def _field(line: str, name: str) -> str:
    key, colon, value = line.partition(":")
    if (key.strip(), colon) != (name, ":"):
        raise InputError(f"expected “{name}: …”, not {excerpt(line)}")
    return value.strip()


def _workload(line: str) -> Workload:
    if line.startswith("workload"):
        return Workload.parse(_field(line, "workload"))
    small = _field(line, "small")
    if small not in ("yes", "no"):
        raise InputError(f"small is yes or no, not {excerpt(small)}")
    return Workload.of(small == "yes")


def _lines(contents: str) -> list[tuple[int, str]]:
    """The lines with their numbers, but for blank ones and those that start with #."""
    numbered = ((i, line.strip()) for i, line in enumerate(contents.split("\n"), 1))
    return [(i, line) for i, line in numbered if line and not line.startswith("#")]


def _version(lines: list[tuple[int, str]]) -> int | None:
    found = re.fullmatch(r"ringlab strategy ([0-9]{1,9})", lines[0][1] if lines else "")
    return int(found[1]) if found else None


def parse(kind: type["Strategy"], contents: str) -> "Strategy":
    """The strategy of a file's contents. An error names the line at fault."""
    lines = _lines(contents)
    version = _version(lines)
    if version is None:
        raise InputError(
            f"it is no strategy file, which is UTF-8 and starts “ringlab strategy {VERSION}”"
        )
    if not 1 <= version <= VERSION:
        advice = "; a newer ringlab wrote it" if version > VERSION else ""
        raise InputError(
            f"it has format {version}, and this ringlab reads formats 1 to {VERSION}{advice}"
        )
    for (_, line), (number, _) in pairwise(lines):
        if line == _END:
            raise InputError(f"line {number}: only comments may follow “{_END}”")
    if len(lines) < 4 or lines[-1][1] != _END:
        raise InputError(f"it is cut short: a ring, its operands, the tricks and “{_END}” follow")
    number, line = lines[1]
    try:
        ring = kind(_field(line, "ring")).ring
        number, line = lines[2]
        strategy = kind(ring, _workload(line))
        for number, line in lines[3:-1]:  # noqa: B007
            strategy = chains.follow(strategy, line)
    except InputError as error:
        raise InputError(f"line {number}: {error}") from None
    return strategy


def _read(file: File) -> str:
    with open(os.fspath(file), encoding="utf-8-sig", errors="replace") as stream:
        contents = stream.read(_MOST_BYTES + 1)
    _check_size(contents.encode())
    return contents


def outline(file: File) -> tuple[bool, str]:
    """Whether b is ternary, and the chain, in a file that ringlab wrote. Nothing is built."""
    _, _, operands, *calls, _ = (line for _, line in _lines(_read(file)))
    return _workload(operands).small, ".".join(calls)


def load(kind: type["Strategy"], file: File) -> "Strategy":
    try:
        return parse(kind, _read(file))
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"{file}: {error}") from None


def _obstacle(path: Path) -> str | None:
    """Why a strategy cannot be saved there, or None if it can."""
    exists = path.exists()
    if exists and not path.is_file():
        return "it is no ordinary file"
    if not path.parent.is_dir():
        return "its folder does not exist"
    if not os.access(path.parent, os.W_OK) or (exists and not os.access(path, os.W_OK)):
        return "permission denied"
    size = path.stat().st_size if exists else 0
    if size > _MOST_BYTES or (size and _version(_lines(_read(path))) is None):
        return "it exists and is no strategy file; choose another name, or remove it first"
    return None


def check_writable(file: File) -> Path:
    """Where the file would go, if it can, and if it would replace nothing but another strategy."""
    if not os.fspath(file):
        raise InputError("the strategy file's name is empty")
    path = Path(os.path.realpath(file))
    try:
        obstacle = _obstacle(path)
    except OSError as error:
        obstacle = error.strerror
    if obstacle:
        raise InputError(f"cannot write {file}: {obstacle}")
    return path


def save(strategy: "Strategy", file: File) -> None:
    """Replace the file, whole or not at all."""
    contents, path = text(strategy), check_writable(file)
    partial = path.with_name(f".ringlab-{secrets.token_hex(8)}")
    try:
        partial.write_text(contents, encoding="utf-8")
        if path.exists():
            shutil.copymode(path, partial)
        partial.replace(path)
    except OSError as error:
        raise InputError(f"cannot write {file}: {error.strerror}") from None
    finally:
        partial.unlink(missing_ok=True)
