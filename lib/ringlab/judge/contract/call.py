"""Parsing the call that the user asks for, such as "ntt_fast(x, zetas)"."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from ringlab.errors import InputError
from ringlab.prover.core.contract import Global
from ringlab.report import excerpt

type Role = Literal["product", "transform", "base product"]

_NAME = r"[A-Za-z_]\w*"
_CALL = re.compile(rf"\s*(?:void\s+)?({_NAME})\s*(?:\((.*)\)\s*;?\s*)?", re.ASCII | re.S)
_TYPED = re.compile(
    rf"(?:const\s+)?(u?)int(8|16|32)_t\b[\s*]*({_NAME})\s*(?:\[\w*\]\s*)*", re.ASCII
)
_POLYNOMIALS = {"a": "a", "x": "a", "in": "a", "b": "b", "c": "c", "r": "c", "out": "c"}


class EntryType(NamedTuple):
    """The type of an array's entries."""

    bits: int
    signed: bool

    @property
    def span(self) -> tuple[int, int]:
        """The least and the greatest value of the type."""
        least = -(2 ** (self.bits - 1)) if self.signed else 0
        return least, least + 2**self.bits - 1

    def holds(self, span: tuple[int, int]) -> bool:
        return self.span[0] <= span[0] and span[1] <= self.span[1]

    def __str__(self) -> str:
        return f"{'' if self.signed else 'u'}int{self.bits}_t"


@dataclass(frozen=True)
class FunctionCall:
    role: Role
    symbol: str
    arguments: tuple[str | int | Global, ...] | None
    """The buffers "a", "b" and "c", integers and tables. None if only the name was given."""
    types: dict[str, EntryType]
    """The type of each buffer for which the call names one."""

    @property
    def tables(self) -> list[str]:
        return [one.symbol for one in self.arguments or () if isinstance(one, Global)]


def _argument(text: str, types: dict[str, EntryType]) -> str | int | Global:
    """Parse one argument. If it is a buffer with a type, add that to `types`."""
    with suppress(ValueError):
        return int(text, 0)
    name = text
    if typed := _TYPED.fullmatch(text):
        unsigned, bits, name = typed.groups()
        if name in _POLYNOMIALS:
            types[_POLYNOMIALS[name]] = EntryType(int(bits), signed=not unsigned)
    if not re.fullmatch(_NAME, name, re.ASCII):
        raise InputError(
            f"cannot read the argument {excerpt(text)}: write a, b or c, perhaps with a type as in "
            "int32_t *a, or else a table's name or an integer"
        )
    return _POLYNOMIALS.get(name, Global(name))


def parsed(role: Role, text: Any) -> FunctionCall:
    """Parse a function's name, alone or with its arguments."""
    found = _CALL.fullmatch(text) if isinstance(text, str) else None
    if not found:
        raise InputError(
            f"name the {role}'s function, such as f, or write its call, such as f(c, a, table), "
            f"not {excerpt(text)}"
        )
    types: dict[str, EntryType] = {}
    if found[2] is None:
        return FunctionCall(role, found[1], None, types)
    arguments = tuple(_argument(word.strip(), types) for word in found[2].split(","))
    needed = {"a"} if role == "transform" else {"a", "b"}
    if {"a", "b"}.intersection(arguments) != needed:
        takes = "its operand a (or x), and no b" if role == "transform" else "its operands a and b"
        raise InputError(f"a {role} takes {takes}, which {excerpt(text)} does not")
    return FunctionCall(role, found[1], arguments, types)


def call_text(symbol: str, arguments: tuple[str | int | Global, ...]) -> str:
    words = (one.symbol if isinstance(one, Global) else str(one) for one in arguments)
    return f"{symbol}({', '.join(words)})"
