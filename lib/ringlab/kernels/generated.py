"""The compiler's routines as a kernel's source, with what each of them must compute."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.compiler.compiling import UNDIVIDED, compiled
from ringlab.compiler.functions import Function
from ringlab.compiler.ir.routine import Routine
from ringlab.compiler.storage import Storage
from ringlab.kernels import division
from ringlab.kernels.glue import Ending, Use, assemble
from ringlab.kernels.source import Source, Stage
from ringlab.strategies.strategy import Strategy
from ringlab.transforms.step import Step


def _use(function: Function, storage: Storage) -> Use:
    """The call, with what the strategy's own maps make of its buffers."""
    sweep, last = function.sweep, function.sweep.last
    stored = (last.stores[last.stores >= 0][:, None] + np.arange(last.lanes)).ravel()
    compared = np.intersect1d(last.targets, stored)
    moduli = np.ones(storage.buffer(last.array.start).size, np.int64)
    m = last.work.modulus
    # The strategy's maps follow words that wrap to 30 bits only.
    moduli[storage.offsets[compared]] = last.work.valid or m.reducing or min(m.value, 2**30)

    def expected(held: Mapping[str, list[Ints]]) -> list[Ints]:
        words = np.zeros(len(storage.offsets), np.int64)
        for one in sweep.operations:
            outside = one.sources[(one.sources >= 0) & ~sweep.is_inside(one.sources)]
            for buffer in storage.buffers_at(outside):
                own = outside[storage.numbers[outside] == storage.buffers.index(buffer)]
                words[own] = (
                    held[buffer.name][0][storage.offsets[own]] if buffer.name in held else 0
                )
            results = one.work.meaning(np.where(one.sources >= 0, words[one.sources], 0))
            words[one.targets[one.targets >= 0]] = results[one.targets >= 0]
        found = np.zeros(len(moduli), np.int64)
        found[storage.offsets[compared]] = words[compared]
        return [found]

    return Use(function.routine, function.buffers, expected, moduli)


def _division(strategy: Strategy, machine: type[Routine]) -> Ending:
    ring, step = strategy.ring, strategy.steps[0]
    assert isinstance(step, Step)

    def expected(held: Mapping[str, list[Ints]]) -> list[Ints]:
        return [step.inverse[-1].apply(held[UNDIVIDED][0], ring.q)]

    largest = ring.q // 2 if ring.q % 2 else ring.q - 1
    stage = Stage(division.SYMBOL, ("c", UNDIVIDED), [ring.q], [largest], expected)
    return Ending(stage, division.division(ring, long=machine.width == 32))


def generated(strategy: Strategy, machine: type[Routine], columns: int = 1) -> Source:
    """It raises `NotApplicable` with the reason if the compiler has no code for this strategy."""
    code = compiled(strategy, machine, columns)
    parts = {name: [_use(one, code.storage) for one in calls] for name, calls in code.parts.items()}
    if not any(one.name == UNDIVIDED for one in code.buffers):
        return assemble(strategy, code.buffers, 0, ending=None, **parts)
    source = assemble(strategy, code.buffers, 0, ending=_division(strategy, machine), **parts)
    return replace(source, stack=source.stack + 8 * strategy.ring.n)
