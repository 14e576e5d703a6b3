"""Our own strategies for the AVR, which has no cache, a narrow multiplier and little RAM."""

from ringlab.strategies.named.cdg19 import karatsuba
from ringlab.strategies.named.entry import Named

_TILE = 48

NAMED = [
    Named(
        "four-russians",
        ("sntrup653", "sntrup761", "sntrup857"),
        True,
        "ours, for the AVR",
        lambda s: s.embed(s.ring.n + -s.ring.n % _TILE).by_signs(),
    ),
    Named(
        "karatsuba", ("sntrup953", "sntrup1013", "sntrup1277"), False, "after CDG19", karatsuba(5)
    ),
]
