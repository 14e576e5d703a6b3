"""A host library that takes its AVX2 path where the processor has one, and else portable C."""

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


def for_avx2(files: dict[str, str]) -> dict[str, str]:
    """The same files, which now compile for AVX2 with no flag, and elsewhere to nothing."""
    head = '#if defined(__x86_64__) && !defined(POLYMUL_NO_AVX2)\n#include "avx2_path.h"\n\n'
    return native("host/avx2_path.h") | {
        name: f"{head}{text}\nPOLYMUL_AVX2_END\n#endif\n" if name.endswith(".c") else text
        for name, text in files.items()
    }


def _sizes(tuned: Header, fallback: Source) -> dict[str, int]:
    """Whole vectors that hold either path's transformed values."""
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
    names = {name: f"portable_{name}" for name in fallback.files}
    names |= {"polymul.h": "portable.h", "polymul.c": "portable.c"}
    aside = renamed(fallback.files, "polymul_portable", names)
    files = for_avx2(tuned.files) | aside | native("host/dispatch.c")
    taken = tuned if has_avx2() else replace(fallback, why_portable="this processor has no AVX2")
    layouts = taken.layouts | {hat: _widened(taken.layouts[hat], sizes[hat]) for hat in HATS}
    stack = max(tuned.stack, fallback.stack) + sum(sizes.values())
    both = replace(taken, files=files, layouts=layouts, stack=stack, tail=tuned.tail)
    return both.with_header(replace(tuned.header, sizes=sizes))
