"""Finding a division whose operands depend on the function's, under QEMU.

A QEMU plugin cannot read registers. So two runs on different inputs log their registers side by
side, until a division in one differs from the same division in the other.
"""

import re
from collections.abc import Collection, Iterator

from ringlab.judge.running.register_log import States
from ringlab.judge.running.registers import LoggedRegister, of_division, skips
from ringlab.targets import qemu
from ringlab.targets.elf import Elf

_FEWEST_CALLS, _BUDGET = 2, 50_000
"""After _FEWEST_CALLS calls, the comparison ends once it has seen _BUDGET divisions."""
_DIVISION = re.compile(r"[usvf]div\w*(\.\w+)?")


class Divisions:
    """The divisions among the instructions that ran. `returned` is the address after each call."""

    def __init__(self, elf: Elf, ran: Collection[int], returned: int) -> None:
        self.returned = returned
        self.operands: dict[int, list[LoggedRegister]] = {}
        for address in ran:
            text = qemu.disassemble(elf, address)
            if _DIVISION.fullmatch(text.partition(" ")[0]):
                self.operands[address] = of_division(elf.machine, text)
        self.vectors = any(one.vector for some in self.operands.values() for one in some)

    def _values(self, states: States) -> Iterator[tuple[int, list[str]]]:
        """Each division's address and operands. One that its condition skips has no operands."""
        for address, state in states:
            if address in self.operands or address == self.returned:
                registers = [] if skips(state) else self.operands.get(address, [])
                yield address, [register.value(state) for register in registers]

    def first_dependent(self, one: States, other: States) -> tuple[int, int, bool] | None:
        """Find the first division that differs between two logs, if there is one.

        The result is its address, the number of calls before it, and whether one run skipped it. It
        raises TimeoutError or LookupError if the logs cannot tell.
        """
        calls = 0
        pairs = zip(self._values(one), self._values(other), strict=False)
        for seen, ((address, values), (other_address, others)) in enumerate(pairs, 1):
            # After a branch on the operands, the two are no longer the same division.
            if address != other_address:
                return None
            if values != others:
                return address, calls, not (values and others)
            if address == self.returned:
                calls += 1
                if calls >= _FEWEST_CALLS and seen > _BUDGET:
                    break
        if not calls:
            raise LookupError("QEMU wrote no log")
        return None
