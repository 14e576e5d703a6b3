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


class Call(NamedTuple):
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
    load: tuple[int, ...] = ()
    """On the Cortex-A72, its dispatch slots and its cycles on each pipe."""


@dataclass
class Report:
    calls: list[Call] = field(default_factory=list)
    sites: list[Site] = field(default_factory=list)
    stages: list[tuple[int, int]] = field(default_factory=list)
    """The address and the cycles of the function itself, and of each one that it calls."""
    touched: list[range] = field(default_factory=list)
    """The bytes of the program's sections that were read or written."""
    notes: dict[str, list[int]] = field(default_factory=dict)
    """Lines that only one meter writes, by their first word."""
    breaches: list[tuple[str, list[int]]] = field(default_factory=list)
    """The stray stores and changed registers of an AVR kernel on trial."""
    last: int | None = None
    """The last instruction outside an exception handler."""
    unfinished: bool = False
    job: bytes = b""
    apart: list["Report"] = field(default_factory=list)
    """If asked for, a report on each call, in place of the sites, stages and bytes of them all."""

    @classmethod
    def read(cls, path: Path) -> "Report":
        r = cls()
        with path.open() as lines:
            for line in lines:
                if not line.endswith("\n"):
                    break
                kind, *words = line.split()
                n = list(map(int, words))
                if kind == "call":
                    r.calls.append(Call(*n))
                elif kind == "site":
                    r.sites.append(Site(n[0], n[1], n[2], n[3], n[4], tuple(n[5:])))
                elif kind == "stage":
                    r.stages.append((n[0], n[1]))
                elif kind == "touched":
                    r.touched.append(range(*n))
                elif kind == "apart":
                    r.apart.append(cls(r.calls[-1:], r.sites, r.stages, r.touched, r.notes))
                    r.sites, r.stages, r.touched, r.notes = [], [], [], {}
                elif kind in ("stored", "changed"):
                    r.breaches.append((kind, n))
                elif kind == "end":
                    r.last, r.unfinished = n[0], bool(n[1])
                else:
                    r.notes[kind] = n
        return r


def address_of(elf: Elf, name: str) -> int:
    """Where the function with this name starts."""
    code = [
        symbol
        for symbol in elf.symbols
        if symbol.kind != "OBJECT" and elf.bytes_at(symbol.start, 1)
    ]
    found = {symbol.start & ~int(elf.machine == "ARM") for symbol in code if symbol.name == name}
    if len(found) > 1:
        raise InputError(
            f"{len(found)} functions are named {excerpt(name)}; rename the one to time"
        )
    if not found:
        hint = "It may have been inlined, or removed as unused."
        if close := difflib.get_close_matches(name, {symbol.name for symbol in code}, n=1):
            hint = f"Did you mean {close[0]}?"
        hint = hint if elf.symbols else "Its symbols have been stripped."
        raise InputError(f"the program has no function named {excerpt(name)}. {hint}")
    return found.pop()


def _memory(elf: Elf, report: Report) -> dict[str, int]:
    """The whole of every function and object that the calls used; bytes with no symbol singly."""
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
    """The mean of the calls, and the most stack that any of them took."""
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
    """With its stages under their short names. The share of `whole` itself is "calls"."""
    stages = {name.removeprefix("polymul_"): cycles for name, cycles in found.stages.items()}
    stages["calls"] = stages.pop(whole)
    return replace(found, stages=stages)
