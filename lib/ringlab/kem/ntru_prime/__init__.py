"""NTRU Prime, round 3: six sets of Streamlined NTRU Prime, and six of NTRU LPRime.

A profile of the C shows these functions:

- invert_modq, invert_jump, invert_apply and invert_dot invert modulo q, by Bernstein and Yang's
  division steps, 24 at a time. The matrix of those steps is applied as dot products, in
  assembly on the Cortex-M4 and the AVR. Nearly all of the AVR's key generation is spent here.
- r3mul and mod3mul multiply in R/3. The Cortex-M4 uses Karatsuba on bytes, and the AVR a kernel
  for that ring. Other targets use the kernel of R/q, in which this product cannot wrap around.
- encode_full, decode_full, encode_rounded and decode_rounded are the mixed-radix encoders.

The variant "product-form" has CDG19's weights (18, 16, 8) for p = 653, and ours for other p. Only
the AVR multiplies by the positions of the terms, because those become addresses, which a cache
would leak. The other targets use three dense products.
"""

from ringlab.kem.ntru_prime.lprime import LPRime
from ringlab.kem.ntru_prime.streamlined import Streamlined
from ringlab.kem.scheme import Choice, Scheme

SCHEMES: list[Scheme] = [
    Streamlined("sntrup653", w=288),
    Streamlined("sntrup761", w=286),
    Streamlined("sntrup857", w=322),
    Streamlined("sntrup953", w=396),
    Streamlined("sntrup1013", w=448),
    Streamlined("sntrup1277", w=492),
    LPRime("ntrulpr653", w=252, tau=(2175, 113, 2031, 290)),
    LPRime("ntrulpr761", w=250, tau=(2156, 114, 2007, 287)),
    LPRime("ntrulpr857", w=281, tau=(2433, 101, 2265, 324)),
    LPRime("ntrulpr953", w=345, tau=(2997, 82, 2798, 400)),
    LPRime("ntrulpr1013", w=392, tau=(3367, 73, 3143, 449)),
    LPRime("ntrulpr1277", w=429, tau=(3724, 66, 3469, 496)),
]

_MULTIPLIERS = {
    # ACC21 Table 6, and CCHLY23 Table 10.
    "cortex-m4": ("toom", "good-1536", "mixed-radix-1530", "mixed-radix-1620"),
    "cortex-a72": ("good-rader-outer", "good-rader-bruun", "good-thomas", "good-schoenhage-bruun"),
}

MEASURED: list[tuple[str, Choice]] = [
    *(
        (name, Choice(target, kernel))
        for target, kernels in _MULTIPLIERS.items()
        for name in ("sntrup761", "ntrulpr761")
        for kernel in (*kernels, None)
    ),
    # CDG19 Table 2.
    *(
        ("sntrup653", Choice("avr", kernel, variant))
        for variant in Streamlined.variants
        for kernel in ("karatsuba", None)
    ),
]
