"""polymul.h: a kernel's interface, and what its caller must promise."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ringlab.kernels.comments import comment, paragraphs
from ringlab.rings.ring import Ring
from ringlab.strategies import display, tree
from ringlab.strategies.strategy import Strategy
from ringlab.targets.library import ALIGNMENT

type Layout = np.dtype[np.void]
"""A transformed value: a structure with one array for each leaf."""

HATS = "a_hat", "b_hat", "c_hat"
"""The names of the transformed operands, and of their product before the inverse transform."""

_ROWS = """
/* A transformed entry of a row or of a vector. */
#if defined(__AVR__)
#define POLYMUL_ENTRY
#else
#define POLYMUL_ENTRY __attribute__((aligned(32)))
#endif
typedef struct { polymul_a_hat hat; } POLYMUL_ENTRY polymul_a_entry;
typedef struct { polymul_b_hat hat; } POLYMUL_ENTRY polymul_b_entry;

#define POLYMUL_DOT {dot}
#if POLYMUL_DOT
/* c_hat = the sum of POLYMUL_COLUMNS products, given the first hats of two arrays of entries. */
void polymul_dot(polymul_c_hat *c_hat, const polymul_a_hat *a_hat, const polymul_b_hat *b_hat);
#endif
"""
_REUSED = """
/* polymul_matrix in two steps. Prepare {side} once, and then reuse it for every {other}. */
#define POLYMUL_{upper}_REUSED
typedef struct {{ polymul_{side}_entry entries[{count}POLYMUL_COLUMNS]; }} polymul_prepared;
void polymul_prepare(polymul_prepared *prepared, const polymul_t *{side});
void polymul_reuse(polymul_t *c, const polymul_prepared *prepared, const polymul_t *{other});
"""


def coefficient_type(ring: Ring) -> np.dtype[Any]:
    """The NumPy type of `polymul_t`, in which a kernel takes and gives coefficients."""
    largest = ring.q // 2 if ring.q % 2 else ring.q - 1
    return np.dtype(np.int16 if largest < 2**15 else np.int32)


def stride(ring: Ring, tail: int) -> int:
    """How many entries lie between the starts of two polynomials of a matrix."""
    length = ring.n + tail
    return length + -length % (ALIGNMENT // coefficient_type(ring).itemsize)


def most_terms(strategy: Strategy) -> int:
    """How many products can be summed before a lift would lose the integer."""
    lifts = tree.room(strategy.tree, strategy.workload).values()
    return min([2**31 - 1, *(terms for _, terms in lifts)])


@dataclass(frozen=True)
class Header:
    """All that polymul.h is written from. `text` gives the file."""

    strategy: Strategy
    """The strategy for which the code was made."""
    layouts: Mapping[str, Layout]
    tail: int
    asked: Strategy
    """The same chain with the user's workload, which may promise more than the code needs."""
    sizes: Mapping[str, int] = field(default_factory=dict)
    """The bytes of each transformed value, where a second path must find room in it too."""
    has_dot: bool = False
    """Whether one call sums the products of a matrix's row."""

    @property
    def in_place(self) -> bool:
        return self.layouts["a_hat"] == self.layouts["c_hat"]

    @property
    def terms(self) -> int:
        """`POLYMUL_TERMS`. The count for the code's wider operands holds for narrower ones too."""
        summed = min(self.asked.workload.columns, most_terms(self.asked))
        return max(most_terms(self.strategy), summed)

    def _structure(self, name: str) -> str:
        if name == "c_hat" and self.in_place:
            return "typedef polymul_a_hat polymul_c_hat;"
        layout, aligned = self.layouts[name], ""
        arrays = ((member, layout[member]) for member in layout.names or ())
        members = "".join(f"  {kind.base}_t {x}[{kind.shape[0]}];\n" for x, kind in arrays)
        if name in self.sizes:
            aligned = f"__attribute__((aligned({ALIGNMENT}))) "
            spare = self.sizes[name] - layout.itemsize
            if spare >= ALIGNMENT:
                members += f"  uint8_t spare[{spare}]; /* for the portable path */\n"
        return f"typedef struct {{\n{members}}} {aligned}polymul_{name};"

    def _promises(self) -> str:
        """The macros and comments that state the workload, if it is more than a plain product."""
        ring, workload, lines = self.asked.ring, self.asked.workload, list[str]()
        if workload.is_plain:
            return ""
        for side, promise in workload.promises.items():
            if promise.span:
                least, greatest = promise.ends(ring.q)
                lines.append(f"#define POLYMUL_{side.upper()}_MIN ({least})")
                lines.append(f"#define POLYMUL_{side.upper()}_MAX ({greatest})")
            if promise.weight:
                lines.append(f"#define POLYMUL_{side.upper()}_WEIGHT ({promise.weight})")
        if lines:
            note = (
                "The caller promises more: each coefficient is the residue of a value from MIN to "
                "MAX, and at most WEIGHT of a polynomial's are not zero. Nothing checks it, and "
                "other operands may give a wrong product."
            )
            lines = [paragraphs(note), *lines, ""]
        if workload.transformed:
            note = (
                "An operand that is TRANSFORMED holds the values that ntt.h defines, centred, in "
                "place of its coefficients. It stands for the polynomial with those values."
            )
            flags = (
                f"#define POLYMUL_{x.upper()}_TRANSFORMED {int(x in workload.transformed)}"
                for x in "ab"
            )
            lines += [paragraphs(note), *flags, ""]
        if workload.has_matrix_function:
            note = (
                "c = a * b for a matrix a, row after row, and vectors b and c. A polynomial starts "
                "every POLYMUL_STRIDE entries, and each is as polymul wants it."
            )
            lines += [
                f"#define POLYMUL_ROWS {workload.rows}",
                f"#define POLYMUL_COLUMNS {workload.columns}",
                f"#define POLYMUL_STRIDE {stride(ring, self.tail)}",
                "",
                paragraphs(note),
                "void polymul_matrix(polymul_t *c, const polymul_t *a, const polymul_b_t *b);",
                "",
            ]
        return "".join(f"{line}\n" for line in lines)

    def _rows(self) -> str:
        """The declarations that work on whole rows of a matrix's transformed entries."""
        workload = self.asked.workload
        if not workload.has_matrix_function or workload.transformed:
            return ""
        text = _ROWS.replace("{dot}", str(int(self.has_dot)))
        if side := workload.reused:
            other, count = ("b", "POLYMUL_ROWS * ") if side == "a" else ("a", "")
            text += _REUSED.format(side=side, upper=side.upper(), other=other, count=count)
        return text

    @property
    def text(self) -> str:
        strategy, ring = self.strategy, self.strategy.ring
        span = f"{-(ring.q // 2)}..{ring.q // 2}" if ring.q % 2 else f"0..{ring.q - 1}"
        if strategy.small:
            span += ";\n * those of b are -1, 0 or 1"
        chain = display.text(strategy.tree, strategy.workload)
        return f"""\
{comment(f"Generated by ringlab from this strategy:\n\n{chain}")}
#ifndef POLYMUL_H
#define POLYMUL_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {{
#endif

#define POLYMUL_Q {ring.q}
#define POLYMUL_N {ring.n}
#define POLYMUL_LEN {ring.n + self.tail}

typedef {coefficient_type(ring)}_t polymul_t;
typedef polymul_t polymul_b_t;

/* c = a * b. Coefficients come lowest degree first, and lie in {span}.
 * Buffers hold POLYMUL_LEN entries, are aligned to 32 bytes and do not overlap. Past POLYMUL_N,
 * the operands must be zero and c may be anything. */
void polymul(polymul_t *c, const polymul_t *a, const polymul_b_t *b);

{self._promises()}/* The same in parts, for transformed operands that are used more than once. */
{"\n".join(map(self._structure, HATS))}

/* Whether polymul_multiply may write its product over a. */
#define POLYMUL_IN_PLACE {int(self.in_place)}
/* The most products that one polymul_c_hat may sum, whatever the operands. */
#define POLYMUL_TERMS {self.terms}

void polymul_forward_a(polymul_a_hat *a_hat, const polymul_t *a);
void polymul_forward_b(polymul_b_hat *b_hat, const polymul_b_t *b);
/* c_hat = a_hat * b_hat */
void polymul_multiply(polymul_c_hat *c_hat, const polymul_a_hat *a_hat, const polymul_b_hat *b_hat);
/* c_hat += a_hat * b_hat, after a first polymul_multiply. */
void polymul_accumulate(polymul_c_hat *c_hat, const polymul_a_hat *a_hat,
                        const polymul_b_hat *b_hat);
/* This uses c_hat as working space. */
void polymul_inverse(polymul_t *c, polymul_c_hat *c_hat);
{self._rows()}
#ifdef __cplusplus
}}
#endif

#endif
"""
