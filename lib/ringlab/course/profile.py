"""Where a Cortex-M4 kernel's modelled cycles go, instruction by instruction.

    whole = profile(Kernel.named("sntrup761", "good-1536", "cortex-m4", small=True))
    whole.by_function(), whole.by_kind()
    whole.function("polymul_multiply").hottest_loop()[:20].table()

`ringlab.figures.cycle_model.cycle_shares` draws the results of `by_function` and `by_kind`.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ringlab.errors import InputError
from ringlab.judge import Verdict
from ringlab.kernels import Kernel
from ringlab.report import Table, excerpt
from ringlab.rings.samples import random_operands
from ringlab.targets.cortex_m4 import CortexM4
from ringlab.targets.cortex_m4.costs import MODEL_ERROR
from ringlab.targets.elf import Elf
from ringlab.targets.library import Call
from ringlab.targets.metering import Report, Site
from ringlab.targets.qemu import disassemble, numbered

STALLS = "stalls of single accesses"

# The first pattern that matches an instruction's text gives its kind.
_KINDS = {
    "block load": r"ldm|ldrd|pop|vld|vpop",
    "block store": r"stm|strd|push|vst|vpush",
    "single load": r"ldr",
    "single store": r"str",
    "branch": r"(b|bl|bx|blx|cbn?z|tb[bh])(eq|ne|[cv][cs]|hs|lo|mi|pl|hi|ls|[gl][et])?\b",
    "multiplication": r"[su]?m(ul|l[as])|sm(m|u[as]d)|umaal",
    "FPU move": r"vmov",
    "other arithmetic": r"",
}


class Line(NamedTuple):
    """One instruction, summed over all its executions."""

    function: str
    address: int
    text: str
    executions: int
    cycles: int

    @property
    def kind(self) -> str:
        return next(kind for kind, pattern in _KINDS.items() if re.match(pattern, self.text))

    @property
    def target(self) -> int | None:
        """The address to which a direct branch goes, or None for any other instruction."""
        if self.kind != "branch":
            return None
        found = re.search(r"#(\w+)$", self.text)
        return int(found[1], 0) if found else None


@dataclass(frozen=True, repr=False)
class Profile:
    """The instructions that ran, in the order of their addresses. A slice is a profile too."""

    lines: Sequence[Line]

    @classmethod
    def of(cls, elf: Elf, report: Report) -> "Profile":
        """The profile of a metered run of this program."""

        def line(site: Site) -> Line:
            symbol = elf.nearest(site.address)
            text = numbered(disassemble(elf, site.address))
            name = symbol.name if symbol else f"{site.address:#x}"
            return Line(name, site.address, text, site.executions, site.cycles)

        return cls([line(site) for site in sorted(report.sites)])

    def __iter__(self) -> Iterator[Line]:
        return iter(self.lines)

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, part: slice) -> "Profile":
        return Profile(self.lines[part])

    def __repr__(self) -> str:
        return f"{len(self):,} instructions, which take {self.cycles:,} modelled cycles"

    @property
    def cycles(self) -> int:
        return sum(line.cycles for line in self)

    def function(self, name: str) -> "Profile":
        """The profile of one function, without the functions that it calls."""
        lines = [line for line in self if line.function == name]
        if not lines:
            names = ", ".join(self.by_function())
            raise InputError(f"no function {excerpt(name)} ran. These did: {names}")
        return Profile(lines)

    def hottest_loop(self) -> "Profile":
        """Of the loops with no other inside them, the one that takes the most cycles."""
        function_at = {line.address: line.function for line in self}
        # A loop is the range of addresses that a backward branch spans within one function.
        loops = []
        for line in self:
            start = line.target
            if start is None or start > line.address:
                continue
            if function_at.get(start) == line.function:
                loops.append(range(start, line.address + 1))

        def holds_another(loop: range) -> bool:
            return any(other != loop and other[0] in loop and other[-1] in loop for other in loops)

        inner = [loop for loop in loops if not holds_another(loop)]
        if not inner:
            raise InputError("these instructions hold no loop")
        bodies = (Profile([line for line in self if line.address in loop]) for loop in inner)
        return max(bodies, key=lambda body: body.cycles)

    def by_function(self) -> dict[str, int]:
        """The cycles of each function, the largest first."""
        totals = Counter[str]()
        for line in self:
            totals[line.function] += line.cycles
        return dict(totals.most_common())

    def by_kind(self) -> dict[str, int]:
        """Cycles by kind of instruction. The stalls of single accesses are counted apart."""
        totals = Counter[str]()
        for line in self:
            stalls = 0
            if line.kind.startswith("single"):
                stalls = max(line.cycles - line.executions, 0)
            totals[line.kind] += line.cycles - stalls
            totals[STALLS] += stalls
        return {kind: cycles for kind, cycles in totals.most_common() if cycles > 0}

    def table(self) -> Table:
        """A row for each instruction, with its executions and its cycles."""
        rows = (
            {
                "address": f"{line.address:#x}",
                "instruction": line.text,
                "executions": line.executions,
                "modelled cycles": line.cycles,
                "each": line.cycles / line.executions,
            }
            for line in self
        )
        return Table(rows, title=", ".join(self.by_function()), note=MODEL_ERROR)


def profile(kernel: Kernel | Verdict) -> Profile:
    """Profile one call of a Cortex-M4 kernel, or of a verdict of `check` that has no fault."""
    if kernel.target != "cortex-m4":
        raise InputError(f"only cortex-m4 kernels have a profile, and this is for {kernel.target}")
    if isinstance(kernel, Verdict):
        if not kernel._metered:
            raise InputError("a kernel with faults has no profile; mend its faults first")
        return Profile.of(*kernel._metered)
    board = kernel._library
    assert isinstance(board, CortexM4)
    a, b = random_operands(kernel.ring, kernel.small, 1)
    buffers = kernel._buffers(a[0], b[0])
    _, report = board.metered([Call("polymul", "cab")], {name: buffers[name] for name in "cab"})
    return Profile.of(board.elf, report)
