"""A kernel's process, which can neither outlast its time limit nor take ours down."""

import os
import signal
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

_MALLOC = "tcache_count=0", "mxfast=0", f"mmap_threshold={2**25}", f"trim_threshold={2**30}"
_STEADY = {"GLIBC_TUNABLES": ":".join(f"glibc.malloc.{setting}" for setting in _MALLOC)}
"""With no caches and no memory handed back, malloc does the same in every call."""


@contextmanager
def started(
    command: Sequence[str], folder: Path, pipe: int | None = None
) -> Iterator[subprocess.Popen[bytes]]:
    """The process ends with the block, and so do any that it forks. Errors go to errors.txt."""
    with (
        (folder / "errors.txt").open("wb") as errors,
        subprocess.Popen(
            command,
            cwd=folder,
            # The emulators may need their library path. All else would only move the addresses.
            env=_STEADY | {name: x for name, x in os.environ.items() if name == "LD_LIBRARY_PATH"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=errors,
            pass_fds=[] if pipe is None else [pipe],
            process_group=0,
        ) as process,
    ):
        try:
            yield process
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)


def run(command: Sequence[str], folder: Path, timeout: float) -> int | None:
    """Its exit status, or None if job.out stood still for `timeout` seconds: a call has hung."""
    results, done, still = folder / "job.out", 0, 0.0
    step = min(timeout / 4, 0.25)
    with started(command, folder) as process:
        while still < timeout:
            with suppress(subprocess.TimeoutExpired):
                return process.wait(step)
            size = results.stat().st_size if results.exists() else -1
            # Starting an emulator on a busy machine is no part of a call.
            still = 0 if size != done else still + (step if size >= 0 else timeout * step / 60)
            done = size
        # Asked to stop, the driver still says where the kernel was.
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(1)
    return None


def errors(folder: Path) -> str:
    """The end of what the process wrote to the standard error."""
    with (folder / "errors.txt").open("rb") as stream:
        stream.seek(max(0, stream.seek(0, os.SEEK_END) - 400))
        return stream.read().decode(errors="replace").strip()
