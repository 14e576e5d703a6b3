"""What `check` found, for people and as data."""

import html
import textwrap
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ringlab.errors import RinglabError
from ringlab.judge.finding import Finding
from ringlab.kernels import Kernel, catalogue, stored
from ringlab.report import Table
from ringlab.rings.ring import Ring
from ringlab.targets.elf import Elf
from ringlab.targets.measurement import Measurement
from ringlab.targets.metering import Report

_SHOWN, _WIDTH = 8, 100
_AS_THEY_ARE = (
    *("symbol", "target", "small", "flags"),
    *("inputs", "traced", "notes", "warnings", "transform"),
)
_HEADLINE = "cycles", "basis", "stack", "static", "code", "tables"


def _lines(fault: Finding) -> list[str]:
    """The message, and the input where that helps."""
    operands = dict(fault.details.get("input", {}))
    lines, name = [f"{fault.message[0].upper()}{fault.message[1:]}."], operands.pop("name", "")
    if fault.kind in ("branch", "address", "division", "cycles"):
        lines.append(f"input: {name}, compared with other operands")
    elif fault.kind in ("wrong", "range", "crash", "hang") and operands:
        lines.append(f"input: {name}")
        for letter, values in operands.items():
            shown = [*map(str, values[:_SHOWN]), *["…"] * (len(values) > _SHOWN)]
            lines.append(f"{letter} = {', '.join(shown)}")
    return lines


@dataclass(frozen=True, repr=False)
class Verdict:
    """`verdict.sound`, or else `verdict.faults`. A cell shows the whole report."""

    symbol: str
    """The function that was judged."""
    ring: Ring
    target: str
    small: bool
    flags: str
    faults: list[Finding]
    inputs: int
    """How many inputs its results were compared on."""
    traced: int
    """How many of them it was also watched on, instruction by instruction."""
    notes: list[str]
    warnings: str
    """The compiler's."""
    transform: dict[str, Any] | None = None
    """Of a lone transform: its direction, degree and scale, and each position's root and power."""
    measurement: Measurement | None = None
    """Of a sound kernel."""
    _metered: tuple[Elf, Report] | None = None
    """What `course.profile` reads."""

    @property
    def sound(self) -> bool:
        return not self.faults

    def __bool__(self) -> bool:
        return self.sound

    @cached_property
    def best(self) -> Measurement | None:
        """Our fastest kernel for the same ring and operands. A new ring is planned first."""
        if not self.measurement or self.transform is not None:
            return None
        try:
            planned = catalogue.is_planned(self.ring, self.target, self.small)
            name = catalogue.PLANNED if planned else None
            ours = Kernel.named(self.ring, name, self.target, self.small)
            # A stored time comes from another machine, and an emulator's count is the same on all.
            old = self.target != "host" and stored.find(
                ours.name, self.ring, self.target, self.small
            )
            return old or ours.measure()
        except RinglabError:
            return None

    def table(self) -> Table:
        """Its cycles and memory, beside our best."""
        if not (own := self.measurement):
            return Table([])
        columns = {"yours": own} | ({f"ours ({self.best.kernel})": self.best} if self.best else {})
        figures = {f"cycles ({own.basis})": "cycles", "instructions": "instructions"}
        figures |= {"stack, bytes": "stack", "static RAM, bytes": "static"}
        figures |= {"code, bytes": "code", "tables, bytes": "tables"}
        note = f"{own.machine}; {own.compiler}; {own.flags}.\n{own.error}"
        if self.best:
            note = f"Yours takes {own.cycles / self.best.cycles:.2f} times our cycles.\n{note}"
        rows = (
            {"figure": label} | {who: getattr(one, key) for who, one in columns.items()}
            for label, key in figures.items()
            if getattr(own, key) is not None
        )
        return Table(rows, note=note)

    def as_dict(self) -> dict[str, Any]:
        """What `ringlab check --json` prints."""
        costs = self.measurement.as_dict() if self.measurement else {}
        return {
            "sound": self.sound,
            "faults": [{"kind": f.kind, "message": f.message, **f.details} for f in self.faults],
            "ring": self.ring.name,
            **{key: getattr(self, key) for key in _AS_THEY_ARE},
            **{key: costs.get(key) for key in _HEADLINE},
            "measurement": costs or None,
            "best": self.best and self.best.as_dict(),
        }

    def _paragraphs(self) -> list[list[str]]:
        count = len(self.faults)
        ruling = f"{count} fault{'s' * (count > 1)}" if count else "sound"
        operands = ", with a ternary operand" * self.small
        head = [f"{self.symbol} for {self.ring.name}{operands} on {self.target}: {ruling}"]
        tried = f"It passed on {self.inputs} random and worst-case inputs"
        tried += f", {self.traced} of them traced" * (self.traced < self.inputs)
        notes = [*self.notes, *[f"{tried}. A passed sample is not a proof."] * self.sound]
        return [head, *map(_lines, self.faults), *([note] for note in notes)]

    def __repr__(self) -> str:
        lines = [self.warnings]
        for paragraph in self._paragraphs():
            lines += [
                textwrap.fill(line, _WIDTH, initial_indent="  " * (i > 0), subsequent_indent="  ")
                for i, line in enumerate(paragraph)
            ]
        return "\n".join(filter(None, [*lines, repr(self.table())]))

    def _repr_html_(self) -> str:
        head, *rest = ("<br>".join(map(html.escape, lines)) for lines in self._paragraphs())
        parts = [f"<pre>{html.escape(self.warnings)}</pre>"] * bool(self.warnings)
        parts += [f"<p><b>{'✓' if self else '✗'} {head}</b></p>", *(f"<p>{p}</p>" for p in rest)]
        parts += [self.table()._repr_html_()] if self.measurement else []
        return f'<div class="mathjax_ignore tex2jax_ignore">{"".join(parts)}</div>'
