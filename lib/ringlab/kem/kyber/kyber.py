"""Kyber of round 2 (ABCG20, Algorithms 4 to 6), with its Fujisaki–Okamoto transform."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha3_256, sha3_512, shake_256
from typing import Any, ClassVar

import numpy as np

from ringlab.kem.packing import pack, split, unpack
from ringlab.kem.rlwe.fields import binomial, brv, compress, decompress, uniform
from ringlab.kem.rlwe.multiplier import initializer
from ringlab.kem.rlwe.scheme import RingLwe
from ringlab.kem.rlwe.transform import SchemeTransform
from ringlab.kem.scheme import Choice, Random, Sizes, checked
from ringlab.rings.ring import Ring

N, Q, ETA2 = 256, 3329, 2
NTT = SchemeTransform(Ring("kyber768"), [pow(17, 2 * brv(j, 7) + 1, Q) for j in range(N // 2)])


def H(data: bytes) -> bytes:
    return sha3_256(data).digest()


def G(data: bytes) -> list[bytes]:
    return split(sha3_512(data).digest(), 32)


def J(data: bytes) -> bytes:
    return shake_256(data).digest(32)


def noise(seed: bytes, nonce: int, eta: int) -> Any:
    return NTT.sage(binomial(shake_256(seed + bytes([nonce])).digest(64 * eta), eta))


def dot(a: Sequence[Any], b: Sequence[Any]) -> Any:
    return sum(map(NTT.times, a, b))


def encode(vector: Sequence[Any]) -> bytes:
    return b"".join(pack(entry, 12) for entry in vector)


def decode(data: bytes) -> list[Any]:
    return [NTT.vector(unpack(data[at : at + 384], 12)) for at in range(0, len(data), 384)]


@dataclass(frozen=True)
class Kyber(RingLwe):
    """A parameter set of Kyber, with the names of the specification.

    Vectors have `k` polynomials, and `eta1` is the width of the secret's noise. A ciphertext keeps
    `du` bits of each coefficient of u, and `dv` bits of each of v.
    """

    name: str
    k: int
    eta1: int
    du: int
    dv: int
    folder: ClassVar[str] = "kyber"
    rejection: ClassVar[tuple[int, int]] = 16, 19 * Q
    """The matrix comes from the fields of so many bits that are below this bound."""

    @property
    def transform(self) -> SchemeTransform:
        return NTT

    def sizes(self, variant: str = "speed") -> Sizes:
        pk, secret = 384 * self.k + 32, 32 if variant == "seed" else 384 * self.k
        return Sizes(pk, secret + pk + 64, 32 * (self.k * self.du + self.dv), 32)

    def matrix(self, rho: bytes) -> list[list[Any]]:
        seeds = ([rho + bytes([j, i]) for j in range(self.k)] for i in range(self.k))
        return [[NTT.vector(uniform(seed, *self.rejection, N)) for seed in row] for row in seeds]

    def keys(self, rho: bytes, sigma: bytes, z: bytes) -> tuple[bytes, bytes]:
        small = [NTT.forward(noise(sigma, i, self.eta1)) for i in range(2 * self.k)]
        s, e = small[: self.k], small[self.k :]
        t = [dot(row, s) + error for row, error in zip(self.matrix(rho), e, strict=True)]
        pk = encode(t) + rho
        return pk, encode(s) + pk + H(pk) + z

    def encrypt(self, pk: bytes, m: bytes, coins: bytes) -> bytes:
        k, t, columns = self.k, decode(pk[:-32]), zip(*self.matrix(pk[-32:]), strict=True)
        y = [NTT.forward(noise(coins, i, self.eta1)) for i in range(k)]
        u = [NTT.inverse(dot(a, y)) + noise(coins, k + i, ETA2) for i, a in enumerate(columns)]
        v = NTT.inverse(dot(t, y)) + noise(coins, 2 * k, ETA2) + NTT.sage(decompress(m, Q, 1))
        return b"".join(compress(entry, Q, self.du) for entry in u) + compress(v, Q, self.dv)

    def decrypt(self, secret: bytes, ct: bytes) -> bytes:
        *pieces, last = split(ct, *[32 * self.du] * self.k)
        u = [NTT.forward(decompress(piece, Q, self.du)) for piece in pieces]
        v = NTT.sage(decompress(last, Q, self.dv))
        return compress(v - NTT.inverse(dot(decode(secret), u)), Q, 1)

    def keygen(self, random: Random) -> tuple[bytes, bytes]:
        rho, sigma = G(random(32))
        return self.keys(rho, sigma, random(32))

    def encaps(self, pk: bytes, random: Random) -> tuple[bytes, bytes]:
        pk, m = checked("pk", pk, self.sizes()), H(random(32))
        key, coins = G(m + H(pk))
        ct = self.encrypt(pk, m, coins)
        return ct, J(key + H(ct))

    def decaps(self, sk: bytes, ct: bytes) -> bytes:
        key, z, genuine = self._reencrypted(sk, ct)
        return J((key if genuine else z) + H(ct))

    def _reencrypted(self, sk: bytes, ct: bytes) -> tuple[bytes, bytes, bool]:
        """Decrypt, and return the key, the secret z, and whether encrypting again gives ct."""
        sizes = self.sizes()
        secret, pk, h, z = split(checked("sk", sk, sizes), 384 * self.k, sizes.pk, 32)
        m = self.decrypt(secret, checked("ct", ct, sizes))
        key, coins = G(m + h)
        return key, z, self.encrypt(pk, m, coins) == ct

    def draws(self, operation: str, choice: Choice) -> list[int]:
        return [32, 32] if operation == "keygen" else [32]

    def _parameters(self) -> dict[str, int | str]:
        bits, bound = self.rejection
        return {
            "K": self.k,
            "ETA1": self.eta1,
            "ETA2": ETA2,
            "DU": self.du,
            "DV": self.dv,
            "UNIFORM_BITS": bits,
            "UNIFORM_BOUND": bound,
            "UNIFORM_SIGNED_FACTOR": 0,
            "UNIFORM_INDEX_BYTES": 2,
            "ORDER_COEFFICIENTS": initializer(np.arange(N)),
            "FIPS_203": False,
        }
