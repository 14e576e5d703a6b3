"""A host library that takes its AVX2 path where the processor has one, and else portable C."""

import re
from dataclasses import replace

import numpy as np

from ringlab.kernels.portable import portable
from ringlab.kernels.source import Layout, Source
from ringlab.strategies.strategy import Strategy
from ringlab.targets.cache import native
from ringlab.targets.host import has_avx2
from ringlab.targets.library import ALIGNMENT

_HATS = "a_hat", "b_hat", "c_hat"


def for_avx2(files: dict[str, str]) -> dict[str, str]:
    """The same files, which now compile for AVX2 with no flag, and elsewhere to nothing."""
    head = '#if defined(__x86_64__) && !defined(POLYMUL_NO_AVX2)\n#include "avx2_path.h"\n\n'
    return native("host/avx2_path.h") | {
        name: f"{head}{text}\nPOLYMUL_AVX2_END\n#endif\n" if name.endswith(".c") else text
        for name, text in files.items()
    }


def _moved_aside(files: dict[str, str]) -> dict[str, str]:
    """The portable sources under names of their own."""
    names = {"polymul.h": "portable.h", "polymul.c": "portable.c"}
    names = {name: names.get(name, f"portable_{name}") for name in files}

    def moved(text: str) -> str:
        text = re.sub(r"\b\w+\.h\b", lambda found: names.get(found[0], found[0]), text)
        return text.replace("polymul", "polymul_portable").replace("POLYMUL", "POLYMUL_PORTABLE")

    return {names[name]: moved(text) for name, text in files.items()}


def _sizes(tuned: Source, fallback: Source) -> dict[str, int]:
    """Whole vectors that hold either path's transformed values."""
    sizes = {hat: max(s.layouts[hat].itemsize for s in (tuned, fallback)) for hat in _HATS}
    if "typedef polymul_a_hat polymul_c_hat;" in tuned.files["polymul.h"]:
        sizes["a_hat"] = sizes["c_hat"] = max(sizes["a_hat"], sizes["c_hat"])
    return {hat: size + -size % ALIGNMENT for hat, size in sizes.items()}


def _widened(layout: Layout, size: int) -> Layout:
    names = list(layout.names or ())
    formats = [layout[name] for name in names]
    return np.dtype({"names": names, "formats": formats, "itemsize": size, "aligned": True})


def _header(tuned: Source, sizes: dict[str, int]) -> str:
    text = tuned.files["polymul.h"]
    for hat, size in sizes.items():
        spare = size - tuned.layouts[hat].itemsize
        room = f"  uint8_t spare[{spare}]; /* for the portable path */\n" * (spare >= ALIGNMENT)
        end = f"}} __attribute__((aligned({ALIGNMENT}))) polymul_{hat};"
        text = text.replace(f"}} polymul_{hat};", room + end)
    return text


def with_fallback(strategy: Strategy, tuned: Source) -> Source:
    """Put AVX2 sources, and the same strategy as portable C, behind one set of entry points.

    The files are the same on every machine. The stages are those that this processor will run.
    """
    fallback = portable(strategy)
    sizes = _sizes(tuned, fallback)
    files = for_avx2(tuned.files) | _moved_aside(fallback.files) | native("host/dispatch.c")
    files["polymul.h"] = _header(tuned, sizes)
    taken = tuned if has_avx2() else replace(fallback, why_portable="this processor has no AVX2")
    layouts = taken.layouts | {hat: _widened(taken.layouts[hat], sizes[hat]) for hat in _HATS}
    stack = max(tuned.stack, fallback.stack) + sum(sizes.values())
    return replace(taken, files=files, layouts=layouts, stack=stack, tail=tuned.tail)
