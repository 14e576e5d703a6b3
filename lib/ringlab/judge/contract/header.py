"""Writing polymul.h for the user's files, or reading the one that lies beside them."""

import re
from pathlib import Path
from typing import NamedTuple

from ringlab.errors import InputError
from ringlab.files.text import read_text
from ringlab.kernels.header import coefficient_type
from ringlab.rings.ring import Ring
from ringlab.rings.workload import Workload

_LONGEST_TAIL = 2**14
_COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*", re.S)
_TERNARY = "those of b are -1, 0 or 1"
"""The words by which an exported header promises a ternary b."""


class HeaderSettings(NamedTuple):
    """What polymul.h says of the arrays and the operands."""

    length: int
    """The entries of a polynomial's array, which is POLYMUL_LEN."""
    stride: int
    """The entries from the start of one polynomial of a matrix to the next."""
    workload: Workload


def our_header(ring: Ring, workload: Workload) -> str:
    """The text of polymul.h, which both C and assembly may include."""
    return f"""\
#ifndef POLYMUL_H
#define POLYMUL_H
#define POLYMUL_Q {ring.q}
#define POLYMUL_N {ring.n}
#define POLYMUL_LEN {ring.n}
#define POLYMUL_ROWS {workload.rows}
#define POLYMUL_COLUMNS {workload.columns}
#define POLYMUL_STRIDE {ring.n}
#ifndef __ASSEMBLER__
#include <stdint.h>
typedef {coefficient_type(ring)}_t polymul_t;
typedef polymul_t polymul_b_t;
void polymul(polymul_t *c, const polymul_t *a, const polymul_b_t *b);
#endif
#endif
"""


def _definitions(text: str, macro: str) -> set[str]:
    """Each value that a macro is given, perhaps under #if, without brackets or a suffix."""
    found = re.findall(rf"^[ \t]*#[ \t]*define[ \t]+{macro}[ \t]+(.*\S)", text, re.M)
    return {re.sub(r"^\(?\s*(-?\w+?)[uUlL]*\s*\)?$", r"\1", value) for value in found}


def own_header(path: Path, ring: Ring) -> HeaderSettings:
    """Read the user's polymul.h, such as an exported kernel's. It must suit the ring."""
    whole = read_text(path)
    text = _COMMENT.sub(" ", whole)
    for macro, value in ("POLYMUL_Q", ring.q), ("POLYMUL_N", ring.n):
        stated = _definitions(text, macro)
        if stated and all(map(str.isdecimal, stated)) and str(value) not in stated:
            raise InputError(
                f"{path} has {macro} {min(stated)}, and {ring.name} has {value}; "
                "name the right ring, or remove that header"
            )
    if re.search(r"}\s*polymul_(b_)?t\s*;", text):
        raise InputError(f"in {path}, an operand is a structure, and only arrays are judged")

    if _definitions(text, "POLYMUL_[AB]_TRANSFORMED"):
        raise InputError(
            f"in {path}, an operand arrives transformed, and only polynomials are judged"
        )

    def number(name: str, default: int) -> int:
        value, *others = _definitions(text, f"POLYMUL_{name}") or {str(default)}
        value = str(ring.n) if value == "POLYMUL_N" else value
        if others or not re.fullmatch(r"-?[0-9]{1,30}", value):
            raise InputError(
                f"{path} must define POLYMUL_{name} once, as a decimal number or POLYMUL_N"
            )
        return int(value)

    def span(side: str) -> tuple[int, int] | None:
        ends = number(f"{side}_MIN", 0), number(f"{side}_MAX", 0)
        return ends if any(ends) else None

    length = number("LEN", ring.n)
    stride = number("STRIDE", length)
    if not ring.n <= length <= stride <= ring.n + _LONGEST_TAIL:
        raise InputError(
            f"{path} has POLYMUL_LEN {length} and a stride of {stride}, "
            f"which do not suit n = {ring.n}"
        )
    workload = Workload(
        span("A"),
        span("B") or (1 if _TERNARY in whole else None),
        a_weight=number("A_WEIGHT", 0) or None,
        b_weight=number("B_WEIGHT", 0) or None,
        shape=(number("ROWS", 1), number("COLUMNS", 1)),
    )
    return HeaderSettings(length, stride, workload)
