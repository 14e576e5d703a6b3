"""Running a program under QEMU, and telling how it ended."""

import os
import re
import select
import subprocess
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ringlab.targets import process
from ringlab.targets.tools import QEMU_ARM

BOARD = (
    *("-M", "mps2-an386", "-display", "none", "-nic", "none", "-monitor", "none"),
    *("-serial", "none", "-no-reboot", "-semihosting-config", "enable=on,target=native"),
)
"""QEMU's options for a board whose only way out is semihosting."""

# Fault handlers may loop or exit with success, so faults are read from QEMU's log of exceptions.
# The first pattern that matches names the fault.
_FAULTS = {
    "INVSTATE|Prefetch Abort.*UNALIGNED": "a jump to an address that is not marked as Thumb code",
    "UNALIGNED": "an unaligned access",
    "Undefined Instruction": "an undefined instruction",
    "NOCP": "a floating-point instruction while the FPU is off",
    "DIVBYZERO": "a division by zero",
    "Data Abort": "an access to memory that is not there",
    "Prefetch Abort": "a jump to memory that holds no code",
    "Breakpoint": "a breakpoint",
    "Fault": "a fault",
}
_ANY_FAULT = re.compile("|".join(_FAULTS))


@dataclass(frozen=True)
class RunOutcome:
    """How a run ended. It went well if `problem` and `handler` are None."""

    problem: str | None
    output: str
    """What QEMU itself printed."""
    handler: int | None = None
    """The unforeseen interrupt handler at which the run was given up."""


def _exceptions(log: int, deadline: float) -> Iterator[str]:
    """QEMU's account of each exception, on one line, until it exits or the time is up."""
    exception = rest = ""
    while (left := deadline - time.monotonic()) > 0:
        if select.select([log], [], [], min(left, 1))[0]:
            if not (data := os.read(log, 2**16)):
                # A fault that locks the processor up never reaches a handler.
                yield exception
                return
            *lines, rest = (rest + data.decode(errors="replace")).split("\n")
            for line in lines:
                exception = line if line.startswith("Taking exception") else f"{exception} {line}"
                if "loaded new PC" in line:
                    yield exception
    yield exception
    raise TimeoutError


def _fault(exception: str) -> str | None:
    if not _ANY_FAULT.search(exception):
        return None
    cause = next(cause for pattern, cause in _FAULTS.items() if re.search(pattern, exception))
    address = re.search(r"(?:at fault address|FAR) (0x\w+)", exception)
    return cause + (f" (address {address[1]})" if address else "")


def _watch(log: int, timeout: float, handlers: Collection[int]) -> tuple[str | None, int | None]:
    """Wait for the program's end, a problem, or a handler that is not among these."""
    try:
        for exception in _exceptions(log, time.monotonic() + timeout):
            if fault := _fault(exception):
                return f"stopped on {fault}", None
            entry = re.search(r"loaded new PC (0x\w+)", exception)
            if entry and (handler := int(entry[1], 16) & ~1) not in handlers:
                return None, handler
    except TimeoutError:
        return f"did not end within {timeout:g} seconds", None
    return None, None


def run(
    folder: Path, arguments: Sequence[str], timeout: float, handlers: Collection[int]
) -> RunOutcome:
    """Run QEMU in `folder` until the program exits, faults or runs out of time."""
    # The log goes through a pipe, since a fast timer would fill a disk with it.
    reading, writing = os.pipe()
    command = [QEMU_ARM.path(), *BOARD, "-d", "int", "-D", f"/dev/fd/{writing}", *arguments]
    with (
        open(reading, "rb") as log,
        open(writing, "wb") as theirs,
        process.started(command, folder, pipe=writing) as qemu,
    ):
        try:
            theirs.close()
            problem, handler = _watch(reading, timeout, handlers)
        finally:
            # Asked to stop, QEMU still lets the meter say where the program was.
            log.close()
            qemu.terminate()
            with suppress(subprocess.TimeoutExpired):
                qemu.wait(10)
    text = process.errors(folder, 4000)
    if problem or handler is not None:
        return RunOutcome(problem, text, handler)
    if "Lockup" in text:
        return RunOutcome("stopped on a fault that locked the processor up", text)
    return RunOutcome(f"exited with status {qemu.returncode}" if qemu.returncode else None, text)
