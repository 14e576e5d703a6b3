"""NTRU in Sage, as its specification has it. This version does not run in constant time."""

from hashlib import sha3_256
from typing import Any

from sage.all import GF, ZZ, Zmod

from ringlab.kem.packing import pack, unpack

type Poly = Any
"""A polynomial over the integers."""

Zx = ZZ["x"]
x = Zx.gen()


def centred(a: Poly, m: int) -> Poly:
    return Zx([(int(c) + m // 2) % m - m // 2 for c in a.list()])


class Algorithms:
    """NTRU's rings, encodings, samplers and encryption, for one n and q.

    In NTRU-HPS a message has `weight` coefficients that are not zero. NTRU-HRSS fixes no weight,
    and is chosen here by the weight 0.
    """

    def __init__(self, n: int, q: int, weight: int) -> None:
        self.n, self.q, self.weight, self.log_q = n, q, weight, q.bit_length() - 1
        self.phi = (x**n - 1) // (x - 1)

    # The rings. Each function gives the centred representative of least degree.

    def rq(self, a: Poly) -> Poly:
        return centred(a.change_ring(Zmod(self.q)) % (x**self.n - 1), self.q)

    def sq(self, a: Poly) -> Poly:
        return centred(self.rq(a) % self.phi, self.q)

    def s3(self, a: Poly) -> Poly:
        return centred(a.change_ring(GF(3)) % self.phi, 3)

    def inverse(self, a: Poly, p: int) -> Poly:
        """Modulo (p, Φ), a field for p = 2 and 3. As in the C, 0 is its own inverse."""
        return centred(a.change_ring(GF(p)).xgcd(self.phi.change_ring(GF(p)))[1], p)

    def sq_inverse(self, a: Poly) -> Poly:
        """Each of Newton's steps doubles the number of right bits."""
        y = self.inverse(a, 2)
        for _ in range((self.log_q - 1).bit_length()):
            y = self.sq(y * (2 - self.rq(a * y)))
        return y

    def lift(self, m: Poly) -> Poly:
        return m if self.weight else (x - 1) * self.s3(m * self.inverse(x - 1, 3))

    # Bytes. Both encodings leave out coefficient n − 1.

    def trits(self, a: Poly) -> bytes:
        """Encode a ternary polynomial, five coefficients to a byte."""
        fives = range(0, self.n - 1, 5)
        return bytes(sum(int(a[j + i]) % 3 * 3**i for i in range(5)) for j in fives)

    def from_trits(self, data: bytes) -> Poly:
        return self.s3(Zx([byte // 3**i for byte in data for i in range(5)][: self.n - 1]))

    def wide(self, a: Poly) -> bytes:
        """Encode a polynomial modulo q, in log₂ q bits a coefficient."""
        return pack([a[i] % self.q for i in range(self.n - 1)], self.log_q)

    def from_wide(self, data: bytes) -> Poly:
        return Zx(unpack(data, self.log_q)[: self.n - 1])

    def vanishing(self, a: Poly) -> Poly:
        """Keys and ciphertexts are 0 at x = 1, which gives them their last coefficient back."""
        return a - a(1) * x ** (self.n - 1)

    # Sampling.

    def iid(self, data: bytes) -> Poly:
        """Sample independent ternary coefficients, one from each byte."""
        return self.s3(Zx(list(data)))

    def plus(self, data: bytes) -> Poly:
        """Sample as `iid` does, and make the correlation of neighbours non-negative."""
        a = self.iid(data)
        return -a(-x) if sum(a[i] * a[i + 1] for i in range(self.n - 1)) < 0 else a

    def fixed(self, data: bytes) -> Poly:
        """Sample a ternary polynomial of the fixed weight, by sorting random words."""
        half = self.weight // 2
        tags = [1] * half + [2] * half + [0] * (self.n - 1 - self.weight)
        keys = unpack(data, 30)[: self.n - 1]
        words = [4 * key + tag for key, tag in zip(keys, tags, strict=True)]
        signed = [word - (word >> 31 << 32) for word in words]
        return self.s3(Zx([word % 4 for word in sorted(signed)]))

    def sample(self, seed: bytes, keys: bool) -> tuple[Poly, Poly]:
        """(f, g) for keys, and otherwise (r, m)."""
        first, second = seed[: self.n - 1], seed[self.n - 1 :]
        if self.weight:
            return self.iid(first), self.fixed(second)
        sampler = self.plus if keys else self.iid
        return sampler(first), sampler(second)

    # The deterministic encryption, and the KEM on top of it.

    def encrypt(self, pk: bytes, r: Poly, m: Poly) -> bytes:
        h = self.vanishing(self.from_wide(pk))
        return self.wide(self.rq(r * h + self.lift(m)))

    def decrypt(self, sk: bytes, ct: bytes) -> tuple[Poly, Poly] | None:
        """(r, m), if the ciphertext is the encryption of a valid pair."""
        size = (self.n + 3) // 5
        f, f_3 = self.from_trits(sk[:size]), self.from_trits(sk[size : 2 * size])
        h_q, c = self.from_wide(sk[2 * size :]), self.vanishing(self.from_wide(ct))
        m = self.s3(self.rq(c * f) * f_3)
        r = self.sq((c - self.lift(m)) * h_q)
        balanced = m.list().count(1) == m.list().count(-1) == self.weight // 2
        valid = self.wide(c) == ct and r == self.s3(r) and (balanced or not self.weight)
        return (r, m) if valid else None

    def keygen(self, seed: bytes, secret: bytes) -> tuple[bytes, bytes]:
        f, g = self.sample(seed, keys=True)
        h = self.rq(3 * (g if self.weight else (x - 1) * g) * self.sq_inverse(f))
        sk = self.trits(f) + self.trits(self.inverse(f, 3)) + self.wide(self.sq_inverse(self.sq(h)))
        return self.wide(h), sk + secret

    def encaps(self, pk: bytes, seed: bytes) -> tuple[bytes, bytes]:
        r, m = self.sample(seed, keys=False)
        return self.encrypt(pk, r, m), sha3_256(self.trits(r) + self.trits(m)).digest()

    def decaps(self, sk: bytes, ct: bytes) -> bytes:
        if message := self.decrypt(sk[:-32], ct):
            return sha3_256(b"".join(map(self.trits, message))).digest()
        return sha3_256(sk[-32:] + ct).digest()
