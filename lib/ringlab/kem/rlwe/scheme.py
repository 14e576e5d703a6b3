"""The common ground of the C versions."""

from abc import abstractmethod
from typing import ClassVar

from ringlab.kem import parts
from ringlab.kem.keccak import keccak
from ringlab.kem.rlwe import multiplier
from ringlab.kem.rlwe.transform import Transform
from ringlab.kem.scheme import Choice, Scheme
from ringlab.rings.ring import Ring
from ringlab.targets.cache import native

_PREFIXES = {
    "hashing": ("keccak", "sha"),
    "sampling": ("sample",),
    "encoding": ("encode", "decode"),
    "other": ("crypto", "kem", "cpa", "select", "mem", "random", "tape", "__"),
}


class RingLwe(Scheme):
    """ABCG20's variants: for speed, for a small stack, and with a seed for the secret vector."""

    variants: ClassVar[tuple[str, ...]] = "speed", "stack", "seed"
    prefixes = _PREFIXES
    folder: ClassVar[str]

    @property
    @abstractmethod
    def transform(self) -> Transform: ...

    @abstractmethod
    def _parameters(self) -> dict[str, int | str]:
        """The family's part of parameters.h."""

    @property
    def ring(self) -> Ring:
        return self.transform.ring

    @property
    def bits(self) -> int:
        """Of a transmitted value."""
        return self.ring.q.bit_length()

    def files(self, choice: Choice) -> dict[str, str]:
        header = parts.defines(
            "parameters.h",
            SAVE_STACK=choice.variant == "stack",
            SEED_ONLY=choice.variant == "seed",
            VALUE_BITS=self.bits,
            # Rounded up, this is exact for dividends below 2³¹.
            Q_RECIPROCAL=f"{-(-(2 ** (31 + self.bits)) // self.ring.q)}u",
            Q_SHIFT=self.bits - 1,
            **self._parameters(),
        )
        shared = (f"kem/rlwe/{name}" for name in ("ring.h", "ring.c", "poly.h", "poly.c"))
        own = (f"kem/{self.folder}/{name}" for name in ("cpa.h", "cpa.c", "kem.c"))
        kernels = multiplier.files(self.transform, choice.target, choice.kernel)
        return header | native(*shared, *own) | keccak(choice.target) | kernels

    def measured(self, in_paper: bool = True) -> list[tuple[str, Choice]]:
        """ABCG20's three variants with its multiplier, and the same with our default."""
        kernels, variants = (("ntt", None), self.variants) if in_paper else ((None,), ["speed"])
        return [(self.name, Choice("cortex-m4", k, v)) for k in kernels for v in variants]
