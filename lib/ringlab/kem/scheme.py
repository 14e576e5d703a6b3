"""What every KEM offers: a short version in Sage, and the sources of one in C."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from ringlab.errors import InputError
from ringlab.kem.drbg import Drbg
from ringlab.kernels import catalogue
from ringlab.rings.ring import Ring
from ringlab.targets.library import PUBLIC, Call

type Random = Callable[[int], bytes]
"""NIST's randombytes: `os.urandom`, or a `Drbg`."""


class Sizes(NamedTuple):
    """The bytes of a public key, a secret key, a ciphertext and a shared secret."""

    pk: int
    sk: int
    ct: int
    ss: int


def checked(field: str, value: bytes, sizes: Sizes) -> bytes:
    """Return a "pk", "sk" or "ct" as bytes. Raise InputError if its length is wrong."""
    name = {"pk": "public key", "sk": "secret key", "ct": "ciphertext"}[field]
    if not isinstance(value, bytes | bytearray | memoryview):
        raise InputError(f"a {name} is a string of bytes, not {type(value).__name__}")
    value = bytes(value)
    size = getattr(sizes, field)
    if len(value) != size:
        raise InputError(
            f"a {name} of this KEM has {size:,} bytes, and this one has {len(value):,}"
        )
    return value


@dataclass(frozen=True)
class Choice:
    """How the C version is built. With no `kernel`, it has our default multipliers."""

    target: str = "host"
    kernel: str | None = None
    variant: str = "speed"


class Scheme(ABC):
    """A KEM in Sage, which also knows the sources of its C version.

    Each family of KEMs is a subclass, and each parameter set an instance. `scheme(name)` finds one,
    and `Kem` builds and runs its C.
    """

    name: str
    variants: ClassVar[tuple[str, ...]] = ("speed",)
    prefixes: ClassVar[Mapping[str, tuple[str, ...]]]
    """For each share of the cost, how the names of its C functions begin."""

    @property
    @abstractmethod
    def ring(self) -> Ring: ...

    @abstractmethod
    def sizes(self, variant: str = "speed") -> Sizes: ...

    @abstractmethod
    def keygen(self, random: Random) -> tuple[bytes, bytes]:
        """A public and a secret key, in Sage."""

    @abstractmethod
    def encaps(self, pk: bytes, random: Random) -> tuple[bytes, bytes]:
        """A ciphertext and its shared secret, in Sage."""

    @abstractmethod
    def decaps(self, sk: bytes, ct: bytes) -> bytes:
        """The shared secret, or a pseudorandom one if the ciphertext is not genuine, in Sage."""

    @abstractmethod
    def files(self, choice: Choice) -> dict[str, str]:
        """The C version by file name, apart from what `parts.common` adds."""

    @abstractmethod
    def draws(self, operation: str, choice: Choice) -> list[int]:
        """The sizes that "keygen" or "encaps" asks of randombytes, if nothing is tried again."""

    def exchange(self, seed: bytes) -> tuple[bytes, bytes, bytes, bytes]:
        """pk, sk, ct and ss from a seed of NIST's generator, in Sage."""
        random = Drbg(seed)
        pk, sk = self.keygen(random)
        return pk, sk, *self.encaps(pk, random)

    def check_public_key(self, pk: bytes) -> None:  # noqa: B027
        """Raise InputError, if the scheme asks more of a key than its length."""

    def check_secret_key(self, sk: bytes, variant: str = "speed") -> None:  # noqa: B027
        """Raise InputError if a key of the right length is still no secret key."""

    def kernels(self, target: str) -> list[str]:
        """The multipliers that a `Choice` may name."""
        return [named.name for named in catalogue.serving(self.ring)]

    def part(self, function: str) -> str:
        """The share of the cost, such as "hashing", to which this C function belongs.

        A kernel's functions may have any name, so whatever is unknown counts as multiplication.
        """
        name = function.removeprefix(PUBLIC)
        own = (part for part, starts in self.prefixes.items() if name.startswith(starts))
        return next(own, "multiplication")

    def extras(self) -> dict[str, Call]:
        """Further calls to measure after an exchange, on its buffers pk, sk, ct and ss."""
        return {}

    def extra_buffers(self) -> dict[str, bytes]:
        """Any other buffers that those calls name."""
        return {}
