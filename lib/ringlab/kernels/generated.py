"""The compiler's routines as a kernel's source, with what each of them must compute."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.compiler.compiling import UNDIVIDED, compiled
from ringlab.compiler.functions import RoutineCall
from ringlab.compiler.ir.routine import Routine
from ringlab.compiler.storage import Storage
from ringlab.kernels import division
from ringlab.kernels.glue import FinalStage, Use, assemble
from ringlab.kernels.source import Source, Stage
from ringlab.strategies.strategy import Strategy
from ringlab.transforms.step import Step


def _use(function: RoutineCall, storage: Storage) -> Use:
    """The call, with the results that the strategy's own maps would give, to test it against."""
    merged_pass, last = function.merged_pass, function.merged_pass.last
    stored = (last.stores[last.stores >= 0][:, None] + np.arange(last.lanes)).ravel()
    compared = np.intersect1d(last.targets, stored)
    moduli = np.ones(storage.buffer(last.array.start).size, np.int64)
    m = last.work.modulus
    # The strategy's maps take no modulus above 2³⁰, so wrapping words are compared in 30 bits.
    moduli[storage.offsets[compared]] = last.work.valid or m.reducing or min(m.value, 2**30)

    def expected(held: Mapping[str, list[Ints]]) -> list[Ints]:
        words = np.zeros(len(storage.offsets), np.int64)
        for one in merged_pass.operations:
            outside = one.sources[(one.sources >= 0) & ~merged_pass.is_inside(one.sources)]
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


def _division(strategy: Strategy, machine: type[Routine]) -> FinalStage:
    """The long division by the polynomial modulus, which the compiler leaves to C."""
    ring, step = strategy.ring, strategy.steps[0]
    assert isinstance(step, Step)

    def expected(held: Mapping[str, list[Ints]]) -> list[Ints]:
        return [step.inverse[-1].apply(held[UNDIVIDED][0], ring.q)]

    largest = ring.q // 2 if ring.q % 2 else ring.q - 1
    stage = Stage(division.SYMBOL, ("c", UNDIVIDED), [ring.q], [largest], expected)
    return FinalStage(stage, division.division(ring, long=machine.width == 32))


def generated(strategy: Strategy, machine: type[Routine], columns: int = 1) -> Source:
    """The compiler's source for this strategy. `NotApplicable` says why if there is none."""
    code = compiled(strategy, machine, columns)
    parts = {name: [_use(one, code.storage) for one in calls] for name, calls in code.parts.items()}
    if not any(one.name == UNDIVIDED for one in code.buffers):
        return assemble(strategy, code.buffers, 0, ending=None, **parts)
    source = assemble(strategy, code.buffers, 0, ending=_division(strategy, machine), **parts)
    return replace(source, stack=source.stack + 8 * strategy.ring.n)
