"""Writing many files into a user's folder, without harm to what is there."""

import os
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from ringlab.errors import InputError


def named(name: str) -> Path:
    """The folder that a user has named. An unset shell variable must not mean the current one."""
    if not name:
        raise InputError("the folder's name is empty; write . for the current one")
    return Path(name)


def _obstacle(folder: Path, names: Iterable[str], force: bool) -> str | None:
    """Why files of these names cannot go into the folder, or None if they can."""
    if not folder.is_dir():
        return f"{folder} is not a folder" if os.path.lexists(folder) else None
    if not force and any(folder.iterdir()):
        return f"{folder} already has files; choose another folder, or overwrite with --force"
    for name in names:
        path = folder / name
        if path.is_dir() and not path.is_symlink():
            return f"{path} is a folder, and stands where a file must go"
        if path.parent != folder and (path.parent.is_symlink() or path.parent.is_file()):
            return f"{path.parent} stands where a folder must go"
    return None


def prepare(folder: Path, names: Iterable[str], force: bool, make: bool = True) -> None:
    """Raise InputError if these files cannot go into the folder. With `make`, also create it.

    A folder that already has files is refused, unless `force` is given.
    """
    try:
        if obstacle := _obstacle(folder, names, force):
            raise InputError(obstacle)
        if make:
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from None


def write(folder: Path, files: Mapping[str, str | bytes], force: bool) -> list[Path]:
    """Write the files into the folder, and return their paths. Other files are left alone.

    All are written to a temporary folder first, so a full disk leaves no half-written file.
    """
    prepare(folder, files, force)
    try:
        with tempfile.TemporaryDirectory(dir=folder, prefix=".ringlab-") as aside:
            for i, data in enumerate(files.values()):
                Path(aside, str(i)).write_bytes(data.encode() if isinstance(data, str) else data)
            for i, name in enumerate(files):
                (folder / name).parent.mkdir(exist_ok=True)
                Path(aside, str(i)).replace(folder / name)
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from None
    return sorted(folder / name for name in files)
