"""CDG19: NTRU Prime on an 8-bit microcontroller, in R/q and in R/3."""

from ringlab.strategies.named.entry import Chain, Named

_DEGREES = 653, 761, 857


def _karatsuba(layers: int) -> Chain:
    return lambda s: s.embed(-(-s.ring.n >> layers) << layers).karatsuba(layers=layers)


NAMED = [
    Named("karatsuba", tuple(f"sntrup{p}" for p in _DEGREES), False, "CDG19 §3.1", _karatsuba(5)),
    Named(
        "karatsuba", tuple(f"3, x^{p}-x-1" for p in _DEGREES), False, "CDG19 §3.1", _karatsuba(4)
    ),
]
