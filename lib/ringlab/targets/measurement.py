"""What one call costs, together with how that was found."""

from dataclasses import asdict, dataclass, field, fields
from typing import Any

from ringlab.report import Table


@dataclass(frozen=True)
class Measurement:
    """The cycles and the memory of one call, with the conditions under which they were found.

    `Kernel.measure()` returns one, and a notebook cell shows it as a table.

    >>> from ringlab import Kernel
    >>> cost = Kernel.named("kyber768", "ntt-plantard", "cortex-m4").measure()
    >>> cost.basis, sum(cost.stages.values()) == cost.cycles
    ('modelled', True)

    `stack`, `static`, `code` and `tables` are in bytes. A figure that the target cannot give is
    None. docs/measurements.md describes the members, and says how far to trust each basis.
    """

    target: str
    basis: str
    """It is "modelled" from an emulator's trace, "simulated" exactly, or "timed" by a clock."""
    cycles: int | float
    instructions: int | float | None
    stack: int | None
    static: int | None
    """Static RAM: .data and .bss."""
    code: int | None
    tables: int | None
    """Constant tables."""
    stages: dict[str, int | float]
    """Cycles by stage. They add up to `cycles`."""
    compiler: str
    flags: str
    machine: str
    error: str
    """How far to trust the cycles."""
    calls: int
    minimum: int
    median: int | float
    maximum: int
    kernel: str = ""
    ring: str = ""
    small: bool = False
    workload: str = ""
    """The ranges, weights and shape, where there is more to say than `small`."""
    stored: str = ""
    """Empty if measured just now; otherwise why a stored figure stands in."""
    functions: dict[str, int | float] = field(default_factory=dict)
    """Cycles spent in each function, not counting what it calls."""
    entries: dict[str, int | float] = field(default_factory=dict)
    """How often each function's first instruction ran: its calls, unless a loop starts there."""
    sources: str = ""
    """In a stored figure, a digest of the code that was measured."""

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, values: dict[str, Any]) -> "Measurement":
        return cls(**{f.name: values[f.name] for f in fields(cls) if f.name in values})

    @property
    def ram(self) -> int:
        """Bytes of stack and static RAM. A size that the target cannot give counts as 0."""
        return (self.stack or 0) + (self.static or 0)

    @property
    def flash(self) -> int:
        """Bytes of code and tables. A size that the target cannot give counts as 0."""
        return (self.code or 0) + (self.tables or 0)

    @property
    def label(self) -> str:
        """The basis, and whether the figure is a stored one."""
        return f"{self.basis}, stored" if self.stored else self.basis

    def table(self) -> Table:
        """The figures as a table, with the conditions in a note below it."""
        figures: dict[str, Any] = {f"cycles ({self.label})": self.cycles}
        figures |= {f"– {stage}": cycles for stage, cycles in self.stages.items()}
        if self.calls > 1:
            figures |= {"calls": self.calls, "fewest cycles": self.minimum}
            figures |= {"median cycles": self.median, "most cycles": self.maximum}
        figures |= {
            "instructions": self.instructions,
            "stack, bytes": self.stack,
            "static RAM, bytes": self.static,
            "code, bytes": self.code,
            "tables, bytes": self.tables,
        }
        subject = " for ".join(filter(None, [self.kernel, self.ring]))
        if self.workload:
            subject += f" ({self.workload})"
        elif self.small:
            subject += ", ternary b"
        conditions = "; ".join(filter(None, [self.machine, self.compiler, self.flags]))
        return Table(
            ({"figure": name, "value": value} for name, value in figures.items()),
            f"{subject} on {self.target}",
            "\n".join(filter(None, [self.stored, f"{conditions}.", self.error])),
        )

    def __repr__(self) -> str:
        return repr(self.table())

    def _repr_html_(self) -> str:
        return self.table()._repr_html_()
