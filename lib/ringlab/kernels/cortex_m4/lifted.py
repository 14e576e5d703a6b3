"""The kernels `ntt` and `good-1440` for the NTRU rings and a ternary b, through an auxiliary prime.

The chain is a lift, an embedding in x^length − 1, a permutation or a cut, radix-2 layers, perhaps
two radix-3 layers, and base products of length 3 to 5. The assembly is written out in
native/cortex-m4/lifted, and `Lifted(strategy).source()` gives it constants, ranges and stages. It
shares its first layers and its inverse with `good`, and beats the compiler for the same reasons.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ringlab.arithmetic.modular import Ints, centre
from ringlab.arithmetic.reductions import Montgomery
from ringlab.arithmetic.words import largest
from ringlab.compiler.machines.c_tables import table
from ringlab.kernels.cortex_m4 import words
from ringlab.kernels.cortex_m4.common import GENERATED, linear_steps
from ringlab.kernels.cortex_m4.words import WordArithmetic, bound_after, short_barrett
from ringlab.kernels.portable.unit import Unit
from ringlab.kernels.source import Source, Stage, layout
from ringlab.kernels.tuning import Tuning
from ringlab.operators import maps
from ringlab.rings.ring import Ring
from ringlab.strategies import tree
from ringlab.strategies.strategy import Strategy
from ringlab.strategies.tree import Node
from ringlab.targets.cache import native
from ringlab.transforms.gentleman_sande import gentleman_sande
from ringlab.transforms.step import Step

_SOURCES = "first_layers.S", "radix_9.inc", "base.S", "fold.S"


@dataclass(frozen=True)
class _Pass:
    """One function of merged layers, which works in place."""

    name: str
    call: str
    """The line of assembly that defines it, by a macro."""
    roots: list[int]
    operators: maps.Map
    """The strategy's maps that it must equal."""
    grow: Callable[[int], int]
    """From a bound on its inputs to one on its outputs."""


class Lifted:
    """Takes a strategy that is such a chain. `source()` gives its kernel."""

    def __init__(self, strategy: Strategy) -> None:
        self.strategy, self.ring = strategy, strategy.ring
        [self.leaf] = strategy.leaves
        steps = linear_steps(strategy)
        self.twos = [step for step in steps[2:] if step.scale == 2]
        self.threes = [step for step in steps[2:] if step.scale == 3]
        self.prime, self.length = self.leaf.modulus, self.leaf.b_size
        self.words = WordArithmetic(self.prime)
        [self.degree] = self.leaf.b_shape
        self.upper = strategy.tree.grafted((0, 0, 0), Node(self.twos[0].parent))
        self.places = np.argsort(maps.apply(steps[1].a, np.arange(self.length), self.prime))
        """Where the permutation puts each coefficient."""
        self.scale = int(centre(pow(self.leaf.count, -1, self.prime) << 32, self.prime))
        """What the fold multiplies by, to cancel the pending scale and the base products' 2⁻³²."""

    def _radix_2(self, order: str, first: int, depth: int, layers: list[maps.Map]) -> _Pass:
        """Layers `first` to `first + depth − 1`, with the arguments of the macro in layers.inc."""
        name = f"lifted_{order}_{first}"
        lanes = self.length >> len(self.twos)
        sets = 1 << first
        if order == "forward":
            roots = words.forward_roots(layers, first, depth)
            # The cyclic block holds plain sums of inputs here, far below the others' bound.
            cyclic = False
            kinds = "cyclic" if first == 3 else "general", "general"
            stride = self.length >> (first + depth)
            run, apart = stride, stride << depth
        else:
            roots = words.inverse_roots(layers, first, depth)
            cyclic = first + depth < len(layers)
            kinds = "cyclic" if cyclic else "general", "general" if first else "cyclic"
            stride = lanes << first
            run = apart = lanes
        unroll = next(n for n in (5, 4, 3) if run % n == 0)
        count, step = run // unroll, unroll
        if order == "inverse" and run == unroll:
            count, step = self.length // (stride << depth), stride << depth
        elif order == "inverse" and not first:
            # Long rows use up the inner loop, so each block gets a copy of the one set of roots.
            sets, apart = self.length // (stride << depth), stride << depth
            roots *= sets
        numbers = sets, unroll, 4 * stride, count, 4 * step if count > 1 else 0, 4 * apart
        call = ", ".join(map(str, [f"layers {name}", "LIFTED_Q", order, depth, *kinds, *numbers]))
        operators = [one for layer in layers[first : first + depth] for one in layer]
        return _Pass(name, call, roots, operators, lambda b: self.words.layers(b, depth, cyclic))

    def _radix_9(self, order: str) -> _Pass:
        """Both layers of radix 3."""
        if order == "forward":
            layers = [step.a for step in self.threes]
        else:
            layers = [step.inverse for step in reversed(self.threes)]
        matrix = maps.matrix(self.threes[1].a, self.length, self.prime)
        d = self.degree
        # Omega, and the twiddle factors of the second layer, are entries of that layer's matrix.
        roots = [int(matrix[d * i, d * j]) for i, j in [(1, 1), (3, 4), (3, 5), (6, 8)]]
        if order == "inverse":
            roots = [centre(pow(w, -1, self.prime), self.prime) for w in roots]

        def grow(bound: int) -> int:
            for _ in layers:
                bound = max(bound, self.words.product(bound))
                bound = 2 * bound + max(bound, self.words.product(2 * bound))
            return bound

        name = f"lifted_{order}_radix_9"
        call = f"radix_9 {name}, LIFTED_Q, {order}, {d}, {self.length // (9 * d)}"
        return _Pass(name, call, roots, [one for layer in layers for one in layer], grow)

    @cached_property
    def forward(self) -> list[_Pass]:
        layers, total = [step.a for step in self.twos], len(self.twos)
        passes = [
            self._radix_2("forward", i, min(3, total - i), layers) for i in range(3, total, 3)
        ]
        return passes + ([self._radix_9("forward")] if self.threes else [])

    @cached_property
    def twisted(self) -> list[Step]:
        """The radix-2 layers, factored so that their inverse has Cooley–Tukey butterflies."""
        return gentleman_sande(self.twos[0].parent, 2, len(self.twos), None, strict=True)

    @cached_property
    def inverse(self) -> list[_Pass]:
        layers, total = [step.inverse for step in reversed(self.twisted)], len(self.twos)
        ends = range(total % 3 or 3, total + 1, 3)
        passes = [self._radix_2("inverse", max(0, e - 3), min(3, e), layers) for e in ends]
        return ([self._radix_9("inverse")] if self.threes else []) + passes

    @cached_property
    def _zetas(self) -> Ints:
        return self.leaf.relations[0].coefficients[:, 0]

    @cached_property
    def bounds(self) -> dict[str, list[int]]:
        """The worst case of a, b and c, at their start and after each pass."""

        def through(passes: list[_Pass], bound: int) -> list[int]:
            bounds = [bound]
            for one in passes:
                bounds.append(one.grow(bounds[-1]))
            return bounds

        half, p = self.ring.q // 2, self.prime
        assert self.words.layers(4 * half, 3, True) <= self.words.layers(p, 3, False)
        a = through(self.forward, self.words.layers(half, 2, True))
        b = through(self.forward, 1 + 3 * (p // 2))
        wrapped = max(b[-1], self.words.montgomery(b[-1] * (p // 2)))
        product = self.words.montgomery(self.degree * a[-1] * wrapped)
        return {"a": a, "b": b, "c": through(self.inverse, product)}

    def _must_centre(self) -> bool | None:
        """Whether the fold needs a Barrett step to find the integer; None if that is not enough."""
        room = self.prime - words.largest_integer(self.strategy, self.prime)
        sums = 2 * self.bounds["c"][-1]
        if max(sums, *self.bounds["a"], *self.bounds["b"]) > largest(32):
            return None
        scaled = self.words.product(sums)
        if bound_after(short_barrett(self.prime), scaled) >= room:
            return None
        return scaled >= room

    def _route(self) -> tuple[int, list[int]]:
        """How many sign patterns the first layers have, and the moves from group to group."""
        eighth = self.length // 8
        patterns, starts = np.divmod(self.places[:eighth], eighth)
        order = np.argsort(patterns, kind="stable")
        inputs, ends, outputs = (
            np.diff(x[order], append=0) for x in (np.arange(eighth), patterns, starts)
        )
        ends[-1] = 1
        # Each move is one word, in the form that first_layers.S unpacks.
        moves = (2 * inputs << 17) + (ends << 16) + (4 * outputs & 0xFFFF)
        return patterns.max() + 1, moves.tolist()

    def _generated(self, must_centre: bool) -> dict[str, str]:
        n, p = self.ring.n, self.prime
        patterns, route = self._route()
        twisted = bool((self._zetas != 1).any())
        passes = self.forward + self.inverse
        constants = {
            "N": n,
            "BITS": self.ring.q.bit_length() - 1,
            "LENGTH": self.length,
            "PATTERNS": patterns,
            "TURN": self.places[self.length // 8] // (self.length // 8),
            "SIZE": self.degree,
            "TWISTED": int(twisted),
            "Q": p,
            "BARRETT": short_barrett(p).multiplier,
            "MONTGOMERY": Montgomery(p, 32, add=True).inverse,
            "SCALE": self.scale,
            "SCALE_BARRETT": self.words.pair(self.scale)[1],
            "CENTRE": int(must_centre),
        }
        # The fold loads one pair ahead.
        places = 4 * np.append(self.places[: 2 * n].reshape(2, n).T, [0, 0])
        tables = [
            self.words.table("lifted_first_roots", words.first_roots([s.a for s in self.twos])),
            *(self.words.table(f"{one.name}_roots", one.roots) for one in passes),
            table("int32_t", "lifted_route", route, "const"),
            table("uint16_t", "lifted_places", places, "const"),
        ]
        if twisted:
            tables.append(table("int32_t", "lifted_zetas", centre(self._zetas << 32, p), "const"))
        return {
            "lifted.h": GENERATED
            + "".join(f"#define LIFTED_{name} {value}\n" for name, value in constants.items())
            + "".join(f"/* Bounds on {x}, pass by pass: {b} */\n" for x, b in self.bounds.items()),
            "layers.S": '#include "layers.inc"\n#include "lifted.h"\n#include "radix_9.inc"\n\n'
            + "".join(f"  {one.call}\n" for one in passes),
            "tables.c": "\n\n".join(["#include <stdint.h>", *tables]) + "\n",
            "parts.c": "\n".join(self._parts()),
        }

    def _parts(self) -> Iterator[str]:
        unit = Unit()
        exact = unit.centre(self.prime)
        yield f'#include "polymul.h"\n#include "reductions.h"\n\n{unit.text()}\n'
        yield from (f"void {one.name}(int32_t *x);" for one in self.forward + self.inverse)
        yield from (f"void lifted_first_{x}(int32_t *x, const polymul_t *in);" for x in "ab")
        yield "void lifted_fold(polymul_t *c, const int32_t *x);"
        for x in "ab":
            yield f"\nvoid polymul_forward_{x}(polymul_{x}_hat *hat, const polymul_t *in) {{"
            yield f"  lifted_first_{x}(hat->leaf0, in);"
            yield from (f"  {one.name}(hat->leaf0);" for one in self.forward)
            yield "}"
        yield "\nvoid polymul_inverse(polymul_t *c, polymul_c_hat *hat) {"
        yield from (f"  {one.name}(hat->leaf0);" for one in self.inverse)
        yield f"""  lifted_fold(c, hat->leaf0);
}}

void polymul_accumulate(polymul_c_hat *c, const polymul_a_hat *a, const polymul_b_hat *b) {{
  polymul_c_hat term;
  polymul_multiply(&term, a, b);
  for (int i = 0; i < {self.length}; i++)
    c->leaf0[i] = {exact}((int64_t)c->leaf0[i] + term.leaf0[i]);
}}
"""

    def _stages(self) -> Iterator[Stage]:
        p = self.prime
        first = [one for step in self.twos[:3] for one in step.a]

        def in_place(hat: str, passes: list[_Pass]) -> Iterator[Stage]:
            for one, bound in zip(passes, self.bounds[hat[0]][1:], strict=True):
                yield words.stage(one.name, [hat], p, bound, one.operators)

        def fold(held: Mapping[str, list[Ints]]) -> list[Ints]:
            c = held["c_hat"][0] * self.scale
            # The assembly also adds coefficient 2n − 1, which is 0 in any product.
            assert c[self.places[2 * self.ring.n - 1]] % p == 0
            return [tree.inverse(self.upper, [c])]

        for x in "ab":
            buffers = [f"{x}_hat", x]
            yield words.stage(f"lifted_first_{x}", buffers, p, self.bounds[x][0], first, self.upper)
            yield from in_place(f"{x}_hat", self.forward)
        yield words.base_stage(self.strategy, p, self.bounds["c"][0], self.scale)
        yield from in_place("c_hat", self.inverse)
        yield Stage("lifted_fold", ("c", "c_hat"), [self.ring.q], [self.ring.q - 1], fold)

    def source(self) -> Source | None:
        """The kernel, or None if a word could overflow, for the assembly skips every reduction."""
        must_centre = self._must_centre()
        tail = self.length // 2 - self.ring.n
        if must_centre is None:
            return None
        layouts = dict.fromkeys(["a_hat", "b_hat", "c_hat"], layout([("int32", self.length)]))
        files = native("portable/polymul.c", "portable/reductions.h", *words.INCLUDES)
        files |= native(*(f"cortex-m4/lifted/{name}" for name in _SOURCES))
        files |= self._generated(must_centre)
        source = Source(
            files, layouts, list(self._stages()), 8 * self.length, tuned=True, tail=tail
        )
        return source.declared(self.strategy)


def _suits(ring: Ring) -> bool:
    return ring.modulus == (-1, *[0] * (ring.n - 1), 1) and ring.q & (ring.q - 1) == 0


TUNINGS = [
    Tuning(name, _suits, True, lambda strategy: Lifted(strategy).source())
    for name in ("ntt", "good-1440")
]
