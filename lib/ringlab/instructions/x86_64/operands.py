"""The operands of an x86-64 instruction, from the disassembler's text. A number is an `int`."""

import re
from dataclasses import dataclass

from ringlab.instructions.stops import Unknown

GENERAL = [*(f"r{x}" for x in ("ax", "cx", "dx", "bx", "sp", "bp", "si", "di", *range(8, 16)))]
_SIZES = {"byte": 8, "word": 16, "dword": 32, "qword": 64, "xmmword": 128, "ymmword": 256}


@dataclass(frozen=True)
class Register:
    name: str
    """The name of the whole register, such as rax or ymm0."""
    bits: int
    start: int = 0

    @property
    def is_vector(self) -> bool:
        return self.name[0] == "y"


@dataclass(frozen=True)
class Address:
    bits: int
    """The width of the access, which is 0 for `lea`."""
    terms: tuple[tuple[Register, int], ...]
    """Registers, each with its scale."""
    offset: int
    in_thread: bool = False
    """Whether it lies in the thread's own data, as fs:[0x28] does."""


type Operand = int | Register | Address


def _registers() -> dict[str, Register]:
    found = {f"xmm{n}": Register(f"ymm{n}", 128) for n in range(16)}
    found |= {f"ymm{n}": Register(f"ymm{n}", 256) for n in range(16)}
    for name in GENERAL:
        if (stem := name[1:]).isdigit():
            names = [name, f"{name}d", f"{name}w", f"{name}b"]
        else:
            names = [name, f"e{stem}", stem, f"{stem.removesuffix('x')}l"]
        found |= {own: Register(name, 64 >> i) for i, own in enumerate(names)}
    return found | {f"{x}h": Register(f"r{x}x", 8, 8) for x in "abcd"}


REGISTERS = _registers()


def _address(size: str, text: str, in_thread: bool, following: int) -> Address:
    terms, offset = [], 0
    for term in text.replace(" - ", " + -").split(" + "):
        name, _, scale = term.partition("*")
        if name == "rip":
            offset += following
        elif re.fullmatch(r"-?(0x[0-9a-f]+|\d+)", term):
            offset += int(term, 0)
        elif name in REGISTERS and REGISTERS[name].bits == 64:
            terms.append((REGISTERS[name], int(scale or 1)))
        elif name != "riz":
            raise Unknown(f"has {name} in an address, which is not in the table of instructions")
    return Address(_SIZES.get(size, 0), tuple(terms), offset, in_thread)


def parsed(text: str, following: int) -> list[Operand]:
    """Parse the operands. rip stands for `following`, the address of the next instruction."""
    operands: list[Operand] = []
    for word in filter(None, text.split(", ")):
        found = re.fullmatch(rf"(?:({'|'.join(_SIZES)}) ptr )?([cf]s:|es:)?\[(.*)\]", word)
        if found:
            operands.append(_address(found[1] or "", found[3], found[2] == "fs:", following))
        elif word in REGISTERS:
            operands.append(REGISTERS[word])
        elif re.fullmatch(r"-?(0x[0-9a-f]+|\d+)", word):
            operands.append(int(word, 0))
        else:
            raise Unknown(f"has the operand {word}, which is not in the table of instructions")
    return operands
