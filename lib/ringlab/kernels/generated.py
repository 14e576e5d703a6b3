"""The compiler's routines as a kernel's source, with what each of them must compute."""

from collections.abc import Mapping

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.compiler.compiling import Function, compiled
from ringlab.compiler.ir.routine import Routine
from ringlab.compiler.storage import Storage
from ringlab.kernels.glue import Use, assemble
from ringlab.kernels.source import Source
from ringlab.strategies.strategy import Strategy


def _use(function: Function, storage: Storage) -> Use:
    """The call, with what the strategy's own maps make of its buffers."""
    sweep, last = function.sweep, function.sweep.last
    stored = (last.stores[last.stores >= 0][:, None] + np.arange(last.lanes)).ravel()
    compared = np.intersect1d(last.targets, stored)
    moduli = np.ones(storage.buffer(last.array.start).size, np.int64)
    moduli[storage.offsets[compared]] = last.work.valid or min(last.work.modulus.value, 2**30)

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


def generated(strategy: Strategy, machine: type[Routine]) -> Source:
    """It raises `NotApplicable` with the reason if the compiler has no code for this strategy."""
    code = compiled(strategy, machine)
    parts = {name: [_use(one, code.storage) for one in calls] for name, calls in code.parts.items()}
    return assemble(strategy, code.buffers, **parts)
