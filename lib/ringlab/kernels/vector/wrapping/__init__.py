"""Toom–Cook and Toeplitz products in 16-bit lanes that wrap around, for Neon and AVX2.

`neon` and `avx2` take any chain of bilinear algorithms modulo xⁿ − c and a power of two, and give a
`Source`. So they make the NTRU kernels of the host and the Cortex-A72 that need no auxiliary prime,
such as `toeplitz-tc`, `toeplitz-fused` and `toeplitz-16`. The compiler would keep every leaf in
memory at once, and transpose the leaves. This code goes depth first, does the last algorithms in
registers, and multiplies a Toeplitz matrix with no transposition, which makes it much faster.

No step divides by a power of two: the last stage drops all the lost bits at once.

`chain`     reads a strategy as a `BilinearChain`.
`circuits`  turns the matrices of each algorithm into short programs of sums.
`merging`   chooses which algorithms share a pass over memory.
`passes`    records those passes, and `leaves` the base products.
`expected`  restates the strategy's maps in the layout of the stages, to check them by.
`product`   joins the stages into a kernel.
"""

from functools import partial

from ringlab.compiler.machines.avx2 import Avx2
from ringlab.compiler.machines.neon import Neon
from ringlab.kernels.dispatch import with_fallback
from ringlab.kernels.source import Source
from ringlab.kernels.tuning import Tuning
from ringlab.kernels.vector.wrapping import merging
from ringlab.kernels.vector.wrapping.chain import BilinearChain, suits
from ringlab.kernels.vector.wrapping.product import WrappingGenerator
from ringlab.strategies.strategy import Strategy


def neon(strategy: Strategy, merge: merging.Rule = merging.fused) -> Source | None:
    """The Neon kernel, or None if the strategy is no such chain."""
    chain = BilinearChain.of(strategy)
    if chain is None:
        return None
    return WrappingGenerator(Neon, chain, merge(chain)).source()


def avx2(strategy: Strategy) -> Source | None:
    """The same for AVX2, with portable C beside it for a processor that lacks AVX2."""
    chain = BilinearChain.of(strategy)
    if chain is None:
        return None
    return with_fallback(strategy, WrappingGenerator(Avx2, chain, merging.streamed(chain)).source())


NEON = [
    Tuning(name, suits, False, partial(neon, merge=merging.cchly23))
    for name in ("toeplitz-tc", "toom-cook")
]
