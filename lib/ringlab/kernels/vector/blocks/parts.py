"""From a strategy's tree to routines: embeddings and a lift, then layers, then the leaves."""

from collections.abc import Sequence
from itertools import accumulate
from math import gcd

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.compiler.ir.values import Buffer
from ringlab.compiler.machines.avx2 import Avx2
from ringlab.errors import NotApplicable
from ringlab.kernels.vector.blocks import leaves
from ringlab.kernels.vector.blocks.fold import fold
from ringlab.kernels.vector.blocks.layers import layers
from ringlab.kernels.vector.blocks.lift import recombine
from ringlab.kernels.vector.blocks.place import LANES, Place, guarded_scratch, whole_vectors
from ringlab.kernels.vector.comments import described
from ringlab.operators.passes import Pass
from ringlab.strategies import tree
from ringlab.strategies.tree import Node
from ringlab.transforms.step import Lift, Step


def _embeds(node: Node) -> bool:
    product = node.product
    alone = product.count == len(product.variables) == 1 and not product.toeplitz
    return alone and isinstance(node.step, Step) and node.step.name == "embed"


def _chain(node: Node) -> list[Node]:
    """The nodes from this one down to a leaf or to a branch."""
    return [node, *_chain(node.children[0])] if len(node.children) == 1 else [node]


def _passes(nodes: Sequence[Node]) -> tuple[list[Pass], list[Pass]]:
    """The passes of the forward transform, and those of the inverse."""
    forward, inverse = list[Pass](), list[Pass]()
    for node in nodes:
        step, size = node.step, node.product.b_size
        if not step:
            continue
        refusal = NotApplicable(f"blocks of {LANES} have no stage for “{step.name}” at this place")
        if not isinstance(step, Step) or list(step.a) != list(step.b):
            raise refusal
        passes = [*step.a, *step.inverse]
        fitting = [p for p in passes if isinstance(p, Pass) and p.inputs == p.outputs == size]
        if fitting != passes:
            raise refusal
        forward = forward + fitting[: len(step.a)]
        inverse = fitting[len(step.a) :] + inverse
    return forward, inverse


def _residues(f: Avx2, x: Place, y: Place, size: int, low: int) -> Place:
    """Copy x to y, reduced to the residues modulo f.q from `low` on."""
    count = whole_vectors(size) // LANES
    for i in f.loop(count, unroll=gcd(count, 4)):
        y.store(f, LANES * i, f.residue(x.load(f, LANES * i), low))
    return y


class Parts:
    """Takes a strategy's tree, and records its forward transform, base products and inverse.

    A transformed value holds the leaves one after another, in the strategy's order.
    """

    def __init__(self, root: Node) -> None:
        self._root, self._pending_scales = root, tree.pending_scales(root)
        self._leaves = [leaf for _, leaf in root.leaves()]
        self._ends = list(accumulate(leaf.product.b_size for leaf in self._leaves))
        self._starts = dict(zip(self._leaves, [0, *self._ends], strict=False))

    def _start(self, node: Node) -> int:
        return self._starts[node.leaves()[0][1]]

    def packed(self, values: Sequence[Ints]) -> list[Ints]:
        """The tree's values, leaf by leaf, as a buffer holds them."""
        return [np.concatenate(values)]

    def unpacked(self, held: Sequence[Ints]) -> list[Ints]:
        return np.split(held[0], self._ends[:-1])

    def forward(self, symbol: str, hat: Buffer, operand: Buffer) -> Avx2:
        f = Avx2(symbol, None, hat, operand)
        self._forward(f, self._root, Place(operand), self._root.product.b_size)
        return described(f, "The whole forward transform, for either operand.")

    def _forward(self, f: Avx2, node: Node, x: Place, filled: int) -> None:
        f.q = q = node.product.modulus
        if isinstance(node.step, Lift) and x.buffer.bound.max() > (q - 1) // 2:
            x = _residues(f, x, guarded_scratch(f, filled), filled, -(q // 2))
        if isinstance(node.step, Lift) or _embeds(node):
            for child in node.children:
                self._forward(f, child, x, filled)
        else:
            self._forward_layers(f, node, x, filled)

    def _forward_layers(self, f: Avx2, node: Node, x: Place, filled: int) -> None:
        here, size = Place(f.buffers[0], self._start(node)), node.product.b_size
        layers(f, _passes(_chain(node))[0], x, filled, here, size)
        for child in _chain(node)[-1].children:
            self._forward_layers(
                f, child, Place(here.buffer, self._start(child)), child.product.b_size
            )

    def multiply(self, symbol: str, c: Buffer, a: Buffer, b: Buffer, adds: bool) -> Avx2:
        f = Avx2(symbol, None, c, a, b)
        longest = max(leaf.product.b_size for leaf in self._leaves)
        f.scratch(2 * longest)
        f.scratch(longest)
        for leaf in self._leaves:
            leaves.products(f, leaf.product, self._pending_scales[leaf], self._start(leaf), adds)
        return described(f, "The base products, added to c." if adds else "The base products.")

    def inverse(self, symbol: str, c: Buffer, hat: Buffer) -> Avx2:
        f = Avx2(symbol, None, c, hat)
        product = self._inverse(f, self._root, folds=False)
        f.q = q = self._root.product.modulus
        _residues(f, product, Place(c), c.size, -(q // 2) if q % 2 else 0)
        return described(f, "The whole inverse transform, into the ring.")

    def _inverse(self, f: Avx2, node: Node, folds: bool) -> Place:
        """Record the inverse up to this node, and return the place of its product.

        If a fold follows, that place is a `guarded_scratch`.
        """
        product = node.product
        if isinstance(node.step, Lift):
            residues = {one.product.modulus: self._inverse(f, one, False) for one in node.children}
            return recombine(
                f, residues, product.c_size, product.modulus, self._pending_scales[node]
            )
        if not _embeds(node):
            return self._inverse_layers(f, node, folds)
        if node.children[0].product.c_size < product.full_shape[0]:
            raise NotApplicable("this embedding lets the product wrap around")
        plain = self._inverse(f, node.children[0], folds or bool(product.relations))
        return fold(f, product, plain) if product.relations else plain

    def _inverse_layers(self, f: Avx2, node: Node, folds: bool) -> Place:
        for child in _chain(node)[-1].children:
            self._inverse_layers(f, child, False)
        f.q = node.product.modulus
        size = node.product.b_size
        here = Place(f.buffers[1], self._start(node))
        target = guarded_scratch(f, size) if folds else here
        layers(f, _passes(_chain(node))[1], here, size, target, size)
        return target
