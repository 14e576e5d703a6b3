"""What the two Arm targets share: a meter as a plugin of QEMU, and instructions as text."""

import os
import re
import sys
from collections.abc import Collection, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from ringlab.resources import NATIVE
from ringlab.targets import cache
from ringlab.targets.elf import Elf
from ringlab.targets.library import PUBLIC
from ringlab.targets.tools import CC, Tool

_FUNCTION, _MEASURED, _APART, _PUBLIC = 1, 4, 8, 16


def plugin(qemu: Tool, folder: str) -> Path:
    """The meter whose sources are in this folder of native/."""
    major = re.search(r"version (\d+)", qemu.version())
    # QEMU 9 dropped version 1 of the interface, and earlier ones know no other.
    version = 1 if major and int(major[1]) < 9 else 2
    flags = ["-std=c11", "-O2", "-fPIC", "-shared", "-fvisibility=hidden", *cache.WARNINGS]
    flags += [f"-DPLUGIN_VERSION={version}"]
    flags += ["-undefined", "dynamic_lookup"] if sys.platform == "darwin" else []
    sources = [f"{folder}/{path.name}" for path in (NATIVE / folder).glob("*.[ch]")]
    return cache.build(CC, flags, cache.native("qemu/qemu_plugin.h", *sources), ".so")


def marks(elf: Elf, measured: Collection[int], apart: bool) -> Iterator[tuple[int, int]]:
    """The addresses that a meter must know, each with an `enum mark`."""
    for symbol in elf.symbols:
        if symbol.kind == "FUNC":
            yield symbol.start, _FUNCTION | _PUBLIC * symbol.name.startswith(PUBLIC)
    for address in measured:
        yield address, _MEASURED | _APART * apart


@lru_cache
def _decoder(machine: str) -> Any:
    # conda-forge's capstone looks for its library under CONDA_PREFIX, and fails if that is unset.
    unset = "CONDA_PREFIX" not in os.environ
    os.environ.setdefault("CONDA_PREFIX", sys.base_prefix)
    try:
        import capstone
    finally:
        if unset:
            del os.environ["CONDA_PREFIX"]

    if machine == "ARM":
        return capstone.Cs(capstone.CS_ARCH_ARM, capstone.CS_MODE_THUMB | capstone.CS_MODE_MCLASS)
    if machine == "x64":
        return capstone.Cs(capstone.CS_ARCH_X86, capstone.CS_MODE_64)
    return capstone.Cs(capstone.CS_ARCH_ARM64, capstone.CS_MODE_ARM)


def numbered(text: str) -> str:
    """Thumb instructions with r9 to r12 under their numbers."""
    names = {"sb": "r9", "sl": "r10", "fp": "r11", "ip": "r12"}
    return re.sub(r"\w+", lambda word: names.get(word[0], word[0]), text)


def decode(elf: Elf, address: int) -> tuple[str, int]:
    """The instruction at this address as text, and its size."""
    code = elf.bytes_at(address, 15 if elf.machine == "x64" else 4)
    for _, size, mnemonic, operands in _decoder(elf.machine).disasm_lite(code, address, 1):
        return f"{mnemonic} {operands}".strip(), size
    return "an unknown instruction", 0


def disassemble(elf: Elf, address: int) -> str:
    """The instruction at this address, as text."""
    return decode(elf, address)[0]
