"""Stages as functions in assembly, and the source of a kernel that is made of them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from ringlab.arithmetic.modular import Ints
from ringlab.errors import NotApplicable
from ringlab.kernels.cortex_m4.common import GENERATED
from ringlab.kernels.cortex_m4.modulo_4591.body import LoopBody
from ringlab.kernels.cortex_m4.modulo_4591.loops import LoopNest, function
from ringlab.kernels.cortex_m4.words import short_barrett
from ringlab.kernels.header import Layout
from ringlab.kernels.source import Source, Stage
from ringlab.rings.ring import Ring
from ringlab.strategies.strategy import Strategy
from ringlab.targets.cache import native

_FOLDED = 8
"""Coefficients in one iteration of the fold."""


@dataclass(frozen=True)
class StageFunction:
    """A function that writes to its first buffer, and reads the others or else that one."""

    symbol: str
    buffers: tuple[str, ...]
    takes: tuple[int, ...]
    """The bound that it assumes on each buffer that it reads."""
    loops: Sequence[LoopNest]
    does: Callable[..., Ints]
    """What the strategy's maps make of the buffers that it reads."""

    @property
    def gives(self) -> int:
        """The largest absolute value that it can store."""
        return max(loop.body.stored for loop in self.loops)

    @property
    def reads(self) -> tuple[str, ...]:
        return self.buffers[1:] or self.buffers

    def stage(self, q: int) -> Stage:
        def expected(held: Mapping[str, list[Ints]]) -> list[Ints]:
            return [self.does(*(held[name][0] for name in self.reads))]

        return Stage(self.symbol, self.buffers, [q], [self.gives], expected)


def suits(ring: Ring) -> bool:
    return ring == Ring("sntrup761")


def fold(ring: Ring, buffer: str, bound: int, does: Callable[[Ints], Ints]) -> StageFunction:
    """Reduce a plain product by xⁿ = x + 1, and centre it.

    The last coefficient also gets entry 2n − 1, which is zero modulo q in any product.
    """
    n = ring.n
    first, rest = LoopBody(ring.q, 2), LoopBody(ring.q, 2)
    first.store(0, first.reduce(first.add(first.load(1, 0, bound), first.load(1, n, bound))))
    high = [rest.load(1, n - 1, bound)]
    for at in range(0, _FOLDED, 4):
        low = [rest.load(1, at + i, bound) for i in range(4)]
        high = [high[-1], *(rest.load(1, n + at + i, bound) for i in range(4))]
        for i, x in enumerate(low):
            rest.store(at + i, rest.reduce(rest.add(rest.add(x, high[i]), high[i + 1])))
    if rest.stored > ring.q // 2 or (n - 1) % _FOLDED:
        raise NotApplicable("the fold is not written for this ring")
    loops = [LoopNest(first, [(1, [1, 1])]), LoopNest(rest, [((n - 1) // _FOLDED, [_FOLDED] * 2)])]
    return StageFunction("fold", ("c", buffer), (bound,), loops, does)


@dataclass(frozen=True)
class Multiplier:
    """The stages of the four parts, in the order that they run."""

    strategy: Strategy
    layouts: dict[str, Layout]
    forward_a: Sequence[StageFunction]
    forward_b: Sequence[StageFunction]
    multiply: StageFunction
    inverse: Sequence[StageFunction]
    tail: int
    inside: Mapping[str, str] = field(default_factory=dict)
    """Buffers that reuse the memory of another, once that has been read."""

    @property
    def routines(self) -> list[StageFunction]:
        return [*self.forward_a, *self.forward_b, self.multiply, *self.inverse]

    def _part(self, signature: str, routines: Sequence[StageFunction]) -> str:
        """A part of polymul.h. Buffers that its signature lacks are on its stack."""
        calls = [[self.inside.get(name, name) for name in one.buffers] for one in routines]
        own = sorted({name for call in calls for name in call if f"*{name}" not in signature})
        lines = [f"_Alignas(4) int16_t {name}[{self.layouts[name].itemsize // 2}];" for name in own]
        for one, call in zip(routines, calls, strict=True):
            arguments = (f"{name}->leaf0" if name.endswith("_hat") else name for name in call)
            lines.append(f"{one.symbol}({', '.join(arguments)});")
        return f"void polymul_{signature} {{\n" + "".join(f"  {line}\n" for line in lines) + "}\n"

    def _parts(self) -> str:
        called = {one.symbol: one for one in self.routines if one is not self.multiply}
        declared = ""
        for symbol, one in called.items():
            parameters = ["int16_t *to", *("const int16_t *from" for _ in one.buffers[1:])]
            declared += f"void {symbol}({', '.join(parameters)});\n"
        parts = {
            "forward_a(polymul_a_hat *a_hat, const polymul_t *a)": self.forward_a,
            "forward_b(polymul_b_hat *b_hat, const polymul_b_t *b)": self.forward_b,
            "inverse(polymul_t *c, polymul_c_hat *c_hat)": self.inverse,
        }
        return "\n".join([declared, *(self._part(*part) for part in parts.items())])

    def source(self) -> Source:
        q = self.strategy.ring.q
        functions = {
            one.symbol: f"/* In: at most {' and '.join(map(str, one.takes))}. "
            f"Out: at most {one.gives}. */\n{function(one.symbol, one.loops)}"
            for one in self.routines
        }
        files = native(
            "portable/polymul.c", "cortex-m4/arithmetic.inc", "cortex-m4/modulo_4591/accumulate.c"
        )
        files |= {
            "barrett.h": f"{GENERATED}#define BARRETT {short_barrett(q).multiplier}\n",
            "parts.c": f'{GENERATED}#include "polymul.h"\n\n{self._parts()}',
            "stages.S": f'{GENERATED}#include "arithmetic.inc"\n\n' + "\n".join(functions.values()),
        }
        stack = sum(one.itemsize for one in self.layouts.values())
        stages = [one.stage(q) for one in self.routines]
        source = Source(files, self.layouts, stages, stack, tuned=True, tail=self.tail)
        return source.declared(self.strategy)
