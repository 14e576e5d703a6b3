"""polymul.h: ours, or one beside the user's files."""

import re
from pathlib import Path

from ringlab.errors import InputError
from ringlab.files.text import read_text
from ringlab.kernels.source import coefficient_type
from ringlab.rings.ring import Ring

_LONGEST_TAIL = 2**14
_COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*", re.S)


def header(ring: Ring) -> str:
    """polymul.h. Assembly may include it too."""
    return f"""\
#ifndef POLYMUL_H
#define POLYMUL_H
#define POLYMUL_Q {ring.q}
#define POLYMUL_N {ring.n}
#define POLYMUL_LEN {ring.n}
#ifndef __ASSEMBLER__
#include <stdint.h>
typedef {coefficient_type(ring)}_t polymul_t;
typedef polymul_t polymul_b_t;
void polymul(polymul_t *c, const polymul_t *a, const polymul_b_t *b);
#endif
#endif
"""


def _definitions(text: str, macro: str) -> set[str]:
    """There may be several, under #if. A number loses its brackets and its suffix."""
    found = re.findall(rf"^[ \t]*#[ \t]*define[ \t]+{macro}[ \t]+(.*\S)", text, re.M)
    return {re.sub(r"^\(?\s*(\w+?)[uUlL]*\s*\)?$", r"\1", value) for value in found}


def _check_types(path: Path, text: str, ring: Ring) -> None:
    """With entries of another width, a right kernel would be called wrong."""
    wanted = coefficient_type(ring)
    for name in "polymul_t", "polymul_b_t":
        widths = re.findall(rf"typedef\s+u?int(\d+)_t\s+{name}\s*;", text)
        structure = re.search(rf"}}\s*{name}\s*;", text)
        if structure or (widths and str(8 * wanted.itemsize) not in widths):
            what = "a structure" if structure else f"{widths[0]} bits wide"
            raise InputError(
                f"in {path}, {name} is {what}, and only arrays of {wanted}_t are judged "
                f"for {ring.name}"
            )


def own_length(path: Path, ring: Ring) -> int:
    """POLYMUL_LEN of the user's header, if that suits the ring. An exported kernel has one."""
    text = _COMMENT.sub(" ", read_text(path))
    for macro, value in ("POLYMUL_Q", ring.q), ("POLYMUL_N", ring.n):
        stated = _definitions(text, macro)
        if stated and all(map(str.isdecimal, stated)) and str(value) not in stated:
            raise InputError(
                f"{path} has {macro} {min(stated)}, and {ring.name} has {value}; "
                "name the right ring, or remove that header"
            )
    _check_types(path, text, ring)
    length, *others = _definitions(text, "POLYMUL_LEN") or {"POLYMUL_N"}
    length = str(ring.n) if length == "POLYMUL_N" else length
    if others or not length.isdecimal():
        raise InputError(f"{path} must define POLYMUL_LEN once, as a decimal number or POLYMUL_N")
    if not ring.n <= int(length) <= ring.n + _LONGEST_TAIL:
        raise InputError(f"{path} has POLYMUL_LEN {length}, which does not suit n = {ring.n}")
    return int(length)
