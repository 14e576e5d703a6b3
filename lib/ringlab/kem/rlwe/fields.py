"""Lists of numbers as bytes, and the samplers and the rounding that work on them."""

from collections.abc import Iterable
from hashlib import shake_128
from typing import Any


def brv(i: int, bits: int) -> int:
    """Reverse the low bits."""
    return int(f"{i:0{bits}b}"[::-1], 2)


def pack(fields: Iterable[Any], bits: int) -> bytes:
    """Fields of so many bits, the first one lowest."""
    text = "".join(f"{int(field):0{bits}b}"[::-1] for field in fields)
    return int(text[::-1], 2).to_bytes(len(text) // 8, "little")


def unpack(data: bytes, bits: int) -> list[int]:
    whole = int.from_bytes(data, "little")
    return [whole >> at & (1 << bits) - 1 for at in range(0, 8 * len(data), bits)]


def binomial(data: bytes, eta: int) -> list[int]:
    """Centred binomial noise: the ones among η bits, less those among the next η."""
    ones = [field.bit_count() for field in unpack(data, eta)]
    return [a - b for a, b in zip(ones[::2], ones[1::2], strict=True)]


def uniform(seed: bytes, bits: int, bound: int, count: int) -> list[int]:
    """The first fields of SHAKE-128 that are below the bound."""
    size, kept = 0, list[int]()
    while len(kept) < count:
        size += count * bits // 4
        kept = [field for field in unpack(shake_128(seed).digest(size), bits) if field < bound]
    return kept[:count]


def compress(residues: Iterable[Any], q: int, bits: int) -> bytes:
    """Round to multiples of q / 2^bits."""
    return pack((((int(y) << bits) + q // 2) // q % 2**bits for y in residues), bits)


def decompress(data: bytes, q: int, bits: int) -> list[int]:
    return [q * z + 2 ** (bits - 1) >> bits for z in unpack(data, bits)]


def split(data: bytes, *sizes: int) -> list[bytes]:
    """Pieces of these sizes, and then the rest."""
    pieces = []
    for size in sizes:
        pieces.append(data[:size])
        data = data[size:]
    return [*pieces, data]
