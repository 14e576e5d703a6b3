"""Paths, stamps, the lock and child processes."""

from __future__ import annotations

import errno
import fcntl
import hashlib
import os
import shlex
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PREFIX = ROOT / ".conda"
PYTHON = PREFIX / "bin" / "python"
SCRATCH = ROOT / "build" / "setup"

# Settings that would send an installation somewhere else.
_FOREIGN = "PYTHONPATH", "PYTHONHOME", "PIP_USER", "PIP_TARGET", "PIP_REQUIRE_VIRTUALENV"


class SetupError(Exception):
    """Something could not be had. The message says what, and what to do."""

    def __init__(self, message: str, killed: bool = False) -> None:
        super().__init__(message)
        self.killed = killed


def say(message: str) -> None:
    print(f"setup: {message}", flush=True)


def run(*command: str | Path, **variables: str) -> None:
    words = [str(word) for word in command]
    inherited = {name: value for name, value in os.environ.items() if name not in _FOREIGN}
    try:
        # Children keep the lock, so that one which outlives a killed `make` is waited for.
        status = subprocess.call(words, env={**inherited, **variables}, close_fds=False)
    except OSError as error:
        raise SetupError(f"{words[0]} does not start: {error.strerror}") from None
    if status:
        shown = shlex.join(words[:4]) + " ..." * (len(words) > 4)
        raise SetupError(f"`{shown}` failed with status {status}", killed=status < 0)


def succeeds(*command: str | Path) -> bool:
    """Try a command silently."""
    try:
        return not subprocess.run(command, capture_output=True, input=b"").returncode
    except OSError:
        return False


def remove(folder: Path) -> None:
    """A mount point, as .conda/ is in the dev container, can only be emptied."""
    try:
        if folder.exists():
            shutil.rmtree(folder)
    except OSError as error:
        if error.errno != errno.EBUSY or any(folder.iterdir()):
            raise


@contextmanager
def locked(file: Path) -> Iterator[None]:
    """One process at a time. The system frees the lock when its holders end, however they do."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("a") as handle:
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            print("Waiting for another make in this folder ...", flush=True)
            fcntl.flock(handle, fcntl.LOCK_EX)
        os.set_inheritable(handle.fileno(), True)
        yield


class Stamp:
    """The record that a step ended with these inputs. Clear it first and write it last."""

    def __init__(self, prefix: Path, step: str, *inputs: str) -> None:
        self._file = prefix / ".setup" / step
        self._digest = hashlib.sha256("\0".join(inputs).encode()).hexdigest()

    def holds(self) -> bool:
        return self._file.is_file() and self._file.read_text() == self._digest

    def clear(self) -> None:
        self._file.unlink(missing_ok=True)

    def write(self) -> None:
        self._file.parent.mkdir(parents=True, exist_ok=True)
        self._file.write_text(self._digest)
