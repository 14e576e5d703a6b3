"""From routines to a kernel's source: its header, the C that calls them, and its stages."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.compiler.ir.routine import Routine
from ringlab.compiler.ir.values import Buffer
from ringlab.kernels.header import HATS
from ringlab.kernels.source import Source, Stage, layout
from ringlab.strategies.strategy import Strategy

type Expected = Callable[[Mapping[str, list[Ints]]], list[Ints]]

_A, _B = "const polymul_a_hat *a_hat", "const polymul_b_hat *b_hat"
_PARTS = {
    "forward_a": ["polymul_a_hat *a_hat", "const polymul_t *a"],
    "forward_b": ["polymul_b_hat *b_hat", "const polymul_b_t *b"],
    "multiply": ["polymul_c_hat *c_hat", _A, _B],
    "accumulate": ["polymul_c_hat *c_hat", _A, _B],
    "dot": ["polymul_c_hat *c_hat", _A, _B],
    "inverse": ["polymul_t *c", "polymul_c_hat *c_hat"],
}
_WHOLE = """\
void polymul(polymul_t *c, const polymul_t *a, const polymul_b_t *b) {
  _Alignas(32) polymul_a_hat a_hat[1];
  _Alignas(32) polymul_b_hat b_hat[1];
#if POLYMUL_IN_PLACE
  polymul_c_hat *c_hat = a_hat;
#else
  _Alignas(32) polymul_c_hat c_hat[1];
#endif
  polymul_forward_a(a_hat, a);
  polymul_forward_b(b_hat, b);
  polymul_multiply(c_hat, a_hat, b_hat);
  polymul_inverse(c, c_hat);
}
"""


@dataclass(frozen=True)
class Use:
    """A call of a routine on the buffers with these names."""

    routine: Routine
    buffers: tuple[str, ...]
    expected: Expected | None = None
    """What the strategy's maps make of the buffers. A call without it is not read back."""
    moduli: int | Ints | None = None
    """By default the routine's q, or the ring's. An entry of 1 is not compared."""
    iterations: int = 1
    """Neighbouring calls with as many iterations share a loop. The first iteration is read back."""
    strides: tuple[int, ...] = ()
    """With several iterations: the bytes by which each buffer moves on."""

    def stage(self, strategy: Strategy) -> Stage:
        """The call as a stage, which `Kernel.stages` can run alone and read back."""
        routine, ring = self.routine, strategy.ring
        assert self.expected is not None
        bound = routine.bound[: ring.n] if self.buffers[0] == "c" else routine.bound
        moduli = (routine.q or ring.q) if self.moduli is None else self.moduli
        worst = None if routine.q is None else int(bound.max())
        writes_second = any(
            one.result is None and one.access and one.access.buffer in routine.buffers[1:2]
            for block in routine.blocks
            for one in block.instructions
        )
        outputs = 2 if writes_second else 1
        return Stage(routine.symbol, self.buffers, [moduli], [worst], self.expected, outputs)


class FinalStage(NamedTuple):
    """A function in C that the inverse calls last."""

    stage: Stage
    definition: str


def accumulation(
    machine: type[Routine], q: int | None, c_hat: Buffer, multiply: Sequence[Use]
) -> list[Use]:
    """The calls of `polymul_accumulate`: those of `multiply` into a buffer "term", and a sum.

    It raises the bound of c_hat so that it covers a sum of any number of products.
    """
    total, term = (Buffer(name, c_hat.size, c_hat.bits) for name in ("c_hat", "term"))
    limit = max(int(c_hat.bound.max()), q or 0)
    total.bound[:] = limit
    term.bound = c_hat.bound
    f, lanes = machine("polymul_add", q, total, term), machine.lanes(c_hat.bits)
    count = c_hat.size // lanes
    for i in f.loop(count, unroll=int(np.gcd(count, 4))):
        x = f.load(total, lanes * i) + f.load(term, lanes * i)
        f.store(total, lanes * i, x if q is None else f.within(x, q))
    c_hat.bound = np.maximum(c_hat.bound, total.bound)
    renamed = (
        replace(use, buffers=tuple("term" if name == "c_hat" else name for name in use.buffers))
        for use in multiply
    )
    return [*renamed, Use(f, ("c_hat", "term"))]


def _calls(uses: Sequence[Use]) -> list[str]:
    def call(use: Use) -> str:
        pairs = zip(use.buffers, use.strides or [0] * len(use.buffers), strict=True)
        arguments = (f"(char *){name} + {stride} * i" if stride else name for name, stride in pairs)
        return f"  {use.routine.symbol}({', '.join(arguments)});"

    lines = list[str]()
    for iterations, group in groupby(uses, lambda use: use.iterations):
        calls = list(map(call, group))
        loop = [f"  for (int i = 0; i < {iterations}; i++) {{", *(f"  {x}" for x in calls), "  }"]
        lines += loop if iterations > 1 else calls
    return lines


def assemble(
    strategy: Strategy,
    buffers: Sequence[Buffer],
    tail: int = 0,
    *,
    ending: FinalStage | None = None,
    **parts: Sequence[Use],
) -> Source:
    """The kernel whose five parts, and perhaps "dot", make these calls.

    `buffers` has a_hat, b_hat and c_hat, and those that a part keeps on its stack. If a_hat and
    c_hat have one shape, `multiply` must be able to work in place.
    """
    named = {buffer.name: buffer for buffer in buffers}
    named.setdefault("term", named["c_hat"])
    routines = list(dict.fromkeys(use.routine for name in _PARTS for use in parts.get(name, ())))
    lines = ["/* Generated: the parts of polymul.h, as calls of stages. */", '#include "polymul.h"']
    lines.append("")
    for routine in routines:
        others = ", const void *" * (len(routine.buffers) - 1)
        lines.append(f"void {routine.symbol}(void *{others});")
    if ending:
        lines += ["", ending.definition]
    deepest = 0
    for name, parameters in _PARTS.items():
        if name not in parts:
            continue
        given = {parameter.split("*")[1] for parameter in parameters}
        own = dict.fromkeys(x for use in parts[name] for x in use.buffers if x not in given)
        lines += ["", f"void polymul_{name}({', '.join(parameters)}) {{"]
        lines += (f"  _Alignas(64) int{named[x].bits}_t {x}[{named[x].size}];" for x in own)
        lines += _calls(parts[name])
        if ending and name == "inverse":
            lines.append(f"  {ending.stage.symbol}({', '.join(ending.stage.buffers)});")
        lines.append("}")
        inner = max(sum(x.bytes for x in use.routine.scratches) for use in parts[name])
        deepest = max(deepest, inner + sum(named[x].bytes for x in own))
    layouts = {x.name: layout([(f"int{x.bits}", x.size)]) for x in buffers}
    files = type(routines[0]).files(routines) | {"polymul.c": "\n".join([*lines, "", _WHOLE])}
    whole = (use for name in _PARTS if name not in ("accumulate", "dot") for use in parts[name])
    stages = [use.stage(strategy) for use in whole if use.expected]
    if ending:
        stages.append(ending.stage)
    hats = ["a_hat", "b_hat"] if layouts["a_hat"] == layouts["c_hat"] else HATS
    stack = deepest + sum(named[name].bytes for name in hats)
    source = Source(files, layouts, stages, stack, tuned=True, tail=tail)
    return source.declared(strategy, has_dot="dot" in parts)
