"""What Streamlined NTRU Prime and NTRU LPRime share, in Sage: rings, samplers and encodings."""

import hashlib
import struct
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ringlab.errors import InputError
from ringlab.kem.ntru_prime.encoding import MixedRadixEncoding
from ringlab.kem.packing import pack, unpack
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
    def full(self) -> MixedRadixEncoding:
        return MixedRadixEncoding(self.p, self.q)

    @cached_property
    def rounded(self) -> MixedRadixEncoding:
        return MixedRadixEncoding(self.p, (self.q + 2) // 3)

    @property
    def small_bytes(self) -> int:
        return -(-self.p // 4)

    def short(self, data: bytes) -> Element:
        """Sample a Short element from 4p random bytes.

        The low two bits of each word are set to a coefficient, and sorting the words shuffles them.
        """
        marked = (u & ~1 if i < self.w else u & ~2 | 1 for i, u in enumerate(words(data)))
        return self.Rq([u % 4 - 1 for u in sorted(marked)])

    def encode_small(self, a: Element) -> bytes:
        return pack([c + 1 for c in centred(a)], 2)

    def decode_small(self, data: bytes) -> list[int]:
        """Decode ternary coefficients as integers, since both R/q and R/3 may need them."""
        coefficients = [digit - 1 for digit in unpack(data, 2)[: self.p]]
        if 2 in coefficients:
            raise InputError(f"this is no secret key of {self.name}: a coefficient is not ternary")
        return coefficients

    def encode_full(self, a: Element) -> bytes:
        return self.full.encode([c + self.q // 2 for c in centred(a)])

    def decode_full(self, data: bytes) -> Element:
        return self.Rq([digit - self.q // 2 for digit in self.full.decode(data)])

    def encode_rounded(self, a: Element) -> bytes:
        """Encode Round(a), which moves each coefficient to the nearest multiple of 3."""
        return self.rounded.encode([(c + self.q // 2 + 1) // 3 for c in centred(a)])

    def decode_rounded(self, data: bytes) -> Element:
        return self.Rq([3 * digit - self.q // 2 for digit in self.rounded.decode(data)])
