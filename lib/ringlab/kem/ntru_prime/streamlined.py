"""Streamlined NTRU Prime (ACC21, Algorithms 1 to 3), and CDG19's variant with product-form keys."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

from ringlab.errors import InputError
from ringlab.kem.ntru_prime import sources
from ringlab.kem.ntru_prime.common import HASH_BYTES, Element, NtruPrime, centred, hashed, words
from ringlab.kem.packing import pack, pieces, unpack
from ringlab.kem.scheme import Choice, Random, Sizes, checked
from ringlab.report import excerpt
from ringlab.rings.ring import Ring
from ringlab.strategies.named.cdg19 import product_form_weights


def inverse(a: Element) -> Element | None:
    """1/a, if a is a unit. Sage's own division would first spend seconds on x^p − x − 1."""
    gcd, cofactor, _ = a.lift().xgcd(a.parent().modulus())
    return a.parent()(cofactor) if gcd == 1 else None


@dataclass(frozen=True)
class Streamlined(NtruPrime):
    """The variant "product-form" has f = f₁f₂ + f₃, and only its secret keys look different."""

    variants: ClassVar[tuple[str, ...]] = "speed", "product-form"

    def keygen(self, random: Random, variant: str = "speed") -> tuple[bytes, bytes]:
        g_inverse = None
        while g_inverse is None:
            g = self.small(random(4 * self.p))
            g_inverse = inverse(self.R3(g))
        f = self.secret(random, variant)
        h = self.Rq(g) * inverse(3 * self.decode_secret(f, variant))
        pk, rho = self.encode_full(h), random(self.small_bytes)
        return pk, f + self.encode_small(g_inverse) + pk + rho + hashed(4, pk)

    def encaps(self, pk: bytes, random: Random) -> tuple[bytes, bytes]:
        pk = checked("pk", pk, self.sizes())
        ct, r_hash = self.encrypt(self.short(random(4 * self.p)), pk, hashed(4, pk))
        return ct, hashed(1, r_hash, ct)

    def decaps(self, sk: bytes, ct: bytes, variant: str = "speed") -> bytes:
        sk, ct = checked("sk", sk, self.sizes(variant)), checked("ct", ct, self.sizes())
        f, g_inverse, pk, rho, pk_hash = pieces(sk, self._layout(variant))
        e = self.R3(centred(3 * self.decode_secret(f, variant) * self.decode_rounded(ct)))
        r = centred(e * self.R3(self.decode_small(g_inverse)))
        if sum(map(abs, r)) != self.w:
            r = [1] * self.w
        again, r_hash = self.encrypt(self.Rq(r), pk, pk_hash)
        return hashed(1, r_hash, ct) if again == ct else hashed(0, hashed(3, rho), ct)

    def encrypt(self, r: Element, pk: bytes, pk_hash: bytes) -> tuple[bytes, bytes]:
        """The ciphertext, and the hash of r that it confirms."""
        r_hash = hashed(3, self.encode_small(r))
        return self.encode_rounded(self.decode_full(pk) * r) + hashed(2, r_hash, pk_hash), r_hash

    @cached_property
    def R3(self) -> Any:
        return Ring(3, self.ring.modulus).sage()

    def small(self, data: bytes) -> list[int]:
        """Ternary coefficients, from 4p random bytes."""
        return [(3 * (u % 2**30) >> 30) - 1 for u in words(data)]

    @property
    def weights(self) -> tuple[int, int, int]:
        """The numbers of terms of f₁, f₂ and f₃."""
        return product_form_weights(self.w)

    def secret(self, random: Random, variant: str) -> bytes:
        """Draw f, and encode it for the secret key: in product form, as its terms' positions."""
        if not self._in_product_form(variant):
            return self.encode_small(self.short(random(4 * self.p)))
        positions = []
        for data in pieces(random(4 * sum(self.weights)), (4 * n for n in self.weights)):
            places = list(range(self.p))
            for i, u in enumerate(words(data)):
                j = i + (u * (self.p - i) >> 32)
                places[i], places[j] = places[j], places[i]
                positions.append(places[i])
        return pack(positions, 16)

    def decode_secret(self, data: bytes, variant: str) -> Element:
        if not self._in_product_form(variant):
            return self.Rq(self.decode_small(data))
        x = self.Rq.gen()
        f1, f2, f3 = (
            sum((-1) ** k * x**j for k, j in enumerate(part)) for part in self._positions(data)
        )
        return f1 * f2 + f3

    def _positions(self, data: bytes) -> list[list[int]]:
        parts = [unpack(piece, 16) for piece in pieces(data, (2 * n for n in self.weights))]
        if any(max(part) >= self.p or len(set(part)) < len(part) for part in parts):
            raise InputError(
                f"this is no product-form key of {self.name}: "
                f"its positions must be distinct and below {self.p}"
            )
        return parts

    def _in_product_form(self, variant: str) -> bool:
        if variant not in self.variants:
            offered = ", ".join(self.variants)
            raise InputError(f"{self.name} has no variant {excerpt(variant)}; it has {offered}")
        return variant == "product-form"

    def _layout(self, variant: str) -> tuple[int, ...]:
        """The sizes of the parts of a secret key: f, 1/g, the public key, ρ and a hash."""
        f = 2 * sum(self.weights) if self._in_product_form(variant) else self.small_bytes
        return f, self.small_bytes, self.full.size, self.small_bytes, HASH_BYTES

    def sizes(self, variant: str = "speed") -> Sizes:
        sk = sum(self._layout(variant))
        return Sizes(self.full.size, sk, self.rounded.size + HASH_BYTES, HASH_BYTES)

    def check_secret_key(self, sk: bytes, variant: str = "speed") -> None:
        f, g_inverse, *_ = pieces(sk, self._layout(variant))
        if self._in_product_form(variant):
            self._positions(f)
        else:
            self.decode_small(f)
        self.decode_small(g_inverse)

    def draws(self, operation: str, choice: Choice) -> list[int]:
        f = sum(self.weights) if self._in_product_form(choice.variant) else self.p
        return [4 * self.p, 4 * f, self.small_bytes] if operation == "keygen" else [4 * self.p]

    def files(self, choice: Choice) -> dict[str, str]:
        weights = self.weights if self._in_product_form(choice.variant) else ()
        return sources.streamlined(self, choice, self._layout(choice.variant)[0], weights)
