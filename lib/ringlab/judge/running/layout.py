"""The memory and registers that native/judge/driver.c gives a call, and what is read from them."""

import struct
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ringlab.judge.abi.conventions import Convention
from ringlab.judge.building.program import LinkedProgram
from ringlab.judge.finding import Finding
from ringlab.judge.inputs.suite import Suite

# These three follow the frame of native/judge/driver.h.
_FRAME_WORDS = 40
_ARGUMENTS = 6
_FIRST_CALLEE_SAVED = 9

_MARGIN = 1024
"""The bytes of canaries on each side of a buffer."""
_GUARD = 2**20
"""The unmapped bytes below the stack and above the window."""
_STACK = 8 * 2**20


class Layout:
    """Where everything lies during a call: the frame, a gap, the stack and the window.

    They lie in that order, from low addresses up. The frame holds the registers that the driver
    loads before the call and stores after it. The window holds the caller's stack frame and then
    the buffers. Around them it is filled with canaries: random bytes that show a stray store by
    changing. A record is a copy of the frame and the window.
    """

    def __init__(self, program: LinkedProgram, suite: Suite, convention: Convention) -> None:
        self.suite, self.convention = suite, convention
        self.stack = range(convention.frame + _GUARD, convention.frame + _GUARD + _STACK)
        self.buffers: dict[str, range] = {}
        end = self.stack.stop + _MARGIN
        for name in suite.contract.buffers:
            # The interface promises 32 bytes of alignment, so the buffers get no more.
            start = (end + _MARGIN) // 64 * 64 + 32
            self.buffers[name] = range(start, start + suite.byte_count(name))
            end = self.buffers[name].stop + _MARGIN
        self.result = self.buffers[suite.contract.output]
        starts = {name: span.start for name, span in self.buffers.items()}
        bits = 8 * np.dtype(convention.word).itemsize
        self._arguments = program.arguments(suite.contract, starts, _ARGUMENTS, bits)
        on_stack = len(self._arguments[convention.arguments :]) * bits // 8
        self.slots = range(self.stack.stop, self.stack.stop + on_stack)
        """The arguments that are passed on the stack. A function may overwrite them."""
        self.window = range(self.stack.stop, end)
        self.overflow = range(convention.frame, self.stack.start)
        self.guarded = range(convention.frame, end + _GUARD)
        self._frame_bytes = _FRAME_WORDS * np.dtype(convention.word).itemsize
        self.record_bytes = self._frame_bytes + len(self.window)

    def _record(self, call: int, entry: int) -> bytes:
        """The record before a call. What the call does not need is random."""
        record = bytearray(np.random.default_rng([call, 1]).bytes(self.record_bytes))
        frame = np.frombuffer(record, self.convention.word, _FRAME_WORDS)
        frame[: 2 + len(self._arguments)] = entry, self.stack.stop, *self._arguments
        first_mode = _FIRST_CALLEE_SAVED + len(self.convention.saved)
        for at, (_, value, _) in enumerate(self.convention.modes, first_mode):
            frame[at] = value
        spilled = np.array(self._arguments[self.convention.arguments :], self.convention.word)
        record[self._offset(self.slots.start) : self._offset(self.slots.stop)] = spilled.tobytes()
        for name, span in self.buffers.items():
            place = slice(self._offset(span.start), self._offset(span.stop))
            record[place] = self.suite.contents(name, call)
        return bytes(record)

    def _offset(self, address: int) -> int:
        """Where an address of the window lies in a record."""
        return self._frame_bytes + address - self.window.start

    def job(self, entry: int, calls: Sequence[int], timed: bool = False) -> bytes:
        """The contents of job.in: the driver's `struct job`, and a record for each call."""
        head = struct.pack(
            "<5I", self.stack.start, self.window.start, len(self.window), len(calls), timed
        )
        return b"".join([head, *(self._record(call, entry) for call in calls)])

    def records(self, folder: Path) -> Iterator[tuple[bytes, bytes]]:
        """The record before and after each call that returned."""
        if (folder / "job.out").exists():
            before, after = (folder / "job.in").read_bytes(), (folder / "job.out").read_bytes()
            size = self.record_bytes
            head = struct.calcsize("<5I")
            for start in range(0, len(after) - size + 1, size):
                yield before[head + start : head + start + size], after[start : start + size]

    def output(self, record: bytes) -> np.ndarray:
        return self.suite.output(record, self._offset(self.result.start))

    def changed_registers(self, before: bytes, after: bytes) -> list[str]:
        """The names of the registers that a call must restore, and has not."""
        convention = self.convention
        old, new = (np.frombuffer(x, convention.word, _FRAME_WORDS) for x in (before, after))
        changes = (old ^ new).tolist()
        masks = [(name, -1) for name in convention.saved]
        masks += [(name, mask) for name, _, mask in convention.modes]
        names = [
            name for at, (name, mask) in enumerate(masks, _FIRST_CALLEE_SAVED) if changes[at] & mask
        ]
        if changes[1]:
            names.append(convention.sp)
        return names

    def changed_canaries(self, before: bytes, after: bytes) -> list[int]:
        """The first address of each run of bytes outside the result that changed."""
        old, new = (np.frombuffer(x, np.uint8, offset=self._frame_bytes) for x in (before, after))
        addresses = np.flatnonzero(old != new) + self.window.start
        addresses = addresses[(addresses < self.result.start) | (addresses >= self.result.stop)]
        return list(addresses[np.diff(addresses, prepend=0) > _MARGIN // 2].tolist())

    def stray_store(self, address: int, where: str, call: int) -> Finding:
        """The fault of a store to this address, described by what lies there."""
        at = f", at {where}" if where else ""
        above = address - self.stack.stop
        if 0 <= above < _MARGIN:
            message = f"a write outside the output, {above} bytes into its caller's stack frame{at}"
            return self.suite.finding("write", message, call, where)
        if address in self.overflow:
            message = f"a crash on a stack overflow: it takes more than {_STACK >> 20} MiB{at}"
            return self.suite.finding("crash", message, call, where)
        for name, span in self.buffers.items():
            if span.start - _MARGIN // 2 <= address < span.stop + _MARGIN:
                return self.suite.stray_store(name, address - span.start, where, call)
        return self.suite.stray_store(None, address, where, call)
