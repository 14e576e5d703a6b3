"""Special generators for the AVR, which the general compiler does not know.

The code is written out in native/avr. Each module takes a strategy for a ring modulo xⁿ − x − 1,
and gives that code its constants and the stages by which it is checked. Any other strategy runs as
portable C. Numbers of algorithms in this package are those of CDG19.

`karatsuba`      makes CDG19's kernel `karatsuba`, modulo a q of 13 bits or modulo 3.
`four_russians`  makes our kernel `four-russians`, for a ternary b.
`product_form`   makes the files of `product-form`, for a b that is f₁·f₂ + f₃ with sparse fᵢ.
`fitting`        checks that any kernel, special or portable, fits the RAM.
"""

from ringlab.kernels.avr import four_russians, karatsuba
from ringlab.kernels.avr.fitting import fitted

TUNINGS = [*karatsuba.TUNINGS, *four_russians.TUNINGS]

__all__ = ["TUNINGS", "fitted"]
