"""A Neon kernel from a strategy whose steps move whole vectors, modulo a q of 14 bits at most."""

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
from ringlab.kernels.vector.ends import fold, polynomial
from ringlab.kernels.vector.nodes import Node, Vectors
from ringlab.kernels.vector.neon_layers import graph, leaves
from ringlab.kernels.vector.neon_layers.butterflies import butterflies
from ringlab.kernels.vector.neon_layers.graph import LANES
from ringlab.kernels.vector.neon_layers.plan import Plan, Run, any_plan, cut, portions
from ringlab.operators import maps
from ringlab.strategies import tree
from ringlab.strategies.strategy import Strategy
from ringlab.transforms.step import Step

type _Held = Mapping[str, list[Ints]]


def _loads(places: Iterable[int]) -> Vectors:
    return [Node("load", at=i) for i in places]


class _Kernel:
    def __init__(self, strategy: Strategy, plan: Plan) -> None:
        ring, embed = strategy.ring, strategy.tree.step
        if ring.q % 2 == 0 or ring.q >= 2**14:
            raise NotApplicable(f"these stages need an odd q below 2¹⁴, not {ring.q}")
        if tuple(ring.modulus[:-1]) != (-1, -1, *[0] * (ring.n - 2)):
            raise NotApplicable(f"these stages fold by xⁿ − x − 1, which {ring.name} does not have")
        if not (isinstance(embed, Step) and embed.name == "embed" and embed.children[0].relations):
            raise NotApplicable("these stages start by embedding the ring in a larger one")
        self.ring, self.q, self.embed, self.plan = ring, ring.q, embed, plan
        self.sweeps, self.open = cut(strategy.tree.children[0], plan.levels)
        self.size, self.filled = embed.children[0].b_size, -(-ring.n // LANES)
        self.length = LANES * (self.filled + plan.levels[0].rolled)
        self.buffers: list[Buffer] = []
        # Each product must cancel the scales above it, and Montgomery's. The commonest such
        # multiplier goes into the last constants of the inverse.
        pending_scales = tree.pending_scales(strategy.tree)
        self.owed = [pending_scales[node.leaves()[0][1]] * 2**16 % self.q for node in self.open]
        [(self.scale, _)] = Counter(self.owed).most_common(1)

    def _buffer(self, name: str) -> Buffer:
        self.buffers.append(Buffer(name, self.size, bound=0))
        return self.buffers[-1]

    def _moduli(self, vectors: Iterable[int]) -> Ints:
        """Only these vectors are read back."""
        return np.where(np.isin(np.arange(self.size) // LANES, list(vectors)), self.q, 1)

    def _swept(
        self, runs: Sequence[tuple[Run, slice]], back: bool, scale: int, held: _Held
    ) -> list[Ints]:
        """What the strategy's maps make of a routine's second buffer."""

        def passes(operators: maps.Map, rows: list[Ints]) -> list[Ints]:
            return list(maps.apply(operators, np.concatenate(rows), self.q).reshape(-1, LANES))

        _, [given] = held.values()
        rows = list(np.pad(given, (0, self.size - len(given))).reshape(-1, LANES))
        for run, at in runs:
            rows[at] = run.apply(rows[at], passes, back)
        return [np.concatenate(rows) * scale]

    def _sweep(
        self, number: int, target: Buffer, source: Buffer, x: Vectors, back: bool
    ) -> tuple[list[Use], Vectors]:
        """One level's routines, and what the next level can load."""
        level, q, uses, y = self.plan.levels[number], self.q, [], list(x)
        scale = self.scale if back and number == 0 else 1
        for name, runs in self.sweeps[number].items():
            outputs: dict[int, Node] = {}
            for run, at in runs:
                y[at] = graph.scaled(run.apply(x[at], partial(graph.follow, q=q), back), scale, q)
                outputs |= {i: node for i, node in enumerate(y[at], at.start) if node}
            f = Neon(f"polymul_{name}{'_inverse' * back}", q, target, source)
            butterflies(f, outputs, level.inverse if back else level.forward)
            expected = partial(self._swept, runs, back, scale)
            uses.append(Use(f, (target.name, source.name), expected, self._moduli(outputs)))
        # The second operand meets what the first one left in the other routines' vectors.
        for use in uses:
            use.routine.bound = target.bound
        return uses, [node and Node("load", at=i) for i, node in enumerate(y)]

    def forward(self) -> tuple[list[Use], Buffer]:
        source, uses = polynomial("a", self.length, self.ring.n, self.q // 2), list[Use]()
        padding = [self.filled] * (self.size // LANES - self.filled)
        # A rolled loop reads its zeros from the operand's tail.
        x = _loads(range(self.filled))
        x += _loads(padding) if self.plan.levels[0].rolled else [None] * len(padding)
        for i in range(len(self.sweeps)):
            target = self._buffer(f"there{i}" if i < len(self.sweeps) - 1 else "a_hat")
            made, x = self._sweep(i, target, source, x, back=False)
            source, uses = target, uses + made
        if None in x:
            raise NotApplicable("the base products have coefficients that are always zero")
        return uses, source

    def _products(self, f: Neon, node: tree.Node, at: slice, ratio: int) -> Use:
        part = slice(LANES * at.start, LANES * at.stop)

        def finish(x: Vector) -> Vector:
            return f.within(x if ratio == 1 else f.times(x, ratio), self.plan.products)

        def expected(held: _Held) -> list[Ints]:
            c = np.zeros(self.size, np.int64)
            c[part] = tree.multiply(node, held["a_hat"][0][part], held["b_hat"][0][part])
            return [c * ratio * pow(2, -16, self.q)]

        leaves.products(f, node, part.start, finish)
        return Use(f, ("c_hat", "a_hat", "b_hat"), expected, self._moduli(range(at.start, at.stop)))

    def multiply(self, a_hat: Buffer) -> tuple[list[Use], Buffer]:
        c_hat, b_hat, uses, taken = self._buffer("c_hat"), self._buffer("b_hat"), [], Counter[str]()
        b_hat.bound = a_hat.bound
        for node, at, owed in zip(self.open, portions(self.open), self.owed, strict=True):
            taken[name := leaves.name(node)] += 1
            symbol = f"polymul_{name}" + f"_{taken[name]}" * (taken[name] > 1)
            f = Neon(symbol, self.q, c_hat, a_hat, b_hat)
            uses.append(self._products(f, node, at, owed * pow(self.scale, -1, self.q) % self.q))
        return uses, c_hat

    def inverse(self, source: Buffer) -> list[Use]:
        x, uses = _loads(range(self.size // LANES)), list[Use]()
        for i in reversed(range(len(self.sweeps))):
            target = self._buffer(f"back{i}" if i else "whole")
            made, x = self._sweep(i, target, source, x, back=True)
            source, uses = target, uses + made
        if self.size < self.ring.n + LANES * self.filled:
            raise NotApplicable(f"the fold reads whole vectors, past the {self.size} coefficients")
        f = Neon("polymul_rq_reduce", self.q, Buffer("c", self.length), source)
        fold(f, self.ring, lambda sums: f.freeze(sums[0]))

        def expected(held: _Held) -> list[Ints]:
            return [maps.apply(self.embed.inverse, held["whole"][0], self.q)]

        return [*uses, Use(f, ("c", "whole"), expected)]


def source(strategy: Strategy, plan: Plan | None = None) -> Source:
    """The kernel. If the stages do not suit this strategy, `NotApplicable` says why."""
    kernel, for_b = _Kernel(strategy, plan or any_plan(strategy.tree)), {"a": "b", "a_hat": "b_hat"}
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
