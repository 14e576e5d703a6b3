"""The user's code, compiled and linked with a driver, and the places in it."""

import difflib
import re
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from elftools.elf.elffile import ELFFile

from ringlab.errors import BuildError, InputError
from ringlab.judge.sources import Sources
from ringlab.targets import metering, qemu
from ringlab.targets.elf import Elf
from ringlab.targets.tools import Tool

_LONGEST_MESSAGE = 6000
_DIVIDING = re.compile(r"__(aeabi_u?[ilfd]div|u?(div|mod)\w*[qhsdt][if]\d)")


class Program:
    """It lives in the folder `work`. The compiler runs in the user's, where their -I points."""

    def __init__(
        self,
        compiler: Tool,
        flags: Sequence[str],
        link: Sequence[str],
        sources: Sources,
        symbol: str,
        work: Path,
    ) -> None:
        self.compiler, self.flags, self.work, self.sources = compiler, list(flags), work, sources
        options = [f"-I{sources.header.parent}"]
        for folder in map(str, sources.folders):
            options += ["-iquote", folder, "-Xassembler", f"-I{folder}"]
        # Line numbers change no instruction, and fat objects keep their sizes readable.
        options += ["-gdwarf-2", *["-ffat-lto-objects"] * any("-flto" in flag for flag in flags)]
        self.objects = [work / f"{i}-{unit.stem}.o" for i, unit in enumerate(sources.units)]
        self.warnings = "\n".join(
            self._compile("-c", _operand(unit), *options, "-o", str(built))
            for unit, built in zip(sources.units, self.objects, strict=True)
        ).strip()
        # The driver comes first, so that the kernel's static data has nothing of ours behind it.
        link = [*link, *map(str, self.objects), f"-Wl,--require-defined={symbol}"]
        try:
            self._compile(*link, "-o", str(work / "program"))
        except BuildError as error:
            if "required symbol" not in str(error):
                raise
            raise InputError(self._missing(symbol)) from None
        self.elf = Elf(work / "program")
        self.entry = metering.address_of(self.elf, symbol)

    def _compile(self, *arguments: str) -> str:
        done = subprocess.run(
            [self.compiler.path(), *arguments, *self.flags],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
        )
        said = re.sub(rf"{re.escape(str(self.work))}/(\d+[/-]|include/)?", "", done.stderr).strip()
        said = re.sub(r"^/\S*/(ld): ", r"\1: ", said, flags=re.M)
        said = said[:_LONGEST_MESSAGE] + " …" * (len(said) > _LONGEST_MESSAGE)
        if done.returncode:
            raise BuildError(f"{self.compiler.command} failed:\n{said}")
        return said

    def _missing(self, symbol: str) -> str:
        names = {one.name for path in self.objects for one in Elf(path).symbols}
        hint = f"It must not be `static`, and assembly needs `.global {symbol}`."
        if symbol not in names and (close := difflib.get_close_matches(symbol, names, n=1)):
            hint = f"They have {close[0]}."
        return f"the sources define no global function named {symbol}. {hint}"

    @cached_property
    def _lines(self) -> list[tuple[range, str]]:
        names, spans = {unit.name for unit in self.sources.units}, []
        # Without line numbers a place still has its function, and the flags may ask for any format.
        with self.elf.path.open("rb") as stream, suppress(Exception):
            dwarf = ELFFile(stream).get_dwarf_info()
            for unit in dwarf.iter_CUs():
                if Path(unit.get_top_DIE().get_full_path()).name in names:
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


def _operand(path: Path) -> str:
    """So that no file's name reads as an option."""
    return f"./{path}" if str(path)[0] in "-@" else str(path)
