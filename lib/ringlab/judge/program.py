"""The program that is judged, and the places in it."""

import re
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from elftools.elf.elffile import ELFFile

from ringlab.errors import InputError
from ringlab.judge.build import Build
from ringlab.targets import metering, qemu

_DIVIDING = re.compile(r"__(aeabi_u?[ilfd]div|u?(div|mod)\w*[qhsdt][if]\d)")


class Program:
    def __init__(self, build: Build, symbol: str) -> None:
        self.build, self.elf = build, build.elf
        own = [one for one in self.elf.symbols if one.name == symbol]
        if own and all(one.kind == "OBJECT" for one in own):
            raise InputError(f"{symbol} is data, and must be a function")
        # A Cortex-M4 runs code from any of its memory.
        if own and self.elf.machine != "ARM" and not self.holds_code(own[0].start):
            raise InputError(f"{symbol} lies among data, where no code runs; put `.text` before it")
        self.entry = metering.address_of(self.elf, symbol)

    def holds_code(self, address: int) -> bool:
        return any(s.executable and address in s for s in self.elf.sections)

    @cached_property
    def _lines(self) -> list[tuple[range, str]]:
        names, spans = {unit.name for unit in self.build.sources.units}, []
        # Without line numbers a place still has its function, and the flags may ask for any format.
        with self.elf.path.open("rb") as stream, suppress(Exception):
            dwarf = ELFFile(stream).get_dwarf_info()
            for unit in dwarf.iter_CUs():
                name = Path(unit.get_top_DIE().get_full_path()).name
                # Text from a notebook names its cells with `#line`, and is called after the first.
                if name in names or name.startswith("Cell In["):
                    program = dwarf.line_program_for_CU(unit)
                    states = [entry.state for entry in program.get_entries() if entry.state]
                    for one, following in pairwise(states):
                        file = program["file_entry"][one.file - (program["version"] < 5)]
                        line = f"{Path(file.name.decode()).name}:{one.line}"
                        if not one.end_sequence:
                            spans.append((range(one.address, following.address), line))
        return spans

    def instruction(self, address: int) -> str:
        """Its text, if it is in the program. There is no disassembler for the AVR."""
        if "AVR" in self.elf.machine or not self.elf.bytes_at(address, 1):
            return ""
        return qemu.numbered(qemu.disassemble(self.elf, address))

    def function(self, address: int) -> str:
        symbol = self.elf.nearest(address)
        return symbol.name if symbol else ""

    def divides(self, address: int) -> bool:
        """Whether this is inside one of the compiler's routines for division."""
        return bool(_DIVIDING.match(self.function(address)))

    def where(self, address: int) -> str:
        """`ldr r0, [r1]` (mul.S:12, polymul+0x10)."""
        if not (symbol := self.elf.nearest(address)):
            return f"{address:#x}" if address else "an unknown place"
        line = next((f"{line}, " for span, line in self._lines if address in span), "")
        place, text = f"{line}{symbol.name}+{address - symbol.start:#x}", self.instruction(address)
        return f"`{text}` ({place})" if text else place
