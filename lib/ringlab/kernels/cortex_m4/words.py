"""What `good` and `lifted` share: the ranges of arithmetic.inc, and the roots of layers.inc."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ringlab.arithmetic.modular import Ints
from ringlab.arithmetic.reductions import Barrett, nearest
from ringlab.compiler.machines.c_tables import table
from ringlab.kernels.source import Stage
from ringlab.operators import maps
from ringlab.operators.passes import Pass
from ringlab.strategies import tree
from ringlab.strategies.strategy import Strategy
from ringlab.strategies.tree import Node
from ringlab.transforms.lift import largest_coefficient

INCLUDES = [f"cortex-m4/{name}.inc" for name in ("arithmetic", "first_layers", "layers")]
_INVERSE_ORDER = [0], [0, 1], [0, 2, 1, 3]


def bound_after(reduction: Barrett, inputs: int) -> int:
    """The bound on a reduction's outputs, for inputs up to this absolute value."""
    return max(map(abs, reduction.range(-inputs, inputs)))


def short_barrett(q: int) -> Barrett:
    """Barrett's reduction in the two instructions `smmulr` and `mls`."""
    return Barrett(q, 32, shift=32)


def largest_integer(strategy: Strategy, prime: int) -> int:
    """The largest coefficient in as long a sum of products by a ternary b as the prime allows."""
    operands = tree.operand_bounds(strategy.tree, True, ())
    one = largest_coefficient(strategy.ring.product, *operands)
    return prime // 2 // one * one


@dataclass(frozen=True)
class WordArithmetic:
    """The constants and the bounds on absolute values of the macros, modulo an auxiliary prime."""

    prime: int

    def pair(self, w: int) -> list[int]:
        """A constant with its Barrett quotient."""
        return [w, nearest(w << 32, self.prime)]

    def table(self, name: str, constants: list[int]) -> str:
        return table("int32_t", name, (x for w in constants for x in self.pair(w)), "const")

    def product(self, bound: int) -> int:
        """The bound on a Barrett product."""
        return self.prime * (2**32 + bound) >> 33

    def montgomery(self, bound: int) -> int:
        """The bound on a sum of products after Montgomery's reduction."""
        return (bound + (self.prime << 31)) >> 32

    def layers(self, bound: int, layers: int, cyclic: bool) -> int:
        """The bound after radix-2 layers. In a cyclic block, some butterflies only add."""
        for _ in range(layers):
            product = self.product(bound)
            bound += max(product, bound) if cyclic else product
        return bound


def twiddle(operators: maps.Map, at: int) -> int:
    """The constant of a radix-2 layer, for one sibling or one column."""
    [layer] = operators
    assert isinstance(layer, Pass)
    return next((int(entries[at]) for entries in layer.tables().values()), 1)


def forward_roots(layers: list[maps.Map], first: int, depth: int) -> list[int]:
    """The negated roots of `depth` Cooley–Tukey layers from `first` on, block by block."""
    return [
        -twiddle(layers[first + d], (block << d) + i)
        for block in range(1 << first)
        for d in range(depth)
        for i in range(1 << d)
    ]


def inverse_roots(layers: list[maps.Map], first: int, depth: int) -> list[int]:
    """The same for the inverses of Gentleman–Sande layers, column by column."""
    return [
        -twiddle(layers[first + d], column + (i << first))
        for column in range(1 << first)
        for d in range(depth)
        for i in _INVERSE_ORDER[d]
    ]


def first_roots(layers: list[maps.Map]) -> list[int]:
    """The three twiddle factors of layers 0 to 2 that first_layers.inc needs."""
    return [forward_roots(layers, 0, 3)[i] for i in (2, 5, 6)]


def stage(
    symbol: str,
    buffers: Sequence[str],
    prime: int,
    bound: int,
    operators: maps.Map,
    start: Node | None = None,
) -> Stage:
    """A function that applies these operators to its last buffer, after the steps of `start`."""

    def expected(held: Mapping[str, list[Ints]]) -> list[Ints]:
        [x] = held[buffers[-1]]
        return [maps.apply(operators, tree.forward(start, "a", x)[0] if start else x, prime)]

    return Stage(symbol, tuple(buffers), [prime], [bound], expected)


def base_stage(strategy: Strategy, prime: int, bound: int, scale: int) -> Stage:
    """The base products, which are too small by the `scale` that the fold will multiply by."""

    def expected(held: Mapping[str, list[Ints]]) -> list[Ints]:
        [c] = tree.base_products(strategy.tree, held["a_hat"], held["b_hat"])
        return [c * pow(scale, -1, prime)]

    return Stage("polymul_multiply", ("c_hat", "a_hat", "b_hat"), [prime], [bound], expected)
