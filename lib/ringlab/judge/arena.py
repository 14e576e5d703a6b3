"""The memory and registers that native/judge/driver.c gives a call, and what is read from them."""

import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ringlab.judge.finding import Finding
from ringlab.judge.trial import Trial
from ringlab.targets.cortex_m4.board import SAVED

_FRAME_WORDS, _FIRST_KEPT = 32, 6
_MARGIN, _GUARD, _STACK = 1024, 2**20, 8 * 2**20


@dataclass(frozen=True)
class Convention:
    """What a call must keep, in the order of the frame."""

    word: type[np.unsignedinteger]
    frame: int
    """The frame's address."""
    saved: Sequence[str]
    modes: Sequence[tuple[str, int, int]]
    """Control registers: a name, a first value, and the bits that must be kept."""
    sp: str = "sp"
    red_zone: int = 0
    """The bytes below SP that no signal or interrupt overwrites."""


def _named(letter: str, numbers: range) -> list[str]:
    return [f"{letter}{n}" for n in numbers]


THUMB = Convention(
    np.uint32,
    0x21000000,
    SAVED,
    [("fpscr (its mode bits)", 0, 0x07C00000)],
)
AARCH64 = Convention(
    np.uint64,
    0x60000000,
    [*_named("x", range(19, 29)), *(f"d{n} (the low half of v{n})" for n in range(8, 16)), "x29"],
    [("fpcr", 0, 0x07C00000)],
)
X86_64 = Convention(
    np.uint64,
    0x60000000,
    ["rbx", "rbp", *_named("r", range(12, 16))],
    [
        ("mxcsr (its mode bits)", 0x1F80, 0xFFC0),
        ("the x87 control word", 0x37F, 0x1F3F),
        ("the direction flag", 0, 0x400),
    ],
    sp="rsp",
    red_zone=128,
)


class Arena:
    """From low addresses up: the frame, a gap, the stack, and the window.

    The window is the caller's frame, then c, a and b. Random canaries fill it around them.
    """

    def __init__(self, trial: Trial, convention: Convention) -> None:
        self.trial, self.convention = trial, convention
        self.stack = range(convention.frame + _GUARD, convention.frame + _GUARD + _STACK)
        size, end, self.buffers = trial.length * trial.dtype.itemsize, self.stack.stop + _MARGIN, {}
        for name in "cab":
            # The interface promises 32 bytes of alignment, so the buffers get no more.
            start = (end + _MARGIN) // 64 * 64 + 32
            self.buffers[name], end = range(start, start + size), start + size + _MARGIN
        self.window = range(self.stack.stop, end)
        self.overflow = range(convention.frame, self.stack.start)
        self.guarded = range(convention.frame, end + _GUARD)
        self._frame_bytes = _FRAME_WORDS * np.dtype(convention.word).itemsize
        self.record_bytes = self._frame_bytes + len(self.window)

    def _record(self, call: int, entry: int) -> bytes:
        record = bytearray(np.random.default_rng([call, 1]).bytes(self.record_bytes))
        frame = np.frombuffer(record, self.convention.word, _FRAME_WORDS)
        frame[:5] = entry, self.stack.stop, *(span.start for span in self.buffers.values())
        for at, mode in enumerate(self.convention.modes, _FIRST_KEPT + len(self.convention.saved)):
            frame[at] = mode[1]
        for span, row in zip(self.buffers.values(), self.trial.buffers(call), strict=True):
            record[self._offset(span.start) : self._offset(span.stop)] = row.tobytes()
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
        start = self._offset(self.buffers["c"].start)
        return np.frombuffer(record, self.trial.dtype, self.trial.ring.n, start)

    def changed_registers(self, before: bytes, after: bytes) -> list[str]:
        c = self.convention
        old, new = (np.frombuffer(record, c.word, _FRAME_WORDS) for record in (before, after))
        changes = (old ^ new).tolist()
        kept = [(name, -1) for name in c.saved] + [(name, mask) for name, _, mask in c.modes]
        names = [name for at, (name, mask) in enumerate(kept, _FIRST_KEPT) if changes[at] & mask]
        return names + [c.sp] * bool(changes[1])

    def dead_canaries(self, before: bytes, after: bytes) -> list[int]:
        """The first address of each run of bytes outside c that changed."""
        old, new = (np.frombuffer(x, np.uint8, offset=self._frame_bytes) for x in (before, after))
        addresses, c = np.flatnonzero(old != new) + self.window.start, self.buffers["c"]
        addresses = addresses[(addresses < c.start) | (addresses >= c.stop)]
        return list(addresses[np.diff(addresses, prepend=0) > _MARGIN // 2].tolist())

    def stray(self, address: int, where: str, call: int) -> Finding:
        at = f", at {where}" * bool(where)
        if 0 <= (above := address - self.stack.stop) < _MARGIN:
            message = f"a write outside the output, {above} bytes into its caller's stack frame{at}"
            return self.trial.finding("write", message, call)
        if address in self.overflow:
            message = f"a crash on a stack overflow: it takes more than {_STACK >> 20} MiB{at}"
            return self.trial.finding("crash", message, call)
        for name, span in self.buffers.items():
            if span.start - _MARGIN // 2 <= address < span.stop + _MARGIN:
                return self.trial.stray(name, address - span.start, where, call)
        return self.trial.stray(None, address, where, call)
