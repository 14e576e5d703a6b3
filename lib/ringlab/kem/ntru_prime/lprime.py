"""NTRU LPRime (ACC21, Algorithms 4 to 6)."""

from dataclasses import dataclass

from ringlab.kem.drbg import aes256_ctr
from ringlab.kem.ntru_prime import sources
from ringlab.kem.ntru_prime.common import HASH_BYTES, Element, NtruPrime, centred, hashed, words
from ringlab.kem.packing import pack, pieces, unpack
from ringlab.kem.scheme import Choice, Random, Sizes, checked

_SEED_BYTES, _INPUT_BYTES, _TOP_BYTES = 32, 32, 128


@dataclass(frozen=True)
class LPRime(NtruPrime):
    tau: tuple[int, int, int, int]
    """τ₀ and τ₁ of Top, and τ₂ and τ₃ of Right."""

    def keygen(self, random: Random) -> tuple[bytes, bytes]:
        seed, a, rho = random(_SEED_BYTES), self.short(random(4 * self.p)), random(_INPUT_BYTES)
        pk = seed + self.encode_rounded(a * self.generator(seed))
        return pk, self.encode_small(a) + pk + rho + hashed(4, pk)

    def encaps(self, pk: bytes, random: Random) -> tuple[bytes, bytes]:
        pk, r = checked("pk", pk, self.sizes()), random(_INPUT_BYTES)
        ct = self.encrypt(r, pk, hashed(4, pk))
        return ct, hashed(1, r, ct)

    def decaps(self, sk: bytes, ct: bytes) -> bytes:
        sk, ct = checked("sk", sk, self.sizes()), checked("ct", ct, self.sizes())
        a, pk, rho, pk_hash = pieces(sk, self._layout)
        B, T = pieces(ct, [self.rounded.size, _TOP_BYTES])
        aB = self.Rq(self.decode_small(a)) * self.decode_rounded(B)
        noisy = self.Rq([self.right(t) + 4 * self.w + 1 for t in unpack(T, 4)]) - aB
        r = pack([c < 0 for c in centred(noisy)[: 8 * _INPUT_BYTES]], 1)
        return hashed(1, r, ct) if self.encrypt(r, pk, pk_hash) == ct else hashed(0, rho, ct)

    def encrypt(self, r: bytes, pk: bytes, pk_hash: bytes) -> bytes:
        G, A = self.generator(pk[:_SEED_BYTES]), self.decode_rounded(pk[_SEED_BYTES:])
        b = self.short(aes256_ctr(hashed(5, r), 4 * self.p))
        C = centred(b * A + self.q // 2 * self.Rq(unpack(r, 1)))[: 8 * _INPUT_BYTES]
        T = pack([self.top(c) for c in C], 4)
        return self.encode_rounded(b * G) + T + hashed(2, r, pk_hash)

    def generator(self, seed: bytes) -> Element:
        return self.Rq([u % self.q - self.q // 2 for u in words(aes256_ctr(seed, 4 * self.p))])

    def top(self, c: int) -> int:
        """A centred coefficient, cut to four bits."""
        return (self.tau[1] * (c + self.tau[0]) + 2**14) >> 15

    def right(self, t: int) -> int:
        """The right end of the coefficients whose Top is t, or a little more."""
        return self.tau[3] * t - self.tau[2]

    @property
    def _layout(self) -> tuple[int, ...]:
        """The sizes of the parts of a secret key: a, the public key, ρ and a hash."""
        return self.small_bytes, _SEED_BYTES + self.rounded.size, _INPUT_BYTES, HASH_BYTES

    def sizes(self, variant: str = "speed") -> Sizes:
        ct = self.rounded.size + _TOP_BYTES + HASH_BYTES
        return Sizes(_SEED_BYTES + self.rounded.size, sum(self._layout), ct, HASH_BYTES)

    def check_secret_key(self, sk: bytes, variant: str = "speed") -> None:
        self.decode_small(sk[: self.small_bytes])

    def draws(self, operation: str, choice: Choice) -> list[int]:
        return [_SEED_BYTES, 4 * self.p, _INPUT_BYTES] if operation == "keygen" else [_INPUT_BYTES]

    def files(self, choice: Choice) -> dict[str, str]:
        return sources.lprime(self, choice, self.tau)
