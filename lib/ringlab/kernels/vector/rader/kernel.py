"""A Neon kernel from a strategy whose steps move whole vectors, modulo a 16-bit q.

The strategy's tree is cut into levels. A level is one sweep from one array to another, and holds
the products that are open at its edge one after another, in the strategy's own order.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.errors import NotApplicable
from ringlab.kernels.source import Source
from ringlab.kernels.vector.glue import Use, accumulation, assemble
from ringlab.kernels.vector.good.common import fold, polynomial
from ringlab.kernels.vector.neon import Neon
from ringlab.kernels.vector.rader import graph, leaves
from ringlab.kernels.vector.rader.butterflies import butterflies
from ringlab.kernels.vector.rader.graph import LANES, Vectors
from ringlab.kernels.vector.routine import largest
from ringlab.kernels.vector.values import Buffer, Vector
from ringlab.operators import maps
from ringlab.strategies import tree
from ringlab.strategies.strategy import Strategy
from ringlab.strategies.tree import Node
from ringlab.transforms.step import Step


@dataclass(frozen=True)
class Level:
    """Routines by name, with the steps that each one merges, by the starts of their names."""

    routines: Mapping[str, Sequence[str]]
    there: int = largest(16)
    back: int = largest(16)
    """What it may leave on each way. Sums reduce where they must; a lower limit looks ahead."""
    rolled: bool = False
    """Multiply the zeros too, so that all butterflies share one loop: slower, in less code."""


@dataclass(frozen=True)
class Plan:
    """The sweeps of a kernel. What is open below the last one is the small products."""

    levels: Sequence[Level]
    products: int = largest(16)
    """What the small products may leave."""


@dataclass(frozen=True)
class _Run:
    """The part of a tree that one routine covers."""

    node: Node
    children: tuple["_Run", ...] = ()

    @classmethod
    def of(cls, node: Node, names: Sequence[str]) -> "_Run":
        for i, name in enumerate(names):
            if isinstance(node.step, Step) and node.step.name.startswith(name):
                return cls(node, tuple(cls.of(child, names[i + 1 :]) for child in node.children))
        return cls(node)

    def ends(self) -> list[Node]:
        return [end for child in self.children for end in child.ends()] or [self.node]

    def there[T](self, x: list[T], apply: Callable[[maps.Map, list[T]], list[T]]) -> list[T]:
        if not (self.children and isinstance(step := self.node.step, Step)):
            return x
        y = apply(step.a, x)
        parts = _portions([child.node for child in self.children])
        return [
            z for run, at in zip(self.children, parts, strict=True) for z in run.there(y[at], apply)
        ]

    def back[T](self, y: list[T], apply: Callable[[maps.Map, list[T]], list[T]]) -> list[T]:
        if not (self.children and isinstance(step := self.node.step, Step)):
            return y
        parts = _slices([sum(map(_vectors, run.ends())) for run in self.children])
        x = [
            z for run, at in zip(self.children, parts, strict=True) for z in run.back(y[at], apply)
        ]
        return apply(step.back, x)


def _vectors(node: Node) -> int:
    return -(-node.product.b_size // LANES)


def _slices(sizes: Sequence[int]) -> list[slice]:
    ends = list(accumulate(sizes))
    return list(map(slice, [0, *ends], ends))


def _portions(nodes: Sequence[Node]) -> list[slice]:
    """Which vectors of an array each product has."""
    return _slices(list(map(_vectors, nodes)))


def _loads(part: slice) -> Vectors:
    return [graph.Node("load", at=i) for i in range(part.start, part.stop)]


def _moduli(size: int, vectors: Sequence[int], q: int) -> Ints:
    """Only these vectors are compared."""
    return np.where(np.isin(np.arange(size) // LANES, vectors), q, 1)


@dataclass(frozen=True)
class _Piece:
    """A run, and its vectors in the arrays above and below its level."""

    run: _Run
    above: slice
    below: slice


class _Kernel:
    def __init__(self, strategy: Strategy, levels: Sequence[Level]) -> None:
        self.strategy, self.levels, self.q, self.n = (
            strategy,
            levels,
            strategy.ring.q,
            strategy.ring.n,
        )
        self.embed, self.open = strategy.steps[0], list(strategy.tree.children)
        if not (isinstance(self.embed, Step) and self.embed.name == "embed"):
            raise NotApplicable("these stages start by embedding the ring in a larger one")
        self.size, self.filled = self.open[0].product.b_size, -(-self.n // LANES)
        self.pieces = list(map(self._cut, levels))
        self.length = LANES * (self.filled + levels[0].rolled)
        self.buffers: list[Buffer] = []
        # The last products on the way back cancel the scale that most of the leaves have.
        self.owed = {node: self._debt(node) for node in self.open}
        [(self.scale, _)] = Counter(self.owed.values()).most_common(1)

    def _cut(self, level: Level) -> dict[str, list[_Piece]]:
        """Advance the open products by one level. Its last routine copies those that stay."""
        chosen = []
        for node in self.open:
            runs = [(name, _Run.of(node, steps)) for name, steps in level.routines.items()]
            chosen.append(next((pair for pair in runs if pair[1].children), runs[-1]))
        pieces: dict[str, list[_Piece]] = {name: [] for name in level.routines}
        for (name, run), at in zip(chosen, _portions(self.open), strict=True):
            if run.node.product.b_size % LANES:
                raise NotApplicable(f"{run.node.product.b_size} coefficients fill no whole vectors")
            pieces[name].append(_Piece(run, at, at))
        self.open = [end for _, run in chosen for end in run.ends()]
        return pieces

    def _debt(self, node: Node) -> int:
        """The factor that cancels the scales above an open product, and Montgomery's."""
        leaf = node.leaves()[0][1]
        return tree.debts(self.strategy.tree)[leaf] * 2**16 % self.q

    def _buffer(self, name: str) -> Buffer:
        self.buffers.append(Buffer(name, self.size, bound=0))
        return self.buffers[-1]

    def _sweep(
        self, number: int, target: Buffer, source: Buffer, x: Vectors, way: str, scale: int = 1
    ) -> tuple[list[Use], Vectors]:
        """One level's routines on the way "there" or "back", and the graph of what they leave."""
        level, q, uses, y = self.levels[number], self.q, [], list[graph.Node | None](x)

        def on_numbers(operators: maps.Map, rows: list[Ints]) -> list[Ints]:
            return list(maps.apply(operators, np.concatenate(rows), q).reshape(-1, LANES))

        for name, pieces in self.pieces[number].items():
            f, outputs = (
                Neon(f"polymul_{name}{'_inverse' * (way == 'back')}", q, target, source),
                {},
            )
            for piece in pieces:
                made = getattr(piece.run, way)(x[piece.above], lambda m, v: graph.follow(m, v, q))
                y[piece.above] = graph.scaled(made, scale, q) if scale != 1 else made
                places = range(piece.above.start, piece.above.stop)
                outputs |= {i: node for i in places if (node := y[i])}
            butterflies(f, outputs, target, source, getattr(level, way))

            def expected(
                held: Mapping[str, list[Ints]], pieces: list[_Piece] = pieces
            ) -> list[Ints]:
                [given] = next(v for k, v in reversed(list(held.items())))
                rows = list(np.pad(given, (0, self.size - len(given))).reshape(-1, LANES))
                for piece in pieces:
                    rows[piece.above] = getattr(piece.run, way)(rows[piece.above], on_numbers)
                return [np.concatenate(rows) * scale]

            moduli = _moduli(self.size, list(outputs), q)
            uses.append(Use(f, (target.name, source.name), expected, moduli))
        for use in uses:
            use.routine.bound = target.bound
        return uses, [node and graph.Node("load", at=i) for i, node in enumerate(y)]

    def forward(self) -> tuple[list[Use], Buffer]:
        source, uses = polynomial("a", self.length, self.n, self.q // 2), []
        x = _loads(slice(0, self.filled))
        # The operand's tail holds a vector of zeros.
        x += [
            graph.Node("load", at=self.filled) if self.levels[0].rolled else None
            for _ in range(self.filled, self.size // LANES)
        ]
        for i in range(len(self.levels)):
            target = self._buffer("a_hat" if i == len(self.levels) - 1 else f"there{i}")
            made, x = self._sweep(i, target, source, x, "there")
            source, uses = target, uses + made
        if None in x:
            raise NotApplicable("some of the small products have an operand that is always zero")
        return uses, source

    def multiply(self, a_hat: Buffer, limit: int) -> tuple[list[Use], Buffer]:
        q, c_hat, b_hat = self.q, self._buffer("c_hat"), self._buffer("b_hat")
        b_hat.bound, uses = a_hat.bound, list[Use]()
        for node, at in zip(self.open, _portions(self.open), strict=True):
            ratio, size = self.owed[node] * pow(self.scale, -1, q) % q, node.product.b_shape[0]
            by_lane = node.step is not None or size != LANES
            relation = node.product.relations[0]
            kind = "trinomial" if relation.constants() is None else "weighted"
            name = f"polymul_{kind}_{size}x{size}"
            taken = sum(use.routine.symbol.startswith(name) for use in uses)
            f = Neon(name + f"_{taken + 1}" * (taken > 0), q, c_hat, a_hat, b_hat)

            def finish(x: Vector, f: Neon = f, ratio: int = ratio) -> Vector:
                return f.within(x if ratio == 1 else f.times(x, ratio), limit)

            (leaves.by_lane if by_lane else leaves.transposed)(f, node, LANES * at.start, finish)

            def expected(
                held: Mapping[str, list[Ints]],
                node: Node = node,
                at: slice = at,
                ratio: int = ratio,
            ) -> list[Ints]:
                c, part = np.zeros(self.size, np.int64), slice(LANES * at.start, LANES * at.stop)
                c[part] = tree.multiply(node, held["a_hat"][0][part], held["b_hat"][0][part])
                return [c * ratio * pow(2, -16, q)]

            moduli = _moduli(self.size, range(at.start, at.stop), q)
            uses.append(Use(f, ("c_hat", "a_hat", "b_hat"), expected, moduli))
        return uses, c_hat

    def inverse(self, source: Buffer) -> list[Use]:
        x, uses = _loads(slice(0, self.size // LANES)), []
        for i in reversed(range(len(self.levels))):
            target = self._buffer(f"back{i}" if i else "whole")
            made, x = self._sweep(i, target, source, x, "back", 1 if i else self.scale)
            source, uses = target, uses + made
        f = Neon("polymul_rq_reduce", self.q, Buffer("c", self.length), source)
        fold(f, self.strategy.ring, lambda sums: f.freeze(sums[0]))

        def expected(held: Mapping[str, list[Ints]]) -> list[Ints]:
            assert isinstance(self.embed, Step)
            return [maps.apply(self.embed.back, held["whole"][0], self.q)]

        return [*uses, Use(f, ("c", "whole"), expected)]


def source(strategy: Strategy, plan: Plan) -> Source:
    """The kernel. If the stages do not suit this strategy, `NotApplicable` says why."""
    kernel = _Kernel(strategy, plan.levels)
    forward_a, a_hat = kernel.forward()
    names = {"a": "b", "a_hat": "b_hat"}
    forward_b = [
        Use(use.routine, tuple(names.get(x, x) for x in use.buffers), use.expected, use.moduli)
        for use in forward_a
    ]
    multiply, c_hat = kernel.multiply(a_hat, plan.products)
    accumulate = accumulation(Neon, kernel.q, c_hat, multiply)
    inverse = kernel.inverse(c_hat)
    return assemble(
        strategy,
        kernel.buffers,
        kernel.length - kernel.n,
        forward_a=forward_a,
        forward_b=forward_b,
        multiply=multiply,
        accumulate=accumulate,
        inverse=inverse,
    )
