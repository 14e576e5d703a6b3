"""A plan: the measured strategies, best first, and the tricks that were refused."""

from dataclasses import dataclass
from typing import Any

from ringlab.kernels.kernel import Kernel
from ringlab.planner.refusals import Refusal
from ringlab.planner.trials import Trial
from ringlab.report import Table
from ringlab.strategies.saved import File
from ringlab.strategies.strategy import Strategy


@dataclass(frozen=True, repr=False)
class Plan:
    """What `plan` found: the winner's `kernel`, `strategy` and `proof`, and what else was tried.

    A notebook shows it as its `table` of measured kernels, its `plot()` and the tricks that were
    `refused`. `save(file)` writes the winner's strategy file, and `as_dict()` gives the JSON.
    """

    trials: list[Trial]
    """The measured kernels that fit the budget, the fastest first."""
    refusals: list[Refusal]
    considered: int
    """How many chains the cost model ranked."""
    proof: Table
    """What `verify()` made of the winner."""

    @property
    def kernel(self) -> Kernel:
        """The fastest kernel."""
        return self.trials[0].kernel

    @property
    def strategy(self) -> Strategy:
        """The strategy of the fastest kernel."""
        return self.kernel.strategy

    def save(self, file: File) -> None:
        """Write the winner's strategy file."""
        self.strategy.save(file)

    def _row(self, trial: Trial) -> dict[str, Any]:
        found = trial.measurement
        return {
            "name": trial.sketch.name,
            "chain": trial.kernel.strategy.chain or "schoolbook",
            "cycles": found.cycles,
            "basis": found.basis,
            "tuned": trial.kernel.tuned,
            "why_portable": trial.kernel.why_portable,
            "verified": trial is self.trials[0],
            "stack": found.stack,
            "static": found.static,
            "code": found.code,
            "tables": found.tables,
        }

    def as_dict(self) -> dict[str, Any]:
        """What `ringlab plan --json` prints."""
        best, kernel = self.trials[0].measurement, self.kernel
        return {
            "strategies": list(map(self._row, self.trials)),
            "refused": [refusal._asdict() for refusal in self.refusals],
            "ring": kernel.ring.name,
            "target": kernel.target,
            "small": kernel.small,
            "workload": kernel.workload.text,
            "considered": self.considered,
        } | {key: getattr(best, key) for key in ("machine", "compiler", "flags", "error")}

    @property
    def table(self) -> Table:
        """The cycles and the memory of each measured kernel, the fastest first."""
        best, kernel = self.trials[0].measurement, self.kernel
        rows = (
            {key: row[key] for key in row if key not in ("chain", "why_portable", "verified")}
            for row in map(self._row, self.trials)
        )
        notes = [
            f"{self.considered:,} chains were ranked, and these measured. Sizes are in bytes.",
            f"{best.machine}; {best.compiler}; {best.flags}.",
            best.error,
        ]
        title = f"{kernel.ring!r}{kernel.workload.description}, on {kernel.target}"
        return Table(rows, title, "\n".join(notes))

    @property
    def refused(self) -> Table:
        """The tricks and chains that were ruled out, each with the reason."""
        return Table((refusal._asdict() for refusal in self.refusals), "Refused")

    def plot(self) -> Any:
        """A picture of each kernel's cycles against its memory."""
        from ringlab.planner import picture  # Matplotlib is slow to import.

        return picture.cycles_against_memory(self)

    def __repr__(self) -> str:
        chain = self.strategy.chain or "the schoolbook method"
        winner = f"The winner, proved for all operands:\n  {chain}"
        refused = "".join(f"\n  {trick}: {why}" for trick, why in self.refusals)
        return f"{self.table!r}\n\n{winner}\n\nRefused:{refused or ' nothing'}"

    def _ipython_display_(self) -> None:
        from IPython.display import display

        show: Any = display
        show(self.table, self.plot(), self.refused)
