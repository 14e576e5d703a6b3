"""The linked program, and what can be said of an address in it."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path

from elftools.elf.elffile import ELFFile

from ringlab.errors import InputError
from ringlab.judge.building.build import Build, listed
from ringlab.prover.core.contract import Contract, Global
from ringlab.targets import metering, qemu

_DIVIDING = re.compile(r"__(aeabi_u?[ilfd]div|u?(div|mod)\w*[qhsdt][if]\d)")


class LinkedProgram:
    """A build's program. It finds the function and its tables, and describes addresses."""

    def __init__(self, build: Build) -> None:
        self.build, self.elf = build, build.elf
        symbol = build.call.symbol
        own = [one for one in self.elf.symbols if one.name == symbol]
        if own and all(one.kind == "OBJECT" for one in own):
            raise InputError(f"{symbol} is data, and must be a function")
        # A Cortex-M4 runs code from any of its memory.
        if own and self.elf.machine != "ARM" and not self.holds_code(own[0].start):
            raise InputError(f"{symbol} lies among data, where no code runs; put `.text` before it")
        self.entry = metering.address_of(self.elf, symbol)
        self.instruction = cache(self._instruction)

    def _table(self, name: str) -> int:
        found = {one.start for one in self.elf.symbols if one.name == name}
        if len(found) > 1:
            raise InputError(f"the program has {len(found)} symbols named {name}; rename the table")
        if not found:
            tables = self.build.tables()
            hint = f"They have {listed(tables, name)}. " if tables else ""
            raise InputError(
                f"the sources define no table named {name}. {hint}The operands are named a and b, "
                "and the result c."
            )
        return found.pop()

    def arguments(
        self, contract: Contract, buffers: Mapping[str, int], most: int, bits: int
    ) -> list[int]:
        """The call's arguments as unsigned words of `bits` bits.

        `buffers` gives each buffer's address, and `most` is how many arguments the target can pass.
        """
        if len(contract.arguments) > most:
            raise InputError(f"a call on this target can have at most {most} arguments")

        def word(one: str | int | Global) -> int:
            if isinstance(one, Global):
                return self._table(one.symbol)
            if isinstance(one, str):
                return buffers[one]
            if not -(2 ** (bits - 1)) <= one < 2**bits:
                raise InputError(f"the argument {one} does not fit a register of {bits} bits")
            return one

        return [word(one) % (1 << bits) for one in contract.arguments]

    @cached_property
    def _assembly(self) -> set[str]:
        return self.build.assembly()

    def is_assembly(self, address: int) -> bool:
        """Whether the address is in one of the user's files of assembly."""
        return bool(self._assembly) and self.function(address) in self._assembly

    def starts_compiled(self, address: int) -> bool:
        """Whether a function of C starts here, or the stub that leads to one of the C library."""
        if any("plt" in s.name and address in s for s in self.elf.sections):
            return True
        symbol = self.elf.nearest(address)
        if not symbol or symbol.start != address or symbol.kind != "FUNC":
            return False
        return not self.is_assembly(address)

    def holds_code(self, address: int) -> bool:
        return any(s.executable and address in s for s in self.elf.sections)

    @cached_property
    def _lines(self) -> list[tuple[range, str]]:
        """The addresses of each line of the user's sources, with its name, such as "mul.S:12"."""
        names = {unit.name for unit in self.build.sources.units}
        spans = []
        # Without line numbers a place still has its function, and the flags may ask for any format.
        with self.elf.path.open("rb") as stream, suppress(Exception):
            dwarf = ELFFile(stream).get_dwarf_info()
            for unit in dwarf.iter_CUs():
                name = Path(unit.get_top_DIE().get_full_path()).name
                # Text from a notebook names its cells with `#line`, and is called after the first.
                if name in names or name.startswith("Cell In["):
                    program = dwarf.line_program_for_CU(unit)
                    states = [entry.state for entry in program.get_entries() if entry.state]
                    first_file = 1 if program["version"] < 5 else 0
                    for one, following in pairwise(states):
                        file = program["file_entry"][one.file - first_file]
                        line = f"{Path(file.name.decode()).name}:{one.line}"
                        if not one.end_sequence:
                            spans.append((range(one.address, following.address), line))
        return spans

    def _instruction(self, address: int) -> str:
        """The instruction's text. It is empty outside the program, and always on the AVR."""
        if "AVR" in self.elf.machine or not self.elf.bytes_at(address, 1):
            return ""
        return qemu.numbered(qemu.disassemble(self.elf, address))

    def function(self, address: int) -> str:
        symbol = self.elf.nearest(address)
        return symbol.name if symbol else ""

    def divides(self, address: int) -> bool:
        """Whether the address is inside one of the compiler's routines for division."""
        return bool(_DIVIDING.match(self.function(address)))

    def where(self, address: int) -> str:
        """The address as a report shows it, such as "`ldr r0, [r1]` (mul.S:12, polymul+0x10)"."""
        if not (symbol := self.elf.nearest(address)):
            return f"{address:#x}" if address else "an unknown place"
        line = next((f"{line}, " for span, line in self._lines if address in span), "")
        place = f"{line}{symbol.name}+{address - symbol.start:#x}"
        text = self.instruction(address)
        return f"`{text}` ({place})" if text else place
