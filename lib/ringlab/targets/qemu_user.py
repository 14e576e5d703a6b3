"""A Linux program under qemu-user and a meter. native/qemu/user.h is the meter's side of this."""

import re
import struct
import subprocess
import tempfile
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from ringlab.errors import Fault, InputError
from ringlab.targets import harness, process, qemu
from ringlab.targets.elf import Elf
from ringlab.targets.library import Buffers, Call
from ringlab.targets.metering import Report
from ringlab.targets.tools import Tool

_OPTIONS = "-s", "8M", "-U", "LD_LIBRARY_PATH"
_NAME, _PAGE = "./program", 4096


@dataclass(frozen=True)
class Meter:
    """The plugin in native/`target`/meter/, and how it is run."""

    target: str
    processor: str
    """The processor's name, for messages."""
    emulator: Tool
    options: tuple[str, ...]
    """For QEMU: -cpu, and a fixed -seed so that the contents of the stack repeat."""
    passes: tuple[str, ...] = ("time",)
    """The program runs once for each, which the plugin is told as pass=…. The last one reports."""
    aligns_stack: bool = False
    """Whether the stack is made to start at a page's edge. The plugin must then know pass=load."""

    def run(
        self,
        elf: Elf,
        measured: Collection[int],
        timeout: float,
        files: Mapping[str, bytes] = {},
        apart: bool = False,
    ) -> Report:
        """Run a program to its end, metering every call of the functions at these addresses.

        It finds `files` in its folder.
        """
        plugin = qemu.meter(self.emulator, self.target)
        with tempfile.TemporaryDirectory(prefix="ringlab-") as name:
            # Our own names: a comma would split QEMU's option, and a name's length moves the stack.
            folder = Path(name)
            (folder / "meter.so").symlink_to(plugin)
            (folder / "program").write_bytes(elf.path.read_bytes())
            (folder / "program").chmod(0o700)
            (folder / "program.bin").write_bytes(qemu.description(elf, elf.entry, measured, apart))
            options = self._aligning(elf, folder, timeout) if self.aligns_stack else []
            for purpose in self.passes:
                for file, data in files.items():
                    (folder / file).write_bytes(data)
                report = self._run_once(elf, folder, purpose, timeout, options)
            if "job.bin" in files:
                report.job = (folder / "job.bin").read_bytes()
        return report

    def calls(
        self,
        layout: harness.Harness,
        elf: Elf,
        calls: Sequence[Call],
        buffers: Buffers,
        timeout: float,
        apart: bool = False,
    ) -> tuple[dict[str, NDArray[Any]], Report]:
        """Make calls through a harness, and return the buffers after them and the report."""
        job = harness.HarnessJob(layout, elf, calls, buffers)
        files = {
            "job.bin": job.packed(job.records.start, job.records.stop, 0),
            "outputs.bin": b"".join(_allowed(job.outputs(call)) for call in calls),
        }
        report = self.run(elf, job.functions.values(), timeout, files, apart)
        if stray := report.notes.get("stray"):
            call, (site, address) = calls[len(report.calls)], stray
            raise Fault(f"{job.stray(call, address)}, at {qemu.where(elf, site)}")
        return job.results(report), report

    def _aligning(self, elf: Elf, folder: Path, timeout: float) -> list[str]:
        """Options for QEMU that make the program's stack start at the edge of a page.

        Each version of QEMU puts other data above the stack, and alignment changes the cycles. The
        program's name lies there too, so we lengthen it by the bytes that are lacking.
        """
        self._run_once(elf, folder, "load", timeout, ["-0", _NAME, "-d", "page", "-D", "load.txt"])
        start = re.search(r"start_stack +(\w+)", (folder / "load.txt").read_text())
        if not start:
            raise self.emulator.missing(
                f"{self.emulator.version()} does not say where its stack is"
            )
        return ["-0", _NAME.replace("/", "/" * (1 + int(start[1], 16) % _PAGE))]

    def _run_once(
        self, elf: Elf, folder: Path, purpose: str, timeout: float, options: Sequence[str]
    ) -> Report:
        (folder / "last.bin").write_bytes(bytes(8))
        command = [self.emulator.path(), *self.options, *_OPTIONS, *options]
        command += ["-plugin", f"./meter.so,pass={purpose}", "program"]
        problem = _problem(command, folder, timeout)
        (last,) = struct.unpack("=Q", (folder / "last.bin").read_bytes())
        if problem and "status" in problem and not last:
            output = process.errors(folder)
            if (folder / "report.txt").exists():
                raise InputError(f"QEMU cannot run {elf.path.name}: {output}")
            raise self.emulator.missing(
                f"{self.emulator.version()} cannot load the meter: {output}"
            )
        if problem:
            at = f", at {qemu.where(elf, last)}" if last and "status" not in problem else ""
            raise Fault(f"the program {problem}{at}")
        report = Report.read(folder / "report.txt")
        if unknown := report.notes.get("unknown"):
            address, in_file = unknown
            if not in_file:
                raise InputError(f"the program runs code at {address:#x} that is not in its file")
            place = qemu.where(elf, address)
            raise InputError(f"the {self.processor} model has no timing for {place}")
        return report


def _problem(command: Sequence[str], folder: Path, timeout: float) -> str | None:
    """Run QEMU until the program exits, faults or runs out of time. None if all went well."""
    with process.started(command, folder) as emulator:
        try:
            status = emulator.wait(timeout)
        except subprocess.TimeoutExpired:
            return f"did not end within {timeout:g} seconds"
    if status < 0:
        return f"stopped on {process.SIGNALS.get(-status, f'signal {-status}')}"
    return f"exited with status {status}" if status else None


def _allowed(outputs: Sequence[range]) -> bytes:
    """The addresses that a call may write to, as the meter reads them from outputs.bin."""
    spans = [*outputs, *[range(0)] * (harness.ARGUMENTS - len(outputs))]
    return b"".join(struct.pack("=2Q", span.start, span.stop) for span in spans)
