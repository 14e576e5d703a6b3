"""Capstone, which turns an instruction's bytes into text."""

import os
import sys
from functools import cache
from typing import Any

from ringlab.instructions.stops import Unknown


@cache
def disassembler(machine: str) -> Any:
    """Capstone's decoder for a machine, as pyelftools names it, or None for any other machine."""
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
    if machine == "AArch64":
        return capstone.Cs(capstone.CS_ARCH_ARM64, capstone.CS_MODE_ARM)
    return None


def disassembled(machine: str, code: bytes, address: int) -> tuple[int, str, str]:
    """The size, the mnemonic and the operands of the first instruction in these bytes."""
    for _, size, mnemonic, operands in disassembler(machine).disasm_lite(code, address, 1):
        return size, mnemonic, operands
    raise Unknown("is no instruction that the disassembler knows")
