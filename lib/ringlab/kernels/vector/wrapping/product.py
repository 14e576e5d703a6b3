"""A whole kernel: its stages, their buffers, and what each must give.

The first bilinear algorithm belongs to the forward and inverse parts. `polymul_multiply` does all
the others, for one of the first algorithm's products at a time, so that their buffers stay in the
cache. The stages inside it are read back on the first of those products, and `polymul_multiply`
itself on all of them.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property, partial
from itertools import pairwise

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.compiler.ir.routine import Routine
from ringlab.compiler.ir.values import Buffer
from ringlab.compiler.machines.avx2 import Avx2
from ringlab.kernels.glue import Use, accumulation, assemble
from ringlab.kernels.source import Source, Stage
from ringlab.kernels.vector.comments import described
from ringlab.kernels.vector.wrapping import leaves, passes
from ringlab.kernels.vector.wrapping.chain import BilinearChain
from ringlab.kernels.vector.wrapping.expected import Expected
from ringlab.kernels.vector.wrapping.merging import Stops

type Held = Mapping[str, list[Ints]]
type Check = tuple[Callable[[Held], list[Ints]], Ints]
"""What a stage must leave in its buffer, and modulo what, entry by entry."""

_TOEPLITZ_VERBS = {"a": "split_matrix", "b": "split_vector", "c": "join"}
_PLAIN_VERBS = {"a": "evaluate_a", "b": "evaluate_b", "c": "interpolate"}
_FEW = 256
"""If a product's leaves have fewer coefficients than this, all the products go at once."""


class WrappingGenerator:
    """Generates the kernel of a chain of bilinear algorithms, for Neon or for AVX2.

    It takes the instruction set, the chain, and the depths at which each side lies in memory.
    `source()` gives the files, and the stages that can be read back:

        strategy = Strategy("2048, x^509-1").toeplitz(512).toom(4).karatsuba(layers=3)
        chain = BilinearChain.of(strategy)
        source = WrappingGenerator(Neon, chain, merging.fused(chain)).source()
    """

    def __init__(self, machine: type[Routine], chain: BilinearChain, stops: Stops) -> None:
        self.machine, self.chain, self.stops = machine, chain, stops
        self.expected = Expected(chain, machine is Avx2 and leaves.swaps(chain))
        few = chain.count(1, chain.depth) * chain.leaf < _FEW
        self.iterations = 1 if few else chain.count(0, 1)

    def _count(self, depth: int) -> int:
        """The products at this depth in one iteration of `multiply`. At depth 0 there is one."""
        return max(1, self.chain.count(0, depth) // self.iterations)

    def _held(self, depth: int) -> int:
        """The products that a buffer holds. A transformed operand or result has all of them."""
        return self.chain.count(0, 1) if depth == 1 else self._count(depth)

    def _name(self, side: str, depth: int) -> str:
        if depth == 0:
            return "whole" if side == "c" and not self.chain.toeplitz else side
        return f"{side}_hat" if depth == 1 else f"{side}_{self.chain.size(depth)}"

    @cached_property
    def _buffers(self) -> dict[str, Buffer]:
        chain, lanes = self.chain, self.machine.lanes()
        sizes = dict.fromkeys("abc", chain.size(0))
        if chain.toeplitz:
            sizes["corner"] = passes.corner_size(chain) + lanes
        else:
            sizes["whole"] = chain.width("c", 0)
        for side, depths in self.stops.items():
            for depth in depths:
                # Plain leaves go one to a lane, however few there are.
                least = lanes if depth == chain.depth and not chain.toeplitz else 1
                count = max(least, self._held(depth))
                sizes[self._name(side, depth)] = count * chain.width(side, depth)
        # Vectors reach past the last block where they do not fit it.
        slack = lanes if chain.leaf % lanes else 0
        return {x: Buffer(x, size + -size % lanes + slack) for x, size in sizes.items()}

    def _routine(self, name: str, *buffers: str) -> Routine:
        return self.machine(f"polymul_{name}", None, *(self._buffers[x] for x in buffers))

    def _read(self, side: str, depth: int, held: Held) -> Ints:
        [x] = held[self._name(side, depth)]
        if depth == 0 and side != "c":
            return self.expected.padded(side, x)
        return self.expected.read(side, depth, self._held(depth), x)

    def _check(
        self, side: str, depth: int, count: int, rows: Callable[[Held], Ints], moduli: Ints
    ) -> Check:
        """The check that a buffer holds the first `count` rows, each up to its own modulus."""
        size = self._buffers[self._name(side, depth)].size
        stored = partial(self.expected.stored, side, depth, size=size)
        return lambda held: [stored(rows(held)[:count])], stored(moduli[:count, None], spare=1)

    def _use(self, f: Routine, check: Check, inner: bool) -> Use:
        """An inner stage is one of `multiply`, and moves through the transformed values."""
        names = tuple(buffer.name for buffer in f.buffers)
        if not inner or self.iterations == 1:
            return Use(f, names, *check)
        strides = (2 * self.chain.width(x[0], 1) if x.endswith("_hat") else 0 for x in names)
        return Use(f, names, *check, self.iterations, tuple(strides))

    def _last(self, f: Routine, padded: Callable[[Held], Ints]) -> Use:
        """The stage that writes c, from the padded product that it must compute."""
        names = tuple(buffer.name for buffer in f.buffers)
        return Use(f, names, lambda held: [self.expected.finished(padded(held))])

    def _symbol(self, side: str, source: int, target: int) -> str:
        verb = (_TOEPLITZ_VERBS if self.chain.toeplitz else _PLAIN_VERBS)[side]
        return f"{verb}_{self.chain.size(source)}_to_{self.chain.size(target)}"

    def _algorithms(self, start: int, end: int) -> str:
        return " and ".join(step.name for step in self.chain.steps[start:end])

    def _forward(self, side: str, start: int, end: int) -> Use:
        chain = self.chain
        names = [self._name(side, end), self._name(side, start)]
        read: passes.Read = passes.as_stored
        if (side, start) == ("a", 0) and chain.toeplitz:
            names.append("corner")
            read = partial(passes.diagonals, chain)
        f = self._routine(self._symbol(side, start, end), *names)
        if (side, start) == ("b", 0) and self.expected.swapped:
            read = leaves.swapped
        passes.forward(f, chain, side, start, end, self._count(start), read)
        described(f, f"Splits operand {side} by {self._algorithms(start, end)}.")

        def rows(held: Held) -> Ints:
            return self.expected.transform(side, start, end, self._read(side, start, held))

        count = self._count(start) * chain.count(start, end)
        moduli = self.expected.moduli(side, start, end)
        return self._use(f, self._check(side, end, count, rows, moduli), start > 0)

    def _inverse(self, start: int, end: int) -> Use:
        names = self._name("c", start), self._name("c", end)
        f = self._routine(self._symbol("c", end, start), *names)
        count = self._count(start)
        passes.inverse(f, self.chain, start, end, count)
        described(f, f"Joins the products of {self._algorithms(start, end)}.")

        def rows(held: Held) -> Ints:
            return self.expected.transform("c", start, end, self._read("c", end, held))

        if names[0] == "c":
            return self._last(f, rows)
        moduli = self.expected.moduli("c", start, end)
        return self._use(f, self._check("c", start, count, rows, moduli), start > 0)

    def _products(self, depths: leaves.Depths, count: int) -> Check:
        def rows(held: Held) -> Ints:
            a, b = (self._read(side, depths[side], held) for side in "ab")
            return self.expected.product(depths, a, b)

        return self._check("c", depths["c"], count, rows, np.full(count, self.expected.widest))

    def _leaves(self) -> Use:
        chain = self.chain
        depths = {side: stops[-1] for side, stops in self.stops.items()}
        count, size = self._count(depths["c"]), chain.size(depths["c"])
        name = f"{'toeplitz' if chain.toeplitz else 'schoolbook'}_{size}x{size}"
        f = self._routine(name, *(self._name(side, depths[side]) for side in "cab"))
        if chain.toeplitz:
            how = leaves.from_memory if isinstance(f, Avx2) else leaves.in_registers
            leaves.toeplitz(f, chain, depths, count, how)
        else:
            leaves.plain(f, chain, count)
        described(f, f"Products of length {size}, with base products of length {chain.leaf}.")
        return self._use(f, self._products(depths, count), inner=True)

    def _corner(self) -> Use:
        f = self._routine("corner", "corner", "a")
        size = passes.corner_size(self.chain)
        passes.corner(f, self.chain)
        described(f, "Writes the first diagonals of the Toeplitz matrix, which start with zeros.")
        places = np.arange(f.buffers[0].size)
        moduli = np.where((places > 0) & (places < size), self.chain.strategy.ring.q, 1)

        def expected(held: Held) -> list[Ints]:
            return [self._read("a", 0, held)[0, places - 1]]

        return Use(f, ("corner", "a"), expected, moduli)

    def _fold(self) -> Use:
        f = self._routine("fold", "c", "whole")
        passes.fold(f, self.chain)
        described(f, "The fold into the ring, and the division by a power of two.")
        return self._last(f, partial(self._read, "c", 0))

    def source(self) -> Source:
        chain, buffers = self.chain, self._buffers
        runs = {side: list(pairwise([0, *stops])) for side, stops in self.stops.items()}
        a, *inner_a = (self._forward("a", *run) for run in runs["a"])
        b, *inner_b = (self._forward("b", *run) for run in runs["b"])
        c, *inner_c = (self._inverse(*run) for run in runs["c"])
        multiply = [*inner_a, *inner_b, self._leaves(), *reversed(inner_c)]
        inverse = [c] if chain.toeplitz else [c, self._fold()]
        source = assemble(
            chain.strategy,
            [buffer for name, buffer in buffers.items() if name not in ("a", "b", "c")],
            buffers["c"].size - chain.strategy.ring.n,
            forward_a=[self._corner(), a] if chain.toeplitz else [a],
            forward_b=[b],
            multiply=multiply,
            accumulate=accumulation(self.machine, None, buffers["c_hat"], multiply),
            inverse=inverse,
        )
        # The inner stages are read back on their first iteration, and then on all at once.
        expected, moduli = self._products(dict.fromkeys("abc", 1), chain.count(0, 1))
        whole = Stage("polymul_multiply", ("c_hat", "a_hat", "b_hat"), [moduli], [None], expected)
        *stages, last = source.stages
        stages.insert(len(source.stages) - len(inverse), whole)
        return replace(source, stages=[*stages, replace(last, worst=[chain.strategy.ring.q - 1])])
