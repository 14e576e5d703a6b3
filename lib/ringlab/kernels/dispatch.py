"""A host library that takes its AVX2 path where the processor has one, and else portable C.

Each entry point in native/host/dispatch.c asks the C compiler's runtime which path to take.
"""

from dataclasses import replace

import numpy as np

from ringlab.kernels.header import HATS, Header, Layout
from ringlab.kernels.portable import portable
from ringlab.kernels.renaming import renamed
from ringlab.kernels.source import Source
from ringlab.strategies.strategy import Strategy
from ringlab.targets.cache import native
from ringlab.targets.host import has_avx2
from ringlab.targets.library import ALIGNMENT

IF_AVX2 = "#if defined(__x86_64__) && !defined(POLYMUL_NO_AVX2)"
"""The line that starts whatever is compiled only for the AVX2 path."""


def for_avx2(files: dict[str, str]) -> dict[str, str]:
    """The same files, which now compile for AVX2 with no flag, and elsewhere to nothing."""
    head = f'{IF_AVX2}\n#include "avx2_path.h"\n\n'
    return native("host/avx2_path.h") | {
        name: f"{head}{text}\nPOLYMUL_AVX2_END\n#endif\n" if name.endswith(".c") else text
        for name, text in files.items()
    }


def as_fallback(files: dict[str, str], prefix: str = "") -> dict[str, str]:
    """A portable kernel's files, under names that let them be linked beside tuned code.

    Its symbols then start with `polymul_portable`, and its header is portable.h. The names of its
    other files get this prefix.
    """
    names = {name: prefix + name for name in files}
    names |= {"polymul.h": "portable.h", "polymul.c": "portable.c"}
    return renamed(files, "polymul_portable", names)


def _sizes(tuned: Header, fallback: Source) -> dict[str, int]:
    """The bytes of each transformed value: whole vectors, with room for either path's layout."""
    sizes = {hat: max(tuned.layouts[hat].itemsize, fallback.layouts[hat].itemsize) for hat in HATS}
    if tuned.in_place:
        sizes["a_hat"] = sizes["c_hat"] = max(sizes["a_hat"], sizes["c_hat"])
    return {hat: size + -size % ALIGNMENT for hat, size in sizes.items()}


def _widened(layout: Layout, size: int) -> Layout:
    names = list(layout.names or ())
    formats = [layout[name] for name in names]
    return np.dtype({"names": names, "formats": formats, "itemsize": size, "aligned": True})


def with_fallback(strategy: Strategy, tuned: Source) -> Source:
    """Put AVX2 sources, and the same strategy as portable C, behind one set of entry points.

    The files are the same on every machine. The stages are those that this processor will run.
    """
    assert tuned.header
    fallback = portable(strategy)
    sizes = _sizes(tuned.header, fallback)
    portable_files = as_fallback(fallback.files, "portable_")
    files = for_avx2(tuned.files) | portable_files | native("host/dispatch.c")
    taken = tuned if has_avx2() else replace(fallback, why_portable="this processor has no AVX2")
    layouts = taken.layouts | {hat: _widened(taken.layouts[hat], sizes[hat]) for hat in HATS}
    stack = max(tuned.stack, fallback.stack) + sum(sizes.values())
    both = replace(taken, files=files, layouts=layouts, stack=stack, tail=tuned.tail)
    return both.with_header(replace(tuned.header, sizes=sizes))
