"""Neon kernels for NTRU Prime that stay modulo q. Most start with Rader's algorithm."""

from functools import partial
from operator import eq

from ringlab.kernels.tuning import Tuning
from ringlab.kernels.vector.neon_layers.kernel import source
from ringlab.kernels.vector.neon_layers.plan import Level, Plan
from ringlab.rings.ring import Ring

__all__ = ["NEON", "PLANS", "source"]

_CT, _GOOD = "Cooley–Tukey", "Good–Thomas"
_RADER = "cut", "twist", _GOOD, "Rader"

# The limits were chosen for the fewest instructions and products. Any others are just as exact.
PLANS = {
    ("good-rader-outer", "sntrup761"): Plan(
        [
            Level({"good_rader_17": _RADER}, forward=16300),
            Level({"radix_3_2": [_CT, _CT]}, forward=6000),
        ]
    ),
    ("good-rader-bruun", "sntrup761"): Plan(
        [
            Level({"good_rader_17": _RADER}, forward=8000),
            Level({"radix_3_2": [_CT, _CT, "separate"]}, forward=6000),
            Level({"bruun": ["Bruun"], "ct": [_CT]}),
        ],
        products=10900,
    ),
    ("truncated-rader", "sntrup761"): Plan(
        [
            Level({"truncated_rader_17": ["truncated Rader"]}),
            Level({"twist_3_2": ["cut", "twist", _GOOD, _CT, _CT, "separate", "twist", _CT]}),
        ]
    ),
    ("truncated-good-rader", "sntrup761"): Plan(
        [
            Level({"good_rader_17": ["truncated Good–Rader"]}, inverse=16300),
            Level({"radix_3_2": [_GOOD, _CT, _CT]}, forward=6000, inverse=16300),
        ]
    ),
    ("good-rader-outer", "sntrup857"): Plan(
        [
            Level({"good_rader_41": _RADER}, forward=10900, inverse=16300, rolled=True),
            Level({"radix_3_2": [_CT, _CT]}, forward=7000, inverse=6100),
        ]
    ),
    ("good-rader-outer", "sntrup1013"): Plan(
        [
            Level({"split": ["CRT", _CT, _CT]}),
            Level({"good_rader_13": _RADER}, inverse=16300),
            Level({"radix_3": [_CT]}, inverse=10900),
        ],
        products=16300,
    ),
    ("good-rader-toeplitz", "sntrup1277"): Plan(
        [
            Level({"split": ["CRT"]}),
            Level({"good_rader_13": _RADER}, forward=16300, inverse=16300),
            Level({"radix_3": [_CT]}, forward=10900),
        ]
    ),
}

# Here the host's chains, with small radices only, beat Table 12's or have no rival in it.
_BLOCKS = {Ring(f"sntrup{n}") for n in (653, 857, 953, 1277)}

NEON = [
    *(
        Tuning(name, partial(eq, Ring(ring)), False, partial(source, plan=plan))
        for (name, ring), plan in PLANS.items()
    ),
    Tuning("blocks", _BLOCKS.__contains__, False, source),
]
