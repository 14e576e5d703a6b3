"""The memory and registers that native/judge/driver.c gives a call, and what is read from them."""

import struct
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ringlab.judge.abi.conventions import Convention
from ringlab.judge.building.program import LinkedProgram
from ringlab.judge.finding import Finding
from ringlab.judge.inputs.suite import Suite

_FRAME_WORDS, _ARGUMENTS, _FIRST_KEPT = 40, 6, 9
_MARGIN, _GUARD, _STACK = 1024, 2**20, 8 * 2**20


class Layout:
    """From low addresses up: the frame, a gap, the stack, and the window.

    The window is the caller's frame, then the buffers. Random canaries fill it around them.
    """

    def __init__(self, program: LinkedProgram, suite: Suite, convention: Convention) -> None:
        self.suite, self.convention = suite, convention
        self.stack = range(convention.frame + _GUARD, convention.frame + _GUARD + _STACK)
        end, self.buffers = self.stack.stop + _MARGIN, {}
        for name in suite.contract.buffers:
            # The interface promises 32 bytes of alignment, so the buffers get no more.
            start, size = (end + _MARGIN) // 64 * 64 + 32, suite.size(name)
            self.buffers[name], end = range(start, start + size), start + size + _MARGIN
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
        record = bytearray(np.random.default_rng([call, 1]).bytes(self.record_bytes))
        frame = np.frombuffer(record, self.convention.word, _FRAME_WORDS)
        frame[: 2 + len(self._arguments)] = entry, self.stack.stop, *self._arguments
        for at, mode in enumerate(self.convention.modes, _FIRST_KEPT + len(self.convention.saved)):
            frame[at] = mode[1]
        spilled = np.array(self._arguments[self.convention.arguments :], self.convention.word)
        record[self._offset(self.slots.start) : self._offset(self.slots.stop)] = spilled.tobytes()
        for name, span in self.buffers.items():
            place = slice(self._offset(span.start), self._offset(span.stop))
            record[place] = self.suite.contents(name, call)
        return bytes(record)

    def _offset(self, address: int) -> int:
        return self._frame_bytes + address - self.window.start

    def job(self, entry: int, calls: Sequence[int], timed: bool = False) -> bytes:
        """job.in."""
        head = struct.pack(
            "<5I", self.stack.start, self.window.start, len(self.window), len(calls), timed
        )
        return b"".join([head, *(self._record(call, entry) for call in calls)])

    def records(self, folder: Path) -> Iterator[tuple[bytes, bytes]]:
        """Each call that returned: its record before and after."""
        if (folder / "job.out").exists():
            before, after = (folder / "job.in").read_bytes(), (folder / "job.out").read_bytes()
            size, head = self.record_bytes, struct.calcsize("<5I")
            for start in range(0, len(after) - size + 1, size):
                yield before[head + start : head + start + size], after[start : start + size]

    def output(self, record: bytes) -> np.ndarray:
        return self.suite.output(record, self._offset(self.result.start))

    def changed_registers(self, before: bytes, after: bytes) -> list[str]:
        c = self.convention
        old, new = (np.frombuffer(record, c.word, _FRAME_WORDS) for record in (before, after))
        changes = (old ^ new).tolist()
        kept = [(name, -1) for name in c.saved] + [(name, mask) for name, _, mask in c.modes]
        names = [name for at, (name, mask) in enumerate(kept, _FIRST_KEPT) if changes[at] & mask]
        return names + [c.sp] * bool(changes[1])

    def dead_canaries(self, before: bytes, after: bytes) -> list[int]:
        """The first address of each run of bytes outside the result that changed."""
        old, new = (np.frombuffer(x, np.uint8, offset=self._frame_bytes) for x in (before, after))
        addresses, c = np.flatnonzero(old != new) + self.window.start, self.result
        addresses = addresses[(addresses < c.start) | (addresses >= c.stop)]
        return list(addresses[np.diff(addresses, prepend=0) > _MARGIN // 2].tolist())

    def stray(self, address: int, where: str, call: int) -> Finding:
        at = f", at {where}" * bool(where)
        if 0 <= (above := address - self.stack.stop) < _MARGIN:
            message = f"a write outside the output, {above} bytes into its caller's stack frame{at}"
            return self.suite.finding("write", message, call, where)
        if address in self.overflow:
            message = f"a crash on a stack overflow: it takes more than {_STACK >> 20} MiB{at}"
            return self.suite.finding("crash", message, call, where)
        for name, span in self.buffers.items():
            if span.start - _MARGIN // 2 <= address < span.stop + _MARGIN:
                return self.suite.stray(name, address - span.start, where, call)
        return self.suite.stray(None, address, where, call)
