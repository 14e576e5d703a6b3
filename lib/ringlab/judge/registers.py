"""Which registers hold the operands of a division, and how QEMU's log shows them."""

import re
from typing import NamedTuple

from ringlab.targets import qemu


class Register(NamedTuple):
    pattern: re.Pattern[str]
    digits: int
    vector: bool

    def value(self, state: str) -> str:
        found = self.pattern.search(state)
        if not found:
            raise LookupError("QEMU's log does not show their registers")
        return found[1].replace(" ", "").replace(":", "")[-self.digits :]


def _logged(label: str, digits: int, vector: bool) -> Register:
    """The low hexadecimal digits of a register in the log."""
    pattern = re.compile(rf"{label} ?=((?:[0-9a-f]{{8,16}}[ :]?)+)")
    return Register(pattern, digits, vector)


def _arm(name: str) -> Register:
    name = qemu.numbered(name).replace("lr", "r14")
    letter, number = name[0], int(name[1:])
    return _logged(f"{letter.replace('r', 'R')}{number:02}", 16, letter != "r")


def _aarch64(name: str) -> Register:
    letter, number = name[0], int(name[1:].partition(".")[0])
    digits = {"w": 8, "x": 16, "h": 4, "s": 8, "d": 16}.get(letter, 16 if ".2s" in name else 32)
    return _logged(f"{'X' if letter in 'wx' else 'Q'}{number:02}", digits, letter not in "wx")


def of_division(machine: str, text: str) -> list[Register]:
    """Its dividend and its divisor."""
    operands = text.partition(" ")[2].split(", ")[-2:]
    if machine == "ARM":
        return [_arm(name) for name in operands]
    return [_aarch64(name) for name in operands if name[1:] != "zr"]
