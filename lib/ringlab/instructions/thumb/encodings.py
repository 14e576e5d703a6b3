"""Encodings that the disassembler reads as plain instructions, but that are unpredictable.

No assembler writes them. The disassembler ignores some of their bits, and repairs some of their
fields, so its text cannot be trusted for them.
"""

import re
from collections.abc import Sequence

from ringlab.instructions.thumb.operands import Address, Operand, Shifted

_RESERVED = re.compile(
    r"""
      01000101 00......                         # cmp in its form for high registers, without one
    | 01000111 .....(?!000)...                  # bx and blx, with a bit that must be 0
    | 1110101. ........ 1....... ........       # a shifted register, with such a bit
    | 11110111 ........ 0....... ........       # a bit field or a saturation, with one
    | 11110011 ........ 0....... ..1.....
    | 11110011 .010.... 0000.... 00.1....
    | 11111010 0....... 1111.... 11......       # an extension, with one
    | 11111000 .0111111 1111.... ........       # a prefetch of a literal, with one
    | 1111000. ........ 00(?!00)...... 00000000 # a constant that repeats a byte of 0
    | 11111010 10.1(....) 1111.... 10..(?!\1).... # rev, rbit and clz, whose two sources differ
    """,
    re.VERBOSE,
)
_SUMS = "add", "adds", "addw", "sub", "subs", "subw"
_SPECIAL = "sp", "pc"


def is_predictable(code: bytes, mnemonic: str, operands: Sequence[Operand]) -> bool:
    halves = [int.from_bytes(code[at : at + 2], "little") for at in range(0, len(code), 2)]
    if _RESERVED.fullmatch("".join(f"{half:016b}" for half in halves)):
        return False
    if len(halves) == 1:
        return mnemonic != "cmp" or "pc" not in operands
    fields = halves[1]
    last_bit, first_bit = fields & 31, fields >> 10 & 28 | fields >> 6 & 3
    if mnemonic in ("bfi", "bfc") and last_bit < first_bit:
        return False
    return all(_fits(mnemonic, operands, at, fields) for at in range(len(operands)))


def _fits(mnemonic: str, operands: Sequence[Operand], at: int, fields: int) -> bool:
    """Whether a 32-bit instruction, whose second half is `fields`, may have operand `at`."""
    match operands[at]:
        case "sp":
            return _takes_sp(mnemonic, operands, at)
        case "pc":
            return (mnemonic, at) in (("ldr", 0), ("addw", 1), ("subw", 1))
        case Shifted(register):
            return register not in _SPECIAL
        case Address("sp") if mnemonic in ("tbb", "tbh"):
            return False
        case Address(base, offset, updates):
            index = offset.register if isinstance(offset, Shifted) else offset
            return index not in _SPECIAL and not (base == "pc" and (updates or "str" in mnemonic))
        case list(names) if mnemonic[0] == "v":
            return fields & 255 == len(names) * (2 if names[0][0] == "d" else 1)
        case list(names):
            with_pc = "ldm" in mnemonic or mnemonic == "pop"
            return len(names) > 1 and ("pc" not in names or (with_pc and "lr" not in names))
    return True


def _takes_sp(mnemonic: str, operands: Sequence[Operand], at: int) -> bool:
    if mnemonic in _SUMS:
        last = operands[-1]
        small = not isinstance(last, Shifted) or (last.kind == "lsl" and last.count <= 3)
        return at == 1 or (at == 0 and operands[1] == "sp" and small)
    if mnemonic == "mov":
        return isinstance(operands[1], str) and operands[0] != operands[1]
    return at == 0 and bool(re.fullmatch(r"cm[pn]|ldr|str|v?(ld|st)m(ia|db)?", mnemonic))
