"""The whole kernel: its buffers, its routines, and what the strategy's maps expect of each."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.compiler.ir.values import Buffer, Vector
from ringlab.compiler.machines.neon import Neon
from ringlab.errors import NotApplicable
from ringlab.kernels.glue import Use, accumulation, assemble
from ringlab.kernels.source import Source
from ringlab.kernels.vector.comments import described
from ringlab.kernels.vector.ends import fold, polynomial
from ringlab.kernels.vector.neon_layers import graph, leaves
from ringlab.kernels.vector.neon_layers.butterflies import butterflies
from ringlab.kernels.vector.neon_layers.graph import LANES
from ringlab.kernels.vector.neon_layers.merging import (
    MergedSteps,
    Merging,
    default_merging,
    divide,
    portions,
)
from ringlab.kernels.vector.nodes import VectorNode, Vectors
from ringlab.operators import maps
from ringlab.strategies import tree
from ringlab.strategies.strategy import Strategy
from ringlab.transforms.step import Step

type _Held = Mapping[str, list[Ints]]


def _loads(places: Iterable[int]) -> Vectors:
    return [VectorNode("load", at=i) for i in places]


class _Recorder:
    """Records the routines. Each takes its bounds from the one before, so ask for them in order."""

    def __init__(self, strategy: Strategy, merging: Merging) -> None:
        ring, embed = strategy.ring, strategy.tree.step
        if ring.q % 2 == 0 or ring.q >= 2**14:
            raise NotApplicable(f"these stages need an odd q below 2¹⁴, not {ring.q}")
        if tuple(ring.modulus[:-1]) != (-1, -1, *[0] * (ring.n - 2)):
            raise NotApplicable(f"these stages fold by xⁿ − x − 1, which {ring.name} does not have")
        if not (isinstance(embed, Step) and embed.name == "embed" and embed.children[0].relations):
            raise NotApplicable("these stages start by embedding the ring in a larger one")
        self.ring, self.q, self.embed, self.merging = ring, ring.q, embed, merging
        self.routines, self.base_nodes = divide(strategy.tree.children[0], merging.passes)
        self.size = embed.children[0].b_size
        self.filled = -(-ring.n // LANES)
        """How many vectors an operand fills."""
        self.length = LANES * self.filled
        if merging.passes[0].multiplies_zeros:
            self.length += LANES
        self.buffers: list[Buffer] = []
        # Each base product must cancel the pending scale above it, and Montgomery's 2⁻¹⁶. The
        # commonest such factor goes into the last constants of the inverse, where it is free.
        pending = tree.pending_scales(strategy.tree)
        self.factors = [pending[node.leaves()[0][1]] * 2**16 % self.q for node in self.base_nodes]
        [(self.scale, _)] = Counter(self.factors).most_common(1)

    def _buffer(self, name: str) -> Buffer:
        self.buffers.append(Buffer(name, self.size, bound=0))
        return self.buffers[-1]

    def _moduli(self, vectors: Iterable[int]) -> Ints:
        """The modulus q for these vectors, and 1 for the others, which are then not compared."""
        return np.where(np.isin(np.arange(self.size) // LANES, list(vectors)), self.q, 1)

    def _expected(
        self, runs: Sequence[tuple[MergedSteps, slice]], inverse: bool, scale: int, held: _Held
    ) -> list[Ints]:
        """What the strategy's maps make of a routine's second buffer."""

        def passes(operators: maps.Map, rows: list[Ints]) -> list[Ints]:
            return list(maps.apply(operators, np.concatenate(rows), self.q).reshape(-1, LANES))

        _, [given] = held.values()
        rows = list(np.pad(given, (0, self.size - len(given))).reshape(-1, LANES))
        for run, at in runs:
            rows[at] = run.apply(rows[at], passes, inverse)
        return [np.concatenate(rows) * scale]

    def _pass_over_memory(
        self, number: int, target: Buffer, source: Buffer, x: Vectors, inverse: bool
    ) -> tuple[list[Use], Vectors]:
        """The routines of one pass, and the array as the next pass loads it."""
        merged, q = self.merging.passes[number], self.q
        limit = merged.inverse if inverse else merged.forward
        scale = self.scale if inverse and number == 0 else 1
        follow = partial(graph.follow, q=q)
        uses, y = [], list(x)
        for name, runs in self.routines[number].items():
            outputs: dict[int, VectorNode] = {}
            for run, at in runs:
                y[at] = graph.scaled(run.apply(x[at], follow, inverse), scale, q)
                outputs |= {i: node for i, node in enumerate(y[at], at.start) if node}
            f = Neon(f"polymul_{name}_inverse" if inverse else f"polymul_{name}", q, target, source)
            butterflies(f, outputs, limit)
            steps = dict.fromkeys(step for run, _ in runs for step in run.names())
            direction = "The inverse of" if inverse else "Merged steps"
            described(f, f"{direction}: {'; '.join(steps) or 'none'}. It computes modulo {q}.")
            expected = partial(self._expected, runs, inverse, scale)
            uses.append(Use(f, (target.name, source.name), expected, self._moduli(outputs)))
        # When b is transformed, the vectors of the other routines still hold what a left there.
        for use in uses:
            use.routine.bound = target.bound
        return uses, [node and VectorNode("load", at=i) for i, node in enumerate(y)]

    def forward(self) -> tuple[list[Use], Buffer]:
        """The calls that transform a, and the buffer a_hat."""
        source = polynomial("a", self.length, self.ring.n, self.q // 2)
        uses: list[Use] = []
        x = _loads(range(self.filled))
        zeros = self.size // LANES - self.filled
        if self.merging.passes[0].multiplies_zeros:
            # They are all loaded from the one vector of zeros that follows the operand.
            x += _loads([self.filled] * zeros)
        else:
            x += [None] * zeros
        for i in range(len(self.routines)):
            target = self._buffer(f"forward{i}" if i < len(self.routines) - 1 else "a_hat")
            made, x = self._pass_over_memory(i, target, source, x, inverse=False)
            uses += made
            source = target
        if None in x:
            raise NotApplicable("the base products have coefficients that are always zero")
        return uses, source

    def _products(self, f: Neon, node: tree.Node, at: slice, ratio: int) -> Use:
        """The base products of one node, times `ratio`, in the vectors `at`."""
        part = slice(LANES * at.start, LANES * at.stop)

        def finish(x: Vector) -> Vector:
            return f.within(x if ratio == 1 else f.times(x, ratio), self.merging.products)

        def expected(held: _Held) -> list[Ints]:
            c = np.zeros(self.size, np.int64)
            c[part] = tree.multiply(node, held["a_hat"][0][part], held["b_hat"][0][part])
            return [c * ratio * pow(2, -16, self.q)]

        leaves.products(f, node, part.start, finish)
        described(f, f"{node.product.count} base products, modulo {self.q}.")
        return Use(f, ("c_hat", "a_hat", "b_hat"), expected, self._moduli(range(at.start, at.stop)))

    def multiply(self, a_hat: Buffer) -> tuple[list[Use], Buffer]:
        """The calls of the base products, and the buffer c_hat."""
        c_hat, b_hat = self._buffer("c_hat"), self._buffer("b_hat")
        b_hat.bound = a_hat.bound
        uses = []
        taken = Counter[str]()
        nodes = self.base_nodes
        for node, at, factor in zip(nodes, portions(nodes), self.factors, strict=True):
            name = leaves.name(node)
            taken[name] += 1
            symbol = f"polymul_{name}_{taken[name]}" if taken[name] > 1 else f"polymul_{name}"
            f = Neon(symbol, self.q, c_hat, a_hat, b_hat)
            uses.append(self._products(f, node, at, factor * pow(self.scale, -1, self.q) % self.q))
        return uses, c_hat

    def inverse(self, source: Buffer) -> list[Use]:
        """The calls of the inverse transform, and of the fold."""
        x = _loads(range(self.size // LANES))
        uses: list[Use] = []
        for i in reversed(range(len(self.routines))):
            target = self._buffer(f"inverse{i}" if i else "whole")
            made, x = self._pass_over_memory(i, target, source, x, inverse=True)
            uses += made
            source = target
        if self.size < self.ring.n + LANES * self.filled:
            raise NotApplicable(f"the fold reads whole vectors, past the {self.size} coefficients")
        f = Neon("polymul_rq_reduce", self.q, Buffer("c", self.length), source)
        fold(f, self.ring, lambda sums: f.freeze(sums[0]))
        described(f, f"The fold into the ring, centred modulo {self.q}.")

        def expected(held: _Held) -> list[Ints]:
            return [maps.apply(self.embed.inverse, held["whole"][0], self.q)]

        return [*uses, Use(f, ("c", "whole"), expected)]


def source(strategy: Strategy, merging: Merging | None = None) -> Source:
    """The kernel. If the stages do not suit this strategy, `NotApplicable` says why."""
    kernel = _Recorder(strategy, merging or default_merging(strategy.tree))
    for_b = {"a": "b", "a_hat": "b_hat"}
    forward, a_hat = kernel.forward()
    multiply, c_hat = kernel.multiply(a_hat)
    accumulate = accumulation(Neon, kernel.q, c_hat, multiply)
    inverse = kernel.inverse(c_hat)
    return assemble(
        strategy,
        kernel.buffers,
        kernel.length - strategy.ring.n,
        forward_a=forward,
        forward_b=[replace(u, buffers=tuple(for_b.get(x, x) for x in u.buffers)) for u in forward],
        multiply=multiply,
        accumulate=accumulate,
        inverse=inverse,
    )
