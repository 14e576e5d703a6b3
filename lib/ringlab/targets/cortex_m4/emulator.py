"""Running a program under QEMU, and telling how it ended."""

import re
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ringlab.targets.tools import QEMU_ARM

# Fault handlers may loop or exit with success, so faults are read from QEMU's log of exceptions.
_FAULTS = {
    "UNALIGNED": "an unaligned access",
    "Undefined Instruction": "an undefined instruction",
    "NOCP": "a floating-point instruction while the FPU is off",
    "INVSTATE": "a jump to an address that is not marked as Thumb code",
    "DIVBYZERO": "a division by zero",
    "Data Abort": "an access to memory that is not there",
    "Prefetch Abort": "a jump to memory that holds no code",
    "Breakpoint": "a breakpoint",
    "Fault": "a fault",
}
_EXCEPTION = re.compile(rf"Taking exception \d+ \[[^\]]*?({'|'.join(_FAULTS)})")
_POLL_SECONDS = 0.05


@dataclass(frozen=True)
class Ending:
    """How a run ended. It went well if `problem` is None."""

    problem: str | None
    output: str
    """What QEMU itself printed."""


def _fault(log: str) -> str | None:
    found = _EXCEPTION.search(log)
    if found is None:
        return None
    address = re.match(r"[^\n]*\n\.\.\.(?:at fault address|[^\n]*FAR) (0x\w+)", log[found.end() :])
    return _FAULTS[found[1]] + (f" (address {address[1]})" if address else "")


def run(folder: Path, arguments: Sequence[str], timeout: float) -> Ending:
    """Run QEMU in `folder` until the program exits, faults or runs out of time."""
    command = [
        *(QEMU_ARM.path(), "-M", "mps2-an386", "-display", "none", "-nic", "none"),
        *("-monitor", "none", "-serial", "none", "-no-reboot", "-d", "int", "-D", "exceptions.log"),
        *("-semihosting-config", "enable=on,target=native", *arguments),
    ]
    deadline, fault, hung = time.monotonic() + timeout, None, False
    (folder / "exceptions.log").touch()
    with (
        (folder / "output.txt").open("wb") as output,
        (folder / "exceptions.log").open(errors="replace") as log,
        subprocess.Popen(
            command, cwd=folder, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=output
        ) as qemu,
    ):
        try:
            recent, ended = "", False
            while not (ended or fault or hung):
                try:
                    qemu.wait(_POLL_SECONDS)
                    ended = True
                except subprocess.TimeoutExpired:
                    hung = time.monotonic() > deadline
                recent = recent[-200:] + log.read()
                fault = _fault(recent)
        finally:
            # Asked to stop, QEMU still lets the meter say where the program was.
            qemu.terminate()
            try:
                qemu.wait(10)
            except subprocess.TimeoutExpired:
                qemu.kill()
    text = (folder / "output.txt").read_bytes()[-4000:].decode(errors="replace")
    if fault or "Lockup" in text:
        return Ending(f"stopped on {fault or 'a fault that locked the processor up'}", text)
    if hung:
        return Ending(f"did not end within {timeout:g} seconds", text)
    return Ending(f"exited with status {qemu.returncode}" if qemu.returncode else None, text)
