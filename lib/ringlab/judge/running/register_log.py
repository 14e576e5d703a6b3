"""Reading the registers at chosen instructions from QEMU's log, since its plugins cannot."""

import os
import re
import select
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from ringlab.judge.running.watchdog import STEADY
from ringlab.targets import process

# How the log starts a processor's state, and how it gives the instruction's address.
_LOGS = {"ARM": ("R00=", "R15="), "AArch64": (" PC=", " PC=")}

type States = Iterator[tuple[int, str]]
"""An instruction's address, and the log's text of the registers before it."""


def options(
    machine: str, release: tuple[int, int], addresses: Collection[int], vectors: bool = False
) -> list[str]:
    """The options with which this release of QEMU logs the registers at these addresses."""
    places = ",".join(f"{address:#x}+1" for address in addresses)
    # QEMU 8.1 renamed the option, and gave the system emulator another.
    steps = ["-accel", "tcg,one-insn-per-tb=on"] if machine == "ARM" else ["-one-insn-per-tb"]
    if release < (8, 1):
        steps = ["-singlestep"]
    return [*steps, "-d", "cpu,fpu" if vectors else "cpu", "-dfilter", places]


def _states(machine: str, log: int, deadline: float) -> States:
    """Yield the states as QEMU writes them to the pipe `log`."""
    start, label = _LOGS[machine]
    rest = ""
    while select.select([log], [], [], max(0, deadline - time.monotonic()))[0]:
        data = os.read(log, 2**16).decode(errors="replace")
        # A state is complete when the next one starts, or when the log ends.
        *states, rest = (rest + (data or start)).split(start)
        for state in filter(None, states):
            if found := re.search(rf"{label}(\w+)", start + state):
                yield int(found[1], 16), start + state
        if not data:
            return
        if time.monotonic() > deadline:
            break
    raise TimeoutError


@contextmanager
def logged(machine: str, command: Sequence[str], folder: Path, timeout: float) -> Iterator[States]:
    """Run QEMU for as long as the block lasts. Its states raise TimeoutError when time is up."""
    reading, writing = os.pipe()
    with open(reading, "rb"), open(writing, "wb") as ours:
        logging = [command[0], "-D", f"/dev/fd/{writing}", *command[1:]]
        with process.started(logging, folder, STEADY, writing):
            ours.close()
            yield _states(machine, reading, time.monotonic() + timeout)
