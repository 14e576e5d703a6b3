"""From the user's sources to a verdict."""

import re
import shlex
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ringlab.errors import InputError
from ringlab.judge import cases, products, transforms
from ringlab.judge.arm import CortexA72, CortexM4
from ringlab.judge.avr import Avr
from ringlab.judge.emulated import Emulated
from ringlab.judge.finding import Finding
from ringlab.judge.flags import words
from ringlab.judge.host import Host
from ringlab.judge.sources import Given, gather
from ringlab.judge.suite import REPEAT, Suite
from ringlab.judge.verdict import Verdict
from ringlab.kernels import catalogue
from ringlab.report import excerpt
from ringlab.rings.ring import Ring

FLAGS, TIMEOUT = "-O2", 20
_FEWEST, _LONGEST = 16, 86400
_MACHINES: dict[str, type[Emulated | Avr]] = {
    "host": Host,
    "cortex-m4": CortexM4,
    "cortex-a72": CortexA72,
    "avr": Avr,
}


def _machine(target: str) -> type[Emulated | Avr]:
    if catalogue.checked_target(target) not in _MACHINES:
        raise InputError(
            f"kernels for {target} cannot be judged; those for {', '.join(_MACHINES)} can"
        )
    return _MACHINES[target]


def _seconds(timeout: Any) -> float:
    try:
        if 0 < float(timeout) <= _LONGEST:
            return float(timeout)
    except (ValueError, TypeError):
        pass
    raise InputError(f"the time limit must be above 0 and at most {_LONGEST} seconds")


def _suite(ring: Ring, small: bool, length: int, timeout: float, transform: str | None) -> Suite:
    if transform is None:
        return Suite(ring, "polymul", length, cases.product_cases(ring, small), _FEWEST, timeout)
    if not isinstance(transform, str) or not re.fullmatch(r"[A-Za-z_]\w*", transform, re.ASCII):
        raise InputError(f"name the transform's function, such as ntt, not {excerpt(transform)}")
    if not 2 <= ring.n <= transforms.DEGREE_LIMIT:
        raise InputError(f"a lone transform must have a degree of 2 to {transforms.DEGREE_LIMIT:,}")
    tried = cases.transform_cases(ring, small)
    return Suite(ring, transform, length, tried, ring.n + _FEWEST, timeout, transform=True)


def _first_of_each(findings: list[Finding]) -> list[Finding]:
    """One bad loop has many stores. Each input that is changed counts for itself."""
    first: dict[tuple[str, str | None], Finding] = {}
    # Where equal operands take different paths, no difference can be put down to the operands.
    unclear = ("branch", "address", "cycles") * any(one.kind == "state" for one in findings)
    for finding in findings:
        if finding.kind not in unclear:
            first.setdefault((finding.kind, finding.details.get("buffer")), finding)
    return list(first.values())


def check(
    sources: Given,
    ring: Ring | str,
    target: str = "host",
    *,
    small: bool = False,
    flags: str | Sequence[str] = FLAGS,
    timeout: float = TIMEOUT,
    transform: str | None = None,
) -> Verdict:
    """Judge your own `polymul`, in C or assembly. It runs in a process of its own.

    `sources` is a file, source text, several of those, or a dictionary from file names to text.
    They may include "polymul.h". `small` promises a ternary second operand. `timeout` is in
    seconds, for each call. With `transform="ntt"`, the function `ntt(out, in)`, or `ntt(x)` in
    place, is judged up to order and scale.

    A fault is part of the verdict. Code that does not compile raises an error, with the
    compiler's message.
    """
    # Any workload would count as true, and the kernel would pass on ternary operands alone.
    if small not in (False, True):
        raise InputError(f"small must be True or False, not {excerpt(small)}")
    ring, judge, small = Ring(ring), _machine(target), bool(small)
    given, timeout = words(flags), _seconds(timeout)
    with tempfile.TemporaryDirectory(prefix="ringlab-") as work:
        gathered = gather(sources, ring, Path(work))
        suite = _suite(ring, small, gathered.length, timeout, transform)
        machine = judge(gathered, given, suite, Path(work))
        observed = machine.observe()
        got, notes = np.array(observed.outputs, np.int64), observed.notes
        faults: list[Finding] = []
        layout = None
        if transform is None and len(got):
            faults += products.findings(suite, got)
        elif len(got) >= suite.fewest:
            if isinstance(reading := transforms.judged(suite, got), Finding):
                faults.append(reading)
            else:
                layout, description = reading
                notes.append(description)
        faults = _first_of_each(faults + observed.findings)
        if observed.undecided and not faults:
            raise InputError(f"no verdict: its results are right, but {observed.undecided}")
        notes += [f"There may be more: {observed.undecided}."] * bool(observed.undecided)
        measurement = metered = None
        if not faults:
            try:
                measurement, report = machine.measure(observed)
            except InputError as error:
                notes.append(f"It has no cycle count: {error}.")
            else:
                measurement = replace(measurement, kernel=suite.symbol, ring=ring.name, small=small)
                metered = (machine.program.elf, report) if report else None
    return Verdict(
        symbol=suite.symbol,
        ring=ring,
        target=target,
        small=small,
        flags=shlex.join(given),
        faults=faults,
        inputs=max(len(got) - REPEAT, min(len(got), 1)),
        traced=max(observed.traced - REPEAT, 0),
        notes=notes,
        warnings=machine.program.build.warnings,
        transform=layout,
        measurement=measurement,
        _metered=metered,
    )
