"""The memory operand of Thumb and of AArch64."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Indexed[Base, Offset]:
    """A base register, and an offset that is a constant or is read from a register."""

    base: Base
    offset: int | Offset = 0
    updates: bool = False
    """Whether the base then moves by the offset."""
    after: bool = False
    """Whether the access is at the base itself, and the offset is only added afterwards."""
