"""From sketches to kernels that are compiled, checked and measured."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.errors import BuildError, Fault, NotApplicable, TooLarge
from ringlab.kernels import baseline, catalogue
from ringlab.kernels.kernel import Kernel, variant
from ringlab.planner.progress import Progress
from ringlab.planner.sketch import Problem, Sketch
from ringlab.rings.samples import matrix_operands
from ringlab.strategies import chains
from ringlab.strategies.schedule import PORTABLE
from ringlab.targets.host import UNIT
from ringlab.targets.measurement import Measurement

NAMED = "named"
"""The kind of a sketch that stands for a named kernel."""
_CLOSE = 4
"""A host kernel is timed again if it is within this factor of the fastest."""
_ROUNDS = 61
_MOST_COMPILERS = 4


@dataclass(frozen=True)
class Trial:
    """A sketch whose kernel has been compiled, checked and measured."""

    sketch: Sketch
    kernel: Kernel
    measurement: Measurement


def lowered(problem: Problem, sketch: Sketch) -> Kernel:
    """The sketch's kernel, generated but not compiled. `InputError` says why it has none."""
    ring, target = problem.ring, problem.target
    if sketch.kind == NAMED:
        named = catalogue.choose(ring, sketch.name, target, problem.start.workload)
        strategy = named.chain(problem.start)
    else:
        strategy = chains.follow(problem.start, sketch.chain)
        if sketch.family is None and strategy.steps and problem.backend.machine:
            strategy = strategy.schedule(design=PORTABLE)
    source = catalogue.source(strategy, target)
    if sketch.family and source.why_portable:
        raise NotApplicable(source.why_portable)
    return variant(Kernel(strategy, target), sketch.name, source)


class TrialRunner:
    """Compiles kernels, checks their products against the ring's definition, and measures them."""

    def __init__(self, problem: Problem, progress: Progress) -> None:
        self._problem, self._progress = problem, progress

    @cached_property
    def _samples(self) -> list[tuple[Ints, Ints, Ints]]:
        """Random operands and extreme ones, each with their product."""
        ring, workload, samples = self._problem.ring, self._problem.start.workload, []
        for a, b in matrix_operands(ring, workload):
            a = a.reshape(workload.rows, workload.columns, ring.n)
            c = ring.times_vector(a, b)
            samples.append((a, b, c) if workload.is_matrix else (a[0], b, c))
        return samples

    def _measured(self, sketch: Sketch, kernel: Kernel) -> Trial:
        if not all(np.array_equal(kernel(a, b), c) for a, b, c in self._samples):
            raise Fault("its kernel gave a wrong product, which is a bug in ringlab")
        return Trial(sketch, kernel, kernel.measure())

    def run(self, kernels: dict[Sketch, Kernel]) -> Iterator[tuple[Sketch, Trial | Exception]]:
        """Each sketch with its trial or its error. Kernels compile at once, and run one by one."""
        pool = ThreadPoolExecutor(min(_MOST_COMPILERS, os.cpu_count() or 1))
        try:
            builds = {s: pool.submit(getattr, k, "_library") for s, k in kernels.items()}
            self._progress.expect(len(builds) + 1)  # The proof comes last.
            for sketch, build in builds.items():
                self._progress.say(f"compiling and measuring {sketch.name}")
                try:
                    build.result()
                    yield sketch, self._measured(sketch, kernels[sketch])
                except (BuildError, Fault, TooLarge) as error:
                    yield sketch, error
        finally:
            pool.shutdown(cancel_futures=True)


def ranked(trials: Sequence[Trial]) -> list[Trial]:
    """The trials, the fastest first.

    Host kernels are timed again in alternation, so that a busy moment slows them all alike.
    """
    if catalogue.is_timed(trials[0].kernel.target) and not trials[0].kernel.workload.is_matrix:
        # A far slower kernel needs no second look, and its long calls slow down the next one's.
        limit = _CLOSE * min(trial.measurement.minimum for trial in trials)
        close = {i: t.kernel for i, t in enumerate(trials) if t.measurement.minimum <= limit}
        times = baseline.in_turns({i: baseline.in_c(k) for i, k in close.items()}, _ROUNDS)
        trials = list(trials)
        for i, ticks in times.items():
            retimed = _retimed(trials[i].measurement, float(np.median(ticks)))
            trials[i] = replace(trials[i], measurement=retimed)
    return sorted(trials, key=lambda trial: (trial.measurement.cycles, trial.sketch.kind == NAMED))


def _retimed(earlier: Measurement, ticks: float) -> Measurement:
    median = max(1, round(ticks))
    error = (
        f"Medians of {_ROUNDS} turns in one process, in {UNIT}; they move with the machine's load."
    )
    return replace(earlier, cycles=median, median=median, stages={"polymul": median}, error=error)
