"""A process that runs code under test, and can neither outlive its use nor take ours down."""

import os
import signal
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

SIGNALS: dict[int, str] = {
    signal.SIGSEGV: "an access to memory that is not there, or is read-only",
    signal.SIGBUS: "a misaligned access",
    signal.SIGILL: "an undefined instruction",
    signal.SIGFPE: "a division by zero, or one that overflows",
    signal.SIGTRAP: "a breakpoint",
    signal.SIGABRT: "a call of abort",
}
"""What a program has done that Linux stops with each."""


@contextmanager
def started(
    command: Sequence[str],
    folder: Path,
    environment: Mapping[str, str] = {},
    pipe: int | None = None,
) -> Iterator[subprocess.Popen[bytes]]:
    """The process ends with the block, and so do any that it forks. Errors go to errors.txt."""
    # The emulators may need their library path. All else would only move the addresses.
    inherited = {name: x for name, x in os.environ.items() if name == "LD_LIBRARY_PATH"}
    with (
        (folder / "errors.txt").open("wb") as errors,
        subprocess.Popen(
            command,
            cwd=folder,
            env={**environment, **inherited},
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


def errors(folder: Path) -> str:
    """The end of what the process wrote to the standard error."""
    with (folder / "errors.txt").open("rb") as stream:
        stream.seek(max(0, stream.seek(0, os.SEEK_END) - 1000))
        return stream.read().decode(errors="replace").strip()
