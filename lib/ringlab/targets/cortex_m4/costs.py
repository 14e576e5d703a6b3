"""From the meter's report to a measurement, for our kernels and for anybody's program."""

import difflib
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from math import isfinite
from pathlib import Path
from statistics import median

from ringlab.errors import InputError
from ringlab.report import excerpt
from ringlab.targets.cortex_m4 import meter
from ringlab.targets.elf import Elf
from ringlab.targets.measurement import Measurement
from ringlab.targets.tools import QEMU_ARM

MODEL_ERROR = "Gaps under 1.5% (assembly) or 4% (compiled C) are within the model's error."


def address_of(elf: Elf, name: str) -> int:
    """Where the function with this name starts."""
    code = [
        symbol
        for symbol in elf.symbols
        if symbol.kind != "OBJECT" and elf.bytes_at(symbol.start, 1)
    ]
    found = {symbol.start & ~1 for symbol in code if symbol.name == name}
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


def _memory(elf: Elf, report: meter.Report) -> dict[str, int]:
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


def measurement(elf: Elf, report: meter.Report, compiler: str, flags: str) -> Measurement:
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

    middle = median(cycles)
    divisions = sum(call.divisions for call in report.calls)
    return Measurement(
        target="cortex-m4",
        basis="modelled",
        cycles=mean(sum(cycles)),
        instructions=mean(sum(call.instructions for call in report.calls)),
        stack=max(call.stack for call in report.calls),
        **_memory(elf, report),  # type: ignore[arg-type]
        stages=by_function(report.stages),
        functions=by_function((site.address, site.cycles) for site in sorted(report.sites)),
        compiler=compiler,
        flags=flags,
        machine=f"Cortex-M4 with no wait states, on {QEMU_ARM.version()}",
        error=MODEL_ERROR
        + " Each division is charged 7 cycles, and takes 2 to 12." * bool(divisions),
        calls=calls,
        minimum=min(cycles),
        median=int(middle) if middle == int(middle) else middle,
        maximum=max(cycles),
    )


def measure_elf(path: Path, symbol: str, timeout: float = 60) -> Measurement:
    """Meter every call of one function in a program for mps2-an386 that ends by semihosting."""
    if not (isfinite(timeout) and timeout > 0):
        raise InputError(f"the time limit must be a positive number of seconds, not {timeout}")
    elf = Elf(Path(path))
    if elf.machine != "ARM":
        raise InputError(f"{path} is a program for {elf.machine}, not for the Cortex-M4")
    if not elf.is_program:
        raise InputError(f"{path} is not a linked program")
    report = meter.run(elf, [address_of(elf, symbol)], float(timeout))
    if report.unfinished:
        raise InputError(f"the program ended inside {symbol}, and only whole calls are measured")
    if not report.calls:
        raise InputError(f"the program never called {symbol}; its callers may have inlined it")
    for site in report.sites:
        if not site.in_file:
            raise InputError(f"{symbol} runs code at {site.address:#x} that is not in {path}")
    return replace(measurement(elf, report, elf.compiler, "flags not known"), kernel=symbol)
