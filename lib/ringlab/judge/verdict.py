"""What `check` found, as a report and as data."""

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
_JSON_ATTRIBUTES = (
    *("symbol", "call", "target", "small", "flags"),
    *("inputs", "traced", "notes", "warnings", "transform", "base_product"),
)
_LEAKS = "branch", "address", "division", "cycles"
_JSON_COSTS = "cycles", "basis", "stack", "static", "code", "tables"


def _lines(fault: Finding) -> list[str]:
    """A fault's paragraph of the report: its message, and its input where that helps."""
    lines = [f"{fault.message[0].upper()}{fault.message[1:]}."]
    if fault.kind in (*_LEAKS, "wrong", "range", "crash", "hang"):
        operands = dict(fault.details.get("input", {}))
        name = operands.pop("name", "")
        if fault.kind in _LEAKS:
            name += ", compared with other operands"
        lines.append(f"input: {name}")
        lines += [f"{letter} = {operand_text(values)}" for letter, values in operands.items()]
    return lines


@dataclass(frozen=True, repr=False)
class Verdict:
    """What `check` found out about a kernel. It is true if no fault was found.

        verdict = check("mul.c", "kyber768", "cortex-m4")
        print(verdict)                              # the whole report
        [fault.kind for fault in verdict.faults]    # such as ['wrong', 'register']
        verdict.proof.status                        # 'proved', 'refuted' or 'open'

    For a lone transform with no fault, `transform` is {direction, degree, scale, roots, powers}.
    The direction is "forward" or "inverse". Position j of the transformed value holds the
    coefficient of x^powers[j] modulo x^degree − roots[j], and every result is multiplied by the
    scale. For a lone base product, `base_product` is the same without a direction, and its roots
    are None where the degree is 1.

    docs/checking.md describes the other members.
    """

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
    """What the compiler printed."""
    transform: dict[str, Any] | None = None
    base_product: dict[str, Any] | None = None
    measurement: Measurement | None = None
    """The cycles and memory of a kernel with no fault, unless the model cannot time it."""
    _metered: tuple[Elf, Report] | None = None
    """The program and the meter's report, from which `course.profile` makes a profile."""

    @property
    def small(self) -> bool:
        """Whether the second operand was promised to be ternary."""
        return self.workload.small

    @property
    def sound(self) -> bool:
        """Whether no fault was found. Only `proof` says whether there is none."""
        return not self.faults

    def __bool__(self) -> bool:
        return self.sound

    @cached_property
    def best(self) -> Measurement | None:
        """The measurement of our fastest kernel for the same ring and operands, or None.

        For a ring or a workload that has no tuned kernel, the first use runs the planner.
        """
        if not self.measurement or self.transform or self.base_product:
            return None
        try:
            planned = catalogue.is_planned(self.ring, self.target, self.workload)
            name = catalogue.PLANNED if planned else None
            ours = Kernel.named(self.ring, name, self.target, self.workload)
            # A stored time comes from another machine, and an emulator's count is the same on all.
            if self.workload.is_plain and not catalogue.is_timed(self.target):
                return stored.find(ours.name, self.ring, self.target, self.small) or ours.measure()
            return ours.measure()
        except RinglabError:
            return None

    def table(self) -> Table:
        """The kernel's cycles and memory, beside those of our best."""
        own = self.measurement
        if not own:
            return Table([])
        columns = {"yours": own}
        note = f"{own.machine}; {own.compiler}; {own.flags}.\n{own.error}"
        if self.best:
            columns[f"ours ({self.best.kernel})"] = self.best
            note = f"Yours takes {own.cycles / self.best.cycles:.2f} times our cycles.\n{note}"
        figures = {
            f"cycles ({own.basis})": "cycles",
            "instructions": "instructions",
            "stack, bytes": "stack",
            "static RAM, bytes": "static",
            "code, bytes": "code",
            "tables, bytes": "tables",
        }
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
        """What `ringlab check --json` prints.

        It has a key for each attribute, with the ring and the workload as text. The measurement's
        cycles, basis, stack, static, code and tables also stand at the top, or else are None.
        """
        costs = self.measurement.as_dict() if self.measurement else {}
        return {
            "sound": self.sound,
            "faults": [{"kind": f.kind, "message": f.message, **f.details} for f in self.faults],
            "proof": self.proof.as_dict(),
            "ring": self.ring.name,
            "workload": self.workload.text,
            **{key: getattr(self, key) for key in _JSON_ATTRIBUTES},
            **{key: costs.get(key) for key in _JSON_COSTS},
            "measurement": costs or None,
            "best": self.best and self.best.as_dict(),
        }

    def _proof_paragraphs(self) -> list[list[str]]:
        proof = self.proof
        if self.sound and proof:
            return proof.paragraphs()
        if self.sound:
            tried = f"It passed on {self.inputs} random and worst-case inputs"
            if self.traced < self.inputs:
                tried += f", {self.traced} of them traced"
            return [*proof.paragraphs(), [f"{tried}. A passed sample is not a proof."]]
        # The faults have shown their inputs already.
        [claim, *_], *widest = proof.paragraphs()
        if any(proof.reason == fault.message for fault in self.faults):
            claim = f"An input refutes the claim for {proof.covers}."
        return [[claim], *widest]

    def _heading(self) -> str:
        if self.faults:
            outcome = "1 fault" if len(self.faults) == 1 else f"{len(self.faults)} faults"
        else:
            outcome = "sound" if self.proof else "no fault found, and not proved"
        if self.workload.is_plain:
            operands = ", with a ternary operand" if self.small else ""
        else:
            operands = f"{self.workload.description},"
        name = self.symbol if self.call == f"{self.symbol}(c, a, b)" else self.call
        return f"{name} for {self.ring.name}{operands} on {self.target}: {outcome}"

    def _paragraphs(self) -> list[list[str]]:
        """The report without its table, as a list of lines for each paragraph."""
        notes = ([note] for note in self.notes)
        return [[self._heading()], *map(_lines, self.faults), *notes, *self._proof_paragraphs()]

    def __repr__(self) -> str:
        lines = [self.warnings]
        for first, *others in self._paragraphs():
            lines.append(textwrap.fill(first, _WIDTH, subsequent_indent="  "))
            for line in others:
                lines.append(
                    textwrap.fill(line, _WIDTH, initial_indent="  ", subsequent_indent="  ")
                )
        return "\n".join(filter(None, [*lines, repr(self.table())]))

    def _repr_html_(self) -> str:
        head, *rest = ("<br>".join(map(html.escape, lines)) for lines in self._paragraphs())
        parts = [f"<pre>{html.escape(self.warnings)}</pre>"] if self.warnings else []
        mark = {"proved": "✓", "refuted": "✗", "open": "?"}[self.proof.status]
        parts += [f"<p><b>{mark} {head}</b></p>", *(f"<p>{p}</p>" for p in rest)]
        if self.measurement:
            parts.append(self.table()._repr_html_())
        return f'<div class="mathjax_ignore tex2jax_ignore">{"".join(parts)}</div>'
