"""The meter: a QEMU plugin, what it is told about a program, and what it reports."""

import struct
import tempfile
from collections.abc import Collection, Mapping
from pathlib import Path

from ringlab.errors import Fault, InputError, MissingTool
from ringlab.targets import qemu
from ringlab.targets.cortex_a72 import emulator
from ringlab.targets.elf import Elf
from ringlab.targets.metering import Report
from ringlab.targets.tools import QEMU_AARCH64

LOAD = "slots", "B", "I0", "I1", "M", "F0", "F1", "L", "S"
"""The entries of a site's `load`."""


def _run_once(elf: Elf, folder: Path, purpose: str, timeout: float) -> Report:
    (folder / "last.bin").write_bytes(bytes(8))
    ending = emulator.run(folder, ["-plugin", f"./meter.so,pass={purpose}", "program"], timeout)
    (last,) = struct.unpack("=Q", (folder / "last.bin").read_bytes())
    if ending.problem and "status" in ending.problem and not last:
        if (folder / "report.txt").exists():
            raise InputError(f"QEMU cannot run {elf.path.name}: {ending.output}")
        raise MissingTool(f"{QEMU_AARCH64.version()} cannot load the meter: {ending.output}")
    if ending.problem:
        at = f", at {qemu.where(elf, last)}" if last and "status" not in ending.problem else ""
        raise Fault(f"the program {ending.problem}{at}")
    report = Report.read(folder / "report.txt")
    if unknown := report.notes.get("unknown"):
        address, in_file = unknown
        if not in_file:
            raise InputError(f"the program runs code at {address:#x} that is not in its file")
        raise InputError(f"the Cortex-A72 model has no timing for {qemu.where(elf, address)}")
    return report


def run(
    elf: Elf,
    measured: Collection[int],
    timeout: float,
    files: Mapping[str, bytes] = {},
    timed: bool = True,
    apart: bool = False,
) -> Report:
    """Run a program to its end, metering every call of the functions at these addresses.

    It finds `files` in its folder. Timing takes two runs, of which the first warms the cache.
    """
    plugin = qemu.meter(QEMU_AARCH64, "cortex-a72")
    with tempfile.TemporaryDirectory(prefix="ringlab-") as name:
        # Names of our own: a comma would split QEMU's option, and a name's length moves the stack.
        folder = Path(name)
        (folder / "meter.so").symlink_to(plugin)
        (folder / "program").write_bytes(elf.path.read_bytes())
        (folder / "program").chmod(0o700)
        (folder / "program.bin").write_bytes(qemu.description(elf, elf.entry, measured, apart))
        for purpose in ("warm", "time") if timed else ("check",):
            for file, data in files.items():
                (folder / file).write_bytes(data)
            report = _run_once(elf, folder, purpose, timeout)
        if "job.bin" in files:
            report.job = (folder / "job.bin").read_bytes()
    return report
