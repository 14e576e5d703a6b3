"""This machine: kernels as shared libraries, called through cffi."""

import platform
import re
import sys
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

import cffi
import numpy as np
from numpy.typing import NDArray

from ringlab.targets import cache as kernel_cache
from ringlab.targets.library import ALIGNMENT, Buffers, Call, aligned
from ringlab.targets.measurement import Measurement
from ringlab.targets.tools import CC, Tool

_HARNESS = """
void ringlab_batch(void *, void *, void *, size_t, size_t, size_t, size_t);
void ringlab_time(void *, size_t, size_t, void *, void *, void *, void *, void *, void *);
size_t ringlab_stack(void *, size_t, void *, void *, void *);
uint64_t ringlab_nanoseconds(void);
"""
_PARTS = "forward_a", "forward_b", "multiply", "inverse"
_SAMPLE_NANOSECONDS, _BUDGET_NANOSECONDS = 20_000, 300_000_000


def _placed(array: NDArray[Any]) -> NDArray[Any]:
    copy: NDArray[Any] = aligned(array.nbytes).view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy


def _rows(count: int, like: NDArray[Any]) -> NDArray[Any]:
    """Zero rows that each start at an aligned address."""
    stride = -(-like.shape[1] * like.itemsize // ALIGNMENT) * ALIGNMENT
    return aligned(count * stride).view(like.dtype).reshape(count, stride // like.itemsize)


@cache
def _processor() -> str:
    info = Path("/proc/cpuinfo")
    found = re.search(r"model name\s*: (.*)", info.read_text() if info.exists() else "")
    return found[1] if found else platform.processor() or platform.machine()


class Host:
    """A kernel that runs in this process."""

    compiler: ClassVar[Tool] = CC
    flags: ClassVar[tuple[str, ...]] = ("-std=c11", "-O3", "-fPIC")
    tools: ClassVar[tuple[Tool, ...]] = (CC,)
    stack_limit: ClassVar[int] = 4 * 2**20
    """Half of the usual stack: an overflow would take the whole Python process down."""

    def __init__(self, files: Mapping[str, str]) -> None:
        flags = [*self.flags, *kernel_cache.WARNINGS, "-shared", "-pthread"]
        sources = dict(files) | kernel_cache.native("host/harness.c")
        self._ffi = cffi.FFI()
        self._ffi.cdef(_HARNESS)
        self._path = kernel_cache.build(CC, flags, sources, ".so")
        self._library: Any = self._ffi.dlopen(str(self._path))

    def _pointers(self, *arrays: NDArray[Any]) -> list[Any]:
        return [self._ffi.from_buffer(array.view(np.uint8)) for array in arrays]

    def run(self, calls: Sequence[Call], buffers: Buffers) -> dict[str, NDArray[Any]]:
        memory = {name: _placed(array) for name, array in buffers.items()}
        for symbol, names, _ in calls:
            self._ffi.cdef(f"void {symbol}({', '.join(['void *'] * len(names))});", override=True)
            getattr(self._library, symbol)(*self._pointers(*(memory[name] for name in names)))
        return memory

    def multiply(self, a: NDArray[Any], b: NDArray[Any]) -> NDArray[Any]:
        count, length = a.shape
        arrays = [_rows(count, like) for like in (a, a, b)]
        arrays[1][:, :length], arrays[2][:, :length] = a, b
        self._library.ringlab_batch(
            *self._pointers(*arrays), count, *(x.strides[0] for x in arrays)
        )
        return arrays[0][:, :length]

    def measure(self, buffers: Buffers) -> Measurement:
        names = "c", "a", "b", "a_hat", "b_hat", "c_hat"
        pointers = self._pointers(*(_placed(buffers[name]) for name in names))

        def sample(samples: int, repeats: int) -> Any:
            times = np.zeros((samples, 1 + len(_PARTS)), np.uint64)
            self._library.ringlab_time(*self._pointers(times), samples, repeats, *pointers)
            return times / repeats

        start = self._library.ringlab_nanoseconds()
        sample(1, 1)
        once = max(1, self._library.ringlab_nanoseconds() - start)
        repeats = max(1, _SAMPLE_NANOSECONDS // once)
        times = sample(min(1001, max(5, _BUDGET_NANOSECONDS // (once * repeats))), repeats)
        whole, *parts = np.median(times, axis=0)
        # The parts are timed apart from the whole call, and share its median out among them.
        ends = np.round(np.cumsum(parts) / sum(parts) * round(whole)).astype(int)
        low, high = np.percentile(times[:, 0], [25, 75])
        stack = aligned(2 * self.stack_limit, 2**16)
        unit = "time-stamp ticks" if platform.machine() in ("x86_64", "AMD64") else "nanoseconds"
        return Measurement(
            target="host",
            basis="timed",
            cycles=round(whole),
            instructions=None,
            stack=self._library.ringlab_stack(*self._pointers(stack), len(stack), *pointers[:3])
            or None,
            **self._sizes(),
            stages=dict(zip(_PARTS, np.diff(ends, prepend=0).tolist(), strict=True)),
            compiler=CC.version(),
            flags=" ".join(self.flags),
            machine=_processor(),
            error=f"A median, in {unit}. Half of the samples lie in {low:,.0f} to {high:,.0f}.",
            calls=len(times) * repeats,
            minimum=round(times[:, 0].min()),
            median=round(whole),
            maximum=round(times[:, 0].max()),
        )

    def _sizes(self) -> dict[str, Any]:
        """Of the kernel without the harness, where libraries are ELF files."""
        if sys.platform == "darwin":
            return dict.fromkeys(["static", "code", "tables"])
        from ringlab.targets.elf import Elf  # Slow to import, and multiplying never needs it.

        elf, sizes = Elf(self._path), {"static": 0, "code": 0}
        # The C runtime's own symbols start with an underscore, but for one flag.
        for symbol in {s.start: s for s in elf.symbols if s.size}.values():
            if not symbol.name.startswith(("ringlab_", "_", "completed.")):
                writable = any(s.writable and symbol.start in s for s in elf.sections)
                sizes["static"] += symbol.size * writable
                sizes["code"] += symbol.size * (symbol.kind == "FUNC")
        return sizes | {"tables": sum(s.size for s in elf.sections if s.name == ".rodata")}
