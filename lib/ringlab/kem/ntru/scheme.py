"""A parameter set of NTRU, and how its C version is put together."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

from ringlab.kem import parts
from ringlab.kem.inversion import inversions_mod2_mod3
from ringlab.kem.keccak import keccak
from ringlab.kem.scheme import Choice, Random, Scheme, Sizes, checked
from ringlab.kem.sorting import sorting
from ringlab.kernels import Kernel, catalogue
from ringlab.rings.ring import Ring
from ringlab.targets.cache import native
from ringlab.targets.library import Call

if TYPE_CHECKING:
    from ringlab.kem.ntru.algorithms import Algorithms

_FILES = "ntru.h bits.h ring.c invert.c sample.c encode.c pke.c kem.c"
_PAIRS = "ntt+toom", "good-thomas+toeplitz-tc", "good-thomas+toom-cook"
"""As KPC22 and CCHLY23 pair a ternary-only kernel with one for any operands."""
_PREFIXES = {
    "inversion": ("invert",),
    "sorting": ("sort",),
    "sampling": ("sample",),
    "encoding": ("encode", "decode"),
    "hashing": ("sha3", "keccak"),
    "other": ("crypto", "pke", "ring", "check", "randombytes", "memcpy", "memset"),
}


@dataclass(frozen=True)
class Ntru(Scheme):
    """A parameter set of NTRU-HPS or NTRU-HRSS.

    Key generation takes 13 products, of which 8 lift an inverse from modulo 2 to modulo q, and 5
    have a ternary operand. Encapsulation takes one ternary product. Decapsulation takes three
    products, two of them ternary. One of those two is modulo 3: its coefficients stay below n,
    which is less than q/2, so the kernel for q computes it exactly.
    """

    name: str
    variants: ClassVar[tuple[str, ...]] = "speed", "unsliced"
    """"unsliced" inverts one coefficient at a time, to show what bitslicing buys."""
    prefixes = _PREFIXES

    @property
    def ring(self) -> Ring:
        return Ring(self.name)

    @property
    def weight(self) -> int:
        """The non-zero coefficients of g and m in HPS. HRSS fixes none, and has 0."""
        return 0 if "hrss" in self.name else self.ring.q // 8 - 2

    @property
    def _log_q(self) -> int:
        return self.ring.q.bit_length() - 1

    @property
    def _seed_size(self) -> int:
        """A byte for each independent coefficient, and 30 bits for each shuffled one."""
        return (self.ring.n - 1) * (8 + (30 if self.weight else 8)) // 8

    def sizes(self, variant: str = "speed") -> Sizes:
        trits, wide = (self.ring.n + 3) // 5, ((self.ring.n - 1) * self._log_q + 7) // 8
        return Sizes(pk=wide, sk=2 * trits + wide + 32, ct=wide, ss=32)

    @cached_property
    def algorithms(self) -> "Algorithms":
        """The Sage version, with its rings, samplers and bare encryption."""
        from ringlab.kem.ntru.algorithms import Algorithms

        return Algorithms(self.ring.n, self.ring.q, self.weight)

    def keygen(self, random: Random) -> tuple[bytes, bytes]:
        return self.algorithms.keygen(random(self._seed_size), random(32))

    def encaps(self, pk: bytes, random: Random) -> tuple[bytes, bytes]:
        return self.algorithms.encaps(checked("pk", pk, self.sizes()), random(self._seed_size))

    def decaps(self, sk: bytes, ct: bytes) -> bytes:
        sizes = self.sizes()
        return self.algorithms.decaps(checked("sk", sk, sizes), checked("ct", ct, sizes))

    def draws(self, operation: str, choice: Choice) -> list[int]:
        return [self._seed_size, 32] if operation == "keygen" else [self._seed_size]

    def kernels(self, target: str) -> list[str]:
        names = super().kernels(target)
        return names + [pair for pair in _PAIRS if set(pair.split("+")) <= set(names)]

    def multipliers(self, choice: Choice) -> dict[str, Kernel]:
        """The kernel for any operands, and another if a ternary-only one was chosen."""
        ring, target = self.ring, choice.target
        first, _, second = (choice.kernel or "").partition("+")
        chosen = catalogue.choose(ring, first or None, target, workload=True)
        if not chosen.small:
            return {"fullmul": parts.named(ring, first or None, target)}
        return {
            "fullmul": parts.named(ring, second or None, target),
            "smallmul": Kernel.named(ring, chosen.name, target, small=True),
        }

    def files(self, choice: Choice) -> dict[str, str]:
        n, target, kernels = self.ring.n, choice.target, self.multipliers(choice)
        files = native(*(f"kem/ntru/{name}" for name in _FILES.split())) | keccak(target)
        files |= inversions_mod2_mod3(target, [1] * n, sliced=choice.variant != "unsliced")
        if self.weight:
            files |= sorting(target, n - 1)
        for prefix, kernel in kernels.items():
            files |= parts.multiplier(kernel, prefix)
        return files | parts.defines(
            "ntru_parameters.h",
            NTRU_N=n,
            NTRU_LOG_Q=self._log_q,
            NTRU_WEIGHT=self.weight,
            NTRU_TWO_KERNELS=len(kernels) == 2,
        )

    def extras(self) -> dict[str, Call]:
        """The encryption under the KEM, which KPC22 measures too."""
        return {
            "cpa-keygen": Call("pke_keygen", ("pk", "sk", "seed"), 2),
            "encrypt": Call("pke_encrypt", ("ct", "r", "m", "pk")),
            "decrypt": Call("pke_decrypt", ("rm", "ct", "sk")),
        }

    def extra_buffers(self) -> dict[str, bytes]:
        """The inputs of `extras`. Zeros will do, as no cost depends on an input."""
        # This leaves room for a kernel's padding.
        polynomial = bytes(4 * self.ring.n)
        sizes = {"seed": self._seed_size, "rm": 2 * ((self.ring.n + 3) // 5)}
        return {"r": polynomial, "m": polynomial} | {k: bytes(n) for k, n in sizes.items()}
