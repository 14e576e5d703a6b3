"""How QEMU's log shows the operands of a division, its condition and the stack pointer."""

import re
from typing import NamedTuple

from ringlab.targets import qemu

_IN_BLOCK = 0x06000C00
"""The bits of the Cortex-M4's status that count down an `it` block."""


class LoggedRegister(NamedTuple):
    pattern: re.Pattern[str]
    digits: int
    vector: bool

    def value(self, state: str) -> str:
        found = self.pattern.search(state)
        if not found:
            raise LookupError("QEMU's log does not show their registers")
        return found[1].replace(" ", "").replace(":", "")[-self.digits :]


def _logged(label: str, digits: int, vector: bool) -> LoggedRegister:
    """The low hexadecimal digits of a register in the log."""
    pattern = re.compile(rf"{label} ?=((?:[0-9a-f]{{8,16}}[ :]?)+)")
    return LoggedRegister(pattern, digits, vector)


def _arm(name: str) -> LoggedRegister:
    name = qemu.numbered(name).replace("lr", "r14")
    letter, number = name[0], int(name[1:])
    return _logged(f"{letter.replace('r', 'R')}{number:02}", 16, letter != "r")


def _aarch64(name: str) -> LoggedRegister:
    letter, number = name[0], int(name[1:].partition(".")[0])
    digits = {"w": 8, "x": 16, "h": 4, "s": 8, "d": 16}.get(letter, 16 if ".2s" in name else 32)
    return _logged(f"{'X' if letter in 'wx' else 'Q'}{number:02}", digits, letter not in "wx")


def of_division(machine: str, text: str) -> list[LoggedRegister]:
    """The registers that hold the dividend and the divisor of this instruction."""
    operands = text.partition(" ")[2].split(", ")[-2:]
    if machine == "ARM":
        return [_arm(name) for name in operands]
    return [_aarch64(name) for name in operands if name[1:] != "zr"]


def stack_pointer(machine: str) -> LoggedRegister:
    return _logged("R13" if machine == "ARM" else "SP", 16, vector=False)


def skips(state: str) -> bool:
    """Whether a Cortex-M4 in this state is in an `it` block whose condition does not hold."""
    found = re.search(r"XPSR=(\w+)", state)
    status = int(found[1], 16) if found else 0
    if not status & _IN_BLOCK:
        return False
    n, z, c, v = (bool(status >> bit & 1) for bit in (31, 30, 29, 28))
    tests = z, c, n, v, c and not z, n == v, n == v and not z, True
    # The tests are eq, cs, mi, vs, hi, ge, gt and al. A condition's lowest bit negates its test.
    test, negated = divmod(status >> 12 & 15, 2)
    holds = not tests[test] if negated else tests[test]
    return not holds
