"""What `check` found, for people and as data."""

import html
import os
import textwrap
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ringlab.errors import InputError, RinglabError
from ringlab.judge.finding import Finding
from ringlab.judge.inputs import replay
from ringlab.kernels import Kernel, catalogue, stored
from ringlab.prover import Proof
from ringlab.prover.proof import operand_text
from ringlab.report import Table
from ringlab.rings.ring import Ring
from ringlab.rings.workload import Workload
from ringlab.targets.elf import Elf
from ringlab.targets.measurement import Measurement
from ringlab.targets.metering import Report

_WIDTH = 100
_AS_THEY_ARE = (
    *("symbol", "call", "target", "small", "flags"),
    *("inputs", "traced", "notes", "warnings", "transform", "base_product"),
)
_TIMING = "branch", "address", "division", "cycles"
_HEADLINE = "cycles", "basis", "stack", "static", "code", "tables"


def _lines(fault: Finding) -> list[str]:
    """The message, and the input where that helps."""
    operands = dict(fault.details.get("input", {}))
    lines, name = [f"{fault.message[0].upper()}{fault.message[1:]}."], operands.pop("name", "")
    if fault.kind in (*_TIMING, "wrong", "range", "crash", "hang"):
        lines.append(f"input: {name}" + ", compared with other operands" * (fault.kind in _TIMING))
        lines += [f"{letter} = {operand_text(values)}" for letter, values in operands.items()]
    return lines


@dataclass(frozen=True, repr=False)
class Verdict:
    """`verdict.faults`, if any were found, and `verdict.proof`. A cell shows the whole report."""

    symbol: str
    """The function that was judged."""
    call: str
    """How it was called, such as "ntt(a, zetas)"."""
    ring: Ring
    target: str
    workload: Workload
    flags: str
    faults: list[Finding]
    proof: Proof
    inputs: int
    """How many inputs its results were compared on."""
    traced: int
    """How many of them it was also watched on, instruction by instruction."""
    notes: list[str]
    warnings: str
    """The compiler's."""
    transform: dict[str, Any] | None = None
    """Of a lone transform: its direction, degree and scale, and each position's root and power."""
    base_product: dict[str, Any] | None = None
    """The same of a lone base product, which has no direction."""
    measurement: Measurement | None = None
    """Of a kernel with no fault."""
    _metered: tuple[Elf, Report] | None = None
    """What `course.profile` reads."""

    @property
    def small(self) -> bool:
        return self.workload.small

    @property
    def sound(self) -> bool:
        """Whether no fault was found. Only `proof` says whether there is none."""
        return not self.faults

    def __bool__(self) -> bool:
        return self.sound

    @cached_property
    def best(self) -> Measurement | None:
        """Our fastest kernel for the same ring and operands. A new ring is planned first."""
        if not self.measurement or self.transform or self.base_product:
            return None
        try:
            planned = catalogue.is_planned(self.ring, self.target, self.workload)
            name = catalogue.PLANNED if planned else None
            ours = Kernel.named(self.ring, name, self.target, self.workload)
            # A stored time comes from another machine, and an emulator's count is the same on all.
            kept = self.workload.is_plain and not catalogue.is_timed(self.target)
            old = kept and stored.find(ours.name, self.ring, self.target, self.small)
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

    def save_input(self, file: str | os.PathLike[str]) -> None:
        """Write the input that refutes the kernel, for `check(…, replay=file)`."""
        if not self.proof.input:
            raise InputError("no fault was found, so there is no failing input to save")
        replay.save(self.proof.input, file)

    def as_dict(self) -> dict[str, Any]:
        """What `ringlab check --json` prints."""
        costs = self.measurement.as_dict() if self.measurement else {}
        return {
            "sound": self.sound,
            "faults": [{"kind": f.kind, "message": f.message, **f.details} for f in self.faults],
            "proof": self.proof.as_dict(),
            "ring": self.ring.name,
            "workload": self.workload.text,
            **{key: getattr(self, key) for key in _AS_THEY_ARE},
            **{key: costs.get(key) for key in _HEADLINE},
            "measurement": costs or None,
            "best": self.best and self.best.as_dict(),
        }

    def _proof_paragraphs(self) -> list[list[str]]:
        proof = self.proof
        if self.sound:
            tried = f"It passed on {self.inputs} random and worst-case inputs"
            tried += f", {self.traced} of them traced" * (self.traced < self.inputs)
            sample = [[f"{tried}. A passed sample is not a proof."]] * (not proof)
            return [*proof.paragraphs(), *sample]
        # The faults have shown their inputs already.
        [claim, *_], *widest = proof.paragraphs()
        repeated = any(proof.reason == fault.message for fault in self.faults)
        return [[f"An input refutes the claim for {proof.covers}." if repeated else claim], *widest]

    def _paragraphs(self) -> list[list[str]]:
        count = len(self.faults)
        ruling = "sound" if self.proof else "no fault found, and not proved"
        ruling = f"{count} fault{'s' * (count > 1)}" if count else ruling
        name = self.symbol if self.call == f"{self.symbol}(c, a, b)" else self.call
        operands = ", with a ternary operand" * self.small
        operands = operands if self.workload.is_plain else f"{self.workload.description},"
        head = [f"{name} for {self.ring.name}{operands} on {self.target}: {ruling}"]
        notes = ([note] for note in self.notes)
        return [head, *map(_lines, self.faults), *notes, *self._proof_paragraphs()]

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
        mark = {"proved": "✓", "refuted": "✗", "open": "?"}[self.proof.status]
        parts += [f"<p><b>{mark} {head}</b></p>", *(f"<p>{p}</p>" for p in rest)]
        parts += [self.table()._repr_html_()] if self.measurement else []
        return f'<div class="mathjax_ignore tex2jax_ignore">{"".join(parts)}</div>'
