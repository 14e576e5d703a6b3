"""Running a program under QEMU, and telling how it ended."""

import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ringlab.targets import process
from ringlab.targets.tools import QEMU_AARCH64

PROCESSOR = "-cpu", "cortex-a72", "-seed", "1"
"""With a fixed seed and an empty environment, addresses and the contents of the stack repeat."""
_OPTIONS = *PROCESSOR, "-s", "8M", "-U", "LD_LIBRARY_PATH"


class Ending(NamedTuple):
    """How a run ended. It went well if `problem` is None."""

    problem: str | None
    output: str
    """The end of what QEMU and the program wrote to the standard error."""


def _problem(status: int) -> str | None:
    if status < 0:
        return f"stopped on {process.SIGNALS.get(-status, f'signal {-status}')}"
    return f"exited with status {status}" if status else None


def run(folder: Path, arguments: Sequence[str], timeout: float) -> Ending:
    """Run QEMU in `folder` until the program exits, faults or runs out of time."""
    with process.started([QEMU_AARCH64.path(), *_OPTIONS, *arguments], folder) as qemu:
        try:
            problem = _problem(qemu.wait(timeout))
        except subprocess.TimeoutExpired:
            problem = f"did not end within {timeout:g} seconds"
    return Ending(problem, process.errors(folder))
