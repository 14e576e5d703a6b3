"""Child processes that end when we are done with them or when we end, and cannot crash us."""

import multiprocessing
import os
import signal
import subprocess
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

SIGNALS: dict[int, str] = {
    signal.SIGSEGV: "an access to memory that is not there, or is read-only",
    signal.SIGBUS: "a misaligned access",
    signal.SIGILL: "an undefined instruction",
    signal.SIGFPE: "a division by zero, or one that overflows",
    signal.SIGTRAP: "a breakpoint",
    signal.SIGABRT: "a call of abort",
}
"""The fault for which Linux sends each of these signals."""


# This shell waits on a pipe from us. The pipe closes when we end, even by SIGKILL, and the shell
# then kills its whole process group.
_GUARD = "/bin/sh", "-c", "read line; kill -s KILL 0"


@contextmanager
def _guarded(command: Sequence[str], **options: Any) -> Iterator[subprocess.Popen[Any]]:
    """Start a process. It and any that it forks end with the `with` block, or with us."""
    with (
        subprocess.Popen(_GUARD, stdin=subprocess.PIPE, process_group=0) as guard,
        subprocess.Popen(
            command, stdin=subprocess.DEVNULL, process_group=guard.pid, **options
        ) as process,
    ):
        try:
            yield process
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(guard.pid, signal.SIGKILL)


def run(command: Sequence[str], folder: Path | None = None) -> subprocess.CompletedProcess[str]:
    """Run a tool to its end, and keep what it prints."""
    pipe = subprocess.PIPE
    with _guarded(command, cwd=folder, stdout=pipe, stderr=pipe, errors="replace") as process:
        output, said = process.communicate()
    return subprocess.CompletedProcess(command, process.returncode, output, said)


@contextmanager
def started(
    command: Sequence[str],
    folder: Path,
    environment: Mapping[str, str] = {},
    pipe: int | None = None,
) -> Iterator[subprocess.Popen[bytes]]:
    """Start code under test, which ends with the block. Its standard error goes to errors.txt."""
    # The emulators may need their library path. All else would only move the addresses.
    inherited = {name: x for name, x in os.environ.items() if name == "LD_LIBRARY_PATH"}
    with (
        (folder / "errors.txt").open("wb") as errors,
        _guarded(
            command,
            cwd=folder,
            env={**environment, **inherited},
            stdout=subprocess.DEVNULL,
            stderr=errors,
            pass_fds=[] if pipe is None else [pipe],
        ) as process,
    ):
        yield process


def errors(folder: Path, size: int = 1000) -> str:
    """The end of what the process wrote to the standard error."""
    with (folder / "errors.txt").open("rb") as stream:
        stream.seek(max(0, stream.seek(0, os.SEEK_END) - size))
        return stream.read().decode(errors="replace").strip()


def become_worker() -> None:
    """Initialise a pool's worker, so that it ends when its parent does, however that happens."""
    parent = multiprocessing.parent_process()
    assert parent is not None

    def follow() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=follow, daemon=True).start()
