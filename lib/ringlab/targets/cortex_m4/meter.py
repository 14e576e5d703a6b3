"""The meter: a QEMU plugin, what it is told about a program, and what it reports."""

import os
import re
import struct
import sys
import tempfile
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ringlab.errors import Fault, InputError, MissingTool
from ringlab.targets import cache
from ringlab.targets.cortex_m4 import emulator
from ringlab.targets.elf import Elf
from ringlab.targets.library import PUBLIC
from ringlab.targets.tools import CC, QEMU_ARM

JOB_ADDRESS = 0x21000000
"""Where the board's harness finds its calls and their buffers."""

_SOURCES = "meter.c", "program.c", "program.h", "qemu_plugin.h", "thumb.c", "thumb.h", "timing.h"
_FUNCTION, _HANDLER, _MEASURED, _APART, _PUBLIC = 1, 2, 4, 8, 16
_SYSTEM_HANDLERS = 14


class Call(NamedTuple):
    cycles: int
    instructions: int
    stack: int
    divisions: int
    trace: int
    """A hash of the addresses of all its instructions and accesses."""
    output_start: int
    output_end: int
    """The span of its stores, apart from those to its stack and to static RAM."""


class Site(NamedTuple):
    """One instruction, summed over all the calls."""

    address: int
    size: int
    executions: int
    cycles: int
    in_file: int


@dataclass
class Report:
    calls: list[Call] = field(default_factory=list)
    sites: list[Site] = field(default_factory=list)
    stages: list[tuple[int, int]] = field(default_factory=list)
    """The address and the cycles of the function itself, and of each one that it calls."""
    touched: list[range] = field(default_factory=list)
    """The bytes of the program's sections that were read or written."""
    last: int | None = None
    """The last instruction outside an exception handler."""
    unfinished: bool = False
    job: bytes = b""
    apart: list["Report"] = field(default_factory=list)
    """If asked for, a report on each call, in place of the sites, stages and bytes of them all."""


def _plugin() -> Path:
    major = re.search(r"version (\d+)", QEMU_ARM.version())
    # QEMU 9 dropped version 1 of the interface, and earlier ones know no other.
    version = 1 if major and int(major[1]) < 9 else 2
    flags = ["-std=c11", "-O2", "-fPIC", "-shared", "-fvisibility=hidden", *cache.WARNINGS]
    flags += [f"-DPLUGIN_VERSION={version}"]
    flags += ["-undefined", "dynamic_lookup"] if sys.platform == "darwin" else []
    sources = cache.native(*(f"cortex-m4/meter/{name}" for name in _SOURCES))
    return cache.build(CC, flags, sources, ".so")


def _handlers(elf: Elf) -> Iterator[int]:
    """The core's own vectors. Where the rest of the table ends, the file does not say."""
    table = elf.bytes_at(8, 4 * _SYSTEM_HANDLERS)
    for (entry,) in struct.iter_unpack("<I", table[: len(table) // 4 * 4]):
        if entry % 2 and any(s.executable and entry in s for s in elf.sections):
            yield entry - 1
        elif entry:
            return


def _description(
    elf: Elf, measured: Collection[int], handlers: Collection[int], apart: bool
) -> bytes:
    parts = [elf.bytes_at(0, 4).ljust(4, b"\0"), struct.pack("=I", len(elf.sections))]
    for s in elf.sections:
        parts += [struct.pack("=4I", s.start, s.size, s.writable, len(s.data)), s.data]
    marks = [(symbol.start, _FUNCTION) for symbol in elf.symbols if symbol.kind == "FUNC"]
    marks += [(address, _HANDLER) for address in handlers]
    marks += [(address, _MEASURED | _APART * apart) for address in measured]
    marks += [
        (s.start, _PUBLIC) for s in elf.symbols if s.kind == "FUNC" and s.name.startswith(PUBLIC)
    ]
    return b"".join(parts + [struct.pack("=2I", *mark) for mark in marks])


def _read(path: Path) -> Report:
    report = Report()
    with path.open() as lines:
        for line in lines:
            if not line.endswith("\n"):
                break
            kind, *words = line.split()
            numbers = list(map(int, words))
            if kind == "call":
                report.calls.append(Call(*numbers))
            elif kind == "site":
                report.sites.append(Site(*numbers))
            elif kind == "stage":
                report.stages.append((numbers[0], numbers[1]))
            elif kind == "touched":
                report.touched.append(range(*numbers))
            elif kind == "apart":
                report.apart.append(
                    Report(report.calls[-1:], report.sites, report.stages, report.touched)
                )
                report.sites, report.stages, report.touched = [], [], []
            else:
                report.last, report.unfinished = numbers[0], bool(numbers[1])
    return report


def disassemble(elf: Elf, address: int) -> str:
    """The instruction at this address, as text."""
    # conda-forge's capstone looks for its library under CONDA_PREFIX, and fails if that is unset.
    unset = "CONDA_PREFIX" not in os.environ
    os.environ.setdefault("CONDA_PREFIX", sys.prefix)
    try:
        import capstone
    finally:
        if unset:
            del os.environ["CONDA_PREFIX"]

    decoder = capstone.Cs(capstone.CS_ARCH_ARM, capstone.CS_MODE_THUMB | capstone.CS_MODE_MCLASS)
    for _, _, mnemonic, operands in decoder.disasm_lite(elf.bytes_at(address, 4), address, 1):
        return f"{mnemonic} {operands}".strip()
    return "an unknown instruction"


def run(
    elf: Elf, measured: Collection[int], timeout: float, job: bytes = b"", apart: bool = False
) -> Report:
    """Run a program to its end, metering every call of the functions at these addresses."""
    plugin = _plugin()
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
            (folder / "program.bin").write_bytes(_description(elf, measured, handlers, apart))
            ending = emulator.run(folder, arguments, timeout, handlers)
            if ending.handler is None:
                break
            handlers.add(ending.handler)
        if not (folder / "report.txt").exists():
            raise MissingTool(
                f"{QEMU_ARM.version()} cannot load the meter: {ending.output.strip()}"
            )
        report = _read(folder / "report.txt")
        if ending.problem and report.last is None and "status" in ending.problem:
            raise InputError(f"QEMU cannot run {elf.path.name}: {ending.output.strip()}")
        if ending.problem:
            where = ""
            if report.last:
                where = f", at `{disassemble(elf, report.last)}`, {elf.place(report.last)}"
            raise Fault(f"the program {ending.problem}{where}")
        if (folder / "job.out").exists():
            report.job = (folder / "job.out").read_bytes()
    return report
