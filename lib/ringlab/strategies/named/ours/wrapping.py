"""Our own Toeplitz chains for NTRU, whose leaves fill a vector of 8 or of 16 lanes."""

from ringlab.strategies.named.entry import Named, toeplitz

_WIDE = {
    "ntruhps2048509": (512, "T4 K2 K2 K2"),
    "ntruhps2048677": (720, "T5 T3 T3"),
    "ntruhrss701": (720, "T5 K3 K3"),
    "ntruhps4096821": (864, "T3 T3 T3 K2"),
    "ntruhps40961229": (1296, "T3 T3 T3 T3"),
    "ntruhrss1373": (1440, "K5 T3 T3 K2"),
}

NAMED = [
    Named(name, (ring,), False, "ours", toeplitz(size, sequence + last))
    for ring, (size, sequence) in _WIDE.items()
    for name, last in [("toeplitz-16", ""), ("toeplitz-fused", " K2")]
]
