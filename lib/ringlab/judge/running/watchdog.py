"""Running the driver with a time limit for each call."""

import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from ringlab.targets import process

_MALLOC = "tcache_count=0", "mxfast=0", f"mmap_threshold={2**25}", f"trim_threshold={2**30}"
STEADY = {"GLIBC_TUNABLES": ":".join(f"glibc.malloc.{setting}" for setting in _MALLOC)}
"""With no caches and no memory handed back, malloc does the same in every call."""
_STARTING = 60
"""The seconds that the driver may take to start."""


def run(
    command: Sequence[str], folder: Path, timeout: float, environment: Mapping[str, str] = {}
) -> int | None:
    """Run the command, and return its exit status, or None if a call hangs.

    The driver adds to job.out after each call, so a call has hung if that file has not grown for
    `timeout` seconds.
    """
    results = folder / "job.out"
    last_size = 0
    waited = 0.0
    step = min(timeout / 4, 0.25)
    with process.started(command, folder, {**STEADY, **environment}) as driver:
        while waited < timeout:
            with suppress(subprocess.TimeoutExpired):
                return driver.wait(step)
            size = results.stat().st_size if results.exists() else -1
            if size != last_size:
                waited = 0
            elif size >= 0:
                waited += step
            else:
                # Starting an emulator is no part of a call, and may take _STARTING seconds.
                waited += step * timeout / _STARTING
            last_size = size
        # Asked to stop, the driver still says where the kernel was.
        driver.terminate()
        with suppress(subprocess.TimeoutExpired):
            driver.wait(1)
    return None
