"""Recorded AVX2 routines as C. The C compiler allocates the registers, and sanitizers see all."""

from collections.abc import Sequence

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.compiler.ir.code import Access, Block
from ringlab.compiler.ir.routine import Routine
from ringlab.compiler.ir.values import Vector
from ringlab.compiler.machines.c_tables import table
from ringlab.targets.cache import native


def _words(vector: Vector) -> Ints:
    """A constant as 32-bit words, by iteration."""
    assert vector.table is not None
    return np.array(vector.table, f"<i{vector.bits // 8}", order="C").view("<i4").astype(np.int64)


class _Loop:
    """One block. What changes between iterations, other than by a stride, is in a row of words."""

    def __init__(self, block: Block, name: str) -> None:
        self.iterations, self.name = block.iterations, name
        self._names: dict[Vector, str] = {}
        self._offsets: dict[bytes, str] = {}
        self._columns: dict[str, list[Ints]] = {"fixed": [], "row": [], "lanes": []}
        self._body: list[str] = []
        for one in block.needed():
            at = self._address(one.access) if one.access else ""
            text = one.text.format(*map(self._value, one.operands), at=at)
            self._body.append(f"{text};" if one.result is None else self._let(one.result, text))

    def _let(self, vector: Vector, text: str) -> str:
        self._names[vector] = f"v{len(self._names)}"
        return f"__m256i {self._names[vector]} = {text};"

    def _column(self, kind: str, words: Ints) -> int:
        self._columns[kind].append(words)
        return len(self._columns[kind]) - 1

    def _value(self, vector: Vector) -> str:
        if vector not in self._names:
            words = _words(vector)
            if not words.any():
                text = "_mm256_setzero_si256()"
            elif len(words) == 1:
                text = f"LOAD(fixed + {8 * self._column('fixed', words)})"
            elif (words == words[:, :1]).all():
                text = f"BROADCAST32(row + {self._column('row', words[:, :1])})"
            else:
                text = f"LOAD(lanes + {8 * self._column('lanes', words)})"
            self._body.append(self._let(vector, text))
        return self._names[vector]

    def _address(self, access: Access) -> str:
        start = int(access.offsets[0])
        moved, steps = access.offsets - start, set(np.diff(access.offsets).tolist())
        if len(steps) > 1 and moved.tobytes() not in self._offsets:
            name = self._offsets[moved.tobytes()] = f"at{len(self._offsets)}"
            self._body.append(f"long {name} = row[{self._column('row', moved[:, None])}];")
        if not moved.any():
            return f"{access.buffer.name} + {start}"
        iteration = self._offsets[moved.tobytes()] if len(steps) > 1 else f"{sum(steps)} * turn"
        return f"{access.buffer.name} + ({iteration} + {start})"

    def _tables(self) -> dict[str, Ints]:
        return {kind: np.hstack(columns) for kind, columns in self._columns.items() if columns}

    def definitions(self) -> list[str]:
        return [
            table("int32_t", f"{self.name}_{kind}", words.ravel(), "static _Alignas(32) const")
            for kind, words in self._tables().items()
        ]

    def lines(self) -> list[str]:
        if not self._body:
            return []
        starts = []
        for kind, words in self._tables().items():
            row = f" + {words.shape[1]} * turn" if len(words) > 1 else ""
            starts.append(f"const int32_t *{kind} = opaque({self.name}_{kind}{row});")
        head = [
            "#pragma GCC unroll 1",
            f"  for (long turn = 0; turn < {self.iterations}; turn++) {{",
        ]
        return [*head, *(f"    {line}" for line in starts + self._body), "  }"]


def _function(routine: Routine) -> str:
    loops = [_Loop(block, f"{routine.symbol}_{i}") for i, block in enumerate(routine.blocks)]
    names = [buffer.name for buffer in routine.buffers]
    given = "void *" + ", const void *".join(f"given_{name}" for name in names)
    lines = [text for loop in loops for text in loop.definitions()]
    lines.append("/* " + "\n * ".join(routine.comment()) + " */")
    lines.append(f"void {routine.symbol}({given}) {{")
    lines += (f"  BYTES({name});" for name in names)
    lines += (f"  _Alignas(64) char {x.name}[{x.bytes}];" for x in routine.scratches)
    return "\n".join([*lines, *(line for loop in loops for line in loop.lines()), "}"])


def source(routines: Sequence[Routine]) -> dict[str, str]:
    """The files that define these routines."""
    head = '/* Generated: the stages, in AVX2 intrinsics. */\n#include "stages.h"'
    text = "\n\n".join([head, *map(_function, routines)]) + "\n"
    return native("host/stages.h") | {"stages.c": text}
