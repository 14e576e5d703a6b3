"""The papers' costs of whole KEM operations, beside ours."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ringlab.kem import stored
from ringlab.kem.scheme import Choice
from ringlab.papers.caveats import caveats
from ringlab.papers.comparison import Comparison
from ringlab.papers.records import Published
from ringlab.report import Table
from ringlab.targets.measurement import Measurement

COUNTED = "The KEMs of ringlab count the copying of random bytes, and not their generator."
MODEL_ERRORS = {"cortex-m4": 0.04, "cortex-a72": 0.10, "avr": 0}
"""Each model's relative error on a whole KEM operation, much of which is compiled C."""


@dataclass(frozen=True)
class Match:
    """A published cost, and the build of ours that stands beside it."""

    theirs: Published
    choice: Choice
    name: str = ""
    """Our name for the parameter set, if it is not that of its ring."""

    @property
    def scheme(self) -> str:
        return self.name or self.theirs.scheme

    @property
    def cost(self) -> Measurement:
        return stored.find(self.scheme, self.choice)[self.theirs.operation]

    @property
    def published(self) -> float:
        return self.theirs.amount

    @property
    def ours(self) -> float:
        """Cycles, bytes of stack and static RAM, or hashing's share of the cycles in per cent."""
        cost = self.cost
        share = round(100 * cost.stages.get("hashing", 0) / cost.cycles)
        return {"cycles": cost.cycles, "stack": cost.ram, "share": share}[self.theirs.metric]

    @property
    def ratio(self) -> float:
        return self.ours / self.published

    def compared(self, *differences: str) -> Comparison:
        theirs = self.theirs
        if theirs.metric != "stack" and theirs.operation in ("keygen", "encaps"):
            differences = (*differences, COUNTED)
        tie = MODEL_ERRORS[self.choice.target] if theirs.metric == "cycles" else 0
        return Comparison(theirs, self.ours, self.cost, differences=differences, tie=tie)

    @property
    def default(self) -> "Match":
        """The same, with our default multipliers."""
        return replace(self, choice=replace(self.choice, kernel=None))


def comparison(matches: Iterable[Match], title: str, default: bool = True) -> Table:
    """A row for each operation of each build. With `default`, also what our own kernels get."""
    matches = list(matches)
    rows: dict[tuple[object, ...], dict[str, Any]] = {}
    for match in matches:
        theirs, choice = match.theirs, match.choice
        labels = {"scheme": match.scheme, "variant": choice.variant, "kernel": choice.kernel}
        row = rows.setdefault((*labels.values(), theirs.operation), labels)
        row |= {"operation": theirs.operation, f"published {theirs.metric}": match.published}
        row[f"our {theirs.metric}"] = match.ours
        if theirs.metric != "share":
            row[f"{theirs.metric}, ratio"] = match.ratio
        if default and theirs.metric == "cycles":
            row["with our default"] = match.default.ours
    return Table(_trimmed(list(rows.values())), title, "\n".join(notes(matches)))


def _trimmed(rows: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    """Give every row every column, and drop the variant if it is "speed" throughout."""
    columns = dict.fromkeys(key for row in rows for key in row)
    if all(row["variant"] == "speed" for row in rows):
        del columns["variant"]
    return [{key: row.get(key) for key in columns} for row in rows]


def notes(matches: Sequence[Match]) -> list[str]:
    """What must stand beside these figures."""
    ram = any(match.theirs.metric == "stack" for match in matches)
    return [
        f"{COUNTED} Our stack includes static RAM." if ram else COUNTED,
        *caveats([match.theirs for match in matches], [match.cost for match in matches]),
    ]
