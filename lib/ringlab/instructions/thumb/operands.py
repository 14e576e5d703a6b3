"""The operands of a Thumb instruction, from the disassembler's text.

A register is its name, a number is an `int`, and a list of registers is a `list` of names.
"""

import re
from dataclasses import dataclass, replace

from ringlab.instructions.addressing import Indexed
from ringlab.instructions.machine import split_operands
from ringlab.instructions.stops import Unknown

_ALIASES = {"sb": "r9", "sl": "r10", "fp": "r11", "ip": "r12"}


@dataclass(frozen=True)
class Shifted:
    register: str
    kind: str
    """lsl, lsr, asr, ror or rrx."""
    count: int


@dataclass(frozen=True)
class Address(Indexed[str, str | Shifted]):
    """An operand in brackets."""


type Operand = int | str | Shifted | Address | list[str]


def _register(text: str) -> str:
    if not re.fullmatch(r"[rsd]\d+|sp|lr|pc", name := _ALIASES.get(text, text)):
        raise Unknown(f"has the operand {text}, which is not in the table of instructions")
    return name


def _operand(text: str) -> Operand:
    if text.startswith("#"):
        if not re.fullmatch(r"#-?(0x[0-9a-f]+|\d+)", text):
            raise Unknown("has a constant that is no integer")
        return int(text[1:], 0)
    if text.startswith("{"):
        return [_register(name) for name in text[1:-1].split(", ")]
    if text.startswith("["):
        base, *offsets = parsed(text.rstrip("!")[1:-1])
        offset = offsets[0] if offsets else 0
        assert isinstance(base, str)
        assert isinstance(offset, int | str | Shifted)
        return Address(base, offset, updates=text.endswith("!"))
    return Address(_register(text[:-1]), updates=True) if text.endswith("!") else _register(text)


def parsed(text: str) -> list[Operand]:
    """Parse the operands. A shift, or an offset after an address, joins the operand before it."""
    operands: list[Operand] = []
    last = ""
    for word in split_operands(text):
        if shift := re.fullmatch(r"(lsl|lsr|asr|ror|rrx)(?: #(\w+))?", word):
            operands[-1] = Shifted(_register(last), shift[1], int(shift[2] or "1", 0))
        elif last.endswith("]") and isinstance(before := operands[-1], Address):
            offset = _operand(word)
            if not isinstance(offset, int):
                raise Unknown
            operands[-1] = replace(before, offset=offset, updates=True, after=True)
        else:
            operands.append(_operand(word))
        last = word
    return operands
