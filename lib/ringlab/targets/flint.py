"""FLINT's product and a fold, from Sage's own environment: the baseline on the host."""

import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, Self

import cffi
import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.errors import BuildError, MissingTool
from ringlab.targets import cache as kernel_cache
from ringlab.targets.host import Timer, address
from ringlab.targets.tools import CC

_DECLARATIONS = """
const char *ringlab_flint_version(void);
uintptr_t ringlab_flint_new(size_t, size_t, uintptr_t, uintptr_t, uintptr_t, size_t);
void ringlab_flint_free(uintptr_t);
void ringlab_flint_multiply(uintptr_t, uintptr_t);
void ringlab_calls(uintptr_t, uintptr_t, size_t, size_t);
uint64_t ringlab_nanoseconds(void);
uint64_t ringlab_ticks(void);
"""


@cache
def _library() -> tuple[Any, Any]:
    include, lib = Path(sys.base_prefix, "include"), Path(sys.base_prefix, "lib")
    flags = ["-O3", "-fPIC", "-shared", "-pthread", "-isystem", str(include)]
    flags += [f"-L{lib}", f"-Wl,-rpath,{lib}", "-lflint", *kernel_cache.WARNINGS]
    sources = kernel_cache.native("host/flint.c", "host/harness.c", "host/harness.h")
    try:
        path = kernel_cache.build(CC, flags, sources, ".so")
    except BuildError as error:
        raise MissingTool(
            "FLINT 3, the baseline for host kernels, was not found beside Sage. "
            f"Install it with: conda install -c conda-forge libflint\n{error}"
        ) from None
    ffi = cffi.FFI()
    ffi.cdef(_DECLARATIONS)
    return ffi, ffi.dlopen(str(path))


def version() -> str:
    ffi, library = _library()
    return f"FLINT {str(ffi.string(library.ringlab_flint_version()), 'ascii')}"


class Flint:
    """The product of a and b by FLINT, modulo q and a monic polynomial. Use it in a `with` block.

    The operands are converted once, so that `timer` times only the product and its fold.
    """

    def __init__(self, q: int, modulus: Sequence[int], a: Ints, b: Ints) -> None:
        ffi, self._library = _library()
        terms = [(e, -c % q) for e, c in enumerate(modulus[:-1]) if c]
        self._relation, self._c = np.array(terms, np.int64), np.zeros(len(modulus) - 1, np.int64)
        given = [(a % q).astype(np.int64), (b % q).astype(np.int64), self._relation]
        self._state = self._library.ringlab_flint_new(q, len(a), *map(address, given), len(terms))
        function = int(ffi.cast("uintptr_t", self._library.ringlab_flint_multiply))
        self.timer = Timer(self._library, [function, address(self._c), self._state, 0, 0])

    def product(self) -> Ints:
        """The coefficients of the product, in 0..q − 1."""
        self._library.ringlab_flint_multiply(address(self._c), self._state)
        return self._c.copy()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._library.ringlab_flint_free(self._state)
