"""NewHope (ABCG20, Algorithms 1 to 3), with the Fujisaki–Okamoto transform of round 2.

This is the version from before the inputs of its hashes were tagged.
"""

from dataclasses import dataclass
from functools import cached_property
from hashlib import shake_256
from typing import Any, ClassVar

import numpy as np

from ringlab.kem.packing import pack, split, unpack
from ringlab.kem.rlwe.fields import binomial, brv, compress, decompress, uniform
from ringlab.kem.rlwe.multiplier import initializer
from ringlab.kem.rlwe.scheme import RingLwe
from ringlab.kem.rlwe.transform import SchemeTransform
from ringlab.kem.scheme import Choice, Random, Sizes, checked
from ringlab.rings.ring import Ring


def shake(data: bytes, size: int = 32) -> bytes:
    return shake_256(data).digest(size)


@dataclass(frozen=True)
class NewHope(RingLwe):
    """Noise, messages and values are vectors of n residues, in the order that is transmitted."""

    name: str
    root: int
    eta: int
    dv: int
    folder: ClassVar[str] = "newhope"

    @cached_property
    def transform(self) -> SchemeTransform:
        ring = Ring(self.name.removesuffix("cca"))
        return SchemeTransform(ring, [pow(self.root, 2 * j + 1, ring.q) for j in range(ring.n)])

    @property
    def degrees(self) -> list[int]:
        """The power of x that each entry of `inverse`'s result belongs to."""
        return list(range(self.ring.n))

    @property
    def input_degrees(self) -> list[int]:
        """The power of x of each entry that `forward` takes. NewHope omits the bit reversal."""
        return [brv(t, self.ring.n.bit_length() - 1) for t in range(self.ring.n)]

    def sizes(self, variant: str = "speed") -> Sizes:
        values, v = self.ring.n * self.bits // 8, self.ring.n * self.dv // 8
        secret = 32 if variant == "seed" else values
        return Sizes(values + 32, secret + values + 96, values + v + 32, 32)

    def forward(self, entries: Any) -> Any:
        return self.transform.forward([entries[t] for t in np.argsort(self.input_degrees).tolist()])

    def inverse(self, values: Any) -> Any:
        coefficients = list(self.transform.inverse(values))
        return self.transform.vector(coefficients[degree] for degree in self.degrees)

    def decode(self, data: bytes) -> Any:
        return self.transform.vector(unpack(data, self.bits))

    def _uniform_fields(self, rho: bytes) -> list[int]:
        seeds = (rho + bytes([i]) for i in range(self.ring.n // 64))
        return [field for seed in seeds for field in uniform(seed, 16, self._bound, 64)]

    @property
    def _bound(self) -> int:
        return 2**16 // self.ring.q * self.ring.q

    def public(self, rho: bytes) -> Any:
        """The values â that everybody shares."""
        return self.transform.vector(self._uniform_fields(rho))

    def noise(self, seed: bytes, nonce: int) -> Any:
        blocks = (
            shake(seed + bytes([nonce, i]), 128) for i in range(self.ring.n * self.eta // 512)
        )
        return self.transform.vector(binomial(b"".join(blocks), self.eta))

    def encrypt(self, pk: bytes, m: bytes, coins: bytes) -> bytes:
        times, n, q = self.transform.times, self.ring.n, self.ring.q
        a, b = self.public(pk[-32:]), self.decode(pk[:-32])
        y = self.forward(self.noise(coins, 0))
        mu = q // 2 * self.transform.vector(unpack(m, 1) * (n // 256))
        u = times(a, y) + self.forward(self.noise(coins, 1))
        v = self.inverse(times(b, y)) + self.noise(coins, 2) + mu
        return pack(u, self.bits) + compress(v, q, self.dv)

    def decrypt(self, secret: bytes, ct: bytes) -> bytes:
        n, q = self.ring.n, self.ring.q
        u, v = split(ct, len(secret))
        w = self.inverse(self.transform.times(self.decode(secret), self.decode(u)))
        w -= self.transform.vector(decompress(v, q, self.dv))
        distances = (sum(abs(int(x) - q // 2) for x in w[i::256]) for i in range(256))
        return pack((distance < n // 256 * q // 4 for distance in distances), 1)

    def keygen(self, random: Random) -> tuple[bytes, bytes]:
        rho, sigma = split(shake(random(32), 64), 32)
        s, e = (self.forward(self.noise(sigma, nonce)) for nonce in range(2))
        pk = pack(self.transform.times(self.public(rho), s) + e, self.bits) + rho
        return pk, pack(s, self.bits) + pk + shake(pk) + random(32)

    def encaps(self, pk: bytes, random: Random) -> tuple[bytes, bytes]:
        pk, m = checked("pk", pk, self.sizes()), shake(random(32))
        key, coins, confirmation = split(shake(m + shake(pk), 96), 32, 32)
        ct = self.encrypt(pk, m, coins) + confirmation
        return ct, shake(key + shake(ct))

    def decaps(self, sk: bytes, ct: bytes) -> bytes:
        sizes = self.sizes()
        secret, pk, h, z = split(checked("sk", sk, sizes), sizes.pk - 32, sizes.pk, 32)
        m = self.decrypt(secret, checked("ct", ct, sizes)[:-32])
        key, coins, confirmation = split(shake(m + h, 96), 32, 32)
        genuine = self.encrypt(pk, m, coins) + confirmation == ct
        return shake((key if genuine else z) + shake(ct))

    def draws(self, operation: str, choice: Choice) -> list[int]:
        return [32, 32] if operation == "keygen" else [32]

    def _parameters(self) -> dict[str, int | str]:
        return {
            "ETA": self.eta,
            "DV": self.dv,
            "UNIFORM_INDEX_BYTES": 1,
            "UNIFORM_BITS": 16,
            "UNIFORM_BOUND": self._bound,
            "UNIFORM_SIGNED_FACTOR": 0,
            "ORDER_COEFFICIENTS": initializer(np.array(self.degrees)),
            "ORDER_INPUTS": initializer(np.array(self.input_degrees)),
        }
