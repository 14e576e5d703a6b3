"""Explaining why a function did not return, from what the driver recorded."""

import re
import signal
import struct
from pathlib import Path
from typing import NamedTuple

from ringlab.errors import InputError
from ringlab.judge.building.program import LinkedProgram
from ringlab.judge.finding import Finding
from ringlab.judge.inputs.suite import Suite
from ringlab.judge.running.layout import Layout
from ringlab.targets import process

UNDEFINED = process.SIGNALS[signal.SIGILL]
_MISALIGNED = process.SIGNALS[signal.SIGBUS]
_NO_MEMORY = "an access to memory that is not there"
_NO_CODE = "a jump to memory that holds no code"
UNBALANCED = (
    "; most often the stack pointer sp is not restored, or the return address is overwritten"
)

# The cause that each bit of CFSR, the Cortex-M4's fault status register, stands for.
_BITS = {24: _MISALIGNED, 17: _NO_CODE, 16: UNDEFINED, 19: UNDEFINED, 9: _NO_MEMORY, 1: _NO_MEMORY}
_BITS |= {0: _NO_CODE, 8: _NO_CODE}
_ADDRESS_VALID = 1 << 15
_SI_KERNEL = 0x80
_RETURN = re.compile(r"ret|bx lr|(pop|ldm|ldr).*\bpc\b[^\]]*($|\[sp)")
_NEVER_RUNS = re.compile(r"ud[012f]|an unknown")
_VECTOR_PREFIXES = b"\x62", b"\xc4", b"\xc5"
_WANTS_ALIGNMENT = re.compile(r"v?mov(a|dqa|nt)|(?!v|movu|movdqu|lddqu).*xmmword")


class _StopRecord(NamedTuple):
    """What the driver writes to stop.bin after a signal or a fault."""

    number: int
    """The signal, or on the Cortex-M4 the fault status register."""
    code: int
    address: int
    """The address of the access that failed."""
    pc: int


def hang(suite: Suite, where: str, call: int) -> Finding:
    message = f"a hang: it did not return within the time limit of {suite.timeout:g} s"
    return suite.finding("hang", f"{message}, and was stopped at {where}", call, where)


def jump(program: LinkedProgram, suite: Suite, pc: int, call: int) -> Finding:
    """The crash where the instruction at `pc` has led out of the code, or is itself outside it."""
    text = program.instruction(pc)
    hint = UNBALANCED if not text or _RETURN.match(text) else ""
    where = program.where(pc)
    return suite.finding("crash", f"a crash on {_NO_CODE}, at {where}{hint}", call, where)


def _last_message(program: LinkedProgram, folder: Path) -> str:
    """The last line that the program wrote to standard error, such as a failed assertion."""
    lines = process.errors(folder).splitlines()
    said = [line for line in lines if line and "warning" not in line]
    return f"; {program.build.shortened(said[-1]).removesuffix('.')}" if said else ""


def _cause(program: LinkedProgram, stop: _StopRecord, pc: int) -> str:
    number, code, address, _ = stop
    if program.elf.machine == "ARM":
        cause = next((cause for bit, cause in _BITS.items() if number >> bit & 1), "a fault")
        return f"{cause} (address {address:#x})" if number & _ADDRESS_VALID else cause
    fetch_failed = address == stop.pc and stop.pc != pc
    if not program.holds_code(pc) or fetch_failed:
        return _NO_CODE
    if number != signal.SIGSEGV:
        return process.SIGNALS.get(number, f"signal {number}")
    # x86 names no address for a misaligned one, nor for one that no memory can have.
    if code == _SI_KERNEL:
        wants = _WANTS_ALIGNMENT.match(program.instruction(pc))
        return _MISALIGNED if wants else _NO_MEMORY
    return f"{process.SIGNALS[number]} (address {address:#x})"


def _stop_record(folder: Path) -> _StopRecord | None:
    record = (folder / "stop.bin").read_bytes() if (folder / "stop.bin").exists() else b""
    return _StopRecord(*struct.unpack("<4Q", record)) if len(record) == 32 else None


def refuse_missing_instruction(program: LinkedProgram, folder: Path) -> None:
    """Give no verdict if the crash was on an instruction that only this processor lacks."""
    stop = _stop_record(folder)
    if not stop or stop.number != signal.SIGILL or not program.holds_code(stop.pc):
        return
    text = program.instruction(stop.pc)
    # The disassembler lacks the newest vector instructions of x86, which have known prefixes.
    vector = program.elf.machine == "x64" and program.elf.bytes_at(stop.pc, 1) in _VECTOR_PREFIXES
    if vector or not _NEVER_RUNS.match(text):
        raise InputError(
            f"no verdict: this processor lacks the instruction at {program.where(stop.pc)}; "
            "judge it on one that has it, or build for this one"
        )


def finding(
    program: LinkedProgram, layout: Layout, folder: Path, status: int | None, last: int, call: int
) -> Finding:
    """The crash or the hang that ended the run in this folder.

    `status` is the exit status, or None after a hang. `last` is the address of the function's last
    instruction, or 0 if that is not known.
    """
    suite = layout.suite
    stop = _stop_record(folder)
    pc = last or (stop.pc if stop else 0)
    if status is None:
        return hang(suite, program.where(pc), call)
    if not stop and program.elf.machine == "ARM" and status == -signal.SIGABRT:
        message = f"a crash on a fault that locked the processor up, at {program.where(pc)}"
        return suite.finding("crash", message, call, program.where(pc))
    if not stop:
        how = f"signal {-status}" if status < 0 else f"status {status}"
        message = f"a crash: it ended the program with {how}, and did not return"
        return suite.finding("crash", message + _last_message(program, folder), call)
    if stop.address in layout.overflow:
        return layout.stray_store(stop.address, program.where(pc), call)
    cause = _cause(program, stop, pc)
    if cause == _MISALIGNED:
        message = f"{cause}, at {program.where(pc)}, which needs a stricter alignment"
        return suite.finding("misaligned", message, call, program.where(pc))
    if cause == _NO_CODE or _RETURN.match(program.instruction(pc)):
        return jump(program, suite, pc, call)
    # The place of an abort is in the C library, and tells the user nothing.
    if cause == process.SIGNALS[signal.SIGABRT]:
        return suite.finding("crash", f"a crash on {cause}{_last_message(program, folder)}", call)
    where = program.where(pc)
    return suite.finding("crash", f"a crash on {cause}, at {where}", call, where)
