"""What Streamlined NTRU Prime and NTRU LPRime share, in Sage: rings, samplers and encodings."""

import hashlib
import struct
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ringlab.errors import InputError
from ringlab.kem.ntru_prime.encoding import MixedRadix
from ringlab.kem.scheme import Scheme
from ringlab.rings.ring import Ring

type Element = Any
"""An element of R/q or R/3, in Sage."""

HASH_BYTES = 32

_PREFIXES = {
    "inversion": ("invert",),
    "sorting": ("sort",),
    "sampling": ("sample", "randombytes"),
    "encoding": ("encode", "decode"),
    "hashing": ("hash", "sha512", "aes"),
    "other": ("crypto_kem", "encrypt", "decrypt", "confirm", "mem", "__"),
}


def hashed(domain: int, *parts: bytes) -> bytes:
    return hashlib.sha512(bytes([domain]) + b"".join(parts)).digest()[:HASH_BYTES]


def centred(a: Element) -> list[int]:
    return [int(c.lift_centered()) for c in a.list()]


def words(data: bytes) -> tuple[int, ...]:
    return struct.unpack(f"<{len(data) // 4}I", data)


def pack(values: Sequence[int], bits: int) -> bytes:
    whole = sum(value << bits * i for i, value in enumerate(values))
    return whole.to_bytes(-(-bits * len(values) // 8), "little")


def unpack(data: bytes, bits: int) -> list[int]:
    whole = int.from_bytes(data, "little")
    return [whole >> at & (1 << bits) - 1 for at in range(0, 8 * len(data), bits)]


def fields(data: bytes, sizes: Iterable[int]) -> list[bytes]:
    """The consecutive pieces of these sizes."""
    pieces = []
    for size in sizes:
        pieces.append(data[:size])
        data = data[size:]
    return pieces


@dataclass(frozen=True)
class NtruPrime(Scheme):
    """R/q = Z_q[x]/(x^p − x − 1), whose Short elements are ternary with w terms."""

    name: str
    w: int
    prefixes = _PREFIXES

    @cached_property
    def ring(self) -> Ring:
        return Ring(self.name)

    @property
    def p(self) -> int:
        return self.ring.n

    @property
    def q(self) -> int:
        return self.ring.q

    @cached_property
    def Rq(self) -> Any:
        return self.ring.sage()

    @cached_property
    def full(self) -> MixedRadix:
        return MixedRadix(self.p, self.q)

    @cached_property
    def rounded(self) -> MixedRadix:
        return MixedRadix(self.p, (self.q + 2) // 3)

    @property
    def small_bytes(self) -> int:
        return -(-self.p // 4)

    def short(self, data: bytes) -> Element:
        """From 4p random bytes. Sorting shuffles the coefficients, which lie in the low bits."""
        marked = (u & ~1 if i < self.w else u & ~2 | 1 for i, u in enumerate(words(data)))
        return self.Rq([u % 4 - 1 for u in sorted(marked)])

    def encode_small(self, a: Element) -> bytes:
        return pack([c + 1 for c in centred(a)], 2)

    def decode_small(self, data: bytes) -> list[int]:
        """As integers, which belong to either ring."""
        coefficients = [digit - 1 for digit in unpack(data, 2)[: self.p]]
        if 2 in coefficients:
            raise InputError(f"this is no secret key of {self.name}: a coefficient is not ternary")
        return coefficients

    def encode_full(self, a: Element) -> bytes:
        return self.full.encode([c + self.q // 2 for c in centred(a)])

    def decode_full(self, data: bytes) -> Element:
        return self.Rq([digit - self.q // 2 for digit in self.full.decode(data)])

    def encode_rounded(self, a: Element) -> bytes:
        """Of Round(a), which moves each coefficient to the nearest multiple of 3."""
        return self.rounded.encode([(c + self.q // 2 + 1) // 3 for c in centred(a)])

    def decode_rounded(self, data: bytes) -> Element:
        return self.Rq([3 * digit - self.q // 2 for digit in self.rounded.decode(data)])
