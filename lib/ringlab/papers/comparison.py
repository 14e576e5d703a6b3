"""A published cost beside ours, with everything that must be said about the two."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from decimal import Decimal
from typing import Any

from ringlab.papers.caveats import distinct, settings
from ringlab.papers.records import NOT_STATED, Published
from ringlab.report import Table
from ringlab.targets.measurement import Measurement

METRICS = "cycles", "stack", "code", "calls", "share", "frequency"
"""The kinds of published value that are costs."""

_UNKNOWN_CLOCK = (
    "The paper states no clock. The model has no wait states, which a fast clock adds to flash."
)
_READS_LOW = "The model of the Cortex-A72 reads 3 to 9% low."
_RIVAL = "The published figure is for other people's code. That of ringlab follows the same method."
_STATIC = "For ringlab, this is stack plus static RAM."


def _direction(gap: float) -> str:
    return "more" if gap > 0 else "fewer"


def _verdict(gap: float, tie: float) -> str:
    """Put a relative gap into words, such as "7% fewer". It is positive if ours is larger."""
    if abs(gap) <= tie:
        return "a tie" if tie else "equal"
    size = f"{abs(gap):.0%}" if abs(gap) >= 0.005 else "under 1%"
    return f"{size} {_direction(gap)}"


@dataclass(frozen=True)
class Comparison:
    """One published cost, and either our figure for it or the reason why there is none."""

    theirs: Published
    ours: int | float | None = None
    cost: Measurement | None = None
    """The measurement that `ours` is taken from."""
    why: str = ""
    differences: tuple[str, ...] = ()
    """Ways in which ours counts something else."""
    tie: float = 0
    """The model's error on such a figure, as a share."""
    timer: int = 0
    """Cycles that reading the timer adds to the published count, and not to ours."""
    comparable: bool = True
    """False if the two figures count such different things that their ratio means nothing."""

    @property
    def published(self) -> int | float:
        return self.theirs.amount

    @property
    def shown(self) -> tuple[int | Decimal, int | Decimal | None]:
        """The published figure with the digits of print, and ours with as many."""
        if isinstance(self.published, int):
            return self.published, None if self.ours is None else round(self.ours)
        theirs = Decimal(self.theirs.value)
        return theirs, None if self.ours is None else Decimal(self.ours).quantize(theirs)

    @property
    def unit(self) -> str:
        return self.theirs.unit.removeprefix("thousand ")

    @property
    def basis(self) -> str | None:
        return self.cost.basis if self.cost else None

    @property
    def ratio(self) -> float | None:
        return None if self.ours is None or not self.comparable else self.ours / self.published

    @property
    def verdict(self) -> str:
        if self.ours is None:
            return ""
        if not self.comparable:
            return "not comparable"
        if self.theirs.metric == "share" and self.ours != self.published:
            points = self.ours - self.published
            unit = "point" if abs(points) == 1 else "points"
            return f"{abs(points):g} {unit} {_direction(points)}"
        return _verdict((self.ours + self.timer) / self.published - 1, self.tie)

    @property
    def warnings(self) -> list[str]:
        """The value's own warning, and each way in which our conditions differ."""
        theirs, cost = self.theirs, self.cost
        found = [theirs.warning, *self.differences]
        if cost is None:
            return distinct(found)
        if theirs.metric in ("cycles", "share"):
            if cost.target == "cortex-m4" and theirs.conditions.clock == NOT_STATED:
                found.append(_UNKNOWN_CLOCK)
            if cost.target == "cortex-a72":
                found.append(_READS_LOW)
        if theirs.metric == "stack" and cost.static:
            found.append(_STATIC)
        if not theirs.own:
            found.append(_RIVAL)
        return distinct(found)

    def as_dict(self) -> dict[str, Any]:
        """The entry that `ringlab compare --json` prints."""
        theirs, cost = self.theirs, self.cost
        ours = ("target", "kernel", "machine", "compiler", "flags", "error")
        return {
            "paper": theirs.paper,
            "table": int(theirs.table),
            **{key: getattr(theirs, key) for key in ("row", "column", "metric")},
            **{key: getattr(self, key) for key in ("unit", "published", "ours", "basis")},
            "why": self.why or None,
            "ratio": self.ratio,
            "verdict": self.verdict or None,
            "warnings": self.warnings,
            **{key: getattr(theirs, key) for key in ("own", "work", "scheme", "operation", "note")},
            "transcription": theirs.transcription,
            "conditions": asdict(theirs.conditions),
            "our_conditions": {key: getattr(cost, key) for key in ours} if cost else None,
        }


def table(rows: Iterable[Comparison], title: str = "") -> Table:
    """A table of comparisons. Its rows refer by number to the warnings and notes below it."""
    rows = list(rows)
    numbers: dict[str, int] = {}

    def marks(row: Comparison) -> str:
        texts = [*(f"Warning: {text}" for text in row.warnings), row.why, *row.theirs.notes]
        return " ".join(f"[{numbers.setdefault(t, len(numbers) + 1)}]" for t in texts if t)

    lines = [
        {"row": row.theirs.row, "column": row.theirs.column, "unit": row.unit}
        | {"published": row.shown[0], "ours": row.shown[1], "basis": row.basis}
        | {"ours takes": row.verdict or None, "see": marks(row)}
        for row in rows
    ]
    notes = [f"[{number}] {text}" for text, number in numbers.items()]
    costs = [row.cost for row in rows if row.cost]
    notes += settings([row.theirs for row in rows], costs)
    notes += dict.fromkeys(text for cost in costs for text in (cost.error, cost.stored))
    return Table(lines, title, "\n".join(notes))
