"""Merged layers on up to eight registers, with a reduction only where the worst case needs one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

from ringlab.arithmetic.reductions import Barrett
from ringlab.arithmetic.words import largest
from ringlab.compiler.machines.c_tables import table
from ringlab.kernels.cortex_m4.radix_2_ntt.design import NttDesign
from ringlab.kernels.cortex_m4.radix_2_ntt.methods import MontgomeryMethod, load

LIMIT = largest(16)


@dataclass(frozen=True)
class Merge:
    """Some layers that share their loads and stores. Layers count from 0 here."""

    n: int
    layers: range
    inverse: bool
    trinomial: bool
    """Whether layer 0 splits y² − y + 1."""
    closing: bool = False
    """Whether it ends with the paper's Barrett reduction."""

    @property
    def origin(self) -> int:
        """The layer whose siblings are the blocks: an earlier one, if that fills the registers."""
        return min(self.layers.start, max(1, self.layers.stop - 3))

    @property
    def blocks(self) -> int:
        return 1 << self.origin

    @property
    def columns(self) -> int:
        """The distance between the words of a group. Neighbouring groups share twiddle factors."""
        return max(1, self.n >> self.layers.stop + 1)

    @property
    def registers(self) -> int:
        return self.n // 2 // self.blocks // self.columns

    @property
    def name(self) -> str:
        first, last = self.layers[0] + 1, self.layers[-1] + 1
        ends = f"inverse_layers_{last}_to_{first}" if self.inverse else f"layers_{first}_to_{last}"
        return f"polymul_{ends}"


@dataclass(frozen=True)
class Twiddle:
    """Load z with the constant of one sibling of a block, times a factor."""

    layer: int
    sibling: int
    factor: int = 1


class Group:
    """The code for one group of registers, and a bound on each. Outputs are kept within `cap`."""

    def __init__(
        self, merge: Merge, method: MontgomeryMethod, scale: int, bound: int, cap: int
    ) -> None:
        self.merge, self.method, self.scale, self.before = merge, method, scale, bound
        self.names = [f"r{4 + i}" for i in range(merge.registers)]
        self.bounds = [bound] * merge.registers
        self.code: list[str | Twiddle] = []
        self.history: list[tuple[int, int]] = []
        """For each layer: how many registers were reduced before it, and the bound after it."""
        self.reductions = 0
        for layer in reversed(merge.layers) if merge.inverse else merge.layers:
            earlier = self.reductions
            self._layer(layer)
            if self.after > LIMIT:
                raise OverflowError(f"layer {layer + 1} can reach {self.after:,}")
            self.history.append((self.reductions - earlier, self.after))
        self._finish(cap)

    @property
    def after(self) -> int:
        return max(self.bounds)

    def _times(self, registers: Sequence[int], constant: int) -> None:
        self.code += load("z", self.method.form(constant)) if registers else []
        for i in registers:
            self.code.append(f"RLWE_TIMES {self.names[i]}, {self.names[i]}, t")
            self.bounds[i] = self.method.times(self.bounds[i], constant)

    def _reduce(self, registers: Sequence[int]) -> None:
        """Reduce these registers, by multiplying them by 1 (Algorithm 12)."""
        self.reductions += len(registers)
        self._times(registers, 1)

    def _crowded(self, a: int, b: int) -> list[int]:
        """The inputs of a butterfly that must be reduced first, for its sums to fit 16 bits."""
        x, y = self.bounds[a], self.bounds[b]
        if not self.merge.inverse:
            return [a] if x + self.method.times(y) > LIMIT else []
        if x + y <= LIMIT:
            return []
        enough = a == b or self.method.times(max(x, y), 1) + min(x, y) <= LIMIT
        return [a if x >= y else b] if enough else [a, b]

    def _layer(self, layer: int) -> None:
        merge, bounds, times = self.merge, self.bounds, self.method.times
        siblings = 1 << layer - merge.origin
        span = merge.registers // siblings
        # With a span of one register, a butterfly joins that register's two halves.
        pairs = [
            [(i, i + span // 2) for i in range(k * span, k * span + max(1, span // 2))]
            for k in range(siblings)
        ]
        self._reduce([i for row in pairs for pair in row for i in self._crowded(*pair)])
        trinomial = merge.trinomial and layer == 0
        last = merge.inverse and layer == 0
        if last:
            # The scale goes into the last twiddle factor. `_finish` undoes a trinomial's 1/2.
            factor = self.scale * pow(2, -1, self.method.q) if trinomial else self.scale
        else:
            # The macros for a butterfly within one register take −ζ.
            factor = -1 if span == 1 else 1
        for k, row in enumerate(pairs):
            self.code.append(Twiddle(layer, k, factor))
            for a, b in row:
                x, y = bounds[a], bounds[b]
                if merge.inverse:
                    bounds[b] = times(x + y)
                    bounds[a] = max(x + y, bounds[b]) if a == b else x + y
                else:
                    bounds[a] = x + times(y)
                    bounds[b] = bounds[a] + y if trinomial else bounds[a]
                macro = "inverse" if merge.inverse else "butterfly"
                if a == b:
                    self.code.append(f"inner_{macro} {self.names[a]}")
                else:
                    kind = "trinomial" if trinomial and not last else "double"
                    self.code.append(f"{kind}_{macro} {self.names[a]}, {self.names[b]}")

    def _finish(self, cap: int) -> None:
        """What comes before the stores: the inverse's scale and centring, or else reductions."""
        q, names, bounds = self.method.q, self.names, self.bounds
        if self.merge.inverse and self.merge.layers.start == 0:
            half = len(names) // 2
            self._times(range(half), self.scale)
            for a in range(half if self.merge.trinomial else 0):
                x, y = names[a], names[a + half]
                self.code += [f"usub16 {x}, {x}, {y}", f"uadd16 {y}, {y}, {y}"]
                bounds[a], bounds[a + half] = bounds[a] + bounds[a + half], 2 * bounds[a + half]
            if self.after > LIMIT:
                raise OverflowError(f"the last layer can reach {self.after:,}")
            wide = [name for name, bound in zip(names, bounds, strict=True) if bound > q // 2]
            self.code += self.method.centring(wide) if wide else []
            self.bounds = [q // 2] * len(names)
        elif self.merge.closing:
            barrett = Barrett(q, rounding=False)
            self.code += load("z", barrett.multiplier)
            self.code += [f"barrett_packed {name}, {barrett.shift}" for name in names]
            # It overwrites u, where the other methods keep a constant.
            self.code += [line for line in self.method.setup() if " u," in line]
            self.bounds = [max(map(abs, barrett.range()))] * len(names)
        else:
            self._reduce([i for i, bound in enumerate(bounds) if bound > cap])


def schedule(
    merges: Sequence[Merge],
    method: MontgomeryMethod,
    scale: int,
    bound: int,
    check: Callable[[int], int],
) -> list[Group]:
    """The passes with the fewest reductions whose result passes `check` without overflow.

    All groups of a pass run the same code. So it can pay to reduce a few large outputs early,
    where the next pass would have to reduce whole groups.
    """

    @cache
    def best(at: int, bound: int) -> tuple[float, tuple[Group, ...]]:
        try:
            if at == len(merges):
                check(bound)
                return 0, ()
            caps = {0, *Group(merges[at], method, scale, bound, LIMIT).bounds}
        except OverflowError:
            return float("inf"), ()
        groups = [Group(merges[at], method, scale, bound, cap) for cap in sorted(caps)[::-1]]
        options = [(group, *best(at + 1, group.after)) for group in groups]
        costs = [(g.reductions / len(g.names) + cost, (g, *rest)) for g, cost, rest in options]
        return min(costs, key=lambda option: option[0])

    cost, groups = best(0, bound)
    if cost == float("inf"):
        raise OverflowError(f"no reductions keep these layers within 16 bits modulo {method.q}")
    return list(groups)


def emit(group: Group, design: NttDesign, zetas: Sequence[Sequence[int]]) -> tuple[str, str]:
    """The assembly of a pass, and its table of twiddle factors in C, if it needs one."""
    merge, method = group.merge, group.method
    twiddles = [one for one in group.code if isinstance(one, Twiddle)]
    entries = [
        method.form(one.factor * zetas[one.layer][(k << one.layer - merge.origin) + one.sibling])
        for k in range(merge.blocks)
        for one in twiddles
    ]
    # The pass with layer 1 has a single block, and copies from its second argument to its first.
    copying = merge.blocks == 1
    cached = design.fpu and method.width == 4 and merge.columns > 1 and len(twiddles) > 1

    def fetch(i: int) -> list[str]:
        if cached:
            return [f"vmov z, s{2 + i}"]
        if copying:
            return load("z", entries[i])
        name = "ldrh" if method.width == 2 else "ldr"
        return [f"{name}.w z, [r1, #{i * method.width}]"]

    places = [(name, 4 * merge.columns * i) for i, name in enumerate(group.names)]
    step = 4 if merge.columns > 1 else 4 * merge.registers
    source = "r1" if copying else "r0"
    body = [f"ldr.w {name}, [{source}, #{at}]" for name, at in places]
    if copying:
        body = [*body[1:], f"ldr.w r4, [r1], #{step}"]
    for one in group.code:
        body += fetch(twiddles.index(one)) if isinstance(one, Twiddle) else [one]
    body += [*(f"str.w {name}, [r0, #{at}]" for name, at in places[1:]), f"str.w r4, [r0], #{step}"]

    copies = design.unroll * 8 // merge.registers
    body = design.loop(merge.columns, body, copies)
    roots = f"{merge.name}_roots"
    pointer = "t" if copying else "r1"
    if cached:
        body.insert(0, f"vldm {pointer}!, {{s2-s{1 + len(twiddles)}}}")
    if not copying:
        if not cached:
            body.append(f"addw r1, r1, #{len(twiddles) * method.width}")
        if merge.columns > 1:
            body.append(f"addw r0, r0, #{places[-1][1]}")
        body = design.loop(merge.blocks, body, copies // merge.columns, level=1)
    body = [*method.setup(), *body]
    constants = ""
    if cached or not copying:
        body.insert(0, f"constant {pointer}, {roots}")
        constants = table(f"uint{8 * method.width}_t", roots, entries, "const")
    about = f"In: at most {group.before}. Out: at most {group.after}."
    return design.function(merge.name, about, body), constants
