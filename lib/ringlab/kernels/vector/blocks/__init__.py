"""AVX2 kernels for chains of layers modulo primes below 2¹⁴, on blocks of 16 coefficients.

`lowered(strategy)` gives a `Source`, or raises `NotApplicable` to say why the chain does not suit.
It makes the host's kernels named `blocks`, and those of any other chain that has only these steps:

- Embeddings and a lift, in either order, at the top. Every modulus is below 2¹⁴, and under a lift
  q may be even or composite.
- Layers, twists, splits and branches that move whole blocks of 16 coefficients. Good's trick does
  so after `cut(16)`.
- Base products modulo x^d − ζ, for d = 16, 32, 48 or 64.
- A fold by a sparse modulus. Any binomial or trinomial takes at most about log₂ n passes.

The compiler would transpose the leaves, to put a ring in each lane. Here a base product takes its
terms from unaligned loads, so nothing is transposed, and the kernel is faster for it.

`parts` walks the strategy's tree, and calls `layers`, `leaves`, `lift` and `fold` for its steps.
`kernel` joins the routines that it records.
"""

from ringlab.kernels.vector.blocks.kernel import lowered

__all__ = ["lowered"]
