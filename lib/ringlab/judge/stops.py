"""Why a kernel did not return, in words."""

import re
import signal
import struct
from pathlib import Path

from ringlab.judge import process
from ringlab.judge.arena import Arena
from ringlab.judge.program import Program
from ringlab.judge.trial import Trial
from ringlab.judge.verdict import Finding

UNDEFINED, _MISALIGNED = "an undefined instruction", "a misaligned access"
_NO_MEMORY, _NO_CODE = (
    "an access to memory that is not there",
    "a jump to memory that holds no code",
)
UNBALANCED = (
    "; most often the stack pointer sp is not restored, or the return address is overwritten"
)

_SIGNALS: dict[int, str] = {
    signal.SIGSEGV: f"{_NO_MEMORY}, or is read-only",
    signal.SIGBUS: _MISALIGNED,
    signal.SIGILL: UNDEFINED,
    signal.SIGFPE: "a division by zero, or one that overflows",
    signal.SIGTRAP: "a breakpoint",
    signal.SIGABRT: "a call of abort",
}
# By their bits in the Cortex-M4's CFSR.
_BITS = {24: _MISALIGNED, 17: _NO_CODE, 16: UNDEFINED, 19: UNDEFINED, 9: _NO_MEMORY, 1: _NO_MEMORY}
_BITS |= {0: _NO_CODE, 8: _NO_CODE}
_ADDRESS_VALID, _SI_KERNEL = 1 << 15, 0x80
_RETURN = re.compile(r"ret|bx lr|(pop|ldm|ldr).*\bpc\b[^\]]*($|\[sp)")
_WANTS_ALIGNMENT = re.compile(r"v?mov(a|dqa|nt)|(?!v|movu|movdqu|lddqu).*xmmword")


def stopped(findings: list[Finding]) -> list[Finding]:
    """Those that ended the run."""
    return [one for one in findings if one.kind in ("crash", "hang") or "cause" in one.details]


def hang(trial: Trial, where: str, call: int) -> Finding:
    message = f"a hang: it did not return within the time limit of {trial.timeout:g} s"
    return trial.finding("hang", f"{message}, and was stopped at {where}", call)


def _cause(program: Program, stop: tuple[int, ...], pc: int) -> str:
    number, code, address, _ = stop
    if program.elf.machine == "ARM":
        cause = next((cause for bit, cause in _BITS.items() if number >> bit & 1), "a fault")
        return cause + f" (address {address:#x})" * bool(number & _ADDRESS_VALID)
    if not any(s.executable and pc in s for s in program.elf.sections) or address == stop[3] != pc:
        return _NO_CODE
    if number != signal.SIGSEGV:
        return _SIGNALS.get(number, f"signal {number}")
    # x86 names no address for a misaligned one, nor for one that no memory can have.
    if code == _SI_KERNEL:
        wants = _WANTS_ALIGNMENT.match(program.instruction(pc))
        return _MISALIGNED if wants else _NO_MEMORY
    return f"{_SIGNALS[number]} (address {address:#x})"


def finding(
    program: Program, arena: Arena, folder: Path, status: int | None, last: int, call: int
) -> Finding:
    """`status` is None after a hang. `last` is the kernel's last instruction, if that is known."""
    trial = arena.trial
    record = (folder / "stop.bin").read_bytes() if (folder / "stop.bin").exists() else b""
    stop = struct.unpack("<4Q", record) if len(record) == 32 else None
    pc = last or (stop[3] if stop else 0)
    if status is None:
        return hang(trial, program.where(pc), call)
    if not stop:
        said = [line for line in process.errors(folder).splitlines() if "warning" not in line][-1:]
        how = f"signal {-status}" if status < 0 else f"status {status}"
        message = f"a crash: it ended the program with {how}, and did not return"
        return trial.finding("crash", "; ".join([message, *said]), call)
    if stop[2] in arena.overflow:
        return arena.stray(stop[2], program.where(pc), call)
    cause = _cause(program, stop, pc)
    returns = bool(_RETURN.match(program.instruction(pc)))
    if returns and cause != _MISALIGNED:
        cause = _NO_CODE
    if cause == _MISALIGNED:
        message = f"{cause}, at {program.where(pc)}, which needs a stricter alignment"
        return trial.finding("misaligned", message, call, cause=cause)
    message = f"a crash on {cause}, at {program.where(pc)}" + UNBALANCED * (
        cause == _NO_CODE and (returns or not program.instruction(pc))
    )
    return trial.finding("crash", message, call, cause=cause)
