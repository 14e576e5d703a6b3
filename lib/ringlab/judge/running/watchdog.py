"""A run of the driver, in which each call has its own time limit."""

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
    """Its exit status, or None if job.out stood still for `timeout` seconds: a call has hung."""
    results, done, still = folder / "job.out", 0, 0.0
    step = min(timeout / 4, 0.25)
    with process.started(command, folder, {**STEADY, **environment}) as driver:
        while still < timeout:
            with suppress(subprocess.TimeoutExpired):
                return driver.wait(step)
            size = results.stat().st_size if results.exists() else -1
            # Starting an emulator on a busy machine is no part of a call.
            still = (
                0 if size != done else still + (step if size >= 0 else timeout * step / _STARTING)
            )
            done = size
        # Asked to stop, the driver still says where the kernel was.
        driver.terminate()
        with suppress(subprocess.TimeoutExpired):
            driver.wait(1)
    return None
