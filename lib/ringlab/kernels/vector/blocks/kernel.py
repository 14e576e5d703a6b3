"""The parts as a kernel: its buffers and their ranges, and the stages that can be read inverted."""

from collections.abc import Mapping

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.compiler.ir.values import Buffer
from ringlab.errors import NotApplicable
from ringlab.kernels.glue import Use, assemble
from ringlab.kernels.source import Source
from ringlab.kernels.vector.blocks import leaves
from ringlab.kernels.vector.blocks.parts import Parts
from ringlab.kernels.vector.blocks.place import whole_vectors
from ringlab.strategies import tree
from ringlab.strategies.blocks import MODULUS_LIMIT
from ringlab.strategies.strategy import Strategy


def lowered(strategy: Strategy) -> Source:
    """The AVX2 code, with no portable fallback. `NotApplicable` says why a chain does not suit."""
    ring, root = strategy.ring, strategy.tree
    length = whole_vectors(ring.n)
    for _, node in root.walk():
        m = node.product.modulus
        if m >= MODULUS_LIMIT or node.by_signs or (m % 2 == 0 and not node.step):
            raise NotApplicable(f"16-bit lanes cannot multiply modulo {m} in this way")
    for leaf in strategy.leaves:
        leaves.constants(leaf)
    moduli = np.concatenate([np.full(leaf.b_size, leaf.modulus) for leaf in strategy.leaves])
    a = Buffer("a", length, bound=ring.q // 2 if ring.q % 2 else ring.q - 1)
    a_hat, b_hat, c_hat = (Buffer(f"{side}_hat", len(moduli)) for side in "abc")

    parts = Parts(root)
    # One routine serves both operands, so that the second finds it in the cache.
    forward = parts.forward("polymul_transform", a_hat, a)
    b_hat.bound = a_hat.bound
    multiply = parts.multiply("polymul_leaves", c_hat, a_hat, b_hat, adds=False)
    # A sum of products is reduced to within its modulus, and may be added to again.
    c_hat.bound = either = np.maximum(c_hat.bound, moduli)
    add = parts.multiply("polymul_add_leaves", c_hat, a_hat, b_hat, adds=True)
    c_hat.bound = either
    inverse = parts.inverse("polymul_transform_back", Buffer("c", length), c_hat)

    def transformed(side: str) -> Use:
        def expected(held: Mapping[str, list[Ints]]) -> list[Ints]:
            return parts.packed(tree.forward(root, side, held[side][0]))

        return Use(forward, (f"{side}_hat", side), expected, moduli)

    def products(held: Mapping[str, list[Ints]]) -> list[Ints]:
        operands = parts.unpacked(held["a_hat"]), parts.unpacked(held["b_hat"])
        return parts.packed(tree.base_products(root, *operands))

    def inverted(held: Mapping[str, list[Ints]]) -> list[Ints]:
        return [tree.inverse(root, parts.unpacked(held["c_hat"]))]

    hats = "c_hat", "a_hat", "b_hat"
    return assemble(
        strategy,
        [a_hat, b_hat, c_hat],
        length - ring.n,
        forward_a=[transformed("a")],
        forward_b=[transformed("b")],
        multiply=[Use(multiply, hats, products, moduli)],
        accumulate=[Use(add, hats)],
        inverse=[Use(inverse, ("c", "c_hat"), inverted)],
    )
