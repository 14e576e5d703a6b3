"""The base class of Kyber and NewHope, which puts their C versions together."""

from abc import abstractmethod
from typing import ClassVar

from ringlab.kem import parts
from ringlab.kem.keccak import keccak
from ringlab.kem.rlwe import multiplier
from ringlab.kem.rlwe.transform import SchemeTransform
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
    """A scheme that transmits the values of its own transform. It has ABCG20's three variants.

    - "speed" holds Kyber's secret vector, or two of NewHope's polynomials. It never holds the
      matrix or a second ciphertext.
    - "stack" gives the same bytes. On the Cortex-M4, Kyber multiplies the matrix 64 values at a
      time, and its key generation reads the secret back from sk. NewHope's key generation holds
      one polynomial, pays for an inverse transform, and uses sk and pk as working space.
    - "seed" stores 32 bytes in place of the secret polynomials. Only the C has this variant.
    """

    variants: ClassVar[tuple[str, ...]] = "speed", "stack", "seed"
    prefixes = _PREFIXES
    folder: ClassVar[str]

    @property
    @abstractmethod
    def transform(self) -> SchemeTransform: ...

    @abstractmethod
    def _parameters(self) -> dict[str, int | str]:
        """The family's part of parameters.h."""

    @property
    def ring(self) -> Ring:
        return self.transform.ring

    @property
    def bits(self) -> int:
        """The width of a transmitted value."""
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
        """The builds that `make bench` measures: our default, and ABCG20's if it has this set."""
        if not in_paper:
            return [(self.name, Choice("cortex-m4"))]
        return [
            (self.name, Choice("cortex-m4", kernel, variant))
            for kernel in ("ntt", None)
            for variant in self.variants
        ]
