"""A transform for schemes that transmit its values, with the roots, order and scale fixed.

`definition` says what the values are, and `factoring` finds the layers that lead to them. `tuning`
has the compiler make each function, `sources` puts the files together, and `contracts` states what
the prover must show of them. `transform` has the public class.
"""

from ringlab.kernels.transform.transform import Transform

__all__ = ["Transform"]
