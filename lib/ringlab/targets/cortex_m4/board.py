"""Our own kernels on the emulated board. Every call is checked for what it must leave alone."""

import struct
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from ringlab.errors import Fault
from ringlab.targets import cache, metering
from ringlab.targets.cortex_m4 import costs, meter
from ringlab.targets.elf import Elf
from ringlab.targets.emulated import Emulated, check_registers
from ringlab.targets.library import ALIGNMENT, Buffers, Call, Standalone
from ringlab.targets.measurement import Measurement
from ringlab.targets.metering import Report
from ringlab.targets.tools import ARM_CC, CC, QEMU_ARM, Tool

# As harness.S reads a job. A call holds its function, four arguments, these, and SP's change.
_SAVED = [*(f"r{n}" for n in range(4, 12)), *(f"s{n}" for n in range(16, 32))]
_MARKERS = [0xA5C30001 + 0x01010102 * i for i in range(len(_SAVED))]
_HEADER, _CALL = struct.Struct("<3I"), struct.Struct(f"<{5 + len(_SAVED) + 1}I")
_GAP = b"\x5b"
"""Between buffers. It is not zero, so that reading past a buffer changes the result."""
_JOB_BYTES, _CALL_BYTES = 8 * 2**20, _CALL.size + 6 * ALIGNMENT


class CortexM4(Emulated):
    """A kernel linked with the harness. Each run starts the emulator afresh."""

    compiler: ClassVar[Tool] = ARM_CC
    flags: ClassVar[tuple[str, ...]] = (
        *("-mcpu=cortex-m4", "-mthumb", "-mfloat-abi=hard", "-mfpu=fpv4-sp-d16"),
        *("-std=c11", "-O2", "-ffreestanding"),
    )
    tools: ClassVar[tuple[Tool, ...]] = ARM_CC, QEMU_ARM, CC
    stack_limit: ClassVar[int] = 3 * 2**20
    """The emulated board has 4 MB of RAM, far more than a real one."""
    standalone: ClassVar[Standalone] = Standalone(
        QEMU_ARM,
        "-M mps2-an386 -nodefaults -display none -semihosting -kernel {program}",
        "-nostdlib -lgcc -Wl,--entry=start,--section-start=.vectors=0",
        "cortex-m4/export/start.S",
    )

    def __init__(self, files: Mapping[str, str], timeout: float = 600) -> None:
        sources = dict(files) | cache.native(
            "cortex-m4/board/harness.S", "cortex-m4/board/board.ld"
        )
        flags = [*self.flags, *cache.WARNINGS, "-nostdlib", "-T", "board.ld", "-lgcc"]
        self.elf, self.timeout = Elf(cache.build(ARM_CC, flags, sources, ".elf")), timeout

    def metered(
        self, calls: Sequence[Call], buffers: Buffers, apart: bool = False
    ) -> tuple[dict[str, NDArray[Any]], Report]:
        """The buffers after the calls, and the meter's report on them."""
        calls_end, base = _HEADER.size + _CALL.size * len(calls), meter.JOB_ADDRESS
        job, spans = bytearray(calls_end), {}
        for name, array in buffers.items():
            job += _GAP * (-len(job) % ALIGNMENT + ALIGNMENT)
            spans[name] = range(base + len(job), base + len(job) + array.nbytes)
            job += array.tobytes()
        job += _GAP * ALIGNMENT
        functions = {
            name: metering.address_of(self.elf, name) for name in {c.symbol for c in calls}
        }
        records = range(_HEADER.size, calls_end, _CALL.size)
        _HEADER.pack_into(job, 0, len(job), base + _HEADER.size, base + calls_end)
        for at, (symbol, names, _) in zip(records, calls, strict=True):
            arguments = [spans[name].start for name in names] + [0] * (4 - len(names))
            _CALL.pack_into(job, at, functions[symbol] | 1, *arguments, *_MARKERS, 0)

        report = meter.run(self.elf, functions.values(), self.timeout, bytes(job), apart)
        if len(report.job) != len(job) or len(report.calls) != len(calls):
            raise Fault("the kernel ended the program, or did not return to its caller")
        for at, call, seen in zip(records, calls, report.calls, strict=True):
            check_registers(call.symbol, _SAVED, _MARKERS, _CALL.unpack_from(report.job, at)[5:])
            _check_stores(call, seen, spans)
        after = {
            name: np.frombuffer(report.job, x.dtype, x.size, spans[name].start - base).copy()
            for name, x in buffers.items()
        }
        return after, report

    def _cost(self, report: Report) -> Measurement:
        return costs.measurement(self.elf, report, ARM_CC.version(), " ".join(self.flags))

    def _rows_at_once(self, row_bytes: int) -> int:
        return _JOB_BYTES // (3 * row_bytes + _CALL_BYTES)


def assembled(timeout: float = 60, **bodies: str) -> CortexM4:
    """A word-aligned function for each body of assembly. `bx lr` is appended."""
    text = ".syntax unified\n.thumb\n.text\n" + "".join(
        f".p2align 2\n.global {name}\n.type {name}, %function\n"
        f"{name}:\n{body}\nbx lr\n.ltorg\n.size {name}, . - {name}\n"
        for name, body in bodies.items()
    )
    return CortexM4({"lines.S": text}, timeout)


def _check_stores(call: Call, seen: metering.Call, spans: Mapping[str, range]) -> None:
    outputs = [spans[name] for name in call.buffers[: call.outputs]]
    for address in (seen.output_start, seen.output_end - 1) if seen.output_end else ():
        if not any(address in span for span in outputs):
            inputs = (i for i, name in enumerate(call.buffers) if address in spans[name])
            place = next((f"in argument {i + 1}" for i in inputs), None)
            place = place or f"{address - outputs[0].start} bytes from its start"
            raise Fault(f"{call.symbol} wrote outside its output, {place} ({address:#x})")
