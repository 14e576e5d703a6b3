"""One C file in the making: its tables, reductions and functions, each written once."""

import re
import unicodedata
from collections.abc import Iterable

from ringlab.arithmetic.machine import Arithmetic, MontgomeryArithmetic, WrappingArithmetic
from ringlab.arithmetic.reductions import Montgomery, nearest
from ringlab.compiler.machines.c_tables import table
from ringlab.kernels.comments import comment


def word(arithmetic: Arithmetic) -> str:
    """The C type of this arithmetic's words."""
    kind = "uint" if isinstance(arithmetic, WrappingArithmetic) else "int"
    return f"{kind}{arithmetic.bits}_t"


def wide(arithmetic: Arithmetic) -> str:
    """The C type of this arithmetic's sums of products."""
    if isinstance(arithmetic, WrappingArithmetic):
        return "uint32_t"
    short = isinstance(arithmetic, MontgomeryArithmetic) and arithmetic.bits == 16
    return "int32_t" if short else "int64_t"


def _identifier(title: str) -> str:
    head = re.split(r" modulo | ↔ ", title)[0].replace("'", "").replace(", degree", "")
    letters = unicodedata.normalize("NFKD", head.lower())
    return "_".join(re.findall(r"[a-z][a-z0-9]*|(?<=\W)[0-9]+", letters)).lstrip("0123456789_")


class Unit:
    """A translation unit of C. Its methods give names, and `text` gives their definitions."""

    def __init__(self) -> None:
        self._reductions: dict[str, str] = {}
        self._tables: dict[str, tuple[str, tuple[int, ...]]] = {}
        self._functions: dict[tuple[str, str], str] = {}
        self._notes: dict[str, tuple[str, int | None]] = {}
        self._taken = {"centre", "positive", "polymul", "copy", "x", "y", "a", "b", "c"}

    def _fresh(self, title: str, numbered: bool = False) -> str:
        stem = _identifier(title) or "pass"
        # A lone word could be a keyword, or a name that the compiler reserves.
        name, n = f"{stem}_1" if numbered or "_" not in stem else stem, 1
        while name in self._taken:
            n += 1
            name = f"{stem}_{n}"
        self._taken.add(name)
        return name

    def table(self, title: str, kind: str, entries: Iterable[int]) -> str:
        """The name of a table with these entries. One that starts with them will do."""
        values = tuple(map(int, entries))
        for name, (other_kind, other) in self._tables.items():
            if kind == other_kind and values[: len(other)] == other[: len(values)]:
                self._tables[name] = kind, max(values, other, key=len)
                return name
        name = self._fresh(title, numbered=True)
        self._tables[name] = kind, values
        return name

    def function(self, title: str, parameters: str, body: str, worst: int | None) -> str:
        """The name of a function with this body. `worst` bounds its results' absolute values."""
        if (parameters, body) not in self._functions:
            self._functions[parameters, body] = self._fresh(title)
        name = self._functions[parameters, body]
        title, before = self._notes.get(name, (title, 0))
        self._notes[name] = title, None if worst is None else max(worst, before or 0)
        return name

    def _reduction(self, name: str, result: str, argument: str, call: str) -> str:
        self._taken.add(name)
        self._reductions[name] = f"static inline {result} {name}({argument} a) {{ return {call}; }}"
        return name

    def centre(self, m: int) -> str:
        """The function that gives the exact centred residue."""
        drop = m.bit_length() - 2
        call = f"centre(a, {m}, {nearest(1 << (drop + 32), m)}, {drop})"
        return self._reduction(f"centre_{m}", "int32_t", "int64_t", call)

    def reduce(self, arithmetic: Arithmetic) -> str:
        """The function that makes a word small."""
        m, bits, kind = arithmetic.modulus, arithmetic.bits, word(arithmetic)
        if not isinstance(arithmetic, MontgomeryArithmetic):
            return self.centre(m)
        call = f"barrett{bits}(a, {m}, {arithmetic.barrett.multiplier}, {arithmetic.barrett.shift})"
        return self._reduction(f"barrett{bits}_{m}", kind, kind, call)

    def narrow(self, arithmetic: Arithmetic) -> str:
        """The function that turns a sum of products into a word; none where words wrap."""
        m, bits = arithmetic.modulus, arithmetic.bits
        if isinstance(arithmetic, MontgomeryArithmetic):
            call = f"montgomery{bits}(a, {m}, {Montgomery(m, bits).inverse})"
            return self._reduction(f"mont{bits}_{m}", word(arithmetic), wide(arithmetic), call)
        return "" if isinstance(arithmetic, WrappingArithmetic) else self.centre(m)

    def text(self) -> str:
        """All the definitions, in an order that compiles."""
        blocks = ["\n".join(self._reductions.values())]
        for name, (kind, values) in self._tables.items():
            blocks.append(table(kind, name, values, "static const IN_FLASH"))
        for (parameters, body), name in self._functions.items():
            title, worst = self._notes[name]
            note = title + ("." if worst is None else f". Out: at most {worst} in absolute value.")
            blocks.append(f"{comment(note)}\nstatic void {name}({parameters}) {{\n{body}\n}}")
        return "\n\n".join(filter(None, blocks))
