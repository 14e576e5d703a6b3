"""CCHLY23's two Neon kernels of length 1536: `good-thomas` and `good-schoenhage-bruun`.

`thomas.source` and `schoenhage.source` each take the strategy of that name, for a ring that their
`suits` accepts, and give a `Source`. Unlike `neon_layers`, they read only constants from the
strategy. Their stages are written out, and are those of the paper's Tables 14 and 16, so that our
cycles can be set beside the paper's, row by row. The compiler would choose other stages. It also
does not know what they do with a ternary operand: plain sums with no reduction in the first layers,
and five layers in 8-bit lanes.
"""

from ringlab.kernels.tuning import Tuning
from ringlab.kernels.vector.neon_1536 import schoenhage, thomas

NEON = [
    Tuning("good-thomas", thomas.suits, True, thomas.source),
    # The same function writes other code for a ternary b, so that case has its own entry.
    Tuning("good-schoenhage-bruun", schoenhage.suits, True, schoenhage.source),
    Tuning("good-schoenhage-bruun", schoenhage.suits, False, schoenhage.source),
]
