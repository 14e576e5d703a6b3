"""This machine: kernels as shared libraries, called through cffi."""

import os
import platform
import re
import subprocess
import sys
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any, ClassVar

import cffi
import numpy as np
from numpy.typing import NDArray

from ringlab.errors import InputError
from ringlab.targets import cache as kernel_cache
from ringlab.targets.elf import Elf
from ringlab.targets.library import ALIGNMENT, Buffers, Call, Observed, Standalone, aligned
from ringlab.targets.measurement import Measurement
from ringlab.targets.tools import CC, Tool

_HARNESS = """
void ringlab_calls(uintptr_t, uintptr_t, size_t, size_t);
size_t ringlab_stack(uintptr_t, size_t, uintptr_t);
uint64_t ringlab_nanoseconds(void);
uint64_t ringlab_ticks(void);
void ringlab_batch(uintptr_t, uintptr_t, uintptr_t, size_t, size_t, size_t, size_t);
void ringlab_time(uintptr_t, size_t, size_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t,
                  uintptr_t);
"""
_PARTS = "forward_a", "forward_b", "multiply", "inverse"
_SAMPLE_NANOSECONDS, _BUDGET_NANOSECONDS, _OBSERVE_NANOSECONDS = 20_000, 300_000_000, 50_000_000
_WARMING_NANOSECONDS = 200_000
"""After scalar code, the vector units can take this long to reach their full speed."""
_MOST_BUFFERS = 4

IS_X86 = platform.machine() in ("x86_64", "AMD64")
UNIT = "time-stamp ticks" if IS_X86 else "nanoseconds"


def address(array: NDArray[Any]) -> int:
    """The address of an array's first entry."""
    return int(array.__array_interface__["data"][0])


def _placed(array: NDArray[Any]) -> NDArray[Any]:
    """A copy of the array at an aligned address."""
    copy = aligned(array.nbytes)
    copy[:] = np.ascontiguousarray(array).reshape(-1).view(np.uint8)
    return copy.view(array.dtype).reshape(array.shape)


def aligned_rows(values: NDArray[Any]) -> NDArray[Any]:
    """A copy in which each row starts at an aligned address."""
    count, length = values.shape
    stride = -(-length * values.itemsize // ALIGNMENT) * ALIGNMENT
    rows = aligned(count * stride).view(values.dtype).reshape(count, stride // values.itemsize)
    rows[:, :length] = values
    return rows[:, :length]


@cache
def _about_processor() -> str:
    if sys.platform == "darwin":
        return subprocess.run(["sysctl", "machdep.cpu"], capture_output=True, text=True).stdout
    info = Path("/proc/cpuinfo")
    return info.read_text() if info.exists() else ""


def processor() -> str:
    found = re.search(r"(?:model name|brand_string)\s*: (.*)", _about_processor())
    return found[1] if found else platform.processor() or platform.machine()


def has_avx2() -> bool:
    """Whether kernels take their AVX2 path here. RINGLAB_AVX2=0 keeps them from it."""
    allowed = os.environ.get("RINGLAB_AVX2") != "0"
    return allowed and IS_X86 and "avx2" in _about_processor().lower()


class Timer:
    """A stopwatch for one C call. Calling it gives the mean ticks over 20 µs, with warm caches.

    `call` lists the addresses of a function and of its four arguments. The timer holds on to
    `buffers`, so that those addresses stay valid.
    """

    def __init__(self, harness: Any, call: Sequence[int], buffers: object = None) -> None:
        self._harness, self._kept_alive = harness, buffers
        self._call, self._ticks = np.array(call, np.uintp), np.zeros(1, np.uint64)
        self._started = harness.ringlab_nanoseconds(), harness.ringlab_ticks()
        self._repeats = max(1, _SAMPLE_NANOSECONDS // min(self._nanoseconds() for _ in range(5)))

    def _nanoseconds(self) -> int:
        arguments = address(self._ticks), address(self._call), 1, 4
        start = self._harness.ringlab_nanoseconds()
        self._harness.ringlab_calls(*arguments)
        return max(1, int(self._harness.ringlab_nanoseconds() - start) // 4)

    def __call__(self) -> float:
        arguments = address(self._ticks), address(self._call), 1, self._repeats
        warm = self._harness.ringlab_nanoseconds() + _WARMING_NANOSECONDS
        while self._harness.ringlab_nanoseconds() < warm:
            self._harness.ringlab_calls(*arguments)
        self._harness.ringlab_calls(*arguments)
        return float(self._ticks[0]) / self._repeats

    def microseconds(self) -> float:
        """Time the call in microseconds, at the rate of the ticks since this timer was made."""
        ticks, (nanoseconds, first) = self(), self._started
        passed = self._harness.ringlab_nanoseconds() - nanoseconds
        return float(ticks * passed / (self._harness.ringlab_ticks() - first) / 1000)


def timed(
    times: NDArray[Any],
    parts: Buffers,
    stack: int | None,
    sizes: Mapping[str, Any],
    compiler: str,
    flags: str,
    repeats: int = 1,
) -> Measurement:
    """A measurement from timed samples of a call, `times`, and of its `parts`.

    `sizes` has the bytes of "static", "code" and "tables". Each sample is the mean of `repeats`
    calls.
    """
    low, median, high = np.percentile(times, [25, 50, 75])
    # The parts are timed apart from the whole call, and share its median out among them.
    shares = np.cumsum([max(1, np.median(part)) for part in parts.values()])
    ends = np.round(shares / shares[-1] * round(median)).astype(int)
    return Measurement(
        target="host",
        basis="timed",
        cycles=round(median),
        instructions=None,
        stack=stack,
        **sizes,
        stages=dict(zip(parts, np.diff(ends, prepend=0).tolist(), strict=True)),
        compiler=compiler,
        flags=flags,
        machine=processor(),
        error=f"A median, in {UNIT}. Half of the samples lie in {low:,.0f} to {high:,.0f}.",
        calls=len(times) * repeats,
        minimum=round(times.min()),
        median=round(median),
        maximum=round(times.max()),
    )


class Host:
    """A `Library` that is compiled for this machine, and loaded into this process."""

    compiler: ClassVar[Tool] = CC
    flags: ClassVar[tuple[str, ...]] = ("-std=c11", "-O3", "-fPIC")
    tools: ClassVar[tuple[Tool, ...]] = (CC,)
    stack_limit: ClassVar[int] = 4 * 2**20
    """Half of the usual stack: an overflow would take the whole Python process down."""
    standalone: ClassVar[Standalone] = Standalone()
    timed: ClassVar[bool] = True

    def __init__(self, files: Mapping[str, str]) -> None:
        flags = [*self.flags, *kernel_cache.WARNINGS, "-shared", "-pthread"]
        if sys.platform == "linux":
            # Calls between its files stay direct, as they are in an exported static library.
            flags.append("-Wl,-Bsymbolic")
        if not has_avx2():
            flags.append("-DPOLYMUL_NO_AVX2")
        harness = ["host/harness.c", "host/harness.h"]
        if "polymul.h" in files:
            harness.append("host/products.c")
        self._ffi = cffi.FFI()
        self._ffi.cdef(_HARNESS)
        self._path = kernel_cache.build(
            CC, flags, {**files, **kernel_cache.native(*harness)}, ".so"
        )
        self._library: Any = self._ffi.dlopen(str(self._path))
        self._functions: dict[str, int] = {}

    def function(self, symbol: str) -> int:
        """The address of the function with this name."""
        if symbol not in self._functions:
            self._ffi.cdef(f"void {symbol}(void);")
            function = getattr(self._library, symbol)
            self._functions[symbol] = int(self._ffi.cast("uintptr_t", function))
        return self._functions[symbol]

    def _packed(self, call: Call, memory: Buffers) -> list[int]:
        """A call as the harness takes it: the function's address, then those of its buffers."""
        if len(call.buffers) > _MOST_BUFFERS:
            raise InputError(f"a call takes at most {_MOST_BUFFERS} buffers")
        spare = [0] * (_MOST_BUFFERS - len(call.buffers))
        return [self.function(call.symbol), *(address(memory[n]) for n in call.buffers), *spare]

    def _times(self, calls: Sequence[Call], memory: Buffers) -> NDArray[np.uint64]:
        packed = np.array([self._packed(call, memory) for call in calls], np.uintp)
        times = np.zeros(len(calls), np.uint64)
        self._library.ringlab_calls(address(times), address(packed), len(calls), 1)
        return times

    def _stack(self, call: Call, memory: Buffers) -> int | None:
        """Make the call, and see how much stack it takes."""
        stack, packed = aligned(2 * self.stack_limit, 2**16), self._packed(call, memory)
        pointers = np.array(packed, np.uintp)
        return self._library.ringlab_stack(address(stack), len(stack), address(pointers)) or None

    def run(self, calls: Sequence[Call], buffers: Buffers) -> dict[str, NDArray[Any]]:
        memory = {name: _placed(array) for name, array in buffers.items()}
        self._times(calls, memory)
        return memory

    def observe(self, calls: Sequence[Call], buffers: Buffers) -> Observed:
        """Make and time the calls. They are repeated, so the first must set up any static data."""
        memory = {name: _placed(array) for name, array in buffers.items()}
        stacks = [self._stack(call, memory) for call in calls]
        samples: list[NDArray[np.uint64]] = []
        end = self._library.ringlab_nanoseconds() + _OBSERVE_NANOSECONDS
        while len(samples) < 3 or self._library.ringlab_nanoseconds() < end:
            samples.append(self._times(calls, {n: _placed(x) for n, x in buffers.items()}))
        costs = [
            self._measurement(times, stack, {call.symbol: times})
            for call, times, stack in zip(calls, np.transpose(samples), stacks, strict=True)
        ]
        return Observed(memory, costs, [])

    def timer(self, call: Call, buffers: Buffers) -> Timer:
        """A timer for a call that can be repeated on the same buffers."""
        memory = {name: _placed(buffers[name]) for name in call.buffers}
        return Timer(self._library, self._packed(call, memory), memory)

    def multiply(self, a: NDArray[Any], b: NDArray[Any]) -> NDArray[Any]:
        arrays = [aligned_rows(x) for x in (np.zeros_like(a), a, b)]
        self._library.ringlab_batch(*map(address, arrays), len(a), *(x.strides[0] for x in arrays))
        return arrays[0]

    def measure(self, buffers: Buffers) -> Measurement:
        memory = {n: _placed(buffers[n]) for n in ("c", "a", "b", "a_hat", "b_hat", "c_hat")}
        pointers = list(map(address, memory.values()))

        def sample(samples: int, repeats: int) -> Any:
            times = np.zeros((samples, 1 + len(_PARTS)), np.uint64)
            self._library.ringlab_time(address(times), samples, repeats, *pointers)
            return times / repeats

        sample(1, 1)
        start = self._library.ringlab_nanoseconds()
        sample(1, 1)
        once = max(1, self._library.ringlab_nanoseconds() - start)
        repeats = max(1, _SAMPLE_NANOSECONDS // once)
        samples = min(1001, max(5, _BUDGET_NANOSECONDS // (once * repeats)))
        whole, *parts = sample(samples, repeats).T
        stack = self._stack(Call("polymul", ["c", "a", "b"]), memory)
        return self._measurement(whole, stack, dict(zip(_PARTS, parts, strict=True)), repeats)

    def measure_calls(
        self, whole: Call, parts: Mapping[str, tuple[Call, int]], buffers: Buffers
    ) -> Measurement:
        """The cost of any call. Each stage in `parts` is a call that it makes, and how often."""
        memory = {name: _placed(array) for name, array in buffers.items()}
        calls, counts = zip((whole, 1), *parts.values(), strict=True)
        timers = [Timer(self._library, self._packed(call, memory)) for call in calls]
        samples: list[list[float]] = []
        end = self._library.ringlab_nanoseconds() + _BUDGET_NANOSECONDS
        while len(samples) < 5 or self._library.ringlab_nanoseconds() < end:
            samples.append([timer() for timer in timers])
        times, *shares = np.transpose(np.multiply(samples, counts))
        stack = self._stack(whole, memory)
        return self._measurement(times, stack, dict(zip(parts, shares, strict=True)))

    def _measurement(
        self, times: NDArray[Any], stack: int | None, parts: Buffers, repeats: int = 1
    ) -> Measurement:
        conditions = CC.version(), " ".join(self.flags)
        return timed(times, parts, stack, self._sizes, *conditions, repeats)

    @cached_property
    def elf(self) -> Elf:
        return Elf(self._path)

    @cached_property
    def _sizes(self) -> dict[str, Any]:
        """The bytes of static RAM, code and tables, without the harness. macOS gives none."""
        if sys.platform == "darwin":
            return dict.fromkeys(["static", "code", "tables"])
        elf, sizes = self.elf, {"static": 0, "code": 0}
        # The C runtime's own symbols start with an underscore, but for a flag and the CPU's probe.
        for symbol in {s.start: s for s in elf.symbols if s.size}.values():
            if not re.match(r"ringlab_|_|completed\.|\w*cpu_|\w*_features", symbol.name):
                if any(s.writable and symbol.start in s for s in elf.sections):
                    sizes["static"] += symbol.size
                if symbol.kind == "FUNC":
                    sizes["code"] += symbol.size
        return sizes | {"tables": sum(s.size for s in elf.sections if s.name == ".rodata")}
