"""Neon kernels for NTRU Prime's rings that stay modulo q, made from the strategy's own passes.

`source(strategy, merging)` takes a ring modulo xⁿ − x − 1 and an odd q < 2¹⁴, and a chain that
embeds it and then moves whole or half vectors. It gives a `Source`, or raises `NotApplicable` with
the reason. A `Merging` says which steps share a pass over memory; without one, steps merge while a
butterfly has at most 12 vectors. Zeros and factors of ±1 cost nothing, and the pending scale goes
into the last constants of the inverse.

It makes the Cortex-A72's kernels of `MERGINGS`, which all use Rader's algorithm, and those of any
other chain that suits, such as `blocks`. The compiler would transpose the leaves, to put a ring in
each lane. Here a base product of degree 16 or more multiplies whole vectors by single lanes, and so
needs no transposition, which is faster on most of these chains.

`merging` divides the tree, `graph` turns the passes into nodes, `butterflies` and `leaves` record
the loops, and `kernel` joins them.
"""

from functools import partial
from operator import eq

from ringlab.kernels.tuning import Tuning
from ringlab.kernels.vector.neon_layers.kernel import source
from ringlab.kernels.vector.neon_layers.merging import MergedLayers, Merging
from ringlab.rings.ring import Ring

__all__ = ["MERGINGS", "NEON", "source"]

_CT, _GOOD = "Cooley–Tukey", "Good–Thomas"
_RADER = "cut", "twist", _GOOD, "Rader"

# The limits were chosen for the fewest instructions. They move reductions, and change no product.
MERGINGS = {
    ("good-rader-outer", "sntrup761"): Merging(
        [
            MergedLayers({"good_rader_17": _RADER}, forward=16300),
            MergedLayers({"radix_3_2": [_CT, _CT]}, forward=6000),
        ]
    ),
    ("good-rader-bruun", "sntrup761"): Merging(
        [
            MergedLayers({"good_rader_17": _RADER}, forward=8000),
            MergedLayers({"radix_3_2": [_CT, _CT, "separate"]}, forward=6000),
            MergedLayers({"bruun": ["Bruun"], "ct": [_CT]}),
        ],
        products=10900,
    ),
    ("truncated-rader", "sntrup761"): Merging(
        [
            MergedLayers({"truncated_rader_17": ["truncated Rader"]}),
            MergedLayers(
                {"twist_3_2": ["cut", "twist", _GOOD, _CT, _CT, "separate", "twist", _CT]}
            ),
        ]
    ),
    ("truncated-good-rader", "sntrup761"): Merging(
        [
            MergedLayers({"good_rader_17": ["truncated Good–Rader"]}, inverse=16300),
            MergedLayers({"radix_3_2": [_GOOD, _CT, _CT]}, forward=6000, inverse=16300),
        ]
    ),
    ("good-rader-outer", "sntrup857"): Merging(
        [
            MergedLayers(
                {"good_rader_41": _RADER}, forward=10900, inverse=16300, multiplies_zeros=True
            ),
            MergedLayers({"radix_3_2": [_CT, _CT]}, forward=7000, inverse=6100),
        ]
    ),
    ("good-rader-outer", "sntrup1013"): Merging(
        [
            MergedLayers({"split": ["CRT", _CT, _CT]}),
            MergedLayers({"good_rader_13": _RADER}, inverse=16300),
            MergedLayers({"radix_3": [_CT]}, inverse=10900),
        ],
        products=16300,
    ),
    ("good-rader-toeplitz", "sntrup1277"): Merging(
        [
            MergedLayers({"split": ["CRT"]}),
            MergedLayers({"good_rader_13": _RADER}, forward=16300, inverse=16300),
            MergedLayers({"radix_3": [_CT]}, forward=10900),
        ]
    ),
}

NEON = [
    Tuning(name, partial(eq, Ring(ring)), False, partial(source, merging=merging))
    for (name, ring), merging in MERGINGS.items()
]
