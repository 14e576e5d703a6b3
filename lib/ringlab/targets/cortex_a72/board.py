"""Our own kernels under the emulator. Every call is checked for what it must leave alone."""

import struct
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from ringlab.errors import Fault, InputError
from ringlab.report import Table
from ringlab.targets import cache, metering
from ringlab.targets.cortex_a72 import costs, meter
from ringlab.targets.elf import Elf
from ringlab.targets.emulated import Emulated, check_registers
from ringlab.targets.library import Buffers, Call, Standalone
from ringlab.targets.measurement import Measurement
from ringlab.targets.metering import Report
from ringlab.targets.tools import AARCH64_CC, CC, QEMU_AARCH64, Tool

# As harness.S reads a job. A call holds its function, four arguments, these, and SP's change.
_JOB_ADDRESS, _ARGUMENTS, _LINE = 0x20000000, 4, 64
_SAVED = [*(f"x{n}" for n in range(19, 30)), *(f"d{n}" for n in range(8, 16))]
_MARKERS = [0xA5C30001_5A3C0001 + 0x01010102_01010102 * i for i in range(len(_SAVED))]
_HEADER, _CALL = struct.Struct("<3Q"), struct.Struct(f"<{1 + _ARGUMENTS + len(_SAVED) + 1}Q")
_OUTPUTS = struct.Struct(f"={2 * _ARGUMENTS}Q")
_GAP = b"\x5b"
"""Between buffers. It is not zero, so that reading past a buffer changes the result."""


class CortexA72(Emulated):
    """A kernel linked with the harness. Each run starts the emulator afresh."""

    compiler: ClassVar[Tool] = AARCH64_CC
    flags: ClassVar[tuple[str, ...]] = (
        "-std=c11",
        "-O3",
        "-mtune=cortex-a72",
        "-fno-stack-protector",
        "-U_FORTIFY_SOURCE",
    )
    tools: ClassVar[tuple[Tool, ...]] = AARCH64_CC, QEMU_AARCH64, CC
    stack_limit: ClassVar[int] = 4 * 2**20
    """Half of a Linux program's usual stack."""
    standalone: ClassVar[Standalone] = Standalone(
        QEMU_AARCH64, "-cpu cortex-a72 {program}", "-static"
    )

    def __init__(self, files: Mapping[str, str], timeout: float = 600) -> None:
        sources = dict(files) | cache.native("cortex-a72/harness.S")
        flags = [*self.flags, *cache.WARNINGS, "-static", "-nostdlib", "-lgcc"]
        self.elf, self.timeout = Elf(cache.build(AARCH64_CC, flags, sources, ".elf")), timeout

    def metered(
        self, calls: Sequence[Call], buffers: Buffers, timed: bool = True, apart: bool = False
    ) -> tuple[dict[str, NDArray[Any]], Report]:
        """The buffers after the calls, and the meter's report on them."""
        calls_end, base = _HEADER.size + _CALL.size * len(calls), _JOB_ADDRESS
        job, spans, outputs = bytearray(calls_end), {}, bytearray()
        for name, array in buffers.items():
            job += _GAP * (-len(job) % _LINE + _LINE)
            spans[name] = range(base + len(job), base + len(job) + array.nbytes)
            job += array.tobytes()
        job += _GAP * _LINE
        functions = {
            name: metering.address_of(self.elf, name) for name in {c.symbol for c in calls}
        }
        records = range(_HEADER.size, calls_end, _CALL.size)
        _HEADER.pack_into(job, 0, base + _HEADER.size, base + calls_end, 0)
        for at, (symbol, names, written) in zip(records, calls, strict=True):
            if len(names) > _ARGUMENTS:
                raise InputError(
                    f"{symbol} is given {len(names)} buffers; the most is {_ARGUMENTS}"
                )
            arguments = [spans[name].start for name in names] + [0] * (_ARGUMENTS - len(names))
            _CALL.pack_into(job, at, functions[symbol], *arguments, *_MARKERS, 0)
            ends = [end for n in names[:written] for end in (spans[n].start, spans[n].stop)]
            outputs += _OUTPUTS.pack(*ends, *[0] * (2 * _ARGUMENTS - len(ends)))

        files = {"job.bin": bytes(job), "outputs.bin": bytes(outputs)}
        report = meter.run(self.elf, functions.values(), self.timeout, files, timed, apart)
        if stray := report.notes.get("stray"):
            call, (site, address) = calls[len(report.calls)], stray
            raise Fault(
                f"{call.symbol} wrote outside its output, {_place(address, call, spans)} "
                f"({address:#x}), at {meter.where(self.elf, site)}"
            )
        if len(report.calls) != len(calls):
            raise Fault("the kernel ended the program, or did not return to its caller")
        for at, call in zip(records, calls, strict=True):
            registers = _CALL.unpack_from(report.job, at)[1 + _ARGUMENTS :]
            check_registers(call.symbol, _SAVED, _MARKERS, registers)
        after = {
            name: np.frombuffer(report.job, x.dtype, x.size, spans[name].start - base)
            .reshape(x.shape)
            .copy()
            for name, x in buffers.items()
        }
        return after, report

    def _cost(self, report: Report) -> Measurement:
        return costs.measurement(self.elf, report, AARCH64_CC.version(), " ".join(self.flags))

    def run(self, calls: Sequence[Call], buffers: Buffers) -> dict[str, NDArray[Any]]:
        return self.metered(calls, buffers, timed=False)[0]

    def _rows_at_once(self, row_bytes: int) -> int:
        return 1024

    def profile(self, call: Call, buffers: Buffers) -> Table:
        """Where one call's cycles go: by function, and by pipe."""
        return costs.profile(self.elf, self.metered([call], buffers)[1])


def assembled(timeout: float = 60, **bodies: str) -> CortexA72:
    """A function for each body of assembly. `ret` is appended."""
    text = ".text\n" + "".join(
        f".p2align 4\n.global {name}\n.type {name}, %function\n"
        f"{name}:\n{body}\nret\n.ltorg\n.size {name}, . - {name}\n"
        for name, body in bodies.items()
    )
    return CortexA72({"lines.S": text}, timeout)


def _place(address: int, call: Call, spans: Mapping[str, range]) -> str:
    for i, name in enumerate(call.buffers):
        if address in spans[name]:
            return f"in argument {i + 1}"
    if call.buffers and _JOB_ADDRESS <= address < 2 * _JOB_ADDRESS:
        return f"{address - spans[call.buffers[0]].start} bytes from its start"
    return "in memory that is not its own"
