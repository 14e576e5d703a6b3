"""Running a program under QEMU, and telling how it ended."""

import contextlib
import os
import signal
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ringlab.targets.tools import QEMU_AARCH64

# With an empty environment and a fixed seed, addresses and the contents of the stack repeat.
_OPTIONS = "-cpu", "cortex-a72", "-s", "8M", "-seed", "1", "-U", "LD_LIBRARY_PATH"
_FAULTS: dict[int, str] = {
    signal.SIGSEGV: "an access to memory that is not there, or is read-only",
    signal.SIGBUS: "an unaligned access or jump",
    signal.SIGILL: "an undefined instruction",
    signal.SIGTRAP: "a breakpoint",
    signal.SIGABRT: "a call of abort",
}


class Ending(NamedTuple):
    """How a run ended. It went well if `problem` is None."""

    problem: str | None
    output: str
    """The end of what QEMU and the program wrote to the standard error."""


def _problem(status: int) -> str | None:
    if status < 0:
        return f"stopped on {_FAULTS.get(-status, f'signal {-status}')}"
    return f"exited with status {status}" if status else None


def run(folder: Path, arguments: Sequence[str], timeout: float) -> Ending:
    """Run QEMU in `folder` until the program exits, faults or runs out of time."""
    with (
        (folder / "output.txt").open("w+b") as output,
        subprocess.Popen(
            [QEMU_AARCH64.path(), *_OPTIONS, *arguments],
            cwd=folder,
            env={name: x for name, x in os.environ.items() if name == "LD_LIBRARY_PATH"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=output,
            process_group=0,
        ) as qemu,
    ):
        try:
            problem = _problem(qemu.wait(timeout))
        except subprocess.TimeoutExpired:
            problem = f"did not end within {timeout:g} seconds"
        finally:
            # The whole group, since the program may have forked.
            with contextlib.suppress(ProcessLookupError):
                os.killpg(qemu.pid, signal.SIGKILL)
        output.seek(max(0, output.seek(0, os.SEEK_END) - 4000))
        return Ending(problem, output.read().decode(errors="replace").strip())
