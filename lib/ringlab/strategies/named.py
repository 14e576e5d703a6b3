"""The papers' strategies, by ring and by name."""

from collections.abc import Callable
from dataclasses import dataclass

from ringlab.rings.ring import Ring
from ringlab.strategies.general import general
from ringlab.strategies.strategy import Strategy


@dataclass(frozen=True)
class Named:
    """A chain of tricks that can be applied to some rings, or with `rings=None` to any."""

    name: str
    rings: tuple[str, ...] | None
    small: bool
    """Whether it needs a ternary second operand."""
    source: str
    chain: Callable[[Strategy], Strategy]

    def serves(self, ring: Ring) -> bool:
        return self.rings is None or ring in map(Ring.named, self.rings)


def _good(prime: int, odd: int, layers: int) -> Callable[[Strategy], Strategy]:
    return lambda s: (
        s.lift(prime)
        .embed(f"x^{odd << layers}-1")
        .good_thomas(odd, 1 << layers)
        .cooley_tukey(2, layers)
    )


NAMED = [
    Named("good-1536", ("sntrup653", "sntrup761"), True, "ACC21 §4.1", _good(6984193, 3, 9)),
    # 8849921 is the first prime with a 256th root of unity above 2·2583·1713.
    Named("good-1792", ("sntrup857",), True, "after ACC21 §6", _good(8849921, 7, 8)),
    Named("ntt", ("kyber768",), False, "ABCG20 §2.2", lambda s: s.cooley_tukey(2, 7, root=17)),
    Named("general", None, False, "any ring", lambda s: general(s.ring, s.small)),
]
