"""A program as it lies in memory: a static executable, or a shared library."""

from dataclasses import dataclass, replace
from typing import Self

from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile
from elftools.elf.enums import ENUM_RELOC_TYPE_AARCH64, ENUM_RELOC_TYPE_x64
from elftools.elf.relocation import RelocationSection

from ringlab.instructions.machine import Machine
from ringlab.instructions.memory import Memory, Region
from ringlab.instructions.stops import Stop
from ringlab.targets.elf import Elf

RESERVED = range(0x5000_0000, 0x7000_0000)
"""Addresses that we keep for other libraries' functions, the stack and the buffers."""
_STACK, _HIGH = range(0x6000_0000, 0x6080_0000), 0x7F00_0000_0000
_RELOCATIONS: dict[str, dict[object, str]] = {
    "x64": {n: name.removeprefix("R_X86_64_") for name, n in ENUM_RELOC_TYPE_x64.items()},
    "AArch64": {n: name.removeprefix("R_AARCH64_") for name, n in ENUM_RELOC_TYPE_AARCH64.items()},
}
_RELOCATIONS["AArch64"][1032] = "IRELATIVE"
_RUNTIME = {"frame_dummy", "__cpu_indicator_init", "init_cacheinfo", "init_have_lse_atomics"}
"""Constructors of the compiler and the C library, which set nothing that a kernel computes with."""
_CPU_FEATURES = sum(1 << bit for bit in [*range(11), 14, 16, 17])
_CPU_MODEL = bytes(12) + _CPU_FEATURES.to_bytes(4, "little")
"""What `__builtin_cpu_supports` reads, for a processor with AVX2, FMA and BMI2."""


@dataclass(frozen=True)
class Image:
    """A program's sections as regions of memory, after the loader's relocations."""

    elf: Elf
    regions: list[Region]
    imports: dict[int, str]
    """The addresses that stand for functions whose code the system chooses at run time."""
    unknown: frozenset[int] = frozenset()
    """Bytes of static data whose contents are not known, such as what an earlier call has left."""

    @classmethod
    def of(cls, elf: Elf) -> Self:
        sections = [one for one in elf.sections if not one.name.startswith(".tbss")]
        data = [bytearray(one.data or one.size) for one in sections]
        imports: dict[int, str] = {}
        patches = _relocations(elf, imports)
        patches += [(one.start, _CPU_MODEL) for one in elf.symbols if one.name == "__cpu_model"]
        for address, patch in patches:
            for section, own in zip(sections, data, strict=True):
                if address in section:
                    own[address - section.start : address - section.start + len(patch)] = patch
        regions = [
            Region(s.name, range(s.start, s.start + s.size), s.writable, bytes(own), s.executable)
            for s, own in zip(sections, data, strict=True)
        ]
        for region in regions:
            start, stop = region.addresses.start, region.addresses.stop
            if (start < RESERVED.stop and RESERVED.start < stop) or stop > _HIGH:
                raise Stop(f"has its section {region.name} where a proof keeps its stack")
            if region.name == ".ctors":
                raise Stop("has constructors of an old kind, which a proof does not run")
        unset = [at for one in regions if one.name.startswith(".noinit") for at in one.addresses]
        return cls(elf, regions, imports, frozenset(unset))

    @property
    def stack(self) -> range:
        """The addresses of the stack, which the buffers follow.

        On a 64-bit machine they lie above 2^32, so that code which truncates a pointer is not
        proved.
        """
        base = 0 if self.elf.machine == "ARM" else _HIGH
        return range(base + _STACK.start, base + _STACK.stop)

    def address(self, symbol: str) -> int:
        found = {one.start for one in self.elf.symbols if one.name == symbol}
        if len(found) != 1:
            raise Stop(f"needs the symbol {symbol}, of which the program has {len(found)}")
        return found.pop()

    def constructors(self, machine: type[Machine]) -> list[int]:
        """The addresses of the program's own functions that run before `main`."""
        size = machine.widths[machine.stack_pointer] // 8
        lists = [r.data or b"" for r in self.regions if r.name in (".preinit_array", ".init_array")]
        found = [
            int.from_bytes(data[at : at + size], "little")
            for data in lists
            for at in range(0, len(data), size)
        ]
        skipped = {one.start for one in self.elf.symbols if one.name in _RUNTIME}
        # A pointer to Thumb code has its lowest bit set, and a symbol's address does not.
        thumb_bit = 1 if size == 4 else 0
        return [one for one in found if one & ~thumb_bit not in skipped]

    def after(self, memory: Memory) -> Self:
        """The image with its static data as a call has left it."""
        regions, unknown = [], set[int]()
        for region in self.regions:
            assert region.data is not None
            data, addresses = bytearray(region.data), region.addresses
            written = [at for at in memory.cells if at in addresses] if region.writable else []
            for address in written:
                byte = memory.load(address, 8).known
                if byte is None:
                    unknown.add(address)
                else:
                    data[address - addresses.start] = byte
            regions.append(replace(region, data=bytes(data)))
        return replace(self, regions=regions, unknown=frozenset(unknown))


def _relocations(elf: Elf, imports: dict[int, str]) -> list[tuple[int, bytes]]:
    """The addresses at which the loader writes, each with its bytes.

    The program is loaded where it was linked. A function whose code is chosen at run time is added
    to `imports`.
    """
    patches = []
    with elf.path.open("rb") as stream:
        file = ELFFile(stream)
        for section in file.iter_sections():
            is_loaded = section["sh_flags"] & SH_FLAGS.SHF_ALLOC
            if not (isinstance(section, RelocationSection) and is_loaded):
                continue
            for one in section.iter_relocations():
                kind = _RELOCATIONS.get(elf.machine, {}).get(one["r_info_type"])
                if kind in ("RELATIVE", "IRELATIVE"):
                    value = one["r_addend"]
                elif kind in ("GLOB_DAT", "JUMP_SLOT", "64", "ABS64"):
                    symbol = file.get_section(section["sh_link"]).get_symbol(one["r_info_sym"])
                    value = symbol["st_value"] + one["r_addend"]
                    # The address of an indirect function is that of the code which chooses it.
                    if symbol["st_shndx"] == "SHN_UNDEF" or symbol["st_info"]["type"] == "STT_LOOS":
                        value = RESERVED.start + 16 * len(imports)
                        imports[value] = symbol.name
                else:
                    raise Stop(f"is in a program with a relocation of type {one['r_info_type']}")
                if kind == "IRELATIVE":
                    names = [s.name for s in elf.symbols if s.start == value and s.kind == "LOOS"]
                    imports[value] = min(names, key=len, default="a function of the C library")
                patches.append((one["r_offset"], (value % 2**64).to_bytes(8, "little")))
    return patches
