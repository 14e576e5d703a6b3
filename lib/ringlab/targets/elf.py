"""What the meters need to know of an ELF file: its sections, its symbols and its compiler."""

import io
from bisect import bisect_right
from dataclasses import dataclass
from pathlib import Path

from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

from ringlab.errors import InputError


@dataclass(frozen=True)
class Section:
    name: str
    start: int
    size: int
    data: bytes
    """Empty for .bss."""
    writable: bool
    executable: bool

    def __contains__(self, address: int) -> bool:
        return self.start <= address < self.start + self.size


@dataclass(frozen=True, order=True)
class Symbol:
    start: int
    size: int
    name: str
    kind: str
    """"FUNC", "OBJECT" or "NOTYPE"."""


class Elf:
    """A program or an object file, read once."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            with path.open("rb") as stream:
                if stream.read(4) != b"\x7fELF":
                    raise InputError(f"{path} is not an ELF file")
            self._read(ELFFile(io.BytesIO(path.read_bytes())))
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from None
        except InputError:
            raise
        except Exception as error:  # On damaged headers, pyelftools raises errors of every kind.
            raise InputError(f"{path} is a damaged ELF file: {error}") from None

    def _read(self, file: ELFFile) -> None:
        self.machine: str = file.get_machine_arch()
        self.is_program: bool = file["e_type"] == "ET_EXEC"
        self.entry: int = file["e_entry"]
        self.sections = [
            Section(
                section.name,
                section["sh_addr"],
                section["sh_size"],
                b"" if section["sh_type"] == "SHT_NOBITS" else section.data(),
                bool(section["sh_flags"] & SH_FLAGS.SHF_WRITE),
                bool(section["sh_flags"] & SH_FLAGS.SHF_EXECINSTR),
            )
            for section in file.iter_sections()
            if section["sh_flags"] & SH_FLAGS.SHF_ALLOC and section["sh_size"]
        ]
        comment = file.get_section_by_name(".comment")
        self.compiler = comment.data().split(b"\0")[0].decode(errors="replace") if comment else ""
        table = file.get_section_by_name(".symtab")
        self.symbols: list[Symbol] = []
        for symbol in table.iter_symbols() if isinstance(table, SymbolTableSection) else ():
            kind = str(symbol["st_info"]["type"]).removeprefix("STT_")
            # Names with $ mark Thumb code and data; bit 0 of a function's address does too.
            named = symbol.name and not symbol.name.startswith("$")
            if named and isinstance(symbol["st_shndx"], int) and kind not in ("SECTION", "FILE"):
                start = symbol["st_value"] & ~int(kind == "FUNC" and self.machine == "ARM")
                self.symbols.append(Symbol(start, symbol["st_size"], symbol.name, kind))
        self.symbols.sort()
        self._sized = [symbol for symbol in self.symbols if symbol.size]

    def covering(self, address: int) -> Symbol | None:
        """The function or object that this byte belongs to."""
        index = bisect_right(self._sized, address, key=lambda symbol: symbol.start) - 1
        found = self._sized[index] if index >= 0 else None
        return found if found and address < found.start + found.size else None

    def nearest(self, address: int) -> Symbol | None:
        """The covering symbol, or for code without sizes the last label before the address."""
        index = bisect_right(self.symbols, address, key=lambda symbol: symbol.start) - 1
        label = self.symbols[index] if index >= 0 else None
        inside = label and any(address in s and label.start in s for s in self.sections)
        return self.covering(address) or (label if inside else None)

    def place(self, address: int) -> str:
        """0x1234 (function+0x10)."""
        symbol = self.nearest(address)
        return f"{address:#x}" + (f" ({symbol.name}+{address - symbol.start:#x})" if symbol else "")

    def bytes_at(self, address: int, size: int) -> bytes:
        """What the file puts there, if anything."""
        for section in self.sections:
            if address in section:
                return section.data[address - section.start : address - section.start + size]
        return b""
