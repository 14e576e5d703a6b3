"""Index formulas and loop bodies as C."""

import textwrap
from collections import Counter
from collections.abc import Iterable, Sequence

from ringlab.arithmetic.machine import Arithmetic, WrappingArithmetic
from ringlab.kernels.portable.unit import Unit, wide, word
from ringlab.operators.index import Atom, Index, Lookup, Loop, Within
from ringlab.operators.passes import Pass
from ringlab.operators.values import Add, Constant, Dot, Factor, Negate, Read, Value
from ringlab.strategies.reducing import Reduce

_WIDTH = 100
_SHORT_INT = 2**15 - 1
"""The largest int on an 8-bit processor."""


def _signed_sum(terms: Iterable[tuple[int, str]]) -> str:
    text = "".join(f" {'-' if sign < 0 else '+'} {term}" for sign, term in terms)
    return text[3:] if text.startswith(" +") else "-" + text[3:] if text else "0"


def _most(at: Index) -> int:
    """A bound on the absolute value of an index, and on that of each of its partial sums."""
    return abs(at.offset) + sum(abs(weight) * _most_of(one) for weight, one in at.terms)


def _most_of(one: Atom) -> int:
    if isinstance(one, Loop):
        return one.extent - 1
    if isinstance(one, Lookup):
        return max(map(abs, one.entries))
    left, right = _most(one.left), _most(one.right)
    return {"*": left * right, "%": right - 1, "/": left // max(1, one.right.offset)}[one.symbol]


def index(at: Index, unit: Unit) -> str:
    """An index formula as C, with casts wherever an int of 16 bits would overflow."""

    def grouped(inner: Index) -> str:
        text = index(inner, unit)
        return f"({text})" if " " in text else text

    def atom(one: Atom, alone: bool) -> str:
        if isinstance(one, Loop):
            return one.name
        if isinstance(one, Lookup):
            return f"{unit.table(one.name, 'int32_t', one.entries)}[{index(one.at, unit)}]"
        cast = "(int32_t)" if one.symbol == "*" and _most_of(one) > _SHORT_INT else ""
        text = f"{cast}{grouped(one.left)} {one.symbol} {grouped(one.right)}"
        return text if alone else f"({text})"

    def term(weight: int, one: Atom, first: bool) -> str:
        # Where an int may be too short, a cast of the first term widens the whole sum. A later
        # term needs its own cast only if it is too large itself.
        is_wide = _most(at) > _SHORT_INT if first else weight * _most_of(one) > _SHORT_INT
        text = atom(one, not is_wide) if weight == 1 else f"{weight} * {atom(one, False)}"
        return f"(int32_t){text}" if is_wide else text

    terms = [(w, term(abs(w), one, k == 0)) for k, (w, one) in enumerate(at.terms)]
    if at.offset:
        terms.append((at.offset, str(abs(at.offset))))
    return _signed_sum(terms)


def _condition(conditions: Sequence[Within], unit: Unit) -> str:
    tests = []
    for within in conditions:
        least, most = within.index.range()
        offset = within.index.offset
        text = index(within.index - offset, unit)
        if least < within.low:
            tests.append(f"{text} >= {within.low - offset}")
        if most >= within.high:
            tests.append(f"{text} < {within.high - offset}")
    return " && ".join(tests)


def nest(loops: Sequence[tuple[str, int]], statements: Sequence[str], depth: int = 1) -> str:
    """The statements inside loops from 0, indented. Loops that run once are left out."""
    lines = []
    for name, extent in loops:
        if extent > 1:
            lines.append("  " * depth + f"for (int {name} = 0; {name} < {extent}; {name}++)")
            depth += 1
    braces = bool(lines) and len(statements) > 1
    if braces:
        lines[-1] += " {"
    pad = "  " * depth
    for statement in statements:
        # Lines break between terms, not inside a product.
        glued = statement.replace(" * ", "\0*\0")
        wrapped = textwrap.wrap(
            glued,
            _WIDTH,
            initial_indent=pad,
            subsequent_indent=pad + "    ",
            break_long_words=False,
            break_on_hyphens=False,
        )
        lines += [line.replace("\0", " ") for line in wrapped]
    if braces:
        lines.append("  " * (depth - 1) + "}")
    return "\n".join(lines)


class _Body:
    """Prints a pass's values. Reductions, and values that are used twice, get a name."""

    def __init__(self, one: Pass, arithmetic: Arithmetic, unit: Unit, in_place: bool) -> None:
        self.arithmetic, self.unit = arithmetic, unit
        self.wraps = isinstance(arithmetic, WrappingArithmetic)
        self.names: dict[Value, str] = {}
        self.statements: list[str] = []
        uses = Counter(v for value in one.values for v in value.operands())
        uses.update(one.writes.values())
        # In place, everything is read before anything is written.
        early = in_place and len(one.writes) > 1
        counters = Counter[str]()
        for value in sorted(one.values, key=lambda value: not isinstance(value, Read)):
            is_read = isinstance(value, Read)
            shared = uses[value] > 1 and (is_read or bool(value.operands()))
            if shared or (is_read and early) or isinstance(value, Reduce):
                letter = "x" if is_read else "t"
                name = f"{letter}{counters[letter]}"
                counters[letter] += 1
                self.statements.append(f"{word(arithmetic)} {name} = {self.text(value)};")
                self.names[value] = name
        for at, value in one.writes.items():
            self.statements.append(
                f"{'x' if in_place else 'y'}[{index(at, unit)}] = {self.text(value)};"
            )

    def grouped(self, value: Value) -> str:
        bare = value in self.names or not (
            isinstance(value, Add | Negate)
            or (isinstance(value, Read) and value.when)
            or (isinstance(value, Dot) and self.wraps)
        )
        return self.text(value) if bare else f"({self.text(value)})"

    def product(self, factor: Factor, value: Value) -> tuple[int, str]:
        """The sign of a product by a constant, and the text of the rest."""
        if isinstance(factor, Constant):
            kind = word(self.arithmetic).removeprefix("u")
            table = self.unit.table(factor.name, kind, factor.entries)
            sign, text = 1, f"{table}[{index(factor.at, self.unit)}]"
        else:
            sign, text = factor, str(abs(factor))
        return sign, f"({wide(self.arithmetic)}){text} * {self.grouped(value)}"

    def text(self, value: Value) -> str:
        if value in self.names:
            return self.names[value]
        match value:
            case Read(at, when):
                entry = f"x[{index(at, self.unit)}]"
                return f"{_condition(when, self.unit)} ? {entry} : 0" if when else entry
            case Add(left, right, sign):
                first = self.text(left) if isinstance(left, Add) else self.grouped(left)
                if self.wraps and self.arithmetic.bits == 32:
                    first = f"(uint32_t){first}"
                return f"{first} {'+' if sign > 0 else '-'} {self.grouped(right)}"
            case Negate(operand, None):
                return f"-{self.grouped(operand)}"
            case Negate(operand, Within() as when):
                return f"({_condition([when], self.unit)} ? -1 : 1) * {self.grouped(operand)}"
            case Reduce(operand):
                return f"{self.unit.reduce(self.arithmetic)}({self.text(operand)})"
            case Dot(terms):
                total = _signed_sum(self.product(*term) for term in terms)
                return total if self.wraps else f"{self.unit.narrow(self.arithmetic)}({total})"
        return "0"


def pass_body(one: Pass, arithmetic: Arithmetic, unit: Unit, in_place: bool) -> str:
    loops = [(loop.name, loop.extent) for loop in one.loops]
    return nest(loops, _Body(one, arithmetic, unit, in_place).statements)
