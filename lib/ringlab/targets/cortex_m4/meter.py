"""The meter: a QEMU plugin, what it is told about a program, and what it reports."""

import struct
import tempfile
from collections.abc import Collection, Iterator
from pathlib import Path

from ringlab.errors import Fault, InputError
from ringlab.targets import qemu
from ringlab.targets.cortex_m4 import emulator
from ringlab.targets.elf import Elf
from ringlab.targets.metering import Report
from ringlab.targets.tools import QEMU_ARM

JOB_ADDRESS = 0x21000000
"""Where the board's harness finds its calls and their buffers."""

_SYSTEM_HANDLERS = 14


def _handlers(elf: Elf) -> Iterator[int]:
    """The handlers of the core's own exceptions. The file does not say how many more follow."""
    table = elf.bytes_at(8, 4 * _SYSTEM_HANDLERS)
    for (entry,) in struct.iter_unpack("<I", table[: len(table) // 4 * 4]):
        if entry % 2 and any(s.executable and entry in s for s in elf.sections):
            yield entry - 1
        elif entry:
            return


def run(
    elf: Elf, measured: Collection[int], timeout: float, job: bytes = b"", apart: bool = False
) -> Report:
    """Run a program to its end, metering every call of the functions at these addresses."""
    plugin = qemu.meter(QEMU_ARM, "cortex-m4")
    initial_sp = int.from_bytes(elf.bytes_at(0, 4), "little")
    with tempfile.TemporaryDirectory(prefix="ringlab-") as name:
        # Short names of our own, because QEMU's options give a meaning to commas in a path.
        folder = Path(name)
        (folder / "meter.so").symlink_to(plugin)
        (folder / "program.elf").symlink_to(elf.path.absolute())
        arguments = ["-plugin", "./meter.so", "-kernel", "program.elf"]
        if job:
            (folder / "job.in").write_bytes(job)
            arguments += ["-device", f"loader,file=job.in,addr={JOB_ADDRESS:#x},force-raw=on"]
        # After an indirect jump, the meter can tell an interrupt only by knowing its handler.
        handlers = set(_handlers(elf))
        while True:
            description = qemu.description(elf, initial_sp, measured, apart, handlers)
            (folder / "program.bin").write_bytes(description)
            outcome = emulator.run(folder, arguments, timeout, handlers)
            if outcome.handler is None:
                break
            handlers.add(outcome.handler)
        if not (folder / "report.txt").exists():
            raise QEMU_ARM.missing(f"{QEMU_ARM.version()} cannot load the meter: {outcome.output}")
        report = Report.read(folder / "report.txt")
        if outcome.problem and report.last is None and "status" in outcome.problem:
            raise InputError(f"QEMU cannot run {elf.path.name}: {outcome.output}")
        if outcome.problem:
            at = f", at {qemu.where(elf, report.last)}" if report.last else ""
            raise Fault(f"the program {outcome.problem}{at}")
        if (folder / "job.out").exists():
            report.job = (folder / "job.out").read_bytes()
    return report
