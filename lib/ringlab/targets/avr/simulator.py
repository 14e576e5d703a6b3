"""The runner, a small program on libsimavr, and the jobs that it is given."""

import io
import os
import shutil
import struct
import sys
import tempfile
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile

from ringlab.errors import BuildError, Fault, InputError, TooLarge
from ringlab.targets import cache, process
from ringlab.targets.elf import Elf
from ringlab.targets.library import PUBLIC
from ringlab.targets.metering import Report, address_of
from ringlab.targets.tools import CC, SIMAVR

DEVICE = "atmega1284"
RAM = range(0x100, 0x4100)
FLASH_BYTES = 2**17

_DATA_IN_ELF = range(0x800000, 0x810000)
_FUNCTION, _MEASURED, _PUBLIC, _CODE = 1, 2, 4, 8


class Argument(NamedTuple):
    """Where a buffer is among the job's bytes, and where it is in RAM during a call."""

    start: int = 0
    size: int = 0
    address: int = 0


class DirectCall(NamedTuple):
    """A call that the runner makes itself."""

    function: int
    outputs: int
    arguments: Sequence[Argument]


@dataclass(frozen=True)
class Job:
    """What the runner is to do. With no calls, the program runs from reset until it halts."""

    calls: Sequence[DirectCall] = ()
    buffers: bytes = b""
    tape: Argument | None = None
    apart: bool = False
    fewest: int = 0
    budget: int = 0
    """If it is not 0, the run ends after `fewest` calls once it has spent so many cycles.

    This is for `check`, so stray stores and changed registers are then reported and do not end the
    run.
    """


class Stopped(Fault):
    """A run that ended early, with the report on what came before."""

    def __init__(self, elf: Elf, address: int, cause: str, report: Report) -> None:
        super().__init__(f"the program {cause}, at {elf.place(address)}")
        self.address, self.cause, self.report = address, cause, report


def _prefix() -> Path:
    """Where libsimavr may be, apart from the folders that the compiler searches by itself."""
    if chosen := os.environ.get("RINGLAB_SIMAVR"):
        return Path(chosen).absolute()
    if sys.platform == "darwin" and (brew := shutil.which("brew")):
        return Path(process.run([brew, "--prefix"]).stdout.strip())
    return Path(sys.base_prefix, "opt", "simavr")


def runner() -> Path:
    """The path of the runner, which is built at its first use."""
    prefix = _prefix()
    flags = ["-std=gnu11", "-O2", *cache.WARNINGS, "-lsimavr"]
    if prefix.is_dir():
        flags += ["-isystem", f"{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib"]
        if sys.platform != "darwin":
            # The older kind of run path also serves libsimavr's own libelf. conda's linker looks
            # for that under its own root only, so it must be left to the loader.
            flags.append("-Wl,--disable-new-dtags,--allow-shlib-undefined")
    sources = cache.native(*(f"avr/runner/{name}" for name in ("runner.c", "meter.c", "meter.h")))
    try:
        return cache.build(CC, flags, sources, ".runner")
    except BuildError as error:
        if "simavr" not in str(error):
            raise
        raise SIMAVR.missing("libsimavr, which simulates the AVR, was not found") from error


def static_end(elf: Elf) -> int:
    """The first address past .data and .bss; 0 if there are none."""
    ends = (s.start + s.size - _DATA_IN_ELF.start for s in elf.sections if s.start in _DATA_IN_ELF)
    return max(ends, default=0)


def _flash(elf: Elf) -> bytes:
    """The contents of flash: the code, and after it the initial values of .data."""
    try:
        loaded = ELFFile(io.BytesIO(elf.path.read_bytes())).iter_segments("PT_LOAD")
        segments = [(segment["p_paddr"], segment.data()) for segment in loaded]
    except ELFError as error:
        raise InputError(f"{elf.path} is a damaged ELF file: {error}") from None
    image = bytearray()
    for start, data in segments:
        end = start + len(data)
        if data and start < _DATA_IN_ELF.start:
            if end > FLASH_BYTES:
                raise TooLarge(f"{elf.path.name} is too large for 128 kB of flash")
            image = image.ljust(end + end % 2, b"\xff")
            image[start:end] = data
    return bytes(image)


def _marks(elf: Elf, words: int, measured: Collection[int]) -> bytes:
    """One byte of marks for each word of flash, as native/avr/runner/meter.h defines them."""
    marks = bytearray(FLASH_BYTES // 2)
    for s in elf.sections:
        if s.executable and s.start + s.size <= FLASH_BYTES:
            marks[s.start // 2 : s.start // 2 + s.size // 2] = [_CODE] * (s.size // 2)
    for symbol in elf.symbols:
        if symbol.kind == "FUNC" and symbol.start < FLASH_BYTES:
            marks[symbol.start // 2] |= _FUNCTION
            if symbol.name.startswith(PUBLIC):
                marks[symbol.start // 2] |= _PUBLIC
    for address in measured:
        if address >= FLASH_BYTES:
            raise InputError(f"{elf.place(address)} is in RAM, where an AVR runs no code")
        marks[address // 2] |= _MEASURED
    return bytes(marks[:words])


def _packed(elf: Elf, measured: Collection[int], job: Job) -> bytes:
    """The bytes of job.in, as runner.c reads them."""
    flash, tape = _flash(elf), job.tape or Argument()
    main = address_of(elf, "main") if job.calls else 0
    sizes = len(flash), static_end(elf), main, len(job.calls), job.apart, len(job.buffers)
    parts = [struct.pack("=10I", *sizes, tape.start, tape.size, job.fewest, job.budget), flash]
    parts += [_marks(elf, len(flash) // 2, measured), job.buffers]
    for function, outputs, arguments in job.calls:
        four = [*arguments, *[Argument()] * (4 - len(arguments))]
        parts.append(struct.pack("=14I", function, outputs, *(n for one in four for n in one)))
    return b"".join(parts)


def run(
    elf: Elf,
    measured: Collection[int],
    timeout: float,
    job: Job | None = None,
    device: str = DEVICE,
) -> Report:
    """Run a job, metering every call of the functions at these addresses."""
    job = job or Job()
    command = [str(runner()), device, str(timeout)]
    with tempfile.TemporaryDirectory(prefix="ringlab-") as name:
        folder = Path(name)
        (folder / "job.in").write_bytes(_packed(elf, measured, job))
        done = process.run(command, folder)
        report = Report()
        if (folder / "job.out").exists():
            report = Report.read(folder / "report.txt")
            report.job = (folder / "job.out").read_bytes()
    if not done.returncode:
        return report
    _, said, problem = done.stdout.rpartition("problem ")
    if not said:
        if "simavr" in done.stderr or "libelf" in done.stderr:
            raise SIMAVR.missing("libsimavr does not load")
        raise Fault(f"the simulator ended with status {done.returncode}: {done.stderr[-400:]}")
    address, _, cause = problem.partition(" ")
    raise Stopped(elf, int(address), cause, report)
