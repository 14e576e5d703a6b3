"""What the meters need to know of an ELF file: its sections, its symbols and its compiler."""

import io
import struct
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

from ringlab.errors import InputError

_KINDS = {0: "NOTYPE", 1: "OBJECT", 2: "FUNC", 6: "TLS", 10: "LOOS"}
_RESERVED = 0xFF00
"""From here on, a symbol's section number means that it is in none."""


@dataclass(frozen=True)
class Section:
    name: str
    start: int
    size: int
    data: bytes
    """The section's bytes in the file, of which .bss has none."""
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
    """One of the values of `_KINDS`, such as "FUNC" or "OBJECT"."""


def _symbols(file: ELFFile) -> Iterator[Symbol]:
    """The symbols. We unpack them ourselves, as pyelftools takes 0.1 s over a C library's."""
    table = file.get_section_by_name(".symtab")
    if not isinstance(table, SymbolTableSection):
        return
    names, order = table.stringtable.data(), "<" if file.little_endian else ">"
    wide, thumb = file.elfclass == 64, file.get_machine_arch() == "ARM"
    for at, *rest in struct.iter_unpack(order + ("IBxHQQ" if wide else "IIIBxH"), table.data()):
        info, section, start, size = rest if wide else rest[2:] + rest[:2]
        name, kind = names[at : names.index(0, at)].decode(errors="replace"), _KINDS.get(info & 15)
        # Names with $ mark Thumb code and data; bit 0 of a function's address does too.
        if name and not name.startswith("$") and kind and 0 < section < _RESERVED:
            if thumb and kind == "FUNC":
                start &= ~1
            yield Symbol(start, size, name, kind)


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
        self.symbols = sorted(_symbols(file))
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
        """An address for a message, such as "0x1234 (function+0x10)"."""
        symbol = self.nearest(address)
        return f"{address:#x}" + (f" ({symbol.name}+{address - symbol.start:#x})" if symbol else "")

    def bytes_at(self, address: int, size: int) -> bytes:
        """Up to `size` bytes that the file puts at this address."""
        for section in self.sections:
            if address in section:
                return section.data[address - section.start : address - section.start + size]
        return b""
