"""The operands of an AArch64 instruction, from the disassembler's text.

A number is an `int`, a condition is a `str`, and a list of registers is a `list`.
"""

import re
from dataclasses import dataclass, replace

from ringlab.instructions.addressing import Indexed
from ringlab.instructions.flags import CONDITIONS
from ringlab.instructions.machine import split_operands
from ringlab.instructions.stops import Unknown

_BITS = {"b": 8, "h": 16, "s": 32, "d": 64, "q": 128, "w": 32, "x": 64}
_ALIASES = {"fp": "x29", "lr": "x30", "sp": "xsp"}


@dataclass(frozen=True)
class Register:
    name: str
    """The name of the whole register: x0 to x30, sp, zr, or v0 to v31."""
    bits: int
    lane: int
    """The width of a lane, in bits. A scalar has one lane."""
    index: int | None = None
    """If it names one lane of a vector, that lane's number. `bits` is then the lane's."""

    @property
    def is_vector(self) -> bool:
        return self.name[0] == "v"


@dataclass(frozen=True)
class Modified:
    """A register or a constant that is extended, shifted, or both."""

    operand: Register | int
    kind: str
    count: int


@dataclass(frozen=True)
class Address(Indexed[Register, Register | Modified]):
    """An operand in brackets."""


type Operand = int | str | Register | Modified | Address | list[Register]


def _register(text: str) -> Register:
    text = _ALIASES.get(text, text)
    if found := re.fullmatch(r"([wx])(\d+|sp|zr)", text):
        name = f"x{found[2]}" if found[2].isdigit() else found[2]
        return Register(name, _BITS[found[1]], _BITS[found[1]])
    if found := re.fullmatch(r"([bhsdq])(\d+)", text):
        return Register(f"v{found[2]}", _BITS[found[1]], _BITS[found[1]])
    if found := re.fullmatch(r"(v\d+)\.(\d+)([bhsd])", text):
        return Register(found[1], int(found[2]) * _BITS[found[3]], _BITS[found[3]])
    if found := re.fullmatch(r"(v\d+)\.([bhsd])\[(\w+)\]", text):
        return Register(found[1], _BITS[found[2]], _BITS[found[2]], int(found[3], 0))
    raise Unknown(f"has the operand {text}, which is not in the table of instructions")


def _operand(text: str) -> Operand:
    if found := re.fullmatch(r"#(-?0x[0-9a-f]+)|#(-?\d+)", text):
        return int(found[1], 16) if found[1] else int(found[2])
    if found := re.fullmatch(r"\{ ?(.*?) ?\}(\[\w+\])?", text):
        return [_register(name + (found[2] or "")) for name in found[1].split(", ")]
    if text.startswith("["):
        base, *offsets = parsed(text.rstrip("!")[1:-1])
        offset = offsets[0] if offsets else 0
        assert isinstance(base, Register)
        assert isinstance(offset, int | Register | Modified)
        return Address(base, offset, updates=text.endswith("!"))
    return text if text in CONDITIONS else _register(text)


def parsed(text: str) -> list[Operand]:
    """Parse the operands. A shift, an extension or an offset joins the operand before it."""
    operands: list[Operand] = []
    for word in split_operands(text):
        before = operands[-1] if operands else None
        found = re.fullmatch(r"(lsl|lsr|asr|ror|msl|[su]xt[bhwx])(?: #(\w+))?", word)
        if found and isinstance(before, Register | int):
            operands[-1] = Modified(before, found[1], int(found[2] or "0", 0))
        elif isinstance(before, Address):
            offset = _operand(word)
            assert isinstance(offset, int | Register)
            operands[-1] = replace(before, offset=offset, updates=True, after=True)
        else:
            operands.append(_operand(word))
    return operands
