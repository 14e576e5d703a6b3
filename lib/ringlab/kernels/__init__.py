"""From a strategy to source code, and from there to something that can be called.

`Kernel` and `Transform` are the public classes. A kernel asks `catalogue.source` for its files,
which come from the first of these that takes the strategy: a special generator (in `cortex_m4`,
`vector` and `avr`), the compiler (through `generated`), or `portable`. `backends` says which of
them each target has.
"""

from ringlab.kernels.kernel import Kernel
from ringlab.kernels.transform import Transform

__all__ = ["Kernel", "Transform"]
