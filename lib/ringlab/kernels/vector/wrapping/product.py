"""A whole kernel: the stages that a plan asks for, their buffers, and what each must give.

The first scheme belongs to the forward and inverse parts. `multiply` does all the others, for one
of the first scheme's products at a time, so that their buffers stay in the cache.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property, partial
from itertools import pairwise

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.kernels.source import Source, Stage
from ringlab.kernels.vector.avx2 import Avx2
from ringlab.kernels.vector.glue import Use, accumulation, assemble
from ringlab.kernels.vector.routine import Routine
from ringlab.kernels.vector.values import Buffer
from ringlab.kernels.vector.wrapping import leaves, passes
from ringlab.kernels.vector.wrapping.chain import Chain
from ringlab.kernels.vector.wrapping.circuits import WORD
from ringlab.kernels.vector.wrapping.expected import Expected
from ringlab.kernels.vector.wrapping.plans import Plan
from ringlab.operators import maps

type Held = Mapping[str, list[Ints]]

_TOEPLITZ_VERBS = {"a": "split_matrix", "b": "split_vector", "c": "join"}
_PLAIN_VERBS = {"a": "evaluate_a", "b": "evaluate_b", "c": "interpolate"}
_FEW = 256
"""If a product's leaves have fewer coefficients than this, all the products go at once."""


class Wrapping:
    """A chain on an instruction set."""

    def __init__(self, machine: type[Routine], chain: Chain, plan: Plan) -> None:
        self.machine, self.chain, self.plan = machine, chain, plan
        self.expected = Expected(chain, machine is Avx2 and leaves.swaps(chain))
        few = chain.count(1, chain.depth) * chain.leaf < _FEW
        self.turns = 1 if few else chain.count(0, 1)

    def _count(self, depth: int) -> int:
        """The products at this depth in one turn of `multiply`."""
        return self.chain.count(0, depth) // self.turns

    def _name(self, side: str, depth: int) -> str:
        if depth == 0:
            return "whole" if self.chain.halves(side) == 2 else side
        return f"{side}_hat" if depth == 1 else f"{side}_{self.chain.size(depth)}"

    @cached_property
    def _buffers(self) -> dict[str, Buffer]:
        chain, lanes = self.chain, self.machine.lanes()
        # Vectors reach past the last block where they do not fit it.
        slack, sizes = lanes * bool(chain.leaf % lanes), {}
        for side, depths in self.plan.items():
            sizes[side] = chain.size(0)
            for depth in 0, *depths:
                count = chain.count(0, depth) if depth <= 1 else self._count(depth)
                count = max(count, lanes * (depth == chain.depth and not chain.toeplitz))
                sizes[self._name(side, depth)] = count * chain.width(side, depth)
        return {x: Buffer(x, size + -size % lanes + slack) for x, size in sizes.items()}

    def _routine(self, name: str, *buffers: str) -> Routine:
        return self.machine(f"polymul_{name}", None, *(self._buffers[x] for x in buffers))

    def _read(self, side: str, depth: int, held: Held) -> Ints:
        count = self._count(depth) if depth > 1 else self.chain.count(0, depth)
        return self.expected.read(side, depth, count, held[self._name(side, depth)][0])

    def _check(
        self, side: str, depth: int, count: int, rows: Callable[[Held], Ints], moduli: Ints
    ) -> tuple[Callable[[Held], list[Ints]], Ints]:
        """What a buffer must hold of the first `count` rows, and modulo what, entry by entry."""
        size = self._buffers[self._name(side, depth)].size
        stored = partial(self.expected.stored, side, depth, size=size)
        return lambda held: [stored(rows(held)[:count])], stored(moduli[:count, None], spare=1)

    def _use(
        self, f: Routine, check: tuple[Callable[[Held], list[Ints]], Ints], inner: bool
    ) -> Use:
        names = tuple(buffer.name for buffer in f.buffers)
        if not inner or self.turns == 1:
            return Use(f, names, *check)
        strides = (2 * self.chain.width(x[0], 1) * x.endswith("_hat") for x in names)
        return Use(f, names, *check, self.turns, tuple(strides))

    def _last(self, f: Routine, padded: Callable[[Held], Ints]) -> Use:
        names = tuple(buffer.name for buffer in f.buffers)
        return Use(f, names, lambda held: [self.expected.finished(padded(held))])

    def _transform(self, side: str, start: int, end: int) -> Use:
        chain, (source, target) = self.chain, (end, start) if side == "c" else (start, end)
        verb = (_TOEPLITZ_VERBS if chain.toeplitz else _PLAIN_VERBS)[side]
        name = f"{verb}_{chain.size(source)}_to_{chain.size(target)}"
        f = self._routine(name, self._name(side, target), self._name(side, source))
        last, touch = f.buffers[0].name == "c", None
        if last:
            touch = partial(passes.finish, f, chain)
        elif isinstance(f, Avx2) and self.expected.swapped and f.buffers[1].name == "b":
            touch = partial(leaves.swapped, f)
        passes.transform(f, chain, side, start, end, self._count(start) if start else 1, touch)

        def rows(held: Held) -> Ints:
            return self.expected.transform(side, start, end, self._read(side, source, held))

        if last:
            return self._last(f, rows)
        count = self._count(target) if start else chain.count(0, target)
        moduli = self.expected.moduli(side, start, end)
        return self._use(f, self._check(side, target, count, rows, moduli), start > 0)

    def _products(
        self, depths: leaves.Depths, count: int
    ) -> tuple[Callable[[Held], list[Ints]], Ints]:
        def rows(held: Held) -> Ints:
            a, b = (self._read(side, depths[side], held) for side in "ab")
            return self.expected.product(depths, a, b)

        return self._check("c", depths["c"], count, rows, np.full(count, self.expected.widest))

    def _leaves(self) -> Use:
        chain, depths = self.chain, {side: stops[-1] for side, stops in self.plan.items()}
        count, size = self._count(depths["c"]), chain.size(depths["c"])
        name = f"{'toeplitz' if chain.toeplitz else 'schoolbook'}_{size}x{size}"
        f = self._routine(name, *(self._name(side, depths[side]) for side in "cab"))
        if chain.toeplitz:
            how = leaves.from_memory if isinstance(f, Avx2) else leaves.in_registers
            leaves.toeplitz(f, chain, depths, count, how)
        else:
            leaves.plain(f, chain, count)
        return self._use(f, self._products(depths, count), inner=True)

    def _lay_out(self) -> Use:
        f = self._routine("lay_out", "whole", "a")
        passes.lay_out(f, self.chain)

        def rows(held: Held) -> Ints:
            return maps.apply(self.chain.padding.a, held["a"][0], WORD)[None]

        moduli = np.array([self.chain.strategy.ring.q])
        return self._use(f, self._check("a", 0, 1, rows, moduli), inner=False)

    def _fold(self) -> Use:
        f = self._routine("fold", "c", "whole")
        passes.fold(f, self.chain)
        return self._last(f, partial(self._read, "c", 0))

    def source(self) -> Source:
        chain, buffers = self.chain, self._buffers
        (a, *inner_a), (b, *inner_b), (c, *inner_c) = (
            [self._transform(side, *run) for run in pairwise([0, *self.plan[side]])]
            for side in "abc"
        )
        multiply = [*inner_a, *inner_b, self._leaves(), *reversed(inner_c)]
        inverse = [c] if chain.toeplitz else [c, self._fold()]
        source = assemble(
            chain.strategy,
            [buffer for name, buffer in buffers.items() if name not in ("a", "b", "c")],
            buffers["c"].size - chain.strategy.ring.n,
            forward_a=[self._lay_out(), a] if chain.toeplitz else [a],
            forward_b=[b],
            multiply=multiply,
            accumulate=accumulation(self.machine, None, buffers["c_hat"], multiply),
            inverse=inverse,
        )
        # The inner stages are read back on their first turn, and then all the turns at once.
        expected, moduli = self._products(dict.fromkeys("abc", 1), chain.count(0, 1))
        whole = Stage("polymul_multiply", ("c_hat", "a_hat", "b_hat"), [moduli], [None], expected)
        *stages, last = source.stages
        stages.insert(len(source.stages) - len(inverse), whole)
        return replace(source, stages=[*stages, replace(last, worst=[chain.strategy.ring.q - 1])])
