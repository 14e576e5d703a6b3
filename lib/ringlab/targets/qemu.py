"""What the targets under QEMU share: a meter as a plugin of QEMU, and instructions as text."""

import re
import struct
import sys
from collections.abc import Collection
from pathlib import Path

from ringlab.instructions.disassembler import disassembler
from ringlab.resources import NATIVE
from ringlab.targets import cache
from ringlab.targets.elf import Elf
from ringlab.targets.library import PUBLIC
from ringlab.targets.tools import CC, Tool

# `enum mark` of native/qemu/program.h.
_FUNCTION, _HANDLER, _MEASURED, _APART, _PUBLIC = 1, 2, 4, 8, 16
# The oldest version of the plugin interface that QEMU accepts, from each of these releases on.
_INTERFACES = {(0, 0): 1, (9, 0): 2, (11, 1): 7}


def release(qemu: Tool) -> tuple[int, int]:
    """QEMU's version, such as (7, 2). A program that names none counts as the oldest."""
    found = re.search(r"version (\d+)\.(\d+)", qemu.version())
    return (int(found[1]), int(found[2])) if found else (0, 0)


def plugin(qemu: Tool, *sources: str) -> Path:
    """Build a plugin for this QEMU from these files of native/, and the headers of native/qemu/."""
    interface = max(number for first, number in _INTERFACES.items() if first <= release(qemu))
    flags = ["-std=c11", "-O2", "-fPIC", "-shared", "-fvisibility=hidden", *cache.WARNINGS]
    flags += [f"-DPLUGIN_VERSION={interface}"]
    if sys.platform == "darwin":
        flags += ["-undefined", "dynamic_lookup"]
    headers = (f"qemu/{path.name}" for path in (NATIVE / "qemu").glob("*.h"))
    return cache.build(CC, flags, cache.native(*sources, *headers), ".so")


def meter(qemu: Tool, target: str) -> Path:
    """Build the plugin in native/`target`/meter/."""
    own = (f"{target}/meter/{path.name}" for path in (NATIVE / target / "meter").glob("*.[ch]"))
    return plugin(qemu, *own, "qemu/program.c")


def description(
    elf: Elf, start: int, measured: Collection[int], apart: bool, handlers: Collection[int] = ()
) -> bytes:
    """The bytes of program.bin, which tells a meter about the program.

    They are `start`, which each meter reads in its own way, the sections, and the marked addresses.
    """
    parts = [struct.pack("=2Q", start, len(elf.sections))]
    for s in elf.sections:
        parts += [struct.pack("=4Q", s.start, s.size, s.writable, len(s.data)), s.data]
    functions = [symbol for symbol in elf.symbols if symbol.kind == "FUNC"]
    marks = [(f.start, _FUNCTION) for f in functions]
    marks += [(f.start, _PUBLIC) for f in functions if f.name.startswith(PUBLIC)]
    marks += [(address, _MEASURED | _APART if apart else _MEASURED) for address in measured]
    marks += [(address, _HANDLER) for address in handlers]
    return b"".join(parts + [struct.pack("=2Q", *mark) for mark in marks])


def numbered(text: str) -> str:
    """Thumb instructions, with the aliases sb, sl, fp and ip replaced by r9 to r12."""
    names = {"sb": "r9", "sl": "r10", "fp": "r11", "ip": "r12"}
    return re.sub(r"\w+", lambda word: names.get(word[0], word[0]), text)


def disassemble(elf: Elf, address: int) -> str:
    """The instruction at this address, as text."""
    code = elf.bytes_at(address, 15 if elf.machine == "x64" else 4)
    decoder = disassembler(elf.machine)
    if decoder:
        for _, _, mnemonic, operands in decoder.disasm_lite(code, address, 1):
            return f"{mnemonic} {operands}".strip()
    return "an unknown instruction"


def where(elf: Elf, address: int) -> str:
    """An instruction for a message, such as "`ldr r0, [r1]`, 0x1234 (function+0x10)".

    For a machine that we cannot disassemble, it is only the place.
    """
    place = elf.place(address)
    return f"`{disassemble(elf, address)}`, {place}" if disassembler(elf.machine) else place
