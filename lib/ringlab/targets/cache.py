"""Compile on demand, into a per-user cache that concurrent processes can share."""

import atexit
import errno
import hashlib
import json
import os
import platform
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import platformdirs

from ringlab.errors import BuildError, RinglabError
from ringlab.resources import NATIVE
from ringlab.targets.tools import Tool

WARNINGS = "-Wall", "-Wextra", "-Werror"
_LONG = 40_000
"""A C file of more characters than this takes seconds to compile."""
_NO_ROOM = *map(os.strerror, (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)), "size limit exceeded"
"""What a compiler says when the disk is full, or when it meets a limit on the size of files."""


def native(*paths: str) -> dict[str, str]:
    """The text of these files under native/, by their file names without the folders."""
    return {Path(path).name: (NATIVE / path).read_text(encoding="utf-8") for path in paths}


def units(files: Mapping[str, str]) -> list[str]:
    """The files that a compiler is run on."""
    return sorted(name for name in files if name.endswith((".c", ".S")))


@cache
def _temporary() -> Path:
    path = tempfile.mkdtemp(prefix="ringlab-")
    atexit.register(shutil.rmtree, path, ignore_errors=True)
    return Path(path)


def wanted() -> Path:
    """The folder that RINGLAB_CACHE names, or else the user's cache folder."""
    return Path(os.environ.get("RINGLAB_CACHE") or platformdirs.user_cache_dir("ringlab"))


def folder() -> Path:
    """The wanted folder, or if that cannot be written a temporary one."""
    path = wanted()
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError:
        return _temporary()
    return path.absolute() if os.access(path, os.W_OK | os.X_OK) else _temporary()


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:24]


@contextmanager
def _writing(cached: Path) -> Iterator[None]:
    """Explain a full disk, which Python and the compilers report without naming the folder."""
    try:
        yield
    except (OSError, BuildError) as error:
        if isinstance(error, BuildError) and not any(words in str(error) for words in _NO_ROOM):
            raise
        raise RinglabError(
            f"cannot build in the cache folder {cached}; make room there, or name another folder "
            f"in RINGLAB_CACHE. The cause is: {error}"
        ) from error


def _inputs(tool: Tool, flags: Sequence[str], files: Mapping[str, str], work: Path) -> list[str]:
    """The files to link. If several are long, they are first compiled to objects in parallel."""
    long = [name for name in units(files) if name.endswith(".c") and len(files[name]) > _LONG]
    if len(long) < 2:
        return units(files)
    # Clang warns of the linker's options when it only compiles.
    options = [*flags, "-Wno-unused-command-line-argument", "-c"]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda name: tool.run([name, *options, "-o", f"{name}.o"], work), long))
    return [f"{name}.o" if name in long else name for name in units(files)]


def build(tool: Tool, flags: Sequence[str], files: Mapping[str, str], suffix: str) -> Path:
    """Compile and link the files, or find the result of having done so.

    A result is named by its recipe and by its own bytes, and appears by an atomic rename. So no
    process sees half a file, loads old code under a new name, or trusts a damaged one.
    """
    recipe = [tool.version(), platform.machine(), list(flags), dict(files)]
    cached, key = folder(), _digest(json.dumps(recipe, sort_keys=True).encode())
    for found in cached.glob(f"{key}-*{suffix}"):
        if found.stem == f"{key}-{_digest(found.read_bytes())}":
            return found
    with _writing(cached), tempfile.TemporaryDirectory(dir=cached, prefix="building-") as name:
        work = Path(name)
        for file, text in files.items():
            (work / file).write_text(text, encoding="utf-8")
        tool.run([*_inputs(tool, flags, files, work), *flags, "-o", f"out{suffix}"], work)
        built = work / f"out{suffix}"
        return built.replace(cached / f"{key}-{_digest(built.read_bytes())}{suffix}")
