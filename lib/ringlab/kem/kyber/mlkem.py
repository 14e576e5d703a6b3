"""ML-KEM (FIPS 203): Kyber with another matrix sampler, less hashing, and checks of its keys."""

from typing import ClassVar

from ringlab.errors import InputError
from ringlab.kem.kyber.kyber import G, H, J, Kyber, Q
from ringlab.kem.packing import split, unpack
from ringlab.kem.scheme import Choice, Random, checked


class MlKem(Kyber):
    rejection: ClassVar[tuple[int, int]] = 12, Q

    def keygen(self, random: Random) -> tuple[bytes, bytes]:
        d, z = split(random(64), 32)
        rho, sigma = G(d + bytes([self.k]))
        return self.keys(rho, sigma, z)

    def encaps(self, pk: bytes, random: Random) -> tuple[bytes, bytes]:
        pk = checked("pk", pk, self.sizes())
        self.check_public_key(pk)
        m = random(32)
        key, coins = G(m + H(pk))
        return self.encrypt(pk, m, coins), key

    def decaps(self, sk: bytes, ct: bytes) -> bytes:
        self.check_secret_key(checked("sk", sk, self.sizes()))
        key, z, genuine = self._reencrypted(sk, ct)
        return key if genuine else J(z + ct)

    def check_public_key(self, pk: bytes) -> None:
        largest = max(unpack(pk[:-32], 12))
        if largest >= Q:
            raise InputError(f"a public key holds residues below {Q}, and this one has {largest}")

    def check_secret_key(self, sk: bytes, variant: str = "speed") -> None:
        if H(sk[-64 - self.sizes().pk : -64]) != sk[-64:-32]:
            raise InputError("the hash in this secret key is not that of the public key in it")

    def draws(self, operation: str, choice: Choice) -> list[int]:
        return [64] if operation == "keygen" else [32]

    def _parameters(self) -> dict[str, int | str]:
        return super()._parameters() | {"FIPS_203": True}
