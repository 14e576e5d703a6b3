"""Strategy files: a version, a ring, its operands, and one trick to a line."""

import os
import re
import secrets
from pathlib import Path
from typing import TYPE_CHECKING

from ringlab.errors import InputError
from ringlab.report import excerpt
from ringlab.rings.workload import Workload
from ringlab.strategies import chains

if TYPE_CHECKING:
    from ringlab.strategies.strategy import Strategy

type File = str | os.PathLike[str]

VERSION = 1
_MOST_BYTES = 2**20
_END = "end"


def head(strategy: "Strategy") -> list[str]:
    """The lines that say what it is for."""
    lines = [f"ringlab strategy {VERSION}", f"ring: {strategy.ring.text}"]
    if not strategy.workload.is_plain:
        return [*lines, f"workload: {strategy.workload.text}"]
    return [*lines, f"small: {'yes' if strategy.small else 'no'}"]


def text(strategy: "Strategy") -> str:
    """The file's contents. A strategy that they would not give back is refused."""
    if not strategy.strict:
        raise InputError("a strategy made with strict=False may be wrong, and is not saved")
    written = "\n".join([*head(strategy), *chains.calls(strategy), _END, ""])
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
    if (small := _field(line, "small")) not in ("yes", "no"):
        raise InputError(f"small is yes or no, not {excerpt(small)}")
    return Workload.of(small == "yes")


def parse(kind: type["Strategy"], contents: str) -> "Strategy":
    """Blank lines, and those that start with #, are skipped."""
    numbered = ((i, line.strip()) for i, line in enumerate(contents.splitlines(), 1))
    lines = [(i, line) for i, line in numbered if line and not line.startswith("#")]
    version = re.fullmatch(r"ringlab strategy ([0-9]{1,9})", lines[0][1] if lines else "")
    if not version:
        raise InputError(f"it is no strategy file, which starts “ringlab strategy {VERSION}”")
    if int(version[1]) != VERSION:
        raise InputError(f"it has format {version[1]}, and this ringlab reads format {VERSION}")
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


def load(kind: type["Strategy"], file: File) -> "Strategy":
    try:
        with open(os.fspath(file), "rb") as stream:
            data = stream.read(_MOST_BYTES + 1)
        if len(data) > _MOST_BYTES:
            raise InputError(f"a strategy file has at most {_MOST_BYTES:,} bytes")
        return parse(kind, data.decode("utf-8-sig", "replace"))
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"{file}: {error}") from None


def check_writable(file: File) -> Path:
    """Where the file would go, if it can."""
    path = Path(os.path.realpath(file))
    if path.exists() and not path.is_file():
        raise InputError(f"cannot write {file}: it is no ordinary file")
    if not path.parent.is_dir():
        raise InputError(f"cannot write {file}: its folder does not exist")
    if not os.access(path.parent, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
        raise InputError(f"cannot write {file}: permission denied")
    return path


def save(strategy: "Strategy", file: File) -> None:
    """Replace the file, whole or not at all."""
    contents, path = text(strategy), check_writable(file)
    partial = path.with_name(f".ringlab-{secrets.token_hex(8)}")
    try:
        partial.write_text(contents, encoding="utf-8")
        partial.replace(path)
    except OSError as error:
        raise InputError(f"cannot write {file}: {error.strerror}") from None
    finally:
        partial.unlink(missing_ok=True)
