"""Which registers hold the operands of a division, and how QEMU's log shows them."""

import re
from typing import NamedTuple

from ringlab.targets import qemu


class Register(NamedTuple):
    pattern: re.Pattern[str]
    digits: slice
    vector: bool

    def value(self, state: str) -> str:
        found = self.pattern.search(state)
        if not found:
            raise LookupError("QEMU's log does not show their registers")
        return found[1].replace(" ", "").replace(":", "")[self.digits]


def _logged(label: str, digits: int, vector: bool = False, skipped: int = 0) -> Register:
    """The low hexadecimal digits of a register in the log."""
    pattern = re.compile(rf"{label} ?=((?:[0-9a-f]{{8,16}}[ :]?)+)")
    return Register(pattern, slice(-digits - skipped, -skipped or None), vector)


def _arm(name: str) -> Register:
    name = qemu.numbered(name).replace("lr", "r14")
    letter, number = name[0], int(name[1:])
    return _logged(f"{letter.replace('r', 'R')}{number:02}", 16, letter != "r")


def _aarch64(name: str) -> Register:
    letter, number = name[0], int(name[1:].partition(".")[0])
    digits = {"w": 8, "x": 16, "h": 4, "s": 8, "d": 16}.get(letter, 16 if ".2s" in name else 32)
    return _logged(f"{'X' if letter in 'wx' else 'Q'}{number:02}", digits, letter not in "wx")


def _x86(name: str, mnemonic: str) -> Register:
    if vector := re.fullmatch(r"([xy])mm(\d+)", name):
        digits = {"ss": 8, "sd": 16}.get(mnemonic[-2:], 32 if vector[1] == "x" else 64)
        return _logged(f"[XY]MM{int(vector[2]):02}", digits, True)
    if numbered := re.fullmatch(r"r(\d+)(\w?)", name):
        return _logged(f"R{numbered[1]}", {"": 16, "d": 8, "w": 4, "b": 2}[numbered[2]])
    if name[-1] in "lh":
        stem = name[:2] if len(name) == 3 else name[0] + "x"
        return _logged(f"R{stem.upper()}", 2, skipped=2 * (name[-1] == "h"))
    return _logged(f"R{name[-2:].upper()}", {"r": 16, "e": 8}.get(name[:-2], 4))


def of_division(machine: str, text: str) -> tuple[list[Register], list[Register]]:
    """Those to read before a division, and after it if its divisor is in memory."""
    mnemonic, _, rest = text.partition(" ")
    operands = rest.split(", ")
    if machine == "ARM":
        return [_arm(name) for name in operands[-2:]], []
    if machine == "AArch64":
        return [_aarch64(name) for name in operands[-2:] if name[1:] != "zr"], []
    if mnemonic.startswith("f"):
        return [], [_logged(f"FPR{n}", 16, True) for n in range(8)]
    results, names = operands[:1], operands[-2:]
    if mnemonic in ("div", "idiv"):
        size = rest.partition(" ")[0]
        digits = {"byte": 2, "word": 4, "dword": 8, "qword": 16}.get(size)
        digits = digits or len(("0" * 16)[_x86(rest, mnemonic).digits])
        results = {2: ["ax"], 4: ["ax", "dx"], 8: ["eax", "edx"], 16: ["rax", "rdx"]}[digits]
        names = [*results, rest]
    before = [_x86(name, mnemonic) for name in names if "[" not in name]
    return before, [_x86(name, mnemonic) for name in results if "[" in rest]
