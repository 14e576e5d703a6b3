"""The search: sketch many chains, rank them by the model, and try the best few."""

from collections import Counter
from dataclasses import dataclass
from math import inf

from ringlab.errors import Fault, InputError, TooLarge
from ringlab.kernels import catalogue, stored
from ringlab.kernels.kernel import Kernel
from ringlab.planner import bilinear, special, transforms
from ringlab.planner.model import COMPILER
from ringlab.planner.progress import Progress
from ringlab.planner.refusals import Refusal
from ringlab.planner.sketch import Problem, Sketch
from ringlab.planner.trials import NAMED, Trial, TrialRunner, lowered, ranked
from ringlab.targets.measurement import Measurement

_MARGIN = 1.2
"""A sketch is tried if the model puts it within this factor of the best."""
_CONTENDERS, _USUAL_CONTENDERS = {"host": 3}, 4
_PATIENCE = 4
"""After so many chains of a kind that no code would take, the rest are given up."""
_MOST_TOO_LONG = 12
"""After so many kernels of a family whose code breaks the budget, the rest are given up."""
_SLOWEST = 10**7
"""The most cycles of a kernel that is tried only to show what memory it would save."""


@dataclass(frozen=True)
class Budget:
    """The most bytes of stack and static data, and of code and constant tables."""

    ram: int | None = None
    code: int | None = None

    def exceeded(self, found: Measurement) -> str | None:
        """How this kernel breaks the budget, or None if it fits."""
        both = ("RAM", found.ram, self.ram), ("code and tables", found.flash, self.code)
        causes = [
            f"{used:,} bytes of {what}, and the budget is {limit:,}"
            for what, used, limit in both
            if limit is not None and used > limit
        ]
        return f"it needs {'; '.join(causes)}" if causes else None


def sketches(problem: Problem, named: bool) -> list[Sketch]:
    """All sketches, the most promising first. `named` adds the named kernels that have figures."""
    found = [s for module in (transforms, bilinear, special) for s in module.sketches(problem)]
    small = problem.start.small
    for one in catalogue.valid(problem.ring, small) if named else ():
        figures = stored.find(one.name, problem.ring, problem.target, small)
        if one.rings and figures:
            cycles = problem.transforms * figures.cycles
            found.append(Sketch(one.name, "", None, NAMED, cycles, figures.ram))
    return sorted(found, key=lambda sketch: sketch.cycles)


class PlanSearch:
    """One search for a problem, within a budget. `run` gives the measured kernels that fit.

    It keeps the sketches that are still pending in the model's order. Each failure drops those that
    would fail in the same way, and is noted in `refused`.
    """

    def __init__(self, problem: Problem, budget: Budget, named: bool, progress: Progress) -> None:
        self._problem, self._budget, self._progress = problem, budget, progress
        self._runner = TrialRunner(problem, progress)
        self._most = _CONTENDERS.get(problem.target, _USUAL_CONTENDERS)
        # The contenders and the schoolbook method are generated and measured, and one is proved.
        progress.expect(1 + 2 * (self._most + 1) + 1)
        progress.say("sketching chains")
        self._pending = sketches(problem, named)
        self.considered = len(self._pending)
        self.refused: list[Refusal] = []
        self._fitting: list[Trial] = []
        self._failures = Counter[str]()
        self._over_budget: list[Trial] = []
        self._too_long = Counter[str | None]()
        self._lacked_room = False
        self._ram = inf if budget.ram is None else budget.ram
        hopeless = [sketch for sketch in self._pending if sketch.ram > self._ram]
        self._least_unmeasured = min((sketch.ram for sketch in hopeless), default=inf)
        if hopeless and hopeless[0] is self._pending[0]:
            why = f"it needs over {hopeless[0].ram:,} bytes of RAM, and the budget is {self._ram:,}"
            self.refused.append(Refusal(hopeless[0].name, why))
        self._pending = [sketch for sketch in self._pending if sketch.ram <= self._ram]

    def _drop(self, failed: Sketch, ram: float) -> None:
        """Forget the sketches of this kind whose transformed values take `ram` bytes or more."""
        self._pending = [s for s in self._pending if s.kind != failed.kind or s.ram < ram]

    def _take(self, sketch: Sketch) -> Kernel | None:
        """Generate a pending sketch's code. If it has none, note why and return None."""
        self._pending.remove(sketch)
        self._progress.say(f"generating {sketch.name}")
        try:
            kernel = lowered(self._problem, sketch)
        except InputError as cause:
            if isinstance(cause, TooLarge):
                self._lacked_room = True
                self._drop(sketch, 0.9 * sketch.ram)
            else:
                self._failures[sketch.kind] += 1
                if self._failures[sketch.kind] >= _PATIENCE:
                    self._drop(sketch, 0)
            self.refused.append(Refusal(sketch.name, str(cause)))
            return None
        self._pending = [other for other in self._pending if other.name != sketch.name]
        return kernel

    def contenders(self, most: int) -> dict[Sketch, Kernel]:
        """The best sketch that can be generated and those close behind it, `most` in all."""
        chosen: dict[Sketch, Kernel] = {}
        while self._pending and len(chosen) < most:
            sketch = self._pending[0]
            if sketch.cycles > _MARGIN * min((s.cycles for s in chosen), default=inf):
                break
            if kernel := self._take(sketch):
                chosen[sketch] = kernel
        return chosen

    def _others(self, chosen: dict[Sketch, Kernel]) -> dict[Sketch, Kernel]:
        """Kernels for comparison: the schoolbook method, and one of another kind if time allows."""
        kinds = {sketch.kind for sketch in chosen} | {special.SCHOOLBOOK, NAMED}
        quick = [sketch for sketch in self._pending if sketch.cycles <= _SLOWEST]
        wanted = []
        if len(chosen) < self._most:
            wanted = [sketch for sketch in quick if sketch.kind not in kinds][:1]
        wanted += [sketch for sketch in quick if sketch.kind == special.SCHOOLBOOK]
        kernels = {sketch: self._take(sketch) for sketch in wanted}
        return {sketch: kernel for sketch, kernel in kernels.items() if kernel}

    def _seek_shorter_code(self, failed: Sketch) -> None:
        """React to code that is too long: stop unrolling, and in the end give up its family."""
        family = NAMED if failed.kind == NAMED else failed.family
        self._too_long[family] += 1
        if self._too_long[family] >= _MOST_TOO_LONG:
            spared = NAMED, special.SCHOOLBOOK
            self._pending = [s for s in self._pending if s.family != family or s.kind in spared]
        elif family == COMPILER and failed.may_unroll:
            shorter = [sketch.without_unrolling() for sketch in (failed, *self._pending)]
            self._pending = sorted(shorter, key=lambda sketch: sketch.cycles)

    def _reject(self, trial: Trial, why: str) -> None:
        """Note a kernel that breaks the budget, and drop the sketches that would do so too."""
        sketch, found = trial.sketch, trial.measurement
        self.refused.append(Refusal(sketch.name, why))
        self._over_budget.append(trial)
        if self._budget.code is not None and found.flash > self._budget.code:
            self._seek_shorter_code(sketch)
        if sketch.kind == NAMED:
            return
        if found.ram > self._ram:
            self._drop(sketch, min(0.95, self._ram / found.ram) * sketch.ram)
        else:
            # Where the code is too long, that of its kind will be so too.
            self._drop(sketch, 0)

    def _try(self, kernels: dict[Sketch, Kernel]) -> None:
        """Compile and measure these kernels, and keep those that fit."""
        for sketch, outcome in self._runner.run(kernels):
            if isinstance(outcome, TooLarge):
                self.refused.append(Refusal(sketch.name, str(outcome)))
                self._lacked_room = True
                self._drop(sketch, 0.9 * sketch.ram)
            elif isinstance(outcome, Exception):
                self.refused.append(Refusal(sketch.name, str(outcome)))
                self._drop(sketch, 0)
            elif why := self._budget.exceeded(outcome.measurement):
                self._reject(outcome, why)
            else:
                self._fitting.append(outcome)

    def _failure(self) -> Exception:
        """The error for a search in which nothing fitted."""
        if self._over_budget:
            ram = min(trial.measurement.ram for trial in self._over_budget)
            code = min(trial.measurement.flash for trial in self._over_budget)
            why = (
                f"no kernel fits the budget; the least that any measured one needed was {ram:,} "
                f"bytes of RAM, and {code:,} bytes of code and tables"
            )
            if self._least_unmeasured < ram:
                why += f". Others were not measured, as they need over {self._least_unmeasured:,}"
                why += " bytes of RAM"
            return TooLarge(why)
        simplest = (one for one in self.refused if one.trick == special.SCHOOLBOOK)
        trick, why = next(simplest, self.refused[-1])
        kind = TooLarge if self._lacked_room else Fault
        return kind(f"no kernel for this ring runs on {self._problem.target}; {trick}: {why}")

    def _is_finished(self) -> bool:
        if not self._fitting:
            return False
        if not self._too_long or not self._pending:
            return True
        # The schoolbook method fits almost any budget of code, but a faster chain may fit too.
        return self._pending[0].cycles >= min(trial.sketch.cycles for trial in self._fitting)

    def run(self, others: bool) -> list[Trial]:
        """Go down the ranking until something fits, and return what does, the fastest first.

        With `others`, two slower kernels are measured too, for comparison.
        """
        while not self._is_finished():
            chosen = self.contenders(self._most)
            if not chosen:
                break
            if others:
                chosen |= self._others(chosen)
                others = False
            self._try(chosen)
        if not self._fitting:
            raise self._failure()
        return ranked(self._fitting)
