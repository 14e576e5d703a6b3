"""Lists of numbers as strings of bytes, and strings of bytes cut into their parts."""

from collections.abc import Iterable
from typing import Any


def pack(fields: Iterable[Any], bits: int) -> bytes:
    """Write each number in so many bits, the first one lowest. Zeros fill the last byte."""
    numbers = [int(field) for field in fields]
    whole = sum(number << bits * i for i, number in enumerate(numbers))
    return whole.to_bytes((bits * len(numbers) + 7) // 8, "little")


def unpack(data: bytes, bits: int) -> list[int]:
    """Undo `pack`. Any spare bits at the end count as one more field."""
    whole = int.from_bytes(data, "little")
    return [whole >> at & (1 << bits) - 1 for at in range(0, 8 * len(data), bits)]


def pieces(data: bytes, sizes: Iterable[int]) -> list[bytes]:
    """Cut consecutive pieces of these sizes from the start of the data."""
    found = []
    for size in sizes:
        found.append(data[:size])
        data = data[size:]
    return found


def split(data: bytes, *sizes: int) -> list[bytes]:
    """Cut pieces of these sizes, and add the rest of the data as a last piece."""
    return [*pieces(data, sizes), data[sum(sizes) :]]
