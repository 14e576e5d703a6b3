"""A job for the harness.S of a target under QEMU: a list of calls, and the buffers for them.

A job starts with three words. Each call is then a function, four arguments, the saved registers,
and room for the change of SP. The harness stores the registers back, so that a changed one shows.
"""

import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ringlab.errors import Fault, InputError
from ringlab.targets import metering
from ringlab.targets.elf import Elf
from ringlab.targets.library import Buffers, Call

ARGUMENTS = 4
_GAP = b"\x5b"
"""The filler between buffers. It is not zero, so that reading past a buffer changes the result."""


@dataclass(frozen=True)
class Harness:
    """How one target's harness.S expects a job to be laid out."""

    address: int
    """The address at which the job is loaded."""
    word: str
    """The format of a machine word, as `struct` names it."""
    alignment: int
    saved: Mapping[str, int]
    """The registers that a call must restore, with the values that they are given."""

    @property
    def header(self) -> struct.Struct:
        return struct.Struct(f"<3{self.word}")

    @property
    def record(self) -> struct.Struct:
        return struct.Struct(f"<{1 + ARGUMENTS + len(self.saved) + 1}{self.word}")


class HarnessJob:
    """Calls and their buffers as bytes for a harness, and the way to read the results from them."""

    def __init__(self, harness: Harness, elf: Elf, calls: Sequence[Call], buffers: Buffers) -> None:
        self._harness, self._calls, self._buffers = harness, calls, buffers
        base, record, line = harness.address, harness.record, harness.alignment
        first = base + harness.header.size
        self.records = range(first, first + record.size * len(calls), record.size)
        self.functions = {
            name: metering.address_of(elf, name) for name in {c.symbol for c in calls}
        }
        self._data, self._spans = bytearray(self.records.stop - base), {}
        for name, array in buffers.items():
            self._data += _GAP * (-len(self._data) % line + line)
            self._spans[name] = range(base + len(self._data), base + len(self._data) + array.nbytes)
            self._data += array.tobytes()
        self._data += _GAP * line
        self.size = len(self._data)
        for at, (symbol, names, _) in zip(self.records, calls, strict=True):
            if len(names) > ARGUMENTS:
                raise InputError(f"{symbol} is given {len(names)} buffers; the most is {ARGUMENTS}")
            function = self.functions[symbol]
            if elf.machine == "ARM":
                function |= 1  # This bit marks Thumb code.
            arguments = [self._spans[name].start for name in names] + [0] * (ARGUMENTS - len(names))
            record.pack_into(
                self._data, at - base, function, *arguments, *harness.saved.values(), 0
            )

    def packed(self, *header: int) -> bytes:
        """The job's bytes, starting with these three words."""
        self._harness.header.pack_into(self._data, 0, *header)
        return bytes(self._data)

    def outputs(self, call: Call) -> list[range]:
        """The addresses that the call may write to."""
        return [self._spans[name] for name in call.buffers[: call.outputs]]

    def stray(self, call: Call, address: int) -> str:
        """The message for a store to this address, which is outside the call's outputs."""
        spans = [self._spans[name] for name in call.buffers]
        if inside := [i for i, span in enumerate(spans, 1) if address in span]:
            place = f"in argument {inside[0]}"
        elif spans and self._harness.address <= address < 2 * self._harness.address:
            place = f"{address - spans[0].start} bytes from its start"
        else:
            place = "in memory that is not its own"
        return f"{call.symbol} wrote outside its output, {place} ({address:#x})"

    def results(self, report: metering.Report) -> dict[str, NDArray[Any]]:
        """The buffers after the calls. A call that has not restored its registers is a `Fault`."""
        if len(report.job) != self.size or len(report.calls) != len(self._calls):
            raise Fault("the kernel ended the program, or did not return to its caller")
        base, record = self._harness.address, self._harness.record
        wanted = {**self._harness.saved, "sp": 0}
        for at, call in zip(self.records, self._calls, strict=True):
            found = zip(
                wanted, record.unpack_from(report.job, at - base)[1 + ARGUMENTS :], strict=True
            )
            if changed := [name for name, value in found if value != wanted[name]]:
                raise Fault(f"{call.symbol} must restore {', '.join(changed)}, and did not")
        return {
            name: np.frombuffer(report.job, x.dtype, x.size, self._spans[name].start - base)
            .reshape(x.shape)
            .copy()
            for name, x in self._buffers.items()
        }


def functions(bodies: Mapping[str, str], alignment_bits: int, returning: str) -> str:
    """Assembly with a global function for each body."""
    return ".text\n" + "".join(
        f".p2align {alignment_bits}\n.global {name}\n.type {name}, %function\n"
        f"{name}:\n{body}\n{returning}\n.ltorg\n.size {name}, . - {name}\n"
        for name, body in bodies.items()
    )
