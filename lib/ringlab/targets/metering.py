"""What the emulated targets share: a meter's report, and the measurement that is made of it."""

import difflib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from math import isfinite
from pathlib import Path
from statistics import median
from typing import NamedTuple

from ringlab.errors import InputError
from ringlab.report import excerpt
from ringlab.targets.elf import Elf
from ringlab.targets.measurement import Measurement


class MeteredCall(NamedTuple):
    """What a meter has counted in one call."""

    cycles: int
    instructions: int
    stack: int
    divisions: int
    trace: int
    """A hash of the addresses of all its instructions and accesses."""
    output_start: int = 0
    output_end: int = 0
    """On the Cortex-M4, the span of its stores, apart from those to its stack and static RAM."""


class Site(NamedTuple):
    """One instruction, summed over all the calls."""

    address: int
    size: int
    executions: int
    cycles: int
    in_file: int
    """It is 1 if the instruction is in the ELF file, and otherwise 0."""
    load: tuple[int, ...] = ()
    """On the Cortex-A72, its dispatch slots and its cycles on each pipe."""


@dataclass
class Report:
    """What a meter has written to report.txt, in which each line is a word and some integers."""

    calls: list[MeteredCall] = field(default_factory=list)
    sites: list[Site] = field(default_factory=list)
    stages: list[tuple[int, int]] = field(default_factory=list)
    """The address and the cycles of the function itself, and of each one that it calls."""
    touched: list[range] = field(default_factory=list)
    """The bytes of the program's sections that were read or written."""
    notes: dict[str, list[int]] = field(default_factory=dict)
    """Lines that only one meter writes, by their first word."""
    breaches: list[tuple[str, list[int]]] = field(default_factory=list)
    """The stray stores and changed registers of an AVR kernel that `check` is running."""
    last: int | None = None
    """The last instruction outside an exception handler."""
    unfinished: bool = False
    """Whether the program ended inside a measured call."""
    job: bytes = b""
    """The job's memory after the run, which holds the buffers."""
    apart: list["Report"] = field(default_factory=list)
    """If asked for, a report on each call, in place of the sites, stages and bytes of them all."""

    @classmethod
    def read(cls, path: Path) -> "Report":
        """Read a report. A last line that a crash has cut short is left out."""
        report = cls()
        with path.open() as lines:
            for line in lines:
                if not line.endswith("\n"):
                    break
                kind, *words = line.split()
                numbers = list(map(int, words))
                if kind == "call":
                    report.calls.append(MeteredCall(*numbers))
                elif kind == "site":
                    address, size, executions, cycles, in_file, *load = numbers
                    report.sites.append(
                        Site(address, size, executions, cycles, in_file, tuple(load))
                    )
                elif kind == "stage":
                    report.stages.append((numbers[0], numbers[1]))
                elif kind == "touched":
                    report.touched.append(range(*numbers))
                elif kind == "apart":
                    totals = report.sites, report.stages, report.touched, report.notes
                    report.apart.append(cls(report.calls[-1:], *totals))
                    report.sites, report.stages, report.touched, report.notes = [], [], [], {}
                elif kind in ("stored", "changed"):
                    report.breaches.append((kind, numbers))
                elif kind == "end":
                    report.last, report.unfinished = numbers[0], bool(numbers[1])
                else:
                    report.notes[kind] = numbers
        return report


def address_of(elf: Elf, name: str) -> int:
    """Where the function with this name starts."""
    code = [
        symbol
        for symbol in elf.symbols
        if symbol.kind != "OBJECT" and elf.bytes_at(symbol.start, 1)
    ]
    thumb_bit = 1 if elf.machine == "ARM" else 0
    found = {symbol.start & ~thumb_bit for symbol in code if symbol.name == name}
    if len(found) > 1:
        raise InputError(
            f"{len(found)} functions are named {excerpt(name)}; rename the one to time"
        )
    if not found:
        if not elf.symbols:
            hint = "Its symbols have been stripped."
        elif close := difflib.get_close_matches(name, {symbol.name for symbol in code}, n=1):
            hint = f"Did you mean {close[0]}?"
        else:
            hint = "It may have been inlined, or removed as unused."
        raise InputError(f"the program has no function named {excerpt(name)}. {hint}")
    return found.pop()


def _memory(elf: Elf, report: Report) -> dict[str, int]:
    """The bytes of static RAM, code and tables that the calls used.

    A function or an object counts whole if any of it was used. Bytes that have no symbol count one
    by one.
    """
    used: dict[str, set[range]] = {"static": set(), "code": set(), "tables": set()}

    def use(addresses: range, kind: str) -> None:
        address = addresses.start
        while address < addresses.stop:
            symbol = elf.covering(address)
            start, size = (symbol.start, symbol.size) if symbol else (address, 1)
            # A function's literals are part of its code.
            used["code" if symbol and symbol.kind == "FUNC" else kind].add(
                range(start, start + size)
            )
            address = start + size

    for site in report.sites:
        use(range(site.address, site.address + site.size), "code")
    for touched in report.touched:
        writable = any(s.writable and touched.start in s for s in elf.sections)
        use(touched, "static" if writable else "tables")
    return {kind: len(set[int]().union(*spans)) for kind, spans in used.items()}


def measurement(
    elf: Elf,
    report: Report,
    *,
    target: str,
    compiler: str,
    flags: str,
    machine: str,
    error: str,
    basis: str = "modelled",
) -> Measurement:
    """A measurement with the mean cost of the calls, and the most stack that any of them took.

    A recursive call belongs to the outermost one. A function that is reached by a tail call is
    measured like any other.
    """
    calls, cycles = len(report.calls), [call.cycles for call in report.calls]

    def mean(total: int) -> int | float:
        return total / calls if total % calls else total // calls

    def by_function(costs: Iterable[tuple[int, int]]) -> dict[str, int | float]:
        totals = Counter[str]()
        for address, cost in costs:
            symbol = elf.nearest(address)
            totals[symbol.name if symbol else f"{address:#x}"] += cost
        return {name: mean(total) for name, total in totals.items()}

    starts = {symbol.start for symbol in elf.symbols if symbol.kind == "FUNC"}
    entered = (site for site in sorted(report.sites) if {site.address, site.address | 1} & starts)
    middle = median(cycles)
    return Measurement(
        target=target,
        basis=basis,
        cycles=mean(sum(cycles)),
        instructions=mean(sum(call.instructions for call in report.calls)),
        stack=max(call.stack for call in report.calls),
        **_memory(elf, report),  # type: ignore[arg-type]
        stages=by_function(report.stages),
        functions=by_function((site.address, site.cycles) for site in sorted(report.sites)),
        entries=by_function((site.address, site.executions) for site in entered),
        compiler=compiler,
        flags=flags,
        machine=machine,
        error=error,
        calls=calls,
        minimum=min(cycles),
        median=int(middle) if middle == int(middle) else middle,
        maximum=max(cycles),
    )


def checked_timeout(timeout: float) -> float:
    if not (isfinite(timeout) and timeout > 0):
        raise InputError(f"the time limit must be a positive number of seconds, not {timeout}")
    return float(timeout)


def check_calls(report: Report, symbol: str) -> None:
    """Refuse a run of somebody's program that gave nothing to measure."""
    if report.unfinished:
        raise InputError(f"the program ended inside {symbol}, and only whole calls are measured")
    if not report.calls:
        raise InputError(f"the program never called {symbol}; its callers may have inlined it")


def of_polymul(found: Measurement, whole: str = "polymul") -> Measurement:
    """A copy whose stages lack the prefix "polymul_". The share of `whole` itself is "calls"."""
    stages = {name.removeprefix("polymul_"): cycles for name, cycles in found.stages.items()}
    stages["calls"] = stages.pop(whole)
    return replace(found, stages=stages)
