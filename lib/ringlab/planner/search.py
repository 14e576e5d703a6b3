"""The search: sketch many chains, rank them by the model, and try the best few."""

from collections import Counter
from dataclasses import dataclass
from math import inf

from ringlab.errors import Fault, InputError, TooLarge
from ringlab.kernels import catalogue, stored
from ringlab.kernels.kernel import Kernel
from ringlab.planner import schemes, special, transforms
from ringlab.planner.model import COMPILER
from ringlab.planner.progress import Progress
from ringlab.planner.refusals import Refusal
from ringlab.planner.sketch import Problem, Sketch
from ringlab.planner.trials import NAMED, Bench, Trial, lowered, ranked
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
    """Bytes: of stack and static data, and of code and constant tables."""

    ram: int | None = None
    code: int | None = None

    def exceeded(self, found: Measurement) -> str | None:
        both = ("RAM", found.ram, self.ram), ("code and tables", found.flash, self.code)
        causes = [
            f"{used:,} bytes of {what}, and the budget is {limit:,}"
            for what, used, limit in both
            if limit is not None and used > limit
        ]
        return f"it needs {'; '.join(causes)}" if causes else None


def sketches(problem: Problem, named: bool) -> list[Sketch]:
    """The most promising first. With `named`, the ring's named kernels that have figures too."""
    found = [s for module in (transforms, schemes, special) for s in module.sketches(problem)]
    small = problem.start.small
    for one in catalogue.valid(problem.ring, small) if named else ():
        if one.rings and (figures := stored.find(one.name, problem.ring, problem.target, small)):
            cycles = problem.transforms * figures.cycles
            found.append(Sketch(one.name, "", None, NAMED, cycles, figures.ram))
    return sorted(found, key=lambda sketch: sketch.cycles)


class Search:
    def __init__(self, problem: Problem, budget: Budget, named: bool, progress: Progress) -> None:
        self._problem, self._budget, self._progress = problem, budget, progress
        self._bench = Bench(problem, progress)
        self._most = _CONTENDERS.get(problem.target, _USUAL_CONTENDERS)
        # The contenders and the schoolbook method are generated and measured, and one is proved.
        progress.expect(1 + 2 * (self._most + 1) + 1)
        progress.say("sketching chains")
        self._pending = sketches(problem, named)
        self.considered = len(self._pending)
        self.refused: list[Refusal] = []
        self._fitting: list[Trial] = []
        self._failures = Counter[str]()
        self._over: list[Trial] = []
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
        """Forget the sketches of this kind that have more transformed values than so many bytes."""
        self._pending = [s for s in self._pending if s.kind != failed.kind or s.ram < ram]

    def _take(self, sketch: Sketch) -> Kernel | None:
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
                self._drop(sketch, 0 if self._failures[sketch.kind] >= _PATIENCE else inf)
            self.refused.append(Refusal(sketch.name, str(cause)))
            return None
        self._pending = [other for other in self._pending if other.name != sketch.name]
        return kernel

    def contenders(self, most: int) -> dict[Sketch, Kernel]:
        """The best that can be generated, and those close behind it."""
        chosen: dict[Sketch, Kernel] = {}
        while self._pending and len(chosen) < most:
            sketch = self._pending[0]
            if sketch.cycles > _MARGIN * min((s.cycles for s in chosen), default=inf):
                break
            if kernel := self._take(sketch):
                chosen[sketch] = kernel
        return chosen

    def _others(self, chosen: dict[Sketch, Kernel]) -> dict[Sketch, Kernel]:
        """To show what speed costs: no trick at all, and another approach if there is time."""
        kinds = {sketch.kind for sketch in chosen} | {special.SCHOOLBOOK, NAMED}
        quick = [sketch for sketch in self._pending if sketch.cycles <= _SLOWEST]
        spare = len(chosen) < self._most
        wanted = [sketch for sketch in quick if sketch.kind not in kinds][:spare]
        wanted += (sketch for sketch in quick if sketch.kind == special.SCHOOLBOOK)
        return {sketch: kernel for sketch in wanted if (kernel := self._take(sketch))}

    def _seek_shorter_code(self, failed: Sketch) -> None:
        """This sketch's code broke the budget, so stop unrolling, and in the end try other code."""
        family = NAMED if failed.kind == NAMED else failed.family
        self._too_long[family] += 1
        if self._too_long[family] >= _MOST_TOO_LONG:
            spared = NAMED, special.SCHOOLBOOK
            self._pending = [s for s in self._pending if s.family != family or s.kind in spared]
        elif family == COMPILER and failed.may_unroll:
            shorter = [sketch.without_unrolling() for sketch in (failed, *self._pending)]
            self._pending = sorted(shorter, key=lambda sketch: sketch.cycles)

    def _try(self, kernels: dict[Sketch, Kernel]) -> None:
        for sketch, outcome in self._bench.run(kernels):
            if isinstance(outcome, Exception):
                self.refused.append(Refusal(sketch.name, str(outcome)))
                self._lacked_room |= isinstance(outcome, TooLarge)
                self._drop(sketch, 0.9 * sketch.ram if isinstance(outcome, TooLarge) else 0)
            elif why := self._budget.exceeded(found := outcome.measurement):
                self.refused.append(Refusal(sketch.name, why))
                self._over.append(outcome)
                if self._budget.code is not None and found.flash > self._budget.code:
                    self._seek_shorter_code(sketch)
                if sketch.kind != NAMED:
                    # Where the code is too long, that of its kind will be so too.
                    share = 0 if found.ram <= self._ram else min(0.95, self._ram / found.ram)
                    self._drop(sketch, share * sketch.ram)
            else:
                self._fitting.append(outcome)

    def _failure(self) -> Exception:
        if self._over:
            ram, code = (
                min(getattr(t.measurement, x) for t in self._over) for x in ("ram", "flash")
            )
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
