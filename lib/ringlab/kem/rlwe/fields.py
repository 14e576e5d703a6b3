"""The samplers and the compression that Kyber and NewHope share, on fields of a few bits."""

from collections.abc import Iterable
from hashlib import shake_128
from typing import Any

from ringlab.kem.packing import pack, unpack


def brv(i: int, bits: int) -> int:
    """Reverse the low bits."""
    return int(f"{i:0{bits}b}"[::-1], 2)


def binomial(data: bytes, eta: int) -> list[int]:
    """Centred binomial noise: the ones among η bits, less those among the next η."""
    ones = [field.bit_count() for field in unpack(data, eta)]
    return [a - b for a, b in zip(ones[::2], ones[1::2], strict=True)]


def uniform(seed: bytes, bits: int, bound: int, count: int) -> list[int]:
    """Sample by rejection: keep the first `count` fields of SHAKE-128 that are below `bound`."""
    size, kept = 0, list[int]()
    while len(kept) < count:
        size += count * bits // 4
        kept = [field for field in unpack(shake_128(seed).digest(size), bits) if field < bound]
    return kept[:count]


def compress(residues: Iterable[Any], q: int, bits: int) -> bytes:
    """Round each residue to a multiple of q / 2^bits, and pack the multiples."""
    return pack((((int(y) << bits) + q // 2) // q % 2**bits for y in residues), bits)


def decompress(data: bytes, q: int, bits: int) -> list[int]:
    return [q * z + 2 ** (bits - 1) >> bits for z in unpack(data, bits)]
