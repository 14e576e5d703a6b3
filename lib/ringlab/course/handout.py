"""A reader's own copy of the course: the notebooks, the manual, and the files that they link to."""

import posixpath
import re
from collections.abc import Iterable
from pathlib import Path

from ringlab.errors import InputError
from ringlab.resources import DOCS, NOTEBOOKS

_ROOT = NOTEBOOKS.parent
_LINK = re.compile(r"(?<=\]\()[\w./-]+(?=[#)])")
# notebooks/homework/ is left out, since it holds the solutions.
_HANDED_OUT = re.compile(r"notebooks/[^/]+|(data|docs|native)/.+")


def _place(name: str) -> str:
    """A file's path in the copy, which has the notebooks in its top folder."""
    return name.removeprefix("notebooks/")


def _relinked(page: str) -> tuple[str, list[str]]:
    """A page with its links as the copy needs them, and the files that those lead to."""
    linked = []

    def moved(link: re.Match[str]) -> str:
        target = posixpath.normpath(posixpath.join(posixpath.dirname(page), link[0]))
        if not (_HANDED_OUT.fullmatch(target) and (_ROOT / target).is_file()):
            return link[0]
        linked.append(target)
        return posixpath.relpath(f"/{_place(target)}", f"/{posixpath.dirname(_place(page))}")

    return _LINK.sub(moved, (_ROOT / page).read_text(encoding="utf-8")), linked


def files() -> dict[str, bytes]:
    """What the copy holds, by path."""
    pages = [*NOTEBOOKS.glob("*.ipynb"), *DOCS.glob("*.md")]
    found = {}
    attached: set[str] = set()
    for page in (path.relative_to(_ROOT).as_posix() for path in pages):
        text, linked = _relinked(page)
        found[page] = text.encode()
        attached.update(linked)
    found |= {name: (_ROOT / name).read_bytes() for name in attached - found.keys()}
    return dict(sorted((_place(name), content) for name, content in found.items()))


def _make_folders(paths: Iterable[Path]) -> None:
    for folder in sorted({path.parent for path in paths}):
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except (FileExistsError, NotADirectoryError):
            raise InputError(f"{folder} must be a folder, and a file is in the way") from None


def _create(path: Path, content: bytes) -> bool:
    """Write a file, unless something has its name."""
    try:
        stream = path.open("xb")
    except FileExistsError:
        return False
    try:
        with stream:
            stream.write(content)
    except BaseException:
        # Half a file would be kept by every later run.
        path.unlink()
        raise
    return True


def copy_to(folder: Path) -> dict[str, bool]:
    """Copy the files that the folder lacks, and say of each path whether it was written."""
    wanted = files()
    try:
        _make_folders(folder / name for name in wanted)
        return {name: _create(folder / name, content) for name, content in wanted.items()}
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from None
