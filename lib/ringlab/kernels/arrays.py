"""The short way from NumPy arrays to a host kernel: checks, reductions and the batch are all C."""

from collections.abc import Callable
from functools import cache, lru_cache
from math import prod
from typing import Any, NamedTuple

import _cffi_backend
import cffi
import numpy as np
from numpy.typing import NDArray

from ringlab.kernels.header import coefficient_type
from ringlab.rings.operands import product_type
from ringlab.rings.ring import Ring
from ringlab.targets import cache as kernel_cache
from ringlab.targets.host import Host, address, has_avx2
from ringlab.targets.tools import CC

_KINDS = [np.dtype(f"{sign}{size}") for size in (1, 2, 4, 8) for sign in "iu"]
"""The integer types that native/host/arrays.c reads, in the order of its `enum kind`."""

_FROM_BUFFER: Any = _cffi_backend.FFI().from_buffer
"""The `from_buffer` of compiled cffi modules. That of `cffi.FFI` takes twice as long."""

type _Form = tuple[np.dtype[Any], tuple[int, ...], tuple[int, ...]]
"""An array's type, shape and strides."""


class _Job(NamedTuple):
    """What native/host/arrays.c needs for arrays of one form, and the form of the result."""

    shape: tuple[int, ...]
    kind: np.dtype[Any]
    words: Any
    pointer: Callable[[NDArray[Any]], Any]


@cache
def _loaded() -> tuple[Any, Any]:
    flags = [*Host.flags, *kernel_cache.WARNINGS, "-shared", "-fno-strict-aliasing"]
    path = kernel_cache.build(CC, flags, kernel_cache.native("host/arrays.c"), ".so")
    ffi = cffi.FFI()
    ffi.cdef("int ringlab_products(int64_t *, char *, char *, char *);")
    return ffi, ffi.dlopen(str(path))


class ArrayPath:
    """Multiplies NumPy arrays with a host kernel, in one call of C for a whole batch.

    A call gives None for whatever is unusual or wrong. The caller then takes the slower way through
    `rings.operands`, which reads the operands or says what is wrong with them.
    """

    def __init__(self, library: Host, ring: Ring, small: bool, tail: int) -> None:
        self._ring, self._small, self._tail, self._library = ring, small, tail, library
        self._ffi, loaded = _loaded()
        self._products = loaded.ringlab_products
        self._job = lru_cache(maxsize=64)(self._plan)

    def _rows(self, form: _Form, centred: bool) -> list[int] | None:
        """The fields of `struct rows` for an array of this form, or None if C cannot read it."""
        kind, shape, strides = form
        if kind not in _KINDS or len(shape) not in (1, 2) or shape[-1] > self._ring.n:
            return None
        if 0 in shape or strides[-1] != kind.itemsize:
            return None
        low = -(self._ring.q // 2) if centred else 0
        row_stride = strides[0] if len(shape) == 2 else 0
        return [_KINDS.index(kind), shape[-1], row_stride, low]

    def _plan(self, a: _Form, b: _Form, c: _Form | None) -> _Job | None:
        q, n, word = self._ring.q, self._ring.n, coefficient_type(self._ring)
        counts = {form[1][0] for form in (a, b) if len(form[1]) == 2}
        shape = *counts, n
        kind = product_type(self._ring, a[0], b[0])
        c = c or (kind, shape, (kind.itemsize * n, kind.itemsize)[-len(shape) :])
        odd = bool(q % 2)
        rows = [
            self._rows(c, odd),
            self._rows(a, odd),
            self._rows(b, odd or (self._small and q > 2)),
        ]
        if len(counts) > 1 or None in rows or c[1] != shape or c[0] not in (word, np.int64):
            return None
        words = [self._library.function("polymul"), has_avx2(), q, _KINDS.index(word), n]
        words += [n + self._tail, self._small, max(counts, default=1)]
        words += [x for one in rows for x in one or ()]
        packed = all(steps[0] == one.itemsize * prod(sizes[1:]) for one, sizes, steps in (a, b, c))
        pointer = _FROM_BUFFER if packed else self._at
        return _Job(shape, kind, self._ffi.new("int64_t[]", words), pointer)

    def _at(self, array: NDArray[Any]) -> Any:
        return self._ffi.cast("char *", address(array))

    def __call__(
        self, a: NDArray[Any], b: NDArray[Any], out: NDArray[Any] | None
    ) -> NDArray[Any] | None:
        form = None if out is None else (out.dtype, out.shape, out.strides)
        job = self._job((a.dtype, a.shape, a.strides), (b.dtype, b.shape, b.strides), form)
        if job is None:
            return None
        shape, kind, words, pointer = job
        if out is None:
            out = np.empty(shape, kind)
        elif np.may_share_memory(out, a) or np.may_share_memory(out, b):
            return None
        return out if self._products(words, pointer(out), pointer(a), pointer(b)) else None
